//! What keeps a tile in its place, in one byte.

/// The counts of tiles at its left (bits 0–1), at its right (2–3) and on it (4–7). The last count
/// starts from 7, so that the top bit says "covered".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Blockers(pub(super) u8);

/// One neighbour's part in a [`Blockers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocker(pub(super) u8);

impl Blocker {
    pub const NONE: Self = Self(0);
    pub const LEFT: Self = Self(1);
    pub const RIGHT: Self = Self(1 << 2);
    pub const ABOVE: Self = Self(1 << 4);
    /// A free tile's blocker on its own place: without it, the tile is gone.
    pub const OWN: Self = Self(1 << 7);
}

impl Blockers {
    pub const NONE: Self = Self(0x70);
    /// No tile is under eight others, so that count can mean that it has been taken.
    pub const GONE: Self = Self(0xF0);
    /// A tile that has been taken, with side counts that can still fall.
    pub const JUST_GONE: Self = Self(0xFA);

    /// Whether the tile is there and may be taken.
    #[inline]
    pub const fn is_free(self) -> bool {
        self.is_visible() & ((self.0 & 0b0011 == 0) | (self.0 & 0b1100 == 0))
    }

    /// Whether the tile is there with nothing on it.
    #[inline]
    pub const fn is_visible(self) -> bool {
        self.0 < 0x80
    }

    #[inline]
    pub fn is_covered(self) -> bool {
        !self.is_visible() && !self.is_gone()
    }

    /// Whether any tile touches its sides.
    #[inline]
    pub fn is_touched(self) -> bool {
        self.0 & 0b1111 != 0
    }

    /// Whether it is not free, but would be without one blocker that it has.
    #[inline]
    pub fn is_freed_by(self, blocker: Blocker) -> bool {
        self.without(blocker).is_free() & !self.is_free()
    }

    /// Whether exactly one tile lies on it.
    #[inline]
    pub fn has_one_above(self) -> bool {
        self.0 >> 4 == 8
    }

    #[inline]
    pub fn is_gone(self) -> bool {
        self.0 >= Self::GONE.0
    }

    pub fn with(self, blocker: Blocker) -> Self {
        Self(self.0 + blocker.0)
    }

    /// The side counts of a tile that is gone go on falling.
    #[inline]
    pub fn without(self, blocker: Blocker) -> Self {
        Self(self.0.wrapping_sub(blocker.0))
    }
}
