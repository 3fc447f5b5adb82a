//! The commands other than `run`.

use crate::lab::Lab;

/// A starter file with its examples no longer commented out. Comments that are sentences go.
fn with_examples(starter: &str) -> String {
    let (head, examples) = starter.split_at(starter.find("# [[cases]]").unwrap());
    let examples = examples.lines().filter(|line| !line.ends_with('.'));
    let examples: Vec<&str> = examples.map(|line| line.trim_start_matches('#')).collect();
    head.replace("# baseline", "baseline") + &examples.join("\n")
}

#[test]
fn every_starter_file_runs_with_and_without_its_examples() {
    let lab = Lab::new("");
    let listed = lab.ok("games").stdout;
    let rows = listed.lines().skip(1).take_while(|line| !line.is_empty());
    for game in rows.filter_map(|row| row.split(' ').next()) {
        let starter = lab.ok(&format!("new {game}")).stdout;
        lab.write("e.toml", &starter);
        assert_eq!(lab.ok("check e.toml").stderr, "");
        lab.write("e.toml", with_examples(&starter));
        lab.ok("run e.toml --trials 20");
        assert!(lab.path("outputs/e/comparisons.parquet").exists());
        assert!(lab.ok(&format!("games {game}")).stdout.contains("metric"));
    }
}

#[test]
fn check_lists_the_cells_and_the_command_line_wins() {
    let lab = Lab::new("game = 'werewolf'\ngrid = { wolves = [1, 2], knights = [0, 1] }");
    insta::assert_snapshot!(lab.ok("check e.toml --set wolves=3 --trials 1e3").stdout);
    assert!(!lab.path("outputs").exists());
}

#[test]
fn a_replay_is_the_trial_of_the_table() {
    let lab = Lab::ran("game = 'shanghai'\ntrials = 30\nseeds = [1, 2]");
    let pairs = lab.numbers("trials", "pairs")[30 + 17] as usize;
    let replay = lab.ok("replay e.toml --cell 0 --trial 17 --seed 2 --picture game.svg").stdout;
    assert_eq!(replay.lines().filter(|line| line.contains(". kind")).count(), pairs);
    assert_eq!(
        lab.read("game.svg").matches(&format!("<title>{pairs}</title>")).count(),
        if pairs > 36 { 2 } else { 6 }
    );
    assert_eq!(
        [lab.call("replay e.toml --cell 1").status, lab.call("replay e.toml --trial 30").status],
        [2, 2]
    );
}

#[test]
fn infer_says_when_it_cannot_tell() {
    let lab = Lab::new("");
    lab.write("heard.txt", "１１２４３\nred");
    assert_eq!(lab.call("infer heard.txt").status, 2);
    lab.write("heard.txt", "１１２４３\n2 3 4 4");
    insta::assert_snapshot!(lab.ok("infer heard.txt").stdout);
}

#[test]
fn check_refuses_what_run_refuses() {
    let script = "return { players = 1, params = { k = 1, size = { choices = { 1, 100 } } },
        turn = function(_, p) return { roll(math.abs(p.k - 301)) } end }";
    let tune = "[tune]\nmetric = 'score_1'\ngoal = 'min'\nbudget = 1000\nranges";
    for (settings, cause) in [
        ("grid.k = { from = 0, to = 400, step = 1 }".to_owned(), "g.luau:2"),
        (format!("{tune}.k = [300, 302]"), "k = 301"),
        (format!("{tune}.size = [2, 99]"), "`size` cannot be"),
    ] {
        let lab = Lab::new(&format!("game = 'g.luau'\ntrials = 2\n{settings}"));
        lab.write("g.luau", script);
        for command in ["run e.toml", "check e.toml"] {
            let call = lab.call(command);
            assert!(call.status == 2 && call.stderr.contains(cause), "{command}: {}", call.stderr);
        }
    }
}

#[test]
fn check_refuses_what_the_solvers_refuse() {
    let team = "local hand = roll(2, 1) choose(2, { 1, 2 }) return { hand, hand }";
    for (turn, settings, cause) in [
        ("return { roll(2), 0 }", "method = 'solve'", "constant sum"),
        ("return { roll(2), 0 }", "params.seat_1 = 'perfect'", "constant sum"),
        (team, "method = 'solve'", "nothing is hidden"),
        ("return { roll(roll(3) - 1), 0 }", "method = 'exact'", "g.luau:1"),
    ] {
        let lab = Lab::new(&format!("game = 'g.luau'\n{settings}"));
        lab.write("g.luau", format!("return {{ players = 2, turn = function() {turn} end }}"));
        for command in ["run e.toml", "check e.toml"] {
            let call = lab.call(command);
            assert!(call.status == 2 && call.stderr.contains(cause), "{command}: {}", call.stderr);
        }
    }
}

#[test]
fn check_tries_the_strategies_of_a_game_to_be_diagnosed() {
    let lab = Lab::new("game = 'g.luau'\nmethod = 'diagnose'");
    lab.write(
        "g.luau",
        "return { players = 2, turn = function() return win(choose(1, { 1, 2 }) + choose(2, { 0 })) end,
        strategies = { sloppy = function(options) return options.best.name end } }",
    );
    let call = lab.call("check e.toml");
    assert!(call.status == 2 && call.stderr.contains("g.luau:2"), "{}", call.stderr);
}

#[test]
fn no_command_lets_a_script_command_the_terminal() {
    let script = "local BAD = 'a\\27[2J\\7\\r\\127\\u{9b}z'
        return { name = BAD, about = BAD, players = 2, metrics = { m = BAD }, show = function() return BAD end,
            params = { text = { default = BAD, help = BAD }, one = { choices = { BAD, 'b\\nc' } } },
            turn = function() print(BAD) return win(if choose(1, { BAD, 'b' }, BAD) == BAD then 1 else 2) end }";
    let lab = Lab::new(
        "game = 'g.luau'\ntrials = 5\ntitle = \"\\u001b\\u009b\"\ncases = [{ label = \"\\u001b\\u009b\" }, { text = \"\\u001b\" }]",
    );
    lab.write("g.luau", script);
    for command in [
        "games g.luau",
        "games g.luau --json",
        "new g.luau",
        "check e.toml",
        "check e.toml --json",
        "run e.toml",
        "run e.toml --json",
        "run g.luau --trials 20 --set total_playouts=1000",
        "replay e.toml --scenes",
        "play e.toml",
    ] {
        let call = lab.ok(command);
        let printed = call.stdout + &call.stderr;
        assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{command}: {printed:?}");
    }
    let described: serde_json::Value =
        serde_json::from_str(&lab.ok("games g.luau --json").stdout).unwrap();
    let parameters = described["parameters"].as_array().unwrap();
    let text = parameters.iter().find(|parameter| parameter["name"] == "text").unwrap();
    assert_eq!(text["default"], "a\u{1b}[2J\u{7}\r\u{7f}\u{9b}z");
    lab.write("e.toml", lab.ok("new g.luau").stdout);
    lab.ok("check e.toml");
}
