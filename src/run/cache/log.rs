//! A file of records that only grows. Each has a checksum, so a torn or damaged one is noticed.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use super::Key;

/// The checksum, the key, then the seed, the first and last trials and the payload's length.
const HEAD: usize = 16 + 16 + 4 * 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub key: Key,
    pub seed: u64,
    pub start: u64,
    pub end: u64,
}

pub struct Log {
    file: File,
    is_writable: bool,
    length: u64,
}

pub fn record(label: Label, payload: &[u8]) -> Vec<u8> {
    let numbers = [label.seed, label.start, label.end, payload.len() as u64].map(u64::to_le_bytes);
    let mut record = [&[0; 16], &label.key.0[..], numbers.as_flattened(), payload].concat();
    let checksum = Key::of(&record[16..]);
    record[..16].copy_from_slice(&checksum.0);
    record
}

impl Log {
    pub fn open(path: &Path, is_writable: bool) -> io::Result<Self> {
        Ok(Self {
            file: File::options()
                .read(true)
                .write(is_writable)
                .create(is_writable)
                .truncate(false)
                .open(path)?,
            is_writable,
            length: 0,
        })
    }

    pub fn temporary() -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile()?, is_writable: true, length: 0 })
    }

    /// Tells `found` each record and the place of its payload, up to the first that is not whole.
    pub fn scan(&mut self, mut found: impl FnMut(Label, Range<u64>)) -> io::Result<()> {
        let (size, mut reader, mut head) =
            (self.file.metadata()?.len(), BufReader::new(&self.file), [0; HEAD]);
        while reader.read_exact(&mut head).is_ok() {
            let [seed, start, end, length] =
                std::array::from_fn(|index| u64::from_le_bytes(head.as_chunks().0[4 + index]));
            let payload =
                self.length + HEAD as u64..(self.length + HEAD as u64).saturating_add(length);
            let mut hasher = blake3::Hasher::new();
            if payload.end > size
                || io::copy(&mut (&mut reader).take(length), hasher.update(&head[16..]))? < length
                || hasher.finalize().as_bytes()[..16] != head[..16]
            {
                break;
            }
            self.length = payload.end;
            found(Label { key: Key(head.as_chunks().0[1]), seed, start, end }, payload);
        }
        if self.is_writable && self.length < size { self.file.set_len(self.length) } else { Ok(()) }
    }

    /// Gives the place of the record's payload.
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
