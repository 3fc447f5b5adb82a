//! The one size of vector that the network uses, and a product that does a whole round's work at once.

use crate::cpu::Floats;
use crate::learn;

pub const WIDTH: usize = 32;

pub type Vector = learn::Vector<WIDTH>;
pub type Half = learn::Sixteen;
pub type Matrix = learn::Matrix<WIDTH>;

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
