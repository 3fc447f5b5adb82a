//! The solution of every reachable position, for a game small enough to hold whole.
//!
//! It works back from the ends, so a position is a draw only if nothing ever decides it. That is
//! right for games with cycles, where a search that stops at a repetition is not.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::super::{Rules, Value};
use super::Solution;

/// Moves take less room than positions, but there are more of them.
const MOVES_PER_POSITION: usize = 16;

pub struct Atlas<P> {
    /// Canonical ones.
    positions: IndexSet<P, FxBuildHasher>,
    solutions: Vec<Solution>,
}

impl<P: Copy + Eq + std::hash::Hash> Atlas<P> {
    /// `None` if the game has more than `room` positions.
    pub fn new<R: Rules<Position = P>>(rules: &R, room: usize) -> Option<Self> {
        let mut positions = IndexSet::with_hasher(FxBuildHasher);
        positions.insert(rules.canonical(&rules.start()));
        // Each move as (to, from), and by position the moves not yet known to lose.
        let (mut edges, mut hopes, mut moves) = (Vec::<(u32, u32)>::new(), Vec::new(), Vec::new());
        while let Some(&position) = positions.get_index(hopes.len()) {
            moves.clear();
            if rules.outcome(&position).is_none() {
                rules.moves(&position, &mut moves);
            }
            let targets = moves.iter().map(|&turn| {
                positions.insert_full(rules.canonical(&rules.play(&position, turn))).0
            });
            edges.extend(targets.map(|to| (to as u32, hopes.len() as u32)));
            hopes.push(moves.len() as u32);
            if positions.len() > room || edges.len() > MOVES_PER_POSITION * room {
                return None;
            }
        }
        edges.sort_unstable();

        let ends = positions
            .iter()
            .map(|position| Solution::in_plies(rules.outcome(position).unwrap_or(Value::Draw), 0));
        let mut solutions: Vec<Solution> = ends.collect();
        // In order of remoteness, so a win is found at its quickest and a loss at its slowest.
        let mut decided: VecDeque<usize> =
            (0..solutions.len()).filter(|&index| solutions[index] != Solution::DRAW).collect();
        while let Some(to) = decided.pop_front() {
            let (offer, first) = (
                solutions[to].earlier(),
                edges.partition_point(|&(other, _)| (other as usize) < to),
            );
            for from in edges[first..]
                .iter()
                .take_while(|&&(other, _)| other as usize == to)
                .map(|&(_, from)| from as usize)
            {
                hopes[from] -= 1;
                if solutions[from] == Solution::DRAW
                    && (offer.value == Value::Win || hopes[from] == 0)
                {
                    solutions[from] = offer;
                    decided.push_back(from);
                }
            }
        }
        Some(Self { positions, solutions })
    }

    pub fn get(&self, canonical: &P) -> Option<Solution> {
        Some(self.solutions[self.positions.get_index_of(canonical)?])
    }
}
