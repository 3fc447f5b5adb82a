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
use crate::analysis::Results;
use crate::run::Spool;

pub const TRIALS: &str = "trials";

/// A table that is made a part at a time, so that it is never whole in memory.
pub struct DataTable<'a> {
    pub name: &'static str,
    /// Each part becomes a row group, so the cuts depend on nothing but the results.
    parts: usize,
    /// The part after the last has the columns, and is not written.
    part: Box<dyn Fn(usize) -> std::io::Result<Frame> + Sync + 'a>,
}

/// Every table that the experiment has. The trial table needs the `spool`.
pub fn tables<'a>(results: &'a Results<'a>, spool: Option<&'a Spool>) -> Vec<DataTable<'a>> {
    let mut tables = summaries::tables(results);
    tables.extend(spool.map(|spool| trials::table(results, spool)));
    tables
}
