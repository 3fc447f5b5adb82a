//! A table that is made a part at a time, so that it is never whole in memory.

use std::io;

use super::frame::Frame;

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
