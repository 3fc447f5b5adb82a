//! Bytes to text, in the encodings that editors and spreadsheets save.

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The text, with `\n` for every line ending. An error holds the text before the first bad byte.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(bytes), 0));
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    let (result, _) = decoder.decode_to_string_without_replacement(&bytes[mark..], &mut text, true);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    match result {
        DecoderResult::InputEmpty => Ok(text),
        _ => Err(text),
    }
}

/// Every format read here begins with an ASCII character, which UTF-16 pads with a zero byte.
fn unmarked(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, ..] => UTF_16BE,
        _ => UTF_8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
        };
        for text in ["a\n上海\n", "\u{feff}a\r\n上海\r\n", "a\r上海\r"] {
            for bytes in [text.into(), utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)]
            {
                assert_eq!(decode(&bytes).unwrap(), "a\n上海\n");
            }
        }
    }

    #[test]
    fn a_legacy_encoding_is_refused_where_it_goes_wrong() {
        assert_eq!(decode(b"one\ncaf\xe9 noir").unwrap_err(), "one\ncaf");
    }
}
