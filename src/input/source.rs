//! A named text, and places in it.

use std::fmt;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::Problem;
use super::decode::decode;

const MAX_MEBIBYTES: u64 = 64;

/// The text of a file, with the name by which errors call it. A game gets one from
/// [`Settings::read`](crate::game::Settings::read).
#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// A source that is already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }

    /// Reads UTF-8 or UTF-16, with any line endings.
    pub(crate) fn read(path: &Path) -> Result<Arc<Self>, Problem> {
        Self::read_with(path, decode)
    }

    /// The same, but text that is neither is taken for Windows-1252. Only its names may be misread.
    pub(crate) fn read_legacy(path: &Path) -> Result<Arc<Self>, Problem> {
        Self::read_with(path, |bytes| {
            decode(bytes).or_else(|_| decode(encoding_rs::WINDOWS_1252.decode(bytes).0.as_bytes()))
        })
    }

    fn read_with(
        path: &Path,
        decode: fn(&[u8]) -> Result<String, String>,
    ) -> Result<Arc<Self>, Problem> {
        let name = path.display().to_string();
        match decode(&read_bytes(path)?) {
            Ok(text) => Ok(Self::new(name, text)),
            Err(before) => Err(Self::new(name, format!("{before}\u{fffd}"))
                .place(before.len()..before.len() + '\u{fffd}'.len_utf8())
                .problem("this file is not UTF-8 or UTF-16 text")
                .help("save it again with the encoding set to UTF-8")),
        }
    }

    /// The name shown in errors.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The place of a range of bytes, widened to whole characters.
    pub fn place(self: &Arc<Self>, bytes: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(bytes.start);
        let end = self.text.ceil_char_boundary(bytes.end.max(start));
        Place { source: Arc::clone(self), bytes: start..end }
    }

    /// The place of `part`, a slice of [`Self::text`].
    pub fn place_of(self: &Arc<Self>, part: &str) -> Place {
        let start = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        self.place(start..start + part.len())
    }
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let name = path.display();
    let limit = MAX_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= limit => Ok(bytes),
        Ok(_) => Err(Problem::new(format!("`{name}` is larger than {MAX_MEBIBYTES} MiB"))
            .help("split it into smaller files")),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let cure =
                "check the name; a path in an experiment starts from the experiment's folder";
            Err(Problem::new(format!("there is no file `{name}`")).help(cure))
        }
        Err(error) => Err(Problem::new(format!("cannot read `{name}`: {error}"))),
    }
}

/// A stretch of a [`Source`]. It displays as `file:line:column`.
#[derive(Clone, Debug)]
pub struct Place {
    pub(super) source: Arc<Source>,
    pub(super) bytes: Range<usize>,
}

impl Place {
    /// A problem that points here.
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::new(message).at(self)
    }

    /// The line on which the place starts, from 1.
    pub fn line(&self) -> usize {
        1 + self.before().matches('\n').count()
    }

    pub(crate) fn start(&self) -> usize {
        self.bytes.start
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.bytes.clone()]
    }

    /// The place of `bytes` within `content`, a string quoted here. Where escapes hide the
    /// content, the whole place stands in.
    pub(crate) fn within(&self, content: &str, bytes: Range<usize>) -> Self {
        match self.text().find(content) {
            Some(quote) => {
                let start = self.bytes.start + quote;
                self.source.place(start + bytes.start..start + bytes.end)
            }
            None => self.clone(),
        }
    }

    /// The line on which the place starts.
    pub(crate) fn whole_line(&self) -> &str {
        self.source.text[self.line_start()..].split('\n').next().unwrap_or_default()
    }

    /// From 1.
    pub(super) fn column(&self) -> usize {
        1 + self.before()[self.line_start()..].chars().count()
    }

    fn before(&self) -> &str {
        &self.source.text[..self.bytes.start]
    }

    pub(super) fn line_start(&self) -> usize {
        self.before().rfind('\n').map_or(0, |newline| newline + 1)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.source.name, self.line(), self.column())
    }
}
