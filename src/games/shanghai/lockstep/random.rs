//! Random play, with the pairs numbered in three runs as `policy::Random` numbers them.

use super::free::in_order;
use super::tables::Tables;
use super::{Chooser, KINDS, LANES, Pair, vectors};
use crate::cpu::{Bytes, Isa, ones};
use crate::games::shanghai::policy::PAIRS;
use crate::random::Streams;

pub struct Random;

/// A byte for each lane.
type Lanes = [u8; LANES];

/// Which pair each lane has drawn.
#[derive(Default)]
struct Drawn {
    /// The run's kinds are those with more free tiles than this.
    runs: Lanes,
    /// Which of those kinds, counted from 0.
    nths: Lanes,
    /// Which of that kind's [`PAIRS`].
    pairs: Lanes,
}

impl Chooser for Random {
    const LOOKS_AROUND: bool = false;

    #[inline(always)]
    fn choose(&mut self, isa: impl Isa, tables: &mut Tables<'_>, chosen: &mut [Pair; LANES]) {
        let counts = &vectors(&tables.free.counts)[..tables.free.used()];
        let drawn = draw(isa, counts, &mut tables.streams);
        let free = free_tiles(isa, tables, nth_kinds(isa, counts, &drawn));
        let (mut lows, mut highs) = (Bytes::all(isa, 0), Bytes::all(isa, 0));
        for (pair, [low, high]) in (0..6).zip(PAIRS) {
            let is_drawn = in_each_part(isa, drawn.pairs).equals(Bytes::all(isa, pair));
            lows = lows.or(free[usize::from(low)].min(is_drawn));
            highs = highs.or(free[usize::from(high)].min(is_drawn));
        }
        (0..LANES).for_each(|lane| chosen[lane] = [lows.1[lane], highs.1[lane]]);
    }
}

/// `counts` are of each kind's free tiles.
#[inline(always)]
fn draw(isa: impl Isa, counts: &[[u8; 32]], streams: &mut Streams<LANES>) -> Drawn {
    let mut in_runs = [Bytes::all(isa, 0); 3];
    for &counts in counts {
        for (run, kinds) in (1..).zip(&mut in_runs) {
            *kinds = kinds.sub(Bytes(isa, counts).exceeds(Bytes::all(isa, run)));
        }
    }
    let kinds = [sum_of_parts(in_runs[0]), sum_of_parts(in_runs[1]), sum_of_parts(in_runs[2])];
    let pairs_in = |run: u16, lane: usize| run * u16::from(kinds[usize::from(run) - 1][lane]);
    let (mut numbers, mut drawn) = ([0; LANES], Drawn::default());
    for (lane, bound) in numbers.iter_mut().enumerate() {
        *bound = pairs_in(1, lane) + pairs_in(2, lane) + pairs_in(3, lane);
    }
    streams.below(&mut numbers);
    for (lane, number) in numbers.into_iter().enumerate() {
        let in_second = number.wrapping_sub(pairs_in(1, lane));
        let in_third = in_second.wrapping_sub(pairs_in(2, lane));
        let (run, nth, pair) = match (in_second as i16, in_third as i16) {
            (..0, _) => (1, number, 0),
            (_, ..0) => (2, in_second / 2, 1 + in_second % 2),
            _ => (3, in_third / 3, 3 + in_third % 3),
        };
        (drawn.runs[lane], drawn.nths[lane], drawn.pairs[lane]) = (run, nth as u8, pair as u8);
    }
    drawn
}

/// The drawn kinds, by the deal's numbers.
#[inline(always)]
fn nth_kinds(isa: impl Isa, counts: &[[u8; 32]], drawn: &Drawn) -> Lanes {
    let (runs, zero) = (in_each_part(isa, drawn.runs), Bytes::all(isa, 0));
    let (mut in_run, mut to_go, mut before, mut nths) = (zero, zero, zero, drawn.nths);
    for &counts in counts {
        in_run = in_run.sub(Bytes(isa, counts).exceeds(runs));
    }
    // Each part counts down through its kinds, from where the part before leaves off.
    for (to_go, passed) in to_go.1.as_chunks_mut().0.iter_mut().zip(parts(&in_run)) {
        *to_go = nths;
        (0..LANES).for_each(|lane| nths[lane] = nths[lane].wrapping_sub(passed[lane]));
    }
    // The kinds before the drawn one leave the count above −1.
    for &counts in counts {
        to_go = to_go.add(Bytes(isa, counts).exceeds(runs));
        before = before.sub(to_go.exceeds(Bytes::all(isa, -1_i8 as u8)));
    }
    sum_of_parts(before)
}

/// The free tiles of one kind in each lane, in order.
#[inline(always)]
fn free_tiles<I: Isa>(isa: I, tables: &Tables<'_>, kinds: Lanes) -> [Bytes<I>; 4] {
    let (mut slots, mut blockers) = ([[0; _]; 4], [[0; _]; 4]);
    for lane in ones(tables.movable.into()).map(|lane| lane % LANES) {
        let kind = usize::from(tables.sites.kinds[usize::from(kinds[lane])]) % KINDS;
        for copy in 0..4 {
            slots[copy][lane] = tables.slots[copy][kind][lane];
            blockers[copy][lane] = tables.blockers[copy][kind][lane];
        }
    }
    in_order(isa, slots, blockers)
}

#[inline(always)]
fn parts<I>(bytes: &Bytes<I>) -> &[Lanes] {
    bytes.1.as_chunks().0
}

#[inline(always)]
fn in_each_part<I: Isa>(isa: I, lanes: Lanes) -> Bytes<I> {
    let mut bytes = Bytes::all(isa, 0);
    bytes.1.as_chunks_mut().0.fill(lanes);
    bytes
}

#[inline(always)]
fn sum_of_parts<I>(bytes: Bytes<I>) -> Lanes {
    let mut sums = Lanes::default();
    for part in parts(&bytes) {
        (0..LANES).for_each(|lane| sums[lane] = sums[lane].wrapping_add(part[lane]));
    }
    sums
}
