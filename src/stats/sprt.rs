//! The generalised sequential probability ratio test (Wald, 1945; Li, Liu and Ying, 2014) on a
//! match's points, as Stockfish's Fishtest uses it.
//!
//! Each hypothesis fixes only the mean points of a trial. For a pair of games, the probabilities of
//! its five outcomes are the maximum-likelihood ones with that mean.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Estimate;
use super::moments::Moments;

/// How many trials gave each number of points from 0 to 1. A key is the bits of that number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PointCounts(BTreeMap<u64, u64>);

impl PointCounts {
    pub fn of(points: &[f64]) -> Self {
        let mut outcomes = Self::default();
        for points in points.iter().filter(|points| !points.is_nan()) {
            *outcomes.0.entry(points.to_bits()).or_default() += 1;
        }
        outcomes
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(&points, count)| *self.0.entry(points).or_default() += count);
    }

    pub fn counts(&self) -> impl Iterator<Item = (f64, u64)> {
        self.0.iter().map(|(&bits, &count)| (f64::from_bits(bits), count))
    }

    /// The mean points, where each distinct trial was played `copies` times.
    pub fn share(&self, copies: f64) -> Option<Estimate> {
        let points =
            self.counts().flat_map(|(points, count)| std::iter::repeat_n(points, count as usize));
        Estimate::repeated_share(&Moments::of(&Vec::from_iter(points)), copies)
    }

    /// The log-likelihood lost by constraining the mean to `mean`: the maximum over λ of Σ log(1 +
    /// λ (x − mean)), as in the empirical likelihood of Owen (1988). Bisection finds λ, in a range
    /// that leaves room for unseen outcomes of 0 and 1.
    fn misfit(&self, mean: f64) -> f64 {
        let total = |term: &dyn Fn(f64) -> f64| {
            self.counts().map(|(points, count)| count as f64 * term(points - mean)).sum::<f64>()
        };
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        for _ in 0..50 {
            let multiplier = f64::midpoint(low, high);
            *(if total(&|gap| gap / (1.0 + multiplier * gap)) > 0.0 {
                &mut low
            } else {
                &mut high
            }) = multiplier;
        }
        total(&|gap| libm::log1p(f64::midpoint(low, high) * gap))
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chances of accepting H1 when H0 is true, and H0 when H1 is.
    pub alpha: f64,
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
pub enum Decision {
    H0,
    H1,
    #[strum(serialize = "undecided")]
    Undecided,
}

impl Sprt {
    /// The next trial count at which the test is applied: every 8 trials, and later after each 2%
    /// more.
    pub fn checkpoint_after(trials: u64) -> u64 {
        let mut checkpoint = 0;
        while checkpoint <= trials {
            checkpoint += u64::max(8, checkpoint / 50);
        }
        checkpoint
    }

    /// The bounds of Wald (1945) on the log-likelihood ratio: log(β / (1 − α)) and log((1 − β) /
    /// α).
    pub fn bounds(&self) -> (f64, f64) {
        (libm::log(self.beta / (1.0 - self.alpha)), libm::log((1.0 - self.beta) / self.alpha))
    }

    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(&self, outcomes: &PointCounts) -> f64 {
        let [misfit0, misfit1] = [self.elo0, self.elo1]
            .map(|elo| outcomes.misfit(1.0 / (1.0 + libm::exp10(-elo / 400.0))));
        misfit0 - misfit1
    }

    pub fn decide(&self, llr: f64) -> Decision {
        match self.bounds() {
            (lower, _) if llr <= lower => Decision::H0,
            (_, upper) if llr >= upper => Decision::H1,
            _ => Decision::Undecided,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, Trial};

    const TEST: Sprt = Sprt { elo0: 0.0, elo1: 30.0, alpha: 0.05, beta: 0.05 };

    fn points(elo: f64) -> f64 {
        1.0 / (1.0 + libm::exp10(-elo / 400.0))
    }

    #[test]
    fn wins_and_losses_alone_give_walds_own_ratio() {
        for (wins, losses) in [(30, 20), (9, 0), (0, 9)] {
            let outcomes = PointCounts::of(&[vec![1.0; wins], vec![0.0; losses]].concat());
            let wald = wins as f64 * libm::log(2.0 * points(30.0))
                + losses as f64 * libm::log(2.0 - 2.0 * points(30.0));
            assert!((TEST.llr(&outcomes) - wald).abs() < 1e-9);
        }
    }

    /// `docs/statistics.md` gives these rates.
    #[test]
    fn both_errors_are_about_as_rare_as_asked() {
        // The share of drawn games, and how far an opening favours one seat.
        let errors = [(0.05, 0.0), (0.6, 0.0), (0.1, 0.3)].map(|(draws, bias)| {
            [(TEST.elo0, Decision::H1), (TEST.elo1, Decision::H0)].map(|(elo, wrong)| {
                let decide = |number: u64| {
                    let mut luck = Trial { seed: 7, number }.stream(Purpose::Chance);
                    let mut game = |edge: f64| match luck.unit() {
                        roll if roll < draws => 0.5,
                        roll => f64::from(roll - draws < points(elo) + edge - draws / 2.0),
                    };
                    let (mut outcomes, mut played) = (PointCounts::default(), 0);
                    while TEST.decide(TEST.llr(&outcomes)) == Decision::Undecided {
                        let next = Sprt::checkpoint_after(played);
                        outcomes.merge(&PointCounts::of(&Vec::from_iter(
                            (played..next).map(|_| (game(bias) + game(-bias)) / 2.0),
                        )));
                        played = next;
                    }
                    TEST.decide(TEST.llr(&outcomes))
                };
                (0..2000).filter(|&number| decide(number) == wrong).count()
            })
        });
        assert!(
            errors.as_flattened().iter().all(|errors| (50..=115).contains(errors)),
            "{errors:?}"
        );
        println!("{errors:?}");
    }
}
