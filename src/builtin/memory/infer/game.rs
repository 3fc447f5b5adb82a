//! How many sequences it takes to tell the generators apart.

use std::ops::Range;

use itertools::Itertools;

use super::{CANDIDATES, PerCandidate, candidates, posteriors};
use crate::builtin::memory::generator::{self, Generator, GeneratorKind, MAX_RUN};
use crate::builtin::memory::observer::Observer;
use crate::builtin::memory::sequence::{LENGTH, Symbol, scene, spell};
use crate::game::{
    Better, Columns, Definition, Game, Method, Metric, Monitor, Parameter, Replay, Sampler, Scale,
    Settings, Stop, Tone, Work,
};
use crate::input::Problem;
use crate::random::{Purpose, Trial};

const SEQUENCES: Parameter<u32> =
    Parameter::whole("sequences", 1..=100_000, Some(10), "how many sequences are written down")
        .counting("sequence");
const CONFIDENCE: Parameter<f64> =
    Parameter::number("confidence", 0.5..=1.0, 0.95, "the posterior that counts as sure");

const METRICS: [Metric; 3] = [
    Metric::new("sure", Scale::Rate, "the true generator's posterior reached the confidence")
        .titled("sure and right")
        .better(Better::Higher),
    Metric::new("misled", Scale::Rate, "another generator's posterior reached the confidence")
        .titled("sure and wrong")
        .better(Better::Lower),
    Metric::new(
        "posterior",
        Scale::Real,
        "the true generator's posterior, from equal priors; a sorted bag counts as a bag",
    )
    .better(Better::Higher),
];

pub struct MemoryInference;

impl Game for MemoryInference {
    fn definition(&self) -> Definition {
        let about = "Telling a memory game's generator from a few of its sequences.";
        Definition::new("memory_inference", about, [Method::Simulate], METRICS)
            .fields([SEQUENCES.field(), CONFIDENCE.field(), LENGTH.field()])
            .fields(generator::parameters())
    }

    fn prepare(&self, _: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let generator = Generator::read(settings)?;
        Ok(Work::Sample(Box::new(Inference {
            candidates: candidates(generator.symbols, settings.get(&MAX_RUN)),
            generator,
            length: settings.get(&LENGTH),
            sequences: settings.get(&SEQUENCES),
            confidence: settings.get(&CONFIDENCE),
        })))
    }
}

struct Inference {
    generator: Generator,
    candidates: PerCandidate<Generator>,
    length: usize,
    sequences: u32,
    confidence: f64,
}

impl Inference {
    /// The candidates' surprisals. `tell` hears each sequence, with the surprisals so far.
    fn observe(
        &self,
        trial: Trial,
        observers: &mut PerCandidate<Observer<'_>>,
        sequence: &mut Vec<Symbol>,
        mut tell: impl FnMut(&[Symbol], PerCandidate<f64>),
    ) -> PerCandidate<f64> {
        let mut chance = trial.stream(Purpose::Chance);
        let mut bits = [0.0; CANDIDATES.len()];
        for _ in 0..self.sequences {
            self.generator.generate(self.length, &mut chance, sequence);
            let living =
                bits.iter_mut().zip(&mut *observers).filter(|(bits, _)| f64::is_finite(**bits));
            living.for_each(|(bits, observer)| *bits += observer.surprisal(sequence));
            tell(sequence, bits);
        }
        bits
    }

    fn row(&self, bits: PerCandidate<f64>) -> [f64; 3] {
        let name = if self.generator.name == GeneratorKind::SortedBag {
            GeneratorKind::Bag
        } else {
            self.generator.name
        };
        let truth = CANDIDATES
            .iter()
            .position(|&candidate| candidate == name)
            .expect("every fair generator is a candidate");
        let posteriors = posteriors(bits);
        let is_sure = |candidate: usize| posteriors[candidate] >= self.confidence;
        let is_misled = (0..CANDIDATES.len()).any(|other| other != truth && is_sure(other));
        [is_sure(truth).into(), is_misled.into(), posteriors[truth]]
    }
}

impl Sampler for Inference {
    fn metrics(&self) -> Vec<Metric> {
        METRICS.into()
    }

    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        _: Monitor<'_>,
    ) -> Result<(), Stop> {
        let mut observers = self.candidates.each_ref().map(Observer::new);
        let mut sequence = Vec::new();
        for number in trials {
            let trial = Trial { seed, number };
            rows.push(self.row(self.observe(trial, &mut observers, &mut sequence, |_, _| {})));
        }
        Ok(())
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let mut replay = Replay::default();
        let mut observers = self.candidates.each_ref().map(Observer::new);
        let bits = self.observe(trial, &mut observers, &mut Vec::new(), |sequence, bits| {
            let beliefs = CANDIDATES
                .iter()
                .zip(posteriors(bits))
                .map(|(&name, posterior)| format!("{} {posterior:.3}", <&str>::from(name)));
            replay.push(format!("{}: {}", spell(sequence), beliefs.format(", ")), || {
                scene(sequence, Tone::Light)
            });
        });
        Some(replay.with_row(self.row(bits)))
    }
}
