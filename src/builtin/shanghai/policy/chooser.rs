//! What the move loop asks of a player.

use crate::builtin::shanghai::survey::Counters;
use crate::builtin::shanghai::tableau::Pair;
use crate::builtin::shanghai::view::View;
use crate::cpu::Isa;
use crate::random::Stream;

pub trait PairChooser {
    /// What the tableau must keep count of.
    type Counters: Counters;

    /// Games under way on one thread, so that one's wait for memory is another's work.
    const LANES: usize = 8;

    /// A matching free pair, of which there is at least one.
    fn choose(
        &mut self,
        isa: impl Isa,
        view: &View<'_, Self::Counters>,
        stream: &mut Stream,
    ) -> Pair;

    /// How many tiles' scores were undefined or infinite since it was last asked.
    #[inline(always)]
    fn take_undefined(&mut self) -> u32 {
        0
    }
}
