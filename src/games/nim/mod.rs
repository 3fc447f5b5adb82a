//! Nim with one heap: take stones by turns, in amounts that the rules allow.

mod heap;
mod rules;
mod solve;
mod takes;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_traits::ToPrimitive;

use self::rules::Heap;
use self::solve::Solve;
use self::takes::Takes;
use crate::duel::solve::Knowledge;
use crate::duel::{self, BUDGET, players};
use crate::game::{Game, Method, Nature, Outline, Parameter, Settings, Work};
use crate::input::Problem;

/// Games are played only where the heap times the number of takes is at most this.
const MAX_PLAYED_MOVES: u64 = 100_000_000;
const MAX_PLAYED_HEAP: u32 = 1_000_000;

const STONES: Parameter<Arc<str>> =
    Parameter::huge("stones", 21, "the heap: a number, or text such as \"100!\" or \"2^64 + 1\"")
        .also_spelt("position");
const MAX_PRIME_FACTORS: Parameter<usize> = Parameter::whole(
    "max_prime_factors",
    0..=10_000,
    None,
    "allow any take with at most this many distinct prime factors",
);
const TAKE: Parameter<Vec<i64>> = Parameter::wholes(
    "take",
    1..=1_000_000,
    &[1, 2, 3],
    "the numbers of stones that a turn may take",
)
.unless("max_prime_factors");
const MISERE: Parameter<bool> =
    Parameter::flag("misere", false, "whoever cannot move wins").also_spelt("misère");

pub struct Nim;

impl Game for Nim {
    fn outline(&self) -> Outline {
        let parameters =
            [STONES.declare(), MAX_PRIME_FACTORS.declare(), TAKE.declare(), MISERE.declare()];
        duel::outline(
            "nim",
            "Nim with one heap: take stones by turns, and whoever cannot move loses.",
            parameters,
        )
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let stones = heap::read(&settings.get(&STONES))
            .map_err(|problem| settings.blame(&STONES, problem))?;
        let listed =
            || Takes::Listed(settings.get(&TAKE).into_iter().map(|take| take as u32).collect());
        let (takes, misere) = (
            settings.optional(&MAX_PRIME_FACTORS).map_or_else(listed, Takes::FewPrimes),
            settings.get(&MISERE),
        );
        if method == Method::Solve {
            return Ok(Work::Compute(Box::new(Solve {
                stones,
                takes,
                misere,
                budget: settings.get(&BUDGET),
            })));
        }
        let heap = stones
            .to_u32()
            .filter(|&stones| stones <= MAX_PLAYED_HEAP)
            .map(|stones| Heap::new(stones, &takes, misere));
        let heap = heap.filter(|heap| heap.size() <= MAX_PLAYED_MOVES).ok_or_else(|| {
            let problem =
                Problem::new(format!("`stones` is too large for the method `{}`", method.name()));
            settings.blame(
                &STONES,
                problem.help("use `method = \"solve\"`, which takes any heap, or a smaller one"),
            )
        })?;
        duel::prepare_with(
            Arc::new(Knowledge::new(heap, Some(rules::theory))),
            method,
            settings,
            &players::usual,
        )
    }

    fn nature(&self, _: &Settings<'_>) -> Option<Nature> {
        Some(Nature::DUEL)
    }
}
