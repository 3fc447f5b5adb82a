//! Reads files and standard input, within a limit on size.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use super::{Problem, Source};

const MAX_MEBIBYTES: u64 = 64;
pub const SAVE_AS_UTF_8: &str = "save it again with the encoding set to UTF-8";

impl Source {
    /// Reads UTF-8, or what a byte-order mark says, with `\n` for every line ending.
    pub(crate) fn read(path: &Path) -> Result<Arc<Self>, Problem> {
        Self::checked(Self::decode(path.display().to_string(), File::open(path))?)
    }

    pub(crate) fn read_standard_input() -> Result<Arc<Self>, Problem> {
        Self::checked(Self::decode("standard input".to_owned(), Ok(io::stdin()))?)
    }

    fn checked((source, has_bad_bytes): (Arc<Self>, bool)) -> Result<Arc<Self>, Problem> {
        // UTF-16 without its mark is valid UTF-8, with a NUL beside every letter.
        match source
            .text()
            .find(|c| c == '\0' || (has_bad_bytes && c == char::REPLACEMENT_CHARACTER))
        {
            Some(start) => Err(source
                .place(start..start + 1)
                .problem("this file is not UTF-8 text")
                .help(SAVE_AS_UTF_8)),
            None => Ok(source),
        }
    }

    /// Like [`Self::read`], but a bad byte becomes U+FFFD. This is for formats in which a bad byte
    /// can spoil only a name.
    pub(crate) fn read_lossy(path: &Path) -> Result<Arc<Self>, Problem> {
        Ok(Self::decode(path.display().to_string(), File::open(path))?.0)
    }

    fn decode(name: String, input: io::Result<impl Read>) -> Result<(Arc<Self>, bool), Problem> {
        let bytes = read_bytes(&name, input)?;
        let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
        Ok((Self::new(name, text.replace("\r\n", "\n").replace('\r', "\n")), has_bad_bytes))
    }
}

/// Reads a file that is not text.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<String, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Source::read(file.path())
            .map(|source| source.text().to_owned())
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
