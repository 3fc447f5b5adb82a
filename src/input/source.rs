//! A named text, and places in it.

use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::Problem;

const MAX_MEBIBYTES: u64 = 64;
pub const SAVE_AS_UTF_8: &str = "save it again with the encoding set to UTF-8";

/// The text of a file, with the name by which errors call it. A game gets one from
/// [`Settings::read`](crate::game::Settings::read).
///
/// ```
/// let source = playlab::Source::new("deck.txt", "A K Q");
/// assert_eq!(source.text().split(' ').count(), 3);
/// ```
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

    /// Reads UTF-8, or what a byte-order mark says, with `\n` for every line ending.
    pub(crate) fn read(path: &Path) -> Result<Arc<Self>, Problem> {
        Self::checked(Self::decode(path.display().to_string(), File::open(path))?)
    }

    pub(crate) fn read_standard_input() -> Result<Arc<Self>, Problem> {
        Self::checked(Self::decode("standard input".to_owned(), Ok(io::stdin()))?)
    }

    fn checked((source, has_bad_bytes): (Arc<Self>, bool)) -> Result<Arc<Self>, Problem> {
        // UTF-16 without its mark is valid UTF-8, with a NUL beside every letter.
        match source.text.find(|c| c == '\0' || (has_bad_bytes && c == char::REPLACEMENT_CHARACTER))
        {
            Some(start) => Err(source
                .place(start..start + 1)
                .problem("this file is not UTF-8 text")
                .help(SAVE_AS_UTF_8)),
            None => Ok(source),
        }
    }

    /// The same for a format in which a bad byte can spoil only a name. It becomes U+FFFD.
    pub(crate) fn read_lossy(path: &Path) -> Result<Arc<Self>, Problem> {
        Ok(Self::decode(path.display().to_string(), File::open(path))?.0)
    }

    fn decode(name: String, input: io::Result<impl Read>) -> Result<(Arc<Self>, bool), Problem> {
        let bytes = read_bytes(&name, input)?;
        let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
        Ok((Self::new(name, text.replace("\r\n", "\n").replace('\r', "\n")), has_bad_bytes))
    }

    /// The name shown in errors.
    pub(crate) fn name(&self) -> &str {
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
    pub(crate) fn place_of(self: &Arc<Self>, part: &str) -> Place {
        let start = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        self.place(start..start + part.len())
    }
}

/// A file that is not text.
pub fn read_binary(path: &Path) -> Result<Vec<u8>, Problem> {
    read_bytes(&path.display().to_string(), File::open(path))
}

fn read_bytes(name: &str, input: io::Result<impl Read>) -> Result<Vec<u8>, Problem> {
    let limit = MAX_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    match input.and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)) {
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
///
/// ```
/// let place = playlab::Source::new("deck.txt", "A K\nQ Z").place(6..7);
/// assert_eq!(place.to_string(), "deck.txt:2:3");
/// assert!(place.problem("there is no such card").to_string().contains("Q Z"));
/// ```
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
    pub(crate) fn line(&self) -> usize {
        1 + self.before().matches('\n').count()
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.source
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

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<String, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Source::read(file.path())
            .map(|source| source.text.clone())
            .map_err(|problem| problem.to_string())
    }

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_marked_encoding_and_line_ending_gives_the_same_text() {
        let marked = "\u{feff}a\r\n上海\r\n";
        for bytes in [
            "a\r上海\r".into(),
            marked.into(),
            utf16(marked, u16::to_le_bytes),
            utf16(marked, u16::to_be_bytes),
        ] {
            assert_eq!(read(&bytes).unwrap(), "a\n上海\n");
        }
    }

    #[test]
    fn an_encoding_that_could_only_be_guessed_is_refused_where_it_shows() {
        for (bytes, place) in
            [(b"one\ncaf\xe9 noir".into(), ":2:4: "), (utf16("ab", u16::to_le_bytes), ":1:2: ")]
        {
            let message = read(&bytes).unwrap_err();
            assert!(message.contains(place) && message.contains(SAVE_AS_UTF_8), "{message}");
        }
    }
}
