//! Finds the number in a long game's state that keeps the score.
//!
//! In a game of a thousand moves, one move's part in the result is too small for the critic to find. So
//! the running score is added to the critic's value, and the network learns only what is still to come.
//! This is shaping by a potential, which leaves the best play unchanged (Ng, Harada and Russell, 1999).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::perception::{Feature, Sign};

/// How much of its past the finder keeps at each batch.
const MEMORY: f64 = 0.9;
/// The share of the payoffs' variance that a running score must explain.
const LEAST_FIT: f64 = 0.2;
/// The best of many amounts explains about this much by luck, divided by the number of samples.
const LUCK: f64 = 10.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct RunningScore {
    amount: Feature,
    /// What one more is worth, in standardised payoff.
    worth: f32,
    /// Where it usually starts, and what it usually gains at each of the seat's choices.
    start: f32,
    pace: f32,
}

impl RunningScore {
    /// What a seat has gained by being ahead of the usual pace, after so many `choices` of its own.
    pub fn lead(self, secrets: &[Sign], choices: u32) -> f32 {
        let usual = self.start + self.pace * choices as f32;
        let score = secrets.iter().find(|sign| sign.feature == self.amount);
        score.map_or(0.0, |score| self.worth * (score.value - usual))
    }
}

/// The state's amounts at one seat's first and last choice in a game.
#[derive(Clone, Default)]
pub struct Course {
    first: Vec<Sign>,
    last: Vec<Sign>,
    choices: u32,
    /// Standardised.
    pub payoff: f32,
}

impl Course {
    pub fn note(&mut self, secrets: &[Sign]) {
        self.last.clear();
        self.last.extend(secrets.iter().filter(|sign| sign.is_amount));
        if self.choices == 0 {
            self.first.clone_from(&self.last);
        }
        self.choices += 1;
    }
}

/// Regresses the payoff on each amount's gain. Deviations are taken within a batch, since the players
/// improve from one batch to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ScoreFinder(BTreeMap<Feature, Sums>);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Sums {
    samples: f64,
    gain_squares: f64,
    payoff_squares: f64,
    products: f64,
}

impl Sums {
    fn fit(self) -> f64 {
        self.products * self.products / (self.gain_squares * self.payoff_squares)
            - LUCK / self.samples
    }
}

/// One amount in one course.
struct Sample<'a> {
    start: f32,
    gain: f32,
    course: &'a Course,
}

fn mean(samples: &[Sample<'_>], of: impl Fn(&Sample<'_>) -> f32) -> f32 {
    samples.iter().map(of).sum::<f32>() / samples.len() as f32
}

impl ScoreFinder {
    /// Takes in a batch's courses, and gives the amount that now explains the payoffs best, if any does.
    pub fn note<'a>(&mut self, courses: impl Iterator<Item = &'a Course>) -> Option<RunningScore> {
        let mut by_amount = BTreeMap::<_, Vec<_>>::new();
        for course in courses {
            let first =
                BTreeMap::from_iter(course.first.iter().map(|sign| (sign.feature, sign.value)));
            for sign in &course.last {
                let start = first.get(&sign.feature).copied().unwrap_or(0.0);
                let sample = Sample { start, gain: sign.value - start, course };
                by_amount.entry(sign.feature).or_default().push(sample);
            }
        }
        self.0.retain(|amount, _| by_amount.contains_key(amount));
        for (&amount, samples) in &by_amount {
            let (gain, payoff) =
                (mean(samples, |one| one.gain), mean(samples, |one| one.course.payoff));
            let Sums { samples: count, gain_squares, payoff_squares, products } =
                self.0.entry(amount).or_default();
            [&mut *count, gain_squares, payoff_squares, products]
                .into_iter()
                .for_each(|sum| *sum *= MEMORY);
            *count += samples.len() as f64 - 1.0;
            for one in samples {
                let (gain, payoff) =
                    (f64::from(one.gain - gain), f64::from(one.course.payoff - payoff));
                *gain_squares += gain * gain;
                *payoff_squares += payoff * payoff;
                *products += gain * payoff;
            }
        }
        let fitting = self.0.iter().filter(|(_, sums)| sums.fit() > LEAST_FIT);
        let (&amount, sums) = fitting.max_by(|a, b| a.1.fit().total_cmp(&b.1.fit()))?;
        let samples = &by_amount[&amount];
        Some(RunningScore {
            amount,
            worth: (sums.products / sums.gain_squares) as f32,
            start: mean(samples, |one| one.start),
            pace: mean(samples, |one| one.gain) / mean(samples, |one| one.course.choices as f32),
        })
    }
}
