//! Measures text in the built-in font, so that a layout is the same on every machine.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

pub(super) const FAMILY: &str = "DejaVu Sans";

pub(super) static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the built-in font is valid"));

/// Whether the built-in font has the character.
pub fn is_built_in(c: char) -> bool {
    FACE.glyph_index(c).is_some()
}

/// The glyph of a character that stands alone. Accents and joined or right-to-left scripts do not.
pub(super) fn plain_glyph(c: char) -> Option<GlyphId> {
    let is_plain = matches!(c, ..'\u{300}' | '\u{370}'..'\u{483}' | '\u{48a}'..'\u{530}' | '\u{1e00}'..'\u{200b}' | '\u{2010}'..'\u{2c00}');
    FACE.glyph_index(c).filter(|_| is_plain)
}

/// In ems. A character that the font lacks is given a full em, as Chinese and Japanese take.
fn advance(c: char) -> f64 {
    match FACE.glyph_index(c).and_then(|glyph| FACE.glyph_hor_advance(glyph)) {
        Some(units) => f64::from(units) / f64::from(FACE.units_per_em()),
        None => c.width().unwrap_or(0).min(1) as f64,
    }
}

pub fn width(text: &str, size: f64) -> f64 {
    size * text.chars().map(advance).sum::<f64>()
}

pub fn widest(lines: impl IntoIterator<Item = impl AsRef<str>>, size: f64) -> f64 {
    lines.into_iter().map(|line| width(line.as_ref(), size)).fold(0.0, f64::max)
}

/// One line, with accents composed, and without the characters that XML cannot hold.
pub(super) fn printable(text: &str) -> String {
    text.nfc()
        .map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c })
        .collect()
}

/// Lines no wider than `room`, broken at spaces where there are any. Text that would need more
/// than `max_lines` loses its middle, since labels often differ only at one end.
pub fn wrap(text: &str, size: f64, room: f64, max_lines: usize) -> Vec<String> {
    let text = printable(text);
    let (mut lines, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let fits = fitting(rest.chars(), size, room).max(rest.ceil_char_boundary(1));
        if fits < rest.len() && lines.len() + 1 == max_lines {
            let half = (room - width("…", size)) / 2.0;
            let head = fitting(rest.chars(), size, half);
            let tail = fitting(rest.chars().rev(), size, half);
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

/// The bytes of as many of `chars` as fit.
fn fitting(chars: impl Iterator<Item = char>, size: f64, room: f64) -> usize {
    let mut used = 0.0;
    let fits = |&c: &char| {
        used += advance(c) * size;
        used <= room + 1e-9
    };
    chars.take_while(fits).map(char::len_utf8).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_and_never_overflow() {
        assert_eq!(wrap("one two\nthree", 10.0, 45.0, 3), ["one two", "three"]);
        assert_eq!(wrap("中央の牌を先に", 10.0, 30.0, 3), ["中央の", "牌を先", "に"]);
        assert_eq!(wrap("中央の牌を先に", 10.0, 30.0, 1), ["中…に"]);
    }
}
