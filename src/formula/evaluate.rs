//! Runs a formula a step at a time, each step over all rows.

use std::borrow::Cow;

use super::operator::Operator;
use super::{Formula, Step};
use crate::decimal;

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Constant(f64),
    Column(&'a [f64]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// Floating point, for values measured in trials.
    Binary,
    /// Exact on numbers as they were typed, and much slower.
    Decimal,
}

impl Formula {
    pub fn evaluate(&self, inputs: &[Input<'_>], rows: usize, arithmetic: Arithmetic) -> Vec<f64> {
        let mut stack: Vec<Cow<'_, [f64]>> = Vec::new();
        for (step, _) in &self.steps {
            let column = match *step {
                Step::Constant(value, _) => vec![value; rows].into(),
                Step::Load(name) => match inputs[name] {
                    Input::Constant(value) => vec![value; rows].into(),
                    Input::Column(column) => column.into(),
                },
                Step::Apply(operator) => {
                    let columns = stack.split_off(stack.len() - operator.arity());
                    let operands = |row: usize| {
                        [0, 1, 2].map(|i| columns.get(i).map_or(0.0, |column| column[row]))
                    };
                    (0..rows).map(|row| arithmetic.apply(operator, operands(row))).collect()
                }
            };
            stack.push(column);
        }
        stack.swap_remove(0).into_owned()
    }
}

impl Arithmetic {
    #[inline]
    fn apply(self, operator: Operator, operands: [f64; 3]) -> f64 {
        let exact = match self {
            Self::Decimal => in_decimal(operator, operands[0], operands[1]),
            Self::Binary => None,
        };
        exact.unwrap_or_else(|| operator.apply(operands))
    }
}

fn in_decimal(operator: Operator, a: f64, b: f64) -> Option<f64> {
    if operator.compares() || (a.fract() == 0.0 && b.fract() == 0.0) {
        return None;
    }
    let (a, b) = (decimal::as_typed(a)?, decimal::as_typed(b)?);
    let result = match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide => a.checked_div(b),
        Operator::Remainder => a.checked_rem(b)?.checked_add(b.abs())?.checked_rem(b),
        _ => None,
    };
    result.map(decimal::nearest)
}
