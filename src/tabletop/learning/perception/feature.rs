//! The names of features.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::tabletop::key::Key;

/// A hash of a sequence of things. It is cheaper than a [`Key`], since a choice takes hundreds, and a
/// collision only makes two features share their weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Feature(u64);

/// The words that playlab itself puts in a feature's name.
#[derive(Clone, Copy)]
pub enum Tag {
    Seat,
    Choices,
    Seen,
    State,
    Secret,
    Recent,
    History,
    Trace,
    Offered,
    Option,
    Event,
    Item,
    Length,
    Last,
    Amount,
    Player,
    Link,
    Pointer,
    Match,
    Gap,
    Likeness,
    Neighbour,
    Rank,
}

impl Feature {
    #[inline]
    pub fn of(tag: Tag) -> Self {
        Self(0).and(tag)
    }

    #[inline]
    pub fn and(self, next: impl Into<Self>) -> Self {
        const ODD: u128 = 0x9E37_79B9_7F4A_7C15;
        let product =
            u128::from(self.0.rotate_left(23) ^ next.into().0 ^ 0x2545_F491_4F6C_DD1D) * ODD;
        Self(product as u64 ^ (product >> 64) as u64)
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    /// The feature, present to this degree.
    #[inline]
    pub fn at(self, value: f32) -> Sign {
        Sign { feature: self, value, is_amount: false }
    }

    /// The feature as a number of any scale, which the network standardises.
    #[inline]
    pub fn amount(self, value: f32) -> Sign {
        Sign { feature: self.and(Tag::Amount), value, is_amount: true }
    }
}

impl From<Tag> for Feature {
    #[inline]
    fn from(tag: Tag) -> Self {
        Self((tag as u64 + 1) << 40)
    }
}

impl From<Key> for Feature {
    #[inline]
    fn from(key: Key) -> Self {
        Self(key.0.rotate_left(17))
    }
}

impl From<i32> for Feature {
    #[inline]
    fn from(number: i32) -> Self {
        Self(u64::from(number.cast_unsigned()))
    }
}

impl From<usize> for Feature {
    #[inline]
    fn from(number: usize) -> Self {
        Self(number as u64)
    }
}

/// Stores a map in the order of its features, so that equal players are equal files.
pub fn in_order<S: Serializer>(
    map: &FxHashMap<Feature, impl Serialize>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    BTreeMap::from_iter(map).serialize(serializer)
}

/// A feature with its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sign {
    pub feature: Feature,
    pub value: f32,
    pub is_amount: bool,
}

/// Names a number: exactly if it is small and whole, and else by its first three binary digits.
#[inline]
pub fn bracket(number: f32) -> i32 {
    let whole = number as i32;
    if whole as f32 == number && (-16..=16).contains(&whole) {
        whole
    } else {
        (number.to_bits() >> 21).cast_signed() + 64
    }
}

/// Names the difference of two numbers: exactly if it is at most 3, and else only by its sign.
#[inline]
pub fn gap(one: f32, other: f32) -> i32 {
    let difference = (one - other).clamp(-4.0, 4.0);
    (difference + 0.5f32.copysign(difference)) as i32
}

/// Keeps a number's order and sign, and makes any size a modest one.
#[inline]
pub fn squashed(number: f32) -> f32 {
    0.5 * (number.abs().min(1e4) + 1.0).sqrt().copysign(number) - 0.5f32.copysign(number)
}
