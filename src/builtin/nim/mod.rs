//! Nim with one heap: take stones by turns, in amounts that the rules allow.

mod pattern;
mod rules;
mod solve;
mod stones;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::rules::{Heap, Takes};
use self::solve::Solve;
use crate::duel::solve::SharedGame;
use crate::duel::{self, BUDGET, players};
use crate::game::{Definition, Game, Method, Nature, Parameter, Settings, Work};
use crate::input::Problem;

const STONES: Parameter<Arc<str>> = Parameter::whole_or_text(
    "stones",
    21,
    "the heap: a number, or text such as \"100!\" or \"2^64 + 1\"",
)
.counting("stone")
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
    "the numbers of stones that a move may take",
)
.unless("max_prime_factors");
const MISERE: Parameter<bool> = Parameter::flag("misere", false, "whoever cannot move wins")
    .titled("misère")
    .also_spelt("misère");

pub struct Nim;

impl Game for Nim {
    fn definition(&self) -> Definition {
        let parameters = [STONES.field(), MAX_PRIME_FACTORS.field(), TAKE.field(), MISERE.field()];
        duel::definition(
            "nim",
            "Nim with one heap: take stones by turns, and whoever cannot move loses.",
            parameters,
        )
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let text = settings.get(&STONES);
        let stones = settings
            .once(&text, || stones::read(&text))
            .map_err(|problem| settings.blame(&STONES, problem))?;
        let takes = match settings.optional(&MAX_PRIME_FACTORS) {
            Some(most) => Takes::FewPrimes(most),
            None => {
                Takes::Listed(settings.get(&TAKE).into_iter().map(|take| take as u32).collect())
            }
        };
        let misere = settings.get(&MISERE);
        if method == Method::Solve {
            let budget = settings.get(&BUDGET);
            return Ok(Work::Compute(Box::new(Solve { stones, takes, misere, budget })));
        }
        let Some(heap) = Heap::if_small(&stones, &takes, misere) else {
            let fault = format!("`stones` is too large for the method `{}`", method.name());
            let cure = "use `method = \"solve\"`, which takes any heap, or a smaller one";
            return Err(settings.blame(&STONES, Problem::new(fault).help(cure)));
        };
        let game = SharedGame::new(heap, Some(rules::theory));
        duel::prepare_with(game, method, settings, players::usual)
    }

    fn nature(&self, _: &Settings<'_>) -> Option<Nature> {
        Some(Nature::DUEL)
    }
}
