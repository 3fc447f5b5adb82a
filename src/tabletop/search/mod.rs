//! The player `mcts`, which can play any game fairly.
//!
//! It keeps what its seat has observed, and nothing else. From that it makes weighted guesses at all
//! that is hidden (`belief`), and searches a tree of what each player would know (`tree`).

mod belief;
mod guess;
mod mend;
mod proposal;
mod rerun;
mod tree;

use itertools::Itertools;

use self::belief::Belief;
pub use self::guess::Trail;
use self::rerun::Observation;
use super::{Engine, Event, Halt, Key};
use crate::game::Monitor;
use crate::random::Stream;

/// An engine to think with.
pub struct Imagination<'a, E> {
    pub engine: &'a mut E,
    pub max_turns: u32,
    pub monitor: Monitor<'a>,
}

/// What a thinking player makes of a choice.
#[derive(Clone, Copy)]
pub struct Thought {
    pub option: usize,
    /// Whether some other option is clearly worse.
    pub matters: bool,
}

pub struct Searcher<E: Engine> {
    seat: usize,
    /// An option that it takes only if it must.
    denied: Option<Key>,
    playouts: u32,
    belief: Belief<E>,
    /// Moves left to make without a search. The count doubles each time that no playout ends.
    rest: u32,
    next_rest: u32,
}

impl<E: Engine> Searcher<E> {
    pub fn new(seat: usize, players: usize, playouts: u32) -> Self {
        let belief = Belief::new(seat, players, playouts as usize);
        Self { seat, denied: None, playouts, belief, rest: 0, next_rest: 1 }
    }

    pub fn denied(self, denied: Option<Key>) -> Self {
        Self { denied, ..self }
    }

    /// Takes note of an event, if the seat is in its audience.
    pub fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        if event.audience.has(self.seat) {
            self.belief.observe(Observation::of(event, self.seat, Some(outcome)));
        }
    }

    /// The option to take. It has none if it can imagine no game that fits what it has seen, or none
    /// that ends.
    pub fn choose(
        &mut self,
        event: &Event<'_>,
        imagination: &mut Imagination<'_, E>,
        stream: &mut Stream,
    ) -> Result<Option<Thought>, Halt> {
        let keys = event.keys();
        // Sorted, so that it learns nothing from the order of its options.
        let mut options = keys.iter().copied().sorted().dedup().collect_vec();
        stream.shuffle(&mut options);
        let mut matters = false;
        if options.len() > 1 {
            if self.rest > 0 {
                self.rest -= 1;
                return Ok(None);
            }
            let asked = Observation::of(event, self.seat, None);
            let imagined = |halt: Halt| match halt {
                Halt::Failed(problem) => Halt::Failed(problem.help(format!(
                    "this was in a game that player {} imagined while choosing",
                    self.seat + 1
                ))),
                halt => halt,
            };
            let guesses = self.belief.update(asked, imagination, stream).map_err(imagined)?;
            if guesses.is_empty() {
                return Ok(None);
            }
            let found =
                tree::search(self.seat, &options, guesses, self.playouts, imagination, stream);
            let Some(ranking) = found.map_err(imagined)? else {
                (self.rest, self.next_rest) = (self.next_rest, self.next_rest.saturating_mul(2));
                return Ok(None);
            };
            (options, matters, self.next_rest) = (ranking.options, ranking.matters, 1);
        }
        let best =
            options.iter().find(|&&option| Some(option) != self.denied).unwrap_or(&options[0]);
        Ok(event.pick(*best, &keys, stream).map(|option| Thought { option, matters }))
    }
}
