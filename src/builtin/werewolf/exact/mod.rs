//! Werewolf exactly: probability flows from the full table down to every ending.
//!
//! Every day someone dies, so states are taken in order of how many live, and only three sets of
//! them are held at a time. Fractions share one denominator, which spares nearly every gcd.

mod number;
mod paths;

use indexmap::IndexMap;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use self::number::{Chance, Number};
pub use self::paths::{PathDice, Paths};
use super::metrics::METRICS;
use super::rules::{FirstPhase, HouseRules, Winner};
use super::village::Village;
use crate::game::{Answer, Computation, Metric, Monitor, Quantity, Stop};

/// Larger tables are computed in floating point.
const MAX_PLAYERS_FOR_FRACTIONS: u32 = 100;
/// The budget: states in all, and states held at one time.
const MAX_STATES: usize = 300_000_000;
const MAX_HELD: usize = 1_000_000;
/// Fractions are given up once they look like taking this many operations on words.
const MAX_FRACTION_WORK: u64 = 3_000_000_000;

const NO_FRACTIONS: &str =
    "The fractions for this table would be enormous, so it was computed in floating point.";
const TOO_LARGE: &str = "This table has too many states to compute; simulate it instead.";

pub struct Exact {
    pub rules: HouseRules,
    pub village: Village,
}

impl Computation for Exact {
    fn metrics(&self) -> Vec<Metric> {
        METRICS.into()
    }

    fn compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop> {
        Ok(self.answer(monitor))
    }
}

/// Insertion order makes float sums the same on every machine.
type States<N> = IndexMap<Village, N, FxBuildHasher>;

/// One way in which a day or a night can go.
struct Branch<N> {
    /// The position of the state that it leaves.
    from: usize,
    to: Village,
    winner: Option<Winner>,
    chance: Chance<N>,
}

impl Exact {
    fn answer(&self, monitor: Monitor<'_>) -> Answer {
        let answer = self.numbers(monitor);
        self.rules
            .timing()
            .into_iter()
            .fold(answer, |answer, timing| answer.note(&*timing.in_words))
    }

    fn numbers(&self, monitor: Monitor<'_>) -> Answer {
        let wants_fractions = self.village.living() <= MAX_PLAYERS_FOR_FRACTIONS;
        if wants_fractions && let Some(fractions) = self.flow::<BigUint>(monitor) {
            return Answer::new(fractions);
        }
        match self.flow::<f64>(monitor) {
            Some(floats) if wants_fractions => Answer::new(floats).note(NO_FRACTIONS),
            Some(floats) => Answer::new(floats),
            None => Answer::unsolved(TOO_LARGE),
        }
    }

    /// The value of each metric, or `None` if the budget runs out or the run is cancelled.
    pub fn flow<N: Number>(&self, monitor: Monitor<'_>) -> Option<[Quantity; 2]> {
        // The states of this half-day, and of the next three.
        let mut ahead: [States<N>; 4] = Default::default();
        ahead[0].insert(self.village, N::one());
        let (mut wins, mut days, mut denominator) = (N::zero(), N::zero(), N::one());
        let (mut visited, mut work) = (0, 0);
        let mut branches = Vec::new();
        let mut paths = Paths::default();
        let half_days = 2 * u64::from(self.village.living());
        for half_day in 0.. {
            let is_day = (half_day % 2 == 0) == (self.rules.starts == FirstPhase::Day);
            let [now, later @ ..] = &mut ahead;
            visited += now.len();
            if visited > MAX_STATES || now.len() > MAX_HELD {
                return None;
            }
            for first in (0..now.len()).step_by(N::STATES_AT_ONCE) {
                let states = now[first..].iter().zip(first..).take(N::STATES_AT_ONCE);
                for ((village, mass), from) in states.filter(|((_, mass), _)| !mass.is_zero()) {
                    if is_day {
                        days += mass;
                    }
                    self.branch(&mut paths, from, village, is_day, &mut branches);
                }
                // The states dwindle towards the end, so about half of the half-days left are like this one.
                let step = branches.len() as u64 * denominator.cost();
                work += step;
                if work + step * half_days.saturating_sub(half_day) / 2 > MAX_FRACTION_WORK {
                    return None;
                }
                monitor.report(half_day as f64 / half_days as f64).ok()?;
                let common = branches
                    .iter()
                    .fold(N::one(), |common, branch| common.common(&branch.chance.denominator));
                if !common.is_one() {
                    let masses = later.iter_mut().flat_map(States::values_mut);
                    masses
                        .chain([&mut wins, &mut days, &mut denominator])
                        .for_each(|mass| *mass *= &common);
                }
                for Branch { from, to, winner, chance } in branches.drain(..) {
                    let (village, mass) = now.get_index(from)?;
                    let mut share = chance.numerator.over(&chance.denominator, &common);
                    share *= mass;
                    match winner {
                        Some(Winner::Village) => wins += &share,
                        Some(Winner::Wolves) => {}
                        None => {
                            // A death at night passes over the day and the night that a save leads to.
                            let skipped =
                                if !is_day && to.living() < village.living() { 2 } else { 0 };
                            *later[skipped].entry(to).or_insert_with(N::zero) += &share;
                        }
                    }
                }
            }
            now.clear();
            ahead.rotate_left(1);
            if ahead.iter().all(States::is_empty) {
                break;
            }
        }
        Some([wins.quantity(denominator.clone()), days.quantity(denominator)])
    }

    /// Plays the half-day once for each way that its dice can fall.
    fn branch<N: Number>(
        &self,
        paths: &mut Paths,
        from: usize,
        village: &Village,
        is_day: bool,
        branches: &mut Vec<Branch<N>>,
    ) {
        loop {
            let mut to = *village;
            let mut dice = PathDice::new(paths);
            let winner = self.rules.half_day(is_day, &mut to, &mut dice, &mut |_| {});
            branches.push(Branch { from, to, winner, chance: dice.chance });
            if !paths.advance() {
                return;
            }
        }
    }
}
