//! What a policy may know of a game.

use super::blockers::Blockers;
#[cfg(doc)]
use super::board::NOWHERE;
use super::board::{Board, Slot};
use super::deal::TileKind;

pub const NO_KIND: TileKind = TileKind::MAX;

/// A game as its player sees it. No method's result depends on which hidden tile is where.
pub trait Seen {
    fn board(&self) -> &Board;
    fn pairs_taken(&self) -> usize;

    /// The number of legal moves.
    fn pair_count(&self) -> u32;

    fn blockers(&self, slot: Slot) -> Blockers;

    /// The kind of a tile with nothing on it.
    fn kind(&self, slot: Slot) -> Option<TileKind>;

    /// [`NOWHERE`] has none.
    fn surroundings(&self, slot: Slot) -> Surroundings;

    /// Of a free tile.
    fn outlook(&self, slot: Slot) -> Outlook;

    /// The kinds of the visible tiles that a free one's going would free, filled up with [`NO_KIND`].
    fn freed_kinds(&self, slot: Slot) -> [TileKind; 2];

    /// That of [`NO_KIND`] counts nothing.
    fn census(&self, kind: TileKind) -> Census;

    /// The slots of a kind's tiles, with [`NOWHERE`] for those that are covered or gone.
    fn visible_tiles(&self, kind: TileKind) -> [Slot; 4];
}

/// How many of a kind's tiles are free (bits 0–2), visible (3–5) and gone (5–7, and always even). A
/// kind of two starts with two gone.
#[derive(Clone, Copy)]
pub struct Census(pub u8);

impl Census {
    /// What one tile adds, besides 1 if it is free.
    pub const VISIBLE: u8 = 1 << 3;
    pub const GONE: u8 = 1 << 5;

    pub fn of(tiles: [Blockers; 4]) -> Self {
        let share = |tile: Blockers| {
            u8::from(tile.is_free())
                + Self::VISIBLE * u8::from(tile.is_visible())
                + Self::GONE * u8::from(tile.is_gone())
        };
        Self(tiles.into_iter().map(share).sum())
    }

    #[inline(always)]
    pub fn free(self) -> u8 {
        self.0 & 7
    }

    #[inline(always)]
    pub fn visible(self) -> u8 {
        self.0 >> 3 & 7
    }

    #[inline(always)]
    pub fn gone(self) -> u8 {
        self.0 >> 5 & 6
    }

    /// Whether all that remain are free, so that taking them can do no harm.
    #[inline(always)]
    pub fn is_safe(self) -> bool {
        self.free() + self.gone() == 4
    }

    /// Whether one more free tile would make it safe.
    #[inline(always)]
    pub fn is_nearly_safe(self) -> bool {
        self.free() + self.gone() == 3
    }

    #[inline(always)]
    pub fn is_all_seen(self) -> bool {
        self.visible() + self.gone() == 4
    }
}

/// What a free tile touches, and what its going would do: the sum of the constants below.
#[derive(Clone, Copy)]
pub struct Outlook(pub u8);

impl Outlook {
    /// Once, if any tile touches its side.
    pub const BESIDE: u8 = 1;
    /// For each tile that it would free, of up to six, and uncover, of up to four.
    pub const FREES: u8 = 1 << 1;
    pub const REVEALS: u8 = 1 << 4;

    #[inline(always)]
    pub fn is_beside(self) -> bool {
        self.0 & Self::BESIDE != 0
    }

    #[inline(always)]
    pub fn frees(self) -> u8 {
        self.0 % Self::REVEALS / Self::FREES
    }

    #[inline(always)]
    pub fn reveals(self) -> u8 {
        self.0 / Self::REVEALS
    }
}

/// The visible tiles that touch a slot's sides (bits 0–2), and the tiles left in its row.
#[derive(Clone, Copy)]
pub struct Surroundings(pub u16);

impl Surroundings {
    /// What a tile in the row adds.
    pub const IN_ROW: i8 = 1 << 3;

    pub fn new(row_length: usize, visible_beside: usize) -> Self {
        Self((row_length << 3 | visible_beside) as u16)
    }

    #[inline(always)]
    pub fn row_length(self) -> u16 {
        self.0 >> 3
    }

    #[inline(always)]
    pub fn overlaps(self) -> bool {
        self.0 & 7 != 0
    }
}
