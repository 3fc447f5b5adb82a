//! Which of a cell's trials are the same deal again.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

/// Which of a cell's trials share a deal, meaning all that is set up before play begins.
///
/// Trials with the same deal count as one in every interval and test, if
/// [`Sampler::is_settled`](super::Sampler::is_settled) says that the deal leaves nothing to chance.
///
/// ```
/// use playlab::game::Repeats;
///
/// // What counts is which deals are equal: here the first and the third.
/// assert_eq!(Repeats::in_turn(["AKQ", "KQA", "AKQ"]), Repeats::in_turn([7, 8, 7]));
/// assert_ne!(Repeats::in_turn(["AKQ", "KQA", "AKQ"]), Repeats::in_turn([7, 8, 9]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeats {
    /// Every trial has luck of its own, in its deal or in its play.
    #[default]
    Never,
    /// All trials have one deal, under every seed.
    Always,
    /// Each seed has one deal, for all its trials.
    WithinSeed,
    /// Trials take deals from a list in turn, under every seed. [`Self::in_turn`] makes this.
    #[non_exhaustive]
    InTurn(Arc<[u64]>),
}

impl Repeats {
    /// Trial `t` takes deal number `t` modulo the number of deals, and equal deals count as one. An
    /// empty list gives [`Self::Always`].
    pub fn in_turn<D: Eq + Hash>(deals: impl IntoIterator<Item = D>) -> Self {
        let mut firsts = HashMap::new();
        let lines: Arc<[u64]> =
            (0..).zip(deals).map(|(line, deal)| *firsts.entry(deal).or_insert(line)).collect();
        if lines.is_empty() { Self::Always } else { Self::InTurn(lines) }
    }

    /// The number of the first trial that has the same deal as `trial`.
    pub(crate) fn first_like(&self, trial: u64) -> u64 {
        match self {
            Self::Never => trial,
            Self::Always | Self::WithinSeed => 0,
            Self::InTurn(lines) => lines[(trial % lines.len() as u64) as usize],
        }
    }

    /// The number of trials after which the deals come round again, if they do.
    pub(crate) fn period(&self) -> Option<u64> {
        match self {
            Self::Never => None,
            Self::Always | Self::WithinSeed => Some(1),
            Self::InTurn(lines) => Some(lines.len() as u64),
        }
    }
}
