//! `best`: which cell of each group comes closest to a goal.

use itertools::Itertools;

use super::goal::Goal;
use crate::experiment::document::{Node, Toml};
use crate::experiment::grid::Cell;
use crate::experiment::schema::{Factor, Schema, Selector, require_metric};
use crate::input::Problem;

pub const BEST_KEYS: [&str; 4] = ["metric", "goal", "per", "at"];

#[derive(Debug)]
pub struct Best {
    pub metric: String,
    pub goal: Goal,
    pub per: Vec<Factor>,
    pub cells: Vec<usize>,
}

impl Best {
    /// Reads a table, or a metric's name alone.
    pub fn read(node: &Node, all: &[Cell], schema: &Schema) -> Result<Self, Problem> {
        let table = match node.text() {
            Ok(_) => node.with_toml(Toml::Table(vec![node.with_key("metric")])),
            Err(_) => node.clone(),
        };
        let fields = table.fields(&BEST_KEYS)?;
        let mut cells = Selector::pick_at(&fields, all)?;
        let metric = require_metric(&fields, "metric", cells.iter().map(|&cell| &all[cell]))?;
        cells.retain(|&cell| all[cell].metric(&metric).is_some());
        let declared = all[cells[0]].metrics().iter().find(|known| known.name == metric);
        let read_per = |factor: &Node| schema.read_factor(factor);
        Ok(Self {
            goal: fields
                .optional("goal", |goal| Goal::read(goal, declared))?
                .unwrap_or(Goal::usual(declared)),
            per: fields.list("per").iter().map(read_per).try_collect()?,
            metric,
            cells,
        })
    }
}
