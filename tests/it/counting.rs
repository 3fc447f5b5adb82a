//! Metrics by key, sums under `exact`, `earn` and `rolls`.

use itertools::Itertools;

use crate::lab::Lab;

fn ran(players: usize, turn: &str, settings: &str) -> Lab {
    let lab = script(players, turn, settings);
    lab.ok("run e.toml");
    lab
}

fn script(players: usize, turn: &str, settings: &str) -> Lab {
    let lab = Lab::new(&format!("game = 'g.luau'\n{settings}"));
    let metrics = "{ hits = { help = '', better = 'lower' } }";
    lab.write(
        "g.luau",
        format!(
            "return {{ players = {players}, metrics = {metrics}, turn = function(s)\n{turn}\nend }}"
        ),
    );
    lab
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} against {expected}");
}

#[test]
fn a_key_has_its_mean_over_all_games() {
    let turn = "count('hits', 2, roll(2) * 5) if chance(0.25) then count('hits', 4, { Name = 'Imp' }) end return { 0 }";
    let lab = ran(1, turn, "method = ['exact', 'simulate']\nseeds = [1, 2]");
    assert_eq!(lab.column("by_key", "key"), ["5", "10", "Imp"].repeat(2));
    let [means, errors, shares] =
        ["estimate", "se", "share"].map(|name| lab.numbers("by_key", name));
    assert_eq!(means[..3], [1.0; 3]);
    assert_near(shares[0], 1.0 / 3.0);
    for (key, variance) in [1.0, 1.0, 3.0f64].into_iter().enumerate() {
        assert!((errors[3 + key] / (variance / 20_000.0).sqrt() - 1.0).abs() < 0.02);
        assert!((means[3 + key] - 1.0).abs() < 4.0 * errors[3 + key]);
    }
    assert!(lab.path("outputs/e/figures/hits-keys.svg").exists());
}

#[test]
fn keys_are_the_same_however_the_trials_are_cut() {
    let turn = "count('hits', roll(3) / 10, roll(30)) return { 0 }";
    let lab = ran(1, turn, "trials = 20_000");
    let whole = std::fs::read(lab.path("outputs/e/by_key.parquet")).unwrap();
    for settings in ["trials = 20_000", "trials = 20_000\nkeep_trials = false"] {
        let lab = script(1, turn, settings);
        for command in ["run e.toml --shard 0/2", "run e.toml --shard 1/2", "merge e.toml"] {
            lab.ok(command);
        }
        assert_eq!(std::fs::read(lab.path("outputs/e/by_key.parquet")).unwrap(), whole);
    }
}

#[test]
fn keys_without_end_are_refused() {
    for turn in [
        "for key = 1, 1e7 do count('hits', 1, key) end",
        "count('hits', 1, roll(1e9)) return { 0 }",
    ] {
        let call = script(1, turn, "trials = 1e6").call("run e.toml");
        assert!(call.status == 2 && call.stderr.contains("keys in one"), "{}", call.stderr);
    }
}

#[test]
fn exact_adds_metrics_up_and_says_what_it_cannot() {
    let turn = "count('hits', roll(3)) return { roll(5) }";
    let lab = ran(
        1,
        turn,
        "method = 'exact'\n[metrics]\nnet = '2 * score_1 - hits / 4'\nmore = 'net + 1'",
    );
    assert_near(lab.value(0, "more"), 6.5);
    let call = script(1, turn, "method = 'exact'\nmetrics.high = 'hits > 2'").call("run e.toml");
    assert!(call.status == 2 && call.stderr.contains("no sum"), "{}", call.stderr);
}

#[test]
fn a_pool_has_the_odds_of_its_dice() {
    let value = |dice: &str| {
        let lab = ran(
            1,
            &format!("local d = {dice} return {{ d[4] * d[3] - d[1] }}"),
            "method = 'exact'",
        );
        lab.value(0, "score_1")
    };
    assert_near(
        value("rolls(4, 5)"),
        value("{ roll(5), roll(5), roll(5), roll(5) } table.sort(d)"),
    );
    let turn = "local d, sum = rolls(300, 20), 0 for i, face in d do assert(face >= (d[i - 1] or 1)) sum += face end return { sum + #rolls(0, 6) }";
    assert!((ran(1, turn, "trials = 2000").value(0, "score_1") - 3150.0).abs() < 10.0);
}

#[test]
fn the_search_reasons_about_a_hidden_pool() {
    // Whatever the lower die shows, a double is half as likely as each higher face. So 6 is the best guess.
    let turn = "local d = rolls(2, 6, {}) announce(d[1]) return { if choose(1, { d[1], 6 }) == d[2] then 1 else 0 }";
    let lab = ran(1, turn, "trials = 2000\nparams.everyone = 'mcts'");
    assert!((lab.value(0, "score_1") - 11.0 / 36.0).abs() < 0.035);
}

/// Each game is played with `earn`, and again with the points in its state.
#[test]
fn earning_gives_what_keeping_the_score_does() {
    let kept = "s.p = s.p or { 0, 0 } local function earn(i, n) s.p[i] += n end local function done(r) for i in r do r[i] += s.p[i] end return r end";
    let solitaire = "s.t = (s.t or 0) + 1 earn(1, if choose(1, { true, false }) then roll(s.t + 1) else 2) if s.t == 4 then return done({ 1 }) end";
    let duel = "s.t = (s.t or 0) + 1 local n = choose(s.t % 2 + 1, { 1, 3 }) n = (roll(n + 1) - n) * s.t earn(1, n) earn(2, -n) if s.t == 4 then return done({ 1, 0 }) end";
    let secret = "s.t = (s.t or 0) + 1 local n = if choose_secretly(1, { 1, 2 }) == choose(2, { 1, 2 }) then s.t else 0 earn(1, n) earn(2, -n) if s.t == 2 then return done({ 0, 0 }) end";
    let endless = "if s.stuck then return end s.t = (s.t or 0) + 1 local n = roll(3) earn(1, n) s.stuck = n == 3 if s.t == 3 and n < 3 then return done({ 0 }) end";
    for (players, turn) in [(1, solitaire), (2, duel), (2, secret), (1, endless)] {
        let [earned, kept] = ["local function done(r) return r end", kept].map(|top| {
            ran(players, &format!("{top} {turn}"), "method = ['exact', 'solve']")
                .numbers("summary", "estimate")
        });
        for (earned, kept) in earned.into_iter().zip_eq(kept) {
            assert!(
                (earned - kept).abs() < 1e-9 || earned.is_nan() && kept.is_nan(),
                "{earned}, {kept}: {turn}"
            );
        }
    }
}

#[test]
fn earnings_are_solved_where_play_goes_round_in_circles() {
    // A six takes six throws, so paying 7 is worse. Waiting costs nothing, and never ends.
    let turn =
        "local way = choose(1, { 'wait', 'throw', 'pay' }) if way == 'pay' then return { -7 } end
        if way == 'throw' then earn(1, -1) if roll(6) == 6 then return { 0 } end end";
    assert_near(ran(1, turn, "method = 'solve'").value(0, "score_1"), -6.0);
    let lab = ran(
        1,
        "if choose(1, { true, false }) then earn(1, 1) else return { 0 } end",
        "method = 'solve'",
    );
    assert!(lab.report().contains("earn points for ever"));
    // With t turns the second player leads by t − 3.
    let lab = ran(2, "earn(2, 1) if chance(0.5) then return { 3, 0 } end", "method = 'exact'");
    for (metric, expected) in
        [("wins_1", 0.75), ("draws", 0.125), ("wins_2", 0.125), ("score_2", 2.0)]
    {
        assert_near(lab.value(0, metric), expected);
    }
}

#[test]
fn a_game_that_is_too_large_names_its_most_varied_field() {
    let turn = "s.side = s.side or { total = 0 } s.odd = not s.odd s.side.total += roll(6) if chance(0.01) then return { 0 } end";
    assert!(
        ran(1, turn, "method = 'exact'\nparams.budget = 5000")
            .report()
            .contains("state is side.total,")
    );
}

#[test]
fn a_run_from_the_cache_keeps_the_counts_by_key() {
    let lab = Lab::new("game = 'g.luau'\ntrials = 50");
    let script = "return { players = 1, metrics = { faces = 'rolled' }, turn = function() count('faces', 1, roll(3)) return { 0 } end }";
    lab.write("g.luau", script);
    let [first, second] = [(); 2].map(|()| {
        lab.ok("run e.toml");
        lab.numbers("by_key", "estimate")
    });
    assert_eq!((first.len(), first), (3, second));
}
