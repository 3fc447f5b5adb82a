//! `[tournament]`: shorthand for a case for each pair of players.

use std::sync::Arc;

use itertools::Itertools;

use super::assignment::assign;
use super::case::Case;
use crate::experiment::document::{Fields, Node, Toml};
use crate::game::{Role, Seats, Value};
use crate::input::Problem;

/// The keys of `[tournament]`, besides the terms that the game's seats name.
pub const TOURNAMENT_KEYS: [&str; 2] = ["format", "players"];

const MAX_ENTRANTS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum TournamentFormat {
    RoundRobin,
    /// The first player meets each of the others.
    Gauntlet,
}

#[derive(Debug)]
pub struct Tournament {
    pub players: Vec<String>,
    /// The game's table for each seat.
    pub seats: [Arc<str>; 2],
    /// By case, the player in each seat.
    pub pairs: Vec<[usize; 2]>,
}

impl Tournament {
    /// Reads the tournament, and gives a case for each match: `base`, with the players seated.
    pub fn read(node: &Node, top: &Fields<'_>, base: &Case) -> Result<(Self, Vec<Case>), Problem> {
        check_top(top)?;
        let (seats, tables) = two_seats(node, base)?;
        let keys = TOURNAMENT_KEYS.into_iter().chain(seats.keys()).collect_vec();
        let fields = node.fields(&keys)?;
        let entrants =
            read_entrants(fields.require("players", "[\"KIND\", { kind = \"KIND\" }]")?)?;
        let is_gauntlet =
            fields.optional("format", Node::choice)? == Some(TournamentFormat::Gauntlet);
        let pairs = (0..entrants.len())
            .tuple_combinations()
            .filter(|&(leader, _)| !is_gauntlet || leader == 0)
            .map(<[usize; 2]>::from)
            .collect_vec();
        let terms = terms(node, &fields, top, seats);
        let case = |pair: &[usize; 2]| {
            let seated = pair.map(|entrant| &entrants[entrant]);
            let players = tables.iter().zip(seated).map(|(table, entrant)| (table, &entrant.node));
            let mut own = Vec::new();
            for (path, node) in players.chain(terms.iter().map(|term| (&term.key, term))) {
                assign(&base.listing, path, &node.with_key(path.clone()), &mut own)?;
            }
            let label = seated.iter().map(|entrant| &entrant.label).join(" v ");
            Ok(Case { label: Some(label.into()), place: node.place.clone(), own, ..base.clone() })
        };
        let cases = pairs.iter().map(case).collect::<Result<_, Problem>>()?;
        let players = entrants.into_iter().map(|entrant| entrant.label).collect();
        Ok((Self { players, seats: tables, pairs }, cases))
    }

    /// Whether several players meet the first, and not one another.
    pub fn is_gauntlet(&self) -> bool {
        self.pairs.len() > 1 && self.pairs.iter().all(|&[leader, _]| leader == 0)
    }
}

fn two_seats<'a>(node: &Node, base: &'a Case) -> Result<(&'a Seats, [Arc<str>; 2]), Problem> {
    let definition = &base.listing.definition;
    let has_points = definition.metrics.iter().any(|metric| metric.role == Role::Points);
    let seats = definition.seats.as_ref().filter(|_| has_points);
    seats.and_then(|seats| Some((seats, seats.tables.clone().try_into().ok()?))).ok_or_else(|| {
        let message =
            format!("a `tournament` needs two players, and {} has no such seats", definition.name);
        node.key_place.problem(message).help("compare strategies with [[cases]] and a `baseline`")
    })
}

/// Refuses the keys at the top of the file that a tournament cannot go with.
fn check_top(top: &Fields<'_>) -> Result<(), Problem> {
    if let Some(cases) = top.get("cases") {
        let problem = cases.key_place.problem("a file has `cases` or a `tournament`, not both");
        return Err(problem.help("move one of them to a file of its own"));
    }
    let is_simulate =
        |name: &Node| name.text().is_ok_and(|name| name.eq_ignore_ascii_case("simulate"));
    if let Some(method) = top.get("method")
        && !method.items().iter().all(is_simulate)
    {
        let problem = method.place.problem("a `tournament` is played by the `method` `simulate`");
        return Err(problem.help("remove this line"));
    }
    Ok(())
}

/// What every match sets besides its players. The game's terms give way to `[params]` and `[grid]`.
fn terms(node: &Node, fields: &Fields<'_>, top: &Fields<'_>, seats: &Seats) -> Vec<Node> {
    let is_set = |key: &str| {
        let tables = ["params", "grid"].iter().filter_map(|table| top.get(table)?.entries().ok());
        tables.flatten().any(|entry| entry.is_named(key))
    };
    let is_replaced = |term: &str| {
        seats.alternatives.iter().any(|(key, replaced)| {
            **replaced == *term && (is_set(key) || fields.get(key).is_some())
        })
    };
    let term = |(key, usual): &(Arc<str>, Value)| {
        let usual = usual
            .flag()
            .map(Toml::Flag)
            .or(usual.whole().map(Toml::Whole))
            .filter(|_| !is_set(key) && !is_replaced(key));
        fields.get(key).cloned().or_else(|| Some(node.with_toml(usual?).with_key(key.clone())))
    };
    let alternatives = seats.alternatives.iter().filter_map(|(key, _)| fields.get(key).cloned());
    seats.terms.iter().filter_map(term).chain(alternatives).collect()
}

struct Entrant {
    /// The `label` as written, or else one made of the player's settings.
    label: String,
    /// The player's kind, or its table without the label.
    node: Node,
}

fn read_entrants(list: &Node) -> Result<Vec<Entrant>, Problem> {
    let players: Vec<Entrant> = list.items().iter().map(read_entrant).try_collect()?;
    if !(2..=MAX_ENTRANTS).contains(&players.len()) {
        return Err(list.expected(&format!("a list of 2 to {MAX_ENTRANTS} players")));
    }
    if let Some(Entrant { label, node }) =
        players.iter().duplicates_by(|player| &player.label).next()
    {
        let problem = node.place.problem(format!("two `players` are called `{label}`"));
        return Err(problem.help("give one a `label` of its own"));
    }
    Ok(players)
}

fn read_entrant(node: &Node) -> Result<Entrant, Problem> {
    if let Ok(kind) = node.text() {
        return Ok(Entrant { label: kind.to_owned(), node: node.clone() });
    }
    let (labels, settings): (Vec<Node>, Vec<Node>) =
        node.entries()?.iter().cloned().partition(|entry| entry.is_one_of(&["label", "name"]));
    let phrase = |entry: &Node| match &entry.toml {
        Toml::Text(text) if entry.is_named("kind") => text.clone(),
        _ => format!("{} {}", entry.key, entry.place.text().trim_matches(['"', '\''])),
    };
    let label = match labels.first() {
        Some(label) => label.string()?,
        None => settings.iter().map(phrase).join(", "),
    };
    Ok(Entrant { label, node: node.with_toml(Toml::Table(settings)) })
}
