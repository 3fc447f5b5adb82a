//! Finished work on disk, under keys made of all that decides it.
//!
//! Trials can finish in any order and still be written in one, a killed run loses almost nothing,
//! and a shard is just a cache that another machine filled.

mod keys;
mod log;
mod rows;

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::keys::{Key, Keys, program};
use self::log::{Label, Log};
use crate::game::Columns;

/// The most trials in one record of rows.
pub const MAX_ROWS: u64 = 16_384;

/// Where a record is: which log, and which of its bytes.
type Location = (usize, Range<u64>);

/// The first log takes what is added. The others are only read.
pub struct Cache(Mutex<Contents>);

struct Contents {
    logs: Vec<Log>,
    index: BTreeMap<Label, Location>,
}

impl Cache {
    /// Opens the cache in `path`, and whatever is whole in the `others`.
    pub fn open(path: &Path, others: &[impl AsRef<Path>]) -> io::Result<Self> {
        let logs = [Log::open(path, true)]
            .into_iter()
            .chain(others.iter().map(|other| Log::open(other.as_ref(), false)));
        Self::of(logs.collect::<io::Result<_>>()?)
    }

    pub fn read_only(path: &Path) -> io::Result<Self> {
        Self::of(vec![Log::open(path, false)?])
    }

    /// One that vanishes however the program ends.
    pub fn temporary() -> io::Result<Self> {
        Self::of(vec![Log::temporary()?])
    }

    fn of(mut logs: Vec<Log>) -> io::Result<Self> {
        let mut index = BTreeMap::new();
        for (number, log) in logs.iter_mut().enumerate() {
            log.scan(|label, bytes| index.extend([(label, (number, bytes))]))?;
        }
        Ok(Self(Mutex::new(Contents { logs, index })))
    }

    pub fn put<T: Serialize>(
        &self,
        key: Key,
        seed: u64,
        trials: Range<u64>,
        value: &T,
    ) -> io::Result<()> {
        self.append(
            Label { key, seed, start: trials.start, end: trials.end },
            &postcard::to_allocvec(value).map_err(io::Error::other)?,
        )
    }

    pub fn get<T: DeserializeOwned>(
        &self,
        key: Key,
        seed: u64,
        trials: Range<u64>,
    ) -> io::Result<Option<T>> {
        Ok(self
            .read(Label { key, seed, start: trials.start, end: trials.end })?
            .and_then(|bytes| postcard::from_bytes(&bytes).ok()))
    }

    /// Ranges that records cover exactly, and the gaps between them: together, all of `trials`.
    pub fn tile(
        &self,
        key: Key,
        seed: u64,
        trials: Range<u64>,
    ) -> (Vec<Range<u64>>, Vec<Range<u64>>) {
        let (mut known, mut next) = (Vec::new(), trials.start);
        for record in self.records(key, seed, trials.clone()) {
            if next <= record.start && record.end <= trials.end {
                next = record.end;
                known.push(record);
            }
        }
        let gaps = gaps(known.iter().cloned(), trials);
        (known, gaps)
    }

    pub fn put_rows(
        &self,
        key: Key,
        seed: u64,
        trials: Range<u64>,
        columns: &Columns,
    ) -> io::Result<()> {
        self.append(
            Label { key, seed, start: trials.start, end: trials.end },
            &rows::encode(columns),
        )
    }

    /// The parts of `trials` whose rows are not here.
    pub fn missing_rows(&self, key: Key, seed: u64, trials: Range<u64>) -> Vec<Range<u64>> {
        gaps(
            self.records(key, seed, trials.start.saturating_sub(MAX_ROWS)..trials.end).into_iter(),
            trials,
        )
    }

    /// The rows of trials that are all here.
    pub fn rows(
        &self,
        key: Key,
        seed: u64,
        trials: Range<u64>,
        metrics: usize,
    ) -> io::Result<Columns> {
        let (mut columns, mut next) =
            (Columns::new(metrics, (trials.end - trials.start) as usize), trials.start);
        for record in self.records(key, seed, trials.start.saturating_sub(MAX_ROWS)..trials.end) {
            if record.contains(&next) {
                let bytes = self
                    .read(Label { key, seed, start: record.start, end: record.end })?
                    .unwrap_or_default();
                let (offset, end) =
                    (|trial: u64| (trial - record.start) as usize, record.end.min(trials.end));
                rows::decode(&bytes, offset(record.end), offset(next)..offset(end), &mut columns);
                next = end;
            }
        }
        let is_whole =
            columns.0.iter().all(|column| column.len() as u64 == trials.end - trials.start);
        if is_whole {
            Ok(columns)
        } else {
            Err(io::Error::other("the cache changed during the run"))
        }
    }

    /// Writes the records that `keep` wants to a new cache.
    pub fn copy_to(
        &self,
        path: &Path,
        keep: impl Fn(Key, u64, Range<u64>) -> bool,
    ) -> io::Result<Self> {
        let (copy, labels) =
            (Self::open(path, &[""; 0])?, self.lock().index.keys().copied().collect::<Vec<_>>());
        for label in
            labels.into_iter().filter(|label| keep(label.key, label.seed, label.start..label.end))
        {
            self.read(label)?.map_or(Ok(()), |bytes| copy.append(label, &bytes))?;
        }
        Ok(copy)
    }

    /// The ranges of the records that start within `starts`, in order.
    fn records(&self, key: Key, seed: u64, starts: Range<u64>) -> Vec<Range<u64>> {
        let [from, to] = [starts.start, starts.end].map(|start| Label { key, seed, start, end: 0 });
        self.lock().index.range(from..to).map(|(label, _)| label.start..label.end).collect()
    }

    fn append(&self, label: Label, payload: &[u8]) -> io::Result<()> {
        let record = log::record(label, payload);
        let mut contents = self.lock();
        let bytes = contents.logs[0].append(&record)?;
        contents.index.insert(label, (0, bytes));
        Ok(())
    }

    fn read(&self, label: Label) -> io::Result<Option<Vec<u8>>> {
        let mut contents = self.lock();
        let Some((log, bytes)) = contents.index.get(&label).cloned() else { return Ok(None) };
        contents.logs[log].read(bytes).map(Some)
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().expect("no user of the cache panicked")
    }
}

/// What is left of `trials` after ranges that come in order of their starts.
fn gaps(covered: impl Iterator<Item = Range<u64>>, trials: Range<u64>) -> Vec<Range<u64>> {
    let (mut gaps, mut next) = (Vec::new(), trials.start);
    for range in covered.chain(std::iter::once(trials.end..trials.end)) {
        gaps.extend((next < range.start).then_some(next..range.start));
        next = next.max(range.end);
    }
    gaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_come_back_whole_and_damage_costs_only_what_follows_it() {
        let folder = tempfile::tempdir().unwrap();
        let (path, key) = (folder.path().join("cache"), Key::of("cell"));
        let open = || Cache::open(&path, &[""; 0]).unwrap();
        let early = Columns(vec![
            vec![0.0, 254.0, f64::NAN],
            vec![255.0, 1.0, 2.0],
            vec![-0.0, 0.5, f64::NAN],
        ]);
        open().put_rows(key, 1, 0..3, &early).unwrap();
        open().put_rows(key, 1, 5..6, &Columns(vec![vec![-1.0]; 3])).unwrap();
        assert_eq!(format!("{:?}", open().rows(key, 1, 0..3, 3).unwrap()), format!("{early:?}"));
        assert_eq!(open().missing_rows(key, 1, 1..8), [3..5, 6..8]);

        let mut bytes = std::fs::read(&path).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(open().missing_rows(key, 1, 1..8).pop(), Some(3..8));
    }
}
