//! How running work reports its progress, and how it stops early.

use std::fmt;

use crate::input::Problem;
use crate::random::Trial;

/// Why work ended without a result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Stop {
    /// Whoever started the run no longer wants it.
    Cancelled,
    /// A fault that the user must mend. Earlier outputs stay as they are.
    Failed(Problem),
    /// The same in one trial, which the user is told how to replay.
    FailedIn(Trial, Problem),
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Failed(problem)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => f.write_str("the run was cancelled"),
            Self::Failed(problem) | Self::FailedIn(_, problem) => problem.fmt(f),
        }
    }
}

impl std::error::Error for Stop {}

/// The runner's line to work under way. Use it a few times a second. Whatever the work returns
/// once it has been cancelled is thrown away.
#[derive(Clone, Copy)]
pub struct Monitor<'a>(&'a (dyn Fn(Option<f64>) -> bool + Sync));

impl<'a> Monitor<'a> {
    /// For work that nobody watches.
    pub const NONE: Monitor<'static> = Monitor(&|_| false);

    /// `is_cancelled` is also given the share of the work that is done, where that is known.
    pub(crate) fn new(is_cancelled: &'a (dyn Fn(Option<f64>) -> bool + Sync)) -> Self {
        Self(is_cancelled)
    }

    /// Fails if the run has been cancelled.
    pub fn check(self) -> Result<(), Stop> {
        self.ask(None)
    }

    /// The same, and reports the share of the work, or of its budget, that is used: from 0 to 1.
    pub fn report(self, share: f64) -> Result<(), Stop> {
        self.ask(Some(share))
    }

    fn ask(self, share: Option<f64>) -> Result<(), Stop> {
        if (self.0)(share) { Err(Stop::Cancelled) } else { Ok(()) }
    }
}
