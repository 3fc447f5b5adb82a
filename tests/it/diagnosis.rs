//! A sound game is left in peace, a planted fault is found, and the tuning that is proposed mends it.

use crate::lab::Lab;

const QUICK: &str = "method = 'diagnose'\ntrials = 1500\nparams = { total_playouts = 100_000, max_turns = 100, rounds = 4 }";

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
    assert!(call.stdout.contains("no fault found in sound"), "{}", call.stdout);
}

#[test]
fn each_planted_fault_is_found_in_a_sampled_game() {
    let lab = forage(
        "method = 'diagnose'\nparams = { total_playouts = 250_000, players = 3, rounds = 3 }\ncases = [{}, { orchard = 12 }, { orchard = 1, rounds = 6, total_playouts = 500_000 }, { windfall = 15 }]",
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
