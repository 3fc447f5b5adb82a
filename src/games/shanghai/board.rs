//! A layout with its neighbours worked out, so that play never looks at a coordinate.

use itertools::Itertools;

use super::Slot;
use super::hold::{Grip, Hold};
use super::layout::{Cover, Layout, MAX_TILES, Position};
use super::policy::ROOT_PARTS;

/// Stands in for a neighbour that is not there. Its tile is always gone.
pub const NOWHERE: Slot = MAX_TILES as Slot;

/// A tile's grip on a neighbour.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub slot: Slot,
    pub grip: Grip,
}

/// What the board knows of one slot.
#[derive(Clone, Debug)]
pub struct Site {
    /// At most four below and two at each side, then links to [`NOWHERE`].
    pub links: [Link; 8],
    pub link_count: u8,
    /// The slots that touch its sides, then [`NOWHERE`].
    pub sides: [Slot; 4],
    /// Slots with one y and one layer share a row.
    pub row: u16,
    pub centre: bool,
    pub layer: u16,
    /// The features of these names.
    pub blocks: u16,
    pub root_blocks: u16,
}

impl Site {
    #[inline]
    pub fn links(&self) -> &[Link] {
        &self.links[..self.link_count.into()]
    }
}

#[derive(Debug)]
pub struct Board {
    pub layout: Layout,
    pub sites: Vec<Site>,
    /// Each slot's hold before the first move.
    pub holds: Vec<Hold>,
    /// The slots that are free before the first move.
    pub open: Vec<Slot>,
    pub row_lengths: Vec<u16>,
}

impl Board {
    pub fn new(layout: Layout) -> Self {
        let positions = layout.positions();
        let rows: Vec<&[Position]> =
            positions.chunk_by(|a, b| (a.layer, a.y) == (b.layer, b.y)).collect();
        let row_of_slot = (0..).zip(&rows).flat_map(|(row, slots)| slots.iter().map(move |_| row));
        let mut sites: Vec<Site> = positions
            .iter()
            .zip(row_of_slot)
            .map(|(&position, row)| site(&layout, position, row))
            .collect();
        for slot in 0..sites.len() {
            sites[slot].blocks = blocked(&sites, positions, slot);
            sites[slot].root_blocks =
                (ROOT_PARTS * f64::from(sites[slot].blocks).sqrt()).round() as u16;
        }
        let mut holds = vec![Hold::NONE; positions.len()];
        for link in sites.iter().flat_map(Site::links) {
            let hold = &mut holds[usize::from(link.slot)];
            *hold = hold.with(link.grip);
        }
        let open =
            (0..).zip(&holds).filter(|(_, hold)| hold.is_free()).map(|(slot, _)| slot).collect();
        let row_lengths = rows.iter().map(|row| row.len() as u16).collect();
        Self { layout, sites, holds, open, row_lengths }
    }

    pub fn tiles(&self) -> usize {
        self.sites.len()
    }

    #[inline]
    pub fn site(&self, slot: Slot) -> &Site {
        &self.sites[usize::from(slot)]
    }

    pub fn position(&self, slot: Slot) -> Position {
        self.layout.positions()[usize::from(slot)]
    }

    pub fn slots(&self) -> impl DoubleEndedIterator<Item = Slot> + Clone + use<> {
        0..self.tiles() as Slot
    }
}

/// How many tiles are under a slot or between it and the middle, directly or not.
fn blocked(sites: &[Site], positions: &[Position], slot: usize) -> u16 {
    let (left, right) =
        positions.iter().map(|position| position.x).minmax().into_option().unwrap_or_default();
    let from_middle = |slot: usize| (2 * positions[slot].x - left - right).abs();
    let (mut seen, mut open) = (vec![false; sites.len()], vec![slot]);
    while let Some(holder) = open.pop() {
        let held = sites[holder].links().iter().filter(|link| {
            link.grip == Grip::ABOVE || from_middle(link.slot.into()) < from_middle(holder)
        });
        open.extend(
            held.map(|link| usize::from(link.slot))
                .filter(|&next| !std::mem::replace(&mut seen[next], true)),
        );
    }
    seen.into_iter().filter(|&seen| seen).count() as u16
}

fn site(layout: &Layout, position: Position, row: u16) -> Site {
    let slots = || (0..).zip(layout.positions().iter().copied());
    let beside = |dx: i32, grip: Grip| {
        let touches = move |other: &Position| {
            other.layer == position.layer
                && other.x == position.x + dx
                && (other.y - position.y).abs() < 2
        };
        slots().filter(move |(_, other)| touches(other)).map(move |(slot, _)| Link { slot, grip })
    };
    // Under each quarter only the nearest tile matters: any lower one is held by that in turn.
    let under = |quarter: (i32, i32)| {
        let (slot, other) = slots()
            .filter(|(_, other)| {
                other.layer < position.layer && other.quarters().contains(&quarter)
            })
            .last()?;
        (layout.cover == Cover::AnyLayer || other.layer + 1 == position.layer).then_some(slot)
    };
    let sides: Vec<Link> = beside(-2, Grip::RIGHT).chain(beside(2, Grip::LEFT)).collect();
    let below = position
        .quarters()
        .into_iter()
        .filter_map(under)
        .unique()
        .map(|slot| Link { slot, grip: Grip::ABOVE });
    let links: Vec<Link> = sides.iter().copied().chain(below).collect();
    let absent = Link { slot: NOWHERE, grip: Grip::NONE };
    Site {
        links: std::array::from_fn(|index| links.get(index).copied().unwrap_or(absent)),
        link_count: links.len() as u8,
        sides: std::array::from_fn(|index| sides.get(index).map_or(NOWHERE, |link| link.slot)),
        row,
        centre: layout.centre().contains(&position),
        layer: position.layer as u16,
        blocks: 0,
        root_blocks: 0,
    }
}
