//! The parameters and metrics of all of an experiment's cells, taken together.

use std::collections::HashSet;
use std::mem::discriminant;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::axis::AxisPaths;
use super::cell::Cell;
use super::factor::Factor;
use super::metric::metrics_of;
use crate::game::{Domain, Metric};

pub struct Schema {
    /// Every parameter of the games, in the order of their outlines.
    pub parameters: Vec<ParameterColumn>,
    /// Every metric, on the widest scale that any cell gives it.
    pub metrics: Vec<Metric>,
    /// The names of the metrics that some cell measures in each trial.
    pub sampled: HashSet<String>,
    /// Those of the cases, the axes in the order of the text, and the methods that vary.
    pub factors: Vec<Factor>,
    /// The axes of all the cases, each once.
    pub(super) axes: Vec<AxisPaths>,
}

pub struct ParameterColumn {
    pub path: Arc<str>,
    /// `None` where two games give the path different types.
    pub domain: Option<Domain>,
    /// Whether some cells differ in it, if only in that one lacks it.
    pub varies: bool,
    /// Whether two cells that both have it give it different values.
    pub differs: bool,
    pub on_axis: bool,
}

impl Schema {
    pub(super) fn new(cells: &[Cell], axes: Vec<AxisPaths>) -> Self {
        let sampled = metrics_of(cells.iter().filter(|cell| cell.is_sampled()));
        let mut factors = vec![Factor::Case];
        factors.extend(axes.iter().cloned().map(Factor::Parameters));
        factors.push(Factor::Method);
        factors.retain(|factor| factor.varies(cells));
        Self {
            parameters: parameters(cells, &axes),
            metrics: widest_metrics(cells),
            sampled: sampled.map(|metric| metric.name.to_string()).collect(),
            factors,
            axes,
        }
    }

    pub fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }
}

fn parameters(cells: &[Cell], axes: &[AxisPaths]) -> Vec<ParameterColumn> {
    let mut domains: IndexMap<&Arc<str>, Option<Domain>> = IndexMap::new();
    for Cell { listing, .. } in cells.iter().unique_by(|cell| cell.game()) {
        for (path, parameter) in listing.paths.iter().zip(&listing.outline.parameters) {
            let domain = domains.entry(path).or_insert(Some(parameter.domain));
            domain.take_if(|domain| discriminant(domain) != discriminant(&parameter.domain));
        }
    }
    let column = |(path, domain): (&Arc<str>, Option<Domain>)| ParameterColumn {
        path: Arc::clone(path),
        domain,
        varies: !cells.iter().map(|cell| cell.value(path)).all_equal(),
        differs: !cells.iter().filter_map(|cell| cell.value(path)).all_equal(),
        on_axis: axes.iter().flatten().contains(path),
    };
    domains.into_iter().map(column).collect()
}

fn widest_metrics(cells: &[Cell]) -> Vec<Metric> {
    let mut metrics: IndexMap<&str, Metric> = IndexMap::new();
    for metric in metrics_of(cells) {
        let known = metrics.entry(&metric.name).or_insert_with(|| metric.clone());
        known.scale = known.scale.or(metric.scale);
    }
    metrics.into_values().collect()
}
