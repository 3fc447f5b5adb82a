//! Options as a designer knows them: by their value, and by the `choose` that offers them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::event::Event;
use super::key::Key;

/// A line in one of the rules' files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CallSite {
    /// The file's number among the rules' files.
    pub file: u32,
    pub line: u32,
}

/// One value that two decisions offer is two options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OptionId {
    /// `None` if the rules are no script.
    pub decision: Option<CallSite>,
    pub key: Key,
}

/// Options that count as one, such as all the ways to play one card.
#[derive(Clone)]
pub struct OptionSet(Arc<FxHashSet<OptionId>>);

impl OptionSet {
    /// The keys of the members that a choice offers.
    pub fn offered_in(&self, choice: &Event<'_>) -> Vec<Key> {
        let (decision, mut keys) = (choice.decision(), choice.keys());
        keys.retain(|&key| self.0.contains(&OptionId { decision, key }));
        keys
    }

    pub fn union(&self, other: &Self) -> Self {
        self.0.union(&other.0).copied().collect()
    }
}

impl FromIterator<OptionId> for OptionSet {
    fn from_iter<I: IntoIterator<Item = OptionId>>(options: I) -> Self {
        Self(Arc::new(options.into_iter().collect()))
    }
}
