//! Finished work on disk, under keys made of all that decides it.
//!
//! Trials can finish in any order and still be written in one, a killed run loses almost nothing,
//! and a shard is just a cache that another machine filled.

mod keys;
mod lock;
mod log;
mod rows;

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::keys::{Key, Keys, program};
pub use self::lock::Lock;
use self::log::Log;
pub use self::log::RecordLabel;
use super::batch::{gaps, length};
use crate::experiment::Cell;
use crate::game::Columns;

/// The most trials in one record of rows.
pub const MAX_ROWS: u64 = 16_384;

/// Where a record's payload is.
#[derive(Clone)]
struct Location {
    log: usize,
    bytes: Range<u64>,
}

/// Records in one or more logs. New records go to the first log, and the others are only read.
pub struct Cache(Mutex<IndexedLogs>);

struct IndexedLogs {
    logs: Vec<Log>,
    index: BTreeMap<RecordLabel, Location>,
}

impl Cache {
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::open_with(path, &[])
    }

    /// Opens the cache in `path`, together with the undamaged records of the `others`.
    pub fn open_with(path: &Path, others: &[PathBuf]) -> io::Result<Self> {
        let mut logs = vec![Log::open(path, true)?];
        for other in others {
            logs.push(Log::open(other, false)?);
        }
        Self::of(logs)
    }

    pub fn read_only(path: &Path) -> io::Result<Self> {
        Self::of(vec![Log::open(path, false)?])
    }

    /// A cache whose file is removed however the program ends.
    pub fn temporary() -> io::Result<Self> {
        Self::of(vec![Log::temporary()?])
    }

    fn of(mut logs: Vec<Log>) -> io::Result<Self> {
        let mut index = BTreeMap::new();
        for (number, log) in logs.iter_mut().enumerate() {
            log.scan(|label, bytes| {
                index.insert(label, Location { log: number, bytes });
            })?;
        }
        Ok(Self(Mutex::new(IndexedLogs { logs, index })))
    }

    pub fn put<T: Serialize>(&self, label: RecordLabel, value: &T) -> io::Result<()> {
        self.append(label, &postcard::to_allocvec(value).map_err(io::Error::other)?)
    }

    pub fn get<T: DeserializeOwned>(&self, label: RecordLabel) -> io::Result<Option<T>> {
        Ok(self.read(label)?.and_then(|bytes| postcard::from_bytes(&bytes).ok()))
    }

    /// The trials of records that lie within `wanted` and do not overlap, in order.
    pub fn tiles(&self, wanted: RecordLabel) -> Vec<Range<u64>> {
        let mut tiles = Vec::new();
        let mut next = wanted.start;
        for record in self.starting_within(wanted) {
            if next <= record.start && record.end <= wanted.end {
                next = record.end;
                tiles.push(record);
            }
        }
        tiles
    }

    pub fn put_rows(&self, label: RecordLabel, columns: &Columns) -> io::Result<()> {
        self.append(label, &rows::encode(columns))
    }

    /// The parts of `wanted` whose rows are not here.
    pub fn missing_rows(&self, wanted: RecordLabel) -> Vec<Range<u64>> {
        gaps(&self.rows_near(wanted), wanted.trials())
    }

    /// A column for each of the cell's metrics, for trials whose rows are all here.
    pub fn cell_rows(&self, cell: &Cell, wanted: RecordLabel) -> io::Result<Columns> {
        Ok(cell.with_derived(self.rows(wanted, cell.native_metrics().len())?))
    }

    fn rows(&self, wanted: RecordLabel, metrics: usize) -> io::Result<Columns> {
        let count = length(&wanted.trials()) as usize;
        let mut columns = Columns::new(metrics, count);
        let mut next = wanted.start;
        for record in self.rows_near(wanted) {
            if record.contains(&next) {
                let label = RecordLabel { start: record.start, end: record.end, ..wanted };
                let bytes = self.read(label)?.unwrap_or_default();
                let row = |trial: u64| (trial - record.start) as usize;
                let end = record.end.min(wanted.end);
                rows::decode(&bytes, row(record.end), row(next)..row(end), &mut columns);
                next = end;
            }
        }
        if !columns.has_rows(count) {
            return Err(io::Error::other("the cache changed during the run"));
        }
        Ok(columns)
    }

    /// Writes the records that `keep` wants to a new cache.
    pub fn copy_to(&self, path: &Path, keep: impl Fn(&RecordLabel) -> bool) -> io::Result<Self> {
        let copy = Self::open(path)?;
        let labels: Vec<RecordLabel> = self.lock().index.keys().copied().filter(keep).collect();
        for label in labels {
            if let Some(bytes) = self.read(label)? {
                copy.append(label, &bytes)?;
            }
        }
        Ok(copy)
    }

    /// The trials of every record of rows that may hold some of `wanted`, in order.
    fn rows_near(&self, wanted: RecordLabel) -> Vec<Range<u64>> {
        self.starting_within(RecordLabel { start: wanted.start.saturating_sub(MAX_ROWS), ..wanted })
    }

    /// The trials of the records that start within `wanted`, in order.
    fn starting_within(&self, wanted: RecordLabel) -> Vec<Range<u64>> {
        let [from, to] =
            [wanted.start, wanted.end].map(|start| RecordLabel { start, end: 0, ..wanted });
        self.lock().index.range(from..to).map(|(label, _)| label.trials()).collect()
    }

    pub(super) fn append(&self, label: RecordLabel, payload: &[u8]) -> io::Result<()> {
        let record = log::record(label, payload);
        let mut contents = self.lock();
        let bytes = contents.logs[0].append(&record)?;
        contents.index.insert(label, Location { log: 0, bytes });
        Ok(())
    }

    pub(super) fn read(&self, label: RecordLabel) -> io::Result<Option<Vec<u8>>> {
        let mut contents = self.lock();
        let Some(Location { log, bytes }) = contents.index.get(&label).cloned() else {
            return Ok(None);
        };
        contents.logs[log].read(bytes).map(Some)
    }

    fn lock(&self) -> MutexGuard<'_, IndexedLogs> {
        self.0.lock().expect("no user of the cache panicked")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_come_back_whole_and_damage_costs_only_what_follows_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("cache");
        let open = || Cache::open(&path).unwrap();
        let label = |trials| RecordLabel::new(Key::of("cell"), 1, trials);
        let early = Columns::of(vec![
            vec![0.0, 254.0, f64::NAN],
            vec![255.0, 1.0, 2.0],
            vec![-0.0, 0.5, f64::NAN],
        ]);
        open().put_rows(label(0..3), &early).unwrap();
        open().put_rows(label(5..6), &Columns::of(vec![vec![-1.0]; 3])).unwrap();
        assert_eq!(format!("{:?}", open().rows(label(0..3), 3).unwrap()), format!("{early:?}"));
        assert_eq!(open().missing_rows(label(1..8)), [3..5, 6..8]);

        let mut bytes = std::fs::read(&path).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(open().missing_rows(label(1..8)).pop(), Some(3..8));
    }
}
