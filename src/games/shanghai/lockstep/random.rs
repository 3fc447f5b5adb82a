//! Random play, with the pairs numbered in three runs as `policy::Random` numbers them.

use super::tables::Tables;
use super::{Chooser, KINDS, LANES, Pair, SPAN, vectors};
use crate::cpu::{Bytes, Isa};
use crate::games::shanghai::policy::PAIRS;

pub struct Random;

/// A vector's parts, each with a byte for every lane.
#[inline(always)]
fn parts<I>(bytes: &Bytes<I>) -> &[[u8; LANES]] {
    bytes.1.as_chunks().0
}

#[inline(always)]
fn sum_of_parts<I>(bytes: &Bytes<I>) -> [u8; LANES] {
    let mut sums = [0_u8; LANES];
    for part in parts(bytes) {
        (0..LANES).for_each(|lane| sums[lane] = sums[lane].wrapping_add(part[lane]));
    }
    sums
}

impl Chooser for Random {
    const LOOKS_AROUND: bool = false;

    #[inline(always)]
    fn choose(&mut self, isa: impl Isa, tables: &mut Tables<'_>, chosen: &mut [Pair; LANES]) {
        let all = |byte: u8| Bytes(isa, [byte; _]);
        let counts = &vectors(&tables.free.counts)[..tables.free.used()];
        // The kinds in each run.
        let mut in_run = [all(0); 3];
        for &counts in counts {
            for (fewer, in_run) in (1..).zip(&mut in_run) {
                *in_run = in_run.sub(Bytes(isa, counts).exceeds(all(fewer)));
            }
        }

        // Each lane draws one of its pairs.
        let [first, second, third] =
            [sum_of_parts(&in_run[0]), sum_of_parts(&in_run[1]), sum_of_parts(&in_run[2])];
        let mut drawn = [0; LANES];
        for lane in 0..LANES {
            drawn[lane] =
                u16::from(first[lane]) + 2 * u16::from(second[lane]) + 3 * u16::from(third[lane]);
        }
        tables.streams.below(&mut drawn);

        // That is a run, one of its kinds, and one of that kind's pairs. A kind is in the run if it
        // has more than `fewer` free tiles.
        let (mut fewers, mut nths, mut pairs) = ([0; LANES], [0; LANES], [0; LANES]);
        for lane in 0..LANES {
            let in_second = drawn[lane].wrapping_sub(first[lane].into());
            let in_third = in_second.wrapping_sub(2 * u16::from(second[lane]));
            let (fewer, nth, pair) = match (in_second as i16, in_third as i16) {
                (..0, _) => (1, drawn[lane], 0),
                (_, ..0) => (2, in_second / 2, 1 + in_second % 2),
                _ => (3, in_third / 3, 3 + in_third % 3),
            };
            (fewers[lane], nths[lane], pairs[lane]) = (fewer, nth as u8, pair as u8);
        }

        let mut fewer = all(0);
        fewer.1.as_chunks_mut().0.fill(fewers);
        let mut in_drawn_run = all(0);
        for &counts in counts {
            in_drawn_run = in_drawn_run.sub(Bytes(isa, counts).exceeds(fewer));
        }
        // Each part counts down through its kinds, from where the part before left off. The kinds
        // before the drawn one leave the count at 0 or more.
        let mut to_go = all(0);
        for (to_go, earlier) in to_go.1.as_chunks_mut().0.iter_mut().zip(parts(&in_drawn_run)) {
            *to_go = nths;
            (0..LANES).for_each(|lane| nths[lane] = nths[lane].wrapping_sub(earlier[lane]));
        }
        let mut before = all(0);
        for &counts in counts {
            to_go = to_go.add(Bytes(isa, counts).exceeds(fewer));
            before = before.sub(to_go.exceeds(all(u8::MAX)));
        }

        let kinds = sum_of_parts(&before);
        for lane in 0..LANES {
            let kind = usize::from(tables.sites.kinds[usize::from(kinds[lane])]) % KINDS;
            let slot = |tile: u8| tables.free.slots[usize::from(tile) % 4][kind][lane];
            chosen[lane] = PAIRS[usize::from(pairs[lane]) % 8].map(slot);
        }
    }
}
