//! `[tournament]`: shorthand for a case for each pair of players.

use itertools::Itertools;

use super::document::{Item, Node};
use super::read::Fields;
use crate::input::Problem;

pub const KEYS: [&str; 3] = ["format", "players", "opening_plies"];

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
        if let Some(cases) = top.get("cases") {
            return Err(cases
                .key_place
                .problem("a file has `cases` or a `tournament`, not both")
                .help("move one of them to a file of its own"));
        }
        let is_sampled = |method: &Node| {
            method
                .items()
                .iter()
                .all(|name| name.text().is_ok_and(|name| name.eq_ignore_ascii_case("simulate")))
        };
        if let Some(method) = top.get("method").filter(|method| !is_sampled(method)) {
            return Err(method
                .place
                .problem("a `tournament` is played by the `method` `simulate`")
                .help("remove this line"));
        }
        let list = fields.require("players", "[\"random\", \"mcts\"]")?;
        let players: Vec<(String, Node)> = list.items().iter().map(read_player).try_collect()?;
        if !(2..=MAX_PLAYERS).contains(&players.len()) {
            return Err(list.expected(&format!("a list of 2 to {MAX_PLAYERS} players")));
        }
        if let Some((label, player)) = players.iter().duplicates_by(|(label, _)| label).next() {
            return Err(player
                .place
                .problem(format!("two `players` are called `{label}`"))
                .help("give one a `label` of its own"));
        }

        let is_gauntlet = fields.optional("format", Node::choice)? == Some(Format::Gauntlet);
        let pairs = (0..players.len())
            .tuple_combinations()
            .filter(|&(first, _)| !is_gauntlet || first == 0)
            .map(<[usize; 2]>::from)
            .collect_vec();
        let entry = |key: &str, value: &Node| Node { key: key.into(), ..value.clone() };
        let is_set = |key: &str| {
            ["params", "grid"]
                .iter()
                .filter_map(|table| top.get(table)?.entries().ok())
                .flatten()
                .any(|entry| entry.is_named(key))
        };
        let usual = [("swap", Item::Flag(true)), ("opening_plies", Item::Whole(OPENING_PLIES))];
        let terms = usual
            .into_iter()
            .filter_map(|(key, item)| {
                fields
                    .get(key)
                    .cloned()
                    .or_else(|| (!is_set(key)).then(|| entry(key, &node.with_item(item))))
            })
            .collect_vec();
        let case = |&[first, second]: &[usize; 2]| {
            let label =
                node.with_item(Item::Text(format!("{} v {}", players[first].0, players[second].0)));
            let seats = [
                entry("label", &label),
                entry("first", &players[first].1),
                entry("second", &players[second].1),
            ];
            node.with_item(Item::Table(seats.into_iter().chain(terms.clone()).collect()))
        };
        Ok(Self {
            cases: pairs.iter().map(case).collect(),
            pairs,
            players: players.into_iter().map(|(label, _)| label).collect(),
        })
    }
}

/// A player's label, and its table without it. The label is made of its settings if it has none.
fn read_player(node: &Node) -> Result<(String, Node), Problem> {
    if let Ok(kind) = node.text() {
        return Ok((kind.to_owned(), node.clone()));
    }
    let (labels, settings): (Vec<Node>, Vec<Node>) = node
        .entries()?
        .iter()
        .cloned()
        .partition(|entry| entry.is_named("label") || entry.is_named("name"));
    let phrase = |entry: &Node| match (&entry.item, entry.is_named("kind")) {
        (Item::Text(text), true) => text.clone(),
        _ => format!("{} {}", entry.key, entry.place.text().trim_matches(['"', '\''])),
    };
    let label =
        labels.first().map_or_else(|| Ok(settings.iter().map(phrase).join(", ")), Node::string)?;
    Ok((label, node.with_item(Item::Table(settings))))
}
