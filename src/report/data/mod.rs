//! The tables that programs read.

mod cards;
mod csv;
mod findings;
mod frame;
mod parquet;
mod summaries;
mod table;
mod training;
mod trials;

pub use self::csv::write as write_csv;
pub use self::frame::{Column, Frame};
pub use self::parquet::{ParquetFile, write as write_parquet};
pub use self::table::DataTable;
pub use self::trials::{StoredTrials, TRIALS, TRIALS_FILE};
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
