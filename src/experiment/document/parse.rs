//! Parses TOML into nodes, and explains the usual slips of syntax.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use unicode_normalization::UnicodeNormalization;

use super::{Node, Toml};
use crate::input::{Place, Problem, Source};

/// Enough for an axis that lists a value for every cell of the largest grid.
const MAX_TOKENS: usize = 4_000_000;

impl Node {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Problem> {
        check_length(source)?;
        let table =
            DeTable::parse(source.text()).map_err(|error| explain_syntax(source, &error))?;
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        Converter { source, offset: 0 }.node("the file".into(), source.place(0..0), &root)
    }

    /// Reads `key=value` from the command line, where text needs no quotes.
    pub fn parse_setting(setting: &str) -> Result<Self, Problem> {
        let source = Source::new("--set", setting);
        let Some((key, value)) = source.text().split_once('=') else {
            let problem =
                source.place_of(source.text()).problem("expected a parameter, `=` and a value");
            return Err(problem
                .help("write it like `--set PATH=VALUE`; `playlab games GAME` lists the paths"));
        };
        let (key, value) = (key.trim(), value.trim());
        let (key_place, place) = (source.place_of(key), source.place_of(value));
        let Ok(parsed) = DeValue::parse(value) else {
            return Ok(Self {
                key: key.into(),
                key_place,
                place,
                toml: Toml::Text(value.to_owned()),
            });
        };
        Converter { source: &source, offset: place.start() }.node(key.into(), key_place, &parsed)
    }

    /// Parses a value that is written inside a string. All its nodes point at `place`.
    pub fn parse_within(text: &str, key: &str, place: &Place) -> Option<Self> {
        let converter = Converter { source: &Source::new("", text), offset: 0 };
        Some(
            converter
                .node(key.into(), place.clone(), &DeValue::parse(text).ok()?)
                .ok()?
                .placed_at(place),
        )
    }

    fn placed_at(self, place: &Place) -> Self {
        let all = |nodes: Vec<Self>| nodes.into_iter().map(|node| node.placed_at(place)).collect();
        let toml = match self.toml {
            Toml::List(items) => Toml::List(all(items)),
            Toml::Table(entries) => Toml::Table(all(entries)),
            toml => toml,
        };
        Self { key: self.key, key_place: place.clone(), place: place.clone(), toml }
    }
}

/// Refuses a huge file before it is parsed, which takes about a hundred bytes of memory for each
/// token.
fn check_length(source: &Arc<Source>) -> Result<(), Problem> {
    let Some(token) = toml_parser::Source::new(source.text()).lex().nth(MAX_TOKENS) else {
        return Ok(());
    };
    let place = source.place(token.span().start()..token.span().end());
    let problem =
        place.problem(format!("the file has more than {MAX_TOKENS} keys, values and signs"));
    Err(problem.help("write a long axis as a range, or split the file into several experiments"))
}

struct Converter<'a> {
    source: &'a Arc<Source>,
    /// Where in the source the parsed text began.
    offset: usize,
}

impl Converter<'_> {
    fn node(
        &self,
        key: Arc<str>,
        key_place: Place,
        value: &Spanned<DeValue<'_>>,
    ) -> Result<Node, Problem> {
        let place = self.place(value);
        let refuse = |fault: &str, cure: &str| place.problem(format!("`{key}` {fault}")).help(cure);
        let toml = match value.get_ref() {
            DeValue::Boolean(flag) => Toml::Flag(*flag),
            DeValue::String(text) => Toml::Text(text.to_string()),
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix())
                .map(Toml::Whole)
                .map_err(|_| {
                    refuse(
                        "is too large for TOML",
                        "whole numbers end at 2^63 - 1; where more is allowed, put it in quotes",
                    )
                })?,
            DeValue::Float(number) => match number.as_str().parse::<f64>() {
                // Adding zero turns −0 into 0.
                Ok(number) if number.is_finite() => Toml::Number(number + 0.0),
                _ => return Err(refuse("must be a finite number", "write a number such as 0.5")),
            },
            DeValue::Datetime(_) => {
                return Err(refuse(
                    "cannot be a date or a time",
                    "if it is text, put it in quotes",
                ));
            }
            DeValue::Array(items) => {
                let items =
                    items.iter().map(|item| self.node(key.clone(), key_place.clone(), item));
                Toml::List(items.collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => {
                let entries = table.iter().map(|(key, value)| {
                    self.node(key.get_ref().as_ref().into(), self.place(key), value)
                });
                Toml::Table(entries.collect::<Result<_, _>>()?)
            }
        };
        Ok(Node { key, key_place, place, toml })
    }

    fn place<T>(&self, spanned: &Spanned<T>) -> Place {
        let span = spanned.span();
        self.source.place(self.offset + span.start..self.offset + span.end)
    }
}

fn explain_syntax(source: &Arc<Source>, error: &toml::de::Error) -> Problem {
    let place = source.place(error.span().unwrap_or(0..0));
    let cure = cause(place.whole_line(), error.message()).unwrap_or_else(|| {
        "each line is `key = value` or a `[table]` header; text goes in \"quotes\"".to_owned()
    });
    place.problem(format!("this is not valid TOML: {}", error.message())).help(cure)
}

fn cause(line: &str, message: &str) -> Option<String> {
    if message.contains("duplicate") {
        return Some(
            "a key or a table may be given only once; remove one, or merge the two".to_owned(),
        );
    }
    if message.contains("escape") || message.contains("unicode") {
        return Some(
            "a backslash starts an escape; write a path with / or in 'single quotes'".to_owned(),
        );
    }
    let bare = outside_strings(line);
    if let Some(quote) = bare.iter().find(|c| "“”‘’„«»「」".contains(**c)) {
        return Some(format!("`{quote}` is a curly quote; use a straight one, \""));
    }
    if let Some(odd) = bare.iter().find_map(|&c| look_alike(c)) {
        return Some(odd);
    }
    let decimal_comma =
        |three: &[char]| three[0].is_ascii_digit() && three[1] == ',' && three[2].is_ascii_digit();
    if bare.windows(3).any(decimal_comma) {
        return Some("a number has no comma: write decimals with a point (0.3) and thousands with `_` (10_000)".to_owned());
    }
    if bare.contains(&'%') {
        return Some("write a share as a fraction of 1: 0.05 for 5%".to_owned());
    }
    let bare_point = |two: &[char]| matches!(two, [' ' | '=' | '[' | '-', '.']);
    bare.windows(2)
        .any(bare_point)
        .then(|| "a decimal needs a digit before its point: 0.5".to_owned())
}

fn look_alike(c: char) -> Option<String> {
    let plain: String = match c {
        '−' | '–' | '—' => "-".to_owned(),
        _ => c.nfkc().collect(),
    };
    let kind = if matches!(c, '\u{3000}' | '\u{ff01}'..='\u{ff5e}') {
        "full-width"
    } else {
        "typographic"
    };
    let code = u32::from(c);
    match plain.as_str() {
        _ if c.is_ascii() || !plain.is_ascii() => None,
        " " => Some(format!("the line has a {kind} space (U+{code:04X}); type an ordinary one")),
        _ => Some(format!("`{c}` is a {kind} character; type `{plain}`")),
    }
}

/// The characters of a line that are in neither a string nor a comment.
fn outside_strings(line: &str) -> Vec<char> {
    let mut quote = None;
    let mut bare = Vec::new();
    for c in line.chars() {
        match (quote, c) {
            (None, '#') => break,
            (None, '"' | '\'') => quote = Some(c),
            (None, _) => bare.push(c),
            (Some(open), _) if open == c => quote = None,
            (Some(_), _) => {}
        }
    }
    bare
}
