//! Every way in which a game can go, with equal states merged.

mod chain;
mod components;
mod explore;
mod size;
mod walk;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub use self::chain::expectations;
pub use self::components::for_each_component;
pub use self::explore::{Exploration, explore};
pub use self::walk::Control;
use super::key::Layouts;
use super::{Halt, Key};
use crate::game::Stop;
use crate::input::Problem;

/// The node that every finished game leads to.
pub const END: usize = 0;
/// The node before the setup.
pub const START: usize = 1;

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// The first is for edges that add nothing.
    pub rewards: Vec<Reward>,
    pub decisions: Vec<Decision>,
    /// Those of each decision in turn, in the order of its edges, which is that of their keys.
    pub options: Vec<Key>,
    /// If they were asked for, and the game is small enough.
    pub words: Option<Words>,
    /// Whether its states had to be told apart by their layouts.
    pub layouts: Layouts,
    /// Whether chance ever picks among twins that their chooser cannot tell apart.
    pub has_unknown_twins: bool,
}

#[derive(Clone, Default)]
pub struct Node {
    pub edges: Range<u32>,
    /// Without one, chance picks the edge.
    pub decision: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    pub reward: u32,
    /// Its probability, or 1 for an option.
    pub weight: f64,
}

/// What a turn adds to the metrics.
#[derive(Default)]
pub struct Reward {
    pub turns: u32,
    /// Empty unless it ends the game.
    pub scores: Vec<f64>,
    pub counts: Vec<f64>,
}

/// A choice that is left to the solver.
#[derive(Clone, Copy)]
pub struct Decision {
    pub situation: Key,
    pub first_option: u32,
    pub seat: u8,
}

#[derive(Default)]
pub struct Words {
    /// Each with its seat, in the order in which they were met.
    pub situations: indexmap::IndexMap<Key, (usize, String)>,
    pub options: FxHashMap<Key, String>,
}

impl Graph {
    #[inline]
    pub fn edges_of(&self, node: usize) -> &[Edge] {
        let Range { start, end } = self.nodes[node].edges;
        &self.edges[start as usize..end as usize]
    }

    #[inline]
    pub fn decision_at(&self, node: usize) -> Option<Decision> {
        self.nodes[node].decision.map(|decision| self.decisions[decision as usize])
    }

    pub fn options_at(&self, node: usize) -> &[Key] {
        let Some(Decision { first_option, .. }) = self.decision_at(node) else { return &[] };
        &self.options[first_option as usize..][..self.nodes[node].edges.len()]
    }
}

/// Why a computation has no answer.
#[derive(Clone, Debug)]
pub enum Setback {
    Halted(Halt),
    /// It is beyond the limits. The sentence says what to try.
    Unsolved(String),
    /// The method is not for such a game.
    Unfit(Problem),
    /// Something is hidden, where nothing was to be.
    Secret,
    /// Equal states play out differently, where their layouts were not to matter.
    Layout,
}

impl From<Halt> for Setback {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

impl From<Stop> for Setback {
    fn from(stop: Stop) -> Self {
        Self::Halted(stop.into())
    }
}

impl From<Problem> for Setback {
    fn from(problem: Problem) -> Self {
        Self::Halted(problem.into())
    }
}
