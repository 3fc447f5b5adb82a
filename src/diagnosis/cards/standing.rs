//! Whether a card stands out from the others.

use super::gauge::Gauge;
use crate::diagnosis::inquiry::Inquiry;
use crate::diagnosis::plan::Skill;
use crate::diagnosis::usage::Usage;
use crate::digits::Digits;
use crate::game::{Fault, FaultKind, Standing};
use crate::stats::{Evidence, median};

/// Cards are dealt, and not bought, if this share of the seats that are offered one have drawn it.
const MOSTLY: f64 = 0.9;
/// A card is a staple if a seat takes it in this share of all its games.
const NEARLY_ALL: f64 = 0.75;
/// Times a median absolute deviation, this gives the standard deviation of a normal distribution.
const TO_DEVIATION: f64 = 1.4826;

/// How far from the typical card one may be.
struct Limits {
    /// The most lift, in standard deviations above the typical card's; and the most worth for each use,
    /// over that of the typical card. Neither limit is ever below `least_effect` margins.
    times_typical: f64,
    least_effect: f64,
    /// The most that a card may be preferred to dearer ones, if it is worth the least effect.
    over_dearer: f64,
    /// The least worth of a dealt card, over that of the typical one.
    least_worth: f64,
}

/// Past these a card is a fault, and within the narrower ones a new cost is fair.
const FAULT: Limits =
    Limits { times_typical: 3.0, least_effect: 2.0, over_dearer: 2.0 / 3.0, least_worth: 0.25 };
const FAIR: Limits =
    Limits { times_typical: 1.5, least_effect: 1.0, over_dearer: 0.5, least_worth: 0.5 };

/// What the typical card is like.
pub struct Par {
    /// Whether players use the cards that they draw. Otherwise they choose which to have.
    pub is_dealt: bool,
    /// Whether a player who is denied a card makes a sensible choice in its place.
    pub has_second_choice: bool,
    margin: f64,
    /// The median lift, and the standard deviation of the lifts but for the outliers.
    lift: f64,
    spread: f64,
    /// The worth of one copy that is drawn.
    a_copy: f64,
    /// The worth of one use, and that for each unit of one more than its cost.
    a_use: f64,
    a_coin: f64,
}

/// One end of a quantity's interval. Of a pair, the first is for too much and the second for too little.
type Reading = fn(Evidence) -> f64;
/// A fault is shown by the simultaneous bounds, and ruled out by the usual ones. A new cost is judged
/// within one standard error.
const SHOWN: [Reading; 2] = [|evidence| evidence.low, |evidence| evidence.high];
const POSSIBLE: [Reading; 2] =
    [|evidence| evidence.estimate.bounds().1, |evidence| evidence.estimate.bounds().0];
const LIKELY: [Reading; 2] =
    [|evidence| evidence.value() - error(evidence), |evidence| evidence.value() + error(evidence)];

fn error(evidence: Evidence) -> f64 {
    evidence.estimate.interval.map_or(0.0, |interval| interval.se)
}

/// What shows that a card is too strong.
#[derive(Clone, Copy)]
enum Excess {
    Lift(Evidence),
    Worth(Evidence),
    Bargain { worth: Evidence, over_dearer: Evidence },
}

impl Par {
    /// `usages` are the cards' main uses.
    pub fn of<'a>(
        inquiry: &Inquiry<'_>,
        gauges: &[Gauge],
        usages: impl Iterator<Item = &'a Usage<'a>> + Clone,
    ) -> Self {
        let dealt: u64 =
            usages.clone().map(|usage| usage.total(|offer| offer.was_dealt.into())).sum();
        let offered: usize = usages.map(|usage| usage.offers.len()).sum();
        let lifts = gauges.iter().filter_map(|gauge| Some(gauge.lift?.value()));
        let lift = median(lifts.clone()).unwrap_or_default();
        let used = gauges.iter().filter(|gauge| !gauge.is_neglected());
        let uses =
            used.filter_map(|gauge| Some((gauge.for_each_use(gauge.worth?.value()), gauge.cost)));
        Self {
            is_dealt: dealt as f64 >= MOSTLY * offered as f64,
            has_second_choice: !matches!(inquiry.lab.plan.skill, Skill::Fixed),
            margin: inquiry.scale.margin(),
            lift,
            spread: TO_DEVIATION
                * median(lifts.map(|other| (other - lift).abs())).unwrap_or_default(),
            a_copy: median(
                gauges.iter().filter_map(|gauge| Some(gauge.worth?.value() / gauge.copies)),
            )
            .unwrap_or_default(),
            a_use: median(uses.clone().map(|(worth, _)| worth)).unwrap_or_default(),
            a_coin: median(uses.filter_map(|(worth, cost)| Some(worth / (1.0 + cost?.max(0.0)))))
                .unwrap_or_default(),
        }
    }

    pub fn can_show_weakness(&self) -> bool {
        self.a_copy > self.margin / 4.0
    }

    /// Whether a card is for sale at a price, and nobody wants it. A free one may be meant as a penalty.
    pub fn is_left_for_sale(&self, gauge: &Gauge) -> bool {
        !self.is_dealt && gauge.is_neglected() && gauge.cost != Some(0.0)
    }

    /// Without it a seat could hardly play, and it has had no practice at trying.
    pub fn is_staple(&self, gauge: &Gauge) -> bool {
        let matters = gauge.worth.is_some_and(|worth| worth.value() > self.margin);
        !self.is_dealt && gauge.games > NEARLY_ALL && matters
    }

    /// The worth of one use of a typical card of this cost. Dear cards may do more, or just come later.
    fn typical_use(&self, gauge: &Gauge) -> f64 {
        self.a_use.max(self.a_coin * (1.0 + gauge.cost.unwrap_or(0.0)))
    }

    fn excess(&self, gauge: &Gauge, limits: &Limits, [read, _]: [Reading; 2]) -> Option<Excess> {
        let least_effect = limits.least_effect * self.margin;
        let lift = gauge.lift.filter(|&lift| {
            self.is_dealt
                && read(lift) > least_effect.max(self.lift + limits.times_typical * self.spread)
        });
        // Chance is the better witness, where there is one.
        let worth = gauge
            .worth
            .filter(|_| self.has_second_choice && !(self.is_dealt && gauge.lift.is_some()));
        let is_outlier = |&worth: &Evidence| {
            !self.is_staple(gauge)
                && gauge.for_each_use(read(worth))
                    > least_effect.max(limits.times_typical * self.typical_use(gauge))
        };
        let bargain = worth.zip(gauge.over_dearer).filter(|&(worth, over_dearer)| {
            !self.is_dealt && read(worth) > least_effect && read(over_dearer) > limits.over_dearer
        });
        let bargain = bargain.map(|(worth, over_dearer)| Excess::Bargain { worth, over_dearer });
        lift.map(Excess::Lift).or(worth.filter(is_outlier).map(Excess::Worth)).or(bargain)
    }

    /// Whether having a dealt card is little better than having none.
    fn is_blank(&self, gauge: &Gauge, limits: &Limits, [_, read]: [Reading; 2]) -> bool {
        let is_small = gauge
            .worth
            .is_some_and(|worth| read(worth) / gauge.copies < limits.least_worth * self.a_copy);
        let is_unwelcome = gauge.lift.is_none_or(|lift| lift.value() < 0.0);
        self.is_dealt && self.can_show_weakness() && is_small && is_unwelcome
    }

    /// `blames_neglect` says whether a card may be called weak just because the players leave it.
    pub fn standing(&self, gauge: &Gauge, blames_neglect: bool) -> Standing {
        let is_shunned =
            |limit: f64| gauge.second_opinion.is_some_and(|opinion| opinion.high < limit);
        let is_well_tried = !gauge.is_neglected() || is_shunned(gauge.by_chance / 2.0);
        let is_useless = gauge.worth.is_some_and(|worth| worth.low <= 0.0);
        let is_unwanted = self.is_left_for_sale(gauge) && is_useless && is_shunned(gauge.seldom);
        if self.excess(gauge, &FAULT, SHOWN).is_some() {
            Standing::Strong
        } else if (self.is_blank(gauge, &FAULT, SHOWN) && is_well_tried)
            || (is_unwanted && blames_neglect)
        {
            Standing::Weak
        } else if gauge.is_neglected() {
            Standing::Neglected
        } else if self.excess(gauge, &FAULT, POSSIBLE).is_some() {
            Standing::MaybeStrong
        } else if self.is_blank(gauge, &FAULT, POSSIBLE) {
            Standing::MaybeWeak
        } else if self.is_staple(gauge) {
            Standing::Staple
        } else {
            Standing::Fair
        }
    }

    pub fn standing_at_new_cost(&self, gauge: &Gauge) -> Standing {
        let is_left =
            gauge.preference.is_none_or(|preference| preference.value() < 2.0 * gauge.seldom);
        let is_small =
            |worth| gauge.for_each_use(LIKELY[1](worth)) < FAULT.least_worth * self.a_use;
        let is_weak = match self.is_dealt {
            true => {
                self.is_blank(gauge, &FAIR, LIKELY)
                    || is_left && gauge.lift.is_none_or(|lift| lift.value() < 0.0)
            }
            false => is_left || gauge.worth.is_some_and(is_small),
        };
        match self.excess(gauge, &FAIR, LIKELY) {
            Some(_) => Standing::Strong,
            None if is_weak => Standing::Weak,
            None => Standing::Fair,
        }
    }

    /// The finding for a card that is too strong or too weak.
    pub fn fault(
        &self,
        inquiry: &Inquiry<'_>,
        gauge: &Gauge,
        standing: Standing,
        name: &str,
    ) -> Fault {
        let (digits, noun, percent) =
            (inquiry.scale.fine_digits(), inquiry.scale.noun(), Digits::fixed(true, 0));
        let denied = |worth: Evidence| {
            format!("Being allowed it changes a player's {noun} by {}", digits.gain(worth.estimate))
        };
        let (found, evidence) = match (self.excess(gauge, &FAULT, SHOWN), gauge.worth) {
            (Some(Excess::Lift(lift)), _) => (
                lift,
                format!(
                    "Drawing it changes a player's {noun} by {}, where half the cards are within {} of {}.",
                    digits.gain(lift.estimate),
                    digits.gap(self.spread / TO_DEVIATION),
                    digits.bare(self.lift)
                ),
            ),
            (Some(Excess::Worth(worth)), _) => (
                worth,
                format!(
                    "{}. That is {} for each use, where the typical card of its cost gives {}.",
                    denied(worth),
                    digits.gap(gauge.for_each_use(worth.value())),
                    digits.gap(self.typical_use(gauge))
                ),
            ),
            (Some(Excess::Bargain { worth, over_dearer }), _) => (
                worth,
                format!(
                    "Players who could have a card that costs 2 or 3 more take it {} of the time. {}.",
                    percent.estimate(over_dearer.estimate),
                    denied(worth)
                ),
            ),
            (None, worth) => {
                let worth = worth.expect("a weak card has a worth");
                let evidence = match gauge.second_opinion.filter(|_| !self.is_dealt) {
                    Some(opinion) => format!(
                        "Even on a second look, players take it in only {} of the choices that offer it. {}.",
                        Digits::fixed(true, 1).estimate(opinion.estimate),
                        denied(worth)
                    ),
                    None => format!(
                        "{}. That is {} for each copy drawn, where the typical card gives {}.",
                        denied(worth),
                        digits.gap(worth.value() / gauge.copies),
                        digits.gap(self.a_copy)
                    ),
                };
                (worth, evidence)
            }
        };
        let kind =
            if standing == Standing::Strong { FaultKind::StrongCard } else { FaultKind::WeakCard };
        let clause = format!("{name} is {}", <&str>::from(standing));
        Fault {
            subject: Some(name.to_owned()),
            evidence,
            ..Fault::new(kind, found.estimate, clause)
        }
    }
}
