//! The metrics of several cells, and keys that name one.

use std::sync::Arc;

use itertools::Itertools;

use super::cell::Cell;
use super::document::Node;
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
