//! What a policy may ask about a free tile.

use super::super::Slot;
use super::super::board::Board;
use super::super::table::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Feature {
    Centre,
    Overlap,
    Length,
}

impl Feature {
    pub const fn help(self) -> &'static str {
        match self {
            Self::Centre => "bonus for a centre slot",
            Self::Overlap => "bonus if a tile with nothing on it touches its side",
            Self::Length => "bonus for the tiles left in its row, as a share of the longest row",
        }
    }

    /// The feature's value is its count over this.
    pub fn scale(self, board: &Board) -> f64 {
        match self {
            Self::Length => board.row_lengths.iter().copied().max().unwrap_or(1).into(),
            Self::Centre | Self::Overlap => 1.0,
        }
    }

    #[inline(always)]
    pub fn count<S>(self, view: &View<'_, S>, slot: Slot) -> u16 {
        let site = view.board().site(slot);
        match self {
            Self::Centre => site.centre.into(),
            Self::Overlap => site
                .sides
                .iter()
                .fold(false, |any, &side| any | view.hold(side).is_visible())
                .into(),
            Self::Length => view.row_length(site.row),
        }
    }
}
