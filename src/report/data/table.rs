//! A table that is made a part at a time, so that it need not fit in memory.

use std::io;

use super::frame::Frame;

pub struct DataTable<'a> {
    pub name: &'static str,
    /// The number of parts. Each becomes a row group, so the cuts must depend on the results alone.
    pub parts: usize,
    make: Box<dyn Fn(usize) -> io::Result<Frame> + Sync + 'a>,
}

impl<'a> DataTable<'a> {
    /// `make` gives a part by its number. Past the last part, it must still give the columns.
    pub(super) fn new(
        name: &'static str,
        parts: usize,
        make: impl Fn(usize) -> io::Result<Frame> + Sync + 'a,
    ) -> Self {
        Self { name, parts, make: Box::new(make) }
    }

    /// The name of the table's Parquet file.
    pub fn file(&self) -> String {
        format!("{}.parquet", self.name)
    }

    pub fn part(&self, part: usize) -> io::Result<Frame> {
        (self.make)(part)
    }

    /// A frame with the names and the types of the columns. Any rows in it are to be ignored.
    pub(super) fn schema(&self) -> io::Result<Frame> {
        self.part(self.parts)
    }
}
