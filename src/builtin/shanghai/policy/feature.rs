//! What a policy may ask about a free tile. All of it can be seen from the player's chair.

use crate::builtin::shanghai::board::{Board, ROOT_PARTS, Site, Slot};
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::seen::{Census, Outlook, Seen, Surroundings};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::VariantArray,
    strum::VariantNames,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Feature {
    Centre,
    Overlap,
    Length,
    Height,
    Blocks,
    RootBlocks,
    Beside,
    Frees,
    Reveals,
    FreesFreeMate,
    FreesVisibleMate,
    FreesSafe,
    Free,
    Visible,
    Gone,
    Safe,
    KindBlocks,
    KindHeight,
    KindLength,
}

impl Feature {
    pub const fn help(self) -> &'static str {
        match self {
            Self::Centre => "weight of: 1 for a centre slot",
            Self::Overlap => "weight of: 1 if a tile with nothing on it touches its side",
            Self::Length => "weight of: the tiles left in its row, as a share of the longest row",
            Self::Height => "weight of: its layer",
            Self::Blocks => {
                "weight of: the tiles under it or between it and the middle, directly or not, on a full board"
            }
            Self::RootBlocks => "weight of: the square root of blocks",
            Self::Beside => "weight of: 1 if any tile touches its side",
            Self::Frees => "weight of: the tiles that its going would free",
            Self::Reveals => "weight of: the tiles that its going would uncover",
            Self::FreesFreeMate => {
                "weight of: the visible tiles that it would free whose kind has a free tile"
            }
            Self::FreesVisibleMate => {
                "weight of: the visible tiles that it would free whose kind has another visible tile"
            }
            Self::FreesSafe => {
                "weight of: the visible tiles that it would free whose kind would then be safe"
            }
            Self::Free => "weight of: the free tiles of its kind",
            Self::KindHeight => "weight of: the sum of height over the visible tiles of its kind",
            Self::KindLength => "weight of: the sum of length over the visible tiles of its kind",
            Self::Visible => "weight of: the tiles of its kind with nothing on them",
            Self::Gone => "weight of: the tiles of its kind that are gone",
            Self::Safe => "weight of: 1 if all the remaining tiles of its kind are free",
            Self::KindBlocks => {
                "weight of: the sum of root_blocks over the visible tiles of its kind"
            }
        }
    }

    /// The feature's value is its count over this.
    pub fn scale(self, board: &Board) -> f64 {
        match self {
            Self::Length | Self::KindLength => board.longest_row().into(),
            Self::RootBlocks | Self::KindBlocks => ROOT_PARTS,
            _ => 1.0,
        }
    }

    /// Whether the feature's value is 0 or 1.
    pub fn is_flag(self) -> bool {
        matches!(self, Self::Centre | Self::Overlap | Self::Beside | Self::Safe)
    }

    #[inline(always)]
    pub fn basis(self) -> Basis {
        match self {
            Self::Centre => Basis::Site(|site| site.centre.into()),
            Self::Height => Basis::Site(|site| site.layer),
            Self::Blocks => Basis::Site(|site| site.blocks),
            Self::RootBlocks => Basis::Site(|site| site.root_blocks),
            Self::Length => Basis::Surroundings(Surroundings::row_length),
            Self::Overlap => Basis::Surroundings(|around| around.overlaps().into()),
            Self::Beside => Basis::Outlook(|outlook| outlook.is_beside().into()),
            Self::Frees => Basis::Outlook(|outlook| outlook.frees().into()),
            Self::Reveals => Basis::Outlook(|outlook| outlook.reveals().into()),
            Self::FreesFreeMate => Basis::Freed(|census| (census.free() > 0).into()),
            Self::FreesVisibleMate => Basis::Freed(|census| (census.visible() > 1).into()),
            Self::FreesSafe => Basis::Freed(|census| census.is_nearly_safe().into()),
            Self::Free => Basis::Census(|census| census.free().into()),
            Self::Visible => Basis::Census(|census| census.visible().into()),
            Self::Gone => Basis::Census(|census| census.gone().into()),
            Self::Safe => Basis::Census(|census| census.is_safe().into()),
            Self::KindBlocks => Basis::Kind(|totals| totals.blocks),
            Self::KindHeight => Basis::Kind(|totals| totals.height),
            Self::KindLength => Basis::Kind(|totals| totals.length),
        }
    }

    #[inline(always)]
    pub fn count(self, view: &impl Seen, kind: TileKind, slot: Slot) -> u16 {
        match self.basis() {
            Basis::Site(count) => count(view.board().site(slot)),
            Basis::Surroundings(count) => count(view.surroundings(slot)),
            Basis::Outlook(count) => count(view.outlook(slot)),
            Basis::Freed(count) => {
                let [first, second] = view.freed_kinds(slot);
                count(view.census(first)) + count(view.census(second))
            }
            Basis::Census(count) => count(view.census(kind)),
            Basis::Kind(count) => count(KindTotals::of(view, kind)),
        }
    }
}

/// What a feature is counted from, and how.
#[derive(Clone, Copy)]
pub enum Basis {
    Site(fn(&Site) -> u16),
    Surroundings(fn(Surroundings) -> u16),
    Outlook(fn(Outlook) -> u16),
    /// The count is summed over the kinds of the visible tiles that it would free.
    Freed(fn(Census) -> u16),
    Census(fn(Census) -> u16),
    Kind(fn(KindTotals) -> u16),
}

/// The features that are sums over the visible tiles of a kind.
#[derive(Default)]
pub struct KindTotals {
    pub blocks: u16,
    pub height: u16,
    pub length: u16,
}

impl KindTotals {
    #[inline(always)]
    pub fn of(view: &impl Seen, kind: TileKind) -> Self {
        let mut totals = Self::default();
        for slot in view.visible_tiles(kind) {
            let [root_blocks, layer] = view.board().bulks[slot];
            totals.blocks += root_blocks;
            totals.height += layer;
            totals.length += view.surroundings(slot).row_length();
        }
        totals
    }
}
