//! What running a cell gives.

use super::Sample;
use crate::experiment::MAX_GAMES_SHOWN;
use crate::game::Answer;
use crate::random::Trial;
use crate::reading::Reading;

pub enum Outcome {
    Sampled(Sample),
    Computed(Answer),
}

impl Outcome {
    /// The metric at this position, pooled over seeds.
    pub fn reading(&self, metric: usize) -> Reading {
        match self {
            Self::Sampled(sample) => Reading::from(&sample.pooled(metric)),
            Self::Computed(answer) => {
                answer.quantity(metric).map(Reading::from).unwrap_or_default()
            }
        }
    }

    pub fn sample(&self) -> Option<&Sample> {
        match self {
            Self::Sampled(sample) => Some(sample),
            Self::Computed(_) => None,
        }
    }

    pub fn answer(&self) -> Option<&Answer> {
        match self {
            Self::Sampled(_) => None,
            Self::Computed(answer) => Some(answer),
        }
    }

    pub fn is_unsolved(&self) -> bool {
        self.answer().is_some_and(|answer| !answer.is_solved())
    }

    pub fn status(&self) -> &'static str {
        match self {
            Self::Sampled(sample) if sample.capped => "capped",
            _ if self.is_unsolved() => "unsolved",
            _ => "done",
        }
    }
}

/// Each list starts with the most extreme. Ties go to the lowest seed, then to the earliest trial.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Extremes {
    pub highest: Vec<(f64, Trial)>,
    pub lowest: Vec<(f64, Trial)>,
}

impl Extremes {
    /// `values` are those of `first` and the trials after it.
    pub fn of(values: &[f64], first: Trial) -> Self {
        let trials = (first.number..).map(|number| Trial { number, ..first });
        let all: Vec<(f64, Trial)> =
            values.iter().copied().zip(trials).filter(|(value, _)| !value.is_nan()).collect();
        let mut extremes = Self::default();
        extremes.merge(&Self { highest: all.clone(), lowest: all });
        extremes
    }

    pub fn merge(&mut self, other: &Self) {
        for (ours, theirs, sign) in
            [(&mut self.highest, &other.highest, -1.0), (&mut self.lowest, &other.lowest, 1.0)]
        {
            ours.extend(theirs);
            ours.sort_unstable_by(|a, b| {
                f64::total_cmp(&(sign * a.0), &(sign * b.0)).then(a.1.cmp(&b.1))
            });
            ours.truncate(MAX_GAMES_SHOWN);
        }
    }
}
