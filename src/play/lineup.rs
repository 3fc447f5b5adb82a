//! What an experiment says of any such game: who sits where, and what is measured.

use std::iter;

use itertools::chain;

use crate::game::{
    Better, Definition, Field, Method, Metric, Parameter, ParameterTable, Role, Scale, Seats,
    Settings, TableKind,
};
use crate::input::Problem;

const EVERYONE: &str = "everyone";
/// The two entrants of a tournament's match.
const ENTRANTS: [&str; 2] = ["match_first", "match_second"];

pub const MAX_TURNS: Parameter<u32> = Parameter::whole(
    "max_turns",
    1..=1_000_000_000,
    Some(10_000),
    "a game that passes this many turns is unfinished",
);
const PLAYOUTS: Parameter<u32> = Parameter::whole(
    "playouts",
    1..=1_000_000,
    Some(200),
    "the games that it imagines before each move",
);
const ERROR: &str = "error";

/// Names that a game's own strategies, and their parameters, cannot have.
pub const RESERVED_KINDS: [&str; 4] = ["random", "first_legal", "mcts", "perfect"];
pub const RESERVED_PLAYER_KEYS: [&str; 3] = ["kind", ERROR, PLAYOUTS.name()];

const DRAWS: Metric = Metric::new("draws", Scale::Rate, "everyone has the same score");
const TURNS: Metric = Metric::new("turns", Scale::Whole, "the turns that the game took");
const UNFINISHED: Metric =
    Metric::new("unfinished", Scale::Rate, "the game was stopped at `max_turns`")
        .in_role(Role::Warning);
const BLIND_MOVES: Metric = Metric::new(
    "blind_moves",
    Scale::Whole,
    "`mcts` found no guess that fits what it had seen, and moved at random",
)
.in_role(Role::Warning);
const MATCH_POINTS: Metric = Metric::new(
    "match_points",
    Scale::Share,
    "tournament: how often the first entrant outscored the second, a tie being half",
)
.better(Better::Higher)
.in_role(Role::Points);

fn is_numbered(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|number| number.parse::<u8>().is_ok())
}

pub fn is_reserved_parameter(name: &str) -> bool {
    let mut names = chain!([EVERYONE, MAX_TURNS.name(), "players", "budget"], ENTRANTS);
    names.any(|ours| ours == name) || is_numbered(name, "seat_")
}

pub fn is_reserved_metric(name: &str) -> bool {
    [DRAWS, TURNS, UNFINISHED, BLIND_MOVES, MATCH_POINTS].iter().any(|ours| ours.name == name)
        || ["score_", "wins_"].iter().any(|stem| is_numbered(name, stem))
}

fn seat_table(seat: usize) -> String {
    format!("seat_{}", seat + 1)
}

/// The definition of a game for up to `players`, with these parameters, metrics and strategies.
pub fn definition(
    about: &str,
    players: usize,
    fields: impl IntoIterator<Item = Field>,
    metrics: &[Metric],
    strategies: impl IntoIterator<Item = TableKind>,
) -> Definition {
    let usual = [
        TableKind::new("random", []),
        TableKind::new("first_legal", []),
        TableKind::new("mcts", [PLAYOUTS.field()]),
    ];
    let kinds = Vec::from_iter(chain(usual, strategies));
    let table = |name: &str, help: &str| {
        let error = Field::number(ERROR, 0.0..=1.0, None, "the chance of a random move instead");
        ParameterTable::of_kinds(name, help, kinds.clone()).field(error)
    };
    let seats = (0..players).map(|seat| table(&seat_table(seat), "the player in this seat"));
    let entrants = ENTRANTS.map(|name| table(name, "an entrant, whom [tournament] sets"));
    let metrics =
        Vec::from_iter(chain!(game_metrics(players, metrics), warnings(), [MATCH_POINTS]));
    let definition = Definition::new("script", about, [Method::Simulate], metrics)
        .fields(fields)
        .fields([MAX_TURNS.field()])
        .table(table(EVERYONE, "the player in every seat that has none of its own"))
        .seats(Seats::new(ENTRANTS));
    seats.chain(entrants).map(ParameterTable::optional).fold(definition, Definition::table)
}

/// In the order of [`Lineup::Table`]'s rows.
fn game_metrics(players: usize, own: &[Metric]) -> Vec<Metric> {
    let each = |stem: &'static str, scale: Scale, help: &'static str| {
        (1..=players).map(move |player| {
            Metric::named(format!("{stem}_{player}"), scale, format!("player {player}{help}"))
                .better(Better::Higher)
        })
    };
    let endings = each("wins", Scale::Rate, " wins, alone or with others").chain([DRAWS]);
    let scores = each("score", Scale::Real, "'s score");
    chain!(endings.filter(|_| players > 1), scores, [TURNS], own.iter().cloned()).collect()
}

fn warnings() -> [Metric; 2] {
    [
        UNFINISHED.with_advice("such a game has no scores and no winner, so raise `max_turns` or give the game a sure end"),
        BLIND_MOVES.with_advice("it guesses best where hidden things come from `draw`, and are shown or played as they are"),
    ]
}

/// How a seat chooses.
#[derive(Clone, Copy)]
pub enum Kind {
    Random,
    FirstLegal,
    Search {
        playouts: u32,
    },
    /// One of the rulebook's, by its number.
    Strategy(usize),
}

#[derive(Clone, Copy)]
pub struct Player {
    pub kind: Kind,
    /// The chance of a random move.
    pub error: f64,
}

impl Player {
    pub fn strategy(&self) -> Option<usize> {
        match self.kind {
            Kind::Strategy(number) => Some(number),
            _ => None,
        }
    }
}

/// Numbers the strategy of this name, with the settings within its seat's table.
pub type AddStrategy<'a> = dyn FnMut(&str, &Settings<'_>) -> Result<usize, Problem> + 'a;

/// Who plays a trial.
pub enum Lineup {
    /// One game, with a player for each seat.
    Table(Vec<Player>),
    /// Two games on the same deal. The entrants take alternate seats, and then change places.
    Match([Vec<Player>; 2]),
}

impl Lineup {
    /// `most` is the largest number of players that the game can have.
    pub fn read(
        settings: &Settings<'_>,
        players: usize,
        most: usize,
        add_strategy: &mut AddStrategy<'_>,
    ) -> Result<Self, Problem> {
        let mut read = |table: &str| read_player(&settings.table(table), add_strategy);
        let tables = Vec::from_iter((0..most).map(seat_table));
        let refuse = |table: &str, fault: String, cure: &str| {
            Err(settings.table(table).blame_kind(Problem::new(fault).help(cure)))
        };
        let is_set = |table: &&str| settings.table(table).place("kind").is_some();
        if let Some(table) = tables[players..].iter().map(String::as_str).find(is_set) {
            let cure = "remove it, or drop such cells with `where`";
            return refuse(table, format!("there is no `{table}` with {players} players"), cure);
        }
        match (read(ENTRANTS[0])?, read(ENTRANTS[1])?) {
            (None, None) => {
                let everyone = read(EVERYONE)?.unwrap_or(Player { kind: Kind::Random, error: 0.0 });
                let seats = tables[..players].iter().map(|table| {
                    let error = settings.table(table).number(ERROR).unwrap_or(everyone.error);
                    Ok(read(table)?.unwrap_or(Player { error, ..everyone }))
                });
                seats.collect::<Result<_, _>>().map(Self::Table)
            }
            (Some(first), Some(second)) => {
                if let Some(table) =
                    tables.iter().map(String::as_str).chain([EVERYONE]).find(is_set)
                {
                    let fault =
                        format!("a tournament fills every seat, so `{table}` cannot be set");
                    return refuse(table, fault, "remove it");
                }
                let seat = |pair| iter::repeat(pair).flatten().take(players).collect();
                Ok(Self::Match([[first, second], [second, first]].map(seat)))
            }
            (first, _) => refuse(
                ENTRANTS[usize::from(first.is_none())],
                "a match needs two entrants".to_owned(),
                "list them as the `players` of a [tournament]",
            ),
        }
    }

    pub fn games(&self) -> &[Vec<Player>] {
        match self {
            Self::Table(players) => std::slice::from_ref(players),
            Self::Match(games) => games,
        }
    }

    pub fn has_search(&self) -> bool {
        self.games().iter().flatten().any(|player| matches!(player.kind, Kind::Search { .. }))
    }

    pub fn metrics(&self, own: &[Metric]) -> Vec<Metric> {
        let results = match self {
            Self::Table(players) => game_metrics(players.len(), own),
            Self::Match(_) => vec![MATCH_POINTS],
        };
        chain(results, warnings().into_iter().take(1 + usize::from(self.has_search()))).collect()
    }
}

fn read_player(
    table: &Settings<'_>,
    add_strategy: &mut AddStrategy<'_>,
) -> Result<Option<Player>, Problem> {
    let kind = match table.text("kind") {
        None => return Ok(None),
        Some("random") => Kind::Random,
        Some("first_legal") => Kind::FirstLegal,
        Some("mcts") => Kind::Search { playouts: table.get(&PLAYOUTS) },
        Some(name) => Kind::Strategy(add_strategy(name, table)?),
    };
    Ok(Some(Player { kind, error: table.number(ERROR).unwrap_or(0.0) }))
}
