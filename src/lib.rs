//! A declarative experiment runner for games.
//!
//! An [`Experiment`] is read from TOML and expanded into cells. [`Results::compute`] runs it in
//! memory, and [`publish`] also writes its tables, report and figures.
//!
//! ```
//! use playlab::{Experiment, Overrides, Results};
//!
//! let text = "game = 'shanghai'\ntrials = 2000\ngrid = { 'policy.centre' = [0, 1] }";
//! let path = std::path::Path::new("centre.toml");
//! let mut experiment = Experiment::parse(text, path, &playlab::catalog(), &Overrides::default())?;
//! let results = Results::compute(&mut experiment)?;
//! let pairs = |cell| results.estimate(cell, "pairs").unwrap().value;
//! assert!(pairs(1) > pairs(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To add a game, implement [`game::Game`] and hand a longer [`catalog`] to [`cli::main`].

mod analysis;
mod canvas;
pub mod cli;
mod cpu;
mod decimal;
pub mod duel;
mod error;
mod experiment;
mod formula;
pub mod game;
mod games;
mod input;
pub mod random;
mod report;
mod run;
mod stats;
mod store;
#[cfg(test)]
mod testing;

pub use analysis::Results;
pub use error::Error;
pub use experiment::{Experiment, Overrides};
pub use games::catalog;
pub use input::{Place, Problem, Source};
pub use run::Progress;
pub use stats::{Estimate, Interval};
pub use store::{Reuse, publish};
