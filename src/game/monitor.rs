//! How running work reports its progress, and how it stops early.

use std::fmt;

use crate::input::Problem;
use crate::random::Trial;

/// Why work ended without a result.
///
/// ```
/// use playlab::Problem;
/// use playlab::game::Stop;
///
/// fn deal(cards: u32) -> Result<u32, Stop> {
///     Ok(cards.checked_sub(5).ok_or_else(|| Problem::new("the deck ran out"))?)
/// }
/// assert!(matches!(deal(3), Err(Stop::Failed(_))));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Stop {
    /// The user cancelled the run.
    Cancelled,
    /// A fault that the user must mend. Earlier outputs stay as they are.
    Failed(Problem),
    /// A fault in one trial. The user is told how to replay that trial.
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

/// Gives `None` for work that failed. A strategy may be meant for only some of the seats, and rules may
/// not work with another value of a parameter.
pub(crate) fn unless_failed<T>(done: Result<T, Stop>) -> Result<Option<T>, Stop> {
    match done {
        Err(Stop::Cancelled) => Err(Stop::Cancelled),
        done => Ok(done.ok()),
    }
}

/// Lets long work report its progress and learn that the run was cancelled. Call it a few times a
/// second. The runner discards whatever the work returns after a cancellation.
///
/// ```
/// use playlab::game::{Monitor, Stop};
///
/// fn count_positions(depths: u32, monitor: Monitor<'_>) -> Result<u64, Stop> {
///     let mut positions = 0;
///     for depth in 0..depths {
///         monitor.report(f64::from(depth) / f64::from(depths))?;
///         positions += 1 << depth;
///     }
///     Ok(positions)
/// }
/// assert_eq!(count_positions(4, Monitor::NONE).unwrap(), 15);
/// ```
#[derive(Clone, Copy)]
pub struct Monitor<'a>(&'a (dyn Fn(Option<f64>) -> bool + Sync));

impl<'a> Monitor<'a> {
    /// A monitor that ignores progress and never cancels, as for a test.
    pub const NONE: Monitor<'static> = Monitor(&|_| false);

    /// `is_cancelled` is also given the share of the work that is done, where that is known.
    pub(crate) fn new(is_cancelled: &'a (dyn Fn(Option<f64>) -> bool + Sync)) -> Self {
        Self(is_cancelled)
    }

    /// Fails if the run has been cancelled.
    pub fn check(self) -> Result<(), Stop> {
        self.ask(None)
    }

    /// Reports the share of the work or of its budget that is done, from 0 to 1. Fails if the run
    /// has been cancelled.
    pub fn report(self, share: f64) -> Result<(), Stop> {
        self.ask(Some(share))
    }

    fn ask(self, share: Option<f64>) -> Result<(), Stop> {
        if (self.0)(share) { Err(Stop::Cancelled) } else { Ok(()) }
    }
}
