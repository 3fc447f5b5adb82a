//! A whole course of a memory game, played by a simple model of a player.

use std::ops::Range;

use super::generator::{self, Generator};
use super::observer::Observer;
use super::sequence::{Symbol, scene, spell};
use crate::game::{
    Better, Columns, Definition, Game, Method, Metric, Monitor, Parameter, Replay, Sampler, Scale,
    Settings, Stop, Tone, Work,
};
use crate::input::Problem;
use crate::random::{Purpose, Stream, Trial};

const ROUNDS: Parameter<usize> =
    Parameter::whole("rounds", 1..=1000, Some(6), "rounds in the course").counting("round");
const REPLAY_COST: Parameter<i32> = Parameter::whole(
    "replay_cost",
    0..=10_000,
    Some(15),
    "points lost for hearing a sequence again",
);
const MISTAKE_COST: Parameter<i32> =
    Parameter::whole("mistake_cost", 0..=10_000, Some(30), "points lost for a wrong answer");
const LIVES: Parameter<i32> =
    Parameter::whole("lives", 1..=100, Some(3), "the mistake that ends the course")
        .counting("life");
const POINTS: Parameter<i32> =
    Parameter::whole("points", 0..=10_000, Some(100), "assumed: points for each round passed");
const FIRST_LENGTH: Parameter<usize> =
    Parameter::whole("first_length", 1..=1000, Some(3), "assumed: symbols in the first round");
const GROWTH: Parameter<usize> =
    Parameter::whole("growth", 0..=100, Some(1), "assumed: symbols added in each round");
const FRESH: Parameter<bool> =
    Parameter::flag("fresh", false, "assumed: each round has a new sequence, not a longer one");
const RECALL: Parameter<f64> = Parameter::number(
    "recall",
    0.0..=1.0,
    0.9,
    "assumed: the chance of keeping a symbol from one hearing",
);
const MAX_REPLAYS: Parameter<i32> = Parameter::whole(
    "max_replays",
    0..=100,
    Some(1),
    "assumed: how often the player listens again before guessing",
);
const INFORMED: Parameter<bool> = Parameter::flag(
    "informed",
    false,
    "assumed: the player knows the generator, and guesses by it",
);

const METRICS: [Metric; 5] = [
    Metric::new("finished", Scale::Rate, "every round was passed")
        .titled("players who finish")
        .better(Better::Higher),
    Metric::new("score", Scale::Whole, "points at the end").better(Better::Higher),
    Metric::new("passed", Scale::Whole, "rounds passed")
        .titled("rounds passed")
        .better(Better::Higher),
    Metric::new("mistakes", Scale::Whole, "wrong answers").better(Better::Lower),
    Metric::new("replays", Scale::Whole, "extra hearings").better(Better::Lower),
];

const CAVEAT: &str = "The rounds, the two costs and the three lives are those of the game that the study describes. \
    The rest are assumptions, not measurements: points, first_length, growth, fresh, recall, max_replays and informed. \
    So is the player, who keeps each symbol independently, listens again while any is missing, guesses the rest, \
    and after a mistake hears the round afresh.";

pub struct MemoryCourse;

impl Game for MemoryCourse {
    fn definition(&self) -> Definition {
        let game = [ROUNDS.field(), REPLAY_COST.field(), MISTAKE_COST.field(), LIVES.field()];
        let assumed = [
            POINTS.field(),
            FIRST_LENGTH.field(),
            GROWTH.field(),
            FRESH.field(),
            RECALL.field(),
            MAX_REPLAYS.field(),
            INFORMED.field(),
        ];
        let about = "A whole course of a memory game, played by a simple model of a player.";
        Definition::new("memory_course", about, [Method::Simulate], METRICS)
            .fields(game)
            .fields(assumed)
            .fields(generator::parameters())
            .caveat(CAVEAT)
    }

    fn prepare(&self, _: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        Ok(Work::Sample(Box::new(CourseSimulation {
            generator: Generator::read(settings)?,
            lengths: (0..settings.get(&ROUNDS))
                .map(|round| settings.get(&FIRST_LENGTH) + round * settings.get(&GROWTH))
                .collect(),
            points: settings.get(&POINTS),
            mistake_cost: settings.get(&MISTAKE_COST),
            replay_cost: settings.get(&REPLAY_COST),
            lives: settings.get(&LIVES),
            fresh: settings.get(&FRESH),
            recall: settings.get(&RECALL),
            max_replays: settings.get(&MAX_REPLAYS),
            informed: settings.get(&INFORMED),
        })))
    }
}

struct CourseSimulation {
    generator: Generator,
    /// By round.
    lengths: Vec<usize>,
    points: i32,
    mistake_cost: i32,
    replay_cost: i32,
    lives: i32,
    fresh: bool,
    recall: f64,
    max_replays: i32,
    informed: bool,
}

/// One try at a round.
struct Attempt {
    replays: i32,
    right: bool,
}

impl CourseSimulation {
    /// `tell` hears of each attempt, with its round and sequence.
    fn play(
        &self,
        trial: Trial,
        observer: &mut Observer<'_>,
        sequence: &mut Vec<Symbol>,
        mut tell: impl FnMut(i32, &[Symbol], &Attempt),
    ) -> [f64; 5] {
        let mut chance = trial.stream(Purpose::Chance);
        let mut player = trial.stream(Purpose::Seat(0));
        let (mut passed, mut mistakes, mut replays) = (0, 0, 0);
        for &length in &self.lengths {
            if !self.fresh {
                chance = trial.stream(Purpose::Chance);
            }
            self.generator.generate(length, &mut chance, sequence);
            while mistakes < self.lives {
                let attempt = self.attempt(sequence, observer, &mut player);
                tell(passed + 1, sequence, &attempt);
                replays += attempt.replays;
                if attempt.right {
                    passed += 1;
                    break;
                }
                mistakes += 1;
            }
        }
        let score =
            passed * self.points - mistakes * self.mistake_cost - replays * self.replay_cost;
        [(mistakes < self.lives).into(), score, passed, mistakes, replays].map(f64::from)
    }

    fn attempt(
        &self,
        sequence: &[Symbol],
        observer: &mut Observer<'_>,
        player: &mut Stream,
    ) -> Attempt {
        let mut attempt = Attempt { replays: 0, right: true };
        observer.follow(sequence, |symbol, foresight| {
            let kept_after = (0..=self.max_replays).find(|_| player.unit() < self.recall);
            attempt.replays = attempt.replays.max(kept_after.unwrap_or(self.max_replays));
            if kept_after.is_none() {
                let guess = if self.informed {
                    foresight.guess
                } else {
                    player.below(self.generator.symbols) as Symbol
                };
                attempt.right &= symbol == guess;
            }
        });
        attempt
    }
}

impl Sampler for CourseSimulation {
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
        trials.for_each(|number| {
            rows.push(self.play(Trial { seed, number }, &mut observer, &mut sequence, |_, _, _| {}))
        });
        Ok(())
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let mut replay = Replay::default();
        let tell = |round: i32, sequence: &[Symbol], attempt: &Attempt| {
            let heard = match attempt.replays {
                0 => "once".to_owned(),
                replays => format!("{} times", replays + 1),
            };
            let (end, tone) =
                if attempt.right { ("right", Tone::Light) } else { ("wrong", Tone::Alert) };
            replay
                .push(format!("round {round}: {}; heard {heard}; {end}", spell(sequence)), || {
                    scene(sequence, tone)
                });
        };
        let row = self.play(trial, &mut Observer::new(&self.generator), &mut Vec::new(), tell);
        Some(replay.with_row(row))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtin::memory::generator::GeneratorKind;
    use crate::testing::assert_mean;

    /// With rounds of one length, finishing takes four successes before a third failure.
    #[test]
    fn equal_rounds_follow_the_negative_binomial() {
        let generator = Generator::fair(GeneratorKind::Plain, 4, 2);
        let course = CourseSimulation {
            generator,
            lengths: vec![3; 4],
            points: 100,
            mistake_cost: 30,
            replay_cost: 15,
            lives: 3,
            fresh: true,
            recall: 0.6,
            max_replays: 1,
            informed: false,
        };
        let mut rows = Columns::new(5, 0);
        course.sample(1, 0..100_000, &mut rows, Monitor::NONE).unwrap();
        let right = libm::pow(1.0 - 0.4 * 0.4 * 0.75, 3.0);
        assert_mean(
            rows.column(0),
            libm::pow(right, 4.0)
                * (1.0 + 4.0 * (1.0 - right) + 10.0 * (1.0 - right) * (1.0 - right)),
            "finished",
        );
        let [score, passed, mistakes, replays] =
            [1, 2, 3, 4].map(|metric| rows.column(metric).iter().sum::<f64>());
        assert_eq!(score, 100.0 * passed - 30.0 * mistakes - 15.0 * replays);
        assert!((replays / (passed + mistakes) - (1.0 - 0.6 * 0.6 * 0.6)).abs() < 0.003);
    }
}
