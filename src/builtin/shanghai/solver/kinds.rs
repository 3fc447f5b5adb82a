//! A set of kinds in one number, which for most layouts can be a single word.

use num_traits::PrimInt;

pub trait KindSet: PrimInt + Default + From<u8> + From<u32> {
    #[inline(always)]
    fn of(kind: usize) -> Self {
        Self::one() << kind
    }

    #[inline(always)]
    fn has(self, kind: usize) -> bool {
        self >> kind & Self::one() == Self::one()
    }

    #[inline(always)]
    fn members(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let first = (!self.is_zero()).then(|| self.trailing_zeros() as usize)?;
            self = self & (self - Self::one());
            Some(first)
        })
    }
}

impl KindSet for u64 {}
impl KindSet for u128 {}
