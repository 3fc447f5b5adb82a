//! Where one kind stands, in a number small enough to look up what follows from it.

use super::splits::{ALL, Splits, TAKEN};
use crate::builtin::shanghai::deal::Copies;

/// From the lowest bit: the tiles that have come free, those that are gone, the splits that are
/// allowed, and those that would take another tile.
#[derive(Clone, Copy)]
pub struct Standing(u16);

const GONE: u32 = 4;
const ALLOWED: u32 = 8;
const OFFERED: u32 = 11;

/// What the allowed splits take.
#[derive(Clone, Copy)]
pub struct Taking {
    /// The `count` copies that go, in 16 bits each.
    pub copies: u64,
    pub count: u8,
    pub after: Standing,
}

static TAKINGS: [Taking; 1 << OFFERED] = {
    let mut table = [Taking { copies: 0, count: 0, after: Standing::START }; _];
    let mut entry = 0;
    while entry < table.len() {
        table[entry] = Taking::of(Standing(entry as u16));
        entry += 1;
    }
    table
};

impl Taking {
    const fn of(before: Standing) -> Self {
        let going = before.taken_with(0) & !before.gone();
        let mut after = Standing(before.0 | (going as u16) << GONE);
        let (mut copies, mut count, mut index) = (0, 0, 0);
        while index < 4 {
            if going >> index & 1 == 1 {
                copies |= index << (16 * count);
                count += 1;
            }
            let is_offered = index < 3 && after.taken_with(1 << index) & !after.gone() != 0;
            after.0 |= (is_offered as u16) << OFFERED << index;
            index += 1;
        }
        Self { copies, count, after }
    }
}

impl Standing {
    pub const START: Self = Self(0);

    /// The tiles that have come free, whether or not they are gone.
    #[inline(always)]
    pub const fn free(self) -> Copies {
        self.0 as Copies % 16
    }

    #[inline(always)]
    pub const fn gone(self) -> Copies {
        self.0 as Copies >> GONE
    }

    #[inline(always)]
    pub const fn allowed(self) -> Splits {
        (self.0 >> ALLOWED) as Splits & ALL
    }

    /// The splits that would take another tile, as of the last [`Taking`].
    #[inline(always)]
    pub fn offered(self) -> Splits {
        (self.0 >> OFFERED) as Splits
    }

    /// The tiles that would be gone if `more` splits were allowed.
    #[inline(always)]
    pub const fn taken_with(self, more: Splits) -> Copies {
        TAKEN[((self.allowed() | more) & ALL) as usize][self.free() as usize]
    }

    #[inline(always)]
    pub fn freeing(self, copies: Copies) -> Self {
        Self(self.0 | u16::from(copies))
    }

    #[inline(always)]
    pub fn allowing(self, splits: Splits) -> Self {
        Self(self.0 & !(u16::from(ALL) << ALLOWED) | u16::from(splits) << ALLOWED)
    }

    #[inline(always)]
    pub fn taking(self) -> &'static Taking {
        &TAKINGS[usize::from(self.0) % TAKINGS.len()]
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::super::splits::each;
    use super::*;

    /// The solver tries them as one, and would otherwise learn longer clauses than it need.
    #[test]
    fn splits_on_offer_to_a_restricted_kind_take_the_same_tiles() {
        let mut with_two = 0;
        for (free, allowed) in iproduct!(0..16, 1..=ALL) {
            let standing = Standing::START.freeing(free).allowing(allowed).taking().after;
            let mut taken = each(standing.offered()).map(|split| standing.taken_with(1 << split));
            assert!(taken.all_equal(), "{free:04b} {allowed:03b}");
            with_two += usize::from(standing.offered().count_ones() == 2);
        }
        assert_eq!(with_two, 4 * 3, "any three free tiles, with any one split");
    }
}
