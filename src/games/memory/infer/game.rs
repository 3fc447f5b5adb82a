//! How many sequences it takes to tell the generators apart.

use std::ops::Range;

use itertools::Itertools;

use super::{CANDIDATES, PerCandidate, candidates, posteriors};
use crate::game::{
    Better, Columns, Game, Method, Metric, Outline, Parameter, Replay, Sampler, Scale, Settings,
    Work,
};
use crate::games::memory::generator::{self, Generator, MAX_RUN, Name};
use crate::games::memory::observer::Observer;
use crate::games::memory::{LENGTH, Symbol, spell};
use crate::input::Problem;
use crate::random::{Purpose, Trial};

const SEQUENCES: Parameter<u32> =
    Parameter::whole("sequences", 1..=100_000, Some(10), "how many sequences are written down");
const CONFIDENCE: Parameter<f64> =
    Parameter::number("confidence", 0.5..=1.0, 0.95, "the posterior that counts as sure");

const METRICS: [Metric; 3] = [
    Metric::new("sure", Scale::Rate, "the true generator's posterior reached the confidence")
        .better(Better::Higher),
    Metric::new("misled", Scale::Rate, "another generator's posterior reached the confidence")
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
    fn outline(&self) -> Outline {
        let parameters = [
            vec![SEQUENCES.declare(), CONFIDENCE.declare(), LENGTH.declare()],
            generator::parameters(),
        ]
        .concat();
        Outline::new(
            "memory_inference",
            "Telling a memory game's generator from a few of its sequences.",
            [Method::Simulate],
            parameters,
            METRICS,
        )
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
}

impl Sampler for Inference {
    fn metrics(&self) -> Vec<Metric> {
        METRICS.into()
    }

    fn sample(&self, seed: u64, trials: Range<u64>, rows: &mut Columns) {
        let name =
            if self.generator.name == Name::SortedBag { Name::Bag } else { self.generator.name };
        let truth = CANDIDATES
            .iter()
            .position(|&candidate| candidate == name)
            .expect("every fair generator is a candidate");
        let mut observers = self.candidates.each_ref().map(Observer::new);
        let mut sequence = Vec::new();
        for number in trials {
            let trial = Trial { seed, number };
            let posteriors =
                posteriors(self.observe(trial, &mut observers, &mut sequence, |_, _| {}));
            let is_sure = |candidate: usize| posteriors[candidate] >= self.confidence;
            rows.push([
                is_sure(truth).into(),
                (0..CANDIDATES.len()).any(|other| other != truth && is_sure(other)).into(),
                posteriors[truth],
            ]);
        }
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let mut lines = Vec::new();
        let mut observers = self.candidates.each_ref().map(Observer::new);
        self.observe(trial, &mut observers, &mut Vec::new(), |sequence, bits| {
            let beliefs = CANDIDATES
                .iter()
                .zip(posteriors(bits))
                .map(|(&name, posterior)| format!("{} {posterior:.3}", <&str>::from(name)));
            lines.push(format!("{}: {}", spell(sequence), beliefs.format(", ")));
        });
        Some(Replay::new(lines))
    }
}
