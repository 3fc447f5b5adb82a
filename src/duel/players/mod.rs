//! What a player is, and the players that every two-player game has.

mod mcts;
mod player;
mod roster;
mod search;
mod simple;

pub use self::player::{Failure, Mind, Player, Traits, Turn};
pub use self::roster::{DEPTH, PRUNING, Recruit, Recruited, Roster, SeatSettings, usual};
pub use self::search::{Pruning, Search};
