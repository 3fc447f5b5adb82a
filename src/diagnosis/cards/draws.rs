//! What drawing a card does. Each draw is a randomised experiment, since the pile gives its odds.
//!
//! A draw's *surplus* for a card is 1 if that card came, less the chance that it would. Surpluses have a
//! mean of 0 whatever has gone before, so their covariance with the result is the draws' own effect. A
//! long game has more draws, but no more surplus.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::diagnosis::glossary::Reference;
use crate::diagnosis::inquiry::Inquiry;
use crate::stats::Evidence;
use crate::tabletop::{Audience, Values};

/// One seat's draws, in one game, from the piles that held one card.
#[derive(Clone, Copy)]
pub struct Exposure {
    pub seat: usize,
    pub card: usize,
    /// Whether only the seat saw the draws.
    is_private: bool,
    pub times: u32,
    pub surplus: f64,
    /// The variance of the surplus.
    pub weight: f64,
}

/// The draws of one game so far.
#[derive(Default)]
pub struct Draws {
    exposures: IndexMap<(usize, usize, bool), Exposure, FxBuildHasher>,
    /// The open draws since the last choice. They count for whoever chooses next.
    unclaimed: Vec<Exposure>,
    last_chooser: usize,
    has_private: bool,
}

impl Draws {
    pub fn note(
        &mut self,
        reference: &mut Reference<'_>,
        items: &dyn Values,
        outcome: usize,
        audience: Audience,
        players: usize,
    ) {
        let viewers = (0..players).filter(|&seat| audience.has(seat)).take(2).collect_vec();
        if reference.catalogue.cards.is_empty() || viewers.is_empty() {
            return;
        }
        let pile = (0..items.len()).map(|index| card_of(reference, items, index)).collect_vec();
        for (copies, card) in pile.iter().flatten().copied().sorted().dedup_with_count() {
            let (chance, times) =
                (copies as f64 / pile.len() as f64, u32::from(pile[outcome] == Some(card)));
            let (surplus, weight) = (f64::from(times) - chance, chance * (1.0 - chance));
            let exposure = Exposure {
                seat: viewers[0],
                card,
                is_private: viewers.len() == 1,
                times,
                surplus,
                weight,
            };
            if exposure.is_private { self.add(exposure) } else { self.unclaimed.push(exposure) }
        }
    }

    pub fn note_chooser(&mut self, seat: usize) {
        self.last_chooser = seat;
        for exposure in std::mem::take(&mut self.unclaimed) {
            self.add(Exposure { seat, ..exposure });
        }
    }

    fn add(&mut self, new: Exposure) {
        self.has_private |= new.is_private;
        let more = |known: &mut Exposure| {
            known.times += new.times;
            known.surplus += new.surplus;
            known.weight += new.weight;
        };
        self.exposures.entry((new.seat, new.card, new.is_private)).and_modify(more).or_insert(new);
    }

    /// Whether the seat has drawn the card. Where all draws are open, that is so if a copy has come for
    /// it and for each of the `others` that have been offered one. In a market, they share a copy.
    pub fn has_dealt(&self, seat: usize, card: usize, others: usize) -> bool {
        let own = self.exposures.get(&(seat, card, true)).is_some_and(|draws| draws.times > 0);
        let all =
            || self.exposures.values().filter(|draws| draws.card == card).map(|draws| draws.times);
        own || (!self.has_private && all().sum::<u32>() as usize > others)
    }

    /// Where some draws are private, the open ones fill a market or a table, and are nobody's.
    pub fn finish(mut self) -> Vec<Exposure> {
        self.note_chooser(self.last_chooser);
        self.exposures
            .into_values()
            .filter(|exposure| exposure.is_private == self.has_private)
            .collect()
    }
}

fn card_of(
    Reference { catalogue, known, news }: &mut Reference<'_>,
    items: &dyn Values,
    index: usize,
) -> Option<usize> {
    catalogue.row(items, index).or_else(|| {
        let look = items.look(index);
        let new = || *news.items.entry(look).or_insert_with(|| catalogue.card(items, index));
        known.items.get(&look).copied().unwrap_or_else(new)
    })
}

/// The draws of all the games.
pub struct DrawTable {
    /// By card, each exposure with the index of its game.
    by_card: FxHashMap<usize, Vec<(usize, Exposure)>>,
    /// By seat, its mean result.
    means: Vec<f64>,
}

impl DrawTable {
    pub fn of(inquiry: &Inquiry<'_>) -> Self {
        let mut by_card = FxHashMap::<_, Vec<_>>::default();
        for (game, notes) in inquiry.games.iter().enumerate() {
            notes
                .draws
                .iter()
                .for_each(|&draw| by_card.entry(draw.card).or_default().push((game, draw)));
        }
        let games = inquiry.games.len();
        let mean =
            |seat| (0..games).map(|game| inquiry.result(game, seat)).sum::<f64>() / games as f64;
        Self { by_card, means: (0..inquiry.lab.game.players()).map(mean).collect() }
    }

    pub fn of_card(&self, card: usize) -> &[(usize, Exposure)] {
        self.by_card.get(&card).map_or(&[], Vec::as_slice)
    }

    /// What drawing a card, and not another of its pile, does to the drawer's result.
    pub fn lift(&self, inquiry: &Inquiry<'_>, card: usize) -> Option<Evidence> {
        let mut fractions = vec![(0.0, 0.0); inquiry.games.len()];
        for &(game, Exposure { seat, surplus, weight, .. }) in self.of_card(card) {
            fractions[game].0 += surplus * (inquiry.result(game, seat) - self.means[seat]);
            fractions[game].1 += weight;
        }
        inquiry.yardstick.ratio(&fractions)
    }
}
