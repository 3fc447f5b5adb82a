//! Each player's chance of being a wolf, by Bayes's rule, from public knowledge alone.

use super::public::{News, Public, each};
use super::world::{Hypothesis, World};
use super::{MAX_PLAYERS, Scenario};
use crate::builtin::werewolf::village::Card;

const SEATS: usize = MAX_PLAYERS as usize;
/// An array indexed by a number of wolves, who are at most half of the players.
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

pub struct Belief<'a> {
    scenario: &'a Scenario,
    /// The worlds that are still possible. Empty only until the first morning, since the true world
    /// is never ruled out.
    worlds: Vec<World>,
    /// `spare` and `rest` are scratch space, kept to save allocations.
    spare: Vec<Hypothesis>,
    rest: Vec<ByWolves>,
}

impl<'a> Belief<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self {
            scenario,
            worlds: Vec::new(),
            spare: Vec::new(),
            rest: vec![ByWolves::default(); SEATS + 1],
        }
    }

    /// Forgets the last game.
    pub fn begin(&mut self) {
        self.worlds.clear();
    }

    pub fn hear(&mut self, news: &News) {
        let is_first = self.worlds.is_empty();
        if is_first {
            self.worlds.extend(World::all(self.scenario, news));
        }
        self.worlds.retain_mut(|world| {
            world.hear(self.scenario, news, is_first, &mut self.spare);
            !world.hypotheses.is_empty()
        });
    }

    /// Each seat's chance of being a wolf, which is 0 for the dead.
    pub fn chances(&mut self, public: &Public) -> [f64; SEATS] {
        let rest = &mut self.rest;
        let undrawn = public.living & !public.innocent & !public.claimants();
        let reported = undrawn & (public.accused() | public.cleared());
        let (plain, most) =
            (undrawn & !reported, usize::from(self.scenario.cards[Card::Wolf as usize]));
        let [undrawn_count, count, plain_count] =
            [undrawn, reported, plain].map(|seats| seats.count_ones() as usize);
        let (mut chances, mut total, mut of_plain) = ([0.0; SEATS], 0.0, 0.0);
        if self.worlds.is_empty() {
            (of_plain, total) = (most as f64, plain_count as f64);
        }
        for world in &self.worlds {
            // The weight of any one set of so many wolves among the undrawn, before the reports.
            rest[0] = ByWolves::default();
            for hypothesis in &world.hypotheses {
                let wolves = usize::from(hypothesis.left(Card::Wolf));
                rest[0][wolves] += hypothesis.weight / CHOOSE[undrawn_count][wolves];
            }
            let fit = |seat: usize| world.reports_on(1 << seat, public);
            // `sets` takes in the reported players one by one, and `rest` has the worth of the others.
            for (later, seat) in
                each(reported.reverse_bits()).map(|seat| SEATS - 1 - seat).enumerate()
            {
                let [human, wolf] = fit(seat);
                for wolves in 0..=most {
                    let more = if wolves < most { rest[later][wolves + 1] } else { 0.0 };
                    rest[later + 1][wolves] = human * rest[later][wolves] + wolf * more;
                }
            }
            let worth = |sets: &ByWolves, rest: &[f64]| {
                sets[..=most].iter().zip(rest).map(|(sets, worth)| sets * worth).sum::<f64>()
            };
            let mut sets = CHOOSE[plain_count];
            let all = worth(&sets, &rest[count]);
            if let Some(others) = plain_count.checked_sub(1) {
                of_plain += worth(&CHOOSE[others], &rest[count][1..=most]);
            }
            for (earlier, seat) in each(reported).enumerate() {
                let [human, wolf] = fit(seat);
                chances[seat] += wolf * worth(&sets, &rest[count - 1 - earlier][1..=most]);
                for wolves in (1..=most).rev() {
                    sets[wolves] = human * sets[wolves] + wolf * sets[wolves - 1];
                }
                sets[0] *= human;
            }
            each(world.claiming_wolves & public.living).for_each(|seat| chances[seat] += all);
            total += all;
        }
        each(plain).for_each(|seat| chances[seat] = of_plain);
        each(public.living).for_each(|seat| chances[seat] /= total);
        chances
    }
}
