//! Vectors and square matrices of one size, which are all that the network needs.
//!
//! Every sum is taken in one fixed order, so any width of register gives the same bits.

use std::array::from_fn;

use crate::cpu::Floats;

pub const WIDTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Vector(pub [f32; WIDTH]);

pub type Half = [f32; WIDTH / 2];
pub type Matrix = [Vector; WIDTH];

impl Vector {
    pub const ZERO: Self = Self([0.0; WIDTH]);

    /// The numbers, and then zeros.
    #[inline(always)]
    pub fn padded<const N: usize>(numbers: [f32; N]) -> Self {
        let mut vector = Self::ZERO;
        vector.0[..N].copy_from_slice(&numbers);
        vector
    }

    #[inline(always)]
    pub fn half(&self, half: usize) -> Half {
        self.0.as_chunks().0[half % 2]
    }

    #[inline(always)]
    pub fn half_mut(&mut self, half: usize) -> &mut Half {
        &mut self.0.as_chunks_mut().0[half % 2]
    }

    #[inline(always)]
    pub fn add(&mut self, floats: Floats, other: &Self) {
        self.add_scaled(floats, other, 1.0);
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, floats: Floats, other: &Self, scale: f32) {
        for half in 0..2 {
            *self.half_mut(half) = floats.mul_add(other.half(half), [scale; _], self.half(half));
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
        for index in 0..WIDTH {
            sums[index % 8] += self.0[index] * other.0[index];
        }
        sums.iter().sum()
    }

    /// Keeps the entries at which `gate` is positive.
    #[inline(always)]
    pub fn gate(&mut self, floats: Floats, gate: Self) {
        for half in 0..2 {
            *self.half_mut(half) = floats.gate(self.half(half), gate.half(half));
        }
    }

    #[inline(always)]
    pub fn rectify(&mut self, floats: Floats) {
        self.gate(floats, *self);
    }
}

#[inline(always)]
pub fn sum(floats: Floats, vectors: &[Vector]) -> Vector {
    let mut sum = Vector::ZERO;
    for vector in vectors {
        sum.add(floats, vector);
    }
    sum
}

pub fn transposed(matrix: &Matrix) -> Matrix {
    from_fn(|row| Vector(from_fn(|column| matrix[column].0[row])))
}

/// Adds each input, as a row, times the matrix to its output.
#[inline(always)]
pub fn multiply(floats: Floats, inputs: &[Vector], matrix: &Matrix, outputs: &mut [Vector]) {
    multiply_all(floats, [(inputs, matrix)], outputs, |_, output| *output, |_| {});
}

/// Each output becomes `start` of its place and itself, plus a row of each term's inputs times that
/// term's matrix, and is then shown to `finish`. All that is done in the registers.
#[inline(always)]
pub fn multiply_all<const TERMS: usize>(
    floats: Floats,
    terms: [(&[Vector], &Matrix); TERMS],
    outputs: &mut [Vector],
    start: impl Fn(usize, &Vector) -> Vector,
    mut finish: impl FnMut(&mut Vector),
) {
    let mut done = 0;
    macro_rules! in_blocks_of {
        ($rows:literal) => {
            while let Some(outputs) = outputs[done..].first_chunk_mut::<$rows>() {
                let mut sums = [Vector::ZERO; $rows];
                for row in 0..$rows {
                    sums[row] = start(done + row, &outputs[row]);
                }
                for (inputs, matrix) in terms {
                    let inputs = &inputs[done..][..$rows];
                    for (index, weights) in matrix.iter().enumerate() {
                        for row in 0..$rows {
                            sums[row].add_scaled(floats, weights, inputs[row].0[index]);
                        }
                    }
                }
                for row in 0..$rows {
                    finish(&mut sums[row]);
                    outputs[row] = sums[row];
                }
                done += $rows;
            }
        };
    }
    if floats.room() >= 16 * WIDTH {
        in_blocks_of!(10);
        in_blocks_of!(4);
    }
    in_blocks_of!(2);
    in_blocks_of!(1);
}

/// Adds each column of `columns` times its row of `rows` to the matrix.
#[inline(always)]
pub fn add_products(floats: Floats, columns: &[Vector], rows: &[Vector], matrix: &mut Matrix) {
    #[inline(always)]
    fn blocks<const ROWS: usize>(
        floats: Floats,
        columns: &[Vector],
        rows: &[Vector],
        matrix: &mut Matrix,
    ) {
        for (block, outputs) in matrix.as_chunks_mut::<ROWS>().0.iter_mut().enumerate() {
            let mut sums = *outputs;
            for (column, row) in columns.iter().zip(rows) {
                for (index, sum) in sums.iter_mut().enumerate() {
                    sum.add_scaled(floats, row, column.0[ROWS * block + index]);
                }
            }
            *outputs = sums;
        }
    }
    if floats.room() >= 16 * WIDTH {
        blocks::<4>(floats, columns, rows, matrix)
    } else {
        blocks::<2>(floats, columns, rows, matrix)
    }
}
