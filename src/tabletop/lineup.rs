//! Who sits where.

use std::iter;

use itertools::chain;

use super::Key;
use super::definition::{
    ENTRANTS, ERROR, EVERYONE, MATCH_POINTS, PLAYOUTS, game_metrics, seat_table, warnings,
};
use crate::game::{Metric, Settings};
use crate::input::Problem;

/// How a seat chooses.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Random,
    FirstLegal,
    Search {
        playouts: u32,
    },
    Perfect,
    /// One of the rulebook's, by its number.
    Strategy(usize),
}

#[derive(Clone, Copy)]
pub struct Player {
    pub kind: Kind,
    /// The chance of a random move.
    pub error: f64,
    pub bias: Option<Bias>,
}

/// What a diagnosis makes a player do about one option.
#[derive(Clone, Copy)]
pub enum Bias {
    Always(Key),
    Never(Key),
}

impl Player {
    pub const RANDOM: Self = Self::of(Kind::Random);

    pub const fn of(kind: Kind) -> Self {
        Self { kind, error: 0.0, bias: None }
    }

    pub fn denied(&self) -> Option<Key> {
        match self.bias {
            Some(Bias::Never(option)) => Some(option),
            _ => None,
        }
    }

    pub fn searches(&self) -> bool {
        matches!(self.kind, Kind::Search { .. })
    }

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
                let everyone = read(EVERYONE)?.unwrap_or(Player::RANDOM);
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
        self.games().iter().flatten().any(Player::searches)
    }

    pub fn has_perfect(&self) -> bool {
        self.games().iter().flatten().any(|player| player.kind == Kind::Perfect)
    }

    pub fn metrics(&self, own: &[Metric]) -> Vec<Metric> {
        let results = match self {
            Self::Table(players) => game_metrics(players.len(), own),
            Self::Match(_) => vec![MATCH_POINTS],
        };
        let thinks = self.has_search() || self.has_perfect();
        chain(results, warnings().into_iter().take(1 + usize::from(thinks))).collect()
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
        Some("perfect") => Kind::Perfect,
        Some(name) => Kind::Strategy(add_strategy(name, table)?),
    };
    Ok(Some(Player { error: table.number(ERROR).unwrap_or(0.0), ..Player::of(kind) }))
}
