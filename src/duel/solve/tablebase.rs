//! The solution of every reachable position, for a game small enough to hold whole.
//!
//! It works back from the ends, so a position is a draw only if nothing ever decides it. That is
//! right for games with cycles, where a search that stops at a repetition is not.

use std::collections::VecDeque;
use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::solution::Solution;
use crate::duel::rules::{Rules, Value};

/// Moves take less room than positions, but there are more of them.
const MOVES_PER_POSITION: usize = 16;

pub struct Tablebase<P> {
    /// Canonical ones.
    positions: IndexSet<P, FxBuildHasher>,
    solutions: Vec<Solution>,
}

/// A move between two positions, by their indices. Edges sort by where they lead.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    to: u32,
    from: u32,
}

impl<P: Copy + Eq + Hash> Tablebase<P> {
    /// `None` if the game has more than `room` positions.
    pub fn new<R: Rules<Position = P>>(rules: &R, room: usize) -> Option<Self> {
        let mut positions = IndexSet::with_hasher(FxBuildHasher);
        positions.insert(rules.canonical(&rules.start()));
        let (mut edges, mut move_counts, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(&position) = positions.get_index(move_counts.len()) {
            moves.clear();
            if rules.outcome(&position).is_none() {
                rules.moves(&position, &mut moves);
            }
            for &mv in &moves {
                let (to, _) = positions.insert_full(rules.canonical(&rules.play(&position, mv)));
                edges.push(Edge { to: to as u32, from: move_counts.len() as u32 });
            }
            move_counts.push(moves.len() as u32);
            if positions.len() > room || edges.len() > MOVES_PER_POSITION * room {
                return None;
            }
        }
        let end = |position| rules.outcome(position).unwrap_or(Value::Draw);
        let ends = positions.iter().map(|position| Solution::in_plies(end(position), 0)).collect();
        Some(Self { solutions: work_back(ends, edges, move_counts), positions })
    }

    pub fn get(&self, canonical: &P) -> Option<Solution> {
        Some(self.solutions[self.positions.get_index_of(canonical)?])
    }
}

/// Decides every position that the ends decide. `solutions` begin as draws, but for the ends, and
/// `hopes` are each position's moves that are not yet known to lose.
fn work_back(
    mut solutions: Vec<Solution>,
    mut edges: Vec<Edge>,
    mut hopes: Vec<u32>,
) -> Vec<Solution> {
    edges.sort_unstable();
    // In order of remoteness, so a win is found at its quickest and a loss at its slowest.
    let mut decided: VecDeque<usize> =
        (0..solutions.len()).filter(|&index| solutions[index] != Solution::DRAW).collect();
    while let Some(to) = decided.pop_front() {
        let offer = solutions[to].earlier();
        let first = edges.partition_point(|edge| (edge.to as usize) < to);
        for edge in edges[first..].iter().take_while(|edge| edge.to as usize == to) {
            let from = edge.from as usize;
            hopes[from] -= 1;
            let is_settled = offer.value == Value::Win || hopes[from] == 0;
            if is_settled && solutions[from] == Solution::DRAW {
                solutions[from] = offer;
                decided.push_back(from);
            }
        }
    }
    solutions
}
