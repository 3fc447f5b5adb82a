//! Which generator made some sequences.

mod game;
mod line;
mod observed;
mod split;

use itertools::izip;

pub use self::game::MemoryInference;
pub use self::observed::{Alphabet, Observations};
use super::generator::{DrawRule, Generator, GeneratorKind};
use super::observer::Observer;

/// The sorted bag is left out: its odds depend on the symbols' order in the program.
const CANDIDATES: [GeneratorKind; 4] =
    [GeneratorKind::Plain, GeneratorKind::NoRepeat, GeneratorKind::LimitRun, GeneratorKind::Bag];

type PerCandidate<T> = [T; CANDIDATES.len()];

fn candidates(symbols: usize, max_run: usize) -> PerCandidate<Generator> {
    CANDIDATES.map(|name| Generator::fair(name, symbols, max_run))
}

/// The posteriors, from each candidate's surprisal and equal priors. `plain` can make any sequence,
/// so at least one surprisal is finite.
fn posteriors(bits: PerCandidate<f64>) -> PerCandidate<f64> {
    let least = bits.into_iter().fold(f64::INFINITY, f64::min);
    let odds = bits.map(|bits| libm::exp2(least - bits));
    odds.map(|one| one / odds.iter().sum::<f64>())
}

/// What the data say of one generator.
pub struct Assessment {
    pub generator: &'static str,
    pub log10_likelihood: f64,
    pub posterior: f64,
    /// The first line that the generator cannot have made, and why.
    pub ruled_out: Option<(usize, String)>,
}

pub fn weigh(observed: &Observations, max_run: usize) -> Vec<Assessment> {
    let judged =
        candidates(observed.symbols, max_run).map(|generator| surprisal(observed, &generator));
    let bits = judged.each_ref().map(|judged| *judged.as_ref().unwrap_or(&f64::INFINITY));
    izip!(CANDIDATES, judged, bits, posteriors(bits))
        .map(|(name, judged, bits, posterior)| Assessment {
            generator: name.into(),
            log10_likelihood: -bits * std::f64::consts::LOG10_2,
            posterior,
            ruled_out: judged.err(),
        })
        .collect()
}

/// The information in all the sequences, or the first line that the generator cannot have made.
fn surprisal(observed: &Observations, generator: &Generator) -> Result<f64, (usize, String)> {
    let mut observer = Observer::new(generator);
    let mut bits = 0.0;
    for (line, sequence) in &observed.sequences {
        let mut steps = Vec::new();
        observer.follow(sequence, |_, foresight| steps.push(foresight.bits));
        if let Some(index) = steps.iter().position(|bits| bits.is_infinite()) {
            let name = &observed.names[usize::from(sequence[index])];
            let fault = match generator.rule {
                DrawRule::Runs(limit) => format!("makes a run of {}", limit + 1),
                _ => format!("has already come in this set of {}", generator.symbols),
            };
            return Err((*line, format!("`{name}` at place {} {fault}", index + 1)));
        }
        bits += steps.iter().sum::<f64>();
    }
    Ok(bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Source;

    #[test]
    fn likelihoods_are_the_products_worked_by_hand() {
        let observed =
            Observations::read(&Source::new("s", "# mine\n1234 \n\n43211"), &Alphabet::Size(4))
                .unwrap();
        let assessments = weigh(&observed, 2);
        let likelihoods = [1.0 / 262_144.0, 0.0, 1.0 / 262_144.0, 1.0 / (24.0 * 24.0 * 4.0)];
        for (found, expected) in assessments.iter().zip(likelihoods) {
            assert!((libm::exp10(found.log10_likelihood) - expected).abs() < 1e-15);
            assert!((found.posterior - expected / likelihoods.iter().sum::<f64>()).abs() < 1e-12);
        }
        assert_eq!(
            assessments[1].ruled_out,
            Some((4, "`1` at place 5 makes a run of 2".to_owned()))
        );
    }
}
