//! The policy that takes each legal pair with the same chance.

use std::hint::select_unpredictable;

use super::chooser::PairChooser;
use crate::builtin::shanghai::deal;
use crate::builtin::shanghai::tableau::Pair;
use crate::builtin::shanghai::view::View;
use crate::cpu::Isa;
use crate::random::Stream;

/// A kind's pairs, by the order of its free tiles: two tiles have the first, three the first three.
pub const PAIRS: [[u8; 2]; 8] = [[0, 1], [0, 2], [1, 2], [0, 3], [1, 3], [2, 3], [0, 0], [0, 0]];

/// Numbers the pairs in three runs, each in order of kind: every kind's first pair, then the two
/// that a third tile adds, then the three that a fourth adds. One draw picks a number.
pub struct Random;

impl PairChooser for Random {
    type Counters = ();

    #[inline(always)]
    fn choose(&mut self, isa: impl Isa, view: &View<'_, ()>, stream: &mut Stream) -> Pair {
        let [two, three, four] = view.matching();
        let drawn = stream.below(view.pair_count() as usize) as u32;
        let in_second = drawn.wrapping_sub(two.count_ones());
        let in_third = in_second.wrapping_sub(2 * three.count_ones());
        let (run, nth, pair) = if (in_third as i32) < 0 {
            let in_first = (in_second as i32) < 0;
            (
                select_unpredictable(in_first, two, three),
                select_unpredictable(in_first, drawn, in_second / 2),
                select_unpredictable(in_first, 0, 1 + in_second % 2),
            )
        } else {
            (four, in_third / 3, 3 + in_third % 3)
        };
        let tiles = view.free_tiles(deal::nth(isa, run, nth));
        let [first, second] = PAIRS[pair as usize % 8];
        [tiles.slot(first.into()), tiles.slot(second.into())]
    }
}
