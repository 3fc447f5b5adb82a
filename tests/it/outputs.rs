//! The output folder.

use crate::lab::Lab;

const GRID: &str = "game = 'memory'\ntrials = 70_001\nseeds = [1, 2]
    baseline = { length = 5 }\ngrid.length = [5, 9]
    figures = [{ formats = ['svg', 'pdf', 'png'] }, { kind = 'games', metric = 'longest_run', at = { length = 9 } }]";

#[test]
fn the_bytes_do_not_depend_on_threads_or_folders() {
    let [first, second, third] = [1, 2, 7].map(|threads| {
        let lab = Lab::new(GRID);
        lab.ok(&format!("run e.toml --threads {threads} --out out{threads}"));
        lab.files(&format!("out{threads}/e"))
    });
    assert!(first == second && first == third && first.len() > 10);
}

#[test]
fn the_summaries_are_the_same_without_the_trial_table() {
    let with = Lab::ran(GRID).files("outputs/e");
    let without = Lab::ran(&format!("keep_trials = false\n{GRID}")).files("outputs/e");
    let differing: Vec<_> = with
        .keys()
        .filter(|&name| with.get(name) != without.get(name))
        .map(|name| name.to_str().unwrap())
        .collect();
    assert_eq!(differing, ["manifest.json", "trials.parquet"]);
}

/// Other readers take their types from an Arrow schema if there is one, and polars' has string views.
#[test]
fn tables_carry_only_parquets_own_types() {
    let lab = Lab::ran("game = 'werewolf'\ntrials = 10");
    let table = std::fs::read(lab.path("outputs/e/summary.parquet")).unwrap();
    assert!(!String::from_utf8_lossy(&table).contains("ARROW:schema"));
    assert_eq!(lab.column("summary", "metric"), ["village_wins", "days"]);
}

#[test]
fn a_new_run_replaces_its_own_files_and_keeps_the_users() {
    let lab = Lab::ran("game = 'werewolf'\nseeds = [1, 2]");
    for name in ["outputs/e/notes.txt", "outputs/e/figures/mine.svg", "outputs/README.md"] {
        lab.write(name, "mine");
    }
    lab.write("e.toml", "game = 'werewolf'");
    lab.ok("run e.toml");
    assert!(!lab.path("outputs/e/by_seed.parquet").exists());
    assert_eq!(
        ["e/notes.txt", "e/figures/mine.svg", "README.md"]
            .map(|name| lab.read(&format!("outputs/{name}"))),
        ["mine"; 3]
    );
}

#[test]
fn a_strangers_file_is_never_overwritten() {
    let lab = Lab::new("game = 'werewolf'");
    lab.write("outputs/e/summary.md", "mine");
    assert!(lab.call("run e.toml").stderr.contains("playlab did not write it"));
    assert_eq!(lab.read("outputs/e/summary.md"), "mine");
}

#[test]
fn verify_names_the_cell_and_metric_that_differ() {
    let lab = Lab::ran("game = 'werewolf'\ngrid.knights = [0, 1]");
    lab.ok("verify e.toml");
    std::fs::remove_file(lab.path("outputs/e/trials.parquet")).unwrap();
    lab.ok("verify e.toml");

    let before = lab.files("outputs");
    lab.write("e.toml", "game = 'werewolf'\ngrid.knights = [0, 1]\nparams.departures.lynch = true");
    let call = lab.call("verify e.toml");
    let expected = "summary.parquet: cell 1, metric village_wins: estimate is stored as";
    assert_eq!(call.status, 1);
    assert!(call.stderr.contains(expected), "{}", call.stderr);
    assert!(before == lab.files("outputs"));
}

/// `verify` compares the stored table with rows that never went through a file.
#[test]
fn every_shape_of_trial_column_reads_back() {
    let lab = Lab::ran(
        "game = 'shanghai'\nseeds = [0, 9223372036854775807]\nparams = { layout = 'cairn', track_centre = true }
        cases = [{ trials = 1 }, { trials = 256 }, { trials = 66_000, policy = 'random' }]
        [metrics]\nrare = 'centre_1_move > 5'\nnever = 'centre_1_move / 0'\nfine = 'sqrt(centre_1_move + pairs/99) - 2'",
    );
    lab.ok("verify e.toml");
}
