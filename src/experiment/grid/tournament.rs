//! `[tournament]`: shorthand for a case for each pair of players.

use std::sync::Arc;

use itertools::{Itertools, chain};

use super::assignment::assign;
use super::case::Case;
use crate::experiment::document::{Fields, Node, Toml};
use crate::game::{FIELD, Field, Listing, Role, Seats, Value, field_table};
use crate::input::Problem;

/// The keys of `[tournament]`, besides the terms that the game's seats name.
pub const TOURNAMENT_KEYS: [&str; 3] = ["format", "players", "field"];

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
    /// Whether the players bring part of the rules from seat to seat, such as their decks.
    pub has_decks: bool,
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
        let mut terms = terms(node, &fields, top, seats);
        let has_decks = entrants.iter().any(|entrant| entrant.has_deck(&base.listing, &tables[0]));
        let has_field =
            fields.optional("field", Node::flag)?.unwrap_or(has_decks) && seats.has_room;
        let others = (2..entrants.len()).filter(|_| has_field);
        let others = others.map(|number| Arc::<str>::from(field_table(number - 2))).collect_vec();
        let mut base = base.clone();
        if has_field {
            let listing = with_field(&base.listing, &tables[0], &others);
            base.listing = Arc::new(listing.map_err(|problem| problem.at(&node.key_place))?);
            terms.push(node.with_toml(Toml::Flag(true)).with_key(FIELD));
        }
        let case = |pair: &[usize; 2]| {
            let seated = pair.map(|entrant| &entrants[entrant]);
            let field = (0..entrants.len()).filter(|entrant| !pair.contains(entrant));
            let players = chain(&tables, &others)
                .zip(chain(*pair, field).map(|entrant| &entrants[entrant].node));
            let mut own = Vec::new();
            for (path, node) in players.chain(terms.iter().map(|term| (&term.key, term))) {
                assign(&base.listing, path, &node.with_key(path.clone()), &mut own)?;
            }
            let label = seated.iter().map(|entrant| &entrant.label).join(" v ");
            Ok(Case { label: Some(label.into()), place: node.place.clone(), own, ..base.clone() })
        };
        let cases = pairs.iter().map(case).collect::<Result<_, Problem>>()?;
        let players = entrants.into_iter().map(|entrant| entrant.label).collect();
        Ok((Self { players, seats: tables, pairs, has_decks }, cases))
    }

    /// Whether a parameter is one that seats the players of a match.
    pub fn seats_with(&self, path: &str) -> bool {
        let table = path.split('.').next().unwrap_or(path);
        table.starts_with(FIELD) || self.seats.iter().any(|seat| **seat == *table)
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

/// The game with a table like `seat` for each of the `others`, who are the field of a match.
fn with_field(listing: &Listing, seat: &str, others: &[Arc<str>]) -> Result<Listing, Problem> {
    let like = listing.tables().filter(|table| table.name() == seat);
    let tables = like.flat_map(|table| others.iter().map(|name| table.renamed(name)));
    let help = "the other entrants take the seats that are left";
    listing.extended(Field::flag(FIELD, false, help), tables.collect())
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

impl Entrant {
    /// Whether the entrant sets a parameter of which each seat has its own value.
    fn has_deck(&self, listing: &Listing, seat: &str) -> bool {
        let entries = self.node.entries().unwrap_or_default().iter();
        let mut listed =
            entries.filter_map(|entry| listing.parameter(&format!("{seat}.{}", entry.key)));
        listed.any(|listed| listed.field.per_seat)
    }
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

fn as_written(node: &Node) -> &str {
    node.place.text().trim_matches(['"', '\''])
}

fn read_entrant(node: &Node) -> Result<Entrant, Problem> {
    if let Ok(kind) = node.text() {
        return Ok(Entrant { label: kind.to_owned(), node: node.clone() });
    }
    let (labels, settings): (Vec<Node>, Vec<Node>) =
        node.entries()?.iter().cloned().partition(|entry| entry.is_one_of(&["label", "name"]));
    let phrase = |entry: &Node| match &entry.toml {
        Toml::Text(text) if entry.is_named("kind") => text.clone(),
        Toml::List(items) if items.iter().any(|item| item.text().is_ok()) => {
            format!("{} [{}]", entry.key, items.iter().map(as_written).join(", "))
        }
        _ => format!("{} {}", entry.key, as_written(entry)),
    };
    let label = match labels.first() {
        Some(label) => label.string()?,
        None => settings.iter().map(phrase).join(", "),
    };
    Ok(Entrant { label, node: node.with_toml(Toml::Table(settings)) })
}
