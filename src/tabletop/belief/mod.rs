//! Sampling what is hidden: the ways in which a game may have gone, given what one seat has observed.
//!
//! The rules are only ever run forward. So a way is found by rerunning the game with supposed outcomes
//! for the hidden events, and comparing it with the observations. Each such [`line::Line`] keeps a few
//! snapshots of its past, so a rerun starts just before the first outcome that it changes, and a
//! choice costs no more late in a game than early. A search is handed the lines as [`Particle`]s.

mod backoff;
mod blame;
mod catalogue;
mod change;
mod filter;
mod follower;
mod line;
mod log;
mod mismatch;
mod observation;
mod particle;
mod proposal;
mod repair;
mod rerun;
mod sampling;
#[cfg(test)]
mod tests;

pub use self::filter::{Belief, Quota};
pub use self::follower::Follower;
pub use self::particle::{Particle, Weights};
