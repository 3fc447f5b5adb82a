//! A formula's value: over columns of trials, or once over parameters as they were typed.

use super::operator::Operator;
use super::{Formula, LANES, Step};
use crate::decimal;

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Constant(f64),
    Column(&'a [f64]),
}

impl Formula {
    pub fn over_columns(&self, inputs: &[Input<'_>], rows: usize) -> Vec<f64> {
        let constants: Vec<Option<f64>> = inputs
            .iter()
            .map(|&input| if let Input::Constant(value) = input { Some(value) } else { None })
            .collect();
        let (program, mut values) = (self.compile(&constants), Vec::with_capacity(rows));
        let mut machine = program.machine();
        while values.len() < rows {
            let count = LANES.min(rows - values.len());
            for (name, input) in inputs.iter().enumerate() {
                if let Input::Column(column) = input {
                    machine.input(name)[..count].copy_from_slice(&column[values.len()..][..count]);
                }
            }
            values.extend_from_slice(&machine.run()[..count]);
        }
        values
    }

    /// In decimal arithmetic, where 0.1 + 0.2 is 0.3.
    pub fn as_typed(&self, names: &[f64]) -> f64 {
        let mut stack = Vec::new();
        for (step, _) in &self.steps {
            let value = match *step {
                Step::Constant(value, _) => value,
                Step::Load(name) => names[name],
                Step::Apply(operator) => {
                    let taken: Vec<f64> = stack.split_off(stack.len() - operator.arity());
                    let operands = [0, 1, 2].map(|index| taken.get(index).copied().unwrap_or(0.0));
                    in_decimal(operator, operands[0], operands[1])
                        .unwrap_or_else(|| operator.apply(operands))
                }
            };
            stack.push(value);
        }
        stack[0]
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
