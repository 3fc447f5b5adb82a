//! The two kinds of work that a cell can be: sampling and computing.

use super::{Answer, BestLine, Metric, Monitor, Replay, Sampler, Stop};

/// How a cell gets its numbers. [`Game::prepare`](super::Game::prepare) returns it.
///
/// ```
/// # use playlab::game::*;
/// # struct Die;
/// # impl Sampler for Die {
/// #     fn metrics(&self) -> Vec<Metric> { Vec::new() }
/// #     fn sample(&self, _: u64, _: std::ops::Range<u64>, _: &mut Columns, _: Monitor<'_>) -> Result<(), Stop> { Ok(()) }
/// # }
/// # impl Computation for Die {
/// #     fn metrics(&self) -> Vec<Metric> { Vec::new() }
/// #     fn compute(&self, _: Monitor<'_>) -> Result<Answer, Stop> { Ok(Answer::default()) }
/// # }
/// // `Die` is both a `Sampler` and a `Computation`.
/// let work = |method| match method {
///     Method::Exact => Work::Compute(Box::new(Die)),
///     _ => Work::Sample(Box::new(Die)),
/// };
/// assert!(matches!(work(Method::Simulate), Work::Sample(_)));
/// ```
#[non_exhaustive]
pub enum Work {
    /// By playing trials.
    Sample(Box<dyn Sampler>),
    /// By one computation, with no sampling error.
    Compute(Box<dyn Computation>),
}

/// Computes one cell's answer.
///
/// ```
/// use playlab::game::{Answer, Computation, Metric, Monitor, Quantity, Scale, Stop};
///
/// struct MeanRoll;
///
/// impl Computation for MeanRoll {
///     fn metrics(&self) -> Vec<Metric> {
///         vec![Metric::new("roll", Scale::Whole, "the number rolled")]
///     }
///
///     fn compute(&self, _: Monitor<'_>) -> Result<Answer, Stop> {
///         Ok(Answer::new([Quantity::ratio((1..=6).sum::<u32>(), 6)]))
///     }
/// }
///
/// assert_eq!(MeanRoll.compute(Monitor::NONE).unwrap(), Answer::new([Quantity::ratio(7, 2)]));
/// ```
pub trait Computation: Send + Sync {
    /// The metrics of the answer.
    fn metrics(&self) -> Vec<Metric>;

    /// Does the work. The same settings must always give the same answer. Under the method `exact`, each
    /// number is its metric's mean over all trials, so that an experiment may add them up.
    fn compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop>;

    /// Plays a few quick games for `playlab check`, as [`Sampler::rehearse`] does.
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
