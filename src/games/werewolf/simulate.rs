//! Werewolf by sampling.

use std::ops::Range;

use super::METRICS;
use super::rules::{Event, Rules, Winner};
use super::village::Village;
use crate::game::{Columns, Metric, Replay, Sampler};
use crate::random::{Purpose, Trial};

pub struct Simulation {
    pub rules: Rules,
    pub village: Village,
}

impl Simulation {
    /// The winner, and the number of days.
    #[inline]
    fn play(&self, trial: Trial, tell: &mut impl FnMut(Event)) -> (Winner, u32) {
        let mut village = self.village;
        let mut dice = trial.stream(Purpose::Chance);
        let mut days = 0;
        loop {
            days += 1;
            if let Some(winner) = self
                .rules
                .day(&mut village, &mut dice, tell)
                .or_else(|| self.rules.night(&mut village, &mut dice, tell))
            {
                return (winner, days);
            }
        }
    }
}

impl Sampler for Simulation {
    fn metrics(&self) -> Vec<Metric> {
        METRICS.into()
    }

    fn sample(&self, seed: u64, trials: Range<u64>, rows: &mut Columns) {
        for number in trials {
            let (winner, days) = self.play(Trial { seed, number }, &mut |_| {});
            rows.push([(winner == Winner::Village).into(), days.into()]);
        }
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let (mut lines, mut day) = (Vec::new(), 0);
        let (winner, _) = self.play(trial, &mut |event| {
            day += u32::from(matches!(event, Event::Lynched(_)));
            lines.push(match event {
                Event::Lynched(role) => format!("day {day}: {} is lynched", role.name()),
                Event::Checked(role) => format!("night {day}: the seer checks {}", role.name()),
                Event::Killed(role) => format!("night {day}: {} is killed", role.name()),
                Event::Saved(role) => {
                    format!("night {day}: {} is attacked, and guarded", role.name())
                }
                Event::Revealed => format!("day {}: the seer reveals", day + 1),
            });
        });
        lines.push(
            if winner == Winner::Village { "the village wins" } else { "the wolves win" }
                .to_owned(),
        );
        Some(Replay::new(lines))
    }
}
