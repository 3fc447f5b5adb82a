//! Vectors and square matrices, whose width is a multiple of 32.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use crate::cpu::Floats;

/// A product is taken this many columns at a time, so that its sums stay in registers.
const PANEL: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<f32>", try_from = "Vec<f32>")]
#[repr(align(64))]
pub struct Vector<const N: usize>(pub [f32; N]);

/// What one vector instruction, or a few, can work on.
pub type Sixteen = [f32; 16];
pub type Matrix<const N: usize> = [Vector<N>; N];

impl<const N: usize> Vector<N> {
    pub const ZERO: Self = Self([0.0; N]);

    /// The numbers, and then zeros.
    #[inline(always)]
    pub fn padded<const M: usize>(numbers: [f32; M]) -> Self {
        let mut vector = Self::ZERO;
        vector.0[..M].copy_from_slice(&numbers);
        vector
    }

    #[inline(always)]
    pub fn sixteen(&self, number: usize) -> Sixteen {
        self.0.as_chunks().0[number % (N / 16)]
    }

    #[inline(always)]
    pub fn sixteen_mut(&mut self, number: usize) -> &mut Sixteen {
        &mut self.0.as_chunks_mut().0[number % (N / 16)]
    }

    #[inline(always)]
    fn panel(&self, number: usize) -> Vector<PANEL> {
        Vector(self.0.as_chunks().0[number])
    }

    #[inline(always)]
    fn set_panel(&mut self, number: usize, panel: Vector<PANEL>) {
        self.0.as_chunks_mut().0[number] = panel.0;
    }

    #[inline(always)]
    pub fn add(&mut self, floats: Floats, other: &Self) {
        self.add_scaled(floats, other, 1.0);
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, floats: Floats, other: &Self, scale: f32) {
        for at in 0..N / 16 {
            *self.sixteen_mut(at) = floats.mul_add(other.sixteen(at), [scale; _], self.sixteen(at));
        }
    }

    #[inline(always)]
    pub fn scale(&mut self, scale: f32) {
        for value in &mut self.0 {
            *value *= scale;
        }
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f32 {
        let mut sums = [0.0; 8];
        for (ours, theirs) in self.0.as_chunks::<8>().0.iter().zip(other.0.as_chunks::<8>().0) {
            sums = from_fn(|lane| sums[lane] + ours[lane] * theirs[lane]);
        }
        sums.iter().sum()
    }

    /// Keeps the entries at which `gate` is positive.
    #[inline(always)]
    pub fn gate(&mut self, floats: Floats, gate: Self) {
        for at in 0..N / 16 {
            *self.sixteen_mut(at) = floats.gate(self.sixteen(at), gate.sixteen(at));
        }
    }

    #[inline(always)]
    pub fn rectify(&mut self, floats: Floats) {
        self.gate(floats, *self);
    }
}

impl<const N: usize> Default for Vector<N> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const N: usize> From<Vector<N>> for Vec<f32> {
    fn from(vector: Vector<N>) -> Self {
        vector.0.into()
    }
}

impl<const N: usize> TryFrom<Vec<f32>> for Vector<N> {
    type Error = std::array::TryFromSliceError;

    fn try_from(numbers: Vec<f32>) -> Result<Self, Self::Error> {
        numbers[..].try_into().map(Self)
    }
}

#[inline(always)]
pub fn sum<const N: usize>(floats: Floats, vectors: &[Vector<N>]) -> Vector<N> {
    let mut sum = Vector::ZERO;
    for vector in vectors {
        sum.add(floats, vector);
    }
    sum
}

pub fn transposed<const N: usize>(matrix: &Matrix<N>) -> Matrix<N> {
    from_fn(|row| Vector(from_fn(|column| matrix[column].0[row])))
}

/// Adds each input, as a row, times the matrix to its output.
#[inline(always)]
pub fn multiply<const N: usize>(
    floats: Floats,
    inputs: &[Vector<N>],
    matrix: &Matrix<N>,
    outputs: &mut [Vector<N>],
) {
    add_weighted(floats, matrix, outputs, |output, term| inputs[output].0[term]);
}

/// Adds each column of `columns` times its row of `rows` to the matrix.
#[inline(always)]
pub fn add_products<const N: usize>(
    floats: Floats,
    columns: &[Vector<N>],
    rows: &[Vector<N>],
    matrix: &mut Matrix<N>,
) {
    let count = columns.len().min(rows.len());
    add_weighted(floats, &rows[..count], matrix, |output, term| columns[term].0[output]);
}

/// Adds to each output all the terms, in order, each times `weight(output, term)`.
#[inline(always)]
fn add_weighted<const N: usize>(
    floats: Floats,
    terms: &[Vector<N>],
    outputs: &mut [Vector<N>],
    weight: impl Fn(usize, usize) -> f32,
) {
    let mut done = 0;
    macro_rules! in_blocks_of {
        ($rows:literal) => {
            while let Some(block) = outputs[done..].first_chunk_mut::<$rows>() {
                for panel in 0..N / PANEL {
                    let mut sums = [Vector::ZERO; $rows];
                    for row in 0..$rows {
                        sums[row] = block[row].panel(panel);
                    }
                    for (number, term) in terms.iter().enumerate() {
                        let term = term.panel(panel);
                        for row in 0..$rows {
                            sums[row].add_scaled(floats, &term, weight(done + row, number));
                        }
                    }
                    for row in 0..$rows {
                        block[row].set_panel(panel, sums[row]);
                    }
                }
                done += $rows;
            }
        };
    }
    if floats.room() >= 16 * PANEL {
        in_blocks_of!(8);
        in_blocks_of!(4);
    }
    in_blocks_of!(2);
    in_blocks_of!(1);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::with_floats;

    /// Small whole numbers, whose sums are exact in any order.
    fn vectors<const COUNT: usize>(salt: usize) -> [Vector<64>; COUNT] {
        from_fn(|row| Vector(from_fn(|column| ((row * salt + column * column) % 7) as f32 - 3.0)))
    }

    #[test]
    fn products_are_as_defined() {
        let (inputs, others, matrix) = (vectors::<15>(3), vectors::<15>(5), vectors::<64>(2));
        let (mut outputs, mut products) = (others, matrix);
        with_floats(|floats| {
            multiply(floats, &inputs, &matrix, &mut outputs);
            add_products(floats, &inputs, &others, &mut products);
        });
        let columns = transposed(&matrix);
        for (row, column) in itertools::iproduct!(0..64, 0..64) {
            let outer: f32 = (0..15).map(|at| inputs[at].0[row] * others[at].0[column]).sum();
            assert_eq!(products[row].0[column], matrix[row].0[column] + outer);
            let (row, inner) = (row % 15, inputs[row % 15].dot(&columns[column]));
            assert_eq!(outputs[row].0[column], others[row].0[column] + inner);
        }
    }
}
