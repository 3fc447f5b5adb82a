//! A program that answers GTP commands, and that never outlives its use.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};
use std::{iter, thread};

use crate::duel::players::Failure;
use crate::input::{Problem, Programs};

/// Longer lines are cut, so that an engine that babbles cannot fill the memory.
const MAX_LINE: u64 = 4096;
/// The most lines that an engine may write before any of them is read.
const MAX_UNREAD: usize = 64;
/// How many of the last lines of an engine's standard error are kept.
const MAX_COMPLAINTS: usize = 20;
/// How long to wait for the end of standard error, once the engine has been stopped.
const LAST_WORDS: Duration = Duration::from_secs(1);
/// What a backslash escapes in a command, outside Windows: the characters that a shell would act on.
const ESCAPED: &[char] = &[
    ' ', '\n', '"', '\'', '$', '`', '&', '|', ';', '<', '>', '(', ')', '[', ']', '*', '?', '#', '!',
];

pub struct GtpEngine {
    process: Child,
    lines: Receiver<String>,
    /// The last lines of the engine's standard error, sent once it closes.
    complaints: Receiver<Vec<String>>,
    guard: Option<Child>,
}

/// An answer's first line, without its `=` or `?`.
pub type GtpReply = Result<String, String>;

impl GtpEngine {
    pub fn start(words: &[String]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut guard = guard(&mut command);
        let mut process = command.spawn().inspect_err(|_| dismiss(&mut guard))?;
        let (output, errors) = (process.stdout.take(), process.stderr.take());
        let (sender, lines) = sync_channel(MAX_UNREAD);
        thread::spawn(move || {
            output.into_iter().flat_map(lines_of).try_for_each(|line| sender.send(line))
        });
        let (sender, complaints) = sync_channel(1);
        thread::spawn(move || {
            let mut last = VecDeque::new();
            for line in errors.into_iter().flat_map(lines_of) {
                last.push_back(line);
                last.drain(..last.len().saturating_sub(MAX_COMPLAINTS));
            }
            sender.send(last.into())
        });
        Ok(Self { process, lines, complaints, guard })
    }

    /// Sends a command and waits for the first answer that is `wanted`. Blank lines, chatter and
    /// the rest of a longer answer are passed over.
    pub fn send(
        &mut self,
        command: &str,
        timeout: Duration,
        wanted: fn(&GtpReply) -> bool,
    ) -> Result<GtpReply, Failure> {
        let input = self.process.stdin.as_mut().ok_or(Failure::Crash)?;
        input.write_all(format!("{command}\n").as_bytes()).map_err(|_| Failure::Crash)?;
        let deadline = Instant::now() + timeout;
        loop {
            let wait = deadline.checked_duration_since(Instant::now()).ok_or(Failure::Timeout)?;
            let line = self.lines.recv_timeout(wait).map_err(|error| match error {
                RecvTimeoutError::Timeout => Failure::Timeout,
                RecvTimeoutError::Disconnected => Failure::Crash,
            })?;
            if let Some(reply) = reply(&line).filter(wanted) {
                return Ok(reply);
            }
        }
    }

    /// Stops the engine, and gives the end of its standard error.
    pub fn last_words(mut self) -> Vec<String> {
        self.stop();
        self.complaints.recv_timeout(LAST_WORDS).unwrap_or_default()
    }

    fn stop(&mut self) {
        dismiss(&mut self.guard);
        // It may well have ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The words of the command that an engine's name stands for, unless engines are skipped.
pub fn command(programs: &Programs, name: &str) -> Result<Option<Vec<String>>, Problem> {
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) {
        let problem = Problem::new(
            "`engine` must be a plain name: an experiment file never starts a program",
        );
        return Err(
            problem.help("write `engine = \"mine\"`, and run with `--engine 'mine=COMMAND'`")
        );
    }
    if programs.are_skipped {
        return Ok(None);
    }
    let command = programs.command(name).ok_or_else(|| {
        Problem::new(format!("nothing says what the `engine` `{name}` runs"))
            .help(format!("add `--engine '{name}=COMMAND'` to the command line"))
    })?;
    let words = split(command)
        .filter(|words| words.first().is_some_and(|program| which::which(program).is_ok()));
    words.map(Some).ok_or_else(|| {
        Problem::new(format!(
            "`--engine {name}` names no program that can be run here: `{command}`"
        ))
        .help("give the program's full path, make it executable, and close any quotes")
    })
}

/// A command's words, as a POSIX shell would find them, except that Windows paths stay whole.
fn split(command: &str) -> Option<Vec<String>> {
    // A program's path alone may have spaces and apostrophes.
    if which::which(command).is_ok() {
        return Some(vec![command.to_owned()]);
    }
    // No argument can hold a NUL, so it stands in for the backslashes that are no escapes.
    let mut masked = String::new();
    for (at, c) in command.char_indices() {
        let is_escape = || !cfg!(windows) && command[at + 1..].starts_with(ESCAPED);
        masked.push(if c == '\\' && !is_escape() { '\0' } else { c });
    }
    Some(shlex::split(&masked)?.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// `None` for a line that begins no answer, such as a banner's `=====`.
fn reply(line: &str) -> Option<GtpReply> {
    let (mark, rest) = line.split_at_checked(1)?;
    let text = rest.trim().to_owned();
    match mark {
        "=" | "?" if text.ends_with('=') || rest.starts_with(['=', '?']) => None,
        "=" => Some(Ok(text)),
        "?" => Some(Err(text)),
        _ => None,
    }
}

impl Drop for GtpEngine {
    fn drop(&mut self) {
        self.stop();
    }
}

fn lines_of(output: impl Read) -> impl Iterator<Item = String> {
    let mut output = BufReader::new(output);
    iter::from_fn(move || {
        let mut line = Vec::new();
        let length = output.by_ref().take(MAX_LINE).read_until(b'\n', &mut line).ok()?;
        (length > 0).then(|| String::from_utf8_lossy(&line).trim().to_owned())
    })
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
