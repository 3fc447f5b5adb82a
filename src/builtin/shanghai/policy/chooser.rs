//! What is asked of a player that takes its games one at a time.

use crate::builtin::shanghai::tableau::Pair;
use crate::builtin::shanghai::view::View;
use crate::random::Stream;

pub trait PairChooser {
    /// Picks a matching free pair. There is at least one.
    fn choose(&mut self, view: View<'_>, stream: &mut Stream) -> Pair;

    /// How many tiles' scores were undefined or infinite since the last call.
    fn take_undefined(&mut self) -> u32 {
        0
    }
}
