//! Slurm's own commands.

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, bail};
use itertools::Itertools;

/// A job that is waiting or running, or one task of a job array.
pub struct Queued {
    pub job: String,
    pub task: String,
}

pub fn queued(name: &str) -> anyhow::Result<Vec<Queued>> {
    let arguments = [
        "--noheader",
        // Without `--all`, jobs in hidden partitions are not shown.
        "--all",
        "--array",
        "--states=PENDING,RUNNING,SUSPENDED,CONFIGURING",
        "--format=%F %K",
        &format!("--name={name}"),
    ];
    let read = |line: &str| {
        let (job, task) = line.split_whitespace().map(String::from).collect_tuple()?;
        Some(Queued { job, task })
    };
    Ok(call("squeue", &arguments, "")?.lines().filter_map(read).collect())
}

/// Submits a job, and gives its number. `options` must include `--parsable`.
pub fn submit(options: &[&str], script: &str) -> anyhow::Result<String> {
    let answer = call("sbatch", options, script)?;
    Ok(answer.split([';', '\n']).next().unwrap_or_default().to_owned())
}

pub fn cancel(job: &str) -> anyhow::Result<()> {
    call("scancel", &[job], "").map(drop)
}

fn call(program: &str, arguments: &[&str], input: &str) -> anyhow::Result<String> {
    // `SQUEUE_*` variables narrow what squeue shows, and a job that it hides would be submitted
    // again.
    let is_filter = |name: &OsString| name.as_encoded_bytes().starts_with(b"SQUEUE_");
    let started = Command::new(program)
        .env_clear()
        .envs(env::vars_os().filter(|(name, _)| !is_filter(name)))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut process = started.with_context(|| {
        format!("cannot run {program}; submit from a machine that has Slurm, or use --dry-run")
    })?;
    // If the program has stopped reading, its own message says more than a broken pipe would.
    let _ = process.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
    let output = process.wait_with_output()?;
    if !output.status.success() {
        bail!("{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
