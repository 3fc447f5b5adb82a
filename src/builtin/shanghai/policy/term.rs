//! What a formula may ask beyond the features: about the game, the pair, and other players' opinions.

use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::tableau::Pair;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum TileTerm {
    Move,
    X,
    Y,
    Expert,
}

/// Both tiles of a pair have the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum PairTerm {
    Distance,
    SameRow,
    PairsAfter,
    MatesBuried,
    Harmless,
    Doomed,
    Learned,
}

impl PairTerm {
    pub fn is_flag(self) -> bool {
        matches!(self, Self::SameRow | Self::Harmless | Self::Doomed)
    }
}

#[inline(always)]
pub fn distance(board: &Board, [a, b]: Pair) -> f64 {
    let (a, b) = (board.position(a), board.position(b));
    let (across, down) = (f64::from(a.x - b.x), f64::from(a.y - b.y));
    (across * across + down * down).sqrt()
}

#[inline(always)]
pub fn is_same_row(board: &Board, [a, b]: Pair) -> bool {
    board.site(a).row == board.site(b).row
}
