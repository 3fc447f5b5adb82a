//! The legal moves of all the games, in one list.

use super::LANES;
use super::tables::{GROUPS, Group, Tables, kind_of};
use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::tableau::Pair;

#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub struct Move {
    /// In either order.
    pub pair: Pair,
    group: Group,
    /// How many of its tiles, from the first, are in no earlier move of the list.
    pub new_tiles: u16,
}

impl Move {
    #[inline(always)]
    pub fn lane(&self) -> usize {
        usize::from(self.group) % LANES
    }

    #[inline(always)]
    pub fn of_each<T>(&self, value: impl Fn(Slot) -> T) -> [T; 2] {
        [value(self.pair[0]), value(self.pair[1])]
    }

    #[inline(always)]
    pub fn kind(&self) -> TileKind {
        kind_of(self.group)
    }
}

/// By a byte, the places of its set bits.
static PLACES: [[u16; 8]; 256] = {
    let (mut places, mut entry) = ([[0; 8]; 256], 0_usize);
    while entry < 8 * 256 {
        let (byte, place) = (entry / 8, entry % 8);
        places[byte][(byte % (1 << place)).count_ones() as usize] = place as u16;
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
    /// There is room to write eight past the last.
    groups: Box<[Group; 2 * GROUPS]>,
    moves: Vec<Move>,
}

impl Listing {
    pub fn new(board: &Board) -> Self {
        Self { groups: Box::new([0; _]), moves: vec![Move::default(); Self::most(board)] }
    }

    /// The most moves that there can be.
    pub fn most(board: &Board) -> usize {
        6 * LANES * board.kinds()
    }

    /// Lists the pair of each kind's first two free tiles, then the two pairs that a third adds,
    /// and then the three that a fourth adds.
    #[inline(always)]
    pub fn list(&mut self, tables: &Tables<'_>) -> &[Move] {
        let mut groups = 0;
        for (kind, set) in tables.free.matching[..tables.board.kinds()].iter().enumerate() {
            for (part, byte) in set.to_le_bytes().into_iter().enumerate() {
                let first = (LANES * kind + 8 * part) as Group;
                let found = PLACES[usize::from(byte)].map(|place| first + place);
                self.groups[groups % GROUPS..][..8].copy_from_slice(&found);
                groups += byte.count_ones() as usize;
            }
        }
        let (mut groups, mut end) = (&mut self.groups[..groups], 0);
        groups = add::<1>(tables, groups, &mut self.moves, &mut end);
        groups = add::<2>(tables, groups, &mut self.moves, &mut end);
        add::<3>(tables, groups, &mut self.moves, &mut end);
        &self.moves[..end]
    }
}

/// Pairs each group's free tile number `NTH` with the earlier ones. Gives the groups with another.
#[inline(always)]
fn add<'g, const NTH: usize>(
    tables: &Tables<'_>,
    groups: &'g mut [Group],
    moves: &mut [Move],
    end: &mut usize,
) -> &'g mut [Group] {
    let moves = &mut moves[*end..][..NTH * groups.len()];
    *end += moves.len();
    let mut kept = 0;
    for (index, moves) in (0..groups.len()).zip(moves.as_chunks_mut::<NTH>().0) {
        let group = groups[index];
        let copies = tables.free.copies[group];
        let slot = |nth: usize| tables.slots[group + OFFSETS[usize::from(copies)][nth]];
        for (earlier, listed) in moves.iter_mut().enumerate() {
            let new_tiles = u16::from(earlier == 0) + u16::from(NTH == 1);
            *listed = Move { pair: [slot(NTH), slot(earlier)], group, new_tiles };
        }
        groups[kept.min(index)] = group;
        kept += usize::from(copies.count_ones() as usize > NTH + 1);
    }
    &mut groups[..kept]
}
