//! What running a cell gives.

use super::Sample;
use crate::game::Answer;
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
