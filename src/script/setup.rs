//! What a machine must be told to play one cell.

use std::sync::{Arc, OnceLock};

use super::argument::Arguments;
use super::program::Program;

/// A script with one cell's parameters.
#[derive(Clone)]
pub struct Setup {
    pub program: Arc<Program>,
    pub players: usize,
    pub params: Arguments,
    /// The names of the script's own metrics.
    pub metrics: Arc<[String]>,
    /// The strategies that the cell's players use, each with its own parameters.
    pub strategies: Vec<(String, Arguments)>,
    /// How many of the card lists, from the shortest up, a typical game changes.
    pub changed_lists: Arc<OnceLock<usize>>,
}
