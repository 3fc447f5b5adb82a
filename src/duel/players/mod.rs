//! What a player is, and the players that every two-player game has.

mod expert;
mod mcts;
mod player;
mod roster;
mod search;
mod simple;

pub use self::expert::Expert;
pub use self::player::{Agent, Failure, Player, Situation, Traits};
pub use self::roster::{
    DEPTH, ERROR, MakePlayer, NODES, PRUNING, Usual, advisers, search, table, usual, usual_kinds,
};
pub use self::search::{Pruning, Search, UNDEFINED};
