//! What players do with each card, and what they lose by being denied it.

use itertools::Itertools;

use super::catalogue::{Catalogue, Mention};
use super::draws::DrawTable;
use super::gauge::Gauge;
use crate::diagnosis::effect::{Effects, Rule};
use crate::diagnosis::glossary::Subject;
use crate::diagnosis::inquiry::Inquiry;
use crate::diagnosis::lab::each;
use crate::diagnosis::usage::Usage;
use crate::game::Stop;
use crate::stats::Evidence;

/// A use of a card is tested if this share of the games offer it.
pub const OFTEN: f64 = 0.02;
/// The part of the effort that goes to all uses alike. The rest is for the main action.
const FOR_ALL_USES: f64 = 0.3;

/// One thing that players do with one card.
pub struct Use<'a> {
    pub card: usize,
    pub action: &'a str,
    pub usage: &'a Usage<'a>,
    pub effects: Effects,
}

impl<'a> Use<'a> {
    pub fn of(usage: &'a Usage<'a>) -> Option<Self> {
        let Mention { card, action } = usage.term.mention.as_ref()?;
        let is_use = matches!(usage.subject, Subject::Use { .. });
        is_use.then(|| Self { card: *card, action, usage, effects: Effects::default() })
    }

    /// What a seat loses by being denied it.
    pub fn worth(&self, inquiry: &Inquiry<'_>) -> Option<Evidence> {
        self.effects.lead(inquiry, None, Rule::Never)
    }
}

/// The cards in the skilled games.
pub struct Cards<'a> {
    pub catalogue: &'a Catalogue,
    pub draws: DrawTable,
    pub uses: Vec<Use<'a>>,
    /// The action that is worth most, over all the cards.
    pub main_action: Option<&'a str>,
}

impl<'a> Cards<'a> {
    /// Denies each use of each card in turn. `share` is that of the effort.
    pub fn test(
        inquiry: &Inquiry<'_>,
        catalogue: &'a Catalogue,
        usages: &'a [Usage<'a>],
        share: f64,
    ) -> Result<Self, Stop> {
        let (uses, draws) = (usages.iter().filter_map(Use::of).collect(), DrawTable::of(inquiry));
        let mut cards = Self { catalogue, draws, uses, main_action: None };
        cards.deny(inquiry, "use", FOR_ALL_USES * share, |_| true)?;
        let total = |action: &str| -> f64 {
            let uses = cards.uses.iter().filter(|it| it.action == action);
            uses.filter_map(|it| Some(it.worth(inquiry)?.value() * it.usage.reach())).sum()
        };
        // Of equals, the last is the greatest, and here that is the most often offered.
        let actions = cards.uses.iter().map(|it| it.action).unique().collect_vec();
        let main = actions.into_iter().rev().max_by(|a, b| total(a).total_cmp(&total(b)));
        cards.main_action = main;
        cards.deny(inquiry, "main use", (1.0 - FOR_ALL_USES) * share, |it| {
            Some(it.action) == main
        })?;
        Ok(cards)
    }

    /// Plays further deals in which a seat is denied each of the `chosen` uses.
    pub fn deny(
        &mut self,
        inquiry: &Inquiry<'_>,
        task: &str,
        share: f64,
        chosen: impl Fn(&Use<'_>) -> bool,
    ) -> Result<(), Stop> {
        let chosen =
            self.uses.iter().positions(|it| it.usage.reach() >= OFTEN && chosen(it)).collect_vec();
        if chosen.is_empty() {
            inquiry.lab.spare(share);
        }
        let effects = each(&chosen, |&number| {
            let Use { usage, effects, .. } = &self.uses[number];
            let play = |effort| effects.clone().extended(inquiry, usage, &[Rule::Never], effort);
            inquiry.lab.task((task, number), share / chosen.len() as f64, play)
        })?;
        chosen
            .into_iter()
            .zip(effects)
            .for_each(|(number, effects)| self.uses[number].effects = effects);
        Ok(())
    }

    pub fn main_uses(&self) -> impl Iterator<Item = &Use<'a>> + Clone {
        self.uses.iter().filter(|it| Some(it.action) == self.main_action)
    }

    pub fn main_use(&self, card: usize) -> Option<&Use<'a>> {
        self.main_uses().find(|it| it.card == card)
    }

    /// The main uses that skilled players next to never take.
    pub fn neglected(&self, inquiry: &Inquiry<'_>) -> Vec<&'a Usage<'a>> {
        let gauges = self.gauges(inquiry).into_iter().filter(Gauge::is_neglected);
        let uses = gauges.filter_map(|gauge| self.main_use(gauge.card));
        uses.map(|it| it.usage).filter(|usage| usage.reach() >= OFTEN).collect()
    }

    /// For each card that was drawn, or offered for the main action.
    pub fn gauges(&self, inquiry: &Inquiry<'_>) -> Vec<Gauge> {
        let gauge =
            |card| Gauge::of(inquiry, self.catalogue, card, &self.draws, self.main_use(card));
        (0..self.catalogue.cards.len()).filter_map(gauge).collect()
    }
}
