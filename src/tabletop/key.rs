//! Hashes that stand for values and states.

use crate::random::split_mix;

/// A value's hash: equal values have equal keys, on every machine.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Key(pub(super) u64);

impl Key {
    /// The key of no value. Like the keys of true and false, it has the bits of NaNs that arithmetic never makes.
    pub const NOTHING: Self = Self(u64::MAX);

    pub fn flag(flag: bool) -> Self {
        Self(u64::MAX - 1 - u64::from(flag))
    }

    /// A number's key is its bits, so a die's face can be read back from it.
    pub fn number(number: f64) -> Self {
        Self(if number.is_nan() { u64::MAX - 3 } else { (number + 0.0).to_bits() })
    }

    /// The number whose key this is, if it is a small whole one.
    pub fn count(self) -> Option<usize> {
        let count = f64::from_bits(self.0) as u16;
        (Self::number(count.into()) == self).then_some(count.into())
    }

    pub fn text(bytes: &[u8]) -> Self {
        let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        bytes.chunks(8).fold(Self(bytes.len() as u64), |key, chunk| key.then(Self(word(chunk))))
    }

    /// A number from 0 to 1 that looks random.
    pub fn unit(self) -> f64 {
        (split_mix(self.0, 3) >> 11) as f64 / (1u64 << 53) as f64
    }

    /// The key of a sequence with one more member.
    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self(split_mix(split_mix(self.0, 0) ^ next.0, 1))
    }

    pub fn of_list(keys: impl Iterator<Item = Self>) -> Self {
        keys.fold(Self::NOTHING, Self::then)
    }

    /// The key of a set, which does not depend on the order of its members.
    pub fn of_set(keys: impl Iterator<Item = Self>) -> Self {
        keys.fold(Self::NOTHING, Self::with)
    }

    /// The key of a set with one more member.
    #[inline]
    pub fn with(self, member: Self) -> Self {
        Self(self.0.wrapping_add(split_mix(member.0, 2)))
    }
}

/// The hashes of the state between two turns.
#[derive(Clone, Copy)]
pub struct StateKey {
    pub contents: Key,
    /// The order in which loops would go through the contents.
    pub layout: Key,
    /// What the seats have earned, which is no part of the state.
    pub earnings: Key,
}

/// Whether states with equal contents and different layouts are told apart. Few games depend on a
/// layout, and heeding it can multiply their states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layouts {
    #[default]
    Ignored,
    Heeded,
}

impl StateKey {
    /// The key of a state that no loop goes through, in a game with no earnings.
    pub fn of(contents: Key) -> Self {
        Self { contents, layout: Key::NOTHING, earnings: Key::NOTHING }
    }

    pub fn with(self, layouts: Layouts) -> Key {
        match layouts {
            Layouts::Ignored => self.contents,
            Layouts::Heeded => self.contents.then(self.layout),
        }
    }
}
