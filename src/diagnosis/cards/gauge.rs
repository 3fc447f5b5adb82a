//! What is measured of one card.

use super::catalogue::Catalogue;
use super::draws::DrawTable;
use super::uses::{OFTEN, Use};
use crate::diagnosis::inquiry::Inquiry;
use crate::diagnosis::notes::Offer;
use crate::diagnosis::usage::Usage;
use crate::stats::Evidence;

/// A card that is always on offer is passed over in most choices. It is not neglected if this share of
/// the seats take it at some time.
const NOW_AND_THEN: f64 = 1.0 / 3.0;

/// All but the lift are of the card's main use.
pub struct Gauge {
    pub card: usize,
    pub cost: Option<f64>,
    pub lift: Option<Evidence>,
    pub worth: Option<Evidence>,
    /// Among the seats that are offered it, the share that take it, and how often one does on average.
    pub takers: f64,
    pub times: f64,
    /// The share of a seat's games in which it is taken, offered or not.
    pub games: f64,
    /// How often a seat draws it in a game in which it draws it at all, or else 1.
    pub copies: f64,
    /// How often it is taken where the choice matters, and how often it would be at random.
    pub preference: Option<Evidence>,
    pub by_chance: f64,
    /// The preference below which it is next to never taken.
    pub seldom: f64,
    /// How often it is taken where a dearer card could be.
    pub over_dearer: Option<Evidence>,
    /// The preference of those who looked again at a neglected card.
    pub second_opinion: Option<Evidence>,
}

impl Gauge {
    /// `None` if the card was neither drawn nor offered.
    pub fn of(
        inquiry: &Inquiry<'_>,
        catalogue: &Catalogue,
        card: usize,
        draws: &DrawTable,
        main: Option<&Use<'_>>,
    ) -> Option<Self> {
        let usage = main.map(|it| it.usage);
        if usage.is_none() && draws.of_card(card).is_empty() {
            return None;
        }
        let mean = |of: fn(&Offer) -> u32| {
            usage.map_or(0.0, |usage| usage.total(of) as f64 / usage.offers.len() as f64)
        };
        let share = |shares: fn(&Usage<'_>) -> Vec<f64>| inquiry.yardstick.share(&shares(usage?));
        let drawn =
            draws.of_card(card).iter().map(|(_, draw)| draw.times).filter(|&times| times > 0);
        let takers = mean(|offer| offer.times().min(1));
        let drawers = drawn.clone().count() as f64;
        Some(Self {
            card,
            cost: catalogue.cards[card].cost(),
            lift: draws
                .lift(inquiry, card)
                .filter(|_| drawers >= OFTEN * inquiry.games.len() as f64),
            copies: (f64::from(drawn.sum::<u32>()) / drawers).max(1.0),
            worth: main.and_then(|it| it.worth(inquiry)),
            takers,
            games: usage.map_or(0.0, |usage| {
                takers * usage.offers.len() as f64
                    / (usage.seats().len() * inquiry.games.len()) as f64
            }),
            times: mean(Offer::times),
            preference: share(|usage| usage.preferences()),
            by_chance: usage.map_or(0.0, Usage::by_chance),
            seldom: usage.map_or(0.0, |usage| usage.seldom(inquiry.lab.plan.is_solved())),
            over_dearer: share(|usage| {
                usage.shares(|offer| offer.over_dearer, |offer| offer.beside_dearer)
            }),
            second_opinion: None,
        })
    }

    /// What the cards are ranked by. Those that have only a lift come last.
    pub fn merit(&self) -> (Option<f64>, Option<f64>) {
        (self.worth.map(Evidence::value), self.lift.map(Evidence::value))
    }

    pub fn is_neglected(&self) -> bool {
        self.takers < NOW_AND_THEN
            && self.preference.is_some_and(|preference| preference.value() < self.seldom)
    }

    /// Whether it is neglected, though those who looked again did take it.
    pub fn is_overlooked(&self) -> bool {
        self.second_opinion.is_some_and(|opinion| opinion.low > self.seldom)
    }

    /// A card that is seldom used would seem to do much in one use by noise alone.
    pub fn for_each_use(&self, worth: f64) -> f64 {
        worth / self.times.max(0.5)
    }
}
