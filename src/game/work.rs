//! The two kinds of work that a cell can be, and how either tells of its progress or stops short.

use std::fmt;
use std::ops::Range;

use super::{Answer, Examiner, Guest, Metric, Repeats, Replay};
use crate::input::Problem;
use crate::random::Trial;

/// How a cell gets its numbers.
#[non_exhaustive]
pub enum Work {
    /// By playing trials.
    Sample(Box<dyn Sampler>),
    /// By one computation, with no sampling error.
    Compute(Box<dyn Computation>),
}

/// Plays trials of one cell.
pub trait Sampler: Send + Sync {
    /// The metrics of a trial, in the order of its row.
    fn metrics(&self) -> Vec<Metric>;

    /// Adds a row for each trial. A row must depend only on the seed and the trial's number,
    /// because the runner cuts ranges wherever it likes.
    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop>;

    /// One trial, move by move.
    fn replay(&self, _trial: Trial) -> Option<Replay> {
        None
    }

    /// The same as the player in `seat`, counted from 0, saw it.
    fn replay_as(&self, _trial: Trial, _seat: usize) -> Result<Replay, Problem> {
        Err(Problem::new("this game cannot show one player's view").help("leave out `--as`"))
    }

    /// Each of a trial's games in one line, as other programs read them, if the game has such a form.
    fn transcripts(&self, _trial: Trial) -> Result<Option<Vec<String>>, Stop> {
        Ok(None)
    }

    /// Plays a trial's game with a person in `seat`, counted from 0.
    #[doc(hidden)]
    fn host(&self, _trial: Trial, _seat: usize, _guest: &mut dyn Guest) -> Result<(), Stop> {
        let cure = "a person can play a script, a game for two, or a solitaire; `playlab replay` shows the others";
        Err(Problem::new("this game has no seat for a person").help(cure).into())
    }

    /// Plays a few quick games for `playlab check`, if the rules can have faults that only play shows.
    fn rehearse(&self, _seed: u64) -> Result<(), Stop> {
        Ok(())
    }

    /// What chance sets up in a trial, as a line that a file of such setups could hold.
    fn setup(&self, _trial: Trial) -> Option<String> {
        None
    }

    /// False if a trial can come out differently the next time, as with an outside program.
    fn is_reproducible(&self) -> bool {
        true
    }

    /// True if its players may be stronger in a later version, whose trials then differ.
    #[doc(hidden)]
    fn may_grow_stronger(&self) -> bool {
        false
    }

    /// Whether trials come back to the same deal, as those from a file do. It should be quick.
    fn repeats(&self) -> Repeats {
        Repeats::Never
    }

    /// Whether a trial's result follows from its deal alone, with no further luck. It is asked
    /// during a run, once for each deal that [comes again](Self::repeats), and may play the trial.
    fn is_settled(&self, _trial: Trial, _monitor: Monitor<'_>) -> Result<bool, Stop> {
        Ok(true)
    }

    /// How many trials to play if the experiment does not say, such as one per deal in a file.
    fn default_trials(&self) -> Option<u64> {
        None
    }

    /// The games in a trial: 2 where the players change seats.
    fn games_per_trial(&self) -> u64 {
        1
    }

    /// What looks for faults, once the trials are played.
    #[doc(hidden)]
    fn examiner(&self) -> Option<&dyn Examiner> {
        None
    }
}

/// Computes one cell's answer.
pub trait Computation: Send + Sync {
    /// The metrics of the answer.
    fn metrics(&self) -> Vec<Metric>;

    /// Does the work. The same settings must always give the same answer.
    fn compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop>;

    /// As [`Sampler::rehearse`].
    fn rehearse(&self, _seed: u64) -> Result<(), Stop> {
        Ok(())
    }

    /// [`Self::replay`] from a finished answer, without working it out again.
    #[doc(hidden)]
    fn retell(&self, _answer: &Answer) -> Option<Replay> {
        None
    }

    /// A game that shows the answer, such as a best line of play.
    fn replay(&self) -> Option<Replay> {
        None
    }
}

/// Trials' metrics, a column each. A truth is 0 or 1, and NaN stands for a missing value.
#[derive(Clone, Debug, PartialEq)]
pub struct Columns(pub(crate) Vec<Vec<f64>>);

impl Columns {
    /// Empty columns for this many metrics, with room for `rows` trials.
    pub fn new(metrics: usize, rows: usize) -> Self {
        Self((0..metrics).map(|_| Vec::with_capacity(rows)).collect())
    }

    /// Adds a trial: a value for each metric, in order.
    #[inline]
    pub fn push(&mut self, row: impl IntoIterator<Item = f64>) {
        for (column, value) in self.0.iter_mut().zip(row) {
            column.push(value);
        }
    }

    /// Adds rows with every value missing, for trials that end out of order. Gives the first's index.
    pub(crate) fn extend_missing(&mut self, rows: usize) -> usize {
        let first = self.0.first().map_or(0, Vec::len);
        self.0.iter_mut().for_each(|column| column.resize(first + rows, f64::NAN));
        first
    }

    /// Fills in a row that is already there.
    #[inline]
    pub(crate) fn set(&mut self, index: usize, row: impl IntoIterator<Item = f64>) {
        for (column, value) in self.0.iter_mut().zip(row) {
            column[index] = value;
        }
    }

    /// Whether every column has this many rows.
    pub(crate) fn has_rows(&self, rows: usize) -> bool {
        self.0.iter().all(|column| column.len() == rows)
    }

    /// One metric's values, a trial each.
    pub fn column(&self, metric: usize) -> &[f64] {
        &self.0[metric]
    }
}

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
