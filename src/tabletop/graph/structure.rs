//! The graph's nodes and edges, and why one may not be had.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::game::{Answer, MetricKey, Stop};
use crate::input::Problem;
use crate::tabletop::engine::Halt;
use crate::tabletop::game::Tabletop;
use crate::tabletop::key::{Key, Layouts};

/// The node that every finished game leads to.
pub const END: usize = 0;
/// The node before the setup.
pub const START: usize = 1;

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// The first reward is empty, for the edges that add nothing.
    pub rewards: Vec<Reward>,
    /// The keys that the rewards count, by their numbers.
    pub keys: Vec<MetricKey>,
    pub decisions: Vec<Decision>,
    /// The options of each decision in turn, sorted by key, as the decision's edges are.
    pub options: Vec<Key>,
    /// The situations and options as text, if that was asked for and the game is small enough.
    pub words: Option<Words>,
    /// Whether its states had to be told apart by their layouts.
    pub layouts: Layouts,
    /// Whether chance ever picks among twins that their chooser cannot tell apart.
    pub has_unknown_twins: bool,
}

#[derive(Clone, Default)]
pub struct Node {
    pub edges: Range<u32>,
    /// `None` where chance picks the edge.
    pub decision: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    pub reward: u32,
    /// The edge's probability, or 1 for an option.
    pub weight: f64,
}

impl Edge {
    /// Leads out of the graph, though the game has not ended.
    pub const CUT_OFF: Self = Self { to: END as u32, reward: 0, weight: 1.0 };

    pub fn is_cut_off(self) -> bool {
        self.to as usize == END && self.reward == 0
    }
}

/// What a turn adds to the metrics.
#[derive(Default)]
pub struct Reward {
    pub turns: u32,
    /// Empty unless the turn ends the game.
    pub scores: Vec<f64>,
    /// What each seat earned in a turn that does not end the game. Empty if none earned anything.
    pub earned: Vec<f64>,
    pub counts: Vec<f64>,
    /// The number of each key that was counted, with its amount.
    pub by_key: Vec<(usize, f64)>,
}

impl Reward {
    /// What the turn adds to each seat's score. Empty if it adds nothing.
    pub fn points(&self) -> &[f64] {
        if self.scores.is_empty() { &self.earned } else { &self.scores }
    }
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
    /// Each situation's seat and text, in the order in which they were met.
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
    /// The game is beyond the limits. The sentence says what to try.
    Unsolved(String),
    /// The method is not for such a game.
    Unfit(Problem),
    /// Something is hidden, in an exploration that refuses secrets.
    Secret,
    /// Equal states play out differently, in an exploration that ignores their layouts.
    Layout,
}

impl Setback {
    /// What a computation on `game` gives after this setback.
    pub fn answer(self, game: &Tabletop) -> Result<Answer, Stop> {
        match self {
            Self::Unsolved(why) => Ok(Answer::unsolved(why)),
            Self::Unfit(problem) => Err(game.rulebook.blame(problem).into()),
            Self::Halted(Halt::Failed(problem)) => Err(problem.into()),
            Self::Halted(_) | Self::Secret | Self::Layout => Err(Stop::Cancelled),
        }
    }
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
