//! Players that must be trained before they can play, as the runner sees them.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Monitor, Stop, Training};
use crate::input::Problem;

/// A player that must be trained. All the cells of an experiment that seat it share one value.
pub trait Trainee: Send + Sync {
    /// A digest of all but the regimen that decides the player. It is the same in any experiment.
    fn rules(&self) -> &str;

    fn regimen(&self) -> &Regimen;

    /// Trains on rayon's current pool, from the locker's checkpoint if it has one, and leaves the
    /// player in the locker.
    fn train(&self, locker: &dyn Locker, monitor: Monitor<'_>) -> Result<Training, Stop>;

    /// Takes up a finished training. The player is read from the locker whenever it is needed.
    fn equip(&self, training: Training, locker: Arc<dyn Locker>);

    /// The equipped player as it is stored.
    fn player(&self) -> Option<Vec<u8>>;

    /// `None` until the player is equipped.
    fn training(&self) -> Option<&Training>;
}

/// How a player is to be trained.
#[derive(Clone, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Regimen {
    /// The effort, where 1 is the usual.
    pub practice: f64,
    /// The name of the author's strategy to start from.
    pub teacher: Option<String>,
    /// Trainings with different seeds are independent.
    pub seed: u64,
}

impl Regimen {
    pub const USUAL: Self = Self { practice: 1.0, teacher: None, seed: 0 };
    pub const PRACTICES: RangeInclusive<f64> = 1e-6..=1000.0;
}

/// Where one trainee's work is kept.
pub trait Locker: Send + Sync {
    /// `None` if the item is missing or damaged.
    fn get(&self, item: Item) -> Option<Vec<u8>>;

    fn put(&self, item: Item, bytes: &[u8]) -> Result<(), Problem>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Item {
    /// All that it takes to go on with an unfinished training.
    Checkpoint,
    Player,
    /// The [`Training`]. It is written last, and so marks the player as finished.
    Record,
}
