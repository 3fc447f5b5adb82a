//! The step from a gradient to better weights: Muon (Jordan et al., 2024) for the matrices, and
//! Adam (Kingma and Ba, 2015) for the rest.

use libm::powf;

use super::network::{Network, VectorName};
use crate::cpu::{Floats, with_floats};
use crate::learn::Muon;

/// How much of its past each running mean keeps.
const MOMENTUM: f32 = 0.95;
const ADAM_MEAN: f32 = 0.9;
const ADAM_SQUARE: f32 = 0.995;

/// The share of a weight that a step at a rate of 1 takes away. Rare traits need the most.
const DECAY: f32 = 0.02;
const TRAIT_DECAY: f32 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub struct Optimiser {
    /// Running means of the gradient and of its square.
    pub means: Network,
    pub squares: Network,
}

impl Optimiser {
    pub fn new() -> Self {
        Self { means: Network::zero(), squares: Network::zero() }
    }

    /// `number` counts the steps from 1.
    pub fn step(&mut self, network: &mut Network, gradient: &Network, rate: f32, number: u64) {
        with_floats(
            #[inline(always)]
            |floats| {
                self.muon(floats, network, gradient, rate);
                self.adam(network, gradient, rate, number);
            },
        );
    }

    #[inline(always)]
    fn muon(&mut self, floats: Floats, network: &mut Network, gradient: &Network, rate: f32) {
        let muon = Muon { rate, momentum: MOMENTUM, decay: DECAY };
        let states = self.means.matrices.iter_mut().zip(&gradient.matrices);
        for (weights, (means, slopes)) in network.matrices.iter_mut().zip(states) {
            muon.step(floats, weights, means, slopes);
        }
    }

    #[inline(always)]
    fn adam(&mut self, network: &mut Network, gradient: &Network, rate: f32, number: u64) {
        let unbias = 1.0 / (1.0 - powf(ADAM_SQUARE, number as f32));
        for (row, (weights, slopes)) in network.rows.iter_mut().zip(&gradient.rows).enumerate() {
            let (means, squares) = (&mut self.means.rows[row].0, &mut self.squares.rows[row].0);
            let decay = if row < VectorName::FIRST_TRAIT { DECAY } else { TRAIT_DECAY };
            for (index, (weight, &slope)) in weights.0.iter_mut().zip(&slopes.0).enumerate() {
                means[index] = flushed(ADAM_MEAN * means[index] + (1.0 - ADAM_MEAN) * slope);
                squares[index] =
                    flushed(ADAM_SQUARE * squares[index] + (1.0 - ADAM_SQUARE) * slope * slope);
                *weight -= rate
                    * (means[index] / (squares[index] * unbias + 1e-8).sqrt() + decay * *weight);
            }
        }
    }
}

/// The means of a rare trait would fade into subnormal numbers, which are very slow.
#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-20 { 0.0 } else { value }
}
