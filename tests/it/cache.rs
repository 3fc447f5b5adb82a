//! Finished work survives kills, shards and cleaning. `src/tests/cache.rs` counts what is reused.

use crate::lab::Lab;

const TWO_CASES: &str = "game = 'shanghai'\ntrials = 3000\nbaseline = 'a'\nparams.layout = 'cairn'
[[cases]]\nlabel = 'a'\n[[cases]]\nlabel = 'b'\npolicy.centre = 1\n";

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
