//! The players of one game, as an experiment describes them. This is the one list of the kinds of player that an
//! experiment can name.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::seating::Seating;
use crate::game::{Regimen, Settings};
use crate::input::Problem;
use crate::tabletop::agent::{FirstLegal, Learned, Master, Mcts, Random, Seat, Strategy};
use crate::tabletop::game::Tabletop;
use crate::tabletop::parameters::{
    ENTRANTS, ERROR, EVERYONE, MASTER_PLAYOUTS, PLAYOUTS, PRACTICE, ROLLOUT, TEACHER,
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
    fn read(table: &Settings<'_>, roster: &mut dyn Roster) -> Result<Self, Problem> {
        let regimen = || Regimen {
            practice: table.optional(&PRACTICE).unwrap_or(Regimen::USUAL.practice),
            teacher: table.text(TEACHER).map(str::to_owned),
            ..Regimen::USUAL
        };
        let kind = match table.text("kind") {
            None | Some("random") => Kind::Random,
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
        Ok(Self { kind, error: table.number(ERROR).unwrap_or(0.0) })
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

/// The players of one game, by seat.
#[derive(Clone)]
pub struct Lineup {
    entries: Vec<Entry>,
    /// The table that describes each.
    tables: Seating,
    /// Which of a match's two entrants each is, if either.
    pub sides: Vec<Option<usize>>,
}

impl Lineup {
    pub fn read(
        settings: &Settings<'_>,
        seating: &Seating,
        roster: &mut dyn Roster,
    ) -> Result<Self, Problem> {
        let tables = seating.iter().map(|table| match settings.table(table).text("kind") {
            Some(_) => table.clone(),
            None => EVERYONE.to_owned(),
        });
        let tables = tables.collect_vec();
        let read =
            |table: &String| Ok((table.clone(), Entry::read(&settings.table(table), roster)?));
        let known: HashMap<_, _> =
            tables.iter().unique().map(read).collect::<Result<_, Problem>>()?;
        // A seat may have an `error` of its own, and the kind of `everyone`.
        let entry = |(own, table): (&String, &String)| Entry {
            error: settings.table(own).number(ERROR).unwrap_or(known[table].error),
            ..known[table].clone()
        };
        let side = |table: &String| ENTRANTS.iter().position(|entrant| entrant == table);
        let entries = seating.iter().zip(&tables).map(entry).collect();
        Ok(Self { entries, tables, sides: seating.iter().map(side).collect() })
    }

    fn all(players: usize, kind: Kind) -> Self {
        let entries = vec![Entry { kind, error: 0.0 }; players];
        Self { entries, tables: Vec::new(), sides: vec![None; players] }
    }

    pub fn all_random(players: usize) -> Self {
        Self::all(players, Kind::Random)
    }

    pub fn all_perfect(players: usize) -> Self {
        Self::all(players, Kind::Perfect)
    }

    pub fn all_masters(players: usize, pupil: Arc<Pupil>) -> Self {
        Self::all(players, Kind::Master { pupil, playouts: None })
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
        let tables = self.tables.iter().map(|name| settings.table(name));
        tables
            .filter(|table| table.text("kind") == Some(kind))
            .fold(problem, |problem, table| table.blame_kind(problem))
    }

    /// `solution` is needed if there is a perfect player.
    pub fn seats(&self, solution: Option<&Solution>) -> Result<Vec<Seat>, Problem> {
        self.entries.iter().map(|entry| entry.seat(solution)).collect()
    }

    /// By seat, the kind of player that the experiment names for it, if any.
    pub fn named(&self, settings: &Settings<'_>) -> Vec<Option<String>> {
        let kind = |table: &String| settings.table(table).text("kind").map(str::to_owned);
        self.tables.iter().map(kind).collect()
    }

    /// The seats for quick checks of the rules, with random players in place of the thinking ones.
    pub fn stand_ins(&self) -> Vec<Seat> {
        self.entries.iter().map(Entry::stand_in).collect()
    }

    fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.entries.iter().map(|entry| &entry.kind)
    }

    pub fn has_thinker(&self) -> bool {
        self.entries.iter().any(Entry::thinks)
    }

    pub fn has_mcts(&self) -> bool {
        self.kinds().any(|kind| matches!(kind, Kind::Mcts { .. }))
    }

    pub fn has_perfect(&self) -> bool {
        self.perfect_seat().is_some()
    }

    pub fn perfect_seat(&self) -> Option<usize> {
        self.kinds().position(|kind| matches!(kind, Kind::Perfect))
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
}
