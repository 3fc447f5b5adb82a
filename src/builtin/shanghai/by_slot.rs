//! An array indexed by slot with no bounds check, for the move loop.

use std::ops::{Index, IndexMut};

use super::layout::MAX_TILES;

/// A power of two, so that a mask does the work of a bounds check.
const LENGTH: usize = 2 * MAX_TILES;

/// An entry for every slot, and for [`NOWHERE`](super::board::NOWHERE).
#[derive(Clone, Debug)]
#[repr(align(32))]
pub struct BySlot<T>(pub [T; LENGTH]);

impl<T: Copy> BySlot<T> {
    pub const fn filled(value: T) -> Self {
        Self([value; LENGTH])
    }

    /// Overwrites the first entries.
    #[inline(always)]
    pub fn begin_with(&mut self, values: &[T]) {
        self.0[..values.len()].copy_from_slice(values);
    }
}

impl<T> Index<u16> for BySlot<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u16) -> &T {
        &self.0[usize::from(index) % LENGTH]
    }
}

impl<T> IndexMut<u16> for BySlot<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u16) -> &mut T {
        &mut self.0[usize::from(index) % LENGTH]
    }
}
