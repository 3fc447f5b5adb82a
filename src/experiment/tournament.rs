//! `[tournament]`: shorthand for a case for each pair of players.

use itertools::Itertools;

use super::document::{Item, Node};
use super::read::Fields;
use crate::input::Problem;

pub const KEYS: [&str; 3] = ["format", "players", "opening_plies"];

/// What the report shows unless the file says otherwise.
pub const METRICS: [&str; 4] = ["points", "first_wins", "draws", "second_wins"];

const MAX_PLAYERS: usize = 32;
/// Enough for 244 different games of Othello.
const OPENING_PLIES: i64 = 4;

#[derive(Clone, Copy, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Format {
    RoundRobin,
    /// The first player meets each of the others.
    Gauntlet,
}

#[derive(Debug)]
pub struct Tournament {
    pub players: Vec<String>,
    /// By case, the players who sit as `first` and `second`.
    pub pairs: Vec<[usize; 2]>,
    /// As if they had been written under `[[cases]]`.
    pub(super) cases: Vec<Node>,
}

impl Tournament {
    pub(super) fn read(node: &Node, top: &Fields<'_>) -> Result<Self, Problem> {
        let fields = node.fields(&KEYS)?;
        check_top(top)?;
        let players = read_players(fields.require("players", "[\"random\", \"mcts\"]")?)?;
        let is_gauntlet = fields.optional("format", Node::choice)? == Some(Format::Gauntlet);
        let pairs = (0..players.len())
            .tuple_combinations()
            .filter(|&(first, _)| !is_gauntlet || first == 0)
            .map(<[usize; 2]>::from)
            .collect_vec();
        let terms = terms(node, &fields, top);
        let case = |pair: &[usize; 2]| {
            let [first, second] = pair.map(|player| &players[player]);
            let label = node.with_item(Item::Text(format!("{} v {}", first.label, second.label)));
            let seats = [
                label.with_key("label"),
                first.node.with_key("first"),
                second.node.with_key("second"),
            ];
            node.with_item(Item::Table(seats.into_iter().chain(terms.clone()).collect()))
        };
        Ok(Self {
            cases: pairs.iter().map(case).collect(),
            pairs,
            players: players.into_iter().map(|player| player.label).collect(),
        })
    }

    /// Whether several players meet the first, and not one another.
    pub fn is_gauntlet(&self) -> bool {
        self.pairs.len() > 1 && self.pairs.iter().all(|&[first, _]| first == 0)
    }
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

/// What every match sets besides its players. The usual terms give way to `[params]` and `[grid]`.
fn terms(node: &Node, fields: &Fields<'_>, top: &Fields<'_>) -> Vec<Node> {
    let is_set = |key: &str| {
        let tables = ["params", "grid"].iter().filter_map(|table| top.get(table)?.entries().ok());
        tables.flatten().any(|entry| entry.is_named(key))
    };
    let mut terms = Vec::new();
    for (key, usual) in [("swap", Item::Flag(true)), ("opening_plies", Item::Whole(OPENING_PLIES))]
    {
        if let Some(own) = fields.get(key) {
            terms.push(own.clone());
        } else if !is_set(key) {
            terms.push(node.with_item(usual).with_key(key));
        }
    }
    terms
}

struct Player {
    /// Made of its settings if it has none of its own.
    label: String,
    /// Its kind, or its table without the label.
    node: Node,
}

fn read_players(list: &Node) -> Result<Vec<Player>, Problem> {
    let players: Vec<Player> = list.items().iter().map(read_player).try_collect()?;
    if !(2..=MAX_PLAYERS).contains(&players.len()) {
        return Err(list.expected(&format!("a list of 2 to {MAX_PLAYERS} players")));
    }
    if let Some(Player { label, node }) =
        players.iter().duplicates_by(|player| &player.label).next()
    {
        let problem = node.place.problem(format!("two `players` are called `{label}`"));
        return Err(problem.help("give one a `label` of its own"));
    }
    Ok(players)
}

fn read_player(node: &Node) -> Result<Player, Problem> {
    if let Ok(kind) = node.text() {
        return Ok(Player { label: kind.to_owned(), node: node.clone() });
    }
    let (labels, settings): (Vec<Node>, Vec<Node>) =
        node.entries()?.iter().cloned().partition(|entry| entry.is_one_of(&["label", "name"]));
    let phrase = |entry: &Node| match &entry.item {
        Item::Text(text) if entry.is_named("kind") => text.clone(),
        _ => format!("{} {}", entry.key, entry.place.text().trim_matches(['"', '\''])),
    };
    let label = match labels.first() {
        Some(label) => label.string()?,
        None => settings.iter().map(phrase).join(", "),
    };
    Ok(Player { label, node: node.with_item(Item::Table(settings)) })
}
