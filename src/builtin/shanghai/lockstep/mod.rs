//! Plays sixteen games move for move. They are the games that `playout` plays by turns, but
//! quicker, and only their outcomes are kept.
//!
//! A vector holds the same tiles of all the games, so that finding the free ones costs little, and
//! all their legal moves are scored in one loop. Slots and tiles are bytes, which index a table with
//! no check.

mod batch;
mod formula;
mod free;
mod groups;
mod lane;
mod places;
mod random;
mod sites;
mod surroundings;
mod tabled;
mod tables;
#[cfg(test)]
mod tests;

pub use self::batch::Batch;
use super::board::Slot;

const LANES: usize = 16;
/// A vector holds this many kinds of each game.
const SPAN: usize = 32 / LANES;
/// The slot that is not there, and its tile, which is always gone.
const NONE: u8 = u8::MAX;
/// Room for this many. The last is never dealt, since one of its tiles is [`NONE`].
const KINDS: usize = 64;

/// An entry for each value of a byte.
type ByByte<T> = [T; 256];
/// A byte for each kind, and then for each lane.
type ByKind = [[u8; LANES]; KINDS];
/// Two slots, the lower first.
type Pair = [u8; 2];

/// How a game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub trial: u64,
    pub pairs: u32,
    pub opening_pairs: u32,
    pub undefined_scores: u32,
}

#[inline(always)]
fn byte(slot: Slot) -> u8 {
    slot.min(NONE.into()) as u8
}

#[inline(always)]
fn vectors(bytes: &ByKind) -> &[[u8; 32]] {
    bytes.as_flattened().as_chunks().0
}

#[inline(always)]
fn vectors_mut(bytes: &mut ByKind) -> &mut [[u8; 32]] {
    bytes.as_flattened_mut().as_chunks_mut().0
}
