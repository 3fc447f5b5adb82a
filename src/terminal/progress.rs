//! Progress: a bar on a terminal, and elsewhere a line now and then.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::output::{Printable, say};
use crate::experiment::Experiment;
use crate::run::{self, Progress};

/// The wait for the first line. Each later one comes after twice as long, up to the longest wait.
const FIRST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(600);

pub struct Bar<'a> {
    is_cancelled: Option<&'a AtomicBool>,
    bar: ProgressBar,
    shown_percent: AtomicUsize,
    /// Dropping this sender stops the thread that writes lines of progress.
    _lines: Option<Sender<()>>,
}

impl<'a> Bar<'a> {
    /// Cancels the run once `flag` is set.
    pub fn until(mut self, flag: &'a AtomicBool) -> Self {
        self.is_cancelled = Some(flag);
        self
    }

    pub fn new(experiment: &Experiment) -> Self {
        let style = ProgressStyle::with_template(
            "{prefix} {wide_bar} {percent:>3}% in {elapsed}, {eta} left{msg}",
        );
        let bar = ProgressBar::new(run::units(experiment))
            .with_style(style.expect("the template is valid"))
            .with_prefix(Printable(&experiment.name()).to_string());
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self {
            _lines: bar.is_hidden().then(|| write_lines(bar.clone())),
            bar,
            shown_percent: usize::MAX.into(),
            is_cancelled: None,
        }
    }

    /// Reports can come thousands of times a second, and the text seldom changes.
    fn show(&self, share: f64, message: impl FnOnce(usize) -> String) {
        let percent = (100.0 * share.min(1.0)) as usize;
        if self.shown_percent.swap(percent, Ordering::Relaxed) != percent {
            self.bar.set_message(message(percent));
        }
    }
}

fn write_lines(bar: ProgressBar) -> Sender<()> {
    let (sender, end) = mpsc::channel();
    thread::spawn(move || {
        let mut wait = FIRST_WAIT;
        while end.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            let percent = 100.0 * bar.position() as f64 / bar.length().unwrap_or(0).max(1) as f64;
            let seconds = bar.elapsed().as_secs();
            // Work that is not counted in trials may still be going on.
            let percent = percent.floor().min(99.0);
            say(&format!("{}: {percent}% in {seconds} s{}", bar.prefix(), bar.message()));
            wait = LONGEST_WAIT.min(2 * wait);
        }
    });
    sender
}

impl Progress for Bar<'_> {
    fn is_cancelled(&self) -> bool {
        self.is_cancelled.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    fn advance(&self, units: u64) {
        self.bar.inc(units);
    }

    fn skip(&self, units: u64) {
        self.bar.dec_length(units);
    }

    fn note(&self, message: &str) {
        self.bar.suspend(|| say(message));
    }

    fn computing(&self, cell: usize, share: f64) {
        self.show(share, |percent| format!("; cell {cell} is at {percent}%"));
    }

    fn training(&self, player: usize, players: usize, share: f64) {
        self.show(share, |percent| match players {
            1 => format!("; training is at {percent}%"),
            _ => format!("; training {} of {players} is at {percent}%", player + 1),
        });
    }

    fn trained(&self) {
        self.bar.set_message("");
        // The time spent training says nothing of the trials' pace.
        self.bar.reset_eta();
    }
}

impl Drop for Bar<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
