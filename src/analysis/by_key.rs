//! The results of metrics that were counted by key.

use std::cmp::Ordering;

use indexmap::IndexMap;
use itertools::Itertools;

use super::results::Results;
use crate::game::{Metric, MetricKey};
use crate::reading::Reading;
use crate::run::Outcome;
use crate::stats::Estimate;

/// One key of one metric in one cell.
pub struct KeyReading<'a> {
    pub metric: &'a Metric,
    pub key: &'a str,
    pub reading: Reading,
    /// The key's part of the metric's total, unless that is 0.
    pub share: Option<f64>,
}

/// Numbers in order of size, and then the other keys in order of the alphabet.
pub fn key_order(one: &str, other: &str) -> Ordering {
    let number = |key: &str| key.parse().ok().filter(|number: &f64| number.is_finite());
    let size = |key| number(key).unwrap_or(f64::INFINITY);
    size(one).total_cmp(&size(other)).then_with(|| one.cmp(other))
}

impl Results<'_> {
    /// A cell's keys, in order of metric and then of key.
    pub(crate) fn by_key(&self, cell: usize) -> Vec<KeyReading<'_>> {
        let outcome = &self.outcomes[cell];
        let readings: Vec<(&MetricKey, Reading)> = match outcome {
            Outcome::Sampled(sample) => {
                sample.by_key().map(|(key, tally)| (key, Reading::from(&tally))).collect()
            }
            Outcome::Computed(answer) => {
                let reading = |mean| Reading {
                    estimate: Some(Estimate::certain(mean)),
                    ..Reading::default()
                };
                answer.by_key.iter().map(|(key, mean)| (key, reading(*mean))).collect()
            }
        };
        let mut keys = Vec::new();
        for alike in readings.chunk_by(|one, next| one.0.metric == next.0.metric) {
            let position = alike[0].0.metric;
            let metric = &self.experiment.cells[cell].metrics()[position];
            let total = outcome.reading(position).estimate.filter(|total| total.value != 0.0);
            for (MetricKey { key, .. }, reading) in
                alike.iter().sorted_by(|a, b| key_order(&a.0.key, &b.0.key))
            {
                let share =
                    reading.estimate.zip(total).map(|(part, total)| part.value / total.value);
                keys.push(KeyReading { metric, key, reading: reading.clone(), share });
            }
        }
        keys
    }

    pub(crate) fn has_keys(&self, cell: usize) -> bool {
        match &self.outcomes[cell] {
            Outcome::Sampled(sample) => sample.by_key().len() > 0,
            Outcome::Computed(answer) => !answer.by_key.is_empty(),
        }
    }

    /// One metric's keys, the largest first, each with its reading in each of `cells` that counted it.
    pub(crate) fn ranked_keys(
        &self,
        metric: &str,
        cells: &[usize],
    ) -> IndexMap<&str, Vec<(usize, KeyReading<'_>)>> {
        let mut keys = IndexMap::<_, Vec<_>>::new();
        for &cell in cells {
            for found in self.by_key(cell).into_iter().filter(|found| found.metric.name == metric) {
                keys.entry(found.key).or_default().push((cell, found));
            }
        }
        let total = |readings: &[(usize, KeyReading<'_>)]| -> f64 {
            readings.iter().filter_map(|(_, found)| Some(found.reading.estimate?.value)).sum()
        };
        keys.sort_by(|_, one, _, other| total(other).total_cmp(&total(one)));
        keys
    }
}
