//! Progress: a bar on a terminal, and elsewhere a line now and then.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use super::output::{Printable, say};
use crate::experiment::Experiment;
use crate::run::{self, Progress};

/// The wait for the first line. Each later one comes after twice as long, up to the longest wait.
const FIRST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(600);

pub struct Bar<'a> {
    is_cancelled: Option<&'a AtomicBool>,
    bar: ProgressBar,
    pace: Arc<Pace>,
    shown_percent: AtomicUsize,
    /// For each stage: when it began, its share then, and its latest share.
    stages: Mutex<HashMap<String, (Instant, f64, f64)>>,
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
        Self::of(experiment, run::units(experiment))
    }

    /// A bar for so many `units` of an experiment's work.
    pub fn of(experiment: &Experiment, units: u64) -> Self {
        let pace = Arc::new(Pace::new());
        let shared = Arc::clone(&pace);
        let left = move |state: &ProgressState, text: &mut dyn Write| {
            _ = text.write_str(&shared.time_left(state.pos(), state.len()));
        };
        let template = "{prefix} {wide_bar} {percent:>3}% in {elapsed}{left}{msg}";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(units)
            .with_style(style.with_key("left", left))
            .with_prefix(Printable(&experiment.name()).to_string());
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self {
            _lines: bar.is_hidden().then(|| write_lines(bar.clone(), Arc::clone(&pace))),
            bar,
            pace,
            shown_percent: usize::MAX.into(),
            stages: Mutex::default(),
            is_cancelled: None,
        }
    }

    /// Reports can come thousands of times a second, and the text seldom changes.
    fn show(&self, share: f64, stage: impl FnOnce() -> String) {
        let percent = (100.0 * share.min(1.0)) as usize;
        if self.shown_percent.swap(percent, Ordering::Relaxed) != percent {
            let (stage, mut stages) =
                (stage(), self.stages.lock().unwrap_or_else(PoisonError::into_inner));
            // A share that falls is that of a new piece of work.
            let known = stages.get(&stage).copied().filter(|&(.., latest)| latest <= share);
            let (began, first, _) = known.unwrap_or((Instant::now(), share, share));
            stages.insert(stage.clone(), (began, first, share));
            let left = time_left(began, share - first, 1.0 - share);
            self.bar.set_message(format!("; {stage} is at {percent}%{left}"));
        }
    }
}

/// Such as `, about 3 minutes left`, if so much work has been `done` since a time and so much `remains`.
/// Empty until there is a pace to go by.
pub fn time_left(since: Instant, done: f64, remains: f64) -> String {
    let left = Duration::try_from_secs_f64(remains / done * since.elapsed().as_secs_f64());
    let left =
        left.ok().filter(|left| !left.is_zero()).map(|left| left.max(Duration::from_secs(1)));
    left.map_or(String::new(), |left| format!(", about {} left", HumanDuration(left)))
}

/// How fast the units are done. Those from the cache took no time, and are left out.
struct Pace {
    since: Mutex<Instant>,
    units: AtomicU64,
}

impl Pace {
    fn new() -> Self {
        Self { since: Instant::now().into(), units: 0.into() }
    }

    fn since(&self) -> MutexGuard<'_, Instant> {
        self.since.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn restart(&self) {
        *self.since() = Instant::now();
        self.units.store(0, Ordering::Relaxed);
    }

    fn time_left(&self, done: u64, all: Option<u64>) -> String {
        match all.unwrap_or(0).saturating_sub(done) {
            0 => ", finishing".to_owned(),
            remains => {
                time_left(*self.since(), self.units.load(Ordering::Relaxed) as f64, remains as f64)
            }
        }
    }
}

fn write_lines(bar: ProgressBar, pace: Arc<Pace>) -> Sender<()> {
    let (sender, end) = mpsc::channel();
    thread::spawn(move || {
        let mut wait = FIRST_WAIT;
        while end.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            let percent = 100.0 * bar.position() as f64 / bar.length().unwrap_or(0).max(1) as f64;
            let seconds = bar.elapsed().as_secs();
            // Work that is not counted in trials may still be going on.
            let percent = percent.floor().min(99.0);
            let left = pace.time_left(bar.position(), bar.length());
            say(&format!("{}: {percent}% in {seconds} s{left}{}", bar.prefix(), bar.message()));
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
        self.pace.units.fetch_add(units, Ordering::Relaxed);
        self.bar.inc(units);
    }

    fn recall(&self, units: u64) {
        self.bar.inc(units);
    }

    fn skip(&self, units: u64) {
        self.bar.dec_length(units);
    }

    fn note(&self, message: &str) {
        self.bar.suspend(|| say(message));
    }

    fn computing(&self, cell: usize, share: f64) {
        self.show(share, || format!("cell {cell}"));
    }

    fn training(&self, player: usize, players: usize, share: f64) {
        self.show(share, || match players {
            1 => "training".to_owned(),
            _ => format!("training {} of {players}", player + 1),
        });
    }

    fn trained(&self) {
        self.bar.set_message("");
        // The time spent training says nothing of the trials' pace.
        self.pace.restart();
    }
}

impl Drop for Bar<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
