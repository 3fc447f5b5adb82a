//! What `best`, `[tune]` and marks in tables want of a metric.

use crate::experiment::document::{Node, as_fraction};
use crate::game::{Better, Metric};
use crate::input::Problem;

/// What is wanted of a metric.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Max,
    Min,
    Near(f64),
}

impl Goal {
    pub fn read(node: &Node, metric: Option<&Metric>) -> Result<Self, Problem> {
        let (is_percent, metric) =
            metric.map_or((false, ""), |metric| (metric.is_percent(), &metric.name));
        match (node.number(), node.text().map(|text| text.trim().to_ascii_lowercase()).as_deref()) {
            (Ok(number), _) if is_percent && !(0.0..=1.0).contains(&number) => {
                let problem = node
                    .place
                    .problem(format!("`{metric}` runs from 0 to 1, and cannot come near {number}"));
                Err(problem.help(as_fraction(number)))
            }
            (Ok(number), _) => Ok(Self::Near(number)),
            (_, Ok("max")) => Ok(Self::Max),
            (_, Ok("min")) => Ok(Self::Min),
            _ => Err(node.expected("\"max\", \"min\", or a number to come closest to")),
        }
    }

    /// `Max`, unless less of the metric is better.
    pub fn usual(metric: Option<&Metric>) -> Self {
        if metric.is_some_and(|metric| metric.better == Some(Better::Lower)) {
            Self::Min
        } else {
            Self::Max
        }
    }

    pub fn target(self) -> Option<f64> {
        if let Self::Near(target) = self { Some(target) } else { None }
    }

    /// How far a value is from what is wanted: the lower, the better.
    pub fn cost(self, value: f64) -> f64 {
        match self {
            Self::Max => -value,
            Self::Min => value,
            Self::Near(target) => (value - target).abs(),
        }
    }
}
