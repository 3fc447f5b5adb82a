//! Players: how a seat makes its choices.
//!
//! A [`Player`] is a way to play, which all threads share. For each game it makes an [`Agent`], which
//! is shown only the events that its seat may see.

mod learned;
mod master;
mod mcts;
mod perfect;
mod player;
mod simple;

pub use self::learned::Learned;
pub use self::master::Master;
pub use self::mcts::Mcts;
pub use self::perfect::Perfect;
pub use self::player::{Agent, Bias, Choice, Decision, Needs, Player, Relevance, Seat};
pub use self::simple::{FirstLegal, Random, Strategy};
