//! Finds the costs at which a card is fair. People would adapt to a new cost, so for each that is tried
//! the trained player first practises with it.

use std::sync::Arc;

use itertools::Itertools;

use super::catalogue::Price;
use super::draws::DrawTable;
use super::gauge::Gauge;
use super::standing::Par;
use super::uses::{Cards, Use};
use crate::diagnosis::effect::Rule;
use crate::diagnosis::inquiry::Inquiry;
use crate::diagnosis::lab::Lab;
use crate::diagnosis::plan::Cast;
use crate::diagnosis::retraining::{adapted, rerun};
use crate::diagnosis::shares::FOR_PRICES;
use crate::diagnosis::usage::Usage;
use crate::english::listed;
use crate::game::{Fault, FaultKind, PriceRecord, Remedy, Standing, Stop, Value, unless_failed};
use crate::tabletop::Tabletop;

/// The most cards that are priced.
const MAX_CARDS: usize = 3;
/// The costs that are tried for one card, as a rule. Two bisections need no more.
const TRIES: f64 = 5.0;
/// The list's dearest card costs about this many steps, or else a step is 1.
const STEPS: f64 = 10.0;
/// The costs that are tried go so many steps above that card's.
const STEPS_BEYOND: f64 = 3.0;
/// The shares of one try's effort for practice, for games, and for games without the card.
const SHARES: [f64; 3] = [0.45, 0.3, 0.25];
/// The games of random play that show whether the rules heed a cost at all.
const GAMES_TO_COMPARE: usize = 50;

/// Adds its fair costs to each of the first `faults`, which come with their cards. Gives every cost tried.
pub fn price(
    inquiry: &Inquiry<'_>,
    cards: &Cards<'_>,
    par: &Par,
    faults: &mut [(usize, Fault)],
) -> Result<Vec<PriceRecord>, Stop> {
    let priced = faults.iter_mut().filter_map(|(card, fault)| {
        Some((*card, cards.catalogue.cards[*card].price.as_ref()?, fault))
    });
    // A solution holds for one set of rules only.
    let priced =
        priced.take(if inquiry.lab.plan.is_solved() { 0 } else { MAX_CARDS }).collect_vec();
    let (share, mut records) = (FOR_PRICES / (TRIES * priced.len() as f64), Vec::new());
    if priced.is_empty() {
        inquiry.lab.spare(FOR_PRICES);
    }
    for (card, price, fault) in priced {
        let mut search = Search { inquiry, cards, par, card, price, share, tried: Vec::new() };
        search.run(fault)?;
        records.extend(search.tried.into_iter().sorted_by(|a, b| a.cost.total_cmp(&b.cost)));
    }
    Ok(records)
}

struct Search<'a> {
    inquiry: &'a Inquiry<'a>,
    cards: &'a Cards<'a>,
    par: &'a Par,
    card: usize,
    price: &'a Price,
    /// Of the effort, for each cost.
    share: f64,
    tried: Vec<PriceRecord>,
}

impl Search<'_> {
    fn run(&mut self, fault: &mut Fault) -> Result<(), Stop> {
        let (own, opposite) = match fault.kind {
            FaultKind::StrongCard => (Standing::Strong, Standing::Weak),
            _ => (Standing::Weak, Standing::Strong),
        };
        let costs = self.costs(own);
        let Some(&furthest) = costs.last() else { return Ok(()) };
        if !self.is_heeded(furthest)? {
            fault.evidence +=
                " Changing its cost in the list changes no game, so it could not be priced.";
            return Ok(());
        }
        let first = self.count_while(&costs, |standing| standing == Some(own))?;
        let fair = self
            .count_while(&costs[first..], |standing| standing.is_some_and(|it| it != opposite))?;
        // Of two middle costs, the smaller change.
        fault.remedy = fair.checked_sub(1).map(|last| self.confirmation(costs[first + last / 2]));
        let fair =
            costs[first..first + fair].iter().copied().sorted_by(f64::total_cmp).collect_vec();
        fault.clause += &match (&fair[..], costs.get(first)) {
            ([], None) => format!(", even at a cost of {furthest}"),
            ([], Some(cost)) => format!(
                ", and would be {} at a cost of {cost}, with no fair cost between",
                <&str>::from(opposite)
            ),
            ([least, _, .., most], _) => format!(", and is fair at a cost of {least} to {most}"),
            (few, _) => format!(", and is fair at a cost of {}", listed(few, "or")),
        };
        Ok(())
    }

    /// Those that might mend a card of this standing, from the nearest on.
    fn costs(&self, standing: Standing) -> Vec<f64> {
        let cards = &self.cards.catalogue.cards;
        let (now, dearest) = (
            cards[self.card].cost().unwrap_or(0.0),
            cards.iter().filter_map(|card| card.cost()).fold(0.0, f64::max),
        );
        let step = (dearest / STEPS).round().max(1.0);
        let mut allowed = now.min(0.0)..=dearest + STEPS_BEYOND * step;
        if let Price::Parameter(parameter) = self.price {
            allowed = allowed.start().max(*parameter.range.start())
                ..=allowed.end().min(*parameter.range.end());
        }
        let step = if standing == Standing::Strong { step } else { -step };
        (1..=2 * STEPS as u8)
            .map(|steps| now + f64::from(steps) * step)
            .take_while(|cost| allowed.contains(cost))
            .collect()
    }

    /// How many of the first `costs` have a standing that `holds`, found by bisection.
    fn count_while(
        &mut self,
        costs: &[f64],
        holds: impl Fn(Option<Standing>) -> bool,
    ) -> Result<usize, Stop> {
        let (mut low, mut high) = (0, costs.len());
        while low < high {
            let middle = (low + high - 1) / 2;
            if holds(self.standing(costs[middle])?) { low = middle + 1 } else { high = middle }
        }
        Ok(low)
    }

    /// `None` if the rules fail with this cost.
    fn standing(&mut self, cost: f64) -> Result<Option<Standing>, Stop> {
        if let Some(known) = self.tried.iter().find(|record| record.cost == cost) {
            return Ok(Some(known.standing));
        }
        let measure = |effort| Ok(unless_failed(self.measure(cost, effort))?.flatten());
        let record = self.inquiry.lab.task(("price", self.card, cost), self.share, measure)?;
        self.tried.extend(record.clone());
        Ok(record.map(|record| record.standing))
    }

    fn rules(&self, cost: f64) -> Option<Tabletop> {
        let game = self.inquiry.lab.game;
        Some(game.with_rulebook(match self.price {
            Price::Listed(stat, _) => game.rulebook.with_stat(stat, cost)?,
            Price::Parameter(parameter) => game.rulebook.with_parameter(&parameter.name, cost)?,
        }))
    }

    /// Whether a cost changes any game. A script may work a card's cost out in some other way.
    fn is_heeded(&self, cost: f64) -> Result<bool, Stop> {
        let (Inquiry { lab, games, .. }, Some(game)) = (self.inquiry, &self.rules(cost)) else {
            return Ok(false);
        };
        let random = Cast::random(game.players());
        for trial in games.iter().take(GAMES_TO_COMPARE).map(|notes| notes.story.trial) {
            let play = |lab: Lab<'_>| {
                let played = unless_failed(lab.probe(random.seats(trial), trial, &mut ()))?;
                Ok::<_, Stop>(played.map(|played| (played.record, played.steps)))
            };
            if play(*lab)? != play(Lab { game, ..*lab })? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn measure(&self, cost: f64, effort: f64) -> Result<Option<PriceRecord>, Stop> {
        let (Self { inquiry, cards, par, card, .. }, Some(game)) = (self, &self.rules(cost)) else {
            return Ok(None);
        };
        let [for_practice, for_games, for_denial] = SHARES.map(|share| share * effort);
        let old = cards.main_use(*card).map(|it| it.usage);
        let cast = match inquiry.lab.plan.models.first() {
            Some(model) => {
                // A card that the player has learned to leave needs a new chance.
                let is_cheaper = cards.catalogue.cards[*card].cost().is_some_and(|now| cost < now);
                let drills = Vec::from_iter(old.filter(|_| is_cheaper).map(Usage::options));
                Cast::learned(&[adapted(inquiry.lab, game, model, drills, for_practice)?])
            }
            None => inquiry.skilled.clone(),
        };
        let catalogue = &cards.catalogue.with_cost(*card, cost);
        rerun(inquiry, (game, catalogue), cast, for_games, |again, usages| {
            let new = usages.iter().find(|new| Some(new.subject) == old.map(|old| old.subject));
            let mut main = new.and_then(Use::of);
            if let Some(Use { usage, effects, .. }) = &mut main {
                *effects = effects.clone().extended(again, usage, &[Rule::Never], for_denial)?;
            }
            let gauge = Gauge::of(again, catalogue, *card, &DrawTable::of(again), main.as_ref());
            Ok(Some(PriceRecord {
                card: catalogue.cards[*card].name.clone(),
                cost,
                takers: gauge.as_ref().filter(|_| main.is_some()).map(|gauge| gauge.takers),
                lift: gauge
                    .as_ref()
                    .and_then(|gauge| Some(gauge.lift?.estimate))
                    .filter(|_| par.is_dealt),
                worth: gauge.as_ref().and_then(|gauge| Some(gauge.worth?.estimate)),
                standing: gauge.map_or(Standing::Weak, |gauge| par.standing_at_new_cost(&gauge)),
            }))
        })
    }

    /// The experiment that diagnoses the game with this cost.
    fn confirmation(&self, cost: f64) -> Remedy {
        let (parameter, key) = match self.price {
            Price::Listed(stat, _) => {
                let path = format!("{}.{}.{}", stat.list, stat.card, stat.column);
                (path.clone(), Value::Text(Arc::from(path)).toml())
            }
            Price::Parameter(parameter) => (parameter.name.clone(), parameter.name.clone()),
        };
        Remedy { parameter, confirms: true, toml: format!("{key} = {cost}\n") }
    }
}
