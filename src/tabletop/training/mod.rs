//! The training of `learned` and `master` as a stage of a run. The network itself is in `learning/`.
//!
//! Training goes in legs. After each, matches measure the player and decide whether it is the best so
//! far. Their effort is counted in games and steps, so the result is the same on every machine.

mod account;
mod arena;
mod legs;
mod pupil;
mod recent;
mod selection;

pub use self::account::aim_in_words;
pub use self::pupil::Pupil;
