//! A program that answers GTP commands, and that never outlives its use.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::duel::players::Failure;

/// Longer lines are cut, so that an engine that babbles cannot fill the memory.
const MAX_LINE: u64 = 4096;
/// Nor can it get further ahead than this many lines.
const MAX_UNREAD: usize = 64;

pub struct Engine {
    process: Child,
    lines: Receiver<String>,
    timeout: Duration,
    guard: Option<Child>,
}

impl Engine {
    pub fn start(words: &[String], timeout: Duration) -> Result<Self, Failure> {
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut guard = guard(&mut command);
        let mut process = command.spawn().map_err(|_| {
            dismiss(&mut guard);
            Failure::Crash
        })?;
        let (sender, lines) = sync_channel(MAX_UNREAD);
        if let Some(output) = process.stdout.take() {
            thread::spawn(move || forward_lines(output, &sender));
        }
        Ok(Self { process, lines, timeout, guard })
    }

    /// The first line of the answer, or `None` if the engine refuses the command.
    pub fn send(&mut self, command: &str) -> Result<Option<String>, Failure> {
        let input = self.process.stdin.as_mut().ok_or(Failure::Crash)?;
        input.write_all(format!("{command}\n").as_bytes()).map_err(|_| Failure::Crash)?;
        let deadline = Instant::now() + self.timeout;
        loop {
            let wait = deadline.checked_duration_since(Instant::now()).ok_or(Failure::Timeout)?;
            let line = self.lines.recv_timeout(wait).map_err(|error| match error {
                RecvTimeoutError::Timeout => Failure::Timeout,
                RecvTimeoutError::Disconnected => Failure::Crash,
            })?;
            // Banners, blank lines and the rest of a longer answer are passed over.
            if line.starts_with(['=', '?']) {
                return Ok(line.strip_prefix('=').map(|answer| answer.trim().to_owned()));
            }
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        dismiss(&mut self.guard);
        // It may well have ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Until the engine closes its output, or nobody listens.
fn forward_lines(output: ChildStdout, sender: &SyncSender<String>) {
    let mut output = BufReader::new(output);
    let mut line = Vec::new();
    while let Ok(1..) = output.by_ref().take(MAX_LINE).read_until(b'\n', &mut line) {
        if sender.send(String::from_utf8_lossy(&line).trim().to_owned()).is_err() {
            return;
        }
        line.clear();
    }
}

/// A shell that leads the engine's process group, and kills the group when its input closes. That
/// happens even if playlab is killed, and it takes the engine's own children too.
#[cfg(unix)]
fn guard(engine: &mut Command) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("/bin/sh");
    let guard = shell
        .args(["-c", "read _; kill -s KILL 0"])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    engine.process_group(guard.id() as i32);
    Some(guard)
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> Option<Child> {
    None
}

/// Waiting closes the guard's input first.
fn dismiss(guard: &mut Option<Child>) {
    if let Some(mut guard) = guard.take() {
        let _ = guard.wait();
    }
}
