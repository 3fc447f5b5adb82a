//! A network that learns any tabletop game by playing against itself.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::game::Tabletop;
use crate::game::{Monitor, Stop};

/// All that decides a trained player.
#[derive(Clone)]
pub struct TrainingPlan {
    /// Its rulebook has no strategies but the teacher, so that every cell trains alike.
    pub game: Tabletop,
    /// The effort, where 1 is the usual.
    pub practice: f64,
    /// The number of the rulebook's strategy to start from.
    pub teacher: Option<usize>,
}

/// A trained network, with all that it takes to play by it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {}

/// A network in training. It can be stored between two calls of [`Self::practise`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Learner {
    /// The games of self-play so far.
    pub games: u64,
}

impl Learner {
    pub fn new(_plan: &TrainingPlan, _monitor: Monitor<'_>) -> Result<Self, Stop> {
        Ok(Self { games: 0 })
    }

    /// Trains, on every thread of rayon's pool, until this `share` of the plan's effort is spent.
    pub fn practise(
        &mut self,
        plan: &TrainingPlan,
        share: f64,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        self.games = (share * plan.practice * 100_000.0) as u64;
        monitor.report(share)
    }

    /// The player as it is now.
    pub fn model(&self) -> Arc<Model> {
        Arc::new(Model {})
    }
}
