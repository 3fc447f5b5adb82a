//! One of several machines' parts of the work.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::ranges::length;

pub const MAX_SHARDS: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    /// Every shard of a set of `count`.
    pub fn all(count: u64) -> impl Iterator<Item = Self> {
        (0..count).map(move |index| Self { index, count })
    }

    /// Its part of some trials. Which shard gets which part goes round with `turn`.
    pub(super) fn part(self, trials: Range<u64>, turn: usize) -> Range<u64> {
        let place = (self.index + turn as u64) % self.count;
        let cut = |place: u64| trials.start + length(&trials) * place / self.count;
        cut(place)..cut(place + 1)
    }

    /// Whether a computed cell falls to it. Such a cell goes round as a single trial would.
    pub(super) fn computes(self, cell: usize) -> bool {
        !self.part(0..1, cell).is_empty()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        });
        parsed.filter(|shard| shard.index < shard.count && shard.count <= MAX_SHARDS).ok_or_else(
            || format!("write I/N, with I from 0 to N - 1 and N at most {MAX_SHARDS}, as in 0/4"),
        )
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
