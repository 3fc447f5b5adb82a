//! Shanghai's policies, dealers and files, through experiments.

use playlab::Results;

use crate::lab::{Lab, assert_refused, parse};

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

#[test]
fn other_players_are_terms_of_a_formula() {
    let text = "trials = 150\ncases = [
        { policy = 'expert' },
        { policy = { kind = 'formula', score = 'noise + expert' } },
        { policy = { kind = 'formula', score = 'abs(noise) + expert + 0*distance' } },
        { policy = 'learned' },
        { policy = { kind = 'formula', score = 'learned' } },
    ]";
    let lab = Lab::ran(&format!("game = 'shanghai'\n{text}"));
    let (pairs, cleared) = (lab.column("trials", "pairs"), lab.column("trials", "cleared"));
    assert!(pairs[..150] == pairs[150..300] && pairs[..150] == pairs[300..450]);
    assert_eq!(cleared[450..600], cleared[600..]);
}

#[test]
fn a_constant_keeps_a_name_that_a_term_has_too() {
    let text = "trials = 500\ncases = [
        { policy = { centre = 0.5 } },
        { policy = { kind = 'formula', score = 'noise + x*move*centre', x = 0.25, move = 2 } },
        { policy = { kind = 'formula', score = 'noise + x*move*centre' } },
    ]";
    let [weighted, constants, terms] = estimates(text, "pairs");
    assert!(constants == weighted && terms != weighted);
}

#[test]
fn looking_ahead_improves_a_policy_of_ones_own() {
    let text = "trials = 150\nparams.layout = 'bridge'\ncases = [
        { policy = { kind = 'formula', score = 'noise + k*height', k = 0.1 } },
        { policy = { kind = 'lookahead', worlds = 30, rollout = 'noise + k*height', k = 0.1 } },
        { policy = { kind = 'lookahead', worlds = 30, rollout = 'abs(noise) + k*height', k = 0.1 } },
    ]";
    let [alone, ahead, by_formula] = estimates(text, "pairs");
    assert!(ahead > alone + 1.0 && ahead == by_formula, "{alone}, {ahead} and {by_formula}");
}

#[test]
fn the_network_plays_alike_on_every_processor() {
    let lab = Lab::ran(
        "game = 'shanghai'\ntrials = 6\nparams.layout = 'bridge'
        cases = [{ policy = 'learned' }, { policy = { kind = 'master', worlds = 4 } }]",
    );
    let verified = lab.command("verify e.toml").env("PLAYLAB_PORTABLE", "1").output().unwrap();
    assert!(verified.status.success());
}

#[test]
fn weights_of_ones_own_are_trained_played_and_checked() {
    let lab = Lab::new(
        "game = 'shanghai'\ntrials = 300\nparams.layout = 'bridge'
        params.policy.kind = 'learned'\ngrid.policy.weights_file = ['w-16.weights', 'w.weights']",
    );
    let trained = lab.ok("train --layout bridge --games 2500 --keep 16 --out w.weights");
    assert!(
        trained.stderr.contains("2,000 of 2,500 games")
            && !lab.path("w.weights.checkpoint").exists()
    );
    lab.ok("run e.toml");
    assert!(lab.value(1, "pairs") > lab.value(0, "pairs") + 1.0);

    lab.write("w.weights", &std::fs::read(lab.path("w.weights")).unwrap()[..999]);
    let refusal = lab.call("run e.toml").stderr;
    assert!(
        refusal.contains("`w.weights` is damaged") && refusal.contains("e.toml:5"),
        "{refusal}"
    );
}

#[test]
fn a_replay_marks_the_losing_move() {
    let lab = Lab::ran("game = 'shanghai'\ntrials = 4\nparams.track_blunder = true");
    let (lost_at, told) =
        (&lab.column("trials", "lost_at")[0], lab.ok("replay e.toml --trial 0").stdout);
    let mut lines = told.lines().skip_while(|line| !line.contains("last chance")).skip(1);
    assert!(lines.next().unwrap().trim_start().starts_with(&format!("{lost_at}. ")), "{told}");
}

#[test]
fn what_cannot_be_done_is_refused() {
    assert_refused("shanghai", "params.policy = 'perfect'", "too many for `perfect`");
    assert_refused(
        "shanghai",
        "params = { track_blunder = true, reshuffles = 1 }",
        "no one move loses",
    );
}
