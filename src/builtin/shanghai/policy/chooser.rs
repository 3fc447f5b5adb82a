//! What the move loop asks of a player.

use crate::builtin::shanghai::survey::Counters;
use crate::builtin::shanghai::tableau::Pair;
use crate::builtin::shanghai::view::View;
use crate::cpu::Isa;
use crate::random::Stream;

pub trait PairChooser {
    /// What the tableau must keep count of.
    type Counters: Counters;

    /// How many games one thread interleaves, to hide the latency of memory.
    const LANES: usize = 8;

    /// Picks a matching free pair. There is at least one.
    fn choose(
        &mut self,
        isa: impl Isa,
        view: &View<'_, Self::Counters>,
        stream: &mut Stream,
    ) -> Pair;

    /// How many tiles' scores were undefined or infinite since the last call.
    #[inline(always)]
    fn take_undefined(&mut self) -> u32 {
        0
    }
}
