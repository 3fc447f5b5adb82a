//! Scripts that are computed and solved, against textbook answers and plain methods.

use crate::lab::{Lab, estimate};
use crate::scripts::shipped;

/// A lab in which `script` has been run with these settings.
fn lab(script: &str, settings: &str) -> Lab {
    let lab = Lab::new(&format!("game = 'g.luau'\n{settings}"));
    lab.write("g.luau", script);
    lab
}

#[track_caller]
fn computed(script: &str, settings: &str, metric: &str) -> f64 {
    let lab = lab(script, settings);
    lab.ok("run e.toml");
    lab.value(0, metric)
}

#[track_caller]
fn assert_close(found: f64, expected: f64, allowed: f64) {
    assert!((found - expected).abs() <= allowed, "{found} against {expected}");
}

fn solitaire(body: &str) -> String {
    format!("return {{ players = 1, metrics = {{ hits = '' }}, turn = function(s)\n{body}\nend }}")
}

const EXACT: &str = "method = 'exact'";
const SOLVE: &str = "method = 'solve'";
const KUHN: &str = "return { players = 2, strategies = { first = function(options) return options[1] end }, turn = function()
    local deck, won = { 1, 2, 3 }, 1
    local sign = if draw(deck, 1) > draw(deck, 2) then 1 else -1
    for bettor = 1, 2 do
        if choose(bettor, { 'check', 'bet' }) == 'bet' then
            if choose(3 - bettor, { 'fold', 'call' }) == 'call' then won = 2 else sign = 3 - 2 * bettor end
            break
        end
    end
    return { sign * won, -sign * won }
end }";

#[test]
fn exact_has_the_built_in_games_fractions() {
    for (metric, theirs) in [("wins_1", "first_wins"), ("draws", "draws"), ("turns", "plies")] {
        let built_in = estimate(
            "game = 'tictactoe'\nmethod = 'exact'\nparams.second.error = 0.25\nparams.second.kind = 'first_legal'",
            theirs,
        );
        let script = shipped(
            "three_in_a_row",
            "method = 'exact'\nparams.seat_2 = { kind = 'first_legal', error = 0.25 }",
        );
        assert_close(estimate(&script, metric).value, built_in.value, 1e-12);
    }
}

#[test]
fn exact_follows_play_round_in_circles() {
    // A gambler with 3 of 10 coins is ruined 7 times in 10, after 21 tosses on average.
    let ruin = solitaire(
        "s.coins = (s.coins or 3) + (if chance(0.5) then 1 else -1) return s.coins % 10 == 0 and { s.coins / 10 }",
    );
    assert_close(computed(&ruin, EXACT, "score_1"), 0.3, 1e-12);
    assert_close(computed(&ruin, EXACT, "turns"), 21.0, 1e-11);
    let rare = solitaire("count('hits', 2) return chance(1e-9) and { 1 }");
    assert_close(computed(&rare, EXACT, "hits"), 2e9, 1e-3);
    let reroll =
        solitaire("local die repeat die = roll(6) count('hits') until die < 6 return { die }");
    assert_close(computed(&reroll, EXACT, "score_1"), 3.0, 1e-11);
    assert_close(computed(&reroll, EXACT, "hits"), 1.2, 1e-11);
}

#[test]
fn games_that_never_end_are_counted_apart() {
    let trap = solitaire("s.die = s.die or roll(4) return s.die > 1 and { s.die }");
    let found =
        ["unfinished", "score_1", "turns", "hits"].map(|metric| computed(&trap, EXACT, metric));
    assert!(found[..2] == [0.25, 3.0] && found[2].is_nan() && found[3] == 0.0, "{found:?}");
}

#[test]
fn states_that_only_look_alike_are_kept_apart() {
    for (top, first, then) in [
        (
            "",
            "s.a, s.b = {}, {} s.own = if roll(2) == 1 then s.a else s.b",
            "s.own.x = 1 return { s.a.x or 0 }",
        ),
        (
            "local ON, OFF = {}, {}",
            "s.a = draw({ ON, OFF })",
            "return { if s.a == ON then 1 else 0 }",
        ),
        (
            "local F = { function() return 0 end, function() return 1 end }",
            "s.a = F[roll(2)]",
            "return { s.a() }",
        ),
        (
            "local M = { { __index = { x = 0 } }, { __index = { x = 1 } } }",
            "s.a = setmetatable({}, M[roll(2)])",
            "return { s.a.x }",
        ),
        (
            "",
            "s.a = { 1, 0, 1, 0 } draw(s.a)",
            "return { if s.a[1] == 0 or s.a[3] == 1 then 1 else 0 }",
        ),
    ] {
        let script = format!("{top}\n{}", solitaire(&format!("if s.a then {then} end {first}")));
        assert_eq!(computed(&script, EXACT, "score_1"), 0.5, "{first}");
    }
}

/// Value iteration on the rules themselves, for the player to move.
fn pig_by_iteration(goal: usize) -> f64 {
    let mut wins = vec![vec![vec![0.5; goal]; goal]; goal];
    for _ in 0..300 {
        for (mine, theirs) in itertools::iproduct!(0..goal, 0..goal) {
            for pot in 0..goal - mine {
                let after = |die: usize| {
                    wins[mine][theirs]
                        .get(pot + die)
                        .filter(|_| mine + pot + die < goal)
                        .map_or(1.0, |&wins| wins)
                };
                let roll = (1.0 - wins[theirs][mine][0] + (2..=6).map(after).sum::<f64>()) / 6.0;
                let hold = if pot > 0 { 1.0 - wins[theirs][mine + pot][0] } else { 0.0 };
                wins[mine][theirs][pot] = roll.max(hold);
            }
        }
    }
    wins[0][0][0]
}

#[test]
fn pig_is_solved_and_perfect_plays_its_solution() {
    let value = pig_by_iteration(26);
    let with = |settings: &str| {
        estimate(&shipped("pig", &format!("params.goal = 26\n{settings}")), "score_1")
    };
    assert_close(with(SOLVE).value, value, 1e-11);
    assert_close(with("method = 'exact'\nparams.everyone = 'perfect'").value, value, 1e-11);
    let sampled = with("trials = 20_000\nparams.everyone = 'perfect'");
    assert_close(sampled.value, value, 4.0 * sampled.interval.unwrap().se);
    assert!(with("method = 'exact'\nparams.seat_1 = 'perfect'\nparams.seat_2 = { kind = 'hold_at', pot = 10 }").value > value);
}

#[test]
fn heaps_are_solved_as_bouton_did() {
    for smallest in 1..=4 {
        let script = shipped(
            "heaps",
            &format!("method = 'solve'\nparams = {{ heaps = 3, smallest = {smallest} }}"),
        );
        let wins = smallest ^ (smallest + 1) ^ (smallest + 2) != 0;
        assert_eq!(estimate(&script, "score_1").value, f64::from(wins), "{smallest}");
    }
}

#[test]
fn a_lone_player_gains_nothing_by_never_finishing() {
    for (ending, best) in [
        ("{ -roll(3) }", -2.0),
        ("{ 0 }", 0.0),
        // The larger prize comes with a risk of never finishing.
        (
            "if choose(1, { 'safe', 'bold' }) == 'safe' then { -1 } elseif chance(0.99) then { 50 } else rawset(s, 'stuck', true) and nil",
            -1.0,
        ),
    ] {
        let script = solitaire(&format!(
            "if not s.stuck and choose(1, {{ 'wait', 'go' }}) == 'go' then return {ending} end"
        ));
        assert_close(computed(&script, SOLVE, "score_1"), best, 1e-12);
        assert_eq!(
            computed(&script, "method = 'exact'\nparams.everyone = 'perfect'", "unfinished"),
            0.0
        );
    }
    let trap = lab(&solitaire("s.die = s.die or roll(4) return s.die > 1 and { -s.die }"), SOLVE);
    trap.ok("run e.toml");
    assert!(
        trap.value(0, "score_1") == -3.0 && trap.report().contains("25.00% of the games never end")
    );
}

/// The team needs 9 from three goes, each a sure 2 or a die.
#[test]
fn a_team_is_solved_as_one_player() {
    fn best(goes: u32, needed: i32) -> f64 {
        let Some(left) = goes.checked_sub(1) else { return f64::from(needed <= 0) };
        best(left, needed - 2).max((1..=6).map(|die| best(left, needed - die)).sum::<f64>() / 6.0)
    }
    let team = |players: usize, audience: &str| {
        format!("return {{ players = {players},\nturn = function(s) s.n, s.sum = (s.n or 0) + 1, s.sum or 0
            s.sum += if choose(s.n % {players} + 1, {{ true, false }}) then 2 else roll(6{audience})
            return s.n == 3 and table.create({players}, if s.sum >= 9 then 1 else 0) end }}")
    };
    for players in [2, 3] {
        assert_close(
            computed(&team(players, ""), SOLVE, &format!("score_{players}")),
            best(3, 9),
            1e-12,
        );
        let refusal = lab(&team(players, ", 1"), SOLVE).call("run e.toml");
        assert!(
            refusal.status == 2 && refusal.stderr.contains("nothing is hidden"),
            "{}",
            refusal.stderr
        );
    }
}

#[test]
fn endless_play_is_worth_half_to_two() {
    let alone = |score: i32| {
        solitaire(&format!("return choose(1, {{ 'wait', 'stop' }}) == 'stop' and {{ {score} }}"))
    };
    assert_eq!(computed(&alone(3), "params.everyone = 'perfect'", "turns"), 1.0);
    let loser_stalls = "return { players = 2, turn = function() return choose(2, { 'wait', 'stop' }) == 'stop' and { 10, 0 } end }";
    assert_eq!(computed(loser_stalls, SOLVE, "score_2"), 5.0);
}

#[test]
fn kuhn_poker_has_kuhns_solution() {
    let lab = lab(
        KUHN,
        "method = ['solve', 'exact']\nparams = { max_exploitability = 1e-7, seat_2 = 'perfect' }",
    );
    lab.ok("run e.toml");
    assert_close(lab.value(0, "score_1"), -1.0 / 18.0, 1e-7);
    assert!(lab.value(0, "exploitability") <= 1e-7 && lab.value(1, "score_1") < -1.0 / 18.0);
    let [situations, options] = ["situation", "option"].map(|name| lab.column("strategy", name));
    let bluff = (0..options.len()).find(|&row| {
        situations[row] == "1 is drawn; player 1 chooses check" && options[row] == "bet"
    });
    assert_close(lab.numbers("strategy", "probability")[bluff.unwrap()], 1.0 / 3.0, 1e-4);
    // One who never bets and always folds loses the ante every time.
    assert!(lab.report().contains("| first | 1 | −1.0000 | 0.9444 |"), "{}", lab.report());
}

#[test]
fn other_games_with_secrets_have_their_published_values() {
    assert_close(estimate(&shipped("leduc", SOLVE), "score_1").value, -0.0856, 2e-4);
    let monty = solitaire("local prize, pick = roll(3, {}), choose(1, { 1, 2, 3 })
        local opened = draw(if prize == pick then { pick % 3 + 1, (pick + 1) % 3 + 1 } else { 6 - prize - pick })
        return { if choose(1, { pick, 6 - pick - opened }) == prize then 1 else 0 }");
    assert_close(computed(&monty, SOLVE, "score_1"), 2.0 / 3.0, 1e-12);
    let pennies = "return { players = 2, turn = function() local a, b = choose_secretly(1, { 1, 2 }), choose_secretly(2, { 1, 2 })
        return if a == b then { a * a, 4 - a * a } else { 0, 4 } end }";
    assert_close(computed(pennies, SOLVE, "score_1"), 0.8, 1e-4);
}

#[test]
fn a_game_past_the_budget_is_unsolved_with_a_cure() {
    for (game, settings) in
        [("pig", "params.budget = 1000"), ("six_dice", ""), ("reversi", "params.size = 6")]
    {
        let lab = Lab::new(&shipped(game, &format!("{SOLVE}\n{settings}")));
        let call = lab.ok("run e.toml");
        assert!(
            lab.column("cells", "status") == ["unsolved"] && lab.warns(&call, "simulate"),
            "{game}"
        );
    }
}

#[test]
fn a_method_that_does_not_fit_says_why() {
    let selfish = "return { players = 2,\nturn = function() return { roll(2), 1 } end }";
    let late_fault = solitaire(
        "if roll(1000) == 1000 and roll(1000) == 1 then return { 0 / 0 } end return { 1 }",
    );
    for (script, settings, words) in [
        (
            "return { players = { min = 2, max = 3 }, turn = function() return win(1) end }",
            "method = 'solve'\nparams.players = 3",
            ["e.toml:3", "two players"],
        ),
        (
            "return { players = 3, turn = function() return win(1) end }",
            "params.seat_2 = 'perfect'",
            ["e.toml:2", "`mcts`"],
        ),
        (selfish, SOLVE, ["g.luau:2", "constant sum"]),
        (selfish, "params.everyone = 'perfect'", ["g.luau:2", "constant sum"]),
        (KUHN, "method = 'exact'\nparams.everyone = 'mcts'", ["e.toml:3", "odds"]),
        (KUHN, "params = { everyone = 'perfect', budget = 5 }", ["solution", "budget"]),
        (&late_fault, EXACT, ["g.luau:2", "division by zero"]),
    ] {
        let call = lab(script, settings).call("run e.toml");
        assert!(
            call.status == 2 && words.iter().all(|word| call.stderr.contains(word)),
            "{}",
            call.stderr
        );
    }
}

#[test]
fn a_team_of_three_can_play_perfectly() {
    let script = "return { players = 3, turn = function()
        local die = roll(3)
        local hits = 0
        for player = 1, 3 do if choose(player, { 1, 2, 3 }) == die then hits += 1 end end
        return { hits, hits, hits }
    end }";
    assert_eq!(computed(script, "trials = 20\nparams.everyone = 'perfect'", "score_3"), 3.0);
}
