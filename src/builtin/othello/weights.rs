//! The study's evaluation. The study gives the first two weights; the rest and the edge patterns
//! are ours.

use std::array;

use super::board::{Board, CORNERS};
use crate::cpu::{ones, with_isa};

/// For a corner, a shaped edge, a legal move and a stable disc on the rim.
pub const USUAL_POINTS: [f64; 4] = [100.0, 30.0, 10.0, 20.0];
/// Weights are kept to a sixteenth of a point.
const UNITS: f64 = 16.0;

/// Each edge whole, its middle six squares, and its middle four.
const EDGES: [[u64; 3]; 4] = {
    let row = [0xFF, 0x7E, 0x3C];
    let file = [0x0101_0101_0101_0101, 0x0001_0101_0101_0100, 0x0000_0101_0101_0000];
    [
        row,
        [row[0] << 56, row[1] << 56, row[2] << 56],
        file,
        [file[0] << 7, file[1] << 7, file[2] << 7],
    ]
};

#[derive(Clone, Copy)]
pub struct Weights([i32; 4]);

impl Weights {
    pub const USUAL: Self = Self::new(USUAL_POINTS);

    pub const fn new([corner, edge, mobility, stable]: [f64; 4]) -> Self {
        Self([units(corner), units(edge), units(mobility), units(stable)])
    }

    /// The mover's points less the opponent's.
    pub fn estimate(self, board: Board) -> i32 {
        with_isa!(|isa| {
            let mut total = 0;
            for (sign, side) in [(1, board), (-1, board.passed())] {
                let counts = [
                    (side.mine & CORNERS).count_ones(),
                    shaped_edges(side),
                    side.moves(isa).count_ones(),
                    side.my_stable_edges().count_ones(),
                ];
                let points = self.0.iter().zip(counts).map(|(weight, count)| weight * count as i32);
                total += sign * points.sum::<i32>();
            }
            total
        })
    }
}

#[inline(always)]
pub fn shaped_edges(side: Board) -> u32 {
    let is_shaped = |&&[edge, six, four]: &&[u64; 3]| {
        side.theirs & edge == 0 && (side.mine & edge == six || side.mine & edge == four)
    };
    EDGES.iter().filter(is_shaped).count() as u32
}

/// A weight for each square, tabulated as a sum for each row and each set of squares held in it.
pub struct SquareWeights(Box<[[i32; 256]; 8]>);

impl SquareWeights {
    /// `points` go from a1 along the rows.
    pub fn new(points: &[f64]) -> Self {
        let sum = |row: usize, held: usize| {
            ones(held as u64).map(|column| units(points[8 * row + column])).sum()
        };
        Self(Box::new(array::from_fn(|row| array::from_fn(|held| sum(row, held)))))
    }

    /// The mover's points less the opponent's, in the units of [`Weights::estimate`].
    #[inline]
    pub fn estimate(&self, board: Board) -> i32 {
        let of = |discs: u64| {
            self.0
                .iter()
                .zip(discs.to_le_bytes())
                .map(|(row, held)| row[usize::from(held)])
                .sum::<i32>()
        };
        of(board.mine) - of(board.theirs)
    }

    pub fn points(&self, board: Board) -> f64 {
        f64::from(self.estimate(board)) / UNITS
    }
}

const fn units(points: f64) -> i32 {
    (UNITS * points).round() as i32
}
