//! Who plays a diagnosis's games, and how its effort is shared out.

use crate::tabletop::agent::Seat;

/// The shares of the effort. Remedies have theirs on top, where there is a fault.
pub const FOR_GAMES: f64 = 0.4;
pub const FOR_OPTIONS: f64 = 0.3;
pub const FOR_SKILL: f64 = 0.2;
pub const FOR_COURSE: f64 = 0.06;
pub const FOR_REMEDIES: f64 = 0.1;

pub struct Plan {
    /// The player in every seat of the skilled games.
    pub skilled: Seat,
    pub skill: Skill,
    /// The players that are tried against random play, from the strongest down.
    pub ladder: Vec<Contender>,
    /// In steps.
    pub effort: f64,
    /// The steps for judging who is ahead as games go on.
    pub course_effort: f64,
    /// Who plays and why, in a sentence.
    pub method: String,
    /// The parameter that cuts a long game off.
    pub turn_limit: &'static str,
    /// Whether the skilled games are the cell's own trials, which a user can replay by number.
    pub plays_trials: bool,
}

/// How far the skilled player's choices can be trusted.
pub enum Skill {
    Perfect,
    /// Cannot be beaten, but does not try to punish mistakes.
    Equilibrium,
    /// Makes mistakes, so that a far deeper `reviewer` must confirm that an option is never right.
    Fallible {
        reviewer: Seat,
        playouts: Option<u32>,
    },
}

impl Plan {
    pub fn is_solved(&self) -> bool {
        !matches!(self.skill, Skill::Fallible { .. })
    }
}

/// A player on the ladder.
pub struct Contender {
    pub name: String,
    /// Orders the players of several diagnoses in one figure. Random play has 0.
    pub strength: u32,
    pub seat: Seat,
}

impl Contender {
    pub fn perfect(seat: Seat) -> Self {
        Self { name: "perfect play".to_owned(), strength: u32::MAX, seat }
    }
}
