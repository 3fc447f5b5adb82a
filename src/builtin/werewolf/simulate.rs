//! Werewolf by sampling.

use std::cell::RefCell;
use std::ops::Range;

use strum::VariantArray;

use super::metrics::{METRICS, row};
use super::rules::{Event, FirstPhase, HouseRules, Winner};
use super::scene::{counted, ending, seated};
use super::village::{Card, Role, Village};
use crate::game::{Columns, Metric, Monitor, Replay, Sampler, Scene, Stop};
use crate::random::{Purpose, Stream, Trial};

/// A larger village is shown as counts.
const MAX_SEATED: u32 = 40;

pub struct Simulation {
    pub rules: HouseRules,
    pub village: Village,
}

impl Simulation {
    /// The winner and the lynchings. `watch` is shown the village after each half-day, and whether that was a night.
    #[inline]
    fn play(
        &self,
        trial: Trial,
        tell: &mut impl FnMut(Event),
        mut watch: impl FnMut(&Village),
    ) -> (Winner, u32) {
        let mut village = self.village;
        let mut dice = trial.stream(Purpose::Chance);
        let mut days = 0u32;
        if self.rules.starts == FirstPhase::Night
            && let Some(winner) = self.half_day(false, &mut village, &mut dice, tell, &mut watch)
        {
            return (winner, days);
        }
        loop {
            days += 1;
            let winner = self.half_day(true, &mut village, &mut dice, tell, &mut watch);
            if let Some(winner) =
                winner.or_else(|| self.half_day(false, &mut village, &mut dice, tell, &mut watch))
            {
                return (winner, days);
            }
        }
    }

    #[inline(always)]
    fn half_day(
        &self,
        is_day: bool,
        village: &mut Village,
        dice: &mut Stream,
        tell: &mut impl FnMut(Event),
        watch: &mut impl FnMut(&Village),
    ) -> Option<Winner> {
        let winner = self.rules.half_day(is_day, village, dice, tell);
        watch(village);
        winner
    }

    fn scene(&self, village: &Village, is_night: bool) -> Option<Scene> {
        // Villagers become trusted as the seer clears them, and keep their seats.
        let card_of = |role: Role| if role == Role::Trusted { Card::Villager } else { role.card() };
        let count = |village: &Village, card: Card| {
            Role::VARIANTS
                .iter()
                .filter(|&&role| card_of(role) == card)
                .map(|&role| village[role])
                .sum::<u32>()
        };
        let cards = Card::VARIANTS.iter().copied();
        if self.village.living() > MAX_SEATED {
            return Some(counted(cards.map(|card| (card, count(village, card))), is_night));
        }
        let seats = cards.flat_map(|card| {
            (0..count(&self.village, card)).map(move |nth| (card, nth < count(village, card)))
        });
        Some(seated(seats.collect(), is_night, false))
    }
}

impl Sampler for Simulation {
    fn metrics(&self) -> Vec<Metric> {
        METRICS.into()
    }

    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        _: Monitor<'_>,
    ) -> Result<(), Stop> {
        for number in trials {
            rows.push(row(self.play(Trial { seed, number }, &mut |_| {}, |_| {})));
        }
        Ok(())
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let (mut replay, mut day, mut last) = (Replay::default(), 0, self.village);
        // The lines of the half-day under way, which wait for its scene.
        let lines = RefCell::new(Vec::new());
        let mut tell = |event| {
            day += u32::from(matches!(event, Event::Lynched(_)));
            let is_night = !matches!(event, Event::Lynched(_) | Event::Revealed);
            let line = match event {
                Event::Lynched(role) => format!("day {day}: {} is lynched", role.name()),
                Event::Checked(role) => format!("night {day}: the seer checks {}", role.name()),
                Event::Killed(role) => format!("night {day}: {} is killed", role.name()),
                Event::Saved(role) => {
                    format!("night {day}: {} is attacked, and guarded", role.name())
                }
                Event::Revealed => format!("day {}: the seer reveals", day + 1),
            };
            lines.borrow_mut().push((line, is_night));
        };
        replay.push("the village gathers", || self.scene(&self.village, false));
        let end = self.play(trial, &mut tell, |village| {
            lines
                .take()
                .into_iter()
                .for_each(|(line, is_night)| replay.push(line, || self.scene(village, is_night)));
            last = *village;
        });
        replay.push(ending(end.0), || self.scene(&last, false));
        Some(replay.with_row(row(end)))
    }
}
