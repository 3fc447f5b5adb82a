//! All the parts of what a chooser is shown, in one list that can be searched by name and by look.

use std::ops::Range;

use super::feature::{Feature, Tag, bracket};
use super::schema::{Schema, Shape};
use crate::tabletop::key::Key;
use crate::tabletop::sketch::{Form, Part};

/// A table with more parts than this is a collection, and not one thing such as a card.
const MAX_FIELDS: usize = 8;
const BUCKETS: usize = 256;
const NONE: u16 = u16::MAX;

/// A part, and where it is.
#[derive(Clone)]
pub struct Site {
    pub part: Part,
    pub shape: Shape,
    /// The names that lead to the part. Players are counted from the chooser.
    pub path: Feature,
    /// The path without places in lists, other than those that stand for players.
    pub group: Feature,
    /// The path without any places.
    kind: Feature,
    /// What the part is, as the chooser would put it.
    pub value: Feature,
    /// The site of the table that holds the part. A root is its own.
    pub holder: usize,
    pub children: Range<usize>,
}

impl Site {
    pub fn number(&self) -> Option<f32> {
        if let Form::Number(number) = self.part.form { Some(number) } else { None }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.part.form, Form::Table { .. })
    }

    /// Whether its `value` says all that it is.
    pub fn is_whole(&self) -> bool {
        !matches!(self.part.form, Form::Table { is_whole: false, .. })
    }

    /// The number of items that it has as a list.
    pub fn length(&self) -> usize {
        if let Form::Table { length, .. } = self.part.form { length.into() } else { 0 }
    }

    /// Whether it is a phrase, or a small table of named fields.
    pub fn is_record(&self) -> bool {
        self.length() == 0 && (1..=MAX_FIELDS).contains(&self.children.len())
    }
}

#[inline]
pub fn kind_of_child(kind: Feature, child: Part) -> Feature {
    if child.place > 0 { kind.and(Tag::Item) } else { kind.and(child.name) }
}

/// What a value is from one seat: a player is counted from that seat, and a large number is rounded.
#[inline]
pub fn value_of(part: Part, shape: Shape, schema: &Schema, seat: usize) -> Feature {
    match part.form {
        Form::Number(player) if shape.is_player => {
            Feature::of(Tag::Player).and(schema.counted_from(seat, player as usize))
        }
        Form::Number(number) => bracket(number).into(),
        Form::Table { is_whole: false, length, .. } => {
            Feature::of(Tag::Length).and(usize::from(length))
        }
        _ => part.look.into(),
    }
}

#[derive(Default)]
pub struct Sites {
    pub all: Vec<Site>,
    by_name: Index,
    by_look: Index,
}

impl Sites {
    /// Adds a value and all its parts, which are among `parts`. Returns the new sites.
    pub fn add(
        &mut self,
        root: Part,
        parts: &[Part],
        (path, kind): (Feature, Feature),
        schema: &Schema,
        seat: usize,
    ) -> Range<usize> {
        let site = |part: Part, path, group, kind, holder| {
            let shape = if part.form == Form::Word { Shape::default() } else { schema.shape(kind) };
            let value = value_of(part, shape, schema, seat);
            Site { part, shape, path, group, kind, value, holder, children: 0..0 }
        };
        let first = self.all.len();
        self.all.push(site(root, path, path, kind, first));
        let mut next = first;
        while let Some(&Site { part, shape, path, group, kind, .. }) = self.all.get(next) {
            let start = self.all.len();
            self.all.extend(parts[part.children()].iter().map(|&child| {
                let (path, group) = match usize::from(child.place) {
                    0 => (path.and(child.name), group.and(child.name)),
                    place if shape.is_per_seat => {
                        let player = schema.counted_from(seat, place);
                        (path.and(player), group.and(player))
                    }
                    place => (path.and(place), group.and(Tag::Item)),
                };
                site(child, path, group, kind_of_child(kind, child), next)
            }));
            self.all[next].children = start..self.all.len();
            next += 1;
        }
        first..next
    }

    /// Makes the sites so far searchable.
    pub fn index(&mut self) {
        self.by_name.fill(self.all.iter().map(|site| site.part.name));
        self.by_look.fill(self.all.iter().map(|site| site.part.look));
    }

    #[inline]
    pub fn named(&self, name: Key) -> impl Iterator<Item = &Site> {
        self.by_name.bucket(name).map(|at| &self.all[at]).filter(move |site| site.part.name == name)
    }

    #[inline]
    pub fn looking_like(&self, look: Key) -> impl Iterator<Item = &Site> {
        self.by_look.bucket(look).map(|at| &self.all[at]).filter(move |site| site.part.look == look)
    }

    #[inline]
    pub fn children(&self, site: &Site) -> &[Site] {
        &self.all[site.children.clone()]
    }

    /// Whether the site is a record with no table in it, as a card is.
    #[inline]
    pub fn is_thing(&self, site: &Site) -> bool {
        site.is_record() && !self.children(site).iter().any(Site::is_table)
    }

    #[inline]
    pub fn holder(&self, site: &Site) -> &Site {
        &self.all[site.holder]
    }
}

/// A hash table with chains, which is refilled at every choice. A bucket lists its sites in order.
#[derive(Default)]
struct Index {
    heads: Vec<u16>,
    next: Vec<u16>,
}

impl Index {
    fn fill(&mut self, keys: impl DoubleEndedIterator<Item = Key> + ExactSizeIterator) {
        self.heads.clear();
        self.heads.resize(BUCKETS, NONE);
        self.next.resize(keys.len(), NONE);
        for (at, key) in keys.take(NONE.into()).enumerate().rev() {
            self.next[at] = std::mem::replace(&mut self.heads[Self::bucket_of(key)], at as u16);
        }
    }

    #[inline]
    fn bucket_of(key: Key) -> usize {
        Feature::of(Tag::Item).and(key).bits() as usize % BUCKETS
    }

    #[inline]
    fn bucket(&self, key: Key) -> impl Iterator<Item = usize> {
        let link = |at: u16| (at != NONE).then_some(usize::from(at));
        std::iter::successors(link(self.heads[Self::bucket_of(key)]), move |&at| {
            link(self.next[at])
        })
    }
}
