//! Monte Carlo tree search over information sets (Cowling, Powley and Whitehouse 2012).
//!
//! A node is all that one player would know at one choice, so no imagined player acts on a secret.
//! Each player plays for their own payoff. All knowledge of the game is handed in: a [`guide::Prior`],
//! a [`guide::Evaluation`] and a [`guide::Rollout`] policy. With an author's strategy to play by, an
//! [`Improvement`] takes the place of the tree.

mod glimpse;
mod guide;
mod improvement;
mod lookahead;
mod minds;
mod pairing;
mod payoff;
mod playout;
mod secrets;
#[cfg(test)]
mod tests;
mod tree;

pub use self::guide::{ToTheEnd, Uniform};
pub use self::improvement::Improvement;
pub use self::lookahead::{Effort, Entrant, Lookahead};
pub use self::minds::{Imagination, Minds};
pub use self::pairing::Visits;
pub use self::playout::Search;
pub use self::secrets::Secrets;
