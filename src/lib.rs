//! A declarative experiment runner for games.
//!
//! An [`Experiment`] is read from TOML and expanded into cells. [`Results::compute`] runs it in
//! memory, which is the way to test a game. The command line also writes tables, a report and figures.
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
//!
//! The default feature `cli` brings [`cli`], the reports and polars. Without it, games and
//! [`Results::compute`] build much sooner.

// Much of what is computed is read only by reports.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
mod builtin;
#[cfg(feature = "cli")]
mod canvas;
#[cfg(feature = "cli")]
pub mod cli;
mod cpu;
mod decimal;
mod diagnosis;
mod digits;
pub mod duel;
mod english;
mod error;
mod experiment;
mod formula;
pub mod game;
mod input;
mod learn;
#[cfg(feature = "cli")]
mod pipeline;
pub mod random;
mod reading;
#[cfg(feature = "cli")]
mod report;
mod run;
mod script;
mod stats;
#[cfg(feature = "cli")]
mod store;
mod tabletop;
#[cfg(feature = "cli")]
mod terminal;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

pub use analysis::Results;
pub use error::Error;
pub use experiment::{Experiment, Overrides};
pub use input::{Place, Problem, Source};
pub use stats::{Estimate, Interval};

/// Every built-in game, and the loader of games that are written as scripts.
pub fn catalog() -> game::Catalog {
    let add = |catalog: game::Catalog, extension| {
        catalog.with_file_loader(extension, std::sync::Arc::new(script::load))
    };
    script::EXTENSIONS.into_iter().fold(builtin::catalog(), add)
}
