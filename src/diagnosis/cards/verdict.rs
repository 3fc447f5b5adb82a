//! Ranks the cards, and says which are at fault.

use std::cmp::Ordering;

use itertools::Itertools;

use super::gauge::Gauge;
use super::standing::Par;
use super::uses::{Cards, Use};
use super::{pairs, pricing, records};
use crate::diagnosis::competence::Competence;
use crate::diagnosis::inquiry::{Inquiry, Tell};
use crate::diagnosis::shares::FOR_DOUBTS;
use crate::diagnosis::usage::SecondOpinion;
use crate::english::{counted, listed};
use crate::game::{CardFindings, Diagnosis, Fault, Standing, Stop};

/// A card that is left for sale is a fault only if at most this share of the cards are. Where more are,
/// none stands out, and the players may have missed a plan that needs them all.
const FEW: f64 = 0.15;
/// The most cards that a sentence names.
const MAX_NAMED: usize = 12;

/// Each card that came up, from the most valuable down.
pub struct Ranking {
    pub par: Par,
    pub rows: Vec<(Standing, Gauge)>,
}

/// Adds the findings on the cards to `diagnosis`.
pub fn judge(
    mut cards: Cards<'_>,
    inquiry: &Inquiry<'_>,
    second_opinion: &SecondOpinion<'_>,
    competence: Competence,
    diagnosis: &mut Diagnosis,
    tell: &mut Tell<'_>,
) -> Result<(), Stop> {
    let first = Ranking::of(&cards, inquiry, second_opinion, competence);
    if first.rows.is_empty() {
        return Ok(());
    }
    let (open, main) = (first.cards(is_open).collect_vec(), cards.main_action);
    let is_chosen = |it: &Use<'_>| Some(it.action) == main && open.contains(&it.card);
    cards.deny(inquiry, "doubtful use", FOR_DOUBTS, is_chosen)?;
    let ranking = match open[..] {
        [] => first,
        _ => Ranking::of(&cards, inquiry, second_opinion, competence),
    };
    if let Some(names) = some_of(&cards, ranking.cards(is_open)) {
        diagnosis.doubt(format!("a fault in {names}"));
    }

    let mut faults = ranking.faults(&cards, inquiry, tell);
    diagnosis.cards = CardFindings {
        main_action: main.map(str::to_owned),
        records: records::all(inquiry, &cards, &ranking.rows),
        pairs: pairs::find(inquiry, &cards, &ranking)?,
        prices: pricing::price(inquiry, &cards, &ranking.par, &mut faults)?,
        sentences: ranking.remarks(&cards),
    };
    diagnosis.faults.extend(faults.into_iter().map(|(_, fault)| fault));
    Ok(())
}

fn is_open(standing: Standing) -> bool {
    matches!(standing, Standing::MaybeStrong | Standing::MaybeWeak)
}

impl Ranking {
    fn of(
        cards: &Cards<'_>,
        inquiry: &Inquiry<'_>,
        second_opinion: &SecondOpinion<'_>,
        competence: Competence,
    ) -> Self {
        let mut gauges = cards.gauges(inquiry);
        for gauge in &mut gauges {
            gauge.second_opinion =
                cards.main_use(gauge.card).and_then(|it| second_opinion(it.usage));
        }
        gauges.sort_by(|a, b| b.merit().partial_cmp(&a.merit()).unwrap_or(Ordering::Equal));
        let par = Par::of(inquiry, &gauges, cards.main_uses().map(|it| it.usage));
        let left = gauges.iter().filter(|gauge| par.is_left_for_sale(gauge)).count();
        let blames_neglect =
            competence == Competence::Firm && left as f64 <= (FEW * gauges.len() as f64).max(1.0);
        let standing = |gauge: &Gauge| match (par.standing(gauge, blames_neglect), competence) {
            (Standing::Strong, Competence::Unproven) => Standing::MaybeStrong,
            (Standing::Weak, Competence::Unproven) => Standing::MaybeWeak,
            (standing, _) => standing,
        };
        Self { rows: gauges.into_iter().map(|gauge| (standing(&gauge), gauge)).collect(), par }
    }

    /// The cards whose standing `is_wanted`.
    fn cards(&self, is_wanted: fn(Standing) -> bool) -> impl Iterator<Item = usize> {
        self.rows
            .iter()
            .filter(move |(standing, _)| is_wanted(*standing))
            .map(|(_, gauge)| gauge.card)
    }

    /// Each with its card. The most extreme come first, and so are the first to be priced.
    fn faults(
        &self,
        cards: &Cards<'_>,
        inquiry: &Inquiry<'_>,
        tell: &mut Tell<'_>,
    ) -> Vec<(usize, Fault)> {
        let strong = self.rows.iter().filter(|(standing, _)| *standing == Standing::Strong);
        let weak = self.rows.iter().rev().filter(|(standing, _)| *standing == Standing::Weak);
        let fault = |(standing, gauge): &(Standing, Gauge)| {
            let name = &cards.catalogue.cards[gauge.card].name;
            let mut fault = self.par.fault(inquiry, gauge, *standing, name);
            let usage = cards.main_use(gauge.card).map(|it| it.usage);
            let used = usage.map(|usage| usage.clearest_game(*standing == Standing::Strong));
            let drawn = || cards.draws.of_card(gauge.card).iter().find(|(_, draw)| draw.times > 0);
            tell(&mut fault, used.or_else(|| Some(drawn()?.0)).unwrap_or(0), usage);
            (gauge.card, fault)
        };
        strong.interleave(weak).map(fault).collect()
    }

    /// What a reader must know beside the tables.
    fn remarks(&self, cards: &Cards<'_>) -> Vec<String> {
        let Self { par, rows } = self;
        let is_unseen = |card: &usize| {
            rows.iter().all(|(_, gauge)| gauge.card != *card)
                && cards.uses.iter().all(|it| it.card != *card)
        };
        let unseen = some_of(cards, (0..cards.catalogue.cards.len()).filter(is_unseen));
        let neglected = some_of(cards, self.cards(|standing| standing == Standing::Neglected));
        let overlooked = rows
            .iter()
            .filter(|(standing, gauge)| *standing == Standing::Neglected && gauge.is_overlooked());
        let overlooked = some_of(cards, overlooked.map(|(_, gauge)| gauge.card));
        let remarks = [
            neglected.map(|cards| {
                format!("These players seldom take {cards}. That is not counted as a fault: the cards may be meant as penalties, or need a plan that the players did not find.")
            }),
            overlooked.map(|cards| format!("A player who was made to practise with {cards} kept to that afterwards, so the neglect may be a habit.")),
            unseen.map(|cards| format!("These games never drew or offered {cards}, so nothing is known of them.")),
            (par.is_dealt && cards.main_action.is_some() && !par.can_show_weakness())
                .then(|| "The typical card changes the result too little for a weak one to stand out.".to_owned()),
            (!par.has_second_choice && cards.main_action.is_some())
                .then(|| "A strategy that is denied a card picks among the other options at random, which may overstate the card's worth.".to_owned()),
        ];
        remarks.into_iter().flatten().collect()
    }
}

/// Names in a sentence, with a count for those that there is no room for. `None` if there are none.
fn some_of(cards: &Cards<'_>, some: impl Iterator<Item = usize>) -> Option<String> {
    let mut names = some.map(|card| cards.catalogue.cards[card].name.clone()).collect_vec();
    if names.len() > MAX_NAMED {
        let others = names.split_off(MAX_NAMED - 1).len();
        names.push(counted(others as u64, "other card"));
    }
    (!names.is_empty()).then(|| listed(&names, "and"))
}
