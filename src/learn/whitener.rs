//! Evens out the directions of a stream of slopes, as one side of Shampoo does (Gupta, Koren and
//! Singer, 2018). Without it a few directions take nearly all of every step.

use serde::{Deserialize, Serialize};

use super::algebra::{Matrix, Vector, add_products, multiply};
use crate::cpu::{Floats, with_floats};

/// How much of its past the covariance keeps at each refresh.
const MEMORY: f32 = 0.8;
/// Enough for the smallest eigenvalue that the damping allows.
const ITERATIONS: usize = 14;

#[derive(Clone, Serialize, Deserialize)]
pub struct Whitener<const N: usize> {
    /// The covariance of the slopes, and then its inverse square root.
    rows: Vec<Vector<N>>,
}

impl<const N: usize> Default for Whitener<N> {
    fn default() -> Self {
        Self { rows: [[Vector::ZERO; N], diagonal(1.0)].concat() }
    }
}

impl<const N: usize> Whitener<N> {
    pub fn matrix(&self) -> &Matrix<N> {
        &self.rows.as_chunks().0[1]
    }

    /// Takes in more slopes. `damping` is added to the variance of each direction, as a share of the mean.
    pub fn refresh<'a>(&mut self, slopes: impl Iterator<Item = &'a [Vector<N>]>, damping: f32) {
        let [covariance, root] = self.rows.as_chunks_mut().0 else { return };
        with_floats(
            #[inline(always)]
            |floats| {
                covariance.iter_mut().for_each(|row| row.scale(MEMORY));
                for slopes in slopes {
                    add_products(floats, slopes, slopes, covariance);
                }
                let trace: f32 = (0..N).map(|at| covariance[at].0[at]).sum();
                if trace > 1e-12 {
                    let mut damped = diagonal(damping / N as f32);
                    for (damped, row) in damped.iter_mut().zip(&*covariance) {
                        damped.add_scaled(floats, row, 1.0 / trace);
                    }
                    *root = inverse_root(floats, damped);
                    // A slope with the usual spread of directions keeps its length.
                    root.iter_mut().for_each(|row| row.scale(1.0 / (N as f32).sqrt()));
                }
            },
        );
    }
}

fn diagonal<const N: usize>(entry: f32) -> Matrix<N> {
    let mut matrix = [Vector::ZERO; N];
    matrix.iter_mut().enumerate().for_each(|(at, row)| row.0[at] = entry);
    matrix
}

/// The coupled Newton–Schulz iteration (Higham, 1997), for eigenvalues between 0 and 3.
#[inline(always)]
fn inverse_root<const N: usize>(floats: Floats, mut root: Matrix<N>) -> Matrix<N> {
    let mut inverse = diagonal(1.0);
    for _ in 0..ITERATIONS {
        let [mut step, mut next_root, mut next_inverse] =
            [diagonal(-3.0), diagonal(0.0), diagonal(0.0)];
        multiply(floats, &inverse, &root, &mut step);
        step.iter_mut().for_each(|row| row.scale(-0.5));
        multiply(floats, &root, &step, &mut next_root);
        multiply(floats, &step, &inverse, &mut next_inverse);
        (root, inverse) = (next_root, next_inverse);
    }
    inverse
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whitened_slopes_are_uncorrelated_and_equally_long() {
        let slope = |row: usize| {
            Vector(std::array::from_fn(|at| if at == row { 1.0 + row as f32 / 8.0 } else { 0.2 }))
        };
        let (slopes, mut whitener) =
            (std::array::from_fn::<_, 32, _>(slope), Whitener::<32>::default());
        whitener.refresh([&slopes[..]].into_iter(), 0.0);
        let (mut white, mut covariance) = (diagonal(0.0), diagonal(0.0));
        multiply(Floats::PORTABLE, &slopes, whitener.matrix(), &mut white);
        add_products(Floats::PORTABLE, &white, &white, &mut covariance);
        let variance = slopes.iter().map(|slope| slope.dot(slope)).sum::<f32>() / 32.0;
        for (found, wanted) in covariance.iter().zip(diagonal::<32>(variance)) {
            assert!(
                found.0.iter().zip(wanted.0).all(|(found, wanted)| (found - wanted).abs() < 0.01)
            );
        }
    }
}
