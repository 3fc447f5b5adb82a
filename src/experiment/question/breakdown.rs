//! `[[breakdowns]]`: one metric's estimate for each value of another.

use crate::experiment::document::{MAX_ENTRIES, Node};
use crate::experiment::grid::Cell;
use crate::experiment::schema::{example_metric, read_metric};
use crate::game::Scale;
use crate::input::Problem;

pub const BREAKDOWN_KEYS: [&str; 2] = ["metric", "by"];

#[derive(Debug, serde::Serialize)]
pub struct Breakdown {
    pub metric: String,
    pub by: String,
}

impl Breakdown {
    /// A table whose `metric` or `by` is a list stands for every combination.
    pub fn read(node: &Node, cells: &[Cell]) -> Result<Vec<Self>, Problem> {
        let fields = node.fields(&BREAKDOWN_KEYS)?;
        let sampled = || cells.iter().filter(|cell| cell.is_sampled());
        if sampled().next().is_none() {
            return Err(node
                .place
                .problem("a breakdown needs trials, and no cell has any")
                .help("add \"simulate\" to `method`, or remove it"));
        }
        let metrics = fields
            .require("metric", &example_metric(sampled()))?
            .distinct(|metric| read_metric(metric, sampled()))?;
        let by_node = fields.require("by", &example_metric(sampled()))?;
        let mut breakdowns = Vec::new();
        node.check_count(metrics.len() * by_node.items().len(), MAX_ENTRIES)?;
        for by in by_node.distinct(|by| read_metric(by, sampled()))? {
            if sampled().any(|cell| matches!(cell.scale(&by), Some(Scale::Share | Scale::Real))) {
                let problem = by_node.place.problem(format!(
                    "`by` needs whole numbers or true and false, and `{by}` can be any number"
                ));
                return Err(problem.help(format!(
                    "define a coarser metric under [metrics], such as `floor(10 * {by})`"
                )));
            }
            for metric in &metrics {
                let breakdown = Self { metric: metric.clone(), by: by.clone() };
                if !cells.iter().any(|cell| breakdown.columns(cell).is_some()) {
                    return Err(node
                        .place
                        .problem(format!("no cell has both `{metric}` and `{by}`"))
                        .help("choose two metrics of one game"));
                }
                breakdowns.push(breakdown);
            }
        }
        Ok(breakdowns)
    }

    /// The positions of `metric` and `by`, if the cell samples both.
    pub fn columns(&self, cell: &Cell) -> Option<(usize, usize)> {
        cell.metric(&self.metric).zip(cell.metric(&self.by)).filter(|_| cell.is_sampled())
    }
}
