//! What a computation finds.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::{Fault, FindingsTable, MetricKey};

/// The result of a [`Computation`](super::Computation).
///
/// ```
/// use playlab::game::{Answer, Quantity};
///
/// // The first metric is a third, and the second has no value in this cell.
/// let answer = Answer::new([Some(Quantity::ratio(1, 3)), None]);
/// assert_ne!(answer, Answer::unsolved("The budget ran out; raise `budget`."));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// One for each metric; empty if the cell is unsolved.
    pub(crate) quantities: Vec<Option<Quantity>>,
    /// The metrics that are means over only some games, such as those that end.
    pub(crate) conditional: Vec<usize>,
    /// The mean of each key that has one.
    pub(crate) by_key: Vec<(MetricKey, f64)>,
    /// Sentences for the report: how the answer was reached, or why it was not.
    pub(crate) notes: Vec<String>,
    pub(crate) moves: Vec<MoveValue>,
    /// The names of the moves of a best line.
    pub(crate) line: Vec<String>,
    /// The answer in a sentence.
    pub(crate) conclusion: Option<String>,
    pub(crate) tables: Vec<FindingsTable>,
    pub(crate) strategy: Vec<StrategyRow>,
    /// A forced win or draw, as a fault of the rules.
    pub(crate) proof: Option<Fault>,
}

/// The names of the moves of a game in which both sides play perfectly.
pub struct BestLine<'a>(pub &'a [String]);

/// How often best play takes an option in one situation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StrategyRow {
    /// Counted from 1.
    pub player: usize,
    pub situation: String,
    pub option: String,
    pub probability: f64,
    /// The player's score if best play follows the option. Known only where nothing is hidden.
    pub value: Option<f64>,
}

/// The value of an opening move, for the player who makes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveValue {
    pub name: String,
    pub value: Option<i32>,
    pub remoteness: Option<u32>,
}

impl Answer {
    /// A quantity for each metric, or `None` for one that has no value.
    pub fn new(quantities: impl IntoIterator<Item = impl Into<Option<Quantity>>>) -> Self {
        Self { quantities: quantities.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// No answer within the budget. `why` says what ran out, and what to do about it.
    pub fn unsolved(why: impl Into<String>) -> Self {
        Self::default().note(why)
    }

    /// Adds a sentence for the report.
    #[must_use]
    pub(crate) fn note(mut self, sentence: impl Into<String>) -> Self {
        self.notes.push(sentence.into());
        self
    }

    pub(crate) fn best_line(&self) -> BestLine<'_> {
        BestLine(&self.line)
    }

    pub(crate) fn is_solved(&self) -> bool {
        !self.quantities.is_empty()
    }

    pub(crate) fn quantity(&self, metric: usize) -> Option<&Quantity> {
        self.quantities.get(metric)?.as_ref()
    }
}

/// A computed number: a [whole number](Self::whole), a [fraction](Self::ratio) or a float.
///
/// ```
/// use playlab::game::Quantity;
///
/// assert_eq!(Quantity::ratio(6, 3), Quantity::whole(2));
/// // Reports print a fraction as one, so a fraction differs from the float nearest to it.
/// assert_ne!(Quantity::ratio(1, 2), Quantity::Float(0.5));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Quantity {
    /// Known as a fraction. Other crates build one with [`Self::whole`] or [`Self::ratio`], so its
    /// representation is free to change.
    #[doc(hidden)]
    #[non_exhaustive]
    Exact(BigRational),
    /// Known to floating-point precision.
    Float(f64),
}

impl Quantity {
    /// A whole number, from a primitive integer or from one of `num-bigint`.
    pub fn whole(number: impl Into<BigInt>) -> Self {
        Self::Exact(BigRational::from_integer(number.into()))
    }

    /// A fraction. The denominator must not be 0.
    pub fn ratio(numerator: impl Into<BigInt>, denominator: impl Into<BigInt>) -> Self {
        Self::Exact(BigRational::new(numerator.into(), denominator.into()))
    }

    /// The nearest float.
    pub(crate) fn to_f64(&self) -> f64 {
        match self {
            Self::Exact(fraction) => fraction.to_f64().unwrap_or(f64::NAN),
            Self::Float(number) => *number,
        }
    }

    /// The difference, rounded only once where both are fractions.
    pub(crate) fn minus(&self, other: &Self) -> f64 {
        match (self, other) {
            (Self::Exact(ours), Self::Exact(theirs)) => Self::Exact(ours - theirs).to_f64(),
            _ => self.to_f64() - other.to_f64(),
        }
    }
}
