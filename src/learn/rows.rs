//! A large table of weights, of which each example uses a few rows.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::algebra::{Matrix, Vector, multiply};
use crate::cpu::{Floats, with_floats};

/// How much of its past the running mean of a row's squared gradient keeps.
const MEMORY: f32 = 0.99;
/// The rows that one thread updates at a time.
const ROWS_AT_ONCE: usize = 512;

/// A row, and the number that it is multiplied by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    pub row: u32,
    pub value: f32,
}

#[inline(always)]
pub fn weighted_sum<const N: usize>(
    floats: Floats,
    rows: &[Vector<N>],
    inputs: &[Input],
) -> Vector<N> {
    let mut sum = Vector::ZERO;
    for input in inputs {
        sum.add_scaled(floats, &rows[input.row as usize], input.value);
    }
    sum
}

/// The gradient of a loss with respect to the rows. It is kept as a list of weighted sums, each with
/// the loss's slope with respect to that sum, which is much smaller than a table.
#[derive(Default)]
pub struct RowGradient<const N: usize> {
    slopes: Vec<Vector<N>>,
    /// The slopes after [`Self::precondition`]. A step follows these, if there are any.
    directions: Vec<Vector<N>>,
    inputs: Vec<Input>,
    /// By slope, the number of its inputs.
    counts: Vec<u32>,
}

impl<const N: usize> RowGradient<N> {
    pub fn clear(&mut self) {
        self.slopes.clear();
        self.directions.clear();
        self.inputs.clear();
        self.counts.clear();
    }

    /// Adds the `slope` of a loss with respect to the [`weighted_sum`] of `inputs`.
    #[inline(always)]
    pub fn add(&mut self, inputs: &[Input], slope: &Vector<N>) {
        self.add_each(inputs.iter().copied(), slope);
    }

    #[inline(always)]
    pub fn add_each(&mut self, inputs: impl Iterator<Item = Input>, slope: &Vector<N>) {
        let before = self.inputs.len();
        self.inputs.extend(inputs);
        if self.inputs.len() > before {
            self.slopes.push(*slope);
            self.counts.push((self.inputs.len() - before) as u32);
        }
    }

    pub fn slopes(&self) -> &[Vector<N>] {
        &self.slopes
    }

    /// Multiplies each slope by a matrix, once all have been added.
    #[inline(always)]
    pub fn precondition(&mut self, floats: Floats, matrix: &Matrix<N>) {
        self.directions.clear();
        self.directions.resize(self.slopes.len(), Vector::ZERO);
        multiply(floats, &self.slopes, matrix, &mut self.directions);
    }

    /// Each row that was used, with its value and the slope that it shares.
    pub fn terms(&self) -> impl Iterator<Item = (&[Input], &Vector<N>)> {
        let mut rest = &self.inputs[..];
        let inputs = self.counts.iter().filter_map(move |&count| rest.split_off(..count as usize));
        inputs.zip(if self.directions.is_empty() { &self.slopes } else { &self.directions })
    }
}

/// RMSProp (Tieleman and Hinton, 2012) with one mean square for a whole row. It touches only the rows
/// that were used.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RowOptimiser {
    squares: Vec<MeanSquare>,
    /// The gradients' terms, sorted by row. Each `row` here is the number of a slope.
    #[serde(skip)]
    terms: Vec<Input>,
    /// By row, where its terms end.
    #[serde(skip)]
    ends: Vec<u32>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct MeanSquare {
    total: f32,
    weight: f32,
}

impl RowOptimiser {
    /// Steps down the sum of the `gradients`. A row whose gradient is usually below `floor`, as that of
    /// a rare feature is, moves less than `rate`.
    pub fn step<const N: usize>(
        &mut self,
        rows: &mut [Vector<N>],
        gradients: &[&RowGradient<N>],
        rate: impl Fn(usize) -> f32 + Sync,
        floor: f32,
    ) {
        self.squares.resize(rows.len(), MeanSquare::default());
        let slopes = self.sort(rows.len(), gradients);
        let Self { squares, terms, ends } = self;
        let blocks = rows.par_chunks_mut(ROWS_AT_ONCE).zip(squares.par_chunks_mut(ROWS_AT_ONCE));
        blocks.enumerate().for_each(|(block, (rows, squares))| {
            with_floats(
                #[inline(always)]
                |floats| {
                    for (row, (weights, square)) in
                        (block * ROWS_AT_ONCE..).zip(rows.iter_mut().zip(squares))
                    {
                        let start = if row == 0 { 0 } else { ends[row - 1] };
                        let terms = &terms[start as usize..ends[row] as usize];
                        if terms.is_empty() {
                            continue;
                        }
                        let mut gradient = Vector::ZERO;
                        for term in terms {
                            gradient.add_scaled(floats, slopes[term.row as usize], term.value);
                        }
                        square.total = MEMORY * square.total + gradient.dot(&gradient) / N as f32;
                        square.weight = MEMORY * square.weight + 1.0;
                        let size = (square.total / square.weight).sqrt() + floor;
                        weights.add_scaled(floats, &gradient, -rate(row) / size);
                    }
                },
            );
        });
    }

    /// A counting sort, which keeps each row's terms in the order of the gradients. Returns the slopes.
    fn sort<'a, const N: usize>(
        &mut self,
        rows: usize,
        gradients: &[&'a RowGradient<N>],
    ) -> Vec<&'a Vector<N>> {
        self.ends.clear();
        self.ends.resize(rows, 0);
        for input in gradients.iter().flat_map(|gradient| &gradient.inputs) {
            self.ends[input.row as usize] += 1;
        }
        let mut total = 0;
        for end in &mut self.ends {
            (*end, total) = (total, total + *end);
        }
        self.terms.resize(total as usize, Input { row: 0, value: 0.0 });
        let mut slopes = Vec::new();
        for (inputs, slope) in gradients.iter().flat_map(|gradient| gradient.terms()) {
            for &Input { row, value } in inputs {
                let end = &mut self.ends[row as usize];
                self.terms[*end as usize] = Input { row: slopes.len() as u32, value };
                *end += 1;
            }
            slopes.push(slope);
        }
        slopes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_step_moves_each_used_row_by_the_rate_against_its_summed_gradient() {
        let (mut one, mut other) = (RowGradient::<32>::default(), RowGradient::default());
        let input = |row, value| Input { row, value };
        one.add(&[input(700, 2.0), input(0, 1.0)], &Vector([1.0; 32]));
        other.add(&[input(700, 1.0)], &Vector([-5.0; 32]));
        let mut rows = vec![Vector::ZERO; 1000];
        RowOptimiser::default().step(&mut rows, &[&one, &other], |_| 0.75, 0.0);
        let moved = rows.iter().enumerate().filter(|(_, row)| **row != Vector::ZERO);
        assert_eq!(Vec::from_iter(moved), [(0, &Vector([-0.75; 32])), (700, &Vector([0.75; 32]))]);
    }
}
