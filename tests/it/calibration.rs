//! 95% intervals cover the exact answer about 95% of the time.

use playlab::{Estimate, Results};

use crate::lab::{Lab, parse};

const RUNS: u32 = 1000;

type Read = fn(&Results<'_>, &str) -> Option<Estimate>;
const ESTIMATE: Read = |results, metric| results.estimate(0, metric);
const DIFFERENCE: Read = |results, metric| results.difference(1, metric);

/// Three standard errors of 1,000 runs are 2.1 points, and a discrete interval adds a little.
#[track_caller]
fn assert_covers(setup: &str, sampling: &str, metric: &str, read: Read) {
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
    assert!((0.925..=0.975).contains(&coverage), "{metric}, {sampling}: {coverage}");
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

/// The level is 1%. The counts are small and skewed, so it may be missed by a little.
#[test]
fn a_true_claim_about_a_rare_event_seldom_differs() {
    let value = 1.0 / 324.0;
    for metric in ["has_triple", "triple_windows"] {
        let seeds = (0..500).map(|seed| {
            let lab = Lab::ran(&format!(
                "game = 'memory'\nseed = {seed}\ntrials = 1200\nfigures = []\nparams = {{ length = 3, symbols = 18 }}
                claims = [{{ source = 's', metric = '{metric}', value = {value} }}]"
            ));
            lab.column("claims", "verdict")
        });
        let differing = seeds.filter(|verdicts| verdicts == &["differs"]).count();
        println!("{metric}: {differing} of 500 differ");
        assert!(differing <= 15, "{metric}: {differing}");
    }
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
