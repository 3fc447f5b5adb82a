//! Which card is too strong or too weak, and what it should cost.
//!
//! Chance shows what drawing a card does, and denying it to one player shows what using it is worth. A
//! card is at fault only if it stands out from the others.

mod catalogue;
mod draws;
mod pairs;
mod pricing;
mod records;
mod standing;

use std::cmp::Ordering;

use itertools::Itertools;

pub use self::catalogue::{Catalogue, Mention};
use self::draws::DrawTable;
pub use self::draws::{Draws, Exposure};
use self::standing::{Gauge, Par};
use super::competence::Competence;
use super::effect::{Effects, Rule};
use super::glossary::Subject;
use super::inquiry::{Inquiry, Tell};
use super::lab::each;
use super::shares::FOR_DOUBTS;
use super::usage::Usage;
use crate::english::{counted, listed};
use crate::game::{CardFindings, Diagnosis, Standing, Stop};
use crate::stats::Evidence;

/// A use of a card is tested if this share of the games offer it.
const OFTEN: f64 = 0.02;
/// The part of the effort that goes to all uses alike. The rest is for the main action.
const FOR_ALL_USES: f64 = 0.3;
/// A card that is left for sale is a fault only if at most this share of the cards are. Where more are,
/// none stands out, and the players may have missed a plan that needs them all.
const FEW: f64 = 0.15;
/// The most cards that a sentence names.
const MAX_NAMED: usize = 12;

/// The number of faults that are looked for.
pub fn tests(catalogue: &Catalogue) -> usize {
    2 * catalogue.cards.len()
}

/// One thing that players do with one card.
struct Use<'a> {
    card: usize,
    action: &'a str,
    usage: &'a Usage<'a>,
    effects: Effects,
}

impl<'a> Use<'a> {
    fn of(usage: &'a Usage<'a>) -> Option<Self> {
        let Mention { card, action } = usage.term.mention.as_ref()?;
        let is_use = matches!(usage.subject, Subject::Use { .. });
        is_use.then(|| Self { card: *card, action, usage, effects: Effects::default() })
    }

    /// What a seat loses by being denied it.
    fn worth(&self, inquiry: &Inquiry<'_>) -> Option<Evidence> {
        self.effects.lead(inquiry, None, Rule::Never)
    }
}

/// The cards in the skilled games.
pub struct Cards<'a> {
    catalogue: &'a Catalogue,
    draws: DrawTable,
    uses: Vec<Use<'a>>,
    /// The action that is worth most, over all the cards.
    main_action: Option<&'a str>,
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
    fn deny(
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

    fn main_uses(&self) -> impl Iterator<Item = &Use<'a>> + Clone {
        self.uses.iter().filter(|it| Some(it.action) == self.main_action)
    }

    fn main_use(&self, card: usize) -> Option<&Use<'a>> {
        self.main_uses().find(|it| it.card == card)
    }

    /// The main uses that skilled players next to never take.
    pub fn neglected(&self, inquiry: &Inquiry<'_>) -> impl Iterator<Item = &'a Usage<'a>> {
        let gauges = self.gauges(inquiry).into_iter().filter(Gauge::is_neglected);
        let uses = gauges.filter_map(|gauge| self.main_use(gauge.card));
        uses.map(|it| it.usage).filter(|usage| usage.reach() >= OFTEN).collect_vec().into_iter()
    }

    /// For each card that was drawn, or offered for the main action.
    fn gauges(&self, inquiry: &Inquiry<'_>) -> Vec<Gauge> {
        let gauge =
            |card| Gauge::of(inquiry, self.catalogue, card, &self.draws, self.main_use(card));
        (0..self.catalogue.cards.len()).filter_map(gauge).collect()
    }

    /// `second_opinion` is how often better judges take one of the [neglected](Self::neglected).
    pub fn judge(
        mut self,
        inquiry: &Inquiry<'_>,
        second_opinion: &dyn Fn(&Usage<'_>) -> Option<Evidence>,
        competence: Competence,
        diagnosis: &mut Diagnosis,
        tell: &mut Tell<'_>,
    ) -> Result<(), Stop> {
        if self.catalogue.cards.is_empty() {
            return Ok(());
        }
        let standings = |cards: &Self| {
            let mut gauges = cards.gauges(inquiry);
            for gauge in &mut gauges {
                gauge.second_opinion =
                    cards.main_use(gauge.card).and_then(|it| second_opinion(it.usage));
            }
            let par = Par::of(inquiry, &gauges, cards.main_uses().map(|it| it.usage));
            let left = gauges.iter().filter(|gauge| gauge.is_left_for_sale(&par)).count();
            let blames_neglect = competence == Competence::Firm
                && (par.is_dealt || left as f64 <= (FEW * gauges.len() as f64).max(1.0));
            let judged =
                gauges.into_iter().map(|gauge| (par.standing(&gauge, blames_neglect), gauge));
            (judged.collect_vec(), par)
        };
        let is_open = |standing| matches!(standing, Standing::MaybeStrong | Standing::MaybeWeak);
        let open = standings(&self).0.into_iter().filter(|&(standing, _)| is_open(standing));
        let (open, main) = (open.map(|(_, gauge)| gauge.card).collect_vec(), self.main_action);
        let is_chosen = |it: &Use<'_>| Some(it.action) == main && open.contains(&it.card);
        self.deny(inquiry, "doubtful use", FOR_DOUBTS, is_chosen)?;
        let (mut judged, par) = standings(&self);
        if judged.is_empty() {
            return Ok(());
        }
        judged.sort_by(|a, b| b.1.merit().partial_cmp(&a.1.merit()).unwrap_or(Ordering::Equal));

        let names = |wanted: &dyn Fn(Standing) -> bool| {
            let own = judged.iter().filter(|(standing, _)| wanted(*standing));
            some_of(own.map(|(_, gauge)| &*self.catalogue.cards[gauge.card].name))
        };
        let mut findings = CardFindings {
            main_action: main.map(str::to_owned),
            records: records::all(inquiry, &self, &judged),
            pairs: pairs::find(inquiry, &self, &par, &judged)?,
            sentences: self.remarks(
                &par,
                &judged,
                names(&|standing| standing == Standing::Neglected),
            ),
            ..CardFindings::default()
        };
        if let Some(cards) = names(&is_open) {
            diagnosis.doubt(format!("a fault in {cards}"));
        }
        // The most extreme come first, and so are the first to be priced.
        let strong = judged.iter().filter(|(standing, _)| *standing == Standing::Strong);
        let weak = judged.iter().rev().filter(|(standing, _)| *standing == Standing::Weak);
        let mut faulty = Vec::new();
        for (standing, gauge) in strong.interleave(weak) {
            let mut fault =
                par.fault(inquiry, gauge, *standing, &self.catalogue.cards[gauge.card].name);
            let shows = self
                .main_use(gauge.card)
                .map(|it| it.usage.game_with_most(|offer| offer.times() + offer.contested.min(1)));
            tell(&mut fault, shows.unwrap_or(0));
            faulty.push((gauge.card, fault));
        }
        if competence != Competence::Unproven {
            findings.prices = pricing::price(inquiry, &self, &par, &mut faulty)?;
        }
        diagnosis.faults.extend(faulty.into_iter().map(|(_, fault)| fault));
        diagnosis.cards = findings;
        Ok(())
    }

    /// What a reader must know beside the tables. `neglected` names the cards that are seldom taken.
    fn remarks(
        &self,
        par: &Par,
        judged: &[(Standing, Gauge)],
        neglected: Option<String>,
    ) -> Vec<String> {
        let is_unseen = |card: &usize| {
            judged.iter().all(|(_, gauge)| gauge.card != *card)
                && self.uses.iter().all(|it| it.card != *card)
        };
        let unseen = (0..self.catalogue.cards.len()).filter(is_unseen);
        let unseen = some_of(unseen.map(|card| &*self.catalogue.cards[card].name));
        let overlooked = judged.iter().filter(|(_, gauge)| gauge.is_overlooked());
        let overlooked =
            some_of(overlooked.map(|(_, gauge)| &*self.catalogue.cards[gauge.card].name));
        let remarks = [
            neglected.map(|cards| {
                format!("These players seldom take {cards}. That is not counted as a fault: the cards may be meant as penalties, or need a plan that the players did not find.")
            }),
            overlooked.map(|cards| format!("A player who was made to practise with {cards} kept to that afterwards, so the neglect may be a habit.")),
            unseen.map(|cards| format!("These games never drew or offered {cards}, so nothing is known of them.")),
            (par.is_dealt && self.main_action.is_some() && !par.can_show_weakness())
                .then(|| "The typical card changes the result too little for a weak one to stand out.".to_owned()),
            (!par.has_second_choice && self.main_action.is_some())
                .then(|| "A strategy that is denied a card picks among the other options at random, which may overstate the card's worth.".to_owned()),
        ];
        remarks.into_iter().flatten().collect()
    }
}

/// Names in a sentence, with a count for those that there is no room for. `None` if there are none.
fn some_of<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut names = names.map(str::to_owned).collect_vec();
    if names.len() > MAX_NAMED {
        let others = names.split_off(MAX_NAMED - 1).len();
        names.push(counted(others as u64, "other card"));
    }
    (!names.is_empty()).then(|| listed(&names, "and"))
}
