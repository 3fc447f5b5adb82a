//! A game with secrets in sequence form (Koller, Megiddo and von Stengel 1996).
//!
//! A sequence is the options that one player has taken so far. A strategy is a probability for each,
//! and the first player's expected payoff is a sparse matrix between the two players' sequences.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::tabletop::graph::{END, Graph, START, Setback, for_each_component};
use crate::tabletop::key::Key;

/// One player's situations, each after the one that leads to it. Sequence 0 is the empty one.
pub struct Situations {
    pub list: Vec<Situation>,
    pub sequences: usize,
}

pub struct Situation {
    /// The sequence that leads here, and those that go on from here.
    pub parent: usize,
    pub sequences: Range<usize>,
    /// One of its nodes in the graph.
    pub node: usize,
}

pub struct SequenceForm {
    pub players: [Situations; 2],
    /// The payoff matrix's entries: a sequence of each player, and the payoff times its chance.
    pub payoffs: Vec<([u32; 2], f64)>,
}

impl SequenceForm {
    /// `payoffs` has one for each of the graph's rewards.
    pub fn new(graph: &Graph, payoffs: &[f64]) -> Result<Self, Setback> {
        let mut players = [(); 2].map(|()| Situations { list: Vec::new(), sequences: 1 });
        let mut first_sequences = FxHashMap::<Key, u32>::default();
        let mut ends = Vec::new();
        // By node, its chance and the sequences that lead to it.
        let mut ways = vec![(0.0, [0u32; 2]); graph.nodes.len()];
        ways[START].0 = 1.0;
        for node in in_order_of_play(graph)? {
            let (chance, mut sequences) = ways[node];
            let edges = graph.edges_of(node);
            let choice = graph.decision_at(node).map(|decision| {
                let seat = usize::from(decision.seat);
                let first = first_sequences.entry(decision.situation).or_insert_with(|| {
                    players[seat].add(sequences[seat] as usize, edges.len(), node)
                });
                (seat, *first)
            });
            for (edge, option) in edges.iter().zip(0..) {
                if let Some((seat, first)) = choice {
                    sequences[seat] = first + option;
                }
                let chance = chance * edge.weight;
                match edge.to as usize {
                    END => ends.push((sequences, chance * payoffs[edge.reward as usize])),
                    to => ways[to] = (ways[to].0 + chance, sequences),
                }
            }
        }
        ends.sort_by_key(|&(sequences, _)| sequences);
        let sum = |alike: &[([u32; 2], f64)]| (alike[0].0, alike.iter().map(|end| end.1).sum());
        let payoffs =
            ends.chunk_by(|a, b| a.0 == b.0).map(sum).filter(|&(_, payoff)| payoff != 0.0);
        Ok(Self { players, payoffs: payoffs.collect() })
    }

    /// What each of a seat's sequences earns at once, against the other's `plan`.
    pub fn earnings(&self, seat: usize, plan: &[f64], earnings: &mut [f64]) {
        earnings.fill(0.0);
        let sign = if seat == 0 { 1.0 } else { -1.0 };
        for &(sequences, payoff) in &self.payoffs {
            earnings[sequences[seat] as usize] +=
                sign * payoff * plan[sequences[1 - seat] as usize];
        }
    }

    /// What each of a seat's sequences is worth against the other's `plan`, with best play after
    /// it. The empty sequence's worth is the value of a best response.
    pub fn best_response(&self, seat: usize, plan: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; self.players[seat].sequences];
        self.earnings(seat, plan, &mut values);
        for Situation { parent, sequences, .. } in self.players[seat].list.iter().rev() {
            values[*parent] += values[sequences.clone()].iter().copied().fold(f64::MIN, f64::max);
        }
        values
    }
}

impl Situations {
    /// Adds a situation, and returns its first sequence.
    fn add(&mut self, parent: usize, options: usize, node: usize) -> u32 {
        let first = self.sequences;
        self.sequences += options;
        self.list.push(Situation { parent, sequences: first..self.sequences, node });
        first as u32
    }
}

fn in_order_of_play(graph: &Graph) -> Result<impl Iterator<Item = usize>, Setback> {
    let mut order = Vec::new();
    for_each_component(
        graph.nodes.len(),
        |node| graph.edges_of(node),
        |component| match *component {
            [node] if graph.edges_of(node as usize).iter().all(|edge| edge.to != node) => {
                order.push(node as usize);
                Ok(())
            }
            _ => {
                let why = "The game has secrets, and can go round in circles. Give it a last turn, or use the method simulate.";
                Err(Setback::Unsolved(why.to_owned()))
            }
        },
    )?;
    Ok(order.into_iter().rev())
}
