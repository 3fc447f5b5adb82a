//! How a diagnosis shares out its effort. A part that has nothing to look into leaves its share unspent.

use crate::game::Schedule;

pub const FOR_SOLVING: f64 = 0.1;
const FOR_TRAINING: f64 = 0.41;
pub const FOR_AUDITION: f64 = 0.03;
pub const FOR_GAMES: f64 = 0.1;

pub const FOR_NOTES: f64 = 0.02;
pub const FOR_LADDER: f64 = 0.03;
pub const FOR_STAND_INS: f64 = 0.02;
/// For the games in which a player must take an option or a card, or may not.
pub const FOR_TESTS: f64 = 0.2;
/// For each kind of fault, if the first games leave it in doubt.
pub const FOR_DOUBTS: f64 = 0.06;
/// For the players who look again at what the skilled ones neglect.
pub const FOR_SECOND_OPINIONS: f64 = 0.06;
pub const FOR_PAIRS: f64 = 0.03;
pub const FOR_COURSE: f64 = 0.02;
pub const FOR_REMEDIES: f64 = 0.03;
pub const FOR_PRICES: f64 = 0.12;
/// For the odds of the options at the step that shows a fault, and for the forecast of one film.
pub const FOR_A_MOMENT: f64 = 0.005;
pub const FOR_A_FILM: f64 = 0.006;

/// Training spends all of its share, and the other parts stop once they have games enough. So it counts
/// for this much more in a run's progress.
pub const SLOWNESS_OF_TRAINING: f64 = 1.5;
/// In a run's progress, where a quick trial is one unit.
const UNITS_A_PLAYOUT: f64 = 5.0;

/// The effort of one script's diagnosis.
#[derive(Clone, Copy)]
pub struct Effort {
    pub playouts: u64,
    /// The number of cards in the game's lists.
    pub cards: usize,
}

impl Effort {
    /// With no cards to price, training gets that share.
    pub fn for_training(self) -> f64 {
        FOR_TRAINING + if self.cards > 0 { 0.0 } else { FOR_PRICES }
    }

    pub fn schedule(self) -> Schedule {
        let always = FOR_NOTES + FOR_LADDER + FOR_STAND_INS + FOR_TESTS + FOR_COURSE;
        let for_cards = if self.cards > 0 { FOR_PAIRS + FOR_PRICES + FOR_DOUBTS } else { 0.0 };
        Schedule {
            units: self.playouts as f64 * UNITS_A_PLAYOUT,
            // Most games are soon solved, or soon seen to be too large.
            survey: FOR_SOLVING / 10.0,
            cast: SLOWNESS_OF_TRAINING * self.for_training() + FOR_AUDITION,
            trials: FOR_GAMES / 2.0,
            examine: always + FOR_SECOND_OPINIONS + for_cards,
        }
    }
}
