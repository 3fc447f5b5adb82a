//! A formula's value: over columns of trials, or once over parameters as they were typed.

use super::operator::Operator;
use super::{Formula, LANES, StackOp};
use crate::decimal;

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Constant(f64),
    Column(&'a [f64]),
}

#[derive(Clone, Copy, Debug)]
pub struct Evaluated {
    pub value: f64,
    /// Whether the value is missing through a fault of arithmetic, such as a division by zero.
    pub is_undefined: bool,
}

impl Formula {
    pub fn over_columns(&self, inputs: &[Input<'_>], rows: usize) -> Vec<f64> {
        let constants: Vec<Option<f64>> = inputs
            .iter()
            .map(|&input| if let Input::Constant(value) = input { Some(value) } else { None })
            .collect();
        let (program, mut values) = (self.compile(&constants), Vec::with_capacity(rows));
        let mut machine = program.machine::<LANES>();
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

    /// The formula's value in decimal arithmetic, where 0.1 + 0.2 is 0.3.
    pub fn as_typed(&self, names: &[f64]) -> Evaluated {
        let apply = |operator: Operator, operands: [f64; 3]| {
            in_decimal(operator, operands[0], operands[1])
                .unwrap_or_else(|| operator.apply(operands))
        };
        self.interpret(|name| names[name], apply, &mut Vec::new())
    }

    /// How many of the `values` that [`Self::over_columns`] gave are missing through a fault of
    /// arithmetic, and not because an input was, or by design.
    pub fn count_undefined(&self, inputs: &[Input<'_>], values: &[f64]) -> u64 {
        let mut stack = Vec::new();
        let is_undefined = |&row: &usize| {
            let load = |name: usize| match inputs[name] {
                Input::Constant(value) => value,
                Input::Column(column) => column[row],
            };
            // A whole number that is too large to hold is dropped after the formula has given it.
            let Evaluated { value, is_undefined } =
                self.interpret(load, Operator::apply, &mut stack);
            is_undefined || !value.is_nan()
        };
        (0..values.len()).filter(|&row| values[row].is_nan()).filter(is_undefined).count() as u64
    }

    fn interpret(
        &self,
        load: impl Fn(usize) -> f64,
        apply: impl Fn(Operator, [f64; 3]) -> f64,
        stack: &mut Vec<Evaluated>,
    ) -> Evaluated {
        let plain = |value: f64| Evaluated { value, is_undefined: false };
        stack.clear();
        for (op, _) in &self.ops {
            let result = match *op {
                StackOp::Constant(value, _) => plain(value),
                StackOp::Load(name) => plain(load(name)),
                StackOp::Apply(operator) => {
                    let first = stack.len() - operator.arity();
                    let taken = &stack[first..];
                    let operands =
                        [0, 1, 2].map(|index| taken.get(index).map_or(0.0, |one| one.value));
                    let value = apply(operator, operands);
                    let causes = match operator {
                        Operator::If if operands[0] == 1.0 => &taken[1..2],
                        Operator::If if operands[0] == 0.0 => &taken[2..],
                        Operator::If => &taken[..1],
                        Operator::Coalesce => &taken[1..],
                        _ => taken,
                    };
                    let is_undefined = value.is_nan()
                        && causes.iter().all(|cause| cause.is_undefined || !cause.value.is_nan());
                    stack.truncate(first);
                    Evaluated { value, is_undefined }
                }
            };
            stack.push(result);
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
