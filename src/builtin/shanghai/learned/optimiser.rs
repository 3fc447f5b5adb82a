//! The step from a gradient to better weights: Muon (Jordan et al., 2024) for the matrices, and
//! Adam (Kingma and Ba, 2015) for the rest.

use libm::powf;

use super::algebra::{Matrix, Vector, WIDTH, add_products, multiply};
use super::network::{Network, VectorName};
use crate::cpu::{Floats, with_floats};

/// How much of its past each running mean keeps.
const MOMENTUM: f32 = 0.95;
const ADAM_MEAN: f32 = 0.9;
const ADAM_SQUARE: f32 = 0.995;

/// The share of a weight that a step at a rate of 1 takes away. Rare traits need the most.
const DECAY: f32 = 0.02;
const TRAIT_DECAY: f32 = 0.1;

/// The root mean square of a Muon step, which matches that of Adam's.
const STEP_SIZE: f32 = 0.2;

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
        let states = self.means.matrices.iter_mut().zip(&gradient.matrices);
        for (weights, (means, slopes)) in network.matrices.iter_mut().zip(states) {
            let mut direction = *slopes;
            for ((mean, slope), direction) in means.iter_mut().zip(slopes).zip(&mut direction) {
                mean.scale(MOMENTUM);
                mean.add(floats, slope);
                direction.add_scaled(floats, mean, MOMENTUM);
            }
            for (weights, direction) in weights.iter_mut().zip(&orthogonalised(floats, direction)) {
                weights.scale(1.0 - rate * DECAY);
                weights.add_scaled(floats, direction, -rate * STEP_SIZE * (WIDTH as f32).sqrt());
            }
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

/// Brings every singular value near 1, by Muon's five Newton–Schulz steps.
#[inline(always)]
fn orthogonalised(floats: Floats, mut matrix: Matrix) -> Matrix {
    const POLYNOMIAL: [f32; 3] = [3.4445, -4.775, 2.0315];
    const ZERO: Matrix = [Vector::ZERO; WIDTH];
    let norm = matrix.iter().map(|row| row.dot(row)).sum::<f32>().sqrt();
    matrix.iter_mut().for_each(|row| row.scale(1.0 / (norm + 1e-7)));
    for _ in 0..5 {
        let (mut gram, mut factor, mut next) = (ZERO, ZERO, ZERO);
        add_products(floats, &matrix, &matrix, &mut gram);
        multiply(floats, &gram, &gram, &mut factor);
        for (index, (row, gram)) in factor.iter_mut().zip(&gram).enumerate() {
            row.scale(POLYNOMIAL[2]);
            row.add_scaled(floats, gram, POLYNOMIAL[1]);
            row.0[index] += POLYNOMIAL[0];
        }
        multiply(floats, &matrix, &factor, &mut next);
        matrix = next;
    }
    matrix
}
