//! Muon (Jordan et al., 2024), which steps a matrix along its momentum made orthogonal.

use super::algebra::{Matrix, Vector, add_products, multiply};
use crate::cpu::Floats;

/// The root mean square of a step at a rate of 1, which matches that of Adam's.
const STEP_SIZE: f32 = 0.2;

#[derive(Clone, Copy)]
pub struct Muon {
    pub rate: f32,
    /// How much of its past the running mean of the gradient keeps.
    pub momentum: f32,
    /// The share of a weight that a step at a rate of 1 takes away.
    pub decay: f32,
}

impl Muon {
    /// `slopes` is the gradient of a loss, and `means` its running mean.
    #[inline(always)]
    pub fn step<const N: usize>(
        self,
        floats: Floats,
        weights: &mut Matrix<N>,
        means: &mut Matrix<N>,
        slopes: &Matrix<N>,
    ) {
        let mut direction = *slopes;
        for ((mean, slope), direction) in means.iter_mut().zip(slopes).zip(&mut direction) {
            mean.scale(self.momentum);
            mean.add(floats, slope);
            direction.add_scaled(floats, mean, self.momentum);
        }
        for (weights, direction) in weights.iter_mut().zip(&orthogonalised(floats, direction)) {
            weights.scale(1.0 - self.rate * self.decay);
            weights.add_scaled(floats, direction, -self.rate * STEP_SIZE * (N as f32).sqrt());
        }
    }
}

/// Brings every singular value near 1, by five Newton–Schulz steps.
#[inline(always)]
fn orthogonalised<const N: usize>(floats: Floats, mut matrix: Matrix<N>) -> Matrix<N> {
    const POLYNOMIAL: [f32; 3] = [3.4445, -4.775, 2.0315];
    let norm = matrix.iter().map(|row| row.dot(row)).sum::<f32>().sqrt();
    matrix.iter_mut().for_each(|row| row.scale(1.0 / (norm + 1e-7)));
    for _ in 0..5 {
        let [mut gram, mut factor, mut next] = [[Vector::ZERO; N]; 3];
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
