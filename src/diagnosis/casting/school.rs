//! The players that a diagnosis trains.

use std::sync::Arc;

use itertools::{Itertools, chain};

use super::STEPS_A_PLAYOUT;
use crate::diagnosis::shares::{Effort, SLOWNESS_OF_TRAINING};
use crate::game::{Benchmark, Regimen, Stop, Trainee, Workshop};
use crate::input::Problem;
use crate::tabletop::learning::USUAL_STEPS;
use crate::tabletop::method::Roster;
use crate::tabletop::training::Pupil;

/// The shares of the training for two players that are trained apart, and for their junior.
const SHARES: [f64; 3] = [0.4, 0.4, 0.2];
const JUNIOR: usize = 2;
/// What a training costs with its matches, over its practice alone.
const WITH_MATCHES: f64 = 1.1;
/// A strategy becomes the teacher if it leads the junior by this share of the junior's own lead over
/// random play. More practice would hardly close such a gap.
const FAR_AHEAD: f64 = 0.1;

/// Two players that are trained apart, and one with half their practice.
pub type Class = [Arc<Pupil>; 3];

/// A class with no teacher, and then one for each of the author's strategies. Only one is trained.
pub struct School(Vec<Class>);

impl School {
    pub fn new(
        effort: Effort,
        strategies: &[&str],
        roster: &mut dyn Roster,
    ) -> Result<Self, Problem> {
        let all = effort.for_training() * effort.playouts as f64 * STEPS_A_PLAYOUT
            / (WITH_MATCHES * USUAL_STEPS);
        // Two significant digits read better.
        let all: f64 = format!("{all:.1e}").parse().unwrap_or(all);
        let mut class = |teacher: Option<&str>| {
            let [first, second, junior] = [0, 1, JUNIOR].map(|seed| {
                let practice = (all / SHARES[seed].recip()).min(*Regimen::PRACTICES.end());
                roster.pupil(&Regimen {
                    practice,
                    teacher: teacher.map(str::to_owned),
                    seed: seed as u64,
                })
            });
            Ok([first?, second?, junior?])
        };
        chain([None], strategies.iter().copied().map(Some)).map(&mut class).try_collect().map(Self)
    }

    /// Trains the junior that has no teacher, and then the class that its results call for.
    pub fn train(&self, effort: Effort, workshop: Workshop<'_>) -> Result<(), Stop> {
        let train = |pupil: &Pupil, share: f64| {
            workshop.clerk.train(pupil, SLOWNESS_OF_TRAINING * effort.for_training() * share)
        };
        train(&self.0[0][JUNIOR], SHARES[JUNIOR])?;
        let mut untrained =
            self.class().iter().zip(SHARES).filter(|(pupil, _)| pupil.training().is_none());
        untrained.try_for_each(|(pupil, share)| train(pupil, share))
    }

    /// The class that plays.
    pub fn class(&self) -> &Class {
        let benchmarks = self.0[0][JUNIOR].training().map_or(&[][..], |found| &found.benchmarks);
        let lead = |both: &Benchmark| Some(both.ours?.value - both.theirs?.value);
        let skill = benchmarks.first().and_then(lead).unwrap_or(0.0).max(0.0);
        let is_far_ahead = |both: &&Benchmark| match (both.ours, both.theirs) {
            (Some(ours), Some(theirs)) => ours.bounds().1 + FAR_AHEAD * skill < theirs.bounds().0,
            (ours, theirs) => ours.is_none() && theirs.is_some() && !both.has_failed,
        };
        let ahead = benchmarks.iter().skip(1).filter(is_far_ahead);
        let best = ahead
            .min_by(|a, b| lead(a).unwrap_or(f64::MIN).total_cmp(&lead(b).unwrap_or(f64::MIN)));
        let is_taught =
            |class: &&Class| class[0].regimen().teacher.as_ref() == best.map(|both| &both.opponent);
        self.0.iter().find(is_taught).unwrap_or(&self.0[0])
    }
}
