use std::collections::HashMap;

use itertools::{Itertools, iproduct};
use strum::VariantArray;

use super::belief::Belief;
use super::playthrough::{Deal, Event, Playthrough};
use super::public::{News, each};
use super::*;
use crate::builtin::werewolf::exact::{Exact, PathDice, Paths};
use crate::builtin::werewolf::rules::{FirstPhase, Guard, Hunt, Seer, WolvesWin};
use crate::builtin::werewolf::tests::{standard, village};
use crate::game::{Columns, Computation, Monitor, Sampler};
use crate::random::Trial;

/// In the order of [`Card`], with `x` for a madman.
const LETTERS: &str = "wskmxvt";

fn scenario(
    cards: &str,
    village: VillageStyle,
    lies: Lies,
    (hunt, guard, starts): (Hunt, Guard, FirstPhase),
) -> Scenario {
    let counts = LETTERS.chars().map(|letter| cards.matches(letter).count() as u8);
    let rules = HouseRules { guard, starts, ..standard(WolvesWin::Majority, hunt, Seer::AtOnce) };
    Scenario { cards: counts.collect_array().unwrap(), rules, village, lies }
}

const PLAIN: (Hunt, Guard, FirstPhase) = (Hunt::Anyone, Guard::Anyone, FirstPhase::Day);
const HUNTED: (Hunt, Guard, FirstPhase) = (Hunt::Seer, Guard::Seer, FirstPhase::Night);

/// Plays every deal in every way, and counts who was a wolf after each public history. That a
/// history always gives one belief also shows that the village uses nothing else.
#[test]
fn beliefs_are_the_frequencies_over_all_games_with_the_same_history() {
    for (cards, lies, terms) in [
        ("wwsvv", Lies::Accuser, PLAIN),
        ("wwskv", Lies::Wolf, HUNTED),
        ("wskxv", Lies::Mixed, (Hunt::Anyone, Guard::Seer, FirstPhase::Night)),
        ("wsxxk", Lies::Madman, (Hunt::Trusted, Guard::Anyone, FirstPhase::Day)),
        ("wwsmt", Lies::Mixed, HUNTED),
        ("wwsmkk", Lies::None, PLAIN),
        ("wwsmvv", Lies::Mixed, (Hunt::Seer, Guard::Anyone, FirstPhase::Day)),
    ] {
        let scenario = scenario(cards, VillageStyle::Bayes, lies, terms);
        let mut by_history = HashMap::<(u32, Vec<News>), (Vec<f64>, Vec<f64>, _)>::new();
        for deal in scenario.pack().into_iter().permutations(cards.len()).map(Deal::new).unique() {
            let (mut paths, mut belief) = (Paths::default(), Belief::new(&scenario));
            loop {
                let (mut dice, mut history, mut moments) =
                    (PathDice::<f64>::new(&mut paths), Vec::new(), Vec::new());
                Playthrough::new(&scenario, deal, &mut belief, &mut dice).play(&mut |event| {
                    match event {
                        Event::Morning(news) => history.push(*news),
                        Event::Lynched(_, public, chances) => moments.push((
                            (public.innocent, history.clone()),
                            public.living,
                            chances.unwrap().to_vec(),
                        )),
                    }
                });
                let chance = dice.chance.numerator / dice.chance.denominator;
                for (key, living, believed) in moments {
                    let (known, wolves, total) = by_history.entry(key).or_insert((
                        believed.clone(),
                        vec![0.0; believed.len()],
                        0.0,
                    ));
                    assert_eq!(*known, believed);
                    each(deal.with(Card::Wolf) & living).for_each(|seat| wolves[seat] += chance);
                    *total += chance;
                }
                if !paths.advance() {
                    break;
                }
            }
        }
        assert!(by_history.len() > 100);
        for (history, (believed, wolves, total)) in by_history {
            let is_right = believed
                .iter()
                .zip(&wolves)
                .all(|(believed, wolves)| (believed - wolves / total).abs() < 1e-9);
            assert!(is_right, "{cards}: {history:?}: {believed:?}, not {wolves:?} / {total}");
        }
    }
}

#[test]
fn those_given_seventy_percent_are_wolves_seventy_percent_of_the_time() {
    for terms in [PLAIN, HUNTED] {
        let scenario = scenario("wwwskmxvvvvvv", VillageStyle::Bayes, Lies::Mixed, terms);
        let mut belief = Belief::new(&scenario);
        // By tenth, the first such player of each game: how far the truth was from the belief.
        let mut errors = vec![Vec::new(); 11];
        for number in 0..60_000 {
            let (deal, mut dice) = scenario.deal(Trial { seed: 1, number }, &mut scenario.pack());
            let mut found = [None; 11];
            Playthrough::new(&scenario, deal, &mut belief, &mut dice).play(&mut |event| {
                let Event::Lynched(_, public, Some(chances)) = event else { return };
                for seat in each(public.living) {
                    found[(10.0 * chances[seat]).round() as usize].get_or_insert(
                        f64::from(deal.with(Card::Wolf) >> seat & 1) - chances[seat],
                    );
                }
            });
            errors.iter_mut().zip(found).for_each(|(errors, error)| errors.extend(error));
        }
        assert!(errors[7].len() > 2000);
        (1..10).for_each(|tenth| {
            crate::testing::assert_mean(&errors[tenth], 0.0, &format!("{tenth}0%"))
        });
    }
}

#[test]
fn with_no_lies_a_trusting_village_is_the_model_of_counts() {
    for (cards, &guard, &starts) in
        iproduct!(["wwskvvv", "wskkvt"], Guard::VARIANTS, FirstPhase::VARIANTS)
    {
        let scenario =
            scenario(cards, VillageStyle::Trusting, Lies::None, (Hunt::Anyone, guard, starts));
        let counted = Exact { rules: scenario.rules.clone(), village: village(cards) }
            .flow::<f64>(Monitor::NONE)
            .unwrap();
        let seated = scenario.compute(Monitor::NONE).unwrap();
        assert!(
            (0..2).all(|metric| (seated.quantity(metric).unwrap().to_f64()
                - counted[metric].to_f64())
            .abs()
                < 1e-11),
            "{scenario:?}"
        );
    }
}

#[test]
fn sampling_agrees_with_the_exact_method() {
    for (&village, &lies) in iproduct!(VillageStyle::VARIANTS, Lies::VARIANTS) {
        let (scenario, mut rows) = (scenario("wwskxv", village, lies, HUNTED), Columns::new(2, 0));
        scenario.sample(3, 0..20_000, &mut rows, Monitor::NONE).unwrap();
        crate::testing::assert_mean(
            rows.column(0),
            scenario.compute(Monitor::NONE).unwrap().quantity(0).unwrap().to_f64(),
            &format!("{village:?} {lies:?}"),
        );
    }
}
