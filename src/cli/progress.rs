//! The progress bar, which shows only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::output::say;
use crate::experiment::Experiment;
use crate::run::{self, Progress};

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(experiment: &Experiment) -> Self {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}%  {eta} left");
        let bar = ProgressBar::new(run::units(experiment))
            .with_style(style.expect("the template is valid"))
            .with_prefix(experiment.name());
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self(bar)
    }
}

impl Progress for Bar {
    fn advance(&self, units: u64) {
        self.0.inc(units);
    }

    fn skip(&self, units: u64) {
        self.0.dec_length(units);
    }

    fn note(&self, message: &str) {
        self.0.suspend(|| say(message));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// Passes on notes, and shows no bar.
pub struct Notes;

impl Progress for Notes {
    fn note(&self, message: &str) {
        say(message);
    }
}
