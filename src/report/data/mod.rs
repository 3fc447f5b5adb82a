//! The tables that programs read.

mod compare;
mod csv;
mod findings;
mod frame;
mod parquet;
mod summaries;
mod trials;

use std::io;

pub use self::compare::{Differences, compare};
pub use self::csv::write as write_csv;
pub use self::frame::Frame;
pub use self::parquet::write as write_parquet;
pub use self::trials::{StoredTrials, TRIALS};
use crate::analysis::Results;
use crate::run::Runner;

/// Every table that the experiment has. The trial table needs the runner to have a cache.
pub fn tables<'a>(results: &'a Results<'a>, runner: &'a Runner<'a>) -> Vec<DataTable<'a>> {
    let experiment = results.experiment;
    let mut tables = summaries::tables(results);
    if let Some(cache) = runner.cache
        && experiment.has_trial_table()
    {
        tables.push(trials::table(results, runner, cache));
    }
    tables
}

pub struct DataTable<'a> {
    pub name: &'static str,
    /// Each part becomes a row group, so the cuts depend on nothing but the results.
    pub(super) parts: usize,
    make: Box<dyn Fn(usize) -> io::Result<Frame> + Sync + 'a>,
}

impl<'a> DataTable<'a> {
    /// `make` is also asked for the part after the last, and then gives at least the columns.
    pub(super) fn new(
        name: &'static str,
        parts: usize,
        make: impl Fn(usize) -> io::Result<Frame> + Sync + 'a,
    ) -> Self {
        Self { name, parts, make: Box::new(make) }
    }

    /// The name of its Parquet file.
    pub fn file(&self) -> String {
        format!("{}.parquet", self.name)
    }

    pub(super) fn part(&self, part: usize) -> io::Result<Frame> {
        (self.make)(part)
    }

    /// A frame with the table's columns, whose rows mean nothing.
    pub(super) fn shape(&self) -> io::Result<Frame> {
        self.part(self.parts)
    }
}
