//! 95% intervals cover the exact answer about 95% of the time.

use std::ops::Range;
use std::path::Path;

use crate::game::{
    Answer, Columns, Computation, Definition, Field, Game, Method, Metric, Monitor, Quantity,
    Sampler, Scale, Settings, Stop, Work,
};
use crate::random::{Purpose, Trial};
use crate::{Estimate, Experiment, Overrides, Problem, Results};

const RUNS: u32 = 1000;

type Read = fn(&Results<'_>, &str) -> Option<Estimate>;
const ESTIMATE: Read = |results, metric| results.estimate(0, metric);
const DIFFERENCE: Read = |results, metric| results.difference(1, metric);

/// Three standard errors of 1,000 runs are 2.1 points, and a discrete interval adds a little.
#[track_caller]
fn assert_covers(setup: &str, sampling: &str, metric: &str, read: Read) {
    let coverage = coverage(setup, sampling, metric, read);
    assert!((0.925..=0.975).contains(&coverage), "{metric}, {sampling}: {coverage}");
}

fn coverage(setup: &str, sampling: &str, metric: &str, read: Read) -> f64 {
    let catalog = crate::catalog().with(Rare::default());
    let parse = |text: &str| {
        Experiment::parse(text, Path::new("e.toml"), &catalog, &Overrides::default()).unwrap()
    };
    let mut exact = parse(&format!("method = 'exact'\n{setup}"));
    let truth = read(&Results::compute(&mut exact).unwrap(), metric).unwrap().value;
    let covers = |seed: &u32| {
        let mut experiment = parse(&format!("seed = {seed}\nfigures = []\n{sampling}\n{setup}"));
        let interval =
            read(&Results::compute(&mut experiment).unwrap(), metric).unwrap().interval.unwrap();
        (interval.low..=interval.high).contains(&truth)
    };
    let coverage = (0..RUNS).filter(covers).count() as f64 / f64::from(RUNS);
    println!("{metric}, {sampling}: {coverage}");
    coverage
}

const TRUSTED: &str = "game = 'werewolf'\nbaseline = { trusted = 0 }\ngrid.trusted = [0, 1]";
const LENGTHS: &str = "game = 'memory'\nbaseline = { length = 6 }\ngrid.length = [6, 8]";

#[test]
fn rates_and_means() {
    assert_covers("game = 'werewolf'", "trials = 400", "village_wins", ESTIMATE);
    assert_covers("game = 'werewolf'", "trials = 400", "days", ESTIMATE);
    assert_covers("game = 'memory'", "trials = 100", "guess_rate", ESTIMATE);
}

#[test]
fn low_rates_with_five_expected_events() {
    assert_covers(
        "game = 'werewolf'\nparams = { players = 12, wolves = 5 }",
        "trials = 1000",
        "village_wins",
        ESTIMATE,
    );
    assert_covers(
        "game = 'memory'\nparams = { symbols = 10, length = 3 }",
        "trials = 500",
        "has_triple",
        ESTIMATE,
    );
}

#[test]
fn differences() {
    assert_covers(TRUSTED, "trials = 300", "village_wins", DIFFERENCE);
    assert_covers(LENGTHS, "trials = 200", "has_triple", DIFFERENCE);
    assert_covers(LENGTHS, "trials = 300", "longest_run", DIFFERENCE);
}

#[test]
fn early_stopping_on_a_mean_that_is_mostly_zero() {
    let sampling = "trials = 1e6\nprecision = { metric = 'triple_windows', half_width = 0.02 }";
    assert_covers(
        "game = 'memory'\nparams = { length = 10, symbols = 14 }",
        sampling,
        "triple_windows",
        ESTIMATE,
    );
}

#[test]
fn early_stopping() {
    let until = |metric: &str, rest: &str| {
        format!("trials = 1e6\nprecision = {{ metric = '{metric}', half_width = {rest} }}")
    };
    assert_covers("game = 'werewolf'", &until("village_wins", "0.04"), "village_wins", ESTIMATE);
    assert_covers("game = 'memory'", &until("longest_run", "0.08"), "longest_run", ESTIMATE);
    assert_covers(
        TRUSTED,
        &until("village_wins", "0.04, of = 'difference'"),
        "village_wins",
        DIFFERENCE,
    );
}

/// A number of no declared kind, as a script's are. It is `usual`, but with a chance of `odds` it is
/// off by `step` times the roll of a die with these `sides`.
#[derive(Default)]
struct Rare {
    usual: f64,
    odds: f64,
    step: f64,
    sides: f64,
}

const AMOUNT: Metric = Metric::new("amount", Scale::Real, "the number");

impl Game for Rare {
    fn definition(&self) -> Definition {
        let fields = [("usual", 0.0), ("odds", 0.01), ("step", 1.0), ("sides", 1.0)];
        Definition::new("rare", "A test.", [Method::Simulate, Method::Exact], [AMOUNT])
            .fields(fields.map(|(name, usual)| Field::number(name, -9.0..=9.0, Some(usual), name)))
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let [usual, odds, step, sides] =
            ["usual", "odds", "step", "sides"].map(|name| settings.number(name).unwrap());
        let game = Box::new(Self { usual, odds, step, sides });
        Ok(if method == Method::Exact { Work::Compute(game) } else { Work::Sample(game) })
    }
}

impl Sampler for Rare {
    fn metrics(&self) -> Vec<Metric> {
        vec![AMOUNT]
    }

    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        _: Monitor<'_>,
    ) -> Result<(), Stop> {
        for number in trials {
            let mut luck = Trial { seed, number }.stream(Purpose::Chance);
            let off = self.step * (1 + luck.below(self.sides as usize)) as f64;
            rows.push([self.usual + if luck.unit() < self.odds { off } else { 0.0 }]);
        }
        Ok(())
    }
}

impl Computation for Rare {
    fn metrics(&self) -> Vec<Metric> {
        vec![AMOUNT]
    }

    fn compute(&self, _: Monitor<'_>) -> Result<Answer, Stop> {
        Ok(Answer::new([Quantity::Float(
            self.usual + self.odds * self.step * (1.0 + self.sides) / 2.0,
        )]))
    }
}

/// Two events are expected, so 13% of the samples never vary, and Student's interval misses in all
/// those. With so few events an interval cannot be exact, and may cover more than it must.
#[test]
fn rare_events_in_a_number_of_no_declared_kind() {
    for params in ["", "sides = 2", "usual = 5, step = -5", "usual = -1, step = 2"] {
        let cell = format!("game = 'rare'\nparams = {{ {params} }}");
        assert!(coverage(&cell, "trials = 200", "amount", ESTIMATE) >= 0.925, "{params}");
        let cells = format!("{cell}\ngrid.odds = [0.01, 0.02]\nbaseline.odds = 0.01");
        assert!(coverage(&cells, "trials = 200", "amount", DIFFERENCE) >= 0.925, "{params}");
    }
}

#[test]
fn a_count_with_a_few_events_of_several_sizes() {
    assert_covers("game = 'rare'\nparams.sides = 3", "trials = 1000", "amount", ESTIMATE);
}

#[test]
fn early_stopping_on_a_number_that_is_only_0_or_1() {
    let sampling = "trials = 1e5\nprecision = { metric = 'amount', half_width = 0.04 }";
    assert_covers("game = 'rare'\nparams.odds = 0.1", sampling, "amount", ESTIMATE);
}
