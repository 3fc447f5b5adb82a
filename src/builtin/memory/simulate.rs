//! Sequences by sampling.

use std::ops::Range;

use super::generator::Generator;
use super::metrics::METRICS;
use super::observer::{Foresight, Observer};
use super::sequence::{Symbol, scene};
use crate::game::{Columns, Metric, Monitor, Replay, Sampler, Stop, Tone};
use crate::random::{Purpose, Trial};

pub struct Simulation {
    pub generator: Generator,
    pub length: usize,
}

impl Sampler for Simulation {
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
        let (mut observer, mut sequence) = (Observer::new(&self.generator), Vec::new());
        for number in trials {
            let mut chance = Trial { seed, number }.stream(Purpose::Chance);
            self.generator.generate(self.length, &mut chance, &mut sequence);
            rows.push(measure(&sequence, self.generator.symbols, &mut observer));
        }
        Ok(())
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let (mut sequence, mut replay) = (Vec::new(), Replay::default());
        self.generator.generate(self.length, &mut trial.stream(Purpose::Chance), &mut sequence);
        let mut observer = Observer::new(&self.generator);
        observer.follow(&sequence, |symbol, Foresight { guess, .. }| {
            let heard = replay.steps().len() + 1;
            let tone = if symbol == guess { Tone::Marked(1.0) } else { Tone::Light };
            let text =
                format!("{heard:>3}. symbol {}; the best guess was {}", symbol + 1, guess + 1);
            replay.push(text, || scene(&sequence[..heard], tone));
        });
        Some(replay.with_row(measure(&sequence, self.generator.symbols, &mut observer)))
    }
}

/// A sequence's metrics, in the order of [`METRICS`].
#[inline]
pub fn measure(sequence: &[Symbol], symbols: usize, observer: &mut Observer<'_>) -> [f64; 7] {
    let (mut last, mut run, mut longest, mut triples) = (0, 0, 0, 0);
    let (mut bits, mut foreseen, mut in_place, mut place) = (0.0, 0, 0, 0);
    observer.follow(sequence, |symbol, foresight| {
        (last, run) = (symbol, 1 + run * u32::from(symbol == last));
        longest = longest.max(run);
        triples += u32::from(run >= 3);
        bits += foresight.bits;
        foreseen += u32::from(symbol == foresight.guess);
        in_place += u32::from(usize::from(symbol) == place);
        place = if place + 1 == symbols { 0 } else { place + 1 };
    });
    let share = |count: u32| f64::from(count) / sequence.len() as f64;
    [
        (longest >= 2).into(),
        (longest >= 3).into(),
        triples.into(),
        longest.into(),
        bits,
        share(foreseen),
        share(in_place),
    ]
}
