//! Arrays that are indexed with no bounds check, for the move loops.

use std::ops::{Index, IndexMut};

use super::layout::MAX_TILES;

/// `LENGTH` is a power of two, so that a mask does the work of a bounds check.
#[derive(Clone, Debug)]
#[repr(align(32))]
pub struct Lookup<T, const LENGTH: usize>(pub [T; LENGTH]);

/// An entry for every slot, and for [`NOWHERE`](super::board::NOWHERE).
pub type BySlot<T> = Lookup<T, { 2 * MAX_TILES }>;

impl<T: Copy, const LENGTH: usize> Lookup<T, LENGTH> {
    pub const fn filled(value: T) -> Self {
        Self([value; LENGTH])
    }

    /// `rest` fills what the `values` leave.
    pub fn of(values: impl IntoIterator<Item = T>, rest: T) -> Self {
        let mut all = Self::filled(rest);
        all.0.iter_mut().zip(values).for_each(|(entry, value)| *entry = value);
        all
    }

    /// Overwrites the first entries.
    #[inline(always)]
    pub fn begin_with(&mut self, values: &[T]) {
        self.0[..values.len()].copy_from_slice(values);
    }
}

impl<T, const LENGTH: usize> Index<u16> for Lookup<T, LENGTH> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u16) -> &T {
        &self.0[usize::from(index) % LENGTH]
    }
}

impl<T, const LENGTH: usize> IndexMut<u16> for Lookup<T, LENGTH> {
    #[inline(always)]
    fn index_mut(&mut self, index: u16) -> &mut T {
        &mut self.0[usize::from(index) % LENGTH]
    }
}
