//! From a file's keys to its cells and their numbers.

use playlab::Results;

use crate::lab::{Lab, estimate};

#[test]
fn cells_are_numbered_by_case_then_method_then_axis() {
    let lab = Lab::ran(
        r#"game = "werewolf"
        method = ["simulate", "exact"]
        trials = 10
        where = "2 * wolves < players"
        [grid]
        wolves = [2, 1]
        [[cases]]
        label = "small"
        grid = { players = { from = 3, to = 6, step = 2 } }
        [[cases]]
        label = "other"
        method = "exact"
        knights = 1"#,
    );
    assert_eq!(lab.column("cells", "wolves"), ["2", "1", "1", "2", "1", "1", "2", "1"]);
    assert_eq!(lab.column("cells", "players"), ["5", "3", "5", "5", "3", "5", "13", "13"]);
    assert_eq!(
        lab.column("cells", "trials"),
        ["10", "10", "10", "null", "null", "null", "null", "null"]
    );
    assert!(lab.report().contains("which drops 2 setups"));
}

#[test]
fn ranges_are_exact_and_axes_can_move_together() {
    let lab = Lab::ran(
        r#"game = "shanghai"
        trials = 1
        [grid]
        policy.length = { from = 0.1, to = 0.35, step = 0.1 }
        "policy.center, policy.overlap" = [[1, 2]]
        deal = { from = 1, to = 100, count = 2, log = true }"#,
    );
    assert_eq!(lab.column("cells", "policy.length"), ["0.1", "0.1", "0.2", "0.2", "0.3", "0.3"]);
    assert_eq!(lab.column("cells", "deal")[..2], ["1", "100"]);
    assert_eq!(lab.column("cells", "policy.centre")[0], "1");
    assert_eq!(lab.column("cells", "policy.overlap")[0], "2");
}

#[test]
fn a_table_of_another_kind_replaces_the_one_beneath() {
    let lab = Lab::ran(
        "game = 'shanghai'\ntrials = 1\nparams.policy.centre = 1
        cases = [{ policy.overlap = 2 }, { policy.kind = 'random' }]",
    );
    assert_eq!(lab.column("cells", "policy.centre"), ["1", "null"]);
}

#[test]
fn every_table_follows_from_the_trials() {
    let lab = Lab::ran(
        "game = 'shanghai'\nseeds = [4, 3]\ntrials = 500\nbaseline = { policy.centre = 0 }
        grid.policy.centre = [0, 1]
        metrics.late = 'if(pairs > 50, pairs / 2, null)'
        breakdowns = [{ metric = 'opening_pairs', by = 'cleared' }]",
    );
    let [cleared, pairs, opening] =
        ["cleared", "pairs", "opening_pairs"].map(|metric| lab.numbers("trials", metric));
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    assert_eq!(lab.numbers("trials", "seed")[499..=500], [3.0, 4.0]);
    assert_eq!(opening[..1000], opening[1000..]);

    let late: Vec<f64> =
        pairs[..1000].iter().filter(|&&pairs| pairs > 50.0).map(|pairs| pairs / 2.0).collect();
    assert_eq!(
        lab.numbers("summary", "estimate")[..4],
        [mean(&cleared[..1000]), mean(&pairs[..1000]), mean(&opening[..1000]), mean(&late)]
    );
    assert_eq!(lab.numbers("summary", "n")[3], late.len() as f64);
    assert_eq!(lab.numbers("by_seed", "estimate")[5], mean(&pairs[500..1000]));
    let gain = mean(&pairs[1000..]) - mean(&pairs[..1000]);
    assert!((lab.numbers("comparisons", "difference")[1] - gain).abs() < 1e-12);
    let when_cleared: Vec<f64> =
        (0..1000).filter(|&trial| cleared[trial] == 1.0).map(|trial| opening[trial]).collect();
    assert_eq!(lab.numbers("breakdowns", "estimate")[1], mean(&when_cleared));
    let least = pairs[..1000].iter().copied().fold(72.0, f64::min);
    assert_eq!(lab.numbers("distributions", "value")[0], least);
}

#[test]
fn precision_stops_at_a_checkpoint_or_says_capped() {
    let lab = Lab::ran(
        "game = 'werewolf'\nprecision = { metric = 'village_wins', half_width = 0.02 }
        baseline = 'free'\ntrials = 1e6
        cases = [{ label = 'free' }, { label = 'short', trials = 300, knights = 1 }]",
    );
    let checkpoints: Vec<f64> =
        std::iter::successors(Some(100.0f64), |trials| Some(trials + (trials / 10.0).ceil()))
            .take(60)
            .collect();
    let trials = lab.numbers("cells", "trials");
    assert!(checkpoints.contains(&trials[0]) && (1300.0..1900.0).contains(&trials[0]));
    assert_eq!(lab.column("cells", "status"), ["done", "capped"]);
    assert_eq!(lab.numbers("comparisons", "n"), [300.0, 300.0]);
    assert!(lab.report().contains("300 (capped)"));
}

#[test]
fn the_constructed_deals_do_what_their_arguments_say() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/experiments/shanghai-constructed.toml");
    let (text, catalog) = (std::fs::read_to_string(path).unwrap(), playlab::catalog());
    let mut experiment =
        playlab::Experiment::parse(&text, path.as_ref(), &catalog, &Default::default()).unwrap();
    let results = Results::compute(&mut experiment).unwrap();
    let cleared = |cell| results.estimate(cell, "cleared").unwrap().value;
    assert_eq!(results.estimate(0, "pairs").unwrap().value, 0.0);
    assert_eq!([cleared(1), cleared(4)], [0.0, 1.0]);
    assert!(cleared(2) < 0.005 && (cleared(3) - 2.0 / 3.0).abs() < 0.01);
}

/// The rates come from a separate program, hard-wired for the Turtle.
#[test]
fn shanghai_agrees_with_an_independent_program() {
    for (policy, expected) in [
        ("'random'", 0.05741),
        ("{}", 0.05793),
        ("{ centre = 0.6, overlap = 0.4, length = 0.2 }", 0.08269),
    ] {
        let text = format!("game = 'shanghai'\ntrials = 100_000\nparams.policy = {policy}");
        let found = estimate(&text, "cleared");
        assert!(
            (found.value - expected).abs() < 4.0 * found.interval.unwrap().se,
            "{policy}: {found:?}"
        );
    }
}

/// The chance jumps about with `step`, so that no slope leads to the best.
#[test]
fn tuning_tries_each_of_a_few_points_and_drops_the_worse_by_halves() {
    for seed in 0..8 {
        let lab = Lab::new(&format!(
            "game = 'g.luau'\nseed = {seed}\ntrials = 10
            tune = {{ metric = 'score_1', goal = 0.5, budget = 6000, ranges.step = [0, 10] }}"
        ));
        lab.write(
            "g.luau",
            "local ODDS = { 0.9, 0.5, 0.1, 0.8, 0.7, 0.75, 0.7, 0.65, 0.7, 0.65, 0.63 }
            return { players = 1, params = { step = 0 },
                turn = function(_, p) return { if chance(ODDS[p.step + 1]) then 1 else 0 } end }",
        );
        lab.ok("run e.toml");
        assert_eq!(lab.column("cells", "step"), ["1"]);
        let generations = lab.numbers("tuning", "generation");
        assert!(generations.chunk_by(|a, b| a == b).map(<[f64]>::len).eq([11, 6, 3, 2]));
        assert!((5900.0..=6000.0).contains(&lab.numbers("tuning", "n").iter().sum::<f64>()));
    }
}
