//! Arrays for the move loop.

use std::ops::{Index, IndexMut};

/// An array whose length is a power of two, so that a mask does the work of a bounds check.
#[derive(Clone, Debug)]
#[repr(align(32))]
pub struct Masked<T, const N: usize>(pub [T; N]);

/// An entry for every slot, and for [`NOWHERE`](super::board::NOWHERE).
pub type BySlot<T> = Masked<T, { 2 * super::layout::MAX_TILES }>;

impl<T: Copy, const N: usize> Masked<T, N> {
    pub const fn filled(value: T) -> Self {
        Self([value; N])
    }

    /// Overwrites the first entries.
    #[inline(always)]
    pub fn begin_with(&mut self, values: &[T]) {
        self.0[..values.len()].copy_from_slice(values);
    }
}

impl<T, const N: usize> Index<u16> for Masked<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u16) -> &T {
        &self.0[usize::from(index) % N]
    }
}

impl<T, const N: usize> IndexMut<u16> for Masked<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, index: u16) -> &mut T {
        &mut self.0[usize::from(index) % N]
    }
}
