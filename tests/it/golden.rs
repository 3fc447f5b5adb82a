//! A file and a seed give the same numbers in every version. These snapshots change only to
//! correct a wrong result, or where a script's thinking players grow stronger.

use std::fmt::Write;

use crate::lab::Lab;

fn assert_golden(name: &str, text: &str) {
    assert_golden_in(&Lab::new(""), name, text);
}

/// Each cell's estimates, but for those that count a search's effort.
fn assert_golden_in(lab: &Lab, name: &str, text: &str) {
    lab.write("e.toml", format!("seed = 7\n{text}"));
    lab.ok("run e.toml");
    let [cells, metrics, estimates] =
        ["cell", "metric", "estimate"].map(|column| lab.column("summary", column));
    let mut numbers = String::new();
    for ((cell, metric), estimate) in cells.iter().zip(metrics).zip(estimates) {
        if !metric.contains("nodes") {
            writeln!(numbers, "{cell} {metric} {estimate}").unwrap();
        }
    }
    insta::assert_snapshot!(name, numbers, text);
}

#[test]
fn shanghai() {
    assert_golden(
        "shanghai",
        "game = 'shanghai'\ntrials = 500\ngrid.dealer = ['uniform', 'reverse']
cases = [{ policy = 'random' }, { policy = { centre = 0.6, overlap = 0.4, length = 0.2 } }, { policy = 'expert' },
{ policy = { kind = 'formula', score = 'noise + height' }, reshuffles = 1 },
{ policy = 'lookahead', trials = 4 }, { method = 'solve', trials = 100 }]",
    );
}

#[test]
fn shanghai_formulas() {
    assert_golden(
        "shanghai_formulas",
        "game = 'shanghai'\ntrials = 100\nparams.policy.kind = 'formula'\ngrid.layout = ['turtle', 'terraces']
grid.policy.score = ['noise + expert - 50*mates_buried', 'noise + 5*harmless - 9*doomed + root_blocks',
'pairs_after + if(move < 20, 1/height, length^1.5)', 'noise*frees_safe + distance - same_row']",
    );
}

#[test]
fn shanghai_training() {
    let lab = Lab::new("");
    lab.ok("train --from built-in --games 32 --out w.weights");
    let weights = blake3::hash(&std::fs::read(lab.path("w.weights")).unwrap());
    insta::assert_snapshot!(weights.to_hex());
}

#[test]
fn werewolf() {
    assert_golden(
        "werewolf",
        "game = 'werewolf'\nmethod = ['simulate', 'exact']\ntrials = 1000\nparams = { players = 13, wolves = 3, knights = 1 }\ngrid.rules = ['standard', 'blog']",
    );
}

#[test]
fn memory() {
    assert_golden(
        "memory",
        "game = 'memory'\ntrials = 1000\nparams.length = 8\ngrid.generator = ['plain', 'no_repeat', 'limit_run', 'bag']",
    );
    assert_golden("memory_course", "game = 'memory_course'\ntrials = 1000");
    assert_golden("memory_inference", "game = 'memory_inference'\ntrials = 1000");
}

#[test]
fn small_boards() {
    for (game, params) in [("tictactoe", ""), ("nim", "stones = 21"), ("gobblet", "sizes = 2")] {
        assert_golden(
            game,
            &format!(
                "game = '{game}'\ntrials = 50\ngrid.first = ['random', 'perfect', 'search', 'mcts']\n[params]\nopening_plies = 2\n{params}"
            ),
        );
    }
}

#[test]
fn othello() {
    assert_golden(
        "othello",
        "game = 'othello'\ntrials = 4\nparams = { opening_plies = 4, swap = true }\ngrid.first = ['random', 'first_legal', 'level0', 'level1', 'level2', 'level3', 'strong']",
    );
}

#[test]
fn scripts() {
    let lab = Lab::new("");
    lab.write("market.csv", include_str!("../../games/market.csv"));
    lab.write("market.luau", include_str!("../../games/market.luau"));
    let text = "game = 'market.luau'\ntrials = 20\nparams = { players = 3, hand = 4 }
grid.seat_1 = ['random', 'first_legal', { kind = 'collector', error = 0.2 }, { kind = 'mcts', playouts = 40 }]";
    assert_golden_in(&lab, "scripts", text);
}

#[test]
fn trained_players() {
    let lab = Lab::new("");
    lab.write("bouquets.luau", include_str!("../../games/bouquets.luau"));
    let text = "game = 'bouquets.luau'\ntrials = 20\nparams = { players = 2, rounds = 6 }
grid.seat_1 = [{ kind = 'learned', practice = 0.005 }, { kind = 'master', practice = 0.005, playouts = 8 }]";
    assert_golden_in(&lab, "trained_players", text);
    // With no cache, verifying trains the player again.
    lab.ok("clean");
    let verified = lab.command("verify e.toml --threads 1").env("PLAYLAB_PORTABLE", "1").output();
    assert!(verified.unwrap().status.success());
}
