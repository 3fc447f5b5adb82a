//! Who sits where, as an experiment says it. This is the one list of the kinds of player that an
//! experiment can name.

use std::iter;
use std::sync::Arc;

use itertools::{Itertools, chain};

use crate::game::{Metric, Settings};
use crate::input::Problem;
use crate::tabletop::agent::{FirstLegal, Mcts, Perfect, Random, Seat, Strategy};
use crate::tabletop::game::Tabletop;
use crate::tabletop::metrics::{MATCH_POINTS, game_metrics, warnings};
use crate::tabletop::parameters::{ENTRANTS, ERROR, EVERYONE, PLAYOUTS, seat_table};
use crate::tabletop::solve::{MAX_SOLVED_PLAYERS, Solution, has_rivals};

/// Numbers the author's strategy of this name, with the settings within its seat's table.
pub type AddStrategy<'a> = dyn FnMut(&str, &Settings<'_>) -> Result<usize, Problem> + 'a;

/// A player as a seat's table describes it, before any slow work, such as solving, has been done.
#[derive(Clone, Copy)]
struct Entry {
    kind: Kind,
    error: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Random,
    FirstLegal,
    Mcts { playouts: u32 },
    Perfect,
    Strategy(usize),
}

impl Entry {
    fn read(
        table: &Settings<'_>,
        add_strategy: &mut AddStrategy<'_>,
    ) -> Result<Option<Self>, Problem> {
        let kind = match table.text("kind") {
            None => return Ok(None),
            Some("random") => Kind::Random,
            Some("first_legal") => Kind::FirstLegal,
            Some("mcts") => Kind::Mcts { playouts: table.get(&PLAYOUTS) },
            Some("perfect") => Kind::Perfect,
            Some(name) => Kind::Strategy(add_strategy(name, table)?),
        };
        Ok(Some(Self { kind, error: table.number(ERROR).unwrap_or(0.0) }))
    }

    fn thinks(self) -> bool {
        matches!(self.kind, Kind::Mcts { .. } | Kind::Perfect)
    }

    fn seat(self, solution: Option<&Solution>) -> Seat {
        let seat = match (self.kind, solution) {
            (Kind::Random, _) | (Kind::Perfect, None) => Seat::of(Random),
            (Kind::FirstLegal, _) => Seat::of(FirstLegal),
            (Kind::Mcts { playouts }, _) => Seat::of(Mcts { playouts, rollout: None }),
            (Kind::Perfect, Some(solution)) => Seat::of(Perfect(Arc::clone(&solution.policy))),
            (Kind::Strategy(number), _) => Seat::of(Strategy(number)),
        };
        Seat { error: self.error, ..seat }
    }
}

/// The players of each game of a trial. A tournament's match is two games on the same deal, in which
/// the entrants take alternate seats and then change places. Any other trial is one game.
#[derive(Clone)]
pub struct Lineup(Vec<Vec<Entry>>);

impl Lineup {
    /// `most` is the largest number of players that the game can have.
    pub fn read(
        settings: &Settings<'_>,
        players: usize,
        most: usize,
        add_strategy: &mut AddStrategy<'_>,
    ) -> Result<Self, Problem> {
        let mut read = |table: &str| Entry::read(&settings.table(table), add_strategy);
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
                let everyone = read(EVERYONE)?.unwrap_or(Entry { kind: Kind::Random, error: 0.0 });
                let seats = tables[..players].iter().map(|table| {
                    let error = settings.table(table).number(ERROR).unwrap_or(everyone.error);
                    Ok(read(table)?.unwrap_or(Entry { error, ..everyone }))
                });
                seats.collect::<Result<_, _>>().map(|seats| Self(vec![seats]))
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
                Ok(Self([[first, second], [second, first]].map(seat).into()))
            }
            (first, _) => refuse(
                ENTRANTS[usize::from(first.is_none())],
                "a match needs two entrants".to_owned(),
                "list them as the `players` of a [tournament]",
            ),
        }
    }

    pub fn all_perfect(players: usize) -> Self {
        Self(vec![vec![Entry { kind: Kind::Perfect, error: 0.0 }; players]])
    }

    /// Refuses `perfect` in a game that has no one best way to play.
    pub fn check(&self, game: &Tabletop, settings: &Settings<'_>) -> Result<(), Problem> {
        let players = game.players();
        if !self.has_perfect() || players <= MAX_SOLVED_PLAYERS || !has_rivals(game)? {
            return Ok(());
        }
        let fault = format!(
            "`perfect` needs a solution, and {players} rivals have no one best way to play"
        );
        Err(self.blame("perfect", settings, Problem::new(fault).help("use `mcts`")))
    }

    /// Points a problem at the first line that seats a player of this kind.
    pub fn blame(&self, kind: &str, settings: &Settings<'_>, problem: Problem) -> Problem {
        let others = chain(ENTRANTS, [EVERYONE]).map(String::from);
        let names = chain((0..self.0[0].len()).map(seat_table), others).collect_vec();
        let tables = names.iter().map(|name| settings.table(name));
        tables
            .filter(|table| table.text("kind") == Some(kind))
            .fold(problem, |problem, table| table.blame_kind(problem))
    }

    pub fn games(&self) -> usize {
        self.0.len()
    }

    /// By game, its seats. `solution` is needed if there is a perfect player.
    pub fn seats(&self, solution: Option<&Solution>) -> Vec<Vec<Seat>> {
        self.0.iter().map(|game| game.iter().map(|entry| entry.seat(solution)).collect()).collect()
    }

    /// The seats for quick checks of the rules, with random players in place of the thinking ones.
    pub fn stand_ins(&self) -> Vec<Vec<Seat>> {
        let seat = |&entry: &Entry| match entry.thinks() {
            true => Entry { kind: Kind::Random, ..entry }.seat(None),
            false => entry.seat(None),
        };
        self.0.iter().map(|game| game.iter().map(seat).collect()).collect()
    }

    pub fn has_thinker(&self) -> bool {
        self.0.iter().flatten().any(|entry| entry.thinks())
    }

    pub fn has_mcts(&self) -> bool {
        self.0.iter().flatten().any(|entry| matches!(entry.kind, Kind::Mcts { .. }))
    }

    pub fn has_perfect(&self) -> bool {
        self.0.iter().flatten().any(|entry| entry.kind == Kind::Perfect)
    }

    /// `own` are the rulebook's.
    pub fn metrics(&self, own: &[Metric]) -> Vec<Metric> {
        let results = match &self.0[..] {
            [seats] => game_metrics(seats.len(), own),
            _ => vec![MATCH_POINTS],
        };
        chain(results, warnings().into_iter().take(1 + usize::from(self.has_thinker()))).collect()
    }
}
