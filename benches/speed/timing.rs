//! What a whole command costs.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

pub struct Cost {
    pub seconds: f64,
    /// The most memory held, where the system tells.
    pub megabytes: f64,
}

pub fn cost(command: &mut Command) -> Cost {
    let (start, mut kilobytes) = (Instant::now(), 0.0);
    let mut process =
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the program starts");
    while process.try_wait().expect("it is our child").is_none() {
        kilobytes = peak_kilobytes(process.id()).unwrap_or(kilobytes);
        thread::sleep(Duration::from_millis(2));
    }
    assert!(process.wait().is_ok_and(|status| status.success()), "{command:?} failed");
    Cost { seconds: start.elapsed().as_secs_f64(), megabytes: kilobytes / 1024.0 }
}

fn peak_kilobytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    peak.trim_end_matches("kB").trim().parse().ok()
}

/// One of playlab's commands, on an experiment that is written to `folder`.
pub fn playlab(folder: &Path, command: &str, experiment: &str) -> Command {
    fs::write(folder.join("e.toml"), experiment).expect("it can be written");
    let mut playlab = Command::new(env!("CARGO_BIN_EXE_playlab"));
    playlab.current_dir(folder).args([command, "e.toml"]);
    playlab
}

pub fn run(experiment: &str, threads: u32) -> Cost {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    cost(playlab(folder.path(), "run", experiment).args(["--threads", &threads.to_string()]))
}

/// The least of three timings, in seconds.
pub fn quickest(mut time: impl FnMut() -> Cost) -> f64 {
    (0..3).map(|_| time().seconds).fold(f64::INFINITY, f64::min)
}

/// Trials a second, on one thread.
pub fn rate(trials: u32, experiment: &str) -> f64 {
    f64::from(trials) / quickest(|| run(&format!("trials = {trials}\n{experiment}"), 1))
}

/// Prints a rate, with its ratio to each peer's that is known.
pub fn show(work: &str, ours: f64, peers: &[(&str, Option<f64>)]) {
    print!("{work}: {ours:.*} a second", usize::from(ours < 100.0));
    for (peer, theirs) in peers {
        if let Some(theirs) = theirs {
            print!(", {:.2} times {peer}", ours / theirs);
        }
    }
    println!();
}
