//! How much a computation may hold before it gives up.

use crate::game::{Method, Parameter};

/// An entry of up to this size counts as one against a budget.
const ENTRY_BYTES: usize = 40;

/// The positions between two reports of progress.
pub const REPORTED_POSITIONS: usize = 1 << 16;

pub const BUDGET: Parameter<usize> =
    budget("the positions that may be held in memory before a cell is called unsolved")
        .for_methods(&[Method::Solve, Method::Exact, Method::Count]);

/// The parameter `budget`, which both a cell and a perfect player have.
pub const fn budget(help: &'static str) -> Parameter<usize> {
    Parameter::whole("budget", 1..=1_000_000_000, Some(10_000_000), help)
}

/// How many entries of this type a budget allows. A large entry counts as several.
pub fn allowance<T>(budget: usize) -> usize {
    budget / size_of::<T>().div_ceil(ENTRY_BYTES).max(1)
}
