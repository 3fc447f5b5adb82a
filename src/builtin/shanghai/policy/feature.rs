//! What a policy may ask about a free tile. All of it can be seen from the player's chair.

use crate::builtin::shanghai::blockers::Blocker;
use crate::builtin::shanghai::board::{Board, Link, PLAIN_LINKS, ROOT_PARTS, Site, Slot};
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::view::Seen;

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
            Self::Length | Self::KindLength => {
                board.row_lengths.iter().copied().max().unwrap_or(1).into()
            }
            Self::RootBlocks | Self::KindBlocks => ROOT_PARTS,
            _ => 1.0,
        }
    }

    /// Whether the feature depends only on the tile's site and the survey, which is quickest.
    pub fn is_of_place(self) -> bool {
        use Feature::{Blocks, Centre, Height, Length, Overlap, RootBlocks};
        matches!(self, Centre | Overlap | Length | Height | Blocks | RootBlocks)
    }

    /// Whether the feature's value is 0 or 1.
    pub fn is_flag(self) -> bool {
        matches!(self, Self::Centre | Self::Overlap | Self::Beside | Self::Safe)
    }

    #[inline(always)]
    pub fn count(self, view: &impl Seen, kind: TileKind, slot: Slot) -> u16 {
        let site = view.board().site(slot);
        match self {
            Self::Centre => site.centre.into(),
            Self::Overlap => (view.visible_beside(slot) > 0).into(),
            Self::Length => view.row_length(slot),
            Self::Height => site.layer,
            Self::Blocks => site.blocks,
            Self::RootBlocks => site.root_blocks,
            Self::Beside => Effects::of(view, slot).beside,
            Self::Frees => Effects::of(view, slot).frees,
            Self::Reveals => Effects::of(view, slot).reveals,
            Self::FreesFreeMate => Effects::of(view, slot).frees_free_mate,
            Self::FreesVisibleMate => Effects::of(view, slot).frees_visible_mate,
            Self::FreesSafe => Effects::of(view, slot).frees_safe,
            Self::Free => view.census(kind).free,
            Self::Visible => view.census(kind).visible,
            Self::Gone => view.census(kind).gone,
            Self::Safe => view.census(kind).is_safe().into(),
            Self::KindBlocks => KindTotals::of(view, kind).blocks,
            Self::KindHeight => KindTotals::of(view, kind).height,
            Self::KindLength => KindTotals::of(view, kind).length,
        }
    }
}

/// The features that look at the tiles which one tile blocks.
#[derive(Default)]
pub struct Effects {
    pub beside: u16,
    pub frees: u16,
    pub reveals: u16,
    pub frees_free_mate: u16,
    pub frees_visible_mate: u16,
    pub frees_safe: u16,
}

impl Effects {
    #[inline(always)]
    pub fn of(view: &impl Seen, slot: Slot) -> Self {
        // A plain site gets a loop of its own, of known length.
        match view.board().site(slot) {
            Site { is_plain: true, links, .. } => Self::along(view, &links[..PLAIN_LINKS]),
            site => Self::along(view, site.links()),
        }
    }

    #[inline(always)]
    fn along(view: &impl Seen, links: &[Link]) -> Self {
        let mut effects = Self::default();
        for link in links {
            let before = view.blockers(link.slot);
            let after = before.without(link.blocker);
            let is_freed = after.is_free() & !before.is_free();
            effects.beside |= u16::from((link.blocker != Blocker::ABOVE) & !before.is_gone());
            effects.frees += u16::from(is_freed);
            effects.reveals += u16::from(after.is_visible() & !before.is_visible());
            if let Some(kind) = view.kind(link.slot).filter(|_| is_freed) {
                let census = view.census(kind);
                effects.frees_free_mate += u16::from(census.free > 0);
                effects.frees_visible_mate += u16::from(census.visible > 1);
                effects.frees_safe += u16::from(census.free + census.gone == 3);
            }
        }
        effects
    }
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
            let site = view.board().site(slot);
            totals.blocks += site.root_blocks;
            totals.height += site.layer;
            totals.length += view.row_length(slot);
        }
        totals
    }
}
