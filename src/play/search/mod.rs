//! The player `mcts`, which can play any game fairly.
//!
//! It keeps what its seat has observed, and nothing else. From that it makes weighted guesses at all
//! that is hidden (`belief`), and searches a tree of what each player would know (`tree`).

mod belief;
mod guess;
mod mend;
mod rerun;
mod tree;

use itertools::Itertools;

use self::belief::Belief;
use self::rerun::Observation;
use super::{Engine, Event, Halt};
use crate::game::Monitor;
use crate::random::Stream;

/// An engine to think with.
pub struct Imagination<'a, E> {
    pub engine: &'a mut E,
    pub max_turns: u32,
    pub monitor: Monitor<'a>,
}

pub struct Searcher<E: Engine> {
    seat: usize,
    playouts: u32,
    belief: Belief<E>,
    /// Where no imagined game ends, thought is wasted. It then rests for ever more moves.
    rest: u32,
    next_rest: u32,
}

impl<E: Engine> Searcher<E> {
    pub fn new(seat: usize, players: usize, playouts: u32) -> Self {
        let belief = Belief::new(seat, players, playouts as usize);
        Self { seat, playouts, belief, rest: 0, next_rest: 1 }
    }

    /// Takes note of an event, if the seat is in its audience.
    pub fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        if event.audience.has(self.seat) {
            self.belief.observe(Observation::of(event, self.seat, Some(outcome)));
        }
    }

    /// The option to take, or `None` if it can imagine no game that fits what it has seen.
    pub fn choose(
        &mut self,
        event: &Event<'_>,
        imagination: &mut Imagination<'_, E>,
        stream: &mut Stream,
    ) -> Result<Option<usize>, Halt> {
        let keys = (0..event.len()).map(|option| event.key(option)).collect_vec();
        // Sorted, so that it learns nothing from the order of its options.
        let mut options = keys.iter().copied().sorted().dedup().collect_vec();
        stream.shuffle(&mut options);
        let mut best = options[0];
        if self.rest > 0 {
            self.rest -= 1;
        } else if options.len() > 1 {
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
            match found.map_err(imagined)? {
                Some(option) => (best, self.next_rest) = (option, 1),
                None => (self.rest, self.next_rest) = (self.next_rest, 2 * self.next_rest),
            }
        }
        Ok(keys.iter().position(|&key| key == best))
    }
}
