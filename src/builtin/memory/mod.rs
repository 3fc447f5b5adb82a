//! The sequences of a memory game: how often they repeat, and how well they can be foreseen.
//!
//! Besides the three games, this module exports only what `playlab infer` needs.

mod course;
mod exact;
mod generator;
mod infer;
mod observer;
mod simulate;
mod sorting;
#[cfg(test)]
mod tests;

pub use self::course::MemoryCourse;
use self::exact::Exact;
use self::generator::Generator;
pub use self::generator::MAX_SYMBOLS;
pub use self::infer::{Alphabet, Evidence, MemoryInference, Observed, weigh};
use self::simulate::Simulation;
use crate::game::{
    Board, Definition, Game, Method, Metric, Parameter, Scale, Scene, Settings, Tone, Work,
};
use crate::input::Problem;

/// A tone or a colour, numbered from 0.
type Symbol = u16;

const LENGTH: Parameter<usize> =
    Parameter::whole("length", 1..=1_000_000, Some(8), "symbols in a sequence");
/// The exact method's fractions have digits in proportion to the length.
const MAX_EXACT_LENGTH: usize = 5000;

const METRICS: [Metric; 7] = [
    Metric::new("has_repeat", Scale::Rate, "two neighbours are equal")
        .titled("sequences with a repeat"),
    Metric::new("has_triple", Scale::Rate, "three neighbours are equal")
        .titled("sequences with a triple"),
    Metric::new("triple_windows", Scale::Whole, "places where three neighbours are equal")
        .titled("triples"),
    Metric::new("longest_run", Scale::Whole, "the longest run of one symbol"),
    Metric::new(
        "entropy_bits",
        Scale::Real,
        "the information in the whole sequence; in a trial, its surprisal",
    )
    .titled("bits of information"),
    Metric::new(
        "guess_rate",
        Scale::Real,
        "the share of symbols foreseen by the best guesser who knows the generator",
    )
    .titled("share of symbols foreseen"),
    Metric::new(
        "in_place",
        Scale::Real,
        "the share of symbols that stand where 1, 2, 3, … over and over would put them",
    )
    .titled("share of symbols left in place"),
];

pub struct Memory;

impl Game for Memory {
    fn definition(&self) -> Definition {
        let about = "The sequences of a memory game: how often they repeat, and how well they can be foreseen.";

        Definition::new("memory", about, [Method::Simulate, Method::Exact], METRICS)
            .fields([LENGTH.field()])
            .fields(generator::parameters())
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let (generator, length) = (Generator::read(settings)?, settings.get(&LENGTH));
        match method {
            Method::Exact if length > MAX_EXACT_LENGTH => {
                let problem = Problem::new(format!(
                    "the exact method takes a `length` of at most {MAX_EXACT_LENGTH}"
                ));
                Err(settings.blame(&LENGTH, problem.help("take a shorter one, or simulate it")))
            }
            Method::Exact => Ok(Work::Compute(Box::new(Exact { generator, length }))),
            _ => Ok(Work::Sample(Box::new(Simulation { generator, length }))),
        }
    }
}

/// A sequence as people count, from 1.
fn spell(sequence: &[Symbol]) -> String {
    sequence.iter().map(|symbol| (symbol + 1).to_string()).collect::<Vec<_>>().join(" ")
}

/// The end of a sequence as a row of tiles, with the last in this tone.
fn scene(sequence: &[Symbol], last: Tone) -> Option<Scene> {
    const MAX_SHOWN: usize = 15;
    let shown = &sequence[sequence.len().saturating_sub(MAX_SHOWN)..];
    let tile = |(place, symbol): (usize, &Symbol)| {
        ((symbol + 1).to_string(), if place == shown.len() { last } else { Tone::Light })
    };
    let title =
        if shown.len() < sequence.len() { format!("the last {MAX_SHOWN}") } else { String::new() };
    Some(Scene::new([Board::row(title, (1..).zip(shown).map(tile))]))
}
