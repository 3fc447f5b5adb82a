//! Cells that the file does not list: one of its own, with some values changed.

use std::sync::Arc;

use itertools::Itertools;

use super::schema::Schema;
use super::{Cell, Experiment};
use crate::game::{Setting, Settings, Value, Work};
use crate::input::{Place, Problem};

impl Experiment {
    /// A sampled cell with other values, which must leave it the same metrics. A fault in them is
    /// shown at `place`.
    pub(crate) fn altered_cell<'a>(
        &self,
        number: usize,
        changes: impl IntoIterator<Item = (&'a str, Value)>,
        place: &Place,
    ) -> Result<Cell, Problem> {
        let cell = &self.cells[number];
        let listing = &cell.listing;
        let mut values = cell.values.clone();
        for (path, value) in changes {
            if let Some(index) = listing.position(path) {
                values[index] = Some(value);
            }
        }
        let settings: Vec<Option<Setting>> = listing
            .paths
            .iter()
            .zip(&values)
            .map(|(path, value)| Some(as_if_written(cell, path, value.clone()?, place)))
            .collect();
        let engines = &self.overrides.engines;
        let view = Settings { listing, settings: &settings, files: &self.files, engines };
        let work = listing.game.prepare(cell.method, &view).map_err(|problem| problem.at(place))?;
        if !matches!(&work, Work::Sample(sampler) if sampler.metrics() == cell.native_metrics()) {
            let message = format!("these values would change the metrics of cell {number}");
            return Err(place.problem(message).help("keep to a range in which they stay the same"));
        }
        Ok(Cell {
            values,
            work,
            place: cell.place.clone(),
            label: cell.label.clone(),
            listing: Arc::clone(listing),
            measures: Arc::clone(&cell.measures),
            ..*cell
        })
    }

    /// Gives the tuned cell the values at the point that the search found.
    pub(crate) fn adopt(&mut self, winner: &[f64], progress: Vec<f64>) -> Result<(), Problem> {
        let Some(tune) = &self.tune else { return Ok(()) };
        let explain = |problem: Problem| {
            let values =
                tune.values_at(winner).map(|(path, value)| format!("{path} = {value}")).join(", ");
            problem.help(format!("the search of `tune` ended at {values}; narrow its `ranges`"))
        };
        self.cells[tune.cell] =
            self.altered_cell(tune.cell, tune.values_at(winner), &tune.place).map_err(explain)?;
        self.schema = Schema::new(&self.cells, self.schema.axes.clone());
        if let Some(tune) = &mut self.tune {
            tune.progress = progress;
        }
        Ok(())
    }
}

/// A value that is not the cell's default counts as written, at `place`.
fn as_if_written(cell: &Cell, path: &str, value: Value, place: &Place) -> Setting {
    let is_default = cell.value(path) == Some(&value) && cell.has_default(path);
    Setting { value, place: (!is_default).then(|| place.clone()) }
}
