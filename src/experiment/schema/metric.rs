//! Resolves the name of a metric among those that some cells have.

use std::sync::Arc;

use itertools::Itertools;

use crate::experiment::document::{Fields, Node};
use crate::experiment::grid::Cell;
use crate::game::Metric;
use crate::input::Problem;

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

/// Like [`read_metric`], for a `key` that must be present.
pub fn require_metric<'a>(
    fields: &Fields<'_>,
    key: &str,
    cells: impl IntoIterator<Item = &'a Cell> + Clone,
) -> Result<String, Problem> {
    read_metric(fields.require(key, &example_metric(cells.clone()))?, cells)
}

/// The name of some metric, in quotes, as an example for a message.
pub fn example_metric<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> String {
    format!("\"{}\"", metrics_of(cells).next().map_or("", |metric| &metric.name))
}
