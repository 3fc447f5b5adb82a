//! A formula's type, from the types of its names.

use super::operator::Operator::{self, *};
use super::{Formula, Step, Type};
use crate::input::Problem;

impl Formula {
    pub fn check(&self, names: &[Type]) -> Result<Type, Problem> {
        let mut stack = Vec::new();
        for (step, place) in &self.steps {
            let result = match *step {
                Step::Constant(_, constant) => constant,
                Step::Load(name) => names[name],
                Step::Apply(operator) => {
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
            .help("compare the number with something, as in `pairs > 0`")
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
