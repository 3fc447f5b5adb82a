//! The features of a position: of `seen`, the state and the latest events.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::feature::{Feature, Sign, Tag, bracket, gap, squashed};
use super::likeness::{Repeats, likeness};
use super::sites::{Site, Sites};

/// A longer list is a board or a pile, whose items need fewer features each.
const SHORT_LIST: usize = 12;
/// The copies of one thing in a list that are told apart.
const MAX_COPIES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Full,
    /// For the critic: amounts, and what a list holds, but not in what order.
    Rough,
}

#[derive(Default)]
pub struct Describer {
    copies: FxHashMap<Feature, usize>,
}

impl Describer {
    pub fn clear(&mut self) {
        self.copies.clear();
    }

    /// `range` is one value with all its parts.
    pub fn describe(
        &mut self,
        sites: &Sites,
        range: Range<usize>,
        (detail, strength): (Detail, f32),
        signs: &mut Vec<Sign>,
    ) {
        let root = &sites.all[range.start];
        self.in_place(sites, root, false, detail, strength, signs);
    }

    /// Describes a site by its path. A crowded one is in a long list.
    fn in_place(
        &mut self,
        sites: &Sites,
        site: &Site,
        is_crowded: bool,
        detail: Detail,
        strength: f32,
        signs: &mut Vec<Sign>,
    ) {
        let is_full = detail == Detail::Full;
        if let Some(number) = site.number() {
            let is_mark = site.shape.is_player
                && site.part.place > 0
                && !sites.holder(site).shape.is_per_seat;
            if !is_crowded && !is_mark {
                signs.push(site.path.amount(number));
            }
            if (is_full || site.shape.is_player) && !(is_crowded && number == 0.0) {
                signs.push(site.path.and(site.value).at(strength));
            }
            return;
        }
        if site.is_whole() {
            signs.push(site.path.and(site.value).at(strength));
        }
        let (length, children) = (site.length(), sites.children(site));
        if site.is_record() && is_full {
            links(sites, sites, site, |link| signs.push(site.path.and(link).at(strength)));
        }
        if !site.shape.is_fixed && length > 0 {
            signs.push(site.path.and(Tag::Length).amount(length as f32));
            if is_full {
                signs.push(site.path.and(Tag::Length).and(length).at(strength));
            }
        }
        if is_full && !site.shape.is_per_seat && !site.shape.is_fixed && length <= SHORT_LIST {
            kinship(sites, site, signs);
        }
        let is_crowded = is_crowded || length > SHORT_LIST;
        for child in children {
            let is_item = child.part.place > 0 && !site.shape.is_per_seat;
            let is_pile = is_item && !site.shape.is_fixed;
            let is_thing = child.number().is_none() && child.length() == 0;
            if is_item && (is_thing || (is_pile && !child.is_table() && !child.shape.is_player)) {
                self.in_bag(sites, child, strength, signs);
            }
            if !is_pile || (length <= SHORT_LIST && (is_full || !is_thing)) {
                self.in_place(sites, child, is_crowded, detail, strength, signs);
            }
        }
        if let Some(last) = children[..length].last().filter(|_| is_full && length > SHORT_LIST) {
            signs.push(site.path.and(Tag::Last).and(last.value).at(strength));
        }
    }

    /// Describes an item as one more of its kind in its list, wherever it lies.
    fn in_bag(&mut self, sites: &Sites, item: &Site, strength: f32, signs: &mut Vec<Sign>) {
        let bag = sites.holder(item).path.and(Tag::Item);
        let mut add = |thing: Feature| {
            let copies = self.copies.entry(bag.and(thing)).or_default();
            *copies += 1;
            if *copies <= MAX_COPIES {
                signs.push(bag.and(thing).and(*copies).at(strength));
            }
        };
        if item.is_whole() {
            add(item.value);
        }
        if item.is_record() {
            let fields = sites.children(item).iter().filter(|field| field.is_whole());
            fields.for_each(|field| add(field.value.and(field.part.name)));
            links(sites, sites, item, add);
        }
    }
}

/// How a record's numbers compare with those that its words name. For `{ colour = "red", rank = 3 }`
/// and `stacks.red = 2`, the rank is one more than its colour's stack. The record is one of `own`.
#[inline]
pub fn links(sites: &Sites, own: &Sites, record: &Site, mut add: impl FnMut(Feature)) {
    let fields = own.children(record);
    for word in fields.iter().filter(|field| field.number().is_none() && !field.is_table()) {
        let named = sites.named(word.part.look).filter_map(|site| Some((site, site.number()?)));
        for (site, number) in named.take(2) {
            let link = sites.holder(site).group.and(Tag::Link).and(word.part.name);
            let amounts =
                fields.iter().filter_map(|field| Some((field.part.name, field.number()?)));
            let mut is_compared = false;
            for (name, amount) in amounts.take(3) {
                add(link.and(name).and(gap(amount, number)));
                is_compared = true;
            }
            if !is_compared {
                add(link.and(bracket(number)));
            }
        }
    }
}

/// The number of pairs of each likeness among the things of a list, as in a hand of cards.
fn kinship(sites: &Sites, list: &Site, signs: &mut Vec<Sign>) {
    let (items, mut repeats) = (&sites.children(list)[..list.length()], Repeats::default());
    let things = items.iter().filter(|item| sites.is_thing(item));
    for (one, other) in things.tuple_combinations() {
        let [one, other] = [one, other].map(|thing| sites.children(thing));
        let number = |fields: &[Site]| fields.iter().find_map(Site::number);
        let (low, high) = if number(one) <= number(other) { (one, other) } else { (other, one) };
        let found = likeness(high, low, list.path.and(Tag::Likeness));
        if let Some(found) = found.filter(|found| found.is_akin) {
            repeats.note(found.feature);
        }
    }
    signs.extend(
        repeats.counts().iter().map(|&(pair, count)| pair.at(2.0 * squashed(count as f32))),
    );
}
