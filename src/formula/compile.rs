//! Runs a formula on several rows at a time, with nothing allocated and constants worked out once.

use itertools::Itertools;

use super::memo::Memo;
use super::operator::Operator;
use super::{Formula, StackOp};

pub const LANES: usize = 16;
/// The most registers that [`Program::run_once`] keeps on the stack, without allocating.
const FEW_REGISTERS: usize = 48;

/// Each instruction writes a register of its own. The first registers are the formula's names.
#[derive(Clone, Debug)]
pub struct Program {
    /// By register, its value if that is a constant.
    constants: Vec<Option<f64>>,
    instructions: Vec<(Operator, [usize; 3], usize)>,
    result: usize,
}

impl Formula {
    /// Compiles the formula, folding constants. `names` has the value of each name that is a
    /// constant.
    pub fn compile(&self, names: &[Option<f64>]) -> Program {
        let (zero, mut stack) = (names.len(), Vec::new());
        let mut program = Program {
            constants: [names, &[Some(0.0)]].concat(),
            instructions: Vec::new(),
            result: 0,
        };
        for (op, _) in &self.ops {
            let constant = match *op {
                StackOp::Load(name) => {
                    stack.push(name);
                    continue;
                }
                StackOp::Constant(value, _) => Some(value),
                StackOp::Apply(operator) => {
                    let taken = stack.split_off(stack.len() - operator.arity());
                    let operands = [0, 1, 2].map(|index| taken.get(index).copied().unwrap_or(zero));
                    match operands.map(|register| program.constants[register]) {
                        [Some(a), Some(b), Some(c)] => Some(operator.apply([a, b, c])),
                        [_, Some(2.0), _] if operator == Operator::Power => {
                            program.emit(Operator::Multiply, [operands[0], operands[0], zero])
                        }
                        _ => program.emit(operator, operands),
                    }
                }
            };
            stack.push(program.constants.len());
            program.constants.push(constant);
        }
        Program { result: stack[0], ..program }
    }
}

impl Program {
    /// Adds an instruction that writes the next register, which is therefore no constant.
    fn emit(&mut self, operator: Operator, operands: [usize; 3]) -> Option<f64> {
        self.instructions.push((operator, operands, self.constants.len()));
        None
    }

    /// The formula's value for one row. `load` sets the names that are not constants.
    #[inline(always)]
    pub fn run_once(&self, load: impl FnOnce(&mut [f64])) -> f64 {
        self.run_reading(load, |registers| registers[self.result])
    }

    /// Like [`Self::run_once`], and hands `read` the value of every register.
    #[inline(always)]
    pub fn run_reading<R>(
        &self,
        load: impl FnOnce(&mut [f64]),
        read: impl FnOnce(&[f64]) -> R,
    ) -> R {
        let (mut few, mut many) = ([0.0; FEW_REGISTERS], Vec::new());
        let registers = few.get_mut(..self.constants.len()).unwrap_or_else(|| {
            many.resize(self.constants.len(), 0.0);
            &mut many
        });
        registers
            .iter_mut()
            .zip(&self.constants)
            .for_each(|(register, constant)| *register = constant.unwrap_or(0.0));
        load(registers);
        for &(operator, [a, b, c], result) in &self.instructions {
            registers[result] = operator.apply([registers[a], registers[b], registers[c]]);
        }
        read(registers)
    }

    /// Leaves out the instructions that depend on none of the `late` names. Gives the program that
    /// remains, and the registers that must be worked out before it runs.
    pub fn split(&self, late: impl IntoIterator<Item = usize>) -> (Self, Vec<usize>) {
        let mut is_late = vec![false; self.constants.len()];
        late.into_iter().for_each(|name| is_late[name] = true);
        let mut instructions = self.instructions.clone();
        instructions.retain(|&(_, operands, result)| {
            is_late[result] = operands.iter().any(|&read| is_late[read]);
            is_late[result]
        });
        let read = instructions.iter().flat_map(|&(_, operands, _)| operands).chain([self.result]);
        let early = read.filter(|&read| !is_late[read] && self.constants[read].is_none());
        let early = early.unique().collect();
        (Self { constants: self.constants.clone(), instructions, result: self.result }, early)
    }

    pub fn machine<const ROWS: usize>(&self) -> Machine<ROWS> {
        Machine {
            program: self.clone(),
            registers: self
                .constants
                .iter()
                .map(|constant| [constant.unwrap_or(0.0); ROWS])
                .collect(),
            memo: self.instructions.iter().any(|(operator, ..)| operator.is_slow()).then(Memo::new),
        }
    }
}

/// A program's registers.
pub struct Machine<const ROWS: usize = LANES> {
    program: Program,
    registers: Vec<[f64; ROWS]>,
    memo: Option<Memo>,
}

impl<const ROWS: usize> Machine<ROWS> {
    /// The values of a name that is not a constant.
    #[inline(always)]
    pub fn input(&mut self, name: usize) -> &mut [f64; ROWS] {
        &mut self.registers[name]
    }

    #[inline(always)]
    pub fn run(&mut self) -> &[f64; ROWS] {
        for &(operator, operands, result) in &self.program.instructions {
            let (earlier, later) = self.registers.split_at_mut(result);
            let (operands, result) = (operands.map(|register| &earlier[register]), &mut later[0]);
            if let Some(memo) = self.memo.as_mut().filter(|_| operator.is_slow()) {
                memo.apply(operator, [operands[0], operands[1]], result);
                continue;
            }
            // Naming the common operators gives each a loop of its own, which the compiler vectorises.
            macro_rules! specialise {
                ($($name:ident)*) => {
                    match operator {
                        $(Operator::$name => apply(Operator::$name, operands, result),)*
                        _ => apply(operator, operands, result),
                    }
                };
            }
            specialise!(
                Add Subtract Multiply Divide Negate Abs Sqrt Min Max
                Less AtMost Greater AtLeast Equal Unequal And Or Not If
                Floor Ceil Missing Coalesce
            );
        }
        &self.registers[self.program.result]
    }
}

#[inline(always)]
fn apply<const ROWS: usize>(
    operator: Operator,
    [a, b, c]: [&[f64; ROWS]; 3],
    result: &mut [f64; ROWS],
) {
    for lane in 0..ROWS {
        result[lane] = operator.apply([a[lane], b[lane], c[lane]]);
    }
}
