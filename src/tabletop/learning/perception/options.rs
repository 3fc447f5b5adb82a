//! The features of an option: what it is, and how it relates to the position.
//!
//! Relations let one lesson serve many options. Playing the card in slot 3 is good for the same reasons
//! as playing the one in slot 5, and a high heart beats a low one as a high club does.

use super::board;
use super::describe::links;
use super::feature::{Feature, Sign, Tag, gap, squashed};
use super::likeness::{Repeats, likeness};
use super::sites::{Site, Sites};

/// Limits for one word or number of an option.
const MAX_POINTERS: usize = 4;
const MAX_MATCHES: usize = 5;
const MAX_TERMS: usize = 8;
const MAX_YARDSTICKS: usize = 4;
/// Limits for one option: its things, such as cards, and the others that each is compared with.
const MAX_THINGS: usize = 2;
const MAX_PEERS: usize = 24;
/// Only an option with so few parts, such as a bid, is measured against the yardsticks.
const MAX_PARTS_TO_MEASURE: usize = 3;

/// A position, with the sites that every option is compared with.
pub struct Context<'a> {
    sites: &'a Sites,
    /// Lone numbers, such as a price or the bid to beat.
    yardsticks: arrayvec::ArrayVec<&'a Site, MAX_YARDSTICKS>,
}

impl<'a> Context<'a> {
    pub fn new(sites: &'a Sites) -> Self {
        let is_lone = |site: &&Site| {
            let holder = sites.holder(site);
            let is_shallow = std::ptr::eq(sites.holder(holder), holder);
            site.number().is_some() && !site.shape.is_player && site.part.place == 0 && is_shallow
        };
        Self {
            sites,
            yardsticks: sites.all.iter().rev().filter(is_lone).take(MAX_YARDSTICKS).collect(),
        }
    }

    /// `option` has the option's own sites, of which the first is the whole.
    pub fn describe(&self, option: &Sites, signs: &mut Vec<Sign>) {
        let whole = &option.all[0];
        if whole.is_table() {
            self.point(whole, Feature::of(Tag::Option), signs);
        }
        let terms = option.all.iter().filter(|site| !site.is_table()).take(MAX_TERMS);
        for (at, term) in terms.clone().enumerate() {
            // A second or third copy has a role of its own, as in a pair or a triple.
            let is_copy = |other: &&Site| other.group == term.group && other.value == term.value;
            let role = term.group.and(terms.clone().take(at).filter(is_copy).count());
            signs.push(role.and(term.value).at(1.0));
            self.point(term, role, signs);
            self.find(term, role, signs);
            if let Some(number) = term.number().filter(|_| !term.shape.is_player) {
                signs.push(role.at(squashed(number)));
                for yardstick in
                    self.yardsticks.iter().filter(|_| option.all.len() <= MAX_PARTS_TO_MEASURE)
                {
                    let gap = gap(number, yardstick.number().unwrap_or(0.0));
                    signs.push(role.and(Tag::Gap).and(yardstick.path).and(gap).at(0.5));
                }
            }
        }
        let mut numbers = option.all.iter().filter(|site| site.number().is_some());
        if let Some(first) = numbers.next() {
            let next = numbers.next().and_then(Site::number);
            for item in self.sites.named(first.part.look).take(MAX_POINTERS) {
                board::describe(self.sites, item, next, first.group, signs);
            }
        }
        if whole.is_record() {
            links(self.sites, option, whole, |link| signs.push(link.and(Tag::Option).at(1.0)));
        }
        for thing in option.all.iter().filter(|site| option.is_thing(site)).take(MAX_THINGS) {
            self.compare(thing, option.children(thing), signs);
        }
    }

    /// What the position says under the term as a name: `supply.Smithy`, or `hand[3]`.
    fn point(&self, term: &Site, role: Feature, signs: &mut Vec<Sign>) {
        for site in self.sites.named(term.part.look).take(MAX_POINTERS) {
            let pointer = role.and(Tag::Pointer).and(self.sites.holder(site).group);
            self.traits(site, pointer, signs);
        }
    }

    /// Where the position has the term as a value, and what else is so of the thing that has it.
    fn find(&self, term: &Site, role: Feature, signs: &mut Vec<Sign>) {
        // A number in a row of counters, or in a large table, equals the term only by accident.
        let is_telling = |site: &&Site| {
            let holder = self.sites.holder(site);
            site.number().is_none()
                || (site.shape.is_player == term.shape.is_player
                    && if site.part.place > 0 {
                        !holder.shape.is_fixed && !site.shape.is_player
                    } else {
                        holder.is_record()
                    })
        };
        for site in self.sites.looking_like(term.part.look).filter(is_telling).take(MAX_MATCHES) {
            let (found, holder) = (role.and(Tag::Match), self.sites.holder(site));
            signs.push(found.and(site.path).at(0.5));
            if holder.is_record() && holder.part.place > 0 {
                links(self.sites, self.sites, holder, |link| {
                    signs.push(found.and(site.group).and(link).at(1.0))
                });
            }
        }
    }

    fn traits(&self, site: &Site, of: Feature, signs: &mut Vec<Sign>) {
        if !site.is_table() {
            signs.push(of.and(site.value).at(1.0));
            signs.extend(site.number().map(|number| of.at(squashed(number))));
        } else if site.is_record() {
            let fields = self.sites.children(site).iter();
            signs.extend(fields.map(|field| of.and(field.part.name).and(field.value).at(1.0)));
            links(self.sites, self.sites, site, |link| signs.push(of.and(link).at(1.0)));
        } else {
            signs.push(of.and(Tag::Length).and(site.length()).at(1.0));
        }
    }

    /// How a thing of the option compares with others. Of those in lists, only its kin are told.
    fn compare(&self, thing: &Site, fields: &[Site], signs: &mut Vec<Sign>) {
        let peers = self.sites.named(fields[0].part.name).map(|field| self.sites.holder(field));
        let (role, mut repeats) = (thing.group.and(Tag::Likeness), Repeats::default());
        for peer in peers.take(MAX_PEERS) {
            let found = likeness(fields, self.sites.children(peer), role.and(peer.group));
            if let Some(found) = found.filter(|found| found.is_akin || peer.part.place == 0) {
                signs.push(found.feature.and(repeats.note(found.feature)).at(1.0));
            }
        }
    }
}
