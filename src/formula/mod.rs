//! The formula language of `where`, `[metrics]` and policies.
//!
//! Every value is an `f64`: a truth is 0 or 1, a text is a code, and a missing value is NaN.

mod analyse;
mod compile;
mod evaluate;
mod memo;
mod operator;
mod parse;
#[cfg(test)]
mod tests;

pub use compile::{LANES, Machine, Program};
pub use evaluate::{Evaluated, Input};
use operator::Operator;

use crate::decimal;
use crate::input::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Truth,
    Whole,
    Real,
    Text,
}

/// A name that a formula reads, and where it first does so.
#[derive(Debug)]
pub struct Name {
    pub text: String,
    pub place: Place,
}

#[derive(Debug)]
enum StackOp {
    Constant(f64, Type),
    /// An index into the formula's names.
    Load(usize),
    Apply(Operator),
}

/// A parsed formula: operations for a stack machine, in postfix order.
#[derive(Debug)]
pub struct Formula {
    text: String,
    ops: Vec<(StackOp, Place)>,
    names: Vec<Name>,
}

impl Formula {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The names that the formula reads. Their types and inputs are given in this order.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// Each quoted text that is compared directly with a name: the name's index, the text's code and its place.
    pub fn compared_texts(&self) -> impl Iterator<Item = (usize, f64, &Place)> {
        self.ops.windows(3).filter_map(|ops| match ops {
            [
                (StackOp::Load(name), _),
                (StackOp::Constant(code, Type::Text), place),
                (StackOp::Apply(operator), _),
            ]
            | [
                (StackOp::Constant(code, Type::Text), place),
                (StackOp::Load(name), _),
                (StackOp::Apply(operator), _),
            ] if matches!(operator, Operator::Equal | Operator::Unequal) => {
                Some((*name, *code, place))
            }
            _ => None,
        })
    }
}

/// The number that stands for `text`, whatever its letter case.
pub fn text_code(text: &str) -> f64 {
    decimal::of_hash(&blake3::hash(text.to_lowercase().as_bytes()))
}
