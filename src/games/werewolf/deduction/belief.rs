//! Each player's chance of being a wolf, by Bayes's rule, from public knowledge alone.
//!
//! Think of the cards as drawn from an urn only when they matter: a claimant's on the first morning,
//! and another's on their death. A hypothesis is then just the claimants' cards and what is left in
//! the urn. Reports on the living weigh in when the chances are asked for.

use std::mem;

use strum::VariantArray;

use super::public::{News, Public, Seats, each};
use super::{Card, MAX_PLAYERS, QUARTERS, Table};

const SEATS: usize = MAX_PLAYERS as usize;
/// By a number of wolves, which are at most half the table.
type ByWolves = [f64; SEATS / 2 + 1];

const CHOOSE: [ByWolves; SEATS + 1] = {
    let (mut rows, mut entry) = ([[0.0; SEATS / 2 + 1]; SEATS + 1], 0);
    while entry < (SEATS + 1) * (SEATS / 2 + 1) {
        let (n, k) = (entry / (SEATS / 2 + 1), entry % (SEATS / 2 + 1));
        rows[n][k] = match (n, k) {
            (_, 0) => 1.0,
            (0, _) => 0.0,
            _ => rows[n - 1][k - 1] + rows[n - 1][k],
        };
        entry += 1;
    }
    rows
};

/// How many of each card there are, a byte each. One word is quicker to change and to compare.
#[derive(Clone, Copy, PartialEq)]
struct Urn(u64);

impl Urn {
    fn count(self, card: Card) -> u8 {
        (self.0 >> (8 * card as usize)) as u8
    }

    fn total(self) -> u8 {
        (self.0.wrapping_mul(0x0101_0101_0101_0101) >> 56) as u8
    }

    fn add(&mut self, card: Card, count: u8) {
        self.0 += u64::from(count) << (8 * card as usize);
    }

    fn remove(&mut self, card: Card, count: u8) {
        self.0 -= u64::from(count) << (8 * card as usize);
    }
}

#[derive(Clone, Copy)]
struct Hypothesis {
    urn: Urn,
    /// By claim. One that nobody made is a villager's.
    claimed: [Card; 2],
    weight: f64,
}

impl Hypothesis {
    fn left(&self, card: Card) -> u8 {
        self.urn.count(card)
    }

    fn weighed(self, likelihood: f64) -> Option<Self> {
        (likelihood > 0.0).then_some(Self { weight: self.weight * likelihood, ..self })
    }

    fn draw(mut self, card: Card) -> Option<Self> {
        let share = f64::from(self.left(card)) / f64::from(self.urn.total());
        self.urn.remove(card, self.left(card).min(1));
        self.weighed(share)
    }

    fn claiming_wolves(&self, public: &Public) -> Seats {
        let claims = public.claims.iter().zip(self.claimed);
        claims
            .filter(|&(_, card)| card == Card::Wolf)
            .fold(0, |seats, (claim, _)| seats | claim.seat)
    }

    fn wolves(&self, public: &Public, living: Seats) -> u32 {
        u32::from(self.left(Card::Wolf)) + (self.claiming_wolves(public) & living).count_ones()
    }
}

pub struct Belief<'a> {
    table: &'a Table,
    hypotheses: Vec<Hypothesis>,
    /// Only room to work in, as is the next.
    spare: Vec<Hypothesis>,
    rest: Vec<ByWolves>,
    has_heard_claims: bool,
}

impl<'a> Belief<'a> {
    pub fn new(table: &'a Table) -> Self {
        Self {
            table,
            hypotheses: Vec::new(),
            spare: Vec::new(),
            rest: Vec::new(),
            has_heard_claims: false,
        }
    }

    /// Forgets the last game.
    pub fn begin(&mut self) {
        let mut urn = Urn(0);
        for &card in Card::VARIANTS.iter().filter(|&&card| card != Card::Trusted) {
            urn.add(card, self.table.cards[card as usize]);
        }
        self.hypotheses.clear();
        self.hypotheses.push(Hypothesis { urn, claimed: [Card::Villager; 2], weight: 1.0 });
        self.has_heard_claims = false;
    }

    /// Replaces each hypothesis with those that follow from it, and merges equals.
    fn branch<I: IntoIterator<Item = Hypothesis>>(&mut self, follow: impl Fn(Hypothesis) -> I) {
        self.spare.clear();
        // `for_each` runs nested iterators as plain loops, which `for` cannot.
        self.hypotheses.iter().copied().flat_map(follow).for_each(|next| {
            let is_same =
                |known: &Hypothesis| (known.urn == next.urn) & (known.claimed == next.claimed);
            match self.spare.iter_mut().find(|known| is_same(known)) {
                Some(known) => known.weight += next.weight,
                None => self.spare.push(next),
            }
        });
        mem::swap(&mut self.hypotheses, &mut self.spare);
    }

    pub fn hear(&mut self, news: &News) {
        let (table, News { at_nightfall, now, .. }) = (self.table, news);
        let is_first = !mem::replace(&mut self.has_heard_claims, true);
        if is_first {
            self.draw_speakers(news);
        }
        if news.lynched != 0 {
            self.branch(|before| {
                let fits = |&(card, _): &(Card, Hypothesis)| {
                    news.was_wolf.is_none_or(|was| was == (card == Card::Wolf))
                };
                let alive = |(_, after): (Card, Hypothesis)| {
                    table.goes_on(&after, now, at_nightfall.living).then_some(after)
                };
                table.cards_of(before, news.lynched, now).filter(fits).filter_map(alive)
            });
        }
        self.branch(|before| {
            let quiet = (news.killed == 0)
                .then(|| before.weighed(table.quiet_night(&before, news)))
                .flatten();
            let victims =
                table.cards_of(before, news.killed, now).filter(|&(card, _)| card != Card::Wolf);
            let deaths = victims
                .filter_map(move |(card, after)| after.weighed(table.death(&before, card, news)));
            quiet.into_iter().chain(deaths).filter_map(|after| table.at_dawn(after, news, is_first))
        });
    }

    fn draw_speakers(&mut self, News { at_nightfall, now, .. }: &News) {
        for _ in each(now.innocent & !at_nightfall.innocent) {
            self.branch(|before| before.draw(Card::Medium));
        }
        for claim in (0..2).filter(|&claim| now.claims[claim].seat != 0) {
            self.branch(|before| {
                [Card::Seer, Card::Wolf, Card::Madman].into_iter().filter_map(move |card| {
                    let mut after = before.draw(card)?;
                    after.claimed[claim] = card;
                    Some(after)
                })
            });
        }
    }

    /// By seat. They are 0 for the dead.
    pub fn chances(&mut self, public: &Public) -> [f64; SEATS] {
        let rest = &mut self.rest;
        let undrawn = public.living & !public.innocent & !public.claimants();
        let reported = undrawn & (public.accused() | public.cleared());
        let (plain, most) =
            (undrawn & !reported, usize::from(self.table.cards[Card::Wolf as usize]));
        let (mut chances, mut total, mut of_plain) = ([0.0; SEATS], 0.0, 0.0);
        for (place, first) in self.hypotheses.iter().enumerate() {
            let is_alike = |other: &&Hypothesis| other.claimed == first.claimed;
            if self.hypotheses[..place].iter().any(|other| is_alike(&other)) {
                continue;
            }
            // The weight of any one set of so many wolves among the undrawn, before the reports.
            let mut each_set = ByWolves::default();
            for alike in self.hypotheses[place..].iter().filter(is_alike) {
                let wolves = usize::from(alike.left(Card::Wolf));
                each_set[wolves] += alike.weight / CHOOSE[undrawn.count_ones() as usize][wolves];
            }
            let fit = |seat: usize| {
                [false, true]
                    .map(|is_wolf| self.table.reports_on(first, 1 << seat, is_wolf, public))
            };
            let with = |mut sets: ByWolves, [human, wolf]: [f64; 2]| {
                for wolves in (1..=most).rev() {
                    sets[wolves] = human * sets[wolves] + wolf * sets[wolves - 1];
                }
                sets[0] *= human;
                sets
            };
            // `sets` takes in the reported players one by one, and `rest` has the worth of the others.
            rest.clear();
            rest.resize(reported.count_ones() as usize + 1, each_set);
            for (later, seat) in
                each(reported.reverse_bits()).map(|seat| SEATS - 1 - seat).enumerate()
            {
                let [human, wolf] = fit(seat);
                for wolves in 0..=most {
                    let more = if wolves < most { rest[later][wolves + 1] } else { 0.0 };
                    rest[later + 1][wolves] = human * rest[later][wolves] + wolf * more;
                }
            }
            let count = reported.count_ones() as usize;
            let worth = |sets: &ByWolves, rest: &[f64]| {
                sets[..=most].iter().zip(rest).map(|(sets, worth)| sets * worth).sum::<f64>()
            };
            let mut sets = CHOOSE[plain.count_ones() as usize];
            let all = worth(&sets, &rest[count]);
            if let Some(others) = (plain.count_ones() as usize).checked_sub(1) {
                of_plain += worth(&CHOOSE[others], &rest[count][1..=most]);
            }
            for (earlier, seat) in each(reported).enumerate() {
                let fit = fit(seat);
                chances[seat] += fit[1] * worth(&sets, &rest[count - 1 - earlier][1..=most]);
                sets = with(sets, fit);
            }
            each(first.claiming_wolves(public) & public.living)
                .for_each(|seat| chances[seat] += all);
            total += all;
        }
        each(plain).for_each(|seat| chances[seat] = of_plain);
        each(public.living).for_each(|seat| chances[seat] /= total);
        chances
    }
}

/// How likely each thing is that the village can see.
impl Table {
    fn goes_on(&self, hypothesis: &Hypothesis, public: &Public, living: Seats) -> bool {
        let wolves = hypothesis.wolves(public, living);
        wolves > 0 && !self.rules.wolves_win.holds(wolves, living.count_ones() - wolves)
    }

    /// Of all that the claimants have said of one player.
    fn reports_on(
        &self,
        hypothesis: &Hypothesis,
        seat: Seats,
        is_wolf: bool,
        public: &Public,
    ) -> f64 {
        let said = |claim: usize| {
            let accuses = f64::from(self.lies.accusation(hypothesis.claimed[claim], is_wolf))
                / f64::from(QUARTERS);
            match public.claims[claim] {
                claim if claim.accused & seat != 0 => accuses,
                claim if claim.cleared & seat != 0 => 1.0 - accuses,
                _ => 1.0,
            }
        };
        said(0) * said(1)
    }

    /// Each card that a dead player may have had, with the hypothesis that follows. Nobody has none.
    fn cards_of(
        &self,
        before: Hypothesis,
        seat: Seats,
        public: &Public,
    ) -> impl Iterator<Item = (Card, Hypothesis)> {
        let claimed = (0..2)
            .find(|&claim| public.claims[claim].seat & seat != 0)
            .map(|claim| before.claimed[claim]);
        let known = claimed.or((public.innocent & seat != 0).then_some(Card::Trusted));
        let hidden = if known.is_none() && seat != 0 { Card::VARIANTS } else { &[] };
        let drawn =
            hidden.iter().filter(move |&&card| before.left(card) > 0).filter_map(move |&card| {
                Some((
                    card,
                    before.draw(card)?.weighed(self.reports_on(
                        &before,
                        seat,
                        card == Card::Wolf,
                        public,
                    ))?,
                ))
            });
        known.map(|card| (card, before)).into_iter().chain(drawn)
    }

    /// That no knight guards a victim.
    fn unguarded(
        &self,
        hypothesis: &Hypothesis,
        victim: Seats,
        is_knight: bool,
        night: &Public,
    ) -> f64 {
        let knights = hypothesis.left(Card::Knight) - u8::from(is_knight);
        let odds = match night.wards(self.rules.guard) {
            0 => night.living.count_ones() - 1,
            wards if wards & victim != 0 => wards.count_ones(),
            _ => return 1.0,
        };
        (0..knights).map(|_| 1.0 - 1.0 / f64::from(odds)).product()
    }

    fn humans(&self, hypothesis: &Hypothesis, News { at_nightfall, now, .. }: &News) -> f64 {
        f64::from(at_nightfall.living.count_ones() - hypothesis.wolves(now, at_nightfall.living))
    }

    fn death(&self, hypothesis: &Hypothesis, card: Card, news: &News) -> f64 {
        let night = &news.at_nightfall;
        let attacked = match night.prey(self.rules.hunt, hypothesis.claiming_wolves(night)) {
            0 => 1.0 / self.humans(hypothesis, news),
            prey => f64::from(prey & news.killed != 0) / f64::from(prey.count_ones()),
        };
        attacked * self.unguarded(hypothesis, news.killed, card == Card::Knight, night)
    }

    fn quiet_night(&self, hypothesis: &Hypothesis, news: &News) -> f64 {
        let (night, knights) = (&news.at_nightfall, f64::from(hypothesis.left(Card::Knight)));
        let (wolves, humans) = (hypothesis.claiming_wolves(night), self.humans(hypothesis, news));
        let saved = |victim: Seats, is_knight: bool| {
            1.0 - self.unguarded(hypothesis, victim, is_knight, night)
        };
        let among = |seats: Seats| each(seats).map(|seat| saved(1 << seat, false)).sum::<f64>();
        match (night.prey(self.rules.hunt, wolves), night.wards(self.rules.guard)) {
            _ if knights == 0.0 => 0.0,
            (0, 0) => (knights * saved(0, true) + (humans - knights) * saved(0, false)) / humans,
            (0, wards) => among(wards & !wolves) / humans,
            (prey, _) => among(prey) / f64::from(prey.count_ones()),
        }
    }

    /// Weighs in that the game goes on, who has come forward, and the new reports on those who have.
    fn at_dawn(
        &self,
        mut hypothesis: Hypothesis,
        news: &News,
        is_first: bool,
    ) -> Option<Hypothesis> {
        let mut fresh = news.now;
        self.goes_on(&hypothesis, &fresh, fresh.living).then_some(())?;
        for (claim, old) in fresh.claims.iter_mut().zip(news.at_nightfall.claims) {
            (claim.accused, claim.cleared) =
                (claim.accused & !old.accused, claim.cleared & !old.cleared);
        }
        let wolves = hypothesis.claiming_wolves(&fresh);
        let known = (fresh.claimants() | fresh.innocent) & (fresh.accused() | fresh.cleared());
        let reports = each(known)
            .map(|seat| self.reports_on(&hypothesis, 1 << seat, wolves >> seat & 1 == 1, &fresh));
        let mut likelihood: f64 = reports.product();
        if is_first {
            likelihood *= self.claims(&hypothesis, &fresh);
            // A madman who has kept silent is like any villager from now on.
            let silent = hypothesis.left(Card::Madman);
            hypothesis.urn.remove(Card::Madman, silent);
            hypothesis.urn.add(Card::Villager, silent);
        }
        hypothesis.weighed(likelihood)
    }

    /// That just these have come forward.
    fn claims(&self, hypothesis: &Hypothesis, public: &Public) -> f64 {
        let [nobody, wolf, madman] =
            self.lies.plans(self.cards[Card::Madman as usize]).map(f64::from);
        let madmen = f64::from(hypothesis.left(Card::Madman));
        let mut liars =
            hypothesis.claimed.into_iter().filter(|card| matches!(card, Card::Wolf | Card::Madman));
        match (liars.next(), liars.next()) {
            _ if hypothesis.left(Card::Seer) + hypothesis.left(Card::Medium) > 0 => 0.0,
            (None, _) => nobody + if madmen == 0.0 { madman } else { 0.0 },
            (Some(Card::Wolf), None) => wolf / f64::from(hypothesis.wolves(public, public.living)),
            (Some(_), None) => madman / (madmen + 1.0),
            (Some(_), Some(_)) => 0.0,
        }
    }
}
