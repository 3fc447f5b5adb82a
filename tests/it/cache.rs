//! Work is done once, and survives whatever happens to the run.

use std::fs;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use playlab::{Experiment, Overrides, Progress, Reuse};

use crate::lab::Lab;

const TWO_CASES: &str = "game = 'shanghai'\ntrials = 3000\nbaseline = 'a'\nparams.layout = 'cairn'
[[cases]]\nlabel = 'a'\n[[cases]]\nlabel = 'b'\npolicy.centre = 1\n";

struct Counter(AtomicU64);

impl Progress for Counter {
    fn advance(&self, units: u64) {
        self.0.fetch_add(units, Ordering::Relaxed);
    }
}

/// The trials that a run of `text` plays. Its outputs must be those of a run from nothing.
fn played(lab: &Lab, text: &str, reuse: Reuse) -> u64 {
    lab.write("e.toml", text);
    let run = |out: &str, reuse| {
        let path = lab.path("e.toml");
        let counter = Counter(AtomicU64::new(0));
        let mut experiment =
            Experiment::parse(text, &path, &playlab::catalog(), &Overrides::default()).unwrap();
        playlab::publish(&mut experiment, &lab.path(out), reuse, &counter).unwrap();
        counter.0.into_inner()
    };
    let played = run("outputs", reuse);
    run("fresh", Reuse::Nothing);
    assert!(lab.files("outputs/e") == lab.files("fresh/e"));
    played
}

#[test]
fn only_what_is_new_is_computed() {
    for start in ["", "keep_trials = false\n"] {
        let lab = Lab::new("");
        let mut text = format!("{start}{TWO_CASES}");
        assert_eq!(played(&lab, &text, Reuse::Cached), 6000);
        text.insert_str(0, "# a comment\ntitle = 'New'\n");
        assert_eq!(played(&lab, &text, Reuse::Cached), 0);
        text = text.replace("3000", "3500");
        assert_eq!(played(&lab, &text, Reuse::Cached), 1000);
        text.push_str("[[cases]]\nlabel = 'c'\npolicy.length = 1\n");
        assert_eq!(played(&lab, &text, Reuse::Cached), 3500);
        assert_eq!(played(&lab, &text, Reuse::Nothing), 10_500);
    }
}

#[test]
fn a_changed_input_file_is_never_served_an_old_result() {
    let lab = Lab::new("");
    let text = "game = 'shanghai'\ntrials = 50\nparams.layout = 'mine.ron'";
    for layout in
        [include_str!("../../layouts/cairn.ron"), include_str!("../../layouts/bridge.ron")]
    {
        lab.write("mine.ron", layout);
        assert_eq!(played(&lab, text, Reuse::Cached), 50);
    }
}

const FIRST_CARD: &str = "return { players = 1, params = { cards = 'c.csv', bonus = 0 },
    turn = function(_, p) return { p.cards[1].power + p.bonus } end }";

#[test]
fn a_card_list_counts_for_just_the_cells_that_read_it() {
    let lab = Lab::new("");
    lab.write("games/g.luau", FIRST_CARD);
    // The first two cells read one file. The last has the first's value, and reads another.
    let text = "game = 'games/g.luau'\ntrials = 10\ncases = [{}, { cards = 'games/c.csv' }, { cards = 'c.csv' }]";
    for (beside_script, beside_experiment, trials) in [(1, 2, 30), (7, 2, 20), (7, 3, 10)] {
        lab.write("games/c.csv", format!("name,power\nimp,{beside_script}"));
        lab.write("c.csv", format!("name,power\nimp,{beside_experiment}"));
        assert_eq!(played(&lab, text, Reuse::Cached), trials);
        let expected = [beside_script, beside_script, beside_experiment].map(f64::from);
        assert_eq!([0, 1, 2].map(|cell| lab.value(cell, "score_1")), expected);
    }
    let manifest: serde_json::Value =
        serde_json::from_str(&lab.read("outputs/e/manifest.json")).unwrap();
    let inputs = Vec::from_iter(manifest["inputs"].as_object().unwrap().keys());
    assert_eq!(inputs, ["c.csv", "e.toml", "games/c.csv", "games/g.luau"]);

    let tune = "[tune]\nmetric = 'score_1'\ngoal = 'min'\nbudget = 1000\nranges.bonus = [0, 1]";
    lab.write(
        "e.toml",
        format!("game = 'games/g.luau'\ntrials = 10\nparams.cards = 'c.csv'\n{tune}"),
    );
    lab.ok("run e.toml");
    assert_eq!(lab.value(0, "score_1"), 3.0);
}

#[cfg(unix)]
#[test]
fn there_may_be_more_shards_than_open_files() {
    const SHARDS: u32 = 70;
    let lab = Lab::ran("game = 'werewolf'\ntrials = 100_000");
    for index in 0..SHARDS {
        lab.ok(&format!("run e.toml --out parts --threads 1 --shard {index}/{SHARDS}"));
    }
    let lab = lab.of_program("sh".as_ref());
    let program = env!("CARGO_BIN_EXE_playlab");
    for command in ["merge e.toml", "clean"] {
        lab.ok(&format!("-c 'ulimit -n 64 && exec \"$0\" {command} --out parts' '{program}'"));
    }
    assert!(lab.files("parts/e") == lab.files("outputs/e"));
}

#[test]
fn damage_is_noticed_and_recomputed() {
    let lab = Lab::new("");
    played(&lab, TWO_CASES, Reuse::Cached);
    for (name, mut bytes) in lab.files("outputs") {
        if ["cache-", "trials."].iter().any(|part| name.to_str().unwrap().contains(part)) {
            let inside = bytes.len() / 3;
            bytes[inside] ^= 1;
            fs::write(lab.path("outputs").join(name), bytes).unwrap();
        }
    }
    assert!(played(&lab, TWO_CASES, Reuse::Cached) > 0);
}

#[test]
fn a_killed_run_leaves_the_old_outputs_and_resumes_to_the_same_bytes() {
    let lab = Lab::ran(TWO_CASES);
    let size = || lab.files("outputs/.playlab").values().map(Vec::len).sum::<usize>();
    let (before, size_before) = (lab.files("outputs/e"), size());
    // It cannot finish, so the kill always finds it at work.
    let mut run = lab.command("run e.toml --trials 1e9").spawn().unwrap();
    while size() < size_before + 200_000 && run.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    run.kill().unwrap();
    assert_eq!(run.wait().unwrap().code().filter(|_| cfg!(unix)), None);
    assert!(lab.files("outputs/e") == before);

    lab.ok("run e.toml --trials 100000");
    lab.ok("run e.toml --trials 100000 --out fresh");
    assert!(lab.files("outputs/e") == lab.files("fresh/e"));
}

#[test]
fn shards_merge_to_the_bytes_of_one_run() {
    let lab = Lab::ran(TWO_CASES);
    let shard = |index: u32, options: &str| {
        lab.ok(&format!("run e.toml --out parts --shard {index}/3 {options}"))
    };
    shard(0, "");
    shard(2, "--trials 10");
    let early = lab.call("merge e.toml --out parts");
    assert_ne!(early.status, 0);
    for fault in ["missing or unfinished: 1/3", "changed: 2/3"] {
        assert!(early.stderr.contains(fault), "{}", early.stderr);
    }
    shard(1, "");
    shard(2, "");
    lab.ok("merge e.toml --out parts");
    assert!(lab.files("parts/e") == lab.files("outputs/e"));
}

#[test]
fn cleaning_keeps_every_output() {
    let lab = Lab::ran(TWO_CASES);
    let before = lab.files("outputs/e");
    lab.ok("clean");
    assert!(lab.files("outputs/e") == before);
    assert!(lab.files("outputs/.playlab").values().map(Vec::len).sum::<usize>() < 2000);
}

/// Cancels at the first sign of work.
#[derive(Default)]
struct Impatient(AtomicBool);

impl Progress for Impatient {
    fn advance(&self, _: u64) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn computing(&self, _: usize, _: f64) {
        self.advance(0);
    }

    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Each of these would take minutes or more.
#[test]
fn long_work_reports_progress_and_can_be_cancelled() {
    for text in [
        "game = 'shanghai'\ntrials = 1e12",
        "game = 'werewolf'\nmethod = 'exact'\nparams = { players = 100_000, wolves = 1000 }",
        "game = 'othello'\nmethod = 'count'\nparams = { depth = 20, budget = 1e9 }",
        "game = 'othello'\nmethod = 'count'\nparams.budget = 1e9",
        "game = 'othello'\nmethod = 'exact'\nparams.budget = 1e9",
        "game = 'othello'\nmethod = 'solve'\nparams = { budget = 1e9, position = 'c4c3c2f4g4g3f5g5h2c5b6g2h5b4d3d6f6e2c6f7a5a3a4a7e7' }",
        "game = 'tictactoe'\nmethod = 'solve'\nparams = { width = 8, height = 8, line = 6, budget = 1e9 }",
    ] {
        let lab = Lab::new("");
        let mut experiment = crate::lab::parse(text);
        let ended = playlab::publish(
            &mut experiment,
            &lab.path("out"),
            Reuse::Cached,
            &Impatient::default(),
        );
        assert!(ended.err().is_some_and(|error| error.is_cancelled()), "{text}");
        assert!(!lab.path("out/e").exists());
    }
}
