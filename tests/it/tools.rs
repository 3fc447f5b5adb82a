//! A seat at the table, the edit loop, and what other programs read.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::lab::Lab;

const CARDS: &str = "return { players = 2, show = function(s) return 'table: ' .. tostring(s.card) end, turn = function(s)
    if not s.card then s.card = draw({ 'ace', 'deuce' }, 2) return end
    choose_secretly(2, { 'plot', 'scheme' })
    return win(if choose(1, { 'high', 'low', 'hint' }) == 'high' == (s.card == 'ace') then 1 else 2) end }";

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_person_moves_by_name_or_number_and_slips_do_no_harm() {
    let lab = Lab::new("game = 'tictactoe'\nparams.second = 'first_legal'");
    let clean = lab.typed("play e.toml --seed 1", "a3\nb3\nc3\n");
    assert!(
        clean.stdout.ends_with("first wins\n") && clean.stdout.contains("--seed 1"),
        "{}",
        clean.stdout
    );
    let clumsy = lab
        .typed("play e.toml --seed 1", "undo\nz9\n\n0\n10\nb2\nhint\nundo\n7\r\n B3 \nhint\nc3\n");
    let ending = |text: &str| text.rsplit_once("> ").unwrap().1.to_owned();
    assert_eq!(ending(&clumsy.stdout), ending(&clean.stdout));
    assert!(
        clumsy.stdout.contains("Try c3.")
            && clumsy.stdout.matches("is not one of your moves").count() == 3
    );
}

#[test]
fn the_end_of_input_ends_any_game_cleanly() {
    let lab = Lab::new("");
    for game in ["shanghai", "othello", "nim", "gobblet", "tictactoe"] {
        let call = lab.typed(&format!("play {game}"), "hint\n1\n");
        assert!(
            call.status == 0
                && call.stdout.contains("Try ")
                && call.stdout.ends_with("left the game.\n"),
            "{game}"
        );
    }
    assert_eq!(
        ["play werewolf", "play nim --seat 3"].map(|command| lab.typed(command, "").status),
        [2, 2]
    );
}

#[test]
fn a_seat_sees_the_same_whatever_is_hidden_from_it() {
    let lab = Lab::new("");
    lab.write("g.luau", CARDS);
    let before_choosing =
        |trial| lab.typed(&format!("play g.luau --seed 0 --trial {trial}"), "").stdout;
    assert!((1..8).all(|trial| before_choosing(trial) == before_choosing(0)));
    assert!(!before_choosing(0).contains("table:"));
    assert!(lab.typed("play g.luau --seat 2", "").stdout.contains("table: "));
    assert!(lab.typed("play g.luau", "hint\n").stdout.contains("player 1 chooses hint"));
}

#[test]
fn a_person_who_follows_a_replay_of_shanghai_ends_as_it_did() {
    let lab = Lab::new("game = 'shanghai'\nparams = { policy = 'expert', layout = 'cairn' }");
    let replay = lab.ok("replay e.toml --trial 3").stdout;
    let moves = String::from_iter(
        replay.lines().filter_map(|line| Some(format!("{}\n", line.split_once(". ")?.1))),
    );
    let played = lab.typed("play e.toml --seed 0 --trial 3", &moves).stdout;
    assert_eq!(played.lines().last(), replay.lines().nth_back(1));
}

#[test]
fn flags_and_standard_input_give_what_a_file_gives() {
    let lab = Lab::ran("game = 'werewolf'\nseed = 5\ntrials = 50");
    let call = lab.typed(
        "run - --seed 5 --name five --json",
        "game = 'werewolf'\nseeds = [1, 2]\ntrials = 50",
    );
    let done = &json(&call.stdout)[0];
    assert_eq!((&done["name"], &done["folder"]), (&"five".into(), &"outputs/five".into()));
    assert_eq!(done["headline"], json(&lab.read("outputs/e/manifest.json"))["headline"]);
    assert_eq!(
        lab.read("outputs/five/figures/days-histogram.csv"),
        lab.read("outputs/e/figures/days-histogram.csv")
    );
    lab.ok("verify outputs/five/experiment.toml --seed 5 --name five");
    for name in ["../x", ".x", "''", "README.md"] {
        assert_eq!(lab.call(&format!("run e.toml --name {name}")).status, 2, "{name}");
    }
}

#[test]
fn errors_and_listings_come_as_json() {
    let lab = Lab::new("game = 'werewolf'\ngrid.players = [7, 9]");
    assert_eq!(json(&lab.ok("check e.toml --json").stdout)[0]["cells"][1]["params"]["players"], 9);
    assert_eq!(json(&lab.ok("games werewolf --json").stdout)["metrics"][0]["name"], "village_wins");
    lab.write("a.toml", "game = 'nim'\ntrails = 1");
    lab.write("b.toml", "game = 'num'");
    for command in ["run", "check"] {
        let call = lab.call(&format!("{command} a.toml b.toml --json"));
        let errors = &json(&call.stdout)["errors"];
        assert_eq!(
            (call.status, &errors[0]["line"], &errors[1]["file"]),
            (2, &2.into(), &"b.toml".into())
        );
    }
}

#[test]
fn a_run_of_several_experiments_counts_them_on_standard_error() {
    let lab = Lab::new("");
    for name in ["a", "b"] {
        lab.write(&format!("all/{name}.toml"), "game = 'werewolf'\ntrials = 10");
    }
    let call = lab.ok("run all --json");
    let counted: Vec<&str> = call.stderr.lines().filter(|line| line.starts_with('[')).collect();
    assert_eq!(counted, ["[1/2] a", "[2/2] b"]);
    let printed: serde_json::Value = serde_json::from_str(&call.stdout).unwrap();
    assert_eq!(printed[1]["name"], "b");
    assert!(!lab.ok("run all/a.toml").stderr.contains("[1/1]"));
}

#[test]
fn watching_survives_a_half_typed_script_and_cancels_a_long_run() {
    let script = |score: u32| {
        format!("return {{ players = 1, turn = function() return {{ {score} }} end }}")
    };
    let lab = Lab::new("game = 'g.luau'\ntrials = 10");
    lab.write("g.luau", script(1));
    let mut child = lab
        .command("run e.toml --watch")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut wait_for = |words: &str| assert!(messages.any(|message| message.contains(words)));
    let first = answers.next().unwrap();
    lab.write("g.luau", "return { players = ");
    wait_for("g.luau:1");
    lab.write("e.toml", "game = 'werewolf'\ntrials = 1e12\nkeep_trials = false");
    wait_for("% in");
    lab.write("g.luau", script(22));
    lab.write("e.toml", "game = 'g.luau'\ntrials = 10");
    let [before, now] = [(); 2].map(|()| answers.next().unwrap());
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(before, format!("before: {first}"));
    assert!(now.contains("22"), "{now}");
}
