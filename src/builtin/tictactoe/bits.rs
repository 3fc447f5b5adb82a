//! A set of squares, in as many words as it takes.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not, Shr};

use crate::cpu::{Isa, ones};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bits<const N: usize>(pub [u64; N]);

impl<const N: usize> Bits<N> {
    pub const NONE: Self = Self([0; N]);

    #[inline]
    pub fn one(square: usize) -> Self {
        Self(from_fn(|word| u64::from(N == 1 || word == square / 64) << (square % 64)))
    }

    #[inline]
    pub fn has(self, square: usize) -> bool {
        self & Self::one(square) != Self::NONE
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Member number `n`, counting up from 0.
    #[inline(always)]
    pub fn nth(self, isa: impl Isa, n: usize) -> usize {
        let (mut n, mut word) = (n as u32, 0);
        while word + 1 < N && n >= self.0[word].count_ones() {
            (n, word) = (n - self.0[word].count_ones(), word + 1);
        }
        64 * word + isa.nth_one(self.0[word], n) as usize
    }

    #[inline]
    pub fn squares(self) -> impl Iterator<Item = usize> {
        self.0
            .into_iter()
            .enumerate()
            .flat_map(|(index, word)| ones(word).map(move |bit| 64 * index + bit))
    }
}

impl<const N: usize> FromIterator<usize> for Bits<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(squares: I) -> Self {
        squares.into_iter().fold(Self::NONE, |bits, square| bits | Self::one(square))
    }
}

impl<const N: usize> BitAnd for Bits<N> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const N: usize> BitOr for Bits<N> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const N: usize> Not for Bits<N> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

impl<const N: usize> Shr<usize> for Bits<N> {
    type Output = Self;

    #[inline]
    fn shr(self, by: usize) -> Self {
        let word = |index: usize| u128::from(self.0.get(index + by / 64).copied().unwrap_or(0));
        Self(from_fn(|index| ((word(index + 1) << 64 | word(index)) >> (by % 64)) as u64))
    }
}
