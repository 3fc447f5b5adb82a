//! Finds where a script's source mentions a card's field, and guesses the use from the nearby
//! tokens.

use crate::game::column_key;

/// The tables whose fields are never a card's.
const NOT_CARDS: [&str; 6] = ["state", "params", "game", "math", "string", "table"];
/// The functions of the `string` library that look inside a string.
const PARSERS: [&str; 6] = ["sub", "find", "match", "gmatch", "gsub", "byte"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    /// A name, a keyword or a number.
    Word(&'a str),
    /// A string, without its quotes.
    Text(&'a str),
    Symbol(&'a str),
}

use Token::{Symbol, Text, Word};

/// One place where a script names a field.
pub struct Mention<'a> {
    /// The field's name, as a slice of the source, so that it gives a place.
    pub name: &'a str,
    pub usage: FieldUsage<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FieldUsage<'a> {
    /// As in `if card.rare then`.
    Test,
    /// A comparison with a string, as in `card.rare:lower() == "yes"`.
    Comparison(LetterCase, &'a str),
    /// As in `card.rare:sub(1, 1)`.
    Parsing,
    Assignment,
    Other,
}

/// How a string's letter case is changed before it is compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LetterCase {
    Kept,
    Lowered,
    Raised,
}

impl LetterCase {
    pub fn apply(self, text: &str) -> String {
        match self {
            Self::Kept => text.to_owned(),
            Self::Lowered => text.to_ascii_lowercase(),
            Self::Raised => text.to_ascii_uppercase(),
        }
    }
}

/// A script's tokens, without its comments.
pub struct Tokens<'a>(Vec<Token<'a>>);

impl<'a> Tokens<'a> {
    pub fn new(files: impl IntoIterator<Item = &'a str>) -> Self {
        let mut tokens = Vec::new();
        for mut rest in files.into_iter().map(str::trim_start) {
            while !rest.is_empty() {
                let (token, length) = first_token(rest);
                tokens.extend(token);
                rest = rest[length..].trim_start();
            }
        }
        Self(tokens)
    }

    /// The mentions of a card's column, as `card.rare`, `card["rare"]` or `has(card, "rare")`.
    pub fn mentions(&self, column: &str) -> Vec<Mention<'a>> {
        let key = column_key(column);
        let mention = |at: usize| {
            let (before, token, after) = (&self.0[..at], self.0[at], &self.0[at + 1..]);
            let (Word(name) | Text(name)) = token else { return None };
            (column_key(name) == key).then_some(())?;
            let usage = match (before, token, after) {
                ([.., Symbol("{" | ",")], Word(_), [Symbol("="), ..]) => FieldUsage::Assignment,
                ([.., Word(table), Symbol(".")], ..) if NOT_CARDS.contains(table) => return None,
                ([card @ .., Symbol(".")], Word(_), _) => usage(before_expression(card), after),
                ([card @ .., Symbol("[")], Text(_), [Symbol("]"), after @ ..]) => {
                    usage(before_expression(card), after)
                }
                (_, Word(_), _) | ([.., Symbol("==" | "~=")], ..) => return None,
                _ => FieldUsage::Other,
            };
            Some(Mention { name, usage })
        };
        (0..self.0.len()).filter_map(mention).collect()
    }

    /// The script's strings and its tables' keys.
    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        self.0.array_windows().filter_map(|tokens| match *tokens {
            [_, Text(word), _] | [Symbol("{" | ","), Word(word), Symbol("=")] => Some(word),
            _ => None,
        })
    }

    /// The literals that the script may test any cell against, in a loop that converts every
    /// column: as in `value == "No"`, `card[column]:lower() == "no"` or `{ No = false }`.
    pub fn conversions(&self) -> impl Iterator<Item = &'a str> {
        self.0.array_windows().filter_map(|tokens| match *tokens {
            [Symbol("."), Word(_), Symbol("==" | "~="), _] => None,
            [_, Word(_) | Symbol("]"), Symbol("==" | "~="), Text(value) | Word(value)]
            | [Symbol("("), Symbol(")"), Symbol("==" | "~="), Text(value)]
            | [_, Word(value), Symbol("="), Word("true" | "false")]
            | [Text(value), Symbol("]"), Symbol("="), Word("true" | "false")] => Some(value),
            _ => None,
        })
    }

    /// The ways in which the script may change a text's letter case.
    pub fn cases(&self) -> Vec<LetterCase> {
        let changes = [("lower", LetterCase::Lowered), ("upper", LetterCase::Raised)].into_iter();
        let used = changes.filter(|&(function, _)| self.0.contains(&Word(function)));
        used.map(|(_, case)| case).chain([LetterCase::Kept]).collect()
    }
}

/// Classifies the use of an expression from the tokens before and after it.
fn usage<'a>(before: &[Token<'a>], after: &[Token<'a>]) -> FieldUsage<'a> {
    let (case, before, after) = match (before, after) {
        (
            _,
            [Symbol(":"), Word(name @ ("lower" | "upper")), Symbol("("), Symbol(")"), after @ ..],
        ) => (Some(*name), before, after),
        (
            [
                before @ ..,
                Word("string"),
                Symbol("."),
                Word(name @ ("lower" | "upper")),
                Symbol("("),
            ],
            [Symbol(")"), after @ ..],
        ) => (Some(*name), before, after),
        _ => (None, before, after),
    };
    let case = case.map_or(LetterCase::Kept, |name| {
        if name == "lower" { LetterCase::Lowered } else { LetterCase::Raised }
    });
    match (before, after) {
        (_, [Symbol(":"), Word(name), ..]) | ([.., Word(name), Symbol("(")], _)
            if PARSERS.contains(name) =>
        {
            FieldUsage::Parsing
        }
        (_, [Symbol("==" | "~="), Text(text), ..]) | ([.., Text(text), Symbol("==" | "~=")], _) => {
            FieldUsage::Comparison(case, text)
        }
        (_, [Symbol("="), ..]) => FieldUsage::Assignment,
        (_, [Symbol("==" | "~="), Word("true" | "false"), ..])
        | ([.., Word("not")], _)
        | ([.., Word("if" | "elseif" | "while")], [Word("or"), ..])
        | (
            [
                ..,
                Word("if" | "elseif" | "while" | "and" | "or" | "return")
                | Symbol("(" | "=" | "{" | ","),
            ],
            [Word("then" | "do" | "and"), ..],
        ) => FieldUsage::Test,
        _ => FieldUsage::Other,
    }
}

/// `tokens` without the expression at their end, such as `params.cards[i + 1]` or `draw(deck)`.
fn before_expression<'t, 'a>(mut tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let mut depth = 0;
    while let Some((last, rest)) = tokens.split_last() {
        match last {
            Symbol(")" | "]") => depth += 1,
            Symbol("(" | "[") if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            Symbol("." | ":") => {}
            Word(_) if matches!(rest.last(), Some(Symbol("." | ":"))) => {}
            Word(_) => return rest,
            _ => break,
        }
        tokens = rest;
    }
    tokens
}

/// The token at the start of `source`, which is `None` for a comment, and its length in bytes.
fn first_token(source: &str) -> (Option<Token<'_>>, usize) {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    if let Some(comment) = source.strip_prefix("--") {
        let line = || comment.find('\n').unwrap_or(comment.len());
        (None, 2 + long_string(comment).map_or_else(line, |(_, length)| length))
    } else if let Some((text, length)) = long_string(source).or_else(|| short_string(source)) {
        (Some(Text(text)), length)
    } else if source.starts_with(is_in_word) {
        let length = source.find(|c| !is_in_word(c)).unwrap_or(source.len());
        (Some(Word(&source[..length])), length)
    } else {
        let pair = ["==", "~=", "<=", ">=", ".."].into_iter().find(|pair| source.starts_with(pair));
        let length = pair.map_or_else(|| source.ceil_char_boundary(1), str::len);
        (Some(Symbol(&source[..length])), length)
    }
}

/// The text and the whole length of a string such as `[==[text]==]` at the start of `source`.
fn long_string(source: &str) -> Option<(&str, usize)> {
    let opened = source.strip_prefix('[')?;
    let level = opened.len() - opened.trim_start_matches('=').len();
    let (text, _) =
        opened[level..].strip_prefix('[')?.split_once(&format!("]{}]", "=".repeat(level)))?;
    Some((text, text.len() + 2 * (level + 2)))
}

/// As [`long_string`], for a string in quotes. Expressions inside an interpolated string are only
/// printed, so they are not tokenised.
fn short_string(source: &str) -> Option<(&str, usize)> {
    let quote = source.chars().next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
    let mut is_escaped = false;
    let length = source[1..].find(|c: char| {
        let is_end = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_end
    })?;
    Some((&source[1..=length], length + 2))
}
