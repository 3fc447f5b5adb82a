//! Games written as scripts, and the ones that are shipped.

use crate::lab::{Lab, estimate};

pub fn shipped(game: &str, settings: &str) -> String {
    format!("game = '{}/games/{game}.luau'\n{settings}", env!("CARGO_MANIFEST_DIR"))
}

#[track_caller]
fn assert_near(text: &str, metric: &str, expected: f64) {
    let found = estimate(text, metric);
    assert!(
        (found.value - expected).abs() <= 4.0 * found.interval.unwrap().se,
        "{text}\n{found:?} against {expected}"
    );
}

#[test]
fn heaps_agree_with_the_built_in_nim() {
    let exact = "game = 'nim'\nmethod = 'exact'\nparams.stones = 10";
    let script = shipped("heaps", "params = { heaps = 1, smallest = 10, most = 3 }");
    assert_near(&script, "turns", estimate(exact, "plies").value);
    assert_near(&script, "wins_1", estimate(exact, "first_wins").value);
    for stones in 1..10 {
        let solved =
            estimate(&format!("game = 'nim'\nmethod = 'solve'\nparams.stones = {stones}"), "value");
        let script = format!(
            "trials = 20\nparams = {{ heaps = 1, smallest = {stones}, most = 3, everyone = 'bouton' }}"
        );
        assert_eq!(2.0 * estimate(&shipped("heaps", &script), "wins_1").value - 1.0, solved.value);
    }
}

/// Both draw from the same streams, and list their moves in one order.
#[test]
fn reversi_plays_the_built_in_othellos_games() {
    let ours = Lab::ran(&shipped("reversi", "trials = 300"));
    let built_in = Lab::ran("game = 'othello'\ntrials = 300");
    for (metric, theirs) in [("wins_1", "first_wins"), ("draws", "draws")] {
        assert_eq!(ours.numbers("trials", metric), built_in.numbers("trials", theirs));
    }
}

#[test]
fn other_shipped_games_have_their_known_answers() {
    assert_near(&shipped("three_in_a_row", "trials = 50_000"), "wins_1", 737.0 / 1260.0);
    // A bid of k beats a random one k − 1 times in 13.
    assert_near(&shipped("bidding", "params.seat_1 = 'at_par'"), "score_1", 56.0);
    // 1,440 of the 6⁶ throws score nothing, and the first player then banks at once.
    let settings = "trials = 50_000\nparams = { max_turns = 1, everyone = { kind = 'bank_at', pot = 0 }, goal = 50 }";
    assert_near(&shipped("six_dice", settings), "busts", 1440.0 / 46656.0);
    assert_near(
        &shipped("tricks", "trials = 2000\nmetrics.all = 'score_1 + score_2 + score_3 + score_4'"),
        "all",
        13.0,
    );
}

#[test]
fn the_search_beats_random_play_and_always_has_a_guess() {
    for (game, settings, metric, least) in [
        ("tricks", "trials = 40\nparams.seat_4 = 'mcts'", "score_4", 3.9),
        ("market", "trials = 40\nparams.seat_2 = 'mcts'", "wins_2", 0.5),
        ("heaps", "trials = 40\nparams.seat_2 = 'mcts'", "wins_2", 0.85),
    ] {
        let lab = Lab::ran(&shipped(game, settings));
        assert!(lab.numbers("trials", metric).iter().sum::<f64>() / 40.0 > least, "{game}");
        assert_eq!(lab.numbers("trials", "blind_moves"), [0.0; 40], "{game}");
    }
}

#[test]
fn threads_shards_and_verify_agree() {
    let lab = Lab::new(&shipped(
        "market",
        "trials = 24\nparams = { hand = 4, seat_1 = 'collector', everyone = { kind = 'mcts', playouts = 20 } }",
    ));
    for command in [
        "run e.toml --threads 1",
        "verify e.toml",
        "run e.toml --out b --shard 0/2",
        "run e.toml --out b --shard 1/2",
        "merge e.toml --out b",
    ] {
        lab.ok(command);
    }
    assert!(lab.files("outputs/e") == lab.files("b/e"));
}

#[test]
fn a_tournament_gives_each_entrant_every_seat_on_the_same_deal() {
    for players in [1, 2, 3, 5] {
        let lab = Lab::new(
            "game = 'g.luau'\ntrials = 50\ntournament.players = ['first_legal', 'last', { kind = 'last', label = 'twin' }]",
        );
        // The deal and the seat matter as much as the choice.
        lab.write("g.luau", format!("return {{ players = {players}, strategies = {{ last = function(options) return options[2] end }},
            turn = function() local scores = {{}} for p = 1, {players} do scores[p] = p + roll(4) + choose(p, {{ 0, 2 }}) end return scores end }}"));
        lab.ok("run e.toml");
        let points = lab.numbers("trials", "match_points");
        assert!(points[..100].iter().all(|&points| points <= 0.5) && points[100..] == [0.5; 50]);
        assert_eq!(lab.column("ratings", "player").len(), 3);
    }
}

#[test]
fn a_replay_as_one_player_keeps_the_secrets_of_the_others() {
    let lab = Lab::new("");
    lab.write("g.luau", "return { players = 2, show = function() return 'shown' end, turn = function()
        draw({ 'mine' }, 1) draw({ 'theirs' }, 2) print('printed') tell({}, 'untold') announce('public')
        choose_secretly(2, { 'sly' }) choose(2, { 'open', 'open' }, 'glimpse') return { 777, 0 } end }");
    let (whole, own) = (lab.ok("replay g.luau").stdout, lab.ok("replay g.luau --as 1").stdout);
    assert!(
        ["mine", "public", "open", "end of turn 1", "777"].iter().all(|word| own.contains(word)),
        "{own}"
    );
    for secret in ["theirs", "printed", "untold", "sly", "glimpse", "shown"] {
        assert!(whole.contains(secret) && !own.contains(secret), "{secret}\n{whole}\n{own}");
    }
    assert_eq!(lab.call("replay g.luau --as 3").status, 2);
}

#[test]
fn a_late_fault_comes_with_the_command_that_replays_it() {
    let lab = Lab::new("game = 'my game.luau'\nseed = 4\ntrials = 10\ngrid.sides = [1, 2]");
    lab.write("my game.luau", "return { players = 1, params = { sides = 1, rare = 1 }, turn = function(_, p)\nreturn { 1 / (p.sides * roll(p.rare) - 2 * 4321) } end }");
    lab.ok("run e.toml");
    let before = lab.files("outputs/e");
    let call = lab.call("run e.toml --trials 100000 --set rare=5000");
    assert!(
        call.status == 2
            && call.stderr.contains("my game.luau:2")
            && lab.files("outputs/e") == before,
        "{}",
        call.stderr
    );
    let replay = lab.call(call.stderr.split("playlab ").last().unwrap());
    assert!(
        replay.stdout.contains("gives 4321") && replay.stderr.contains("my game.luau:2"),
        "{}",
        replay.stderr
    );
}

#[test]
fn from_nothing_to_a_first_answer() {
    let lab = Lab::new("");
    let script = lab.ok("new script").stdout;
    lab.write("mine.luau", &script);
    lab.write("e.toml", lab.ok("new mine.luau").stdout);
    assert!(lab.ok("games mine.luau").stdout.contains("cave_in = 0.4"));
    for command in ["run e.toml", "run mine.luau --set total_playouts=5000 --set budget=1000"] {
        assert!(!lab.ok(command).stderr.contains("warning"));
    }
    let report = lab.read("outputs/mine/summary.md");

    lab.write("mine.luau", script.replace("roll(4)", "roll(9)"));
    lab.ok("run mine.luau --set total_playouts=5000 --set budget=1000");
    assert_ne!(lab.read("outputs/mine/summary.md"), report);

    lab.write("mine.luau", script.replace("count(\"cave_ins\")", "count(\"cave_in\")"));
    assert!(lab.call("check mine.luau").stderr.contains("did you mean `cave_ins`"));
}

#[test]
fn a_game_that_never_ends_is_unfinished_and_warned_of() {
    let lab =
        Lab::new("game = 'g.luau'\ntrials = 3\nparams = { max_turns = 500, seat_1 = 'mcts' }");
    lab.write("g.luau", "return { players = 2, turn = function() choose(1, { 1, 2 }) end }");
    let call = lab.ok("run e.toml");
    assert!(lab.warns(&call, "max_turns"));
    assert_eq!(lab.column("trials", "score_1"), ["null"; 3]);
    assert_eq!([lab.numbers("trials", "wins_1"), lab.numbers("trials", "draws")], [[0.0; 3]; 2]);
}
