//! The search's statistics, and the rule by which it picks an edge.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::guide::Prior;
use crate::tabletop::event::Event;
use crate::tabletop::key::Key;

/// Exploration constants, in standard deviations of a player's scores, so that the scale of the scores
/// does not matter. The root explores to find its best option; the nodes below play well, so that
/// the root's means are realistic.
const ROOT_EXPLORATION: f64 = 2.0;
const EXPLORATION: f64 = 0.7;

/// A node is a range of the tree's edges. The root is the first.
pub type Node = Range<usize>;

#[derive(Clone, Copy)]
pub struct Edge {
    pub option: Key,
    /// The prior's weight, scaled so that a node's edges average 1.
    prior: f64,
    pub visits: u32,
    /// The sum of the chooser's scores over those visits.
    pub total: f64,
}

/// One player's scores in the finished playouts, by Welford's method.
#[derive(Clone, Copy, Default)]
struct Moments {
    mean: f64,
    squared_deviations: f64,
}

pub struct Tree {
    /// By the key of the chooser's information set.
    pub nodes: FxHashMap<Key, Node>,
    pub edges: Vec<Edge>,
    /// The number of playouts that gave scores.
    pub finished: u32,
    /// The edges of the playout under way, each with its chooser.
    path: Vec<(usize, usize)>,
    /// By seat.
    scores: Vec<Moments>,
    weights: Vec<f64>,
}

impl Tree {
    pub fn new(players: usize) -> Self {
        let (nodes, edges, path, weights) = Default::default();
        Self { nodes, edges, finished: 0, path, scores: vec![Moments::default(); players], weights }
    }

    /// Adds a node. Its options are first tried from the likeliest down, and equals in the order given.
    pub fn expand(&mut self, choice: &Event<'_>, options: &[Key], prior: &mut dyn Prior) -> Node {
        self.weights.clear();
        self.weights.resize(options.len(), 1.0);
        prior.weigh(choice, options, &mut self.weights);
        let mean = self.weights.iter().sum::<f64>() / options.len() as f64;
        let start = self.edges.len();
        let edge = |(&option, weight)| Edge { option, prior: weight / mean, visits: 0, total: 0.0 };
        self.edges.extend(options.iter().zip(self.weights.iter().copied()).map(edge));
        self.edges[start..].sort_by(|a, b| b.prior.total_cmp(&a.prior));
        start..self.edges.len()
    }

    /// Adds to the path the edge with the highest upper confidence bound. That is UCB1 (Auer,
    /// Cesa-Bianchi and Fischer 2002), with its bonus multiplied by the prior.
    pub fn select(&mut self, node: Node, seat: usize) -> usize {
        let edges = &self.edges[node.clone()];
        let is_root = node.start == 0;
        let visits: u32 = edges.iter().map(|edge| edge.visits).sum();
        let untried =
            edges.iter().position(|edge| edge.visits == 0).filter(|_| is_root || visits == 0);
        let best = untried.unwrap_or_else(|| {
            let variance = self.scores[seat].squared_deviations / f64::from(self.finished);
            // While all scores are equal, any scale will do that is not lost in rounding.
            let scale =
                if variance > 0.0 { variance.sqrt() } else { 1.0 + self.scores[seat].mean.abs() };
            let exploration = if is_root { ROOT_EXPLORATION } else { EXPLORATION };
            let bonus = exploration * scale * libm::log(f64::from(visits + 1)).sqrt();
            // Each edge starts with one visit at the node's mean, so that a good edge need not wait
            // until all the others have been tried.
            let mean = edges.iter().map(|edge| edge.total).sum::<f64>() / f64::from(visits);
            let bound = |edge: &Edge| {
                let visits = f64::from(edge.visits + 1);
                (edge.total + mean) / visits + edge.prior * bonus / visits.sqrt()
            };
            let bounds = edges.iter().map(bound).enumerate().rev();
            bounds.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(best, _)| best)
        });
        self.path.push((node.start + best, seat));
        node.start + best
    }

    /// Credits the path with a playout's scores, and clears it. A playout with no scores counts as an
    /// average one.
    pub fn backpropagate(&mut self, scores: Option<&[f64]>) {
        if let Some(scores) = scores {
            self.finished += 1;
            for (seen, score) in self.scores.iter_mut().zip(scores) {
                let deviation = score - seen.mean;
                seen.mean += deviation / f64::from(self.finished);
                seen.squared_deviations += deviation * (score - seen.mean);
            }
        }
        for (edge, seat) in self.path.drain(..) {
            self.edges[edge].visits += 1;
            self.edges[edge].total += scores.map_or(self.scores[seat].mean, |scores| scores[seat]);
        }
    }
}
