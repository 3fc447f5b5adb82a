//! One account of who the claimants are, and how well it fits what the village has seen.
//!
//! Think of the cards as drawn from an urn only when they matter: a claimant's on the first morning,
//! and another's on their death. Within a world, a hypothesis is then just what is left in the urn.
//! Reports on the living weigh in when the chances are asked for.

use std::mem;

use strum::VariantArray;

use super::public::{Claim, News, Public, SeatSet, each};
use super::{Lies, QUARTERS, Scenario};
use crate::builtin::werewolf::village::Card;

/// How many of each card there are, a byte each. One word is quicker to change and to compare.
#[derive(Clone, Copy, PartialEq)]
struct Urn(u64);

impl Urn {
    fn count(self, card: Card) -> u8 {
        (self.0 >> (8 * card as usize)) as u8
    }

    fn add(&mut self, card: Card, count: u8) {
        self.0 += u64::from(count) << (8 * card as usize);
    }

    fn remove(&mut self, card: Card, count: u8) {
        self.0 -= u64::from(count) << (8 * card as usize);
    }
}

#[derive(Clone, Copy)]
pub struct Hypothesis {
    urn: Urn,
    pub weight: f64,
}

impl Hypothesis {
    fn at_the_deal(scenario: &Scenario) -> Self {
        let mut urn = Urn(0);
        for &card in Card::VARIANTS.iter().filter(|&&card| card != Card::Trusted) {
            urn.add(card, scenario.cards[card as usize]);
        }
        Self { urn, weight: 1.0 }
    }

    pub fn left(&self, card: Card) -> u8 {
        self.urn.count(card)
    }

    fn weighed(self, likelihood: f64) -> Option<Self> {
        (likelihood > 0.0).then_some(Self { weight: self.weight * likelihood, ..self })
    }

    /// Every hypothesis has as many cards left, so their total can stay out of the weight.
    fn draw(mut self, card: Card) -> Option<Self> {
        let left = self.left(card);
        self.urn.remove(card, left.min(1));
        self.weighed(left.into())
    }

    /// Adds this hypothesis to a list, merging it with any that has the same urn.
    fn merge_into(self, hypotheses: &mut Vec<Self>) {
        match hypotheses.iter_mut().find(|known| known.urn == self.urn) {
            Some(known) => known.weight += self.weight,
            None => hypotheses.push(self),
        }
    }
}

/// What a world says of a dead player's card.
#[derive(Clone, Copy)]
enum Dead {
    Known(Card),
    /// With the likelihood of the reports on them, if they were human and if a wolf.
    Undrawn([f64; 2]),
}

impl Dead {
    /// Visits each card that they may have had, with the hypothesis that follows.
    #[inline]
    fn each_card(self, before: Hypothesis, mut visit: impl FnMut(Card, Hypothesis)) {
        match self {
            Self::Known(card) => visit(card, before),
            Self::Undrawn(reports) => {
                for &card in Card::VARIANTS {
                    let fit = reports[usize::from(card == Card::Wolf)];
                    if let Some(after) = before.draw(card).and_then(|drawn| drawn.weighed(fit)) {
                        visit(card, after);
                    }
                }
            }
        }
    }
}

pub struct World {
    /// The true card behind each claim. A claim that nobody made counts as a villager's.
    claimed: [Card; 2],
    /// By claim, the likelihood of silence, an accusation and a clearing: of a human, and of a wolf.
    words: [[[f64; 2]; 3]; 2],
    pub claiming_wolves: SeatSet,
    pub hypotheses: Vec<Hypothesis>,
}

impl World {
    /// The worlds that could explain who came forward on the first morning. At most one claimant
    /// lies.
    pub fn all(scenario: &Scenario, news: &News) -> impl Iterator<Item = Self> {
        use Card::{Madman, Seer, Villager, Wolf};
        let claims = news.now.claims;
        let accounts: &[_] = match news.now.claimants().count_ones() {
            0 => &[[Villager, Villager]],
            1 => &[[Seer, Villager], [Wolf, Villager], [Madman, Villager]],
            _ => &[[Seer, Wolf], [Seer, Madman], [Wolf, Seer], [Madman, Seer]],
        };
        let mut mediums =
            each(news.now.innocent & !news.at_nightfall.innocent).map(|_| Card::Medium);
        let start = mediums.try_fold(Hypothesis::at_the_deal(scenario), Hypothesis::draw);
        accounts.iter().filter_map(move |&claimed| {
            let mut cards = claimed.into_iter().filter(|&card| card != Villager);
            let wolves = claims.iter().zip(claimed).filter(|&(_, card)| card == Wolf);
            Some(Self {
                claimed,
                words: claimed.map(|card| words(scenario.lies, card)),
                claiming_wolves: wolves.map(|(claim, _)| claim.seat).sum(),
                hypotheses: vec![cards.try_fold(start?, Hypothesis::draw)?],
            })
        })
    }

    pub fn hear(
        &mut self,
        scenario: &Scenario,
        news: &News,
        is_first: bool,
        spare: &mut Vec<Hypothesis>,
    ) {
        let News { at_nightfall, now, .. } = news;
        spare.clear();
        if news.lynched == 0 {
            mem::swap(&mut self.hypotheses, spare);
        } else {
            let lynched = self.dead(news.lynched, now);
            let goes_on = self.goes_on(scenario, at_nightfall.living);
            for before in self.hypotheses.drain(..) {
                lynched.each_card(before, |card, after| {
                    if news.was_wolf.is_none_or(|was| was == (card == Card::Wolf)) && goes_on(after)
                    {
                        after.merge_into(spare);
                    }
                });
            }
        }
        let (night, killed) =
            (Night::new(scenario, self, at_nightfall), self.dead(news.killed, now));
        let (goes_on, reports) = (self.goes_on(scenario, now.living), self.new_reports(news));
        let mut at_dawn = |mut after: Hypothesis, mut likelihood: f64| {
            if is_first {
                likelihood *= scenario.claims(self.claimed, after);
                // A madman who has kept silent is like any villager from now on.
                let silent = after.left(Card::Madman);
                after.urn.remove(Card::Madman, silent);
                after.urn.add(Card::Villager, silent);
            }
            if let Some(after) = after.weighed(likelihood * reports).filter(|&after| goes_on(after))
            {
                after.merge_into(&mut self.hypotheses);
            }
        };
        for &before in &*spare {
            if news.killed == 0 {
                at_dawn(before, night.nobody_dies(before));
                continue;
            }
            let attacked = night.attacks(news.killed, before);
            killed.each_card(before, |card, after| {
                if card != Card::Wolf {
                    at_dawn(
                        after,
                        attacked * night.unguarded(news.killed, after.left(Card::Knight)),
                    );
                }
            });
        }
    }

    /// The likelihood of all that the claimants have said of a player, if human and if a wolf.
    pub fn reports_on(&self, seat: SeatSet, public: &Public) -> [f64; 2] {
        let said = |claim: usize| {
            let Claim { accused, cleared, .. } = public.claims[claim];
            self.words[claim]
                [usize::from(accused & seat != 0) + 2 * usize::from(cleared & seat != 0)]
        };
        let (first, second) = (said(0), said(1));
        [first[0] * second[0], first[1] * second[1]]
    }

    /// The likelihood of this morning's reports on those who have come forward.
    fn new_reports(&self, news: &News) -> f64 {
        let fresh = news.fresh();
        let known = (fresh.claimants() | fresh.innocent) & (fresh.accused() | fresh.cleared());
        let is_wolf = |seat: usize| (self.claiming_wolves >> seat & 1) as usize;
        each(known).map(|seat| self.reports_on(1 << seat, &fresh)[is_wolf(seat)]).product()
    }

    fn dead(&self, seat: SeatSet, public: &Public) -> Dead {
        match public.claims.iter().position(|claim| claim.seat & seat != 0) {
            Some(claim) => Dead::Known(self.claimed[claim]),
            None if public.innocent & seat != 0 => Dead::Known(Card::Trusted),
            None => Dead::Undrawn(self.reports_on(seat, public)),
        }
    }

    /// A test of whether neither side has won among the living.
    fn goes_on(&self, scenario: &Scenario, living: SeatSet) -> impl Fn(Hypothesis) -> bool + use<> {
        let (claiming, players) =
            ((self.claiming_wolves & living).count_ones(), living.count_ones());
        let wolves_win = scenario.rules.wolves_win;
        move |hypothesis| {
            let wolves = claiming + u32::from(hypothesis.left(Card::Wolf));
            wolves_win.winner(wolves, players - wolves).is_none()
        }
    }
}

fn words(lies: Lies, claimant: Card) -> [[f64; 2]; 3] {
    let accuses = |is_wolf| f64::from(lies.accusation(claimant, is_wolf)) / f64::from(QUARTERS);
    let (human, wolf) = (accuses(false), accuses(true));
    [[1.0, 1.0], [human, wolf], [1.0 - human, 1.0 - wolf]]
}

/// How likely each end of a night is.
struct Night {
    prey: SeatSet,
    /// The players whom a knight may guard, less the claimants who are wolves in this world.
    guardable: SeatSet,
    has_wards: bool,
    /// The chance that a given knight does not guard a given one of those players.
    miss: f64,
    /// The number of living players, less the claimants who are wolves in this world.
    others: u32,
}

impl Night {
    fn new(scenario: &Scenario, world: &World, public: &Public) -> Self {
        let (wards, others) =
            (public.wards(scenario.rules.guard), public.living & !world.claiming_wolves);
        let (guardable, odds) = match wards {
            0 => (others, public.living.count_ones() - 1),
            wards => (wards & others, wards.count_ones()),
        };
        Self {
            prey: public.prey(scenario.rules.hunt, world.claiming_wolves),
            guardable,
            has_wards: wards != 0,
            miss: 1.0 - 1.0 / f64::from(odds),
            others: others.count_ones(),
        }
    }

    fn humans(&self, hypothesis: Hypothesis) -> f64 {
        f64::from(self.others - u32::from(hypothesis.left(Card::Wolf)))
    }

    fn attacks(&self, victim: SeatSet, hypothesis: Hypothesis) -> f64 {
        match self.prey {
            0 => 1.0 / self.humans(hypothesis),
            prey => f64::from(prey & victim != 0) / f64::from(prey.count_ones()),
        }
    }

    fn all_miss(&self, knights: u8) -> f64 {
        (0..knights).map(|_| self.miss).product()
    }

    /// The chance that no knight guards the victim. `knights` does not count the victim.
    fn unguarded(&self, victim: SeatSet, knights: u8) -> f64 {
        if self.guardable & victim == 0 { 1.0 } else { self.all_miss(knights) }
    }

    fn nobody_dies(&self, hypothesis: Hypothesis) -> f64 {
        let (knights, humans) = (hypothesis.left(Card::Knight), self.humans(hypothesis));
        let saved = |knights: u8| 1.0 - self.all_miss(knights);
        let count = |seats: SeatSet| f64::from(seats.count_ones());
        match self.prey {
            _ if knights == 0 => 0.0,
            0 if self.has_wards => saved(knights) * count(self.guardable) / humans,
            0 => {
                let a_knight = f64::from(knights) / humans;
                a_knight * saved(knights - 1) + (1.0 - a_knight) * saved(knights)
            }
            prey => saved(knights) * count(prey & self.guardable) / count(prey),
        }
    }
}

impl Scenario {
    /// The likelihood that just these claimants have come forward, with `silent` left in the urn.
    fn claims(&self, claimed: [Card; 2], silent: Hypothesis) -> f64 {
        let [nobody, wolf, madman] =
            self.lies.plans(self.cards[Card::Madman as usize]).map(f64::from);
        let one_of = |card: Card| 1.0 / f64::from(silent.left(card) + 1);
        match claimed.into_iter().find(|card| matches!(card, Card::Wolf | Card::Madman)) {
            _ if silent.left(Card::Seer) + silent.left(Card::Medium) > 0 => 0.0,
            None if silent.left(Card::Madman) == 0 => nobody + madman,
            None => nobody,
            Some(Card::Wolf) => wolf * one_of(Card::Wolf),
            Some(_) => madman * one_of(Card::Madman),
        }
    }
}
