//! Cells that the file does not list: one of its own, with some values changed.

use std::sync::Arc;

use super::schema::Schema;
use super::{Cell, Experiment};
use crate::game::{Setting, Settings, Value, Work};
use crate::input::{Problem, Source};

impl Experiment {
    pub(crate) fn cell(&self, number: u64) -> Result<&Cell, Problem> {
        let lack = || {
            Problem::new(format!("there is no cell {number}"))
                .help(format!("the cells of this file are 0 to {}", self.cells.len() - 1))
        };
        self.cells.get(number as usize).ok_or_else(lack)
    }

    /// A sampled cell with other values, which must leave it the same metrics.
    pub(crate) fn variant<'a>(
        &self,
        number: usize,
        changes: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<Cell, Problem> {
        let (cell, listing) = (&self.cells[number], &self.cells[number].listing);
        let mut values = cell.values.clone();
        for (index, value) in
            changes.into_iter().filter_map(|(path, value)| Some((listing.position(path)?, value)))
        {
            values[index] = Some(value);
        }
        let place = |path: &Arc<str>, value: &Value| {
            (cell.value(path) != Some(value) || !cell.has_default(path))
                .then(|| Source::new(&**path, value.to_string()).place(0..usize::MAX))
        };
        let settings: Vec<_> = listing
            .paths
            .iter()
            .zip(&values)
            .map(|(path, value)| {
                value.clone().map(|value| Setting { place: place(path, &value), value })
            })
            .collect();
        let work = listing.game.prepare(
            cell.method,
            &Settings {
                listing,
                settings: &settings,
                files: &self.files,
                engines: &self.overrides.engines,
            },
        )?;
        if !matches!(&work, Work::Sample(sampler) if sampler.metrics() == cell.metrics()[..cell.measures.native()])
        {
            return Err(Problem::new(format!(
                "these values would change the metrics of cell {number}"
            ))
            .help("keep to a range in which they stay the same"));
        }
        Ok(Cell {
            values,
            work,
            label: cell.label.clone(),
            listing: Arc::clone(listing),
            measures: Arc::clone(&cell.measures),
            ..*cell
        })
    }

    /// Gives the tuned cell the values that the search found.
    pub(crate) fn adopt(&mut self, winner: Vec<Value>, progress: Vec<f64>) -> Result<(), Problem> {
        let Some(tune) = &self.tune else { return Ok(()) };
        self.cells[tune.cell] =
            self.variant(tune.cell, tune.ranges.iter().map(|span| &*span.path).zip(winner))?;
        self.schema = Schema::new(&self.cells, self.schema.axes.clone().into_iter());
        self.tune.iter_mut().for_each(|tune| tune.progress.clone_from(&progress));
        Ok(())
    }
}
