//! When the seer should speak, by dynamic programming over the village's counts.

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::exact::{PathDice, Paths};
use super::rules::{FirstPhase, HouseRules, LazyTiming, Seer, Timing, Winner, speak};
use super::village::{Role, Village};

pub const MAX_PLAYERS: u32 = 40;
/// A seer speaks unless silence is better by this much.
const TIE: f64 = 1e-12;
const MAX_MORNINGS_TOLD: usize = 8;

struct Planner {
    /// The game's rules, but with a seer who never begins to speak.
    rules: HouseRules,
    /// The village's chance from each morning, once the seer has spoken or not.
    values: FxHashMap<Village, f64>,
    speeches: FxHashSet<Village>,
}

type Masses = IndexMap<Village, f64, FxBuildHasher>;

/// The best timing for a game that begins with `start`, worked out when it is first needed.
pub fn plan_lazily(rules: &HouseRules, start: Village) -> LazyTiming {
    let rules = HouseRules { seer: Seer::None, timing: None, ..rules.clone() };
    Arc::new(LazyLock::new(Box::new(move || plan(rules, start))))
}

fn plan(rules: HouseRules, start: Village) -> Timing {
    let mut planner =
        Planner { rules, values: FxHashMap::default(), speeches: FxHashSet::default() };
    match planner.rules.starts {
        FirstPhase::Day => planner.day(start),
        FirstPhase::Night => planner.night(start),
    };
    Timing { in_words: planner.in_words(start), speeches: planner.speeches }
}

fn has_choice(village: &Village) -> bool {
    village[Role::Seer] > 0 && !village.revealed
}

impl Planner {
    /// Each way that a half-day can go, with its chance.
    fn outcomes(&self, from: Village, is_day: bool) -> Vec<(Village, Option<Winner>, f64)> {
        let (mut paths, mut found) = (Paths::default(), Vec::new());
        loop {
            let (mut to, mut dice) = (from, PathDice::<f64>::new(&mut paths));
            let winner = self.rules.half_day(is_day, &mut to, &mut dice, &mut |_| {});
            found.push((to, winner, dice.chance.numerator / dice.chance.denominator));
            if !paths.advance() {
                return found;
            }
        }
    }

    fn expect(&mut self, from: Village, is_day: bool, then: fn(&mut Self, Village) -> f64) -> f64 {
        let outcomes = self.outcomes(from, is_day);
        let worth = |(to, winner, chance): (Village, Option<Winner>, f64)| {
            chance
                * winner.map_or_else(|| then(self, to), |winner| (winner == Winner::Village).into())
        };
        outcomes.into_iter().map(worth).sum()
    }

    fn day(&mut self, village: Village) -> f64 {
        if let Some(&known) = self.values.get(&village) {
            return known;
        }
        let value = self.expect(village, true, Self::night);
        self.values.insert(village, value);
        value
    }

    fn night(&mut self, village: Village) -> f64 {
        self.expect(village, false, Self::dawn)
    }

    fn dawn(&mut self, village: Village) -> f64 {
        let silent = self.day(village);
        if !has_choice(&village) {
            return silent;
        }
        let mut spoken = village;
        speak(&mut spoken);
        let value = self.day(spoken);
        if value < silent - TIE {
            return silent;
        }
        self.speeches.insert(village);
        value
    }

    /// What a seer who is still silent does on each morning, with a wolf to name and without.
    fn in_words(&self, start: Village) -> String {
        let step = |masses: Masses, is_day: bool| {
            let mut next = Masses::default();
            for (from, mass) in masses {
                let open = self
                    .outcomes(from, is_day)
                    .into_iter()
                    .filter(|(to, winner, _)| winner.is_none() && has_choice(to));
                open.for_each(|(to, _, chance)| *next.entry(to).or_default() += mass * chance);
            }
            next
        };
        let (mut silent, mut mornings) = (Masses::from_iter([(start, 1.0)]), Vec::new());
        if self.rules.starts == FirstPhase::Day {
            silent = step(silent, true);
        }
        while mornings.len() < MAX_MORNINGS_TOLD && !silent.is_empty() {
            silent = step(silent, false);
            let share = |has_wolf: bool| {
                let dawns = || {
                    silent
                        .iter()
                        .filter(move |(village, _)| (village[Role::SeenWolf] > 0) == has_wolf)
                };
                let spoken: f64 = dawns()
                    .filter(|(village, _)| self.speeches.contains(village))
                    .map(|(_, mass)| mass)
                    .sum();
                spoken / dawns().map(|(_, mass)| mass).sum::<f64>()
            };
            mornings.extend((!silent.is_empty()).then(|| habit(share(true), share(false))));
            silent.retain(|village, _| !self.speeches.contains(village));
            silent = step(silent, true);
        }
        let mut last = 0;
        let clause = |(count, habit): (usize, String)| {
            last += count;
            if count > 1 {
                format!("{habit} on mornings {} to {last}", last + 1 - count)
            } else {
                format!("{habit} on morning {last}")
            }
        };
        match mornings.into_iter().dedup_with_count().map(clause).join("; ").as_str() {
            "" => "The game is over before the seer could speak.".to_owned(),
            habits if habits.contains('%') => {
                format!("The best seer {habits}. Which games depends on who is dead or checked.")
            }
            habits => format!("The best seer {habits}."),
        }
    }
}

/// Describes a morning from the shares of dawns on which the seer speaks, with a wolf to name and
/// without. A share is NaN if there is no such dawn.
fn habit(with: f64, without: f64) -> String {
    let often = |share: f64| match share {
        0.0 => "never".to_owned(),
        1.0 => "every time".to_owned(),
        _ => format!("in {:.0}% of games", (100.0 * share).clamp(1.0, 99.0)),
    };
    match (with, without) {
        _ if with.max(without) == 0.0 => "keeps silent".to_owned(),
        _ if with.min(without) == 1.0 => "speaks".to_owned(),
        (1.0, 0.0) => "speaks only with a wolf to name".to_owned(),
        _ if with.is_nan() || without.is_nan() || often(with) == often(without) => {
            format!("speaks {}", often(with.max(without)))
        }
        (_, 0.0) => format!("speaks {} with a wolf to name, and never without,", often(with)),
        _ => format!("speaks {} with a wolf to name, and {} without,", often(with), often(without)),
    }
}
