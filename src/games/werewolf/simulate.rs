//! Werewolf by sampling.

use std::cell::RefCell;
use std::ops::Range;

use super::METRICS;
use super::rules::{Event, Rules, Winner};
use super::village::{Role, Village};
use crate::game::{Board, Columns, Metric, Replay, Sampler, Scene, Tone};
use crate::random::{Purpose, Trial};

pub struct Simulation {
    pub rules: Rules,
    pub village: Village,
}

impl Simulation {
    /// A trial's row. `watch` is shown the village after each day and each night.
    #[inline]
    fn play(
        &self,
        trial: Trial,
        tell: &mut impl FnMut(Event),
        mut watch: impl FnMut(&Village),
    ) -> [f64; 2] {
        let mut village = self.village;
        let mut dice = trial.stream(Purpose::Chance);
        let mut days = 0u32;
        loop {
            days += 1;
            let mut winner = self.rules.day(&mut village, &mut dice, tell);
            watch(&village);
            if winner.is_none() {
                winner = self.rules.night(&mut village, &mut dice, tell);
                watch(&village);
            }
            if let Some(winner) = winner {
                return [(winner == Winner::Village).into(), days.into()];
            }
        }
    }
}

/// A tile for each role, with the number who still have it.
fn scene(village: &Village) -> Scene {
    let count = |roles: &[Role]| roles.iter().map(|&role| village[role]).sum::<u32>();
    let groups = [
        ("wolves", village.wolves(), Tone::Alert),
        ("villagers", count(&[Role::Villager, Role::SeenVillager]), Tone::Light),
        ("knights", count(&[Role::Knight, Role::SeenKnight, Role::TrustedKnight]), Tone::Light),
        ("trusted", village[Role::Trusted], Tone::Light),
        ("seer", village[Role::Seer], Tone::Light),
    ];
    let living = groups.into_iter().filter(|&(_, count, _)| count > 0);
    Scene::new(living.map(|(name, count, tone)| Board::row(name, [(count.to_string(), tone)])))
}

impl Sampler for Simulation {
    fn metrics(&self) -> Vec<Metric> {
        METRICS.into()
    }

    fn sample(&self, seed: u64, trials: Range<u64>, rows: &mut Columns) {
        for number in trials {
            rows.push(self.play(Trial { seed, number }, &mut |_| {}, |_| {}));
        }
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let (mut replay, mut day, mut last) = (Replay::default(), 0, self.village);
        // The lines of the half-day under way, which wait for its scene.
        let lines = RefCell::new(Vec::new());
        let mut tell = |event| {
            day += u32::from(matches!(event, Event::Lynched(_)));
            lines.borrow_mut().push(match event {
                Event::Lynched(role) => format!("day {day}: {} is lynched", role.name()),
                Event::Checked(role) => format!("night {day}: the seer checks {}", role.name()),
                Event::Killed(role) => format!("night {day}: {} is killed", role.name()),
                Event::Saved(role) => {
                    format!("night {day}: {} is attacked, and guarded", role.name())
                }
                Event::Revealed => format!("day {}: the seer reveals", day + 1),
            });
        };
        let row = self.play(trial, &mut tell, |village| {
            lines.take().into_iter().for_each(|line| replay.push(line, || Some(scene(village))));
            last = *village;
        });
        replay.push(if row[0] == 1.0 { "the village wins" } else { "the wolves win" }, || {
            Some(scene(&last))
        });
        Some(replay.with_row(row))
    }
}
