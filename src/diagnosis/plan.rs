//! Who plays a diagnosis's games, and how far they can be trusted.

use std::sync::Arc;

use crate::random::Trial;
use crate::tabletop::agent::{Learned, Random, Seat};
use crate::tabletop::film::Judge;
use crate::tabletop::learning::Model;

pub struct Plan {
    pub skilled: Cast,
    pub skill: Skill,
    /// The players that are tried against random play, from the strongest down.
    pub ladder: Vec<Contender>,
    /// The players that are tried in a skilled player's place.
    pub stand_ins: Vec<Contender>,
    /// By camp, the network of the skilled players. Empty if they have none.
    pub models: Vec<Arc<Model>>,
    /// In steps.
    pub effort: f64,
    /// The steps for judging who is ahead as games go on.
    pub course_effort: f64,
    /// Who plays and why, in a sentence.
    pub method: String,
    /// `None` if the players' strength is not in question.
    pub caution: Option<Caution>,
    pub tuning: Tuning,
    /// The parameter that cuts a long game off.
    pub turn_limit: &'static str,
    /// Whether the skilled games are the cell's own trials, which a user can replay by number.
    pub plays_trials: bool,
}

/// How far the skilled players' choices can be trusted.
pub enum Skill {
    Perfect,
    /// Cannot be beaten, but does not try to punish mistakes.
    Equilibrium,
    /// Makes mistakes. So an option is never right only if a far deeper `reviewer` agrees, or else a
    /// player who has been made to practise with it.
    Thinking {
        reviewer: Option<Seat>,
    },
    /// Follows a rule. What it neglects says nothing of the game, and it has no second choice.
    Fixed,
}

/// What to say if the players turn out to be weak.
pub struct Caution {
    /// A reason for doubt that is known from the start, as a clause.
    pub misgiving: Option<String>,
    /// What would give better players, in a sentence.
    pub cure: String,
    /// Whether the author asked for these players, and so for what their games show.
    pub is_named: bool,
}

/// Who plays the tuning that a diagnosis proposes.
#[derive(Default)]
pub struct Tuning {
    /// Lines of TOML, in the table of parameters.
    pub players: String,
    pub budget: u64,
}

impl Plan {
    pub fn is_solved(&self) -> bool {
        matches!(self.skill, Skill::Perfect | Skill::Equilibrium)
    }

    /// The perfect or the trained players, to play on from some point with this share of the effort.
    pub fn judge(&self, share: f64) -> Option<Judge> {
        let (seats, effort) = (&self.skilled.0[0], share * self.effort);
        match self.is_solved() {
            true => {
                Some(Judge::perfect(Seat { opening: 0, ..seats[0].clone() }, seats.len(), effort))
            }
            false => Some(Judge::trained(Arc::clone(self.models.first()?), effort)),
        }
    }
}

/// A player for each seat. There may be several camps of them, trained apart, which take the trials
/// in turn.
#[derive(Clone)]
pub struct Cast(pub Vec<Vec<Seat>>);

impl Cast {
    pub fn of(seat: Seat, players: usize) -> Self {
        Self(vec![vec![seat; players]])
    }

    pub fn random(players: usize) -> Self {
        Self::of(Seat::of(Random), players)
    }

    /// A camp for each model, in which `player` makes a player of it.
    pub fn trained(models: &[Arc<Model>], player: impl Fn(Arc<Model>) -> Seat) -> Self {
        let camp = |model: &Arc<Model>| vec![player(Arc::clone(model)); model.schema.players];
        Self(models.iter().map(camp).collect())
    }

    pub fn learned(models: &[Arc<Model>]) -> Self {
        Self::trained(models, |model| Seat::of(Learned(model)))
    }

    pub fn camp(&self, trial: Trial) -> usize {
        (trial.number % self.0.len() as u64) as usize
    }

    pub fn seats(&self, trial: Trial) -> &[Seat] {
        &self.0[self.camp(trial)]
    }

    /// The random moves with which each of its players opens.
    pub fn opening(&self) -> u32 {
        self.0[0][0].opening
    }

    pub fn with_opening(mut self, opening: u32) -> Self {
        self.0.iter_mut().flatten().for_each(|seat| seat.opening = opening);
        self
    }
}

/// A kind of player that is measured beside the skilled ones.
#[derive(Clone)]
pub struct Contender {
    pub name: String,
    /// Orders the players of several diagnoses in one figure. Random play has 0.
    pub strength: u32,
    pub role: Role,
    pub cast: Cast,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A search with no training, and so no habits.
    Search,
    /// The skilled player with half its practice or thought.
    Junior,
    /// One of the author's.
    Strategy,
    Other,
}

impl Contender {
    pub fn perfect(seat: Seat, players: usize) -> Self {
        let (name, cast) = ("perfect play".to_owned(), Cast::of(seat, players));
        Self { name, strength: u32::MAX, role: Role::Other, cast }
    }

    pub fn random(players: usize) -> Self {
        let (name, cast) = ("random play".to_owned(), Cast::random(players));
        Self { name, strength: 0, role: Role::Other, cast }
    }
}
