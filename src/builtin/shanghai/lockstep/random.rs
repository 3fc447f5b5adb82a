//! Random play, which takes each legal pair with the same chance.
//!
//! The pairs are numbered in three runs, each in order of kind: every kind's first pair, then the two
//! that a third tile adds, then the three that a fourth adds. One draw picks a number.

use super::free::Free;
use super::tables::{Tables, tile};
use super::{LANES, Lanes};
use crate::builtin::shanghai::board::Slot;
use crate::builtin::shanghai::deal::MAX_KINDS;
use crate::builtin::shanghai::tableau::Pair;
use crate::random::Streams;

/// A kind's pairs, by the order of its free tiles' slots.
const PAIRS: [[usize; 2]; 6] = [[0, 1], [0, 2], [1, 2], [0, 3], [1, 3], [2, 3]];

/// Which pair each lane has drawn.
#[derive(Default)]
struct Drawn {
    /// The run's kinds are those with more free tiles than this.
    runs: Lanes,
    /// Which of those kinds, counted from 0.
    nths: Lanes,
    /// Which of that kind's [`PAIRS`].
    pairs: [u16; LANES],
}

#[inline(always)]
pub fn choose(tables: &mut Tables<'_>, chosen: &mut [Pair; LANES]) {
    let drawn = draw(&tables.free, &mut tables.streams);
    let slots = free_slots(tables, &kinds(tables, &drawn));
    for (lane, chosen) in chosen.iter_mut().enumerate() {
        *chosen = [0; 2];
        for (pair, [low, high]) in (0..).zip(PAIRS) {
            let mask = u16::from(drawn.pairs[lane] == pair).wrapping_neg();
            *chosen = [chosen[0] | slots[low][lane] & mask, chosen[1] | slots[high][lane] & mask];
        }
    }
}

#[inline(always)]
fn draw(free: &Free, streams: &mut Streams<LANES>) -> Drawn {
    let pairs_in = |run: u16, lane: usize| run * u16::from(free.runs[usize::from(run) - 1][lane]);
    let (mut numbers, mut drawn) = (free.pair_counts, Drawn::default());
    streams.below(&mut numbers);
    for (lane, number) in numbers.into_iter().enumerate() {
        let in_second = number.wrapping_sub(pairs_in(1, lane));
        let in_third = in_second.wrapping_sub(pairs_in(2, lane));
        let (run, nth, pair) = match (in_second as i16, in_third as i16) {
            (..0, _) => (1, number, 0),
            (_, ..0) => (2, in_second / 2, 1 + in_second % 2),
            _ => (3, in_third / 3, 3 + in_third % 3),
        };
        (drawn.runs[lane], drawn.nths[lane], drawn.pairs[lane]) = (run, nth as u8, pair);
    }
    drawn
}

/// Each lane's drawn kind: it counts the kinds that pass before its run has had enough.
#[inline(always)]
fn kinds(tables: &Tables<'_>, drawn: &Drawn) -> Lanes {
    let (mut kinds, mut to_go) = ([0; LANES], drawn.nths.map(|nth| nth as i8));
    for counts in &tables.free.census[..tables.board.kinds()] {
        for lane in 0..LANES {
            to_go[lane] =
                to_go[lane].wrapping_sub((counts[lane] as i8 > drawn.runs[lane] as i8).into());
            kinds[lane] += u8::from(to_go[lane] >= 0);
        }
    }
    kinds
}

/// The slots of those kinds' free tiles, in order, and then numbers that are no slot.
#[inline(always)]
fn free_slots(tables: &Tables<'_>, kinds: &Lanes) -> [[Slot; LANES]; 4] {
    let (mut slots, mut free) = ([[0; LANES]; 4], [0_u16; LANES]);
    for lane in 0..LANES {
        free[lane] = tables.free.copies[tile(0, kinds[lane].into(), lane)].into();
        for (copy, slots) in slots.iter_mut().enumerate() {
            slots[lane] = tables.slots[tile(copy, usize::from(kinds[lane]) % MAX_KINDS, lane)];
        }
    }
    for (copy, slots) in slots.iter_mut().enumerate() {
        (0..LANES).for_each(|lane| slots[lane] |= (free[lane] >> copy & 1).wrapping_sub(1));
    }
    // A sorting network.
    for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        let (first, second) = (slots[a], slots[b]);
        slots[a] = std::array::from_fn(|lane| first[lane].min(second[lane]));
        slots[b] = std::array::from_fn(|lane| first[lane].max(second[lane]));
    }
    slots
}
