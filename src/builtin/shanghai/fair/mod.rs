//! What can be worked out without seeing the hidden tiles: which moves are harmless, which are
//! lost, and what the hidden tiles might be.

mod expectimax;
mod heap;
mod holders;
mod moves;
mod relaxed;
mod terrain;
#[cfg(test)]
mod tests;

pub use self::expectimax::Expectimax;
pub use self::heap::{Guesser, Heap, Sight};
pub use self::holders::HolderMap;
pub use self::moves::{Choice, MAX_MOVES, Move, Moves};
pub use self::relaxed::Relaxed;
pub use self::terrain::{LEFT, MAX_COUNT, RIGHT, Terrain};
