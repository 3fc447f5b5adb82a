//! Operators and functions, and what each makes of its operands.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Negate,
    Not,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Exp,
    Ln,
    Min,
    Max,
    Missing,
    Coalesce,
    If,
}

use Operator::*;

pub const FUNCTIONS: [(&str, Operator); 12] = [
    ("abs", Abs),
    ("floor", Floor),
    ("ceil", Ceil),
    ("round", Round),
    ("sqrt", Sqrt),
    ("exp", Exp),
    ("ln", Ln),
    ("min", Min),
    ("max", Max),
    ("missing", Missing),
    ("coalesce", Coalesce),
    ("if", If),
];

impl Operator {
    pub fn arity(self) -> usize {
        match self {
            Negate | Not | Abs | Floor | Ceil | Round | Sqrt | Exp | Ln | Missing => 1,
            If => 3,
            _ => 2,
        }
    }

    /// Whether a call may have more operands, which are then taken two at a time.
    pub fn chains(self) -> bool {
        matches!(self, Min | Max | Coalesce)
    }

    /// Whether it takes longer than looking its result up would.
    pub fn is_slow(self) -> bool {
        matches!(self, Power | Exp | Ln | Remainder)
    }

    pub fn compares(self) -> bool {
        matches!(self, Less | AtMost | Greater | AtLeast | Equal | Unequal)
    }

    /// Operands beyond the arity are 0. A result that is not finite is missing.
    #[inline(always)]
    pub fn apply(self, [a, b, c]: [f64; 3]) -> f64 {
        let result = match self {
            Missing => a.is_nan().into(),
            Coalesce if a.is_nan() => b,
            Coalesce => a,
            If if a == 1.0 => b,
            If if a == 0.0 => c,
            // One side can settle these even when the other is missing.
            And if a == 0.0 || b == 0.0 => 0.0,
            Or if a == 1.0 || b == 1.0 => 1.0,
            // NaN propagates through these operators without a check.
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => a / b,
            Negate => 0.0 - a,
            Sqrt => a.sqrt(),
            _ if a.is_nan() | b.is_nan() => f64::NAN,
            If => f64::NAN,
            And => 1.0,
            Or => 0.0,
            Not => 1.0 - a,
            Remainder => a.rem_euclid(b),
            Power => libm::pow(a, b),
            Less => (a < b).into(),
            AtMost => (a <= b).into(),
            Greater => (a > b).into(),
            AtLeast => (a >= b).into(),
            Equal => (a == b).into(),
            Unequal => (a != b).into(),
            Abs => a.abs(),
            Floor => a.floor(),
            Ceil => a.ceil(),
            Round => a.round(),
            Exp => libm::exp(a),
            Ln => libm::log(a),
            Min => a.min(b),
            Max => a.max(b),
        };
        // Adding zero turns −0 into 0, which `min` and `max` order differently across platforms.
        if result.is_finite() { result + 0.0 } else { f64::NAN }
    }
}
