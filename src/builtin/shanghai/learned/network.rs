//! The network's weights, and its forward pass.
//!
//! It is a message-passing network. In each round a node gets messages from the tiles of its kind,
//! from along its row, and from the whole board.

use std::slice::{from_mut, from_ref};

use libm::expf;

use super::algebra::{Half, Matrix, Vector, WIDTH, multiply_all};
use super::graph::{InputGraph, MOVE_TRAITS, NODE_TRAITS, PARTS, Relay};
use crate::cpu::{Floats, with_floats};
use crate::learn::{multiply, sum};
use crate::random::Stream;

pub const ROUNDS: usize = 6;

/// The units behind each output fill this many vectors.
pub const BANKS: usize = 2;

/// What a message along a row keeps of the stack that it passes, and of the message that came there.
/// Half of it fades fast, and half slowly.
const PASSED: Half = [0.6; _];
const FADES: Half = {
    let (mut fades, mut index) = ([0.25; _], 0);
    while index < WIDTH / 4 {
        fades[index] = 0.75;
        index += 1;
    }
    fades
};

/// The name of a matrix, with its round, bank or part.
#[derive(Clone, Copy)]
pub enum MatrixName {
    Numbers,
    Board,
    Own(usize),
    Mates(usize),
    Rows(usize),
    Pool(usize),
    Out(usize),
    ValueOfBoard(usize),
    ValueOfPool(usize),
    MoveOfPool(usize),
    MoveOfPart(usize, usize),
}

impl MatrixName {
    const HEADS: usize = 2 + 5 * ROUNDS;
    pub const COUNT: usize = Self::HEADS + (3 + PARTS) * BANKS;

    #[inline(always)]
    pub const fn index(self) -> usize {
        match self {
            Self::Numbers => 0,
            Self::Board => 1,
            Self::Own(round) => 2 + round,
            Self::Mates(round) => 2 + ROUNDS + round,
            Self::Rows(round) => 2 + 2 * ROUNDS + round,
            Self::Pool(round) => 2 + 3 * ROUNDS + round,
            Self::Out(round) => 2 + 4 * ROUNDS + round,
            Self::ValueOfBoard(bank) => Self::HEADS + bank,
            Self::ValueOfPool(bank) => Self::HEADS + BANKS + bank,
            Self::MoveOfPool(bank) => Self::HEADS + 2 * BANKS + bank,
            Self::MoveOfPart(bank, part) => Self::HEADS + (3 + part) * BANKS + bank,
        }
    }
}

/// Three logits. Each supposes that the relaxed game can still be cleared.
#[derive(Clone, Copy)]
pub enum Output {
    /// The game will be won.
    Value,
    /// After the move, not even the relaxed game can be cleared.
    Hazard,
    /// Added to the value: the game will be won, given that the move avoids its hazard.
    Gain,
}

/// The name of a vector of weights.
#[derive(Clone, Copy)]
pub enum VectorName {
    /// One entry for each output.
    Offsets,
    Readout(Output, usize),
    Bias(usize),
    MoveTrait(usize, u16),
    NodeTrait(u16),
}

impl VectorName {
    pub const FIRST_TRAIT: usize = 1 + 3 * BANKS + ROUNDS;
    pub const COUNT: usize = Self::FIRST_TRAIT + BANKS * MOVE_TRAITS + NODE_TRAITS;

    #[inline(always)]
    pub const fn index(self) -> usize {
        match self {
            Self::Offsets => 0,
            Self::Readout(output, bank) => 1 + output as usize * BANKS + bank,
            Self::Bias(round) => 1 + 3 * BANKS + round,
            Self::MoveTrait(bank, row) => Self::FIRST_TRAIT + BANKS * row as usize + bank,
            Self::NodeTrait(row) => Self::FIRST_TRAIT + BANKS * MOVE_TRAITS + row as usize,
        }
    }
}

/// Weights, or anything else that has a number for each weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub matrices: Vec<Matrix>,
    pub rows: Vec<Vector>,
}

/// What one round works out for each node.
#[derive(Default)]
pub struct RoundActivations {
    pub mates: Vec<Vector>,
    pub rows: Vec<Vector>,
    pub units: Vec<Vector>,
}

/// The activations of one forward pass, which backpropagation needs too.
#[derive(Default)]
pub struct Pass {
    pub graph: InputGraph,
    /// The nodes before each round and after the last, and their pooled sums.
    pub states: [Vec<Vector>; ROUNDS + 1],
    pub pools: Vec<Vector>,
    pub rounds: [RoundActivations; ROUNDS],
    pub value_units: Vec<Vector>,
    pub parts: [Vec<Vector>; PARTS],
    pub move_units: [Vec<Vector>; BANKS],
    pub value: f32,
    /// By move.
    pub hazards: Vec<f32>,
    pub gains: Vec<f32>,
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + expf(-logit.clamp(-20.0, 20.0)))
}

impl Pass {
    /// The chance of a win, before any move is chosen.
    pub fn worth(&self) -> f32 {
        sigmoid(self.value)
    }

    /// The chance that a move does not lose at once.
    pub fn safety(&self, index: usize) -> f32 {
        sigmoid(-self.hazards[index])
    }

    /// The chance of a win after a move, given that the move does not lose at once.
    pub fn prospect(&self, index: usize) -> f32 {
        sigmoid(self.value + self.gains[index])
    }

    /// The chance of a win after each move.
    pub fn chances(&self) -> impl Iterator<Item = f32> {
        (0..self.hazards.len()).map(|index| self.safety(index) * self.prospect(index))
    }

    /// The share of each node in a pool. It is a sum, tempered on large boards.
    pub fn pooling(&self) -> f32 {
        2.0 / self.graph.numbers.len().max(80) as f32
    }
}

#[inline(always)]
pub fn refill(vectors: &mut Vec<Vector>, count: usize, value: Vector) {
    vectors.clear();
    vectors.resize(count, value);
}

/// The weights of a stack's state, and of the message that came there, in a share of the next message.
#[inline(always)]
pub fn relay_weights(floats: Floats, share: f32) -> (Half, Half) {
    (floats.mul_add(PASSED, [share; _], [0.0; _]), floats.mul_add(FADES, [share; _], [0.0; _]))
}

impl Network {
    pub fn zero() -> Self {
        Self {
            matrices: vec![[Vector::ZERO; _]; MatrixName::COUNT],
            rows: vec![Vector::ZERO; VectorName::COUNT],
        }
    }

    /// Weights to start training from.
    pub fn random(stream: &mut Stream) -> Self {
        let mut network = Self::zero();
        let mut fill = |vectors: &mut [Vector], deviation: f32| {
            for weight in vectors.iter_mut().flat_map(|vector| &mut vector.0) {
                *weight = (2.0 * stream.unit() as f32 - 1.0) * 3f32.sqrt() * deviation;
            }
        };
        fill(network.matrices.as_flattened_mut(), 0.35 / (WIDTH as f32).sqrt());
        fill(&mut network.rows, 0.02);
        network.rows[VectorName::Offsets.index()] = Vector::padded([-1.0, -3.0, 0.0]);
        network
    }

    pub fn vectors(&self) -> impl Iterator<Item = &Vector> {
        self.matrices.as_flattened().iter().chain(&self.rows)
    }

    pub fn vectors_mut(&mut self) -> impl Iterator<Item = &mut Vector> {
        self.matrices.as_flattened_mut().iter_mut().chain(&mut self.rows)
    }

    pub fn add(&mut self, other: &Self) {
        let (ours, theirs) = (self.matrices.as_flattened_mut(), other.matrices.as_flattened());
        for (ours, theirs) in [(ours, theirs), (&mut self.rows, &other.rows)] {
            with_floats(
                #[inline(always)]
                |floats| {
                    for (sum, term) in ours.iter_mut().zip(theirs) {
                        sum.add(floats, term);
                    }
                },
            );
        }
    }

    #[inline(always)]
    pub fn row(&self, row: VectorName) -> &Vector {
        &self.rows[row.index()]
    }

    #[inline(always)]
    fn apply(&self, floats: Floats, layer: MatrixName, inputs: &[Vector], outputs: &mut [Vector]) {
        multiply(floats, inputs, &self.matrices[layer.index()], outputs);
    }

    /// Fills in the rest of a pass from its graph.
    pub fn forward(&self, pass: &mut Pass) {
        with_floats(
            #[inline(always)]
            |floats| {
                self.embed(floats, pass);
                for round in 0..ROUNDS {
                    self.pass_messages(floats, round, pass);
                }
                self.judge_position(floats, pass);
                self.judge_moves(floats, pass);
            },
        );
    }

    #[inline(always)]
    fn embed(&self, floats: Floats, pass: &mut Pass) {
        let (graph, states, mut shared) = (&pass.graph, &mut pass.states[0], Vector::ZERO);
        self.apply(floats, MatrixName::Board, &graph.board, from_mut(&mut shared));
        states.clear();
        for traits in &graph.traits {
            let mut state = shared;
            for &row in &traits.rows {
                state.add(floats, self.row(VectorName::NodeTrait(row)));
            }
            states.push(state);
        }
        self.apply(floats, MatrixName::Numbers, &graph.numbers, states);
        pass.pools.clear();
        pool(floats, pass, 0);
    }

    #[inline(always)]
    fn pass_messages(&self, floats: Floats, round: usize, pass: &mut Pass) {
        let (earlier, later) = pass.states.split_at_mut(round + 1);
        let (states, RoundActivations { mates, rows, units }) =
            (&earlier[round], &mut pass.rounds[round]);
        refill(mates, states.len(), Vector::ZERO);
        for &(node, mate) in &pass.graph.mates {
            mates[node].add(floats, &states[mate]);
        }
        refill(rows, states.len(), Vector::ZERO);
        for &Relay { to, from, share } in &pass.graph.relays {
            let (passed, fades) = relay_weights(floats, share);
            let sent = floats.mul_add(passed, states[from.0].sixteen(0), rows[to.0].sixteen(to.1));
            *rows[to.0].sixteen_mut(to.1) =
                floats.mul_add(fades, rows[from.0].sixteen(from.1), sent);
        }
        let mut shared = *self.row(VectorName::Bias(round));
        self.apply(
            floats,
            MatrixName::Pool(round),
            from_ref(&pass.pools[round]),
            from_mut(&mut shared),
        );
        let matrix = |layer: fn(usize) -> MatrixName| &self.matrices[layer(round).index()];
        let heard = [
            (&states[..], matrix(MatrixName::Own)),
            (mates, matrix(MatrixName::Mates)),
            (rows, matrix(MatrixName::Rows)),
        ];
        units.resize(states.len(), Vector::ZERO);
        multiply_all(
            floats,
            heard,
            units,
            |_, _| shared,
            #[inline(always)]
            |units| units.rectify(floats),
        );
        later[0].resize(states.len(), Vector::ZERO);
        multiply_all(
            floats,
            [(units, matrix(MatrixName::Out))],
            &mut later[0],
            |node, _| states[node],
            |_| {},
        );
        pool(floats, pass, round + 1);
    }

    #[inline(always)]
    fn judge_position(&self, floats: Floats, pass: &mut Pass) {
        refill(&mut pass.value_units, BANKS, Vector::ZERO);
        pass.value = self.row(VectorName::Offsets).0[Output::Value as usize];
        for (bank, units) in pass.value_units.iter_mut().enumerate() {
            self.apply(floats, MatrixName::ValueOfBoard(bank), &pass.graph.board, from_mut(units));
            self.apply(
                floats,
                MatrixName::ValueOfPool(bank),
                &pass.pools[ROUNDS..],
                from_mut(units),
            );
            units.rectify(floats);
            pass.value += units.dot(self.row(VectorName::Readout(Output::Value, bank)));
        }
    }

    #[inline(always)]
    fn judge_moves(&self, floats: Floats, pass: &mut Pass) {
        let Pass { graph, states, pools, parts, move_units, hazards, gains, .. } = pass;
        for (sums, members) in parts.iter_mut().zip(&graph.parts) {
            refill(sums, graph.moves.len(), Vector::ZERO);
            for &(index, node) in members {
                sums[index].add(floats, &states[ROUNDS][node]);
            }
        }
        for (bank, units) in move_units.iter_mut().enumerate() {
            let mut shared = Vector::ZERO;
            self.apply(
                floats,
                MatrixName::MoveOfPool(bank),
                &pools[ROUNDS..],
                from_mut(&mut shared),
            );
            refill(units, graph.moves.len(), shared);
            for (part, sums) in parts.iter().enumerate() {
                self.apply(floats, MatrixName::MoveOfPart(bank, part), sums, units);
            }
            for (units, traits) in units.iter_mut().zip(&graph.moves) {
                for &row in &traits.rows {
                    units.add(floats, self.row(VectorName::MoveTrait(bank, row)));
                }
                units.rectify(floats);
            }
        }
        for (output, logits) in [(Output::Hazard, hazards), (Output::Gain, gains)] {
            logits.clear();
            logits.resize(graph.moves.len(), self.row(VectorName::Offsets).0[output as usize]);
            for (bank, units) in move_units.iter().enumerate() {
                for (logit, units) in logits.iter_mut().zip(units) {
                    *logit += units.dot(self.row(VectorName::Readout(output, bank)));
                }
            }
        }
    }
}

#[inline(always)]
fn pool(floats: Floats, pass: &mut Pass, round: usize) {
    let mut pool = sum(floats, &pass.states[round]);
    pool.scale(pass.pooling());
    pass.pools.push(pool);
}
