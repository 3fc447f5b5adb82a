//! What a policy may ask about a free tile. All of it can be seen from the player's chair.

use super::super::board::Board;
use super::super::view::View;
use super::super::{Kind, Slot};

/// `root_blocks` is counted in parts of this size.
pub const ROOT_PARTS: f64 = 16.0;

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

    #[inline(always)]
    pub fn count<S>(self, view: &View<'_, S>, kind: Kind, slot: Slot) -> u16 {
        let site = view.board().site(slot);
        match self {
            Self::Centre => site.centre.into(),
            Self::Overlap => view.touches_visible(site).into(),
            Self::Length => view.row_length(site.row),
            Self::Height => site.layer,
            Self::Blocks => site.blocks,
            Self::RootBlocks => site.root_blocks,
            Self::KindBlocks | Self::KindHeight | Self::KindLength => {
                kin(view, kind)[self as usize - Self::KindBlocks as usize]
            }
            Self::Beside => {
                site.sides.iter().fold(false, |any, &side| any | !view.hold(side).is_gone()).into()
            }
            Self::Frees
            | Self::Reveals
            | Self::FreesFreeMate
            | Self::FreesVisibleMate
            | Self::FreesSafe => effects(view, slot)[self as usize - Self::Frees as usize],
            Self::Free | Self::Visible | Self::Gone | Self::Safe => {
                census(view, kind)[self as usize - Self::Free as usize]
            }
        }
    }
}

/// `Frees`, `Reveals`, `FreesFreeMate`, `FreesVisibleMate` and `FreesSafe`.
#[inline(always)]
pub fn effects<S>(view: &View<'_, S>, slot: Slot) -> [u16; 5] {
    let mut counts = [0; 5];
    for link in view.board().site(slot).links() {
        let (before, after) = (view.hold(link.slot), view.hold(link.slot).without(link.grip));
        let is_freed = after.is_free() & !before.is_free();
        counts[0] += u16::from(is_freed);
        counts[1] += u16::from(after.is_visible() & !before.is_visible() & !before.is_gone());
        if let Some(kind) = view.kind(link.slot).filter(|_| is_freed) {
            let [free, visible, gone, _] = census(view, kind);
            counts[2] += u16::from(free > 0);
            counts[3] += u16::from(visible > 1);
            counts[4] += u16::from(free + gone == 3);
        }
    }
    counts
}

/// `Free`, `Visible`, `Gone` and `Safe`.
#[inline(always)]
pub fn census<S>(view: &View<'_, S>, kind: Kind) -> [u16; 4] {
    let (free, (visible, gone)) = (view.free_tiles(kind).len() as u16, view.tally(kind));
    [free, visible, gone, (free + gone == 4).into()]
}

/// `KindBlocks`, `KindHeight` and `KindLength`.
#[inline(always)]
pub fn kin<S>(view: &View<'_, S>, kind: Kind) -> [u16; 3] {
    let sites = view.visible_tiles(kind).map(|slot| view.board().site(slot));
    sites.fold([0; 3], |[blocks, height, length], site| {
        [blocks + site.root_blocks, height + site.layer, length + view.row_length(site.row)]
    })
}
