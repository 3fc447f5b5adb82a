//! The player `mcts`, which plays any game without peeking.
//!
//! Its [`Belief`] samples what is hidden from what the seat has observed, and a [`Search`] then plays
//! on from those samples.

use itertools::Itertools;

use super::player::{Agent, Choice, Decision, Needs, Player, Relevance};
use crate::english::counted;
use crate::input::Problem;
use crate::random::Stream;
use crate::tabletop::belief::Belief;
use crate::tabletop::engine::{Halt, Simulator};
use crate::tabletop::event::Event;
use crate::tabletop::key::Key;
use crate::tabletop::search::{Search, ToTheEnd, Uniform, Visits};

/// Each search replays the turn so far, so the cost of a turn grows with the square of its choices.
const MAX_SEARCHES_IN_A_TURN: u32 = 1000;

pub struct Mcts {
    pub playouts: u32,
    /// The number of the rulebook's strategy that plays the imagined games. Otherwise they are random.
    pub rollout: Option<usize>,
}

impl Player for Mcts {
    fn agent(&self, seat: usize, players: usize) -> Box<dyn Agent + '_> {
        let belief = Belief::new(seat, players, self.playouts as usize);
        Box::new(MctsAgent { seat, playouts: self.playouts, belief, to_skip: 0, next_skip: 1 })
    }

    fn needs(&self) -> Needs {
        Needs { observations: true, simulator: true, ..Needs::default() }
    }
}

struct MctsAgent {
    seat: usize,
    playouts: u32,
    belief: Belief,
    /// Moves left to make without a search, after one in which no rollout finished.
    to_skip: u32,
    /// The next value of `to_skip`. It doubles each time that no rollout finishes.
    next_skip: u32,
}

impl MctsAgent {
    /// The options from the best down. `None` if no sample fits what was observed, or if no rollout
    /// finishes.
    fn rank(
        &mut self,
        choice: &Event<'_>,
        options: &[Key],
        simulator: &mut Simulator<'_>,
        stream: &mut Stream,
    ) -> Result<Option<Vec<Visits>>, Halt> {
        if self.to_skip > 0 {
            self.to_skip -= 1;
            return Ok(None);
        }
        let particles = self.belief.update(choice, simulator, stream)?;
        if particles.is_empty() {
            return Ok(None);
        }
        let mut search = Search {
            playouts: self.playouts,
            prior: &mut Uniform,
            evaluation: &mut ToTheEnd,
            rollout: &mut Uniform,
        };
        let Some(mut visits) = search.run(choice, options, particles, simulator, stream)? else {
            (self.to_skip, self.next_skip) = (self.next_skip, self.next_skip.saturating_mul(2));
            return Ok(None);
        };
        self.next_skip = 1;
        visits.sort_by(|a, b| b.count().cmp(&a.count()).then(b.total.total_cmp(&a.total)));
        Ok(Some(visits))
    }

    fn in_imagined_game(&self, halt: Halt) -> Halt {
        let Halt::Failed(problem) = halt else { return halt };
        let player = self.seat + 1;
        problem
            .help(format!("this was in a game that player {player} imagined while choosing"))
            .into()
    }
}

impl Agent for MctsAgent {
    fn choose(&mut self, choice: Choice<'_, '_>) -> Result<Option<Decision>, Halt> {
        let Choice { event, denied, stream, simulator: Some(simulator) } = choice else {
            return Ok(None);
        };
        simulator.searches_in_turn += 1;
        if simulator.searches_in_turn > MAX_SEARCHES_IN_A_TURN {
            return Err(endless_turn().into());
        }
        let keys = event.keys();
        // The order in which the rules list the options could give a secret away.
        let mut options = keys.iter().copied().sorted().dedup().collect_vec();
        stream.shuffle(&mut options);
        let mut relevance = Relevance::Unknown;
        if options.len() > 1 {
            let ranked = self.rank(event, &options, simulator, stream);
            let Some(ranked) = ranked.map_err(|halt| self.in_imagined_game(halt))? else {
                return Ok(None);
            };
            if ranked[1..].iter().any(|other| ranked[0].is_clearly_better_than(other)) {
                relevance = Relevance::Matters;
            }
            options = ranked.iter().map(|visits| visits.option).collect();
        }
        let best = options.iter().find(|&&option| Some(option) != denied).unwrap_or(&options[0]);
        let option = event.pick(*best, &keys, stream);
        Ok(option.map(|option| Decision { option, relevance, is_random: true }))
    }

    fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        self.belief.observe(event, outcome);
    }
}

fn endless_turn() -> Problem {
    let choices = counted(MAX_SEARCHES_IN_A_TURN.into(), "choice");
    Problem::new(format!("`mcts` has made over {choices} in one turn")).help(
        "it may have found a loop that it profits from; if not, return from `turn` more often",
    )
}
