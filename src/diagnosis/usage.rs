//! How often each option, and each use of a card, was offered and taken in the skilled games.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::glossary::{Glossary, Subject, Term};
use super::notes::{Notes, Offer};
use crate::stats::Evidence;
use crate::tabletop::OptionSet;

/// Something is next to never taken if it is taken in less than this share of the choices that matter:
/// the first for players who make mistakes, and the second for perfect ones.
const NEXT_TO_NEVER: [f64; 2] = [0.05, 0.02];
/// It is also taken less than this many times as often as a random player would take it.
const OF_CHANCE: f64 = 0.25;

/// How often better judges take a subject that the skilled players neglect.
pub type SecondOpinion<'a> = dyn Fn(&Usage<'_>) -> Option<Evidence> + 'a;

/// One subject in all the games.
pub struct Usage<'a> {
    pub subject: Subject,
    /// That of its first option.
    pub term: &'a Term,
    glossary: &'a Glossary,
    /// With the index of each one's game, in order of games.
    pub offers: Vec<(usize, &'a Offer)>,
    games: usize,
}

/// Every subject of these games, the most often offered first.
pub fn tally<'a>(games: &'a [Notes<'_>], glossary: &'a Glossary) -> Vec<Usage<'a>> {
    let mut subjects: IndexMap<_, Vec<_>, FxBuildHasher> = IndexMap::default();
    for (game, notes) in games.iter().enumerate() {
        for (subject, offer) in &notes.offers {
            subjects.entry(*subject).or_default().push((game, offer));
        }
    }
    let usage = |(subject, offers)| {
        let (_, term) = glossary.members(subject).next()?;
        Some(Usage { subject, term, glossary, offers, games: games.len() })
    };
    let rank = |usage: &Usage<'_>| Reverse(usage.total(|offer| offer.offered));
    subjects.into_iter().filter_map(usage).sorted_by_cached_key(rank).collect()
}

impl<'a> Usage<'a> {
    pub fn options(&self) -> OptionSet {
        self.glossary.options(self.subject)
    }

    pub fn total(&self, of: impl Fn(&Offer) -> u32) -> u64 {
        self.offers.iter().map(|(_, offer)| u64::from(of(offer))).sum()
    }

    /// The offers of one game.
    pub fn in_game(&self, game: usize) -> impl Iterator<Item = &'a Offer> + Clone {
        let first = self.offers.partition_point(|&(other, _)| other < game);
        self.offers[first..].iter().take_while(move |pair| pair.0 == game).map(|pair| pair.1)
    }

    /// The share of the games that offer it.
    pub fn reach(&self) -> f64 {
        self.offers.chunk_by(|a, b| a.0 == b.0).count() as f64 / self.games as f64
    }

    /// By game, one count over another. A game's choices are correlated, so each game counts once.
    pub fn shares(&self, part: fn(&Offer) -> u32, whole: fn(&Offer) -> u32) -> Vec<f64> {
        let sum = |game, of| f64::from(self.in_game(game).map(of).sum::<u32>());
        (0..self.games).map(|game| sum(game, part) / sum(game, whole)).collect()
    }

    /// By game, how often it was taken in the choices that may have mattered.
    pub fn preferences(&self) -> Vec<f64> {
        self.shares(|offer| offer.preferred, |offer| offer.contested)
    }

    /// How often a random player would take it.
    pub fn by_chance(&self) -> f64 {
        let expected: f64 = self.offers.iter().map(|(_, offer)| f64::from(offer.by_chance)).sum();
        expected / self.total(|offer| offer.contested) as f64
    }

    /// The preference below which it counts as next to never taken.
    pub fn seldom(&self, is_solved: bool) -> f64 {
        NEXT_TO_NEVER[usize::from(is_solved)].min(OF_CHANCE * self.by_chance())
    }

    /// The seats that are ever offered it.
    pub fn seats(&self) -> Vec<usize> {
        self.offers.iter().map(|(_, offer)| offer.seat).sorted().dedup().collect()
    }

    /// Among the first hundred games that offer it, the one in which it is most taken, or else most
    /// passed over.
    pub fn clearest_game(&self, is_favoured: bool) -> usize {
        let clarity = |offers: &&[(usize, &Offer)]| {
            let sum = |of: fn(&Offer) -> u32| {
                offers.iter().map(|(_, offer)| i64::from(of(offer))).sum::<i64>()
            };
            let taken = sum(Offer::times);
            Reverse((if is_favoured { taken } else { -taken }, sum(|offer| offer.contested)))
        };
        let games = self.offers.chunk_by(|a, b| a.0 == b.0).take(100);
        games.min_by_key(clarity).map_or(0, |offers| offers[0].0)
    }
}
