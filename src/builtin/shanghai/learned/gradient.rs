//! Backpropagation: the steps of [`Network::forward`], last first.
//!
//! A `slope` is the derivative of the loss by the quantity of that name.

use std::slice::{from_mut, from_ref};

use super::algebra::{Matrix, Vector};
use super::graph::{PARTS, Relay};
use super::network::{
    BANKS, MatrixName, Network, Output, Pass, ROUNDS, VectorName, refill, relay_weights,
};
use crate::cpu::{Floats, with_floats};
use crate::learn::{add_products, multiply, sum, transposed};

/// The slopes of the outputs.
#[derive(Default)]
pub struct Errors {
    pub value: f32,
    /// By move.
    pub hazards: Vec<f32>,
    pub gains: Vec<f32>,
}

/// A network that is ready to be run backwards.
pub struct Reversed<'a> {
    pub network: &'a Network,
    matrices: Vec<Matrix>,
}

impl<'a> Reversed<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self { network, matrices: network.matrices.iter().map(transposed).collect() }
    }

    /// Adds the slopes of the weights to `gradient`.
    pub fn backward(&self, pass: &Pass, errors: &Errors, gradient: &mut Network) {
        with_floats(
            #[inline(always)]
            |floats| {
                let nodes = vec![Vector::ZERO; pass.graph.numbers.len()];
                let mut walk = BackwardPass {
                    reversed: self,
                    pass,
                    gradient,
                    state_slopes: nodes,
                    unit_slopes: Vec::new(),
                    message_slopes: Vec::new(),
                };
                let mut pool_slope = walk.judge_moves(floats, errors);
                pool_slope.add(floats, &walk.judge_position(floats, errors.value));
                for round in (0..ROUNDS).rev() {
                    walk.pool(floats, &pool_slope);
                    pool_slope = walk.pass_messages(floats, round);
                }
                walk.pool(floats, &pool_slope);
                walk.embed(floats);
            },
        );
    }
}

/// The state of one backward pass. `floats` is an argument and not a field, since it is then a
/// compile-time constant, which is twice as fast.
struct BackwardPass<'a> {
    reversed: &'a Reversed<'a>,
    pass: &'a Pass,
    gradient: &'a mut Network,
    state_slopes: Vec<Vector>,
    unit_slopes: Vec<Vector>,
    message_slopes: Vec<Vector>,
}

impl BackwardPass<'_> {
    /// Goes back through a layer whose outputs were the units, and leaves the slopes of its inputs
    /// as those of the messages.
    #[inline(always)]
    fn layer(&mut self, floats: Floats, layer: MatrixName, inputs: &[Vector]) {
        let index = layer.index();
        add_products(floats, inputs, &self.unit_slopes, &mut self.gradient.matrices[index]);
        refill(&mut self.message_slopes, inputs.len(), Vector::ZERO);
        multiply(
            floats,
            &self.unit_slopes,
            &self.reversed.matrices[index],
            &mut self.message_slopes,
        );
    }

    /// Goes back through a layer whose one output was added to all the units.
    #[inline(always)]
    fn shared(
        &mut self,
        floats: Floats,
        layer: MatrixName,
        input: &Vector,
        slope: &Vector,
    ) -> Vector {
        let (index, mut input_slope) = (layer.index(), Vector::ZERO);
        add_products(floats, from_ref(input), from_ref(slope), &mut self.gradient.matrices[index]);
        multiply(
            floats,
            from_ref(slope),
            &self.reversed.matrices[index],
            from_mut(&mut input_slope),
        );
        input_slope
    }

    /// The slope of one bank of units behind an output.
    #[inline(always)]
    fn readout(
        &mut self,
        floats: Floats,
        output: Output,
        bank: usize,
        units: &Vector,
        error: f32,
    ) -> Vector {
        let row = VectorName::Readout(output, bank);
        self.gradient.rows[row.index()].add_scaled(floats, units, error);
        self.gradient.rows[VectorName::Offsets.index()].0[output as usize] += error / BANKS as f32;
        let mut slope = *self.reversed.network.row(row);
        slope.scale(error);
        slope.gate(floats, *units);
        slope
    }

    /// This method and the next two each return the slope of the pooled sum that they read.
    #[inline(always)]
    fn judge_moves(&mut self, floats: Floats, errors: &Errors) -> Vector {
        let (pass, mut pool_slope) = (self.pass, Vector::ZERO);
        for (bank, units) in pass.move_units.iter().enumerate() {
            self.unit_slopes.clear();
            for (index, units) in units.iter().enumerate() {
                let mut slope =
                    self.readout(floats, Output::Hazard, bank, units, errors.hazards[index]);
                slope.add(
                    floats,
                    &self.readout(floats, Output::Gain, bank, units, errors.gains[index]),
                );
                for &row in &pass.graph.moves[index].rows {
                    self.gradient.rows[VectorName::MoveTrait(bank, row).index()]
                        .add(floats, &slope);
                }
                self.unit_slopes.push(slope);
            }
            for part in 0..PARTS {
                self.layer(floats, MatrixName::MoveOfPart(bank, part), &pass.parts[part]);
                for &(index, node) in &pass.graph.parts[part] {
                    self.state_slopes[node].add(floats, &self.message_slopes[index]);
                }
            }
            let slope = sum(floats, &self.unit_slopes);
            pool_slope.add(
                floats,
                &self.shared(floats, MatrixName::MoveOfPool(bank), &pass.pools[ROUNDS], &slope),
            );
        }
        pool_slope
    }

    #[inline(always)]
    fn judge_position(&mut self, floats: Floats, error: f32) -> Vector {
        let (pass, mut pool_slope) = (self.pass, Vector::ZERO);
        for (bank, units) in pass.value_units.iter().enumerate() {
            let slope = self.readout(floats, Output::Value, bank, units, error);
            self.shared(floats, MatrixName::ValueOfBoard(bank), &pass.graph.board[0], &slope);
            pool_slope.add(
                floats,
                &self.shared(floats, MatrixName::ValueOfPool(bank), &pass.pools[ROUNDS], &slope),
            );
        }
        pool_slope
    }

    #[inline(always)]
    fn pass_messages(&mut self, floats: Floats, round: usize) -> Vector {
        let (pass, heard) = (self.pass, &self.pass.rounds[round]);
        self.unit_slopes.clone_from(&self.state_slopes);
        self.layer(floats, MatrixName::Out(round), &heard.units);
        std::mem::swap(&mut self.unit_slopes, &mut self.message_slopes);
        for (slope, units) in self.unit_slopes.iter_mut().zip(&heard.units) {
            slope.gate(floats, *units);
        }

        self.layer(floats, MatrixName::Own(round), &pass.states[round]);
        for (slope, own) in self.state_slopes.iter_mut().zip(&self.message_slopes) {
            slope.add(floats, own);
        }
        self.layer(floats, MatrixName::Mates(round), &heard.mates);
        for &(node, mate) in &pass.graph.mates {
            self.state_slopes[mate].add(floats, &self.message_slopes[node]);
        }
        self.layer(floats, MatrixName::Rows(round), &heard.rows);
        for &Relay { to, from, share } in pass.graph.relays.iter().rev() {
            let (passed, fades) = relay_weights(floats, share);
            let sent = self.message_slopes[to.0].sixteen(to.1);
            let state = self.state_slopes[from.0].sixteen_mut(0);
            *state = floats.mul_add(passed, sent, *state);
            let came = self.message_slopes[from.0].sixteen_mut(from.1);
            *came = floats.mul_add(fades, sent, *came);
        }

        let slope = sum(floats, &self.unit_slopes);
        self.gradient.rows[VectorName::Bias(round).index()].add(floats, &slope);
        self.shared(floats, MatrixName::Pool(round), &pass.pools[round], &slope)
    }

    #[inline(always)]
    fn pool(&mut self, floats: Floats, pool_slope: &Vector) {
        let share = self.pass.pooling();
        for slope in &mut self.state_slopes {
            slope.add_scaled(floats, pool_slope, share);
        }
    }

    #[inline(always)]
    fn embed(&mut self, floats: Floats) {
        let graph = &self.pass.graph;
        for (traits, slope) in graph.traits.iter().zip(&self.state_slopes) {
            for &row in &traits.rows {
                self.gradient.rows[VectorName::NodeTrait(row).index()].add(floats, slope);
            }
        }
        let numbers = &mut self.gradient.matrices[MatrixName::Numbers.index()];
        add_products(floats, &graph.numbers, &self.state_slopes, numbers);
        self.shared(floats, MatrixName::Board, &graph.board[0], &sum(floats, &self.state_slopes));
    }
}
