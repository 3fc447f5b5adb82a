//! A sound game is left in peace, a planted fault is found, and the tuning that is proposed mends it.

use crate::lab::Lab;

const QUICK: &str = "method = 'diagnose'\ntrials = 3000\nparams = { total_playouts = 100_000, max_turns = 100, rounds = 4 }";

fn forage(settings: &str) -> Lab {
    let lab = Lab::new(&format!("game = 'forage.luau'\n{settings}"));
    lab.write("forage.luau", include_str!("forage.luau"));
    lab
}

/// Each as `cell kind subject`.
fn findings(lab: &Lab) -> Vec<String> {
    let [cells, kinds, subjects] =
        ["cell", "kind", "subject"].map(|name| lab.column("findings", name));
    itertools::izip!(cells, kinds, subjects)
        .map(|(cell, kind, subject)| format!("{cell} {kind} {subject}").replace(" null", ""))
        .collect()
}

#[test]
fn each_planted_fault_is_found_in_a_solved_game() {
    let lab = forage(&format!(
        "{QUICK}\ncases = [{{ label = 'sound' }}, {{ orchard = 2, frost = 0.125 }}, {{ head_start = 3 }}, {{ orchard = 1 }}, {{ flood = 0.1 }}, {{ ripe = 3 }}, {{ margin = 7 }}]"
    ));
    let call = lab.ok("run e.toml");
    assert_eq!(
        findings(&lab),
        [
            "2 seat_advantage seat_1",
            "3 dead_option orchard",
            "4 endless",
            "5 no_skill",
            "6 drawish"
        ]
    );
    assert!(call.stdout.contains("No fault found for sound"), "{}", call.stdout);
}

#[test]
fn each_planted_fault_is_found_in_a_sampled_game() {
    let lab = forage(
        "method = 'diagnose'\nparams = { total_playouts = 100_000, players = 3, rounds = 3 }\ncases = [{}, { orchard = 12 }, { orchard = 1, rounds = 6, total_playouts = 200_000 }, { windfall = 15 }]",
    );
    lab.ok("run e.toml");
    let found = findings(&lab);
    for planted in ["1 dominant_option orchard", "2 dead_option orchard", "3 decided_early"] {
        assert!(found.iter().any(|finding| finding == planted), "{found:?}");
    }
    assert!(!found.iter().any(|finding| finding.starts_with('0')), "{found:?}");
}

#[test]
fn threads_shards_and_verify_agree() {
    let lab = forage(
        "method = 'diagnose'\nparams = { total_playouts = 20_000, head_start = 6, rounds = 3 }\ngrid.players = [2, 3]",
    );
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
fn a_finding_comes_with_its_game_and_the_file_that_mends_it() {
    let lab = Lab::new("");
    lab.write("summit.luau", include_str!("../../games/summit.luau"));
    lab.ok("run summit.luau --set total_playouts=100000 --set height=12");
    let report = lab.read("outputs/summit/summary.md");
    assert!(report.starts_with("# summit\n\nBroken: the first player wins"), "{report}");

    let example = lab.read("outputs/summit/replays/0-1-seat_advantage.txt");
    let command = example.lines().nth(1).unwrap().strip_prefix("playlab ").unwrap();
    assert!(lab.ok(command).stdout.contains(example.split_once("\n\n").unwrap().1));

    let proposal =
        report.split("\n\nThe parameter ").find(|part| part.starts_with("head_start")).unwrap();
    lab.write(
        "e.toml",
        proposal
            .lines()
            .skip(2)
            .map_while(|line| line.strip_prefix("    "))
            .collect::<Vec<_>>()
            .join("\n"),
    );
    lab.ok("run e.toml");
    let tuned: usize = lab.column("cells", "head_start")[0].parse().unwrap();
    lab.write("e.toml", "game = 'summit.luau'\nmethod = 'solve'\nparams.height = 12\ngrid.head_start = [0, 1, 2, 3, 4]");
    lab.ok("run e.toml");
    let unfairness = |&cell: &usize| (1e9 * (lab.value(cell, "score_1") - 0.5).abs()) as u64;
    assert_eq!(Some(tuned), (0..5).min_by_key(unfairness));
}

#[test]
fn tuning_comes_to_a_number() {
    // The share of deals in which the option is the better is the chance itself.
    let script = "return { players = 1, params = { odds = 0.5 }, turn = function(_, p)
        local prize = if chance(p.odds) then 'gem' else 'coin'
        return { if choose(1, { 'gem', 'coin' }) == prize then p.odds else 0 } end }";
    for (settings, metric, allowed) in [
        ("method = 'solve'\n[tune]", "score_1", 0.002),
        (
            "params = { everyone = 'perfect', watched_option = 'gem' }\n[tune]\nbudget = 200_000",
            "option_taken",
            0.015,
        ),
    ] {
        let lab = Lab::new(&format!(
            "game = 'g.luau'\n{settings}\nmetric = '{metric}'\ngoal = 0.3\nranges.odds = [0.01, 0.99]"
        ));
        lab.write("g.luau", script);
        lab.ok("run e.toml");
        assert!((lab.numbers("cells", "odds")[0] - 0.3).abs() <= allowed, "{}", lab.report());
    }
}

#[test]
fn built_in_games_are_diagnosed_in_the_same_words() {
    let lab = Lab::ran(
        "game = 'tictactoe'\nmethod = 'diagnose'\ntrials = 20\nparams.ladder = 1\ncases = [{}, { width = 4, height = 4 }, { game = 'nim', stones = 8, ladder = 1 }]",
    );
    assert_eq!(findings(&lab), ["0 drawish", "1 seat_advantage seat_1", "2 seat_advantage seat_2"]);
    assert_eq!(lab.column("findings", "text")[1], "The first player can force a win in 3 moves.");
}

#[test]
fn few_games_clear_nothing() {
    let few = "method = 'diagnose'\ntrials = 20";
    let script = format!("{few}\nparams = {{ total_playouts = 5000, rounds = 2 }}");
    let built_in = format!("game = 'othello'\n{few}\nparams = {{ ladder = 1, judge_budget = 0 }}");
    for lab in
        [forage(&script), forage(&format!("{script}\ngrid.players = [2, 3]")), Lab::new(&built_in)]
    {
        let answer = lab.ok("run e.toml").stdout;
        assert!(answer.contains("Too little evidence") && !answer.contains("No fault"), "{answer}");
    }
    let answer = forage(QUICK).ok("run e.toml").stdout;
    assert!(answer.starts_with("No fault found."), "{answer}");
}

/// Diagnoses a game for two that is one turn long, and gives the verdict.
fn diagnose(turn: &str) -> (Lab, String) {
    let lab = Lab::new(
        "game = 'g.luau'\nmethod = 'diagnose'\ntrials = 3000\nparams.total_playouts = 100_000",
    );
    let script = format!(
        "return {{ players = 2, params = {{ prize = 10 }}, turn = function(_, p) {turn} end }}"
    );
    lab.write("g.luau", script);
    let verdict = lab.ok("run e.toml").stdout;
    (lab, verdict)
}

#[test]
fn a_seat_that_wins_as_often_and_scores_more_has_an_advantage() {
    let (lab, _) = diagnose("return if chance(0.5) then { p.prize, -p.prize } else { -1, 1 }");
    assert_eq!(findings(&lab), ["0 seat_advantage seat_1", "0 no_skill"]);
    let [low, high] = ["ci_low", "ci_high"].map(|bound| lab.numbers("findings", bound)[0]);
    assert!((low.midpoint(high) - 4.5).abs() < 0.4 && high - low < 0.5, "{low} {high}");
    assert!(lab.report().contains("edge = \"score_1 - score_2\""), "{}", lab.report());

    // With no constant sum, the players play to win, and each does so half the time.
    let (lab, _) = diagnose("return if chance(0.5) then { p.prize, 0 } else { 0, 1 }");
    assert_eq!(findings(&lab), ["0 no_skill"]);
}

#[test]
fn a_team_is_judged_as_one() {
    // Skilled partners always win, and a skilled player with a random partner almost never does.
    let (lab, verdict) = diagnose(
        "for step = 1, 12 do if choose(step % 2 + 1, { 'safe' .. step, 'trap' .. step }) == 'trap' .. step then return { 0, 0 } end end
        return win(1, 2)",
    );
    assert!(verdict.contains("In skilled play the team wins"), "{verdict}");
    assert!(findings(&lab).iter().all(|finding| finding.contains("_option")), "{verdict}");

    let (lab, verdict) =
        diagnose("local score = choose(1, { 0, 5 }) + choose(2, { 0, 5 }) return { score, score }");
    assert!(verdict.contains("In skilled play the team scores 10"), "{verdict}");
    assert!(findings(&lab).iter().all(|finding| finding.contains("_option")), "{verdict}");

    // Rivals who always tie in skilled play are no team, though the score at which they tie varies.
    let (lab, _) = diagnose(
        "local luck = roll(6) return { luck + choose(1, { 0, 5 }), luck + choose(2, { 0, 5 }) }",
    );
    assert!(findings(&lab).contains(&"0 drawish".to_owned()));
}

#[test]
fn partners_are_one_side() {
    let lab = Lab::new("game = 'g.luau'\nmethod = 'diagnose'\nparams.total_playouts = 20_000");
    lab.write("g.luau", "return { players = 4, turn = function() return if chance(0.7) then win(1, 3) else win(2, 4) end }");
    let verdict = lab.ok("run e.toml").stdout;
    assert!(verdict.starts_with("Broken: the team of players 1 and 3 wins"), "{verdict}");
    assert_eq!(findings(&lab), ["0 seat_advantage seat_1", "0 no_skill"]);
    assert!((lab.numbers("findings", "estimate")[0] - 0.7).abs() < 0.02);
}

#[test]
fn one_word_is_dead_in_one_decision_and_needed_in_another() {
    let (lab, verdict) = diagnose(
        "if choose(1, { 'queen', 'pawn' }) == 'queen' then return win(2) end
        return win(if choose(1, { 'queen', 'rook', 'pawn' }) == 'queen' and chance(0.5) then 1 else 2)",
    );
    let [options, decisions, taken] =
        ["option", "decision", "taken"].map(|name| lab.column("options", name));
    let queens = itertools::izip!(options, decisions, taken).filter(|row| row.0 == "queen");
    let mut queens =
        Vec::from_iter(queens.map(|(_, decision, taken)| format!("{decision} {taken}")));
    queens.sort();
    assert_eq!(queens, ["g.luau:1 0", "g.luau:2 3000"]);
    assert!(verdict.contains("'queen' at g.luau:1 is never worth taking"), "{verdict}");
}

/// Three players each name a number, and a guess of the safe's is the only way to win. `cracker` reads
/// it from a clue that no short training can decode.
const SAFE: &str = "local game = { players = 3 }
function game.turn()
    local numbers, winners = {}, {}
    for number = 1, 20 do numbers[number] = number end
    for player = 1, 3 do
        local clue = roll(100000, player)
        if choose_secretly(player, numbers, clue) == clue * 7 % 100003 % 20 + 1 and chance(0.5) then table.insert(winners, player) end
    end
    return if #winners == 1 then win(winners) else tie()
end
game.strategies = { cracker = function(_, clue) return clue * 7 % 100003 % 20 + 1 end, stubborn = function() return 1 end }
return game";

#[test]
fn a_fault_of_weak_players_is_not_blamed_on_the_game() {
    let lab = Lab::new(
        "game = 'g.luau'\nmethod = 'diagnose'\nparams = { total_playouts = 20_000, everyone = 'stubborn' }",
    );
    lab.write("g.luau", SAFE);
    let verdict = lab.ok("run e.toml").stdout;
    assert!(verdict.starts_with("Provisional: ") && lab.value(0, "draws") > 0.9, "{verdict}");
    assert!(
        findings(&lab).is_empty() && lab.report().contains("the players' own doing"),
        "{verdict}"
    );
}

#[test]
fn named_players_and_playlabs_own_have_a_verdict_each() {
    let lab = forage(&format!(
        "{QUICK}\ncases = [{{ label = 'best' }}, {{ label = 'aimless', everyone = 'random' }}]"
    ));
    let verdict = lab.ok("run e.toml").stdout;
    assert_eq!(lab.column("cells", "everyone.kind"), ["null", "random"]);
    assert!(
        verdict.starts_with("Provisional for aimless: the players are not shown to beat"),
        "{verdict}"
    );
    assert!(verdict.contains("No fault found for best."), "{verdict}");
}
