//! Measures text in a known font, so that a layout is the same on every machine.

use std::fmt;
use std::sync::{Arc, LazyLock};

use ttf_parser::{Face, GlyphId};
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use super::letter::Letter;

pub static SANS: LazyLock<Font> =
    LazyLock::new(|| Font::built_in("DejaVu Sans", dejavu::sans::regular()));
pub static SERIF: LazyLock<Font> =
    LazyLock::new(|| Font::built_in("DejaVu Serif", dejavu::serif::regular()));

#[derive(Clone)]
pub struct Font {
    pub family: Arc<str>,
    pub data: Arc<dyn AsRef<[u8]> + Send + Sync>,
    /// The face's index in `data`, which may be a font collection.
    index: u32,
    /// A built-in font is parsed only once.
    parsed: Option<Arc<Face<'static>>>,
}

impl Default for Font {
    fn default() -> Self {
        SANS.clone()
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.family)
    }
}

impl Font {
    fn built_in(family: &str, data: &'static [u8]) -> Self {
        Self {
            family: family.into(),
            data: Arc::new(data),
            index: 0,
            parsed: Face::parse(data, 0).ok().map(Arc::new),
        }
    }

    /// `None` if `data` is not a valid font.
    pub fn new(family: &str, data: Vec<u8>, index: u32) -> Option<Self> {
        Face::parse(&data, index).ok()?;
        Some(Self { family: family.into(), data: Arc::new(data), index, parsed: None })
    }

    pub(super) fn face(&self) -> Arc<Face<'_>> {
        self.parsed.clone().unwrap_or_else(|| {
            let face = Face::parse((*self.data).as_ref(), self.index);
            Arc::new(face.expect("it was parsed when it was made"))
        })
    }

    pub fn width(&self, text: &str, size: f64) -> f64 {
        let face = self.face();
        size * text.chars().map(|c| advance(&face, c)).sum::<f64>()
    }

    pub fn widest(&self, lines: impl IntoIterator<Item = impl AsRef<str>>, size: f64) -> f64 {
        lines.into_iter().map(|line| self.width(line.as_ref(), size)).fold(0.0, f64::max)
    }

    /// Lines no wider than `room`, broken at spaces where there are any. Text that would need more
    /// than `max_lines` loses its middle, since labels often differ only at one end.
    pub fn wrap(&self, text: &str, size: f64, room: f64, max_lines: usize) -> Vec<String> {
        let (text, face) = (printable(text), self.face());
        let (mut lines, mut rest) = (Vec::new(), text.trim());
        while !rest.is_empty() {
            let fits = fitting(&face, rest.chars(), room / size).max(rest.ceil_char_boundary(1));
            if fits < rest.len() && lines.len() + 1 == max_lines {
                let half = (room / size - advance(&face, '…')) / 2.0;
                let head = fitting(&face, rest.chars(), half);
                let tail = fitting(&face, rest.chars().rev(), half);
                lines.push(format!("{}…{}", &rest[..head], &rest[rest.len() - tail..]));
                break;
            }
            let after = |breaks: &[char]| rest[..fits].rfind(breaks).map(|index| index + 1);
            let end = if fits == rest.len() || rest[fits..].starts_with(' ') {
                fits
            } else {
                after(&[' ']).or_else(|| after(&['_', '.', '/'])).unwrap_or(fits)
            };
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        lines
    }
}

/// The font that stands in for a character that another lacks.
static FALLBACK: LazyLock<Arc<Face<'static>>> = LazyLock::new(|| SANS.face());

/// Whether the built-in font has the character.
pub fn is_built_in(c: char) -> bool {
    FALLBACK.glyph_index(Letter::of(c).character).is_some()
}

/// The glyph of a character that needs no shaping. Combining accents and joined or right-to-left
/// scripts give `None`.
pub(super) fn plain_glyph(face: &Face<'_>, c: char) -> Option<GlyphId> {
    let is_plain = matches!(c, ..'\u{300}' | '\u{370}'..'\u{483}' | '\u{48a}'..'\u{530}' | '\u{1e00}'..'\u{200b}' | '\u{2010}'..'\u{2c00}');
    face.glyph_index(c).filter(|_| is_plain)
}

/// A character's advance width, in ems. A character that the fonts lack is given a full em, the
/// width of Chinese and Japanese characters.
pub(super) fn advance(face: &Face<'_>, c: char) -> f64 {
    let Letter { character, level } = Letter::of(c);
    let ems = |face: &Face<'_>| {
        let units = face.glyph_hor_advance(face.glyph_index(character)?)?;
        Some(f64::from(units) / f64::from(face.units_per_em()))
    };
    let known = ems(face).or_else(|| ems(&FALLBACK));
    level.scale() * known.unwrap_or(character.width().unwrap_or(0).min(1) as f64)
}

/// One line, with accents composed, and without the characters that XML cannot hold.
pub fn printable(text: &str) -> String {
    text.nfc()
        .map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c })
        .collect()
}

/// The length in bytes of the longest prefix of `chars` that is at most `ems` wide.
fn fitting(face: &Face<'_>, chars: impl Iterator<Item = char>, ems: f64) -> usize {
    let mut used = 0.0;
    let fits = |&c: &char| {
        used += advance(face, c);
        used <= ems + 1e-9
    };
    chars.take_while(fits).map(char::len_utf8).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_and_never_overflow() {
        assert_eq!(SANS.wrap("one two\nthree", 10.0, 45.0, 3), ["one two", "three"]);
        assert_eq!(SANS.wrap("中央の牌を先に", 10.0, 30.0, 3), ["中央の", "牌を先", "に"]);
        assert_eq!(SANS.wrap("中央の牌を先に", 10.0, 30.0, 1), ["中…に"]);
    }
}
