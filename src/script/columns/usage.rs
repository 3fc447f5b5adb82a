//! Refuses columns that a script would misread. In Luau every string and every number is truthy, so
//! `if card.rare` holds for a card whose cell says `No` or `0`.

use itertools::Itertools;

use super::mentions::{FieldUsage, Mention, Tokens};
use crate::game::{Cards, Value};
use crate::input::{Place, Problem};
use crate::script::program::Program;

/// Yes and no in lower case: as people type them, and as spreadsheets in other languages save TRUE
/// and FALSE.
const YES: &str = "yes y true t on x ✓ ✔ ✅ ☑ ja j oui o si sí sì sim tak да はい 是 ○ \
    wahr vrai verdadero verdadeiro vero waar sant sann sand tosi prawda pravda igaz истина";
const NO: &str = "no n false f off ✗ ✘ ❌ ☐ nein non nee nej nei não nie нет いいえ 否 × \
    falsch faux falso onwaar falskt usann falsk epätosi fałsz nepravda hamis ложь";
/// What people write in a cell that has no value.
const NOTHING: &str = "- – — none n/a null nil";

/// One of a column's distinct values, with the first row that has it.
struct DistinctValue<'a> {
    value: &'a Value,
    place: &'a Place,
}

/// Refuses a script that reads a column of dates, or that would misread a column of yes and no.
pub fn check_usage(cards: &Cards, script: &Program) -> Result<(), Problem> {
    let tokens = Tokens::new(script.sources().map(|source| source.text()));
    for (column, name) in cards.header.iter().enumerate() {
        let entries = cards.rows.iter().zip(&*cards.places);
        let entries = entries
            .filter_map(|(row, place)| Some(DistinctValue { value: row[column].as_ref()?, place }));
        let entries = entries.unique_by(|entry| entry.value).collect_vec();
        let date = cards.first_dates[column].as_ref();
        if date.is_none() && entries.iter().all(|entry| entry.answer().is_none()) {
            continue;
        }
        let mentions = tokens.mentions(name);
        let Some(read) = mentions.iter().find(|mention| mention.usage != FieldUsage::Assignment)
        else {
            continue;
        };
        if let Some(place) = date {
            return Err(place
                .problem(format!(
                    "the column `{name}` has a date, which a spreadsheet makes of `1/2` or `3-4`"
                ))
                .help("format the column as text, and type the value again")
                .help(format!("the script reads it at {}", script.place_of(read.name))));
        }
        let column =
            ReadColumn { name, entries, mentions: &mentions, read, tokens: &tokens, script };
        column.check_tests()?;
        column.check_comparisons()?;
        column.check_words()?;
    }
    Ok(())
}

fn is_among(words: &str, text: &str) -> bool {
    words.split_whitespace().contains(&*text.to_lowercase())
}

/// Whether a text says yes or no, if it says either.
fn answer(text: &str) -> Option<bool> {
    if is_among(YES, text) {
        Some(true)
    } else {
        (is_among(NO, text) || is_among(NOTHING, text)).then_some(false)
    }
}

impl DistinctValue<'_> {
    fn answer(&self) -> Option<bool> {
        match *self.value {
            Value::Number(0.0) => Some(false),
            Value::Number(1.0) => Some(true),
            _ => self.value.flag().or_else(|| answer(self.value.text()?)),
        }
    }

    fn text(&self) -> String {
        self.value.text().map_or_else(|| self.value.to_string(), str::to_owned)
    }
}

/// A column that the script reads.
struct ReadColumn<'a> {
    name: &'a str,
    entries: Vec<DistinctValue<'a>>,
    mentions: &'a [Mention<'a>],
    /// The first mention that reads the column, and does not assign to it.
    read: &'a Mention<'a>,
    tokens: &'a Tokens<'a>,
    script: &'a Program,
}

impl ReadColumn<'_> {
    fn is_yes_or_no(&self) -> bool {
        self.entries.iter().all(|entry| entry.answer().is_some())
    }

    fn has_usage(&self, usage: FieldUsage<'_>) -> bool {
        self.mentions.iter().any(|mention| mention.usage == usage)
    }

    /// Refuses a column that is only ever tested for truth, yet has a "no" that is truthy in Luau.
    fn check_tests(&self) -> Result<(), Problem> {
        let is_false_no = |entry: &&DistinctValue<'_>| {
            // Among other values, 0 is a number, and N may be north.
            let is_ambiguous = || entry.text().len() == 1 && entry.text() != "-";
            entry.answer() == Some(false)
                && entry.value.flag().is_none()
                && (!is_ambiguous() || self.is_yes_or_no())
        };
        let Some(no) = self.entries.iter().find(is_false_no) else { return Ok(()) };
        let is_converted = self.tokens.conversions().any(|value| match no.value.text() {
            Some(_) => !matches!(value, "true" | "false" | "nil") && answer(value).is_some(),
            None => matches!(value, "0" | "1"),
        });
        if is_converted || self.mentions.iter().any(|mention| mention.usage != FieldUsage::Test) {
            return Ok(());
        }
        Err(self.always_true(no))
    }

    /// Refuses a comparison with a yes or a no that the list spells in another way.
    fn check_comparisons(&self) -> Result<(), Problem> {
        if !self.is_yes_or_no() || self.has_usage(FieldUsage::Assignment) {
            return Ok(());
        }
        let comparisons = self.mentions.iter().filter_map(|mention| match mention.usage {
            FieldUsage::Comparison(case, word) => Some((mention, case, word)),
            _ => None,
        });
        for entry in &self.entries {
            let mut alike =
                comparisons.clone().filter(|&(.., word)| answer(word) == entry.answer()).peekable();
            let Some(&(mention, _, word)) = alike.peek() else { continue };
            if !alike.any(|(_, case, word)| {
                entry.value.text().is_some_and(|text| case.apply(text) == word)
            }) {
                let fault = format!(
                    "the column `{}` is compared with \"{word}\", which `{}` never matches",
                    self.name,
                    entry.text()
                );
                let cure = match entry.value {
                    Value::Text(_) => {
                        "spell it in one way throughout the script and the list, capitals too"
                            .to_owned()
                    }
                    value => format!("compare it with {value}, with no quotes"),
                };
                return Err(self.problem(mention, entry, fault).help(cure));
            }
        }
        Ok(())
    }

    /// Refuses a column of yes and no, unless the script spells out every "yes" in it or every
    /// "no".
    fn check_words(&self) -> Result<(), Problem> {
        let has_yes = self
            .entries
            .iter()
            .any(|entry| entry.value.text().is_some_and(|text| is_among(YES, text)));
        let is_no = |text: &str| is_among(NO, text) || has_yes && is_among(NOTHING, text);
        let no = self.entries.iter().find(|entry| entry.value.text().is_some_and(is_no));
        let Some(no) = no.filter(|_| self.is_yes_or_no() && !self.has_usage(FieldUsage::Parsing))
        else {
            return Ok(());
        };
        let words = self.tokens.words().filter(|word| answer(word).is_some()).collect_vec();
        let cases = self.tokens.cases();
        let is_known = |text: &str| cases.iter().any(|case| words.contains(&&*case.apply(text)));
        let knows_all = |side: bool| {
            let mut entries =
                self.entries.iter().filter(|entry| entry.answer() == Some(side)).peekable();
            match entries.peek() {
                Some(_) => entries.all(|entry| entry.value.text().is_some_and(is_known)),
                None => words.iter().any(|word| {
                    answer(word) == Some(side) && (word.len() > 1 || no.text().len() == 1)
                }),
            }
        };
        if knows_all(true) || knows_all(false) { Ok(()) } else { Err(self.always_true(no)) }
    }

    fn always_true(&self, no: &DistinctValue<'_>) -> Problem {
        let fault =
            format!("the column `{}` has `{}`, which Luau counts as true", self.name, no.text());
        let cure = format!(
            "write TRUE and FALSE in that column, or compare it, as in `~= {}`",
            no.value.toml()
        );
        self.problem(self.read, no, fault).help(cure)
    }

    fn problem(&self, mention: &Mention<'_>, entry: &DistinctValue<'_>, fault: String) -> Problem {
        self.script
            .place_of(mention.name)
            .problem(fault)
            .help(format!("that cell is at {}", entry.place))
    }
}
