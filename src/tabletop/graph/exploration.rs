//! Which graph of a game to build.

use super::structure::Setback;
use crate::english::counted;
use crate::tabletop::agent::Seat;
use crate::tabletop::key::{Key, Layouts, StateKey};
use crate::tabletop::policy::Policy;
use crate::tabletop::recall::{Memory, Recall};

/// Who makes a seat's choices.
#[derive(Clone)]
pub enum Control {
    /// The choices become the graph's decisions.
    Solver,
    /// A player whose odds are known, and whose choices become chance.
    Seat(Seat),
}

#[derive(Clone, Copy)]
pub struct Exploration<'a> {
    /// By seat.
    pub controls: &'a [Control],
    /// What any perfect players follow.
    pub policy: Option<&'a Policy>,
    pub memory: Memory,
    pub layouts: Layouts,
    pub refuses_secrets: bool,
    /// How many of the rulebook's own metrics to keep.
    pub metrics: usize,
    pub wants_words: bool,
    /// The most positions: states, each with the outcomes so far in its turn.
    pub budget: usize,
}

impl Exploration<'_> {
    /// Starts a turn of `recall`, and gives the key of all that matters from there on.
    pub(super) fn start_turn(self, recall: &mut Recall, state: StateKey) -> Key {
        recall.start_turn(state);
        let key = state.with(self.layouts).then(recall.key());
        if self.merges_earnings() { key } else { key.then(state.earnings) }
    }

    /// Whether states that differ only in their earnings are one. Where every history counts, that
    /// would save next to nothing.
    pub(super) fn merges_earnings(self) -> bool {
        self.memory == Memory::State
    }

    pub(super) fn too_large(self, how: &str) -> Setback {
        let cure = match self.memory {
            Memory::State => "keep less in the state, or return from `turn` more often",
            Memory::History => "see that it ends, since with secrets every history counts",
        };
        Setback::Unsolved(format!(
            "The game has {how} than the budget of {}. Raise budget, try smaller parameters, {cure}; or else use the method simulate.",
            counted(self.budget as u64, "position")
        ))
    }
}
