//! What must be worked out along a graph's paths when points are earned on the way, and are in no state.

use std::collections::VecDeque;

use itertools::{Itertools, izip};
use rustc_hash::FxHashMap;

use super::structure::{END, Edge, Graph, Node, Reward, START};
use crate::tabletop::key::Key;

/// Two totals are equal if they differ by less than this share of the larger, or of 1.
const TOLERANCE: f64 = 1e-9;

impl Graph {
    pub fn has_earnings(&self) -> bool {
        self.rewards.iter().any(|reward| !reward.earned.is_empty())
    }

    /// The total of `measure` over a game's points, if it is the same however the game goes. `measure`
    /// must be a weighted sum of the seats' points.
    pub fn constant_total(&self, measure: impl Fn(&[f64]) -> f64) -> Option<f64> {
        let mut totals = vec![None; self.nodes.len()];
        totals[START] = Some(0.0);
        let mut waiting = vec![(START, 0.0)];
        while let Some((node, before)) = waiting.pop() {
            for edge in self.edges_of(node).iter().filter(|edge| !edge.is_cut_off()) {
                let points = self.rewards[edge.reward as usize].points();
                let total: f64 = before + if points.is_empty() { 0.0 } else { measure(points) };
                match totals[edge.to as usize].replace(total) {
                    None => waiting.push((edge.to as usize, total)),
                    Some(known) if (known - total).abs() <= TOLERANCE * total.abs().max(1.0) => {}
                    Some(_) => return None,
                }
            }
        }
        totals[END]
    }

    /// Gives chance the odds that it has in the games that end: Doob's h-transform. `ends` is by node the
    /// probability of an end from there.
    pub fn condition_on_ending(&mut self, ends: &[f64]) {
        for (node, &before) in self.nodes.iter().zip(ends) {
            for edge in &mut self.edges[node.edges.start as usize..node.edges.end as usize] {
                let is_last = !self.rewards[edge.reward as usize].scores.is_empty();
                let after = if is_last { 1.0 } else { ends[edge.to as usize] };
                *edge = match node.decision {
                    _ if before == 0.0 => Edge::CUT_OFF,
                    Some(_) => *edge,
                    None if after == 0.0 => Edge { weight: 0.0, ..Edge::CUT_OFF },
                    None => Edge { weight: edge.weight * after / before, ..*edge },
                };
            }
        }
    }

    /// The same chain with each seat's lead over the first in its states, so that the final scores say
    /// who won. The states that are left once it has `max_edges` lead nowhere.
    pub fn with_leads(&self, players: usize, max_edges: usize) -> Self {
        let (nodes, rewards) = (vec![Node::default(); START + 1], vec![Reward::default()]);
        let mut chain = Self { nodes, rewards, ..Self::default() };
        let (mut numbers, mut endings) = (FxHashMap::default(), FxHashMap::default());
        let mut waiting = VecDeque::from([(START, START, vec![0.0; players])]);
        while let Some((number, node, leads)) =
            waiting.pop_front().filter(|_| chain.edges.len() < max_edges)
        {
            let first = chain.edges.len() as u32;
            for &edge in self.edges_of(node).iter().filter(|edge| !edge.is_cut_off()) {
                let points = self.rewards[edge.reward as usize].points();
                let mut leads = leads.clone();
                izip!(&mut leads, points).for_each(|(lead, point)| *lead += point - points[0]);
                let key = Key::of_list(leads.iter().map(|&lead| Key::number(lead)));
                let (to, reward) = if edge.to as usize == END {
                    let ending = endings.entry(key).or_insert_with(|| {
                        chain.rewards.push(Reward { scores: leads, ..Reward::default() });
                        chain.rewards.len() - 1
                    });
                    (END, *ending)
                } else {
                    let next = numbers.entry((edge.to, key)).or_insert_with(|| {
                        waiting.push_back((chain.nodes.len(), edge.to as usize, leads));
                        chain.nodes.push(Node::default());
                        chain.nodes.len() - 1
                    });
                    (*next, 0)
                };
                chain.edges.push(Edge { to: to as u32, reward: reward as u32, ..edge });
            }
            chain.nodes[number].edges = first..chain.edges.len() as u32;
        }
        chain
    }

    /// By reward, 1 if it ends the game and otherwise 0.
    pub fn endings(&self) -> Vec<f64> {
        self.rewards.iter().map(|reward| f64::from(!reward.scores.is_empty())).collect_vec()
    }
}
