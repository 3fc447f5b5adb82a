//! Discs that can never be turned.

use super::{Board, CORNERS, NOT_A_FILE, NOT_H_FILE};

const SIDE_FILES: u64 = !(NOT_A_FILE & NOT_H_FILE);
const END_ROWS: u64 = 0xFF00_0000_0000_00FF;
const RIM: u64 = SIDE_FILES | END_ROWS;

/// The squares whose whole line in one direction is filled. Emptiness is spread along the line,
/// twice as far each time; `up` and `down` are where a step can land.
#[inline(always)]
fn full_lines(empty: u64, mut step: u32, mut up: u64, mut down: u64) -> u64 {
    let (mut higher, mut lower) = (empty, empty);
    for _ in 0..3 {
        (higher, lower) = (higher | higher << step & up, lower | lower >> step & down);
        (up, down, step) = (up & up << step, down & down >> step, 2 * step);
    }
    !(higher | lower)
}

impl Board {
    /// A subset of the opponent's stable discs. On each of its four lines, such a disc has a full
    /// line, the rim, or another such disc beside it.
    #[inline(always)]
    pub fn their_stable(self) -> u64 {
        let empty = self.empty();
        let across = full_lines(empty, 1, NOT_A_FILE, NOT_H_FILE) | SIDE_FILES;
        let along = full_lines(empty, 8, u64::MAX, u64::MAX) | END_ROWS;
        let falling = full_lines(empty, 9, NOT_A_FILE, NOT_H_FILE) | RIM;
        let rising = full_lines(empty, 7, NOT_H_FILE, NOT_A_FILE) | RIM;
        let mut stable = self.theirs & across & along & falling & rising;
        loop {
            // A step that wraps round lands on the rim, which is safe on that line anyway.
            let held = |safe: u64, step: u32| safe | stable << step | stable >> step;
            let more =
                self.theirs & held(across, 1) & held(along, 8) & held(falling, 9) & held(rising, 7);
            if more == stable {
                return stable;
            }
            stable = more;
        }
    }

    /// My discs that are joined to a corner of mine along the rim, or lie on a full edge.
    #[inline(always)]
    pub fn my_stable_edges(self) -> u64 {
        let full = full_lines(self.empty(), 1, NOT_A_FILE, NOT_H_FILE) & END_ROWS
            | full_lines(self.empty(), 8, u64::MAX, u64::MAX) & SIDE_FILES;
        let mut stable = self.mine & (CORNERS | full);
        loop {
            let across = (stable << 1 & NOT_A_FILE | stable >> 1 & NOT_H_FILE) & END_ROWS;
            let along = (stable << 8 | stable >> 8) & SIDE_FILES;
            let more = stable | self.mine & (across | along);
            if more == stable {
                return stable;
            }
            stable = more;
        }
    }
}
