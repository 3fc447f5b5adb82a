//! The legal moves of all the games, in one list.

use super::LANES;
use super::tables::{GROUPS, Group, Tables, kind_of};
use crate::builtin::shanghai::board::Slot;
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::lookup::Lookup;
use crate::builtin::shanghai::tableau::Pair;

#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub struct Move {
    pub packed: PackedPair,
    group: Group,
    /// How many of its tiles, from the first, are in no earlier move of the list.
    pub new_tiles: u16,
}

/// A pair as one word, so that choosing between two needs no branch.
#[derive(Clone, Copy, Default)]
pub struct PackedPair(u32);

impl PackedPair {
    #[inline(always)]
    fn new([a, b]: Pair) -> Self {
        Self(u32::from(a) | u32::from(b) << Slot::BITS)
    }

    #[inline(always)]
    pub fn unpack(self) -> Pair {
        [self.0 as Slot, (self.0 >> Slot::BITS) as Slot]
    }
}

impl Move {
    /// In either order.
    #[inline(always)]
    pub fn pair(&self) -> Pair {
        self.packed.unpack()
    }

    #[inline(always)]
    pub fn lane(&self) -> usize {
        usize::from(self.group) % LANES
    }

    #[inline(always)]
    pub fn of_each<T>(&self, value: impl Fn(Slot) -> T) -> [T; 2] {
        [value(self.pair()[0]), value(self.pair()[1])]
    }

    #[inline(always)]
    pub fn kind(&self) -> TileKind {
        kind_of(self.group)
    }
}

/// By a byte, the places of its set bits, and then zeros.
static PLACES: [[u16; 8]; 256] = {
    let (mut places, mut entry) = ([[0; 8]; 256], 0_usize);
    while entry < 8 * 256 {
        let (byte, place) = (entry / 8, entry % 8);
        if byte >> place & 1 == 1 {
            places[byte][(byte % (1 << place)).count_ones() as usize] = place as u16;
        }
        entry += 1;
    }
    places
};

/// By a set of a kind's copies, how far each one's tile is from its group.
static OFFSETS: [[u16; 4]; 256] = {
    let (mut offsets, mut entry) = ([[0; 4]; 256], 0);
    while entry < 4 * 16 {
        offsets[entry / 4][entry % 4] = PLACES[entry / 4][entry % 4] * GROUPS as u16;
        entry += 1;
    }
    offsets
};

pub struct Listing {
    /// The groups that have a pair, and those that have more. There is room to write past the last.
    groups: Box<[Lookup<Group, { 2 * GROUPS }>; 2]>,
    moves: Vec<Move>,
}

impl Listing {
    pub fn new() -> Self {
        Self { groups: Box::new([const { Lookup::filled(0) }; 2]), moves: Vec::new() }
    }

    /// Lists the pair of each kind's first two free tiles, then the two pairs that a third adds,
    /// and then the three that a fourth adds.
    #[inline(always)]
    pub fn list(&mut self, tables: &Tables<'_>) -> &[Move] {
        let ([some, others], mut count) = (&mut *self.groups, 0);
        for (kind, set) in tables.free.matching[..tables.board.kinds()].iter().enumerate() {
            for (part, byte) in set.to_le_bytes().into_iter().enumerate() {
                let first = (LANES * kind + 8 * part) as Group;
                let found = PLACES[usize::from(byte)].map(|place| first + place);
                some.0[count % GROUPS..][..8].copy_from_slice(&found);
                count += byte.count_ones() as usize;
            }
        }
        // Four free tiles make six pairs.
        self.moves.resize(self.moves.len().max(6 * count), Move::default());
        let (moves, mut end) = (&mut self.moves[..], 0);
        count = add::<1>(tables, &some.0[..count], others, moves, &mut end);
        count = add::<2>(tables, &others.0[..count], some, moves, &mut end);
        add::<3>(tables, &some.0[..count], others, moves, &mut end);
        &moves[..end]
    }
}

/// Pairs each group's free tile number `NTH`, from 0, with the earlier ones. Puts the groups that have
/// another in `larger`, and counts them.
#[inline(always)]
fn add<const NTH: usize>(
    tables: &Tables<'_>,
    groups: &[Group],
    larger: &mut Lookup<Group, { 2 * GROUPS }>,
    moves: &mut [Move],
    end: &mut usize,
) -> usize {
    let moves = &mut moves[*end..][..NTH * groups.len()];
    *end += moves.len();
    let mut count = 0;
    for (&group, moves) in groups.iter().zip(moves.as_chunks_mut::<NTH>().0) {
        let offsets = &OFFSETS[usize::from(tables.free.copies[group])];
        let slot = |nth: usize| tables.slots[group | offsets[nth]];
        for (earlier, one) in moves.iter_mut().enumerate() {
            let new_tiles = u16::from(earlier == 0) + u16::from(NTH == 1);
            *one = Move { packed: PackedPair::new([slot(NTH), slot(earlier)]), group, new_tiles };
        }
        larger[count] = group;
        // Only a kind's first copy has no offset.
        count += u16::from(offsets.get(NTH + 1).is_some_and(|&offset| offset > 0));
    }
    count.into()
}
