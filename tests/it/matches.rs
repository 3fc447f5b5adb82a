//! Sequential tests, books of openings, evaluations of one's own, and transcripts.

use itertools::Itertools;

use crate::lab::{Lab, assert_refused};

const SPRT: &str = "trials = 20_000\nsprt = { elo0 = 0, elo1 = 50 }";
const BOOK: [&str; 3] = ["f5d6c3d3", "f5f6e6f4", "f5d6c5f4"];

/// The games of a player against `level1`.
fn games(player: &str) -> Vec<String> {
    let terms = "second = 'level1', opening_plies = 6";
    Lab::ran(&format!("game = 'othello'\ntrials = 30\nparams = {{ first = {player}, {terms} }}"))
        .column("trials", "game_id")
}

#[test]
fn a_test_stops_at_the_same_trial_on_any_number_of_threads() {
    let lab = Lab::new(&format!(
        "game = 'tictactoe'\n{SPRT}\nparams.swap = true\ngrid.first = ['random', 'perfect']"
    ));
    lab.ok("run e.toml --threads 1");
    let alone = lab.files("outputs/e");
    lab.ok("run e.toml --threads 3 --force");
    assert!(lab.files("outputs/e") == alone);
    assert_eq!(lab.column("sprt", "verdict"), ["H0", "H1"]);
    assert!(lab.numbers("sprt", "trials").iter().all(|&trials| trials < 2000.0));
    assert!(lab.report().contains("biased"));
    lab.ok("verify e.toml");
}

#[test]
fn a_test_that_reaches_its_cap_is_undecided() {
    let lab = Lab::ran("game = 'tictactoe'\ntrials = 10\nsprt = { elo0 = 0, elo1 = 5 }");
    assert_eq!(lab.column("sprt", "verdict"), ["undecided"]);
    assert_eq!(lab.numbers("sprt", "trials"), [10.0]);
}

#[test]
fn a_script_is_tested_from_both_seats() {
    let game = concat!(env!("CARGO_MANIFEST_DIR"), "/games/three_in_a_row.luau");
    let players = "[{ kind = 'mcts', playouts = 30 }, 'random']";
    let lab = Lab::ran(&format!("game = '{game}'\n{SPRT}\ntournament.players = {players}"));
    assert_eq!(lab.column("sprt", "verdict"), ["H1"]);
}

#[test]
fn a_book_is_played_line_by_line_from_both_seats() {
    let lab = Lab::new(
        "game = 'othello'
        params = { openings = 'book.txt', first = 'level1', second = 'level0', swap = true }",
    );
    lab.write("book.txt", BOOK.join("\r\n"));
    lab.ok("run e.toml");
    let transcripts = lab.ok("transcripts e.toml").stdout;
    let openings = transcripts.lines().map(|line| &line[..8]).collect_vec();
    assert_eq!(openings, BOOK.map(|line| [line; 2]).as_flattened());

    // Each transcript is a finished game, which gives the points that the table has.
    let check = Lab::new("game = 'othello'\nmethod = 'solve'\nparams.positions_file = 'games.txt'");
    check.write("games.txt", &transcripts);
    check.ok("run e.toml");
    assert_eq!(check.column("cells", "status"), ["done"; 6]);

    lab.write("book.txt", "f5d6\nf5a1\n");
    let call = lab.call("run e.toml");
    assert!(call.status == 2 && call.stderr.contains("book.txt:2:"), "{}", call.stderr);
}

#[test]
fn a_tournament_takes_a_book() {
    let lab = Lab::new(
        "game = 'othello'
        tournament = { openings = 'book.txt', players = ['level0', 'level1', 'level2'] }",
    );
    lab.write("book.txt", BOOK.join("\n"));
    lab.ok("run e.toml");
    assert_eq!(lab.numbers("cells", "trials"), [3.0; 3]);
    assert_eq!(lab.column("ratings", "player").len(), 3);
}

#[test]
fn squares_and_formulas_play_as_the_same_built_in_terms_do() {
    let corners = (0..64).map(|square| u8::from([0, 7, 56, 63].contains(&square))).join(", ");
    let search = "kind = 'search', depth = 2, edge = 0, stable = 0, mobility = 0";
    let built_in = games(&format!("{{ {search}, corner = 1 }}"));
    assert_eq!(games(&format!("{{ {search}, corner = 0, squares = [{corners}] }}")), built_in);
    assert_eq!(
        games("{ kind = 'formula', depth = 2, score = 'k * (my_corners - their_corners)', k = 3 }"),
        built_in
    );
    assert_ne!(games("{ kind = 'formula', depth = 2, score = 'discs' }"), built_in);
}

#[test]
fn an_undefined_evaluation_is_warned_of() {
    let lab = Lab::new(
        "game = 'othello'\ntrials = 5
        params.first = { kind = 'formula', depth = 1, score = 'discs / corners' }",
    );
    assert!(lab.warns(&lab.ok("run e.toml"), "undefined"));
}

#[test]
fn a_limit_on_nodes_is_kept_and_more_of_them_play_better() {
    let lab = Lab::ran(
        "game = 'othello'\ntrials = 60\ngrid.first.nodes = [50, 2000]
        params = { first.kind = 'search', second = 'level1', opening_plies = 6, count_nodes = true }",
    );
    assert!(lab.value(0, "first_nodes") <= 50.0 * 30.0);
    assert!(lab.value(1, "first_nodes") <= 2000.0 * 30.0);
    assert!(lab.value(1, "points") > lab.value(0, "points") + 0.15);
}

#[test]
fn slips_are_refused_with_their_cure() {
    for (game, line, expected) in [
        ("werewolf", "sprt = { elo0 = 0, elo1 = 5 }", "match of two sides"),
        ("othello", "sprt = { elo0 = 5, elo1 = 5 }", "above `elo0`"),
        ("othello", "sprt = { elo0 = 0, elo1 = 5, alpha = 5 }", "such as 0.05"),
        ("othello", "params.first = { kind = 'search', squares = [1, 2] }", "64"),
        ("othello", "params.first = { kind = 'search', depth = 2, nodes = 99 }", "nodes"),
        ("othello", "params.first = { kind = 'formula', score = 'mobilty' }", "`mobility`"),
        ("werewolf", "params.doctor = 1", "`knights`"),
        ("werewolf", "params.minions = 1", "`madmen`"),
        ("werewolf", "params.detective = 1", "`seer`"),
        ("werewolf", "params = { players = 7, mediums = 3, madmen = 2 }", "3 `mediums`"),
        ("werewolf", "params.lies = 'wolf'", "seer = \"at_once\""),
    ] {
        assert_refused(game, line, expected);
    }
}
