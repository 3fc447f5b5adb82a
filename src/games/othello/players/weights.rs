//! The study's evaluation. It gives the first two weights; the others and the shapes are ours.

use super::super::board::{Board, CORNERS};
use super::SEARCHERS;
use crate::cpu::with_isa;
use crate::game::{Parameter, Settings};

/// Weights are kept to a sixteenth of a point.
const UNITS: f64 = 16.0;
const USUAL: [f64; 4] = [100.0, 30.0, 10.0, 20.0];

const fn weight(name: &'static str, index: usize, help: &'static str) -> Parameter<f64> {
    Parameter::number(name, -1000.0..=1000.0, USUAL[index], help).for_kinds(SEARCHERS)
}

pub const PARAMETERS: [Parameter<f64>; 4] = [
    weight("corner", 0, "points for a corner"),
    weight(
        "edge",
        1,
        "points for an edge with its middle four or six squares held and the rest empty",
    ),
    weight("mobility", 2, "points for a legal move"),
    weight("stable", 3, "points for a disc on the rim that can never be turned"),
];

/// Each edge whole, its middle six squares, and its middle four.
const EDGES: [[u64; 3]; 4] = {
    let (row, file) =
        ([0xFF, 0x7E, 0x3C], [0x0101_0101_0101_0101, 0x0001_0101_0101_0100, 0x0000_0101_0101_0000]);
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
    pub const USUAL: Self = Self([
        (UNITS * USUAL[0]) as i32,
        (UNITS * USUAL[1]) as i32,
        (UNITS * USUAL[2]) as i32,
        (UNITS * USUAL[3]) as i32,
    ]);

    pub(super) fn read(seat: &'static str, settings: &Settings<'_>) -> Self {
        Self(PARAMETERS.map(|weight| (UNITS * settings.get(&weight.within(seat))).round() as i32))
    }

    /// The mover's points less the opponent's.
    pub fn estimate(self, board: Board) -> i32 {
        with_isa!(|isa| {
            let mut total = 0;
            for (sign, side) in [(1, board), (-1, board.passed())] {
                let is_shaped = |&&[edge, six, four]: &&[u64; 3]| {
                    side.theirs & edge == 0 && (side.mine & edge == six || side.mine & edge == four)
                };
                let counts = [
                    (side.mine & CORNERS).count_ones(),
                    EDGES.iter().filter(is_shaped).count() as u32,
                    side.moves(isa).count_ones(),
                    side.my_stable_edges().count_ones(),
                ];
                total += sign
                    * self
                        .0
                        .iter()
                        .zip(counts)
                        .map(|(weight, count)| weight * count as i32)
                        .sum::<i32>();
            }
            total
        })
    }
}
