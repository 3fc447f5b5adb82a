use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use strum::VariantArray;

use super::*;
use crate::game::{Columns, Monitor, Quantity, Sampler};

/// The game again, with a record for each player and every draw spelt out.
#[derive(Clone)]
struct Plain {
    players: Vec<Person>,
    revealed: bool,
    rules: HouseRules,
}

#[derive(Clone, Copy)]
struct Person {
    role: char,
    seen: bool,
    known: bool,
}

type Odds = [f64; 2];

fn mean(outcomes: impl Iterator<Item = Odds>) -> Odds {
    let all = outcomes.collect_vec();
    [0, 1].map(|index| all.iter().map(|odds| odds[index]).sum::<f64>() / all.len() as f64)
}

impl Plain {
    fn who(&self, test: impl Fn(&Person) -> bool) -> Vec<usize> {
        self.players.iter().positions(test).collect()
    }

    fn without(&self, victim: usize) -> Self {
        let mut next = self.clone();
        next.players.remove(victim);
        next
    }

    fn or_end(&self, go_on: fn(&Self) -> Odds) -> Odds {
        let (wolves, others) =
            (self.who(|p| p.role == 'w').len(), self.who(|p| p.role != 'w').len());
        match self.rules.wolves_win {
            _ if wolves == 0 => [1.0, 0.0],
            WolvesWin::Parity if wolves >= others => [0.0, 0.0],
            WolvesWin::Majority if wolves > others => [0.0, 0.0],
            _ => go_on(self),
        }
    }

    fn day(&self) -> Odds {
        let named = self.who(|p| p.role == 'w' && p.known);
        let suspects = if named.is_empty() { self.who(|p| !p.known) } else { named };
        let [wins, days] =
            mean(suspects.into_iter().map(|victim| self.without(victim).or_end(Self::check)));
        [wins, days + 1.0]
    }

    fn check(&self) -> Odds {
        if self.who(|p| p.role == 's').is_empty() {
            return self.attack();
        }
        if self.who(|p| p.role != 's' && !p.seen && !p.known).is_empty() {
            return self.attack();
        }
        mean(self.who(|p| p.role != 's' && !p.seen && !p.known).into_iter().map(|checked| {
            let mut next = self.clone();
            next.players[checked].seen = true;
            next.attack()
        }))
    }

    fn attack(&self) -> Odds {
        let seer = self.who(|p| self.rules.hunt == Hunt::Seer && p.role == 's' && p.known);
        let trusted = self.who(|p| self.rules.hunt != Hunt::Anyone && p.role != 'w' && p.known);
        let targets = [seer, trusted, self.who(|p| p.role != 'w')]
            .into_iter()
            .find(|targets| !targets.is_empty())
            .unwrap();
        mean(targets.into_iter().map(|victim| {
            let choices = self
                .who(|p| p.role == 'k')
                .into_iter()
                .map(|knight| (0..self.players.len()).filter(move |&ward| ward != knight));
            let guarded = mean(
                choices
                    .multi_cartesian_product()
                    .map(|wards| [wards.contains(&victim).into(), 0.0]),
            )[0];
            let (saved, killed) = (
                if guarded > 0.0 { self.clone().dawn() } else { [0.0; 2] },
                self.without(victim).dawn(),
            );
            [0, 1].map(|index| guarded * saved[index] + (1.0 - guarded) * killed[index])
        }))
    }

    fn dawn(mut self) -> Odds {
        let has_wolf = !self.who(|p| p.role == 'w' && p.seen).is_empty();
        let must_speak = self.revealed
            || self.rules.seer == Seer::AtOnce
            || (has_wolf && self.rules.seer == Seer::OnWolf);
        let silent = || self.or_end(Self::day);
        if self.who(|p| p.role == 's').is_empty() || !(must_speak || self.rules.seer == Seer::Best)
        {
            return silent();
        }
        let silent = (!must_speak).then(silent);
        self.revealed = true;
        self.players.iter_mut().for_each(|p| p.known |= p.seen || p.role == 's');
        let spoken = self.or_end(Self::day);
        silent.filter(|silent| silent[0] > spoken[0] + 1e-12).unwrap_or(spoken)
    }
}

pub fn standard(wolves_win: WolvesWin, hunt: Hunt, seer: Seer) -> HouseRules {
    HouseRules {
        wolves_win,
        hunt,
        seer,
        departures: Departures::default(),
        starts: FirstPhase::Day,
        guard: Guard::Anyone,
        timing: None,
    }
}

pub fn village(roles: &str) -> Village {
    let kinds = [
        ('w', Role::Wolf),
        ('v', Role::Villager),
        ('k', Role::Knight),
        ('t', Role::Trusted),
        ('s', Role::Seer),
    ];
    Village::new(kinds.map(|(letter, role)| (role, roles.matches(letter).count() as u32)))
}

fn floats(quantities: Option<[Quantity; 2]>) -> Odds {
    quantities.unwrap().map(|quantity| quantity.to_f64())
}

#[test]
fn the_exact_method_agrees_with_playing_out_every_game() {
    let tables = [
        "wvv", "wkk", "wtt", "wwvvk", "wwvvkt", "wvvkkt", "wsvv", "wwsvvk", "wwsvkt", "wsvkk",
        "wwsvvvt",
    ];
    for (roles, &wolves_win, &hunt, &seer) in
        iproduct!(tables, WolvesWin::VARIANTS, Hunt::VARIANTS, Seer::VARIANTS)
    {
        if roles.contains('s') == (seer == Seer::None) {
            continue;
        }
        let mut rules = standard(wolves_win, hunt, seer);
        rules.timing = (seer == Seer::Best).then(|| timing::plan_lazily(&rules, village(roles)));
        let players =
            roles.chars().map(|role| Person { role, seen: false, known: role == 't' }).collect();
        let (expected, exact) = (
            Plain { players, revealed: false, rules: rules.clone() }.day(),
            Exact { rules: rules.clone(), village: village(roles) },
        );
        for found in
            [floats(exact.flow::<BigUint>(Monitor::NONE)), floats(exact.flow::<f64>(Monitor::NONE))]
        {
            assert!(
                (0..2).all(|index| (found[index] - expected[index]).abs() < 1e-12),
                "{roles} {rules:?}: {found:?}, not {expected:?}"
            );
        }
    }
}

#[test]
fn the_published_table_has_its_known_fractions() {
    let mut rules = standard(WolvesWin::Parity, Hunt::Anyone, Seer::None);
    let wins = |rules| {
        Exact { rules, village: village("wwwkvvvvvvvvv") }.flow::<BigUint>(Monitor::NONE).unwrap()
            [0]
        .clone()
    };
    assert_eq!(
        wins(rules.clone()),
        Quantity::ratio(1_095_217_621_987_048_998_677u128, 5_480_808_502_321_152_000_000u128)
    );
    rules.departures = Departures { lynch: true, guard: true, ending: true };
    let expected =
        "143013073165499711980795591424700994021/551685249570538645145486622720000000000";
    assert_eq!(wins(rules), Quantity::Exact(expected.parse().unwrap()));
}

/// A lone wolf has to survive a lynch among n, n − 2, … players.
#[test]
fn a_lone_wolf_among_ten_thousand_follows_the_product_formula() {
    let survives: f64 = (2..=10_000).step_by(2).map(|n| 1.0 - 1.0 / f64::from(n)).product();
    let exact = Exact {
        rules: standard(WolvesWin::Majority, Hunt::Anyone, Seer::None),
        village: Village::new([(Role::Wolf, 1), (Role::Villager, 9999)]),
    };
    assert!((floats(exact.flow::<f64>(Monitor::NONE))[0] - (1.0 - survives)).abs() < 1e-11);
}

#[test]
fn sampling_agrees_with_the_exact_method() {
    let script = |wolves_win| HouseRules {
        departures: Departures { lynch: true, guard: true, ending: true },
        ..standard(wolves_win, Hunt::Anyone, Seer::None)
    };
    let seer = standard(WolvesWin::Parity, Hunt::Seer, Seer::OnWolf);
    for (roles, rules) in [
        ("wwwkkstvvvvvv", seer),
        ("wwkvv", script(WolvesWin::Parity)),
        ("wk", script(WolvesWin::Majority)),
        ("wwkv", script(WolvesWin::Majority)),
    ] {
        let (village, mut rows) = (village(roles), Columns::new(2, 0));
        Simulation { rules: rules.clone(), village }
            .sample(5, 0..200_000, &mut rows, Monitor::NONE)
            .unwrap();
        for (metric, expected) in
            floats(Exact { rules, village }.flow::<f64>(Monitor::NONE)).into_iter().enumerate()
        {
            crate::testing::assert_mean(rows.column(metric), expected, roles);
        }
    }
}

#[test]
fn a_table_whose_fractions_would_take_minutes_gives_them_up_early() {
    let roles = [
        (Role::Wolf, 20),
        (Role::Knight, 20),
        (Role::Trusted, 20),
        (Role::Seer, 1),
        (Role::Villager, 39),
    ];
    let rules = standard(WolvesWin::Parity, Hunt::Anyone, Seer::OnWolf);
    assert!(Exact { rules, village: Village::new(roles) }.flow::<BigUint>(Monitor::NONE).is_none());
}
