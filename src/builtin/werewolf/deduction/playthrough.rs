//! One game, with every card known. The village's choices are given only what is public.

use strum::{EnumCount, VariantArray};

use super::belief::Belief;
use super::public::{Claim, News, Public, SeatSet, each};
use super::{QUARTERS, Scenario, VillageStyle};
use crate::builtin::werewolf::rules::{Dice, FirstPhase, Winner};
use crate::builtin::werewolf::village::Card;

/// Chances that differ by less than this are equal.
const TIE: f64 = 1e-9;

/// By card, who has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Deal([SeatSet; Card::COUNT]);

impl Deal {
    /// `cards` are by seat.
    pub fn new(cards: impl IntoIterator<Item = Card>) -> Self {
        let mut deal = Self([0; Card::COUNT]);
        cards.into_iter().enumerate().for_each(|(seat, card)| deal.0[card as usize] |= 1 << seat);
        deal
    }

    pub fn with(&self, card: Card) -> SeatSet {
        self.0[card as usize]
    }

    pub fn card(&self, seat: SeatSet) -> Card {
        Card::VARIANTS
            .iter()
            .copied()
            .find(|&card| self.with(card) & seat != 0)
            .unwrap_or(Card::Villager)
    }
}

pub enum Event<'a> {
    /// With the chances by seat, if the village works them out.
    Lynched(SeatSet, &'a Public, Option<&'a [f64]>),
    Morning(&'a News),
}

pub struct Playthrough<'a, 'b, D> {
    scenario: &'a Scenario,
    deal: Deal,
    public: Public,
    belief: &'b mut Belief<'a>,
    dice: &'b mut D,
    has_dawned: bool,
}

impl<'a, 'b, D: Dice> Playthrough<'a, 'b, D> {
    pub fn new(
        scenario: &'a Scenario,
        deal: Deal,
        belief: &'b mut Belief<'a>,
        dice: &'b mut D,
    ) -> Self {
        belief.begin();
        let public = Public {
            living: deal.0.iter().sum(),
            innocent: deal.with(Card::Trusted),
            ..Public::default()
        };
        Self { scenario, deal, public, belief, dice, has_dawned: false }
    }

    /// The winner, and the number of lynchings.
    pub fn play(mut self, tell: &mut impl FnMut(Event<'_>)) -> (Winner, u32) {
        let (mut days, mut has_day) = (0, self.scenario.rules.starts == FirstPhase::Day);
        loop {
            let lynched = if has_day { self.lynch(tell) } else { 0 };
            days += u32::from(std::mem::replace(&mut has_day, true));
            if let Some(winner) = self.winner() {
                return (winner, days);
            }
            let news = self.night(lynched);
            tell(Event::Morning(&news));
            if let Some(winner) = self.winner() {
                return (winner, days);
            }
            if self.scenario.village == VillageStyle::Bayes {
                self.belief.hear(&news);
            }
        }
    }

    fn living(&self, card: Card) -> SeatSet {
        self.deal.with(card) & self.public.living
    }

    fn winner(&self) -> Option<Winner> {
        let wolves = self.living(Card::Wolf).count_ones();
        self.scenario.rules.wolves_win.winner(wolves, self.public.living.count_ones() - wolves)
    }

    /// One of `seats`, each as likely; or nobody, if there is none.
    fn one_of(&mut self, seats: SeatSet) -> SeatSet {
        match seats.count_ones() {
            0 | 1 => seats,
            count => each(seats).nth(self.dice.below(count)).map_or(0, |seat| 1 << seat),
        }
    }

    fn lynch(&mut self, tell: &mut impl FnMut(Event<'_>)) -> SeatSet {
        let chances = (self.scenario.village == VillageStyle::Bayes)
            .then(|| self.belief.chances(&self.public));
        let suspects = chances.as_ref().map_or_else(
            || suspects(self.scenario.village, &self.public),
            |chances| likeliest(chances, &self.public),
        );
        let lynched = self.one_of(suspects);
        tell(Event::Lynched(lynched, &self.public, chances.as_ref().map(|chances| &chances[..])));
        self.public.living &= !lynched;
        lynched
    }

    fn night(&mut self, lynched: SeatSet) -> News {
        let (at_nightfall, wolves) = (self.public, self.deal.with(Card::Wolf));
        let victim = self.one_of(match at_nightfall.prey(self.scenario.rules.hunt, wolves) {
            0 => at_nightfall.living & !wolves,
            prey => prey,
        });
        let guards = (self.living(Card::Knight) & !victim).count_ones();
        let is_saved = match at_nightfall.wards(self.scenario.rules.guard) {
            0 => self.dice.any(guards, at_nightfall.living.count_ones() - 1),
            wards => wards & victim != 0 && self.dice.any(guards, wards.count_ones()),
        };
        let killed = if is_saved { 0 } else { victim };
        self.public.living &= !killed;
        if self.winner().is_none() {
            self.come_forward();
            (0..2).for_each(|claim| self.report(claim, &at_nightfall));
        }
        let was_wolf =
            (lynched != 0 && self.living(Card::Medium) != 0).then_some(wolves & lynched != 0);
        News { lynched, killed, was_wolf, at_nightfall, now: self.public }
    }

    fn come_forward(&mut self) {
        if std::mem::replace(&mut self.has_dawned, true) {
            return;
        }
        let plan =
            self.dice.pick(self.scenario.lies.plans(self.scenario.cards[Card::Madman as usize]));
        let liar = self.one_of([0, self.living(Card::Wolf), self.living(Card::Madman)][plan]);
        let claimants = each(liar | self.living(Card::Seer));
        self.public
            .claims
            .iter_mut()
            .zip(claimants)
            .for_each(|(claim, seat)| claim.seat = 1 << seat);
        self.public.innocent |= self.living(Card::Medium);
    }

    /// A liar picks whom to report on just as the seer does.
    fn report(&mut self, claim: usize, night: &Public) {
        let Claim { seat, accused, cleared } = self.public.claims[claim];
        let unknown = night.living & !(night.innocent | seat | accused | cleared);
        if seat & self.public.living == 0 || unknown == 0 {
            return;
        }
        let checked = self.one_of(unknown);
        let odds = self
            .scenario
            .lies
            .accusation(self.deal.card(seat), self.deal.with(Card::Wolf) & checked != 0);
        let (accuses, claim) =
            (self.dice.pick([odds, QUARTERS - odds]) == 0, &mut self.public.claims[claim]);
        *(if accuses { &mut claim.accused } else { &mut claim.cleared }) |= checked;
    }
}

/// The candidates for lynching, in a village that does not compute chances.
fn suspects(style: VillageStyle, public: &Public) -> SeatSet {
    let anyone = public.living & !public.innocent;
    let in_order = match style {
        VillageStyle::Wary if public.claimants().count_ones() > 1 => [public.claimants(), 0],
        _ => [public.accused(), !(public.claimants() | public.cleared())],
    };
    in_order.into_iter().map(|seats| seats & anyone).find(|&seats| seats != 0).unwrap_or(anyone)
}

fn likeliest(chances: &[f64], public: &Public) -> SeatSet {
    let top = each(public.living).map(|seat| chances[seat]).fold(0.0, f64::max);
    each(public.living).filter(|&seat| chances[seat] > top - TIE).map(|seat| 1 << seat).sum()
}
