//! Who sits where, as an experiment says it. This is the one list of the kinds of player that an
//! experiment can name.

use std::iter;
use std::sync::Arc;

use itertools::{Itertools, chain};

use crate::game::{Metric, Regimen, Settings};
use crate::input::Problem;
use crate::tabletop::agent::{FirstLegal, Learned, Master, Mcts, Random, Seat, Strategy};
use crate::tabletop::game::Tabletop;
use crate::tabletop::metrics::{MATCH_POINTS, game_metrics, warnings};
use crate::tabletop::parameters::{
    ENTRANTS, ERROR, EVERYONE, MASTER_PLAYOUTS, PLAYOUTS, PRACTICE, ROLLOUT, TEACHER, seat_table,
};
use crate::tabletop::solve::{MAX_SOLVED_PLAYERS, Solution, has_rivals};
use crate::tabletop::training::Pupil;

/// Makes the players that depend on what the rules' author wrote.
pub trait Roster {
    fn has_strategy(&self, name: &str) -> bool;

    /// Numbers the author's strategy of this name. Its parameters are in `table`, or else are its
    /// defaults.
    fn strategy(&mut self, name: &str, table: Option<&Settings<'_>>) -> Result<usize, Problem>;

    fn pupil(&mut self, regimen: &Regimen) -> Result<Arc<Pupil>, Problem>;
}

/// A player as a seat's table describes it, before any slow work, such as solving, has been done.
#[derive(Clone)]
struct Entry {
    kind: Kind,
    error: f64,
}

#[derive(Clone, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
enum Kind {
    Random,
    FirstLegal,
    Mcts { playouts: u32, rollout: Option<usize> },
    Learned(Arc<Pupil>),
    Master { pupil: Arc<Pupil>, playouts: Option<u32> },
    Perfect,
    Strategy(usize),
}

impl Entry {
    fn read(table: &Settings<'_>, roster: &mut dyn Roster) -> Result<Option<Self>, Problem> {
        let regimen = || Regimen {
            practice: table.optional(&PRACTICE).unwrap_or(Regimen::USUAL.practice),
            teacher: table.text(TEACHER).map(str::to_owned),
        };
        let kind = match table.text("kind") {
            None => return Ok(None),
            Some("random") => Kind::Random,
            Some("first_legal") => Kind::FirstLegal,
            Some("mcts") => {
                let rollout = table.text(ROLLOUT).map(|name| roster.strategy(name, None));
                Kind::Mcts { playouts: table.get(&PLAYOUTS), rollout: rollout.transpose()? }
            }
            Some("perfect") => Kind::Perfect,
            Some(name @ "learned") if !roster.has_strategy(name) => {
                Kind::Learned(roster.pupil(&regimen())?)
            }
            Some(name @ "master") if !roster.has_strategy(name) => Kind::Master {
                pupil: roster.pupil(&regimen())?,
                playouts: table.optional(&MASTER_PLAYOUTS),
            },
            Some(name) => Kind::Strategy(roster.strategy(name, Some(table))?),
        };
        Ok(Some(Self { kind, error: table.number(ERROR).unwrap_or(0.0) }))
    }

    fn thinks(&self) -> bool {
        !matches!(self.kind, Kind::Random | Kind::FirstLegal | Kind::Strategy(_))
    }

    /// A quick seat, with a random player in place of a thinking one.
    fn stand_in(&self) -> Seat {
        let seat = match self.kind {
            Kind::FirstLegal => Seat::of(FirstLegal),
            Kind::Strategy(number) => Seat::of(Strategy(number)),
            _ => Seat::of(Random),
        };
        Seat { error: self.error, ..seat }
    }

    fn seat(&self, solution: Option<&Solution>) -> Result<Seat, Problem> {
        let seat = match (&self.kind, solution) {
            (&Kind::Mcts { playouts, rollout }, _) => Seat::of(Mcts { playouts, rollout }),
            (Kind::Learned(pupil), _) => Seat::of(Learned(pupil.model()?)),
            (Kind::Master { pupil, playouts }, _) => {
                Seat::of(Master { model: pupil.model()?, playouts: *playouts })
            }
            (Kind::Perfect, Some(solution)) => solution.seat(),
            _ => self.stand_in(),
        };
        Ok(Seat { error: self.error, ..seat })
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
        roster: &mut dyn Roster,
    ) -> Result<Self, Problem> {
        let mut read = |table: &str| Entry::read(&settings.table(table), roster);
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
                    Ok(read(table)?.unwrap_or(Entry { error, ..everyone.clone() }))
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
                let seat = |pair| iter::repeat(pair).flatten().take(players).cloned().collect();
                Ok(Self([[&first, &second], [&second, &first]].map(seat).into()))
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

    pub fn all_masters(players: usize, pupil: Arc<Pupil>) -> Self {
        let master = Entry { kind: Kind::Master { pupil, playouts: None }, error: 0.0 };
        Self(vec![vec![master; players]])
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
    pub fn seats(&self, solution: Option<&Solution>) -> Result<Vec<Vec<Seat>>, Problem> {
        self.0.iter().map(|game| game.iter().map(|entry| entry.seat(solution)).collect()).collect()
    }

    /// The seats for quick checks of the rules, with random players in place of the thinking ones.
    pub fn stand_ins(&self) -> Vec<Vec<Seat>> {
        self.0.iter().map(|game| game.iter().map(Entry::stand_in).collect()).collect()
    }

    fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.0.iter().flatten().map(|entry| &entry.kind)
    }

    pub fn has_thinker(&self) -> bool {
        self.0.iter().flatten().any(Entry::thinks)
    }

    pub fn has_mcts(&self) -> bool {
        self.kinds().any(|kind| matches!(kind, Kind::Mcts { .. }))
    }

    pub fn has_perfect(&self) -> bool {
        self.kinds().any(|kind| matches!(kind, Kind::Perfect))
    }

    /// The first kind of player that searches or learns, so that the odds of its choices are unknown.
    pub fn inexact_kind(&self) -> Option<&'static str> {
        let is_inexact = |kind: &&Kind| {
            matches!(kind, Kind::Mcts { .. } | Kind::Learned(_) | Kind::Master { .. })
        };
        self.kinds().find(is_inexact).map(Into::into)
    }

    /// The players to train, once for each seat that they take.
    pub fn pupils(&self) -> impl Iterator<Item = &Arc<Pupil>> {
        self.kinds().filter_map(|kind| match kind {
            Kind::Learned(pupil) | Kind::Master { pupil, .. } => Some(pupil),
            _ => None,
        })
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
