//! A script and the files that it requires, compiled.

use std::sync::Arc;

use super::raw::Line;
use super::variables::Assigned;
use crate::input::{Place, Source};

#[derive(Clone, Default)]
pub struct Program {
    /// The script comes first, and then the other files in the order in which they were required.
    pub files: Vec<ScriptFile>,
    pub assigned: Assigned,
}

#[derive(Clone)]
pub struct ScriptFile {
    /// The path from the script's folder, without the ending, such as `rules/scoring`.
    pub module: String,
    pub source: Arc<Source>,
    pub bytecode: Arc<[u8]>,
}

impl Program {
    /// The script itself.
    pub fn main(&self) -> &Arc<Source> {
        &self.files[0].source
    }

    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> + Clone {
        self.files.iter().map(|file| &file.source)
    }

    /// The source of a line's file. An error's text can name any number, and then gets the script.
    pub fn source_of(&self, line: Line) -> &Arc<Source> {
        self.files.get(line.file).map_or(self.main(), |file| &file.source)
    }

    /// The place of `part`, which is a slice of one of the files.
    pub fn place_of(&self, part: &str) -> Place {
        let holds = |source: &&Arc<Source>| {
            source.text().as_bytes().as_ptr_range().contains(&part.as_ptr())
        };
        self.sources().find(holds).unwrap_or(self.main()).place_of(part)
    }

    /// A key that puts places in the order of the files, and then of their text.
    pub fn order_of(&self, place: &Place) -> (Option<usize>, usize) {
        (self.sources().position(|source| Arc::ptr_eq(source, place.source())), place.start())
    }
}
