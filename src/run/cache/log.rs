//! A file of records that only grows. Each has a checksum, so a torn or damaged one is noticed.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use super::keys::Key;

/// The bytes of a record's checksum, which covers all that follows it.
const CHECKSUM: usize = size_of::<Key>();
/// The checksum, the key, then the seed, the trials' start and end, and the payload's length.
const HEAD: usize = CHECKSUM + size_of::<Key>() + 4 * size_of::<u64>();

/// Identifies a record: some trials of one piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RecordLabel {
    pub key: Key,
    pub seed: u64,
    pub start: u64,
    pub end: u64,
}

impl RecordLabel {
    pub fn new(key: Key, seed: u64, trials: Range<u64>) -> Self {
        Self { key, seed, start: trials.start, end: trials.end }
    }

    /// The label of work that has no seeds or trials.
    pub fn whole(key: Key) -> Self {
        Self::new(key, 0, 0..0)
    }

    pub fn trials(self) -> Range<u64> {
        self.start..self.end
    }
}

pub struct Log {
    file: File,
    is_writable: bool,
    length: u64,
}

pub fn record(label: RecordLabel, payload: &[u8]) -> Vec<u8> {
    let numbers = [label.seed, label.start, label.end, payload.len() as u64].map(u64::to_le_bytes);
    let mut record = [&[0; CHECKSUM], &label.key.0[..], numbers.as_flattened(), payload].concat();
    let checksum = Key::of(&record[CHECKSUM..]);
    record[..CHECKSUM].copy_from_slice(&checksum.0);
    record
}

/// A record's label, and the length of its payload.
fn read_head(head: &[u8; HEAD]) -> (RecordLabel, u64) {
    let (key, numbers) = head[CHECKSUM..].split_first_chunk().expect("a head holds a key");
    let [seed, start, end, length] =
        std::array::from_fn(|index| u64::from_le_bytes(numbers.as_chunks().0[index]));
    (RecordLabel { key: Key(*key), seed, start, end }, length)
}

impl Log {
    pub fn open(path: &Path, is_writable: bool) -> io::Result<Self> {
        let file = File::options()
            .read(true)
            .write(is_writable)
            .create(is_writable)
            .truncate(false)
            .open(path)?;
        Ok(Self { file, is_writable, length: 0 })
    }

    pub fn temporary() -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile()?, is_writable: true, length: 0 })
    }

    /// Calls `found` with each record's label and the place of its payload, up to the first damaged
    /// record. A writable log is cut off there.
    pub fn scan(&mut self, mut found: impl FnMut(RecordLabel, Range<u64>)) -> io::Result<()> {
        let size = self.file.metadata()?.len();
        let mut reader = BufReader::new(&self.file);
        let mut head = [0; HEAD];
        while reader.read_exact(&mut head).is_ok() {
            let (label, length) = read_head(&head);
            let start = self.length + HEAD as u64;
            let payload = start..start.saturating_add(length);
            if payload.end > size {
                break;
            }
            let (checksum, rest) = head.split_at(CHECKSUM);
            let mut hasher = blake3::Hasher::new();
            let hashed = io::copy(&mut (&mut reader).take(length), hasher.update(rest))?;
            if hashed < length || !hasher.finalize().as_bytes().starts_with(checksum) {
                break;
            }
            self.length = payload.end;
            found(label, payload);
        }
        if self.is_writable && self.length < size {
            self.file.set_len(self.length)?;
        }
        Ok(())
    }

    /// Appends a record, and gives the place of its payload.
    pub fn append(&mut self, record: &[u8]) -> io::Result<Range<u64>> {
        self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(record)?;
        self.length += record.len() as u64;
        Ok(self.length - (record.len() - HEAD) as u64..self.length)
    }

    pub fn read(&mut self, bytes: Range<u64>) -> io::Result<Vec<u8>> {
        let mut payload = vec![0; (bytes.end - bytes.start) as usize];
        self.file.seek(SeekFrom::Start(bytes.start))?;
        self.file.read_exact(&mut payload)?;
        Ok(payload)
    }
}
