//! A small graph network that judges positions and moves, and its training by self-play.

mod algebra;
mod file;
mod gradient;
mod graph;
mod network;
mod optimiser;
mod practice;
mod search;
#[cfg(test)]
mod tests;
mod training;

use self::graph::Grapher;
pub use self::network::{Network, Pass};
pub use self::search::Search;
pub use self::training::{BATCH, Checkpoint, Training, TrainingPlan};
use super::board::Board;
use super::fair::Choice;

/// A network at work on one board.
pub struct Critic<'a> {
    network: &'a Network,
    grapher: Grapher<'a>,
    pass: Pass,
}

impl<'a> Critic<'a> {
    pub fn new(network: &'a Network, board: &'a Board) -> Self {
        Self { network, grapher: Grapher::new(board), pass: Pass::default() }
    }

    pub fn judge(&mut self, choice: Choice<'_>) -> &Pass {
        self.grapher.build(choice, &mut self.pass.graph);
        self.network.forward(&mut self.pass);
        &self.pass
    }
}

/// The index of the first greatest value.
pub fn argmax(values: impl Iterator<Item = f32>) -> usize {
    let better = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    values.enumerate().fold((0, f32::MIN), better).0
}

/// The point that is `share` of the way from one number to another.
pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + share * (to - from)
}
