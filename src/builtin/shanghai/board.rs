//! A layout with its neighbours worked out, so that play never looks at a coordinate.

use std::ops::Range;

use itertools::Itertools;

use super::blockers::{Blocker, Blockers};
use super::by_slot::BySlot;
use super::layout::{Cover, Layout, MAX_TILES, Position};

/// A place for a tile, numbered from 0 in ascending order of (layer, y, x).
pub type Slot = u16;

/// Stands in for a neighbour that is not there. Its tile is always gone.
pub const NOWHERE: Slot = MAX_TILES as Slot;

/// A tile holds at most four below it and two at each side.
pub const MAX_LINKS: usize = 8;

/// A plain site holds no more than one tile below it and two beside it. Most are plain, and their
/// tiles are taken without a branch.
pub const PLAIN_LINKS: usize = 3;

/// `root_blocks` is counted in parts of this size.
pub const ROOT_PARTS: f64 = 16.0;

/// A tile's blocker on a neighbour.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub slot: Slot,
    pub blocker: Blocker,
}

/// What the board knows of one slot. Each list is filled up with [`NOWHERE`].
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Site {
    pub links: [Link; MAX_LINKS],
    /// The slots that touch its sides, and those that it lies on.
    pub sides: [Slot; 4],
    pub below: [Slot; 4],
    /// The first two sides of the first slot below.
    pub sides_below: [Slot; 2],
    pub link_count: u8,
    /// See [`PLAIN_LINKS`]. The site below a plain one has at most two beside it, and no other on it.
    pub is_plain: bool,
    /// Slots with one y and one layer share a row.
    pub row: u16,
    pub centre: bool,
    pub layer: u16,
    /// The values of the policy features `blocks` and `root_blocks`.
    pub blocks: u16,
    pub root_blocks: u16,
}

impl Site {
    #[inline]
    pub fn links(&self) -> &[Link] {
        &self.links[..self.link_count.into()]
    }

    #[inline]
    pub fn below(&self) -> impl Iterator<Item = Slot> + use<> {
        self.below.into_iter().take_while(|&slot| slot != NOWHERE)
    }
}

#[derive(Debug)]
pub struct Board {
    pub layout: Layout,
    pub sites: Vec<Site>,
    /// The rest describes the full board. By slot: its blockers, the tiles that lie on it, and the
    /// tiles at its sides with nothing on them.
    pub blockers: BySlot<Blockers>,
    pub covers: Vec<u8>,
    pub visible_sides: Vec<u8>,
    /// The slots that are free.
    pub open: Vec<Slot>,
    pub row_lengths: Vec<u16>,
    row_starts: Vec<Slot>,
    /// By slot, its site's row.
    pub rows: BySlot<u16>,
}

impl Board {
    pub fn new(layout: Layout) -> Self {
        let rows: Vec<&[Position]> =
            layout.positions().chunk_by(|a, b| (a.layer, a.y) == (b.layer, b.y)).collect();
        let sites = sites(&layout, &rows);
        let (mut blockers, mut covers) = (BySlot::filled(Blockers::GONE), vec![0; sites.len()]);
        blockers.0[..sites.len()].fill(Blockers::NONE);
        for &Link { slot, blocker } in sites.iter().flat_map(Site::links) {
            blockers[slot] = blockers[slot].with(blocker);
            covers[usize::from(slot)] += u8::from(blocker == Blocker::ABOVE);
        }
        let is_visible = |slot: &Slot| covers.get(usize::from(*slot)) == Some(&0);
        let visible_sides = sites
            .iter()
            .map(|site| site.sides.into_iter().filter(is_visible).count() as u8)
            .collect();
        let open = (0..sites.len() as Slot).filter(|&slot| blockers[slot].is_free()).collect();
        let row_lengths = rows.iter().map(|row| row.len() as u16).collect();
        let start = |row| sites.partition_point(|site| usize::from(site.row) < row) as Slot;
        let row_starts = (0..rows.len()).map(start).collect();
        let rows = BySlot(std::array::from_fn(|slot| sites.get(slot).map_or(0, |site| site.row)));
        Self { layout, sites, blockers, covers, visible_sides, open, row_lengths, row_starts, rows }
    }

    pub fn tiles(&self) -> usize {
        self.sites.len()
    }

    pub fn kinds(&self) -> usize {
        kinds_for(self.tiles())
    }

    #[inline]
    pub fn site(&self, slot: Slot) -> &Site {
        &self.sites[usize::from(slot)]
    }

    /// The slots of a row, which follow one another.
    #[inline]
    pub fn row(&self, row: u16) -> Range<Slot> {
        let first = self.row_starts[usize::from(row)];
        first..first + self.row_lengths[usize::from(row)]
    }

    pub fn position(&self, slot: Slot) -> Position {
        self.layout.positions()[usize::from(slot)]
    }

    pub fn slots(&self) -> impl DoubleEndedIterator<Item = Slot> + Clone + use<> {
        0..self.tiles() as Slot
    }
}

/// Four tiles make a kind, and two that are left over make one more.
#[inline]
pub fn kinds_for(tiles: usize) -> usize {
    tiles.div_ceil(4)
}

fn sites(layout: &Layout, rows: &[&[Position]]) -> Vec<Site> {
    let mut sites: Vec<Site> = (0..)
        .zip(rows)
        .flat_map(|(row, positions)| {
            positions.iter().map(move |&position| site(layout, position, row))
        })
        .collect();
    for slot in 0..sites.len() {
        let blocks = blocked(&sites, layout.positions(), slot);
        let under = sites.get(usize::from(sites[slot].below[0]));
        let [left, right, third, _] = under.map_or([NOWHERE; 4], |under| under.sides);
        let under = sites[slot].below[0];
        let is_shared =
            under != NOWHERE && sites.iter().filter(|site| site.below.contains(&under)).count() > 1;
        let site = &mut sites[slot];
        site.blocks = blocks;
        site.root_blocks = (ROOT_PARTS * f64::from(blocks).sqrt()).round() as u16;
        site.sides_below = [left, right];
        site.is_plain = [site.sides[2], site.below[1], third] == [NOWHERE; 3] && !is_shared;
    }
    sites
}

/// How many tiles are under a slot or between it and the middle, directly or not.
fn blocked(sites: &[Site], positions: &[Position], slot: usize) -> u16 {
    let (left, right) =
        positions.iter().map(|position| position.x).minmax().into_option().unwrap_or_default();
    let from_middle = |slot: usize| (2 * positions[slot].x - left - right).abs();
    let (mut seen, mut open) = (vec![false; sites.len()], vec![slot]);
    while let Some(holder) = open.pop() {
        let held = sites[holder].links().iter().filter(|link| {
            link.blocker == Blocker::ABOVE || from_middle(link.slot.into()) < from_middle(holder)
        });
        open.extend(
            held.map(|link| usize::from(link.slot))
                .filter(|&next| !std::mem::replace(&mut seen[next], true)),
        );
    }
    seen.into_iter().filter(|&seen| seen).count() as u16
}

/// A site, without the fields that depend on other sites.
fn site(layout: &Layout, position: Position, row: u16) -> Site {
    let slots = || (0..).zip(layout.positions().iter().copied());
    let beside = |dx: i32, blocker: Blocker| {
        let touches = move |other: &Position| {
            other.layer == position.layer
                && other.x == position.x + dx
                && (other.y - position.y).abs() < 2
        };
        slots()
            .filter(move |(_, other)| touches(other))
            .map(move |(slot, _)| Link { slot, blocker })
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
    let sides: Vec<Link> = beside(-2, Blocker::RIGHT).chain(beside(2, Blocker::LEFT)).collect();
    let below: Vec<Link> = (position.quarters().into_iter().filter_map(under).unique())
        .map(|slot| Link { slot, blocker: Blocker::ABOVE })
        .collect();
    let links = [&sides[..], &below].concat();
    Site {
        links: filled_up(&links),
        sides: filled_up(&sides).map(|link| link.slot),
        below: filled_up(&below).map(|link| link.slot),
        sides_below: [NOWHERE; 2],
        link_count: links.len() as u8,
        is_plain: false,
        row,
        centre: layout.centre().contains(&position),
        layer: position.layer as u16,
        blocks: 0,
        root_blocks: 0,
    }
}

fn filled_up<const N: usize>(links: &[Link]) -> [Link; N] {
    let absent = Link { slot: NOWHERE, blocker: Blocker::NONE };
    std::array::from_fn(|index| links.get(index).copied().unwrap_or(absent))
}
