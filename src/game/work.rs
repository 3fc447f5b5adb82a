//! The two kinds of work that a cell can be: sampling and computing.

use super::{Answer, BestLine, Metric, Monitor, Replay, Sampler, Stop};

/// How a cell gets its numbers.
#[non_exhaustive]
pub enum Work {
    /// By playing trials.
    Sample(Box<dyn Sampler>),
    /// By one computation, with no sampling error.
    Compute(Box<dyn Computation>),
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

    /// [`Self::replay`] from a finished answer's line, without solving again. Other crates cannot
    /// name [`BestLine`], so only the built-in games override this.
    #[doc(hidden)]
    fn retell(&self, _line: BestLine<'_>) -> Option<Replay> {
        None
    }

    /// A game that shows the answer, such as a best line of play.
    fn replay(&self) -> Option<Replay> {
        None
    }
}
