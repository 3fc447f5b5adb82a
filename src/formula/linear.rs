//! Formulas that are weighted sums of their names.

use super::operator::Operator;
use super::{Formula, Step};

/// `constant` plus each name times its weight.
struct Sum {
    constant: f64,
    weights: Vec<f64>,
}

impl Formula {
    /// Each name's weight, if the formula is their weighted sum plus a constant. `names` has the
    /// value of each name that is a constant.
    pub fn weights(&self, names: &[Option<f64>]) -> Option<Vec<f64>> {
        let constant = |constant: f64| Sum { constant, weights: vec![0.0; names.len()] };
        let mut stack: Vec<Sum> = Vec::new();
        for (step, _) in &self.steps {
            let sum = match *step {
                Step::Constant(value, _) => constant(value),
                Step::Load(name) => {
                    let mut sum = constant(names[name].unwrap_or(0.0));
                    sum.weights[name] = names[name].is_none().into();
                    sum
                }
                Step::Apply(operator) => {
                    let mut operands = stack.split_off(stack.len() - operator.arity());
                    operands.resize_with(3, || constant(0.0));
                    apply(operator, [&operands[0], &operands[1], &operands[2]])?
                }
            };
            stack.push(sum);
        }
        let Sum { constant, weights } = stack.pop()?;
        (constant.is_finite() && weights.iter().all(|weight| weight.is_finite())).then_some(weights)
    }
}

fn apply(operator: Operator, [a, b, c]: [&Sum; 3]) -> Option<Sum> {
    let is_constant = |sum: &Sum| sum.weights.iter().all(|&weight| weight == 0.0);
    let weight = |name: usize| {
        let (of_a, of_b) = (a.weights[name], b.weights[name]);
        match operator {
            _ if [a, b, c].into_iter().all(is_constant) => Some(0.0),
            Operator::Add | Operator::Subtract | Operator::Negate => {
                Some(operator.apply([of_a, of_b, 0.0]))
            }
            Operator::Multiply if is_constant(a) => Some(a.constant * of_b),
            Operator::Multiply if is_constant(b) => Some(of_a * b.constant),
            Operator::Divide if is_constant(b) => Some(of_a / b.constant),
            _ => None,
        }
    };
    Some(Sum {
        constant: operator.apply([a.constant, b.constant, c.constant]),
        weights: (0..a.weights.len()).map(weight).collect::<Option<_>>()?,
    })
}
