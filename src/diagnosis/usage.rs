//! How often each option was offered and taken in the skilled games.

use indexmap::IndexMap;
use itertools::Itertools;

use super::inquiry::Inquiry;
use super::notes::{Notes, Offer};
use super::review;
use crate::game::{OptionRecord, Stop};
use crate::stats::{Evidence, Tally};
use crate::tabletop::Key;
use crate::tabletop::agent::Player;

/// An option is often offered if this share of the games have it.
const OFTEN: f64 = 0.1;

/// One option in all the games.
pub struct Usage<'a> {
    pub key: Key,
    pub text: &'a str,
    /// The game, the seat and the offers there, in order of games.
    offers: Vec<(usize, usize, &'a Offer)>,
}

/// Every option of these games, the most often offered first.
pub fn tally(games: &[Notes]) -> Vec<Usage<'_>> {
    let mut options = IndexMap::new();
    for (game, notes) in games.iter().enumerate() {
        for (&(seat, key), offer) in &notes.offers {
            let usage = options.entry(key).or_insert_with(|| Usage {
                key,
                text: &offer.text,
                offers: Vec::new(),
            });
            usage.offers.push((game, seat, offer));
        }
    }
    let rank =
        |usage: &Usage<'_>| std::cmp::Reverse(usage.total(|offer| offer.offered.into()) as u64);
    options.into_values().sorted_by_cached_key(rank).collect()
}

impl<'a> Usage<'a> {
    fn total(&self, of: impl Fn(&Offer) -> f64) -> f64 {
        self.offers.iter().map(|(.., offer)| of(offer)).sum()
    }

    /// The offers, a game at a time. One game's choices are correlated, so each game counts once.
    fn by_game(&self) -> impl Iterator<Item = &[(usize, usize, &'a Offer)]> {
        self.offers.chunk_by(|a, b| a.0 == b.0)
    }

    pub fn is_often_offered(&self, games: &[Notes]) -> bool {
        self.by_game().count() as f64 >= OFTEN * games.len() as f64
    }

    /// In each game, how often the option was taken in the choices that may have mattered.
    pub fn preferences(&self) -> Vec<f64> {
        let share = |offers: &[(usize, usize, &Offer)]| {
            let sum = |of: fn(&Offer) -> u32| {
                f64::from(offers.iter().map(|(.., offer)| of(offer)).sum::<u32>())
            };
            sum(|offer| offer.preferred) / sum(|offer| offer.contested)
        };
        self.by_game().map(share).collect()
    }

    /// How often a deep search takes the option where the choice matters.
    pub fn review(
        &self,
        inquiry: &Inquiry<'_>,
        reviewer: &dyn Player,
        effort: f64,
    ) -> Result<Option<Evidence>, Stop> {
        let one_seat =
            |offers: &[(usize, usize, &Offer)]| (offers[0].0, offers[offers[0].0 % offers.len()].1);
        let offers = self.by_game().map(one_seat).collect_vec();
        Ok(inquiry
            .strictness
            .share(&review::preferences(inquiry, reviewer, self.key, &offers, effort)?))
    }

    /// How often a random player would take the option.
    pub fn by_chance(&self) -> f64 {
        self.total(|offer| offer.by_chance) / self.total(|offer| offer.contested.into())
    }

    /// The seats that are ever offered the option.
    pub fn seats(&self) -> Vec<usize> {
        self.offers.iter().map(|&(_, seat, _)| seat).sorted().dedup().collect()
    }

    /// Among the first hundred offers, the game with the largest count.
    pub fn game_with_most(&self, of: impl Fn(&Offer) -> u32) -> usize {
        self.offers
            .iter()
            .take(100)
            .rev()
            .max_by_key(|(.., offer)| of(offer))
            .map_or(0, |&(game, ..)| game)
    }

    pub fn record(&self, inquiry: &Inquiry<'_>) -> OptionRecord {
        let score_of_takers = |offers: &[(usize, usize, &Offer)]| {
            let takers = offers.iter().filter(|(.., offer)| offer.taken > 0);
            let scores =
                takers.filter_map(|&(game, seat, _)| inquiry.games[game].record.scores.get(seat));
            scores.clone().sum::<f64>() / scores.count() as f64
        };
        let tally = if inquiry.scale.has_shares { Tally::share } else { Tally::real };
        OptionRecord {
            option: self.text.to_owned(),
            offered: self.total(|offer| offer.offered.into()) as u64,
            taken: self.total(|offer| offer.taken.into()) as u64,
            takers: tally(&self.by_game().map(score_of_takers).collect_vec()).estimate(),
            always: None,
            never: None,
        }
    }
}
