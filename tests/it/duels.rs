//! Two-player games, through experiment files.

use playlab::Results;

use crate::lab::{Lab, assert_refused, estimate, parse};

#[test]
fn known_answers() {
    for (game, method, params, metric, expected) in [
        ("tictactoe", "count", "", "positions", 5478.0),
        ("tictactoe", "count", "depth = 9", "leaves", 255_168.0),
        ("tictactoe", "exact", "", "first_wins", 737.0 / 1260.0),
        ("tictactoe", "solve", "width = 4, height = 4, line = 4", "value", 0.0),
        ("tictactoe", "solve", "position = 'xo-/---/---'", "remoteness", 5.0),
        ("tictactoe", "solve", "boards = 9", "value", 0.0),
        ("tictactoe", "solve", "boards = 3, width = 2, height = 2, line = 2", "value", 1.0),
        ("nim", "solve", "stones = 2018", "remoteness", 1009.0),
        ("nim", "solve", "stones = '100!', max_prime_factors = 9", "value", -1.0),
        ("gobblet", "count", "depth = 1", "leaves", 27.0),
        ("gobblet", "solve", "moving = false", "value", 0.0),
        ("othello", "count", "depth = 10", "leaves", 24_571_284.0),
    ] {
        let text = format!("game = '{game}'\nmethod = '{method}'\nparams = {{ {params} }}");
        assert_eq!(estimate(&text, metric).value, expected, "{game} {params}");
    }
}

/// Counting nodes makes every game go through the agents.
#[test]
fn quick_random_play_is_the_same_play() {
    for game in ["tictactoe", "othello", "gobblet", "nim"] {
        let plies = |is_counted: bool| {
            let text = format!("game = '{game}'\ntrials = 600\nparams.count_nodes = {is_counted}");
            ["plies", "first_wins"].map(|metric| estimate(&text, metric).value)
        };
        assert_eq!(plies(false), plies(true), "{game}");
    }
}

#[test]
fn gobblets_opening_table() {
    let lab = Lab::ran("game = 'gobblet'\nmethod = 'solve'");
    let names = lab.column("moves", "move");
    let [values, plies] = ["value", "remoteness"].map(|column| lab.numbers("moves", column));
    let signed = |name: String| {
        names.iter().position(|known| *known == name).map(|row| values[row] * plies[row]).unwrap()
    };
    let table = ["large", "medium", "small"]
        .map(|size| ["b2", "a1", "b1"].map(|square| signed(format!("{size} {square}"))));
    assert_eq!(table, [[13.0, 13.0, 15.0], [-12.0, -14.0, -12.0], [15.0, 15.0, 13.0]]);
}

#[test]
fn a_game_too_large_is_unsolved_by_every_method() {
    let lab = Lab::ran(
        "game = 'tictactoe'\nmethod = ['solve', 'exact', 'count']
        params = { width = 9, height = 9, line = 5, budget = 2000 }",
    );
    assert_eq!(lab.column("cells", "status"), ["unsolved"; 3]);
    assert!(lab.numbers("summary", "estimate").iter().all(|estimate| estimate.is_nan()));
}

#[test]
fn sampling_agrees_with_the_exact_method_for_every_player() {
    for (game, params) in [
        (
            "tictactoe",
            "first = { kind = 'perfect', error = 0.3 }, second = { kind = 'search', depth = 2 }, \
             swap = true, opening_plies = 1",
        ),
        ("tictactoe", "first = 'first_legal', misere = true, gravity = true"),
        ("gobblet", "sizes = 1, max_plies = 7"),
        ("nim", "take = [1, 4], second = { kind = 'perfect', error = 0.5 }"),
    ] {
        let mut experiment = parse(&format!(
            "game = '{game}'\nmethod = ['simulate', 'exact']\ntrials = 20_000
            params = {{ {params} }}"
        ));
        let results = Results::compute(&mut experiment).unwrap();
        for metric in ["first_wins", "draws", "second_wins", "points", "plies"] {
            let sampled = results.estimate(0, metric).unwrap();
            let exact = results.estimate(1, metric).unwrap().value;
            assert!(
                (sampled.value - exact).abs() <= 4.0 * sampled.interval.unwrap().se + 1e-12,
                "{params} {metric}: {sampled:?}, not {exact}"
            );
        }
    }
}

#[test]
fn strong_players_do_not_lose() {
    for (params, most) in [
        ("second = 'perfect'", 0.0),
        ("boards = 9, second = 'pairing', to_win = 1", 0.0),
        ("second = 'mcts'", 0.01),
    ] {
        let text =
            format!("game = 'tictactoe'\ntrials = 300\nparams = {{ swap = true, {params} }}");
        assert!(estimate(&text, "first_wins").value <= most, "{params}");
    }
}

#[test]
fn the_report_warns_of_one_game_played_over_and_over() {
    let lab = Lab::ran(
        "game = 'tictactoe'\ntrials = 40
        params = { first = 'first_legal', second = 'first_legal' }",
    );
    assert!(lab.report().contains("few distinct games (1 among the first 40)"));
}

#[test]
fn the_verdict_on_tictactoe() {
    let report = Lab::ran("game = 'tictactoe'\nmethod = ['solve', 'diagnose']").report();
    insta::assert_snapshot!(report[..report.find("## Results").unwrap()]);
}

#[test]
fn rules_that_make_no_sense() {
    for (game, line, expected) in [
        ("tictactoe", "params.line = 4", "does not fit"),
        ("tictactoe", "params.to_win = 2", "`boards` only 1"),
        ("tictactoe", "params.position = 'XX-/---/---'", "whose turn"),
        ("tictactoe", "params.position = 'XO-/---/----'", "has 10 squares"),
        ("tictactoe", "params = { gravity = true, position = 'X--/---/---' }", "nothing under it"),
        ("tictactoe", "params.first = 'mcts'\nmethod = 'exact'", "cannot follow"),
        ("nim", "params.take = [0, 1]", "from 1 to"),
        ("nim", "params = { take = [1], max_prime_factors = 2 }", "cannot both be set"),
        ("nim", "params.stones = '100!'", "takes any heap"),
        ("nim", "params.stones = -1", "from 0 up"),
        ("gobblet", "params.position = 'X1,X1,X1/-,-,-/-,-,- O'", "a piece too many"),
    ] {
        assert_refused(game, line, expected);
    }
}

#[test]
fn a_diagnosis_is_asked_for_only_where_there_is_none() {
    for rule_sets in [2, 62, 180] {
        let asks = |methods: &str| {
            let lab = Lab::ran(&format!(
                "game = 'nim'\nmethod = {methods}\ntrials = 2\nparams.take = [1, 2]
                grid.stones = {{ from = 1, to = {rule_sets}, step = 1 }}"
            ));
            lab.report().contains("add \"diagnose\"")
        };
        assert_eq!(["['solve']", "['solve', 'diagnose']"].map(asks), [true, false], "{rule_sets}");
    }
}
