//! The grammar of formulas.

use std::ops::Range;

use winnow::ascii::{float, multispace0};
use winnow::combinator::{
    Infix, Prefix, alt, cut_err, delimited, eof, expression, fail, opt, peek, preceded, separated,
    terminated,
};
use winnow::error::{ContextError, ErrMode};
use winnow::prelude::*;
use winnow::stream::{LocatingSlice, Location};
use winnow::token::{one_of, take_till, take_while};

use super::operator::FUNCTIONS;
use super::operator::Operator::{self, *};
use super::{Formula, Name, StackOp, Type, text_code};
use crate::input::{Place, Problem, choose_from};

/// These two limits bound the parser's recursion.
const MAX_BYTES: usize = 2000;
const MAX_BRACKETS: usize = 40;

type Text<'a> = LocatingSlice<&'a str>;
/// The context of an error says what was expected.
type SyntaxError = ErrMode<ContextError<&'static str>>;
/// Words in postfix order, each with its bytes in the formula.
type Postfix<'a> = Vec<(Word<'a>, Range<usize>)>;

#[derive(Clone)]
enum Word<'a> {
    Constant(f64, Type),
    Name(&'a str),
    Call(&'a str, usize),
    Operator(Operator),
    /// Closes a bracket, which tells `(a < b) == c` from `a < b == c`.
    Bracket,
}

impl Formula {
    /// Parses `text`, a string that is quoted at `place`.
    pub fn parse(text: &str, place: &Place) -> Result<Self, Problem> {
        if text.len() > MAX_BYTES {
            let message = format!("a formula may be at most {MAX_BYTES} bytes long");
            return Err(place.problem(message).help("split it into smaller ones"));
        }
        let depths = text.chars().scan(0, |depth: &mut usize, c| {
            *depth = (*depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
            Some(*depth)
        });
        if depths.max() > Some(MAX_BRACKETS) {
            let message = format!("brackets may be nested at most {MAX_BRACKETS} deep");
            return Err(place.problem(message).help("split the formula into smaller ones"));
        }
        let words = terminated(formula, eof.context("an operator or the end of the formula"))
            .parse(Text::new(text))
            .map_err(|error| {
                let expected = error.inner().context().next().copied().unwrap_or("a value");
                let problem =
                    place.within(text, error.char_span()).problem(format!("expected {expected}"));
                problem.help(hint(&text[error.offset()..]))
            })?;
        assemble(words, text, place)
    }
}

fn hint(rest: &str) -> &'static str {
    match rest.chars().next() {
        Some('=') => "write `==` to compare, or `<=`, `>=`, `!=`",
        Some(',') => "write decimals with a point, as in 0.3",
        _ => "a formula is like `2 * a < b and max(a, b) >= 10`",
    }
}

/// Resolves names and functions.
fn assemble(words: Postfix<'_>, text: &str, place: &Place) -> Result<Formula, Problem> {
    let mut formula = Formula { text: text.to_owned(), ops: Vec::new(), names: Vec::new() };
    for (word, bytes) in words {
        let place = place.within(text, bytes);
        match word {
            Word::Constant(value, _) if value.is_infinite() => {
                return Err(place.problem("this number is too large").help("numbers end at 1e308"));
            }
            Word::Constant(value, constant) => {
                formula.ops.push((StackOp::Constant(value, constant), place))
            }
            Word::Name(name) => {
                let known = formula.names.iter().position(|known| known.text == name);
                formula
                    .ops
                    .push((StackOp::Load(known.unwrap_or(formula.names.len())), place.clone()));
                if known.is_none() {
                    formula.names.push(Name { text: name.to_owned(), place });
                }
            }
            Word::Call(name, operands) => {
                let operator = function(name, operands).map_err(|problem| problem.at(&place))?;
                let ops = (operator.arity()..=operands)
                    .map(|_| (StackOp::Apply(operator), place.clone()));
                formula.ops.extend(ops);
            }
            Word::Operator(operator) => formula.ops.push((StackOp::Apply(operator), place)),
            Word::Bracket => {}
        }
    }
    Ok(formula)
}

fn function(name: &str, operands: usize) -> Result<Operator, Problem> {
    let Some(&(_, operator)) = FUNCTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
    else {
        let names = FUNCTIONS.map(|(known, _)| known);
        return Err(
            Problem::new(format!("unknown function `{name}`")).help(choose_from(name, &names))
        );
    };
    let arity = operator.arity();
    if operands == arity || (operands > arity && operator.chains()) {
        return Ok(operator);
    }
    let more = if operator.chains() { " or more" } else { "" };
    Err(Problem::new(format!("`{name}` cannot take {operands} values"))
        .help(format!("give it {arity}{more}")))
}

/// winnow's operators take plain functions, so each needs its own.
macro_rules! infix {
    ($associativity:ident, $power:literal, $operator:ident) => {
        Infix::$associativity($power, |_, left, right| join(left, right, $operator))
    };
}

fn formula<'a>(input: &mut Text<'a>) -> Result<Postfix<'a>, SyntaxError> {
    let prefix = alt((
        '-'.value(Prefix(11, |_, operand| Ok(append(operand, Negate)))),
        '+'.value(Prefix(11, |_, operand| Ok(operand))),
        alt((keyword("not"), "!")).value(Prefix(5, |_, operand| Ok(append(operand, Not)))),
    ));
    let logic = alt((
        alt((keyword("or"), "||")).value(infix!(Left, 1, Or)),
        alt((keyword("and"), "&&")).value(infix!(Left, 3, And)),
    ));
    let comparison = alt((
        "<=".value(infix!(Left, 7, AtMost)),
        ">=".value(infix!(Left, 7, AtLeast)),
        "==".value(infix!(Left, 7, Equal)),
        "!=".value(infix!(Left, 7, Unequal)),
        '<'.value(infix!(Left, 7, Less)),
        '>'.value(infix!(Left, 7, Greater)),
    ));
    let arithmetic = alt((
        alt(("^", "**")).value(infix!(Right, 13, Power)),
        '+'.value(infix!(Left, 9, Add)),
        '-'.value(infix!(Left, 9, Subtract)),
        '*'.value(infix!(Left, 10, Multiply)),
        '/'.value(infix!(Left, 10, Divide)),
        '%'.value(infix!(Left, 10, Remainder)),
    ));
    let prefix = preceded(multispace0, prefix);
    expression(delimited(multispace0, operand, multispace0))
        .prefix(prefix)
        .infix(alt((logic, comparison, arithmetic)))
        .parse_next(input)
}

fn join<'a>(
    mut left: Postfix<'a>,
    right: Postfix<'a>,
    operator: Operator,
) -> Result<Postfix<'a>, SyntaxError> {
    // `1 < a < 3` would compare a truth with 3, and always hold.
    if operator.compares()
        && matches!(left.last(), Some((Word::Operator(last), _)) if last.compares())
    {
        let mut error = ContextError::new();
        error.push("`and` between two comparisons, as in `1 < a and a < 3`");
        return Err(ErrMode::Cut(error));
    }
    left.extend(right);
    Ok(append(left, operator))
}

/// The operator's place is that of all its operands.
fn append(mut operands: Postfix<'_>, operator: Operator) -> Postfix<'_> {
    let start = operands.iter().map(|(_, bytes)| bytes.start).min().unwrap_or(0);
    let end = operands.iter().map(|(_, bytes)| bytes.end).max().unwrap_or(0);
    operands.push((Word::Operator(operator), start..end));
    operands
}

fn operand<'a>(input: &mut Text<'a>) -> Result<Postfix<'a>, SyntaxError> {
    let start = input.current_token_start();
    let bracket = delimited('(', cut_err(formula), cut_err(')').context("`)`"))
        .map(|words| (words, Word::Bracket));
    let constant = alt((number, quoted('"'), quoted('\''))).map(|word| (Vec::new(), word));
    let (mut words, last) = alt((bracket, constant, name_or_call)).parse_next(input)?;
    words.push((last, start..input.current_token_start()));
    Ok(words)
}

fn number<'a>(input: &mut Text<'a>) -> Result<Word<'a>, SyntaxError> {
    let value: f64 = preceded(peek(one_of(('0'..='9', '.'))), float).parse_next(input)?;
    Ok(Word::Constant(value, if value.fract() == 0.0 { Type::Whole } else { Type::Real }))
}

fn quoted<'a>(quote: char) -> impl Parser<Text<'a>, Word<'a>, SyntaxError> {
    delimited(quote, take_till(0.., quote), cut_err(quote).context("a closing quote"))
        .map(|text| Word::Constant(text_code(text), Type::Text))
}

fn name_or_call<'a>(input: &mut Text<'a>) -> Result<(Postfix<'a>, Word<'a>), SyntaxError> {
    let name = name.parse_next(input)?;
    let word = match name.to_ascii_lowercase().as_str() {
        "not" | "and" | "or" => return fail.parse_next(input),
        "true" => Word::Constant(1.0, Type::Truth),
        "false" => Word::Constant(0.0, Type::Truth),
        // `null` has the narrowest type, so that `if(cleared, pairs, null)` takes the type of
        // `pairs`.
        "null" => Word::Constant(f64::NAN, Type::Truth),
        _ => Word::Name(name),
    };
    let list =
        terminated(separated(1.., cut_err(formula), ','), cut_err(')').context("`,` or `)`"));
    let operands: Option<Vec<Postfix<'a>>> =
        opt(preceded((multispace0, '('), list)).parse_next(input)?;
    Ok(match operands {
        Some(operands) => (operands.concat(), Word::Call(name, operands.len())),
        None => (Vec::new(), word),
    })
}

fn name<'a>(input: &mut Text<'a>) -> Result<&'a str, SyntaxError> {
    let first = one_of(|c: char| c.is_alphabetic() || c == '_');
    (first, take_while(0.., |c: char| c.is_alphanumeric() || c == '_' || c == '.'))
        .take()
        .parse_next(input)
}

fn keyword<'a>(word: &'static str) -> impl Parser<Text<'a>, &'a str, SyntaxError> {
    name.verify(move |name: &str| name.eq_ignore_ascii_case(word))
}
