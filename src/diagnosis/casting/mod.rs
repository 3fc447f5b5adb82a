//! Chooses the skilled players of a script's diagnosis: the best that its effort can afford.
//!
//! The rules are solved if they can be. Otherwise players are trained, and a short match sets them
//! beside the searches and the author's strategies. The author may name the players instead.

mod audition;
mod plans;
mod prospect;
mod school;

pub use self::audition::{Audition, MAX_GAMES, Selection};
pub use self::prospect::Prospect;
pub use self::school::School;
use super::shares::Effort;
use crate::tabletop::Tabletop;
use crate::tabletop::method::Fixture;

/// One of `total_playouts`, in the steps of training, which take about 10 ns each.
const STEPS_A_PLAYOUT: f64 = 15_000.0;

/// All who could play one cell's diagnosis.
pub struct Company {
    /// The rules with all of the author's strategies, and the players that the experiment seats.
    pub fixture: Fixture,
    /// By seat, the kind of player that the experiment names, if any.
    pub named: Vec<Option<String>>,
    /// How many of the rulebook's first strategies are the author's own, with their defaults.
    pub strategies: usize,
    pub school: School,
    pub effort: Effort,
}

impl Company {
    pub fn game(&self) -> &Tabletop {
        &self.fixture.solver.game
    }

    fn is_all_named(&self) -> bool {
        self.named.iter().all(Option::is_some)
    }
}
