//! Chances as fractions: of big integers for a small table, and of floats for a large one.

use std::ops::{AddAssign, MulAssign};

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::game::Quantity;

pub struct Chance<N> {
    pub numerator: N,
    pub denominator: N,
}

/// A numerator or a denominator.
pub trait Number:
    Clone
    + PartialEq
    + Zero
    + One
    + From<u32>
    + for<'a> AddAssign<&'a Self>
    + for<'a> MulAssign<&'a Self>
{
    /// How many states are branched before their mass moves on. Fractions take all of a half-day's,
    /// which share a denominator.
    const STATES_AT_ONCE: usize;

    /// The chance that none of `tries` chances of one in `odds` comes up, and that one does, over
    /// their denominator.
    fn misses_and_hits(tries: u32, odds: u32) -> ([Self; 2], Self);

    /// A denominator that serves for both.
    fn common(self, other: &Self) -> Self;

    /// `self` over `denominator`, as a numerator over `common`.
    fn over(self, denominator: &Self, common: &Self) -> Self;

    fn quantity(self, denominator: Self) -> Quantity;

    /// The work of one step with numbers of this size, beyond what floats would take.
    fn cost(&self) -> u64 {
        0
    }
}

impl Number for BigUint {
    const STATES_AT_ONCE: usize = usize::MAX;

    fn misses_and_hits(tries: u32, odds: u32) -> ([Self; 2], Self) {
        let (misses, all) = (Self::from(odds - 1).pow(tries), Self::from(odds).pow(tries));
        ([misses.clone(), &all - misses], all)
    }

    fn common(self, other: &Self) -> Self {
        if self.is_multiple_of(other) { self } else { self.lcm(other) }
    }

    fn over(self, denominator: &Self, common: &Self) -> Self {
        self * (common / denominator)
    }

    fn quantity(self, denominator: Self) -> Quantity {
        Quantity::ratio(self, denominator)
    }

    /// The number's words, and about a hundred more for the allocations.
    fn cost(&self) -> u64 {
        self.bits() / 64 + 100
    }
}

impl Number for f64 {
    const STATES_AT_ONCE: usize = 1024;

    fn misses_and_hits(tries: u32, odds: u32) -> ([Self; 2], Self) {
        let log = Self::from(tries) * libm::log1p(-1.0 / Self::from(odds));
        ([libm::exp(log), -libm::expm1(log)], 1.0)
    }

    fn common(self, _: &Self) -> Self {
        1.0
    }

    fn over(self, denominator: &Self, _: &Self) -> Self {
        self / denominator
    }

    fn quantity(self, _: Self) -> Quantity {
        Quantity::Float(self)
    }
}
