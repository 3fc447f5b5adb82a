//! Shanghai's policies, dealers and files, through experiments.

use playlab::Results;

use crate::lab::{Lab, parse};

/// A metric in each cell of a Shanghai experiment.
fn estimates<const N: usize>(text: &str, metric: &str) -> [f64; N] {
    let mut experiment = parse(&format!("game = 'shanghai'\n{text}"));
    let results = Results::compute(&mut experiment).unwrap();
    std::array::from_fn(|cell| results.estimate(cell, metric).unwrap().value)
}

#[test]
fn the_expert_is_the_winner_of_the_shipped_search() {
    let tuned = std::fs::read_to_string("outputs/shanghai-tuning/tuned.toml").unwrap();
    assert_eq!(
        estimates::<1>(&format!("trials = 2000\n{tuned}"), "pairs"),
        estimates("trials = 2000\nparams.policy = 'expert'", "pairs")
    );
}

#[test]
fn a_formula_plays_as_the_same_weights_do() {
    let text = "trials = 2000\ncases = [
        { policy = { centre = 0.5, overlap = 1, length = -1, height = 0.25, frees = 2, safe = 8 } },
        { policy = { kind = 'formula', score = '4 * (noise + TERMS) - 1', k = 2 } },
        { policy = { kind = 'formula', score = 'abs(noise) + TERMS', k = 2 } },
    ]";
    let terms = "centre/2 + overlap - length + height/4 + k*frees + 8*safe";
    let [weighted, sum, general] = estimates(&text.replace("TERMS", terms), "pairs");
    assert_eq!([sum, general], [weighted; 2]);
}

#[test]
fn every_reverse_deal_can_be_cleared() {
    let text = "trials = 200\nmethod = 'solve'\nparams.dealer = 'reverse'
        grid.layout = ['turtle', 'cairn', 'bridge', 'terraces', 'citadel']";
    assert_eq!(estimates(text, "solvable"), [1.0; 5]);
}

#[test]
fn reshuffles_only_add_to_a_game() {
    let lab = Lab::ran("game = 'shanghai'\ntrials = 300\ngrid.reshuffles = [0, 2]");
    let pairs = lab.numbers("trials", "pairs");
    let (plain, shuffled) = pairs.split_at(300);
    assert!(plain.iter().zip(shuffled).all(|(plain, shuffled)| plain <= shuffled));
    assert_ne!(plain, shuffled);
}

#[test]
fn exported_deals_play_the_same_games() {
    let lab = Lab::ran("game = 'shanghai'\ntrials = 40");
    let pairs = lab.column("trials", "pairs");
    lab.write("deals.txt", lab.ok("deals e.toml --count 40").stdout);
    lab.ok("run e.toml --set deals=deals.txt");
    assert_eq!(lab.column("trials", "pairs"), pairs);
}

#[test]
fn an_imported_layout_plays_the_same_games() {
    let lab = Lab::ran("game = 'shanghai'\ntrials = 40\nparams.layout = 'bridge'");
    let pairs = lab.column("trials", "pairs");
    lab.write("bridge.ron", include_str!("../../layouts/bridge.ron"));
    lab.write("mine.ron", lab.ok("layout import bridge.ron").stdout);
    lab.ok("run e.toml --set layout=mine.ron");
    assert_eq!(lab.column("trials", "pairs"), pairs);
}

#[test]
fn tuning_finds_a_known_best() {
    let lab = Lab::ran(
        "game = 'shanghai'\ntrials = 10\nparams.layout = 'cairn'
        metrics.nearness = '0*pairs - (policy.centre - 3)^2'
        tune = { metric = 'nearness', budget = 4000, ranges = { 'policy.centre' = [-10, 10] } }",
    );
    assert!((lab.numbers("cells", "policy.centre")[0] - 3.0).abs() < 0.3);
}
