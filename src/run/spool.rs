//! Trials on disk, so that they can finish in any order and still be written in one.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use crate::game::Columns;

/// Most metrics are small whole numbers, and such a column takes a byte a trial.
const BYTES: u8 = 1;
const FLOATS: u8 = 8;
const MISSING_BYTE: u8 = u8::MAX;

/// A nameless file, which the system removes however the program ends.
pub struct Spool(Mutex<Contents>);

struct Contents {
    file: File,
    /// By cell, seed and first trial.
    runs: BTreeMap<(usize, u64, u64), Run>,
}

/// Consecutive trials of one cell and seed.
#[derive(Clone, Debug)]
struct Run {
    trials: Range<u64>,
    bytes: Range<u64>,
}

impl Spool {
    pub fn create_in(folder: &Path) -> io::Result<Self> {
        Ok(Self(Mutex::new(Contents {
            file: tempfile::tempfile_in(folder)?,
            runs: BTreeMap::new(),
        })))
    }

    pub(super) fn append(
        &self,
        cell: usize,
        seed: u64,
        trials: Range<u64>,
        columns: &Columns,
    ) -> io::Result<()> {
        let mut bytes = Vec::new();
        columns.0.iter().for_each(|column| encode(column, &mut bytes));
        let mut contents = self.lock();
        let start = contents.file.seek(SeekFrom::End(0))?;
        contents.file.write_all(&bytes)?;
        contents.runs.insert(
            (cell, seed, trials.start),
            Run { trials, bytes: start..start + bytes.len() as u64 },
        );
        Ok(())
    }

    /// The rows of trials that have all been appended.
    pub fn read(&self, cell: usize, seed: u64, trials: Range<u64>) -> io::Result<Columns> {
        let (mut all, mut next) = (Columns(Vec::new()), trials.start);
        while next < trials.end {
            let run = self
                .lock()
                .runs
                .range(..=(cell, seed, next))
                .next_back()
                .map(|(_, run)| run.clone())
                .expect("the trials were played");
            let (columns, end) = (self.read_run(&run)?, run.trials.end.min(trials.end));
            all.0.resize(columns.0.len(), Vec::new());
            for (all, column) in all.0.iter_mut().zip(&columns.0) {
                all.extend_from_slice(
                    &column[(next - run.trials.start) as usize..(end - run.trials.start) as usize],
                );
            }
            next = end;
        }
        Ok(all)
    }

    fn read_run(&self, run: &Run) -> io::Result<Columns> {
        let mut bytes = vec![0; (run.bytes.end - run.bytes.start) as usize];
        {
            let mut contents = self.lock();
            contents.file.seek(SeekFrom::Start(run.bytes.start))?;
            contents.file.read_exact(&mut bytes)?;
        }
        let rows = (run.trials.end - run.trials.start) as usize;
        let (mut rest, mut columns) = (&bytes[..], Vec::new());
        while let Some((&width, body)) = rest.split_first() {
            let (column, after) = body.split_at(rows * usize::from(width));
            columns.push(decode(width, column));
            rest = after;
        }
        Ok(Columns(columns))
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().expect("no writer panicked")
    }
}

fn encode(column: &[f64], bytes: &mut Vec<u8>) {
    let narrow = |value: f64| {
        if value.is_nan() { MISSING_BYTE } else { (value as u8).min(MISSING_BYTE - 1) }
    };
    if column
        .iter()
        .all(|&value| value.is_nan() || f64::from(narrow(value)).to_bits() == value.to_bits())
    {
        bytes.push(BYTES);
        bytes.extend(column.iter().map(|&value| narrow(value)));
    } else {
        bytes.push(FLOATS);
        bytes.extend(column.iter().flat_map(|value| value.to_le_bytes()));
    }
}

fn decode(width: u8, bytes: &[u8]) -> Vec<f64> {
    match width {
        BYTES => bytes
            .iter()
            .map(|&byte| if byte == MISSING_BYTE { f64::NAN } else { byte.into() })
            .collect(),
        _ => bytes.as_chunks().0.iter().map(|&chunk| f64::from_le_bytes(chunk)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_come_back_whole_and_in_order() {
        let spool = Spool::create_in(&std::env::temp_dir()).unwrap();
        let early = Columns(vec![
            vec![0.0, 254.0, f64::NAN],
            vec![255.0, 1.0, 2.0],
            vec![-0.0, 0.5, f64::NAN],
        ]);
        spool.append(1, 0, 3..4, &Columns(vec![vec![-1.0]])).unwrap();
        spool.append(1, 0, 0..3, &early).unwrap();

        assert_eq!(format!("{:?}", spool.read(1, 0, 0..3).unwrap()), format!("{early:?}"));
        assert_eq!(spool.read(1, 0, 3..4).unwrap().column(0), [-1.0]);
    }
}
