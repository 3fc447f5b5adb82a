//! Sampling what is hidden: the ways in which a game may have gone, given what one seat has observed.
//!
//! Each way is a [`Particle`]. The rules are only ever run forward, so a particle is found by
//! rerunning the game with supposed outcomes for the hidden events, and comparing it with the
//! observations.

mod filter;
mod particle;
mod proposal;
mod repair;
mod rerun;
#[cfg(test)]
mod tests;

pub use self::filter::Belief;
pub use self::particle::{Particle, Weights, note_secret};
