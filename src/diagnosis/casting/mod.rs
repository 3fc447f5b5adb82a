//! Chooses the skilled players of a script's diagnosis: the best that its effort can afford.
//!
//! The rules are solved if they can be. Otherwise players are trained, and a short match sets them
//! beside the searches and the author's strategies. The author may name the players instead.

mod audition;
mod plans;
mod prospect;

use std::sync::Arc;

pub use self::audition::{Audition, MAX_GAMES, Selection};
pub use self::prospect::Prospect;
use super::shares::FOR_TRAINING;
use crate::game::Regimen;
use crate::tabletop::Tabletop;
use crate::tabletop::learning::USUAL_STEPS;
use crate::tabletop::method::Fixture;
use crate::tabletop::training::Pupil;

/// One of `total_playouts`, in the steps of training, which take about 10 ns each.
const STEPS_A_PLAYOUT: f64 = 16_000.0;
/// The practice of each of the two trained players, and of their junior, in proportion.
const PRACTICES: [f64; 3] = [1.0, 1.0, 0.5];
/// What a training costs with its matches, over its practice alone.
const WITH_MATCHES: f64 = 1.1;

/// All who could play one cell's diagnosis.
pub struct Company {
    /// The rules with all of the author's strategies, and the players that the experiment seats.
    pub fixture: Fixture,
    /// By seat, the kind of player that the experiment names, if any.
    pub named: Vec<Option<String>>,
    /// How many of the rulebook's first strategies are the author's own, with their defaults.
    pub strategies: usize,
    /// Two players that are trained apart, and one with half their practice.
    pub pupils: [Arc<Pupil>; 3],
    /// The whole effort.
    pub playouts: u64,
}

impl Company {
    /// How the [pupils](Self::pupils) are trained, for an effort of so many `playouts`.
    pub fn regimens(playouts: u64) -> [Regimen; 3] {
        let all = FOR_TRAINING * playouts as f64 * STEPS_A_PLAYOUT / (WITH_MATCHES * USUAL_STEPS);
        let each = all / PRACTICES.iter().sum::<f64>();
        // Two significant digits read better.
        let each: f64 = format!("{each:.1e}").parse().unwrap_or(each);
        let practice = |seed: usize| (each * PRACTICES[seed]).min(*Regimen::PRACTICES.end());
        [0, 1, 2].map(|seed| Regimen { practice: practice(seed), teacher: None, seed: seed as u64 })
    }

    pub fn game(&self) -> &Tabletop {
        &self.fixture.solver.game
    }

    fn is_all_named(&self) -> bool {
        self.named.iter().all(Option::is_some)
    }
}
