//! The parameters and metrics of all of an experiment's cells, taken together.

use std::collections::HashSet;
use std::mem::discriminant;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::cell::Cell;
use super::factor::Factor;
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
    /// The paths that each axis sets.
    pub(super) axes: Vec<Vec<Arc<str>>>,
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
    pub(super) fn new(cells: &[Cell], axes: impl Iterator<Item = Vec<Arc<str>>>) -> Self {
        let axes: Vec<Vec<Arc<str>>> = axes.unique().collect();
        let mut domains: IndexMap<&Arc<str>, Option<Domain>> = IndexMap::new();
        for listing in
            cells.iter().map(|cell| &cell.listing).unique_by(|listing| listing.outline.name)
        {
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
        let parameters = domains.into_iter().map(column).collect();

        let mut metrics: IndexMap<&str, Metric> = IndexMap::new();
        let shapes =
            cells.iter().map(|cell| &cell.measures).unique_by(|measures| Arc::as_ptr(measures));
        for metric in shapes.flat_map(|measures| &measures.metrics) {
            let known = metrics.entry(&metric.name).or_insert_with(|| metric.clone());
            known.scale = known.scale.or(metric.scale);
        }
        let factors = [Factor::Case]
            .into_iter()
            .chain(axes.iter().cloned().map(Factor::Parameters))
            .chain([Factor::Method]);
        let factors = factors.filter(|factor| factor.varies(cells)).collect();
        let sampled = cells
            .iter()
            .filter(|cell| cell.is_sampled())
            .unique_by(|cell| Arc::as_ptr(&cell.measures));
        let sampled =
            sampled.flat_map(Cell::metrics).map(|metric| metric.name.to_string()).collect();
        Self { parameters, metrics: metrics.into_values().collect(), sampled, factors, axes }
    }

    pub fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }
}
