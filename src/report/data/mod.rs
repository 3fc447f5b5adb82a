//! The tables that programs read.

mod compare;
mod csv;
mod frame;
mod parquet;
mod summaries;
mod trials;

pub use self::compare::differences;
pub use self::csv::write as write_csv;
use self::frame::Frame;
pub use self::parquet::write as write_parquet;
pub use self::trials::StoredTrials;
use crate::analysis::Results;
use crate::experiment::Cell;
use crate::run::Runner;

pub const TRIALS: &str = "trials";

/// A table that is made a part at a time, so that it is never whole in memory.
pub struct DataTable<'a> {
    pub name: &'static str,
    /// Each part becomes a row group, so the cuts depend on nothing but the results.
    parts: usize,
    /// The part after the last has the columns, and is not written.
    part: Box<dyn Fn(usize) -> std::io::Result<Frame> + Sync + 'a>,
}

/// Every table that the experiment has. The trial table needs the runner to have a cache.
pub fn tables<'a>(results: &'a Results<'a>, runner: &'a Runner<'a>) -> Vec<DataTable<'a>> {
    let mut tables = summaries::tables(results);
    let keeps_trials =
        results.experiment.keep_trials && results.experiment.cells.iter().any(Cell::is_sampled);
    tables.extend(
        runner.cache.filter(|_| keeps_trials).map(|cache| trials::table(results, runner, cache)),
    );
    tables
}
