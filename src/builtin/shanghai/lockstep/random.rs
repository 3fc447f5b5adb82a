//! Random play, with the pairs numbered in three runs as `policy::Random` numbers them.

use super::free::in_order;
use super::tables::{Chooser, Tables};
use super::{LANES, Pair, vectors};
use crate::builtin::shanghai::policy::PAIRS;
use crate::cpu::{Bytes, Isa};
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
        let in_runs = kinds_in_runs(isa, counts);
        let drawn = draw(in_runs, &mut tables.streams);
        let free = free_tiles(isa, tables, &drawn, countdown(isa, in_runs, &drawn));
        let (mut lows, mut highs) = (Bytes::all(isa, 0), Bytes::all(isa, 0));
        for (pair, [low, high]) in (0..6).zip(PAIRS) {
            let is_drawn = in_each_part(isa, drawn.pairs).equals(Bytes::all(isa, pair));
            lows = lows.or(free[usize::from(low)].and(is_drawn));
            highs = highs.or(free[usize::from(high)].and(is_drawn));
        }
        (0..LANES).for_each(|lane| chosen[lane] = [lows.1[lane], highs.1[lane]]);
    }
}

/// How many kinds each run has in each part. `counts` are of each kind's free tiles.
#[inline(always)]
fn kinds_in_runs<I: Isa>(isa: I, counts: &[[u8; 32]]) -> [Bytes<I>; 3] {
    let mut in_runs = [Bytes::all(isa, 0); 3];
    for &counts in counts {
        for (run, kinds) in (1..).zip(&mut in_runs) {
            *kinds = kinds.sub(Bytes(isa, counts).exceeds(Bytes::all(isa, run)));
        }
    }
    in_runs
}

#[inline(always)]
fn draw(in_runs: [Bytes<impl Isa>; 3], streams: &mut Streams<LANES>) -> Drawn {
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

/// How many of its run's kinds come before the drawn one, from the start of each part. In a part
/// after its own, this has wrapped round.
#[inline(always)]
fn countdown<I: Isa>(isa: I, in_runs: [Bytes<I>; 3], drawn: &Drawn) -> Bytes<I> {
    let (runs, zero) = (in_each_part(isa, drawn.runs), Bytes::all(isa, 0));
    let (mut in_run, mut to_go, mut nths) = (zero, zero, drawn.nths);
    for (run, kinds) in (1..).zip(in_runs) {
        in_run = in_run.or(kinds.and(runs.equals(Bytes::all(isa, run))));
    }
    for (to_go, passed) in to_go.1.as_chunks_mut().0.iter_mut().zip(parts(&in_run)) {
        *to_go = nths;
        (0..LANES).for_each(|lane| nths[lane] = nths[lane].wrapping_sub(passed[lane]));
    }
    to_go
}

/// The free tiles of each lane's drawn kind, in order. Masking every kind's tiles is quicker than
/// fetching one kind's for each lane.
#[inline(always)]
fn free_tiles<I: Isa>(
    isa: I,
    tables: &Tables<'_>,
    drawn: &Drawn,
    mut to_go: Bytes<I>,
) -> [Bytes<I>; 4] {
    let (runs, zero) = (in_each_part(isa, drawn.runs), Bytes::all(isa, 0));
    let (mut slots, mut blockers) = ([zero; 4], [zero; 4]);
    for vector in 0..tables.free.used() {
        let of = |table| Bytes(isa, vectors(table)[vector]);
        let is_in_run = of(&tables.free.counts).exceeds(runs);
        let is_drawn = is_in_run.and(to_go.equals(zero));
        to_go = to_go.add(is_in_run);
        for copy in 0..4 {
            slots[copy] = slots[copy].or(of(&tables.slots[copy]).and(is_drawn));
            blockers[copy] = blockers[copy].or(of(&tables.blockers[copy]).and(is_drawn));
        }
    }
    let whole = |part| in_each_part(isa, sum_of_parts(part)).1;
    let wholes = |[a, b, c, d]: [Bytes<I>; 4]| [whole(a), whole(b), whole(c), whole(d)];
    in_order(isa, wholes(slots), wholes(blockers))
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
