//! The parameters and metrics of all of an experiment's cells, taken together.

use std::collections::HashSet;
use std::mem::discriminant;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::axis::AxisPaths;
use super::cell::Cell;
use super::document::Node;
use super::factor::Factor;
use super::read::Fields;
use crate::game::{Domain, Listed, Metric};
use crate::input::Problem;

pub struct Schema {
    /// Every parameter of the games, in the order of their listings.
    pub parameters: Vec<ParameterColumn>,
    /// Every metric, on the widest scale that any cell gives it.
    pub metrics: Vec<Metric>,
    /// The names of the metrics that some cell measures in each trial.
    pub sampled: HashSet<String>,
    /// Those of the cases, the axes in the order of the text, and the methods that vary.
    pub factors: Vec<Factor>,
    /// The axes of all the cases, each once.
    pub(super) axes: Vec<AxisPaths>,
    /// The parameters that the command line sets.
    pub set_paths: Vec<Arc<str>>,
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
    pub(super) fn new(cells: &[Cell], axes: Vec<AxisPaths>, set_paths: Vec<Arc<str>>) -> Self {
        let sampled = metrics_of(cells.iter().filter(|cell| cell.is_sampled()));
        let mut factors = vec![Factor::Case];
        factors.extend(axes.iter().cloned().map(Factor::Parameters));
        factors.push(Factor::Method);
        factors.retain(|factor| factor.varies(cells));
        let (parameters, mut metrics) = (parameters(cells, &axes), widest_metrics(cells));
        for metric in metrics.iter_mut().filter(|metric| !metric.side.is_empty()) {
            // One side's gain is better only where setups are ways for that side to play. Under
            // other rules, or against another opponent, it is just higher.
            if !only_side_varies(&metric.side, &parameters, cells) {
                metric.better = None;
            }
        }
        Self {
            parameters,
            metrics,
            sampled: sampled.map(|metric| metric.name.to_string()).collect(),
            factors,
            axes,
            set_paths,
        }
    }

    /// The parameters that tables repeat beside each result.
    pub fn telling_parameters(&self) -> impl Iterator<Item = &ParameterColumn> {
        self.parameters.iter().filter(|column| {
            column.varies || column.on_axis || self.set_paths.contains(&column.path)
        })
    }

    pub fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }
}

fn parameters(cells: &[Cell], axes: &[AxisPaths]) -> Vec<ParameterColumn> {
    let mut domains: IndexMap<&Arc<str>, Option<Domain>> = IndexMap::new();
    for Cell { listing, .. } in cells.iter().unique_by(|cell| cell.game()) {
        for Listed { path, field, .. } in &listing.parameters {
            let domain = domains.entry(path).or_insert_with(|| Some(field.domain.clone()));
            domain.take_if(|domain| discriminant(domain) != discriminant(&field.domain));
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

/// Whether cells of one method differ in nothing but the parameter or table `side`.
fn only_side_varies(side: &str, parameters: &[ParameterColumn], cells: &[Cell]) -> bool {
    let by_method = cells.iter().into_group_map_by(|cell| cell.method);
    let varies = |column: &ParameterColumn| {
        let among =
            |cells: &Vec<&Cell>| !cells.iter().map(|cell| cell.value(&column.path)).all_equal();
        column.differs || (column.varies && by_method.values().any(among))
    };
    let mut others = parameters.iter().filter(|column| column.path.split('.').next() != Some(side));
    cells.iter().map(Cell::game).all_equal() && !others.any(varies)
}

fn widest_metrics(cells: &[Cell]) -> Vec<Metric> {
    let mut metrics: IndexMap<&str, Metric> = IndexMap::new();
    for metric in metrics_of(cells) {
        let known = metrics.entry(&metric.name).or_insert_with(|| metric.clone());
        known.scale = known.scale.or(metric.scale);
        known.is_undecidable |= metric.is_undecidable;
    }
    metrics.into_values().collect()
}

/// Every metric that one of `cells` has. A name comes again for each list of metrics that has it.
pub fn metrics_of<'a>(
    cells: impl IntoIterator<Item = &'a Cell>,
) -> impl Iterator<Item = &'a Metric> {
    cells.into_iter().unique_by(|cell| Arc::as_ptr(&cell.measures)).flat_map(Cell::metrics)
}

/// The canonical name of the metric that `node` names, which one of `cells` must have.
pub fn read_metric<'a>(
    node: &Node,
    cells: impl IntoIterator<Item = &'a Cell>,
) -> Result<String, Problem> {
    let measured = metrics_of(cells).filter(|metric| !metric.is_identity());
    let names: Vec<&str> = measured.map(|metric| &*metric.name).unique().collect();
    Ok(names[node.position_in(&names)?].to_owned())
}

/// The same for a key that must be there.
pub fn require_metric<'a>(
    fields: &Fields<'_>,
    key: &str,
    cells: impl IntoIterator<Item = &'a Cell> + Clone,
) -> Result<String, Problem> {
    read_metric(fields.require(key, &example_metric(cells.clone()))?, cells)
}

/// One to name in a message, in quotes.
pub fn example_metric<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> String {
    format!("\"{}\"", metrics_of(cells).next().map_or("", |metric| &metric.name))
}
