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
