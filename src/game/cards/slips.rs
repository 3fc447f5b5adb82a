//! Warnings about a card list that can be read, but probably does not say what its author meant.

use std::collections::HashMap;

use itertools::chain;
use unicode_normalization::UnicodeNormalization;

use super::list::Cards;
use crate::game::value::Value;
use crate::input::{Place, Problem};

/// What people and programs write where a column has no number, in lower case.
const NO_NUMBER: [&str; 6] = ["n/a", "na", "null", "nil", "inf", "infinity"];
/// Shorter texts are codes, in which capitals often count: `K` and `k` are the two kings of chess.
const MIN_WORD_LETTERS: usize = 3;

/// At most one warning for each column, so that a long list does not flood the terminal.
pub fn slips(cards: &Cards, header: &Place) -> Vec<Problem> {
    let no_cards = cards.rows.is_empty().then(|| {
        header.problem("the list has no rows below its header").help("add a row for each card")
    });
    let in_column = |column| word_for_no_number(cards, column).or_else(|| respelt(cards, column));
    chain(no_cards, (0..cards.header.len()).filter_map(in_column)).collect()
}

fn texts(cards: &Cards, column: usize) -> impl Iterator<Item = (&str, &Place)> {
    let rows = cards.rows.iter().zip(&*cards.places);
    rows.filter_map(move |(row, place)| Some((row[column].as_ref()?.text()?, place)))
}

fn word_for_no_number(cards: &Cards, column: usize) -> Option<Problem> {
    cards.rows.iter().find(|row| matches!(row[column], Some(Value::Number(_))))?;
    let (text, place) =
        texts(cards, column).find(|(text, _)| NO_NUMBER.contains(&&*text.to_lowercase()))?;
    let name = &cards.header[column];
    let slip = format!("`{text}` in the column `{name}` stands among numbers, and is read as text");
    Some(place.problem(slip).help("write a number, or empty the cell"))
}

/// Finds a word that differs from one above it only in its capitals, its width or a full stop.
fn respelt(cards: &Cards, column: usize) -> Option<Problem> {
    let mut first_spellings = HashMap::new();
    texts(cards, column).find_map(|(text, place)| {
        let plain = text.nfkc().collect::<String>().trim_end_matches('.').to_lowercase();
        let is_word = plain.chars().filter(|c| c.is_alphabetic()).count() >= MIN_WORD_LETTERS;
        let first = *first_spellings.entry(plain).or_insert(text);
        (is_word && first != text).then(|| {
            let name = &cards.header[column];
            let slip = format!("the column `{name}` has `{text}` here, and `{first}` above");
            place.problem(slip).help("a script tells them apart; if they are one, spell them alike")
        })
    })
}
