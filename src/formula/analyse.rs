//! What a formula shows without being run: its type, and whether it is a weighted sum of its names.

use super::operator::Operator::{self, *};
use super::{Formula, StackOp, Type};
use crate::input::{Place, Problem};

impl Formula {
    pub fn check(&self, names: &[Type]) -> Result<Type, Problem> {
        let mut stack = Vec::new();
        for (op, place) in &self.ops {
            let result = match *op {
                StackOp::Constant(_, constant) => constant,
                StackOp::Load(name) => names[name],
                StackOp::Apply(operator) => {
                    let operands = stack.split_off(stack.len() - operator.arity());
                    result_type(operator, &operands).map_err(|problem| problem.at(place))?
                }
            };
            stack.push(result);
        }
        Ok(stack[0])
    }
}

fn result_type(operator: Operator, operands: &[Type]) -> Result<Type, Problem> {
    let all = |wanted: Type| operands.iter().all(|&operand| operand == wanted);
    let needs_truth = || {
        Problem::new("this needs true or false, not a number")
            .help("compare the number with something, as in `x > 0`")
    };
    match operator {
        Missing => Ok(Type::Truth),
        Equal | Unequal if all(Type::Text) => Ok(Type::Truth),
        _ if operands.contains(&Type::Text) => Err(Problem::new("text cannot be used here")
            .help("text can only be compared with other text, by `==` or `!=`")),
        Not | And | Or if all(Type::Truth) => Ok(Type::Truth),
        Not | And | Or => Err(needs_truth()),
        If if operands[0] == Type::Truth => Ok(widest(&operands[1..])),
        If => Err(needs_truth()),
        Less | AtMost | Greater | AtLeast | Equal | Unequal => Ok(Type::Truth),
        Min | Max | Coalesce => Ok(widest(operands)),
        Floor | Ceil | Round => Ok(Type::Whole),
        Divide | Power | Sqrt | Exp | Ln => Ok(Type::Real),
        Negate | Abs | Add | Subtract | Multiply | Remainder => {
            Ok(widest(&[widest(operands), Type::Whole]))
        }
    }
}

fn widest(types: &[Type]) -> Type {
    [Type::Real, Type::Whole].into_iter().find(|wide| types.contains(wide)).unwrap_or(Type::Truth)
}

impl Formula {
    /// The first place at which the formula is no weighted sum of the names that vary. The mean of such a
    /// sum is the sum of the means, which holds for no other formula.
    pub fn nonlinear_part(&self, varies: impl Fn(usize) -> bool) -> Option<&Place> {
        let mut stack = Vec::new();
        for (op, place) in &self.ops {
            let result = match *op {
                StackOp::Constant(..) => false,
                StackOp::Load(name) => varies(name),
                StackOp::Apply(operator) => {
                    let operands = stack.split_off(stack.len() - operator.arity());
                    match (operator, &operands[..]) {
                        _ if !operands.contains(&true) => false,
                        (Add | Subtract | Negate, _)
                        | (Multiply, [true, false] | [false, true])
                        | (Divide, [true, false])
                        | (If, [false, ..]) => true,
                        _ => return Some(place),
                    }
                }
            };
            stack.push(result);
        }
        None
    }
}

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
        for (op, _) in &self.ops {
            let sum = match *op {
                StackOp::Constant(value, _) => constant(value),
                StackOp::Load(name) => {
                    let mut sum = constant(names[name].unwrap_or(0.0));
                    sum.weights[name] = names[name].is_none().into();
                    sum
                }
                StackOp::Apply(operator) => {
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
