//! Othello's solver, players and tournaments.

use crate::lab::{Lab, assert_refused};

#[test]
fn a_file_of_positions_makes_a_cell_of_each() {
    let lab = Lab::new("game = 'othello'\nmethod = 'solve'\nparams.positions_file = 'p.obf'");
    // The shortest game, a board with one move left, and the opening.
    lab.write(
        "p.obf",
        format!("% three\ne6f4e3f6g5d6e7f5c5\n{}XO- X; h8:+64;\nf5\n", "X".repeat(61)),
    );
    lab.ok("run e.toml");
    assert_eq!(lab.column("summary", "estimate"), ["-64", "64", "null"]);
    assert_eq!(lab.column("moves", "move"), ["h8"]);
    assert_eq!(lab.column("cells", "status")[2], "unsolved");
    assert_eq!(lab.column("cells", "position")[2], "f5");
}

#[test]
fn alpha_beta_plays_the_games_of_minimax_with_fewer_nodes() {
    let lab = Lab::ran(
        "game = 'othello'\ntrials = 10\nparams = { first = 'level2', count_nodes = true }
        grid.first.pruning = ['minimax', 'alpha_beta']",
    );
    let (games, nodes) = (lab.column("trials", "game_id"), lab.numbers("trials", "first_nodes"));
    assert_eq!(games[..10], games[10..]);
    assert!((0..10).all(|trial| nodes[10 + trial] < nodes[trial]));
}

#[test]
fn only_the_win_ratio_throws_wins_away() {
    let lab = Lab::ran(
        "game = 'othello'\ntrials = 300
        params = { first = 'level3', second = 'level2', opening_plies = 50, audit_plies = 10 }
        grid.first.endgame = ['exact', 'win_ratio']",
    );
    let threw = lab.numbers("trials", "threw_win");
    let (exact, win_ratio) = threw.split_at(300);
    assert!(!exact.contains(&1.0));
    assert!(win_ratio.contains(&1.0));
}

#[test]
fn a_tournament_is_ordinary_cells_with_ratings() {
    let lab = Lab::ran(
        "game = 'othello'\ntrials = 8
        tournament.players = ['random', 'first_legal', { kind = 'strong', depth = 4, empties = 8 }]",
    );
    assert_eq!(
        lab.column("cells", "label"),
        [
            "random v first_legal",
            "random v strong, depth 4, empties 8",
            "first_legal v strong, depth 4, empties 8"
        ]
    );
    assert_eq!(lab.column("cells", "swap"), ["true"; 3]);
    let [elo, low, high] =
        ["elo", "ci_low", "ci_high"].map(|column| lab.numbers("ratings", column));
    assert!(low[1] < elo[1] && elo[1] < high[1]);
    assert!(elo[2].is_nan() && low[2] > 0.0 && high[2].is_nan());
    assert!(lab.report().contains("at least"));
}

#[test]
fn bad_positions_players_and_engines() {
    for (line, expected) in [
        ("params.position = 'f5f5'", "is illegal"),
        ("params.first = 'perfect'", "use `strong`"),
        ("params.first = { kind = 'gtp', engine = 'touch started' }", "never starts a program"),
        ("params.first = { kind = 'gtp', engine = 'touch' }", "--engine 'touch=COMMAND'"),
        ("tournament.players = ['random', 'levl1']", "did you mean `level1`?"),
        ("tournament.players = ['random', 'random']", "of its own"),
    ] {
        assert_refused("othello", line, expected);
    }
}
