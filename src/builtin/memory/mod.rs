//! The sequences of a memory game: how often they repeat, and how well they can be foreseen.
//!
//! Besides the three games, this module exports only what `playlab infer` needs.

mod course;
mod exact;
mod generator;
mod infer;
mod metrics;
mod observer;
mod sequence;
mod simulate;
mod sorting;
#[cfg(test)]
mod tests;

pub use self::course::MemoryCourse;
use self::exact::Exact;
use self::generator::Generator;
pub use self::generator::MAX_SYMBOLS;
pub use self::infer::{Alphabet, Assessment, MemoryInference, Observations, weigh};
use self::metrics::METRICS;
use self::sequence::LENGTH;
use self::simulate::Simulation;
use crate::game::{Definition, Game, Method, Settings, Work};
use crate::input::Problem;

/// The exact method's fractions have digits in proportion to the length.
const MAX_EXACT_LENGTH: usize = 5000;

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
