//! A layout with its neighbours worked out, so that play never looks at a coordinate.

use std::ops::Range;
use std::sync::OnceLock;

use itertools::Itertools;

use super::blockers::{Blocker, Blockers};
use super::layout::{Cover, Layout, MAX_TILES, Position};
use super::lookup::BySlot;
use super::surroundings::Changes;

/// A place for a tile, numbered from 0 in ascending order of (layer, y, x).
pub type Slot = u16;

/// Stands in for a neighbour that is not there. Its tile is always gone.
pub const NOWHERE: Slot = MAX_TILES as Slot;

/// A tile holds at most four below it and two at each side.
pub const MAX_LINKS: usize = 8;

/// A plain site holds no more tiles than this. Most are plain, and their tiles are taken without a
/// branch.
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
    pub link_count: u8,
    /// See [`PLAIN_LINKS`].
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
    pub fn beside(&self) -> impl Iterator<Item = Slot> + use<> {
        self.sides.into_iter().take_while(|&slot| slot != NOWHERE)
    }

    #[inline]
    pub fn below(&self) -> impl Iterator<Item = Slot> + use<> {
        self.below.into_iter().take_while(|&slot| slot != NOWHERE)
    }
}

/// The tiles that a slot's tile holds, in few enough bytes for the tightest loops.
#[derive(Clone, Copy, Debug)]
pub struct Near {
    /// At its left and at its right.
    pub sides: [Slot; 2],
    pub below: Slot,
    /// Whether it holds no others.
    pub is_all: bool,
}

impl Near {
    const NOTHING: Self = Self { sides: [NOWHERE; 2], below: NOWHERE, is_all: true };

    fn of(site: &Site) -> Self {
        let mut near = Self::NOTHING;
        for link in site.links() {
            let held = match link.blocker {
                Blocker::RIGHT => &mut near.sides[0],
                Blocker::LEFT => &mut near.sides[1],
                _ => &mut near.below,
            };
            near.is_all &= std::mem::replace(held, link.slot) == NOWHERE;
        }
        near
    }
}

#[derive(Debug)]
pub struct Board {
    pub layout: Layout,
    pub sites: Vec<Site>,
    pub near: BySlot<Near>,
    /// Each site's `root_blocks` and `layer` again, with 0 for [`NOWHERE`].
    pub bulks: BySlot<[u16; 2]>,
    /// Two tiles can touch the same side of a third only if they have the same number here.
    pub files: BySlot<Slot>,
    /// The rest describes the full board. By slot, its blockers.
    pub blockers: BySlot<Blockers>,
    /// The slots that are free.
    pub open: Vec<Slot>,
    rows: Vec<Range<Slot>>,
    changes: OnceLock<Box<Changes>>,
}

impl Board {
    pub fn new(layout: Layout) -> Self {
        let rows: Vec<&[Position]> =
            layout.positions().chunk_by(|a, b| (a.layer, a.y) == (b.layer, b.y)).collect();
        let sites = sites(&layout, &rows);
        let mut blockers = BySlot::of(sites.iter().map(|_| Blockers::NONE), Blockers::GONE);
        for &Link { slot, blocker } in sites.iter().flat_map(Site::links) {
            blockers[slot] = blockers[slot].with(blocker);
        }
        let start = |row| sites.partition_point(|site| usize::from(site.row) < row) as Slot;
        Self {
            near: BySlot::of(sites.iter().map(Near::of), Near::NOTHING),
            bulks: BySlot::of(sites.iter().map(|site| [site.root_blocks, site.layer]), [0; 2]),
            files: files(&sites),
            open: (0..sites.len() as Slot).filter(|&slot| blockers[slot].is_free()).collect(),
            rows: (0..rows.len()).map(|row| start(row)..start(row + 1)).collect(),
            changes: OnceLock::new(),
            layout,
            sites,
            blockers,
        }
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
        self.rows[usize::from(row)].clone()
    }

    pub fn rows(&self) -> impl Iterator<Item = Range<Slot>> {
        self.rows.iter().cloned()
    }

    pub fn changes(&self) -> &Changes {
        self.changes.get_or_init(|| Changes::new(self))
    }

    /// Takes a slot's tile from one game's `blockers`.
    #[inline]
    pub fn lift(&self, slot: Slot, blockers: &mut BySlot<Blockers>) {
        blockers[slot] = blockers[slot].without(Blocker::OWN);
        for link in self.site(slot).links() {
            blockers[link.slot] = blockers[link.slot].without(link.blocker);
        }
    }

    pub fn longest_row(&self) -> u16 {
        self.rows().map(|row| row.end - row.start).max().unwrap_or(1)
    }

    #[inline]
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
        let site = &mut sites[slot];
        site.blocks = blocks;
        site.root_blocks = (ROOT_PARTS * f64::from(blocks).sqrt()).round() as u16;
    }
    sites
}

/// Gives one number to each run of slots that touch the same side of some tile.
fn files(sites: &[Site]) -> BySlot<Slot> {
    let sharing = sites.iter().flat_map(|site| site.links().array_windows());
    let sharing = sharing.filter(|[a, b]| a.blocker == b.blocker && a.blocker != Blocker::ABOVE);
    let mut files = BySlot::of(0..NOWHERE, NOWHERE);
    for (earlier, later) in sharing.map(|[a, b]| (a.slot, b.slot)).sorted_unstable() {
        files[later] = files[earlier];
    }
    files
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
        link_count: links.len() as u8,
        is_plain: links.len() <= PLAIN_LINKS,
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
