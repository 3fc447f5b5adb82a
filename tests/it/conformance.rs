//! What every game owes its users. The games are those that the Kayles example lists: the whole
//! catalog, and one from outside the crate. A script joins them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::lab::Lab;

/// Built here because `cargo test --test it` builds no example.
static KAYLES: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--example", "kayles"]);
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    assert!(cargo.current_dir(env!("CARGO_MANIFEST_DIR")).status().unwrap().success());
    Path::new(env!("CARGO_BIN_EXE_playlab")).with_file_name("examples").join("kayles")
});

/// Stands for all scripts.
const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/games/market.luau");

fn lab(experiment: &str) -> Lab {
    Lab::new(experiment).of_program(&KAYLES)
}

fn games_with(method: &str) -> Vec<String> {
    let list = lab("").ok("games").stdout;
    let rows = list.lines().skip(1).take_while(|line| !line.is_empty());
    let games: Vec<String> = rows
        .filter(|row| row.split([' ', ',']).any(|word| word == method))
        .map(|row| row.split(' ').next().unwrap().to_owned())
        .collect();
    assert!(games.contains(&"kayles".to_owned()) && games.len() > 4, "{list}");
    games.into_iter().chain((method == "simulate").then(|| SCRIPT.to_owned())).collect()
}

#[test]
fn a_starter_file_runs_without_a_warning() {
    for game in games_with("simulate") {
        let lab = lab("");
        lab.write("e.toml", lab.ok(&format!("new '{game}'")).stdout);
        let call = lab.ok("run e.toml --trials 50");
        assert!(!call.stderr.contains("warning"), "{game}: {}", call.stderr);
        assert!(lab.column("cells", "status").iter().all(|status| status == "done"), "{game}");
    }
}

#[test]
fn threads_agree() {
    for game in games_with("simulate") {
        let lab = lab(&format!("game = '{game}'\nseeds = [1, 2]\ntrials = 300"));
        let [one, three] = [1, 3].map(|threads| {
            lab.ok(&format!("run e.toml --threads {threads} --out {threads}"));
            lab.files(&format!("{threads}/e"))
        });
        assert!(one.contains_key(Path::new("trials.parquet")) && one == three, "{game}");
    }
}

#[test]
fn a_replay_ends_with_its_row_of_the_table() {
    for game in games_with("simulate") {
        let lab = lab(&format!("game = '{game}'\nseed = 7\ntrials = 12"));
        lab.ok("run e.toml");
        for trial in [0, 5, 11] {
            let replay = lab.ok(&format!("replay e.toml --trial {trial} --picture p.svg")).stdout;
            assert!(replay.lines().count() > 2 && lab.read("p.svg").contains("<svg"), "{game}");
            for pair in replay.lines().last().unwrap().split(", ") {
                let (metric, value) = pair.split_once(" = ").unwrap();
                assert_eq!(lab.column("trials", metric)[trial], value, "{game}, {metric}");
            }
        }
    }
}

#[test]
fn exact_agrees_with_sampled() {
    for game in games_with("exact") {
        // A cap keeps the tree of a large game small.
        let is_capped = lab("").ok(&format!("games {game}")).stdout.contains("\nmax_plies");
        let caps: &[&str] = match (is_capped, game.as_str()) {
            (true, "gobblet" | "othello") => &["params.max_plies = 5"],
            (true, _) => &["params.max_plies = 5", ""],
            (false, _) => &[""],
        };
        for cap in caps {
            let methods = "method = ['exact', 'simulate']\ntrials = 20_000";
            let lab = lab(&format!("game = '{game}'\n{methods}\n{cap}"));
            lab.ok("run e.toml");
            let metrics = lab.column("summary", "metric");
            let [cells, values, errors] =
                ["cell", "estimate", "se"].map(|name| lab.numbers("summary", name));
            let rows =
                |cell| (0..cells.len()).filter(|&row| cells[row] == cell).collect::<Vec<_>>();
            let mut compared = 0;
            for (exact, sampled) in itertools::iproduct!(rows(0.0), rows(1.0)) {
                if metrics[exact] == metrics[sampled] {
                    // An event of chance 1 in 4,000 may not come at all.
                    let allowed = 4.5 * errors[sampled] + 2.5e-4;
                    let gap = (values[exact] - values[sampled]).abs();
                    assert!(gap < allowed, "{game}, {}: {gap}", metrics[exact]);
                    compared += 1;
                }
            }
            assert!(compared > 0, "{game}");
        }
    }
}

/// Guy and Smith showed that the first player wins every row, by splitting it in equal halves.
#[test]
fn the_kayles_example_runs() {
    let lab = lab(include_str!("../../examples/kayles.toml"));
    lab.ok("run e.toml");
    let (metrics, values) = (lab.column("summary", "metric"), lab.numbers("summary", "estimate"));
    assert_eq!(values[metrics.iter().position(|metric| metric == "value").unwrap()], 1.0);
}
