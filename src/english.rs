//! Counts, lists and sentences in English.

use std::fmt::Display;

use itertools::Itertools;

/// A whole number with commas between its thousands.
pub fn count(count: impl ToString) -> String {
    group(&count.to_string())
}

/// Such as `1 cell` or `2,000 cells`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A clause with a capital and a full stop.
pub fn sentence(clause: &str) -> String {
    capitalised(clause) + "."
}

pub fn capitalised(text: &str) -> String {
    // A symbol, such as `β` or `p`, means something else as a capital.
    match text.as_bytes() {
        [first, second, ..]
            if first.is_ascii() && second.is_ascii_alphabetic() || text.starts_with("a ") =>
        {
            text[..1].to_ascii_uppercase() + &text[1..]
        }
        _ => text.to_owned(),
    }
}

/// Such as `a, b and c`, for the `conjunction` "and".
pub fn listed(items: &[impl Display], conjunction: &str) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.iter().join(", "))
        }
        _ => items.iter().join(""),
    }
}

/// Puts commas between the thousands of a decimal number, and gives it a true minus sign.
pub fn group(number: &str) -> String {
    let (sign, unsigned) = number.strip_prefix('-').map_or(("", number), |rest| ("−", rest));
    let (whole, fraction) = unsigned.split_at(unsigned.find('.').unwrap_or(unsigned.len()));
    let thousands = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",");
    format!("{sign}{thousands}{fraction}")
}

/// Such as `the first player`, for a seat counted from 0.
pub fn nth_player(seat: usize) -> String {
    let ordinals = ["first", "second", "third", "fourth", "fifth", "sixth"];
    ordinals
        .get(seat)
        .map_or_else(|| format!("player {}", seat + 1), |nth| format!("the {nth} player"))
}

/// Text as it is, but a number from [`group`] as programs read it.
pub fn plain_number(text: &str) -> String {
    let plain = text.replace('−', "-").replace(',', "");
    let is_number = plain.parse::<f64>().is_ok() && (group(&plain) == text || !text.contains(','));
    if is_number { plain } else { text.to_owned() }
}

/// The text with a space for each line break or other control character.
pub fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ")
}
