//! The player `mcts`, which plays any game without peeking.
//!
//! Its [`Belief`] samples what is hidden from what the seat has observed, and a [`Search`] then plays
//! on from those samples. If it is given a strategy, an [`Improvement`] does.

use itertools::Itertools;

use super::player::{Agent, Choice, Decision, Needs, Player, Relevance};
use crate::english::counted;
use crate::input::Problem;
use crate::random::Stream;
use crate::tabletop::belief::{Belief, Quota};
use crate::tabletop::engine::{Halt, Simulator};
use crate::tabletop::event::{Audience, Event};
use crate::tabletop::key::Key;
use crate::tabletop::search::{Improvement, Search, Secrets, ToTheEnd, Uniform, Visits};

/// Each search replays the turn so far, so the cost of a turn grows with the square of its choices.
const MAX_SEARCHES_IN_A_TURN: u32 = 1000;
/// The steps that guessing may take for a choice, and for each playout besides. It seldom needs them.
const STEPS_TO_GUESS: u64 = 100_000;
const STEPS_TO_GUESS_PER_PLAYOUT: u64 = 500;

#[derive(Clone, Copy)]
pub struct Mcts {
    pub playouts: u32,
    /// The number of the rulebook's strategy that plays the imagined games. Otherwise they are random.
    pub rollout: Option<usize>,
}

impl Mcts {
    fn quota(&self) -> Quota {
        let playouts = self.playouts as usize;
        Quota {
            particles: (playouts / 20).clamp(10, 50)..=playouts.clamp(48, 256),
            steps: STEPS_TO_GUESS + STEPS_TO_GUESS_PER_PLAYOUT * u64::from(self.playouts),
        }
    }
}

impl Player for Mcts {
    fn agent(&self, seat: usize, players: usize) -> Box<dyn Agent + '_> {
        Box::new(MctsAgent {
            player: self,
            seat,
            players,
            belief: Belief::new(seat, Secrets::none(players)),
            unsuited: Audience::NOBODY,
            to_skip: 0,
            next_skip: 1,
        })
    }

    fn needs(&self) -> Needs {
        Needs { observations: true, simulator: true, strategy: self.rollout, ..Needs::default() }
    }
}

struct MctsAgent<'a> {
    player: &'a Mcts,
    seat: usize,
    players: usize,
    belief: Belief<Secrets>,
    /// As in [`Improvement::unsuited`].
    unsuited: Audience,
    /// Moves left to make without a search, after one in which no rollout finished.
    to_skip: u32,
    /// The next value of `to_skip`. It doubles each time that no rollout finishes.
    next_skip: u32,
}

impl MctsAgent<'_> {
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
        let particles = self.belief.update(choice, &self.player.quota(), simulator, stream)?;
        if particles.is_empty() {
            return Ok(None);
        }
        let (Mcts { playouts, rollout }, seat, players) = (*self.player, self.seat, self.players);
        let ranked = if let Some(strategy) = rollout {
            Improvement { playouts, seat, players, strategy, unsuited: &mut self.unsuited }
                .run(options, &particles, simulator, stream)?
        } else {
            let (prior, evaluation, rollout) = (&mut Uniform, &mut ToTheEnd, &mut Uniform);
            let mut search = Search { playouts, prior, evaluation, rollout };
            search.run(choice, options, &particles, simulator, stream)?.map(most_visited_first)
        };
        (self.to_skip, self.next_skip) = match ranked {
            Some(_) => (0, 1),
            None => (self.next_skip, self.next_skip.saturating_mul(2)),
        };
        Ok(ranked)
    }
}

impl Agent for MctsAgent<'_> {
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
        options.retain(|option| !denied.contains(option));
        stream.shuffle(&mut options);
        let advice = event.advice().filter(|_| self.player.rollout.is_some());
        let advised = advice.map(|option| keys[option]);
        options.sort_by_key(|&option| Some(option) != advised);
        let mut relevance = Relevance::Unknown;
        if options.len() > 1 {
            let ranked = self.rank(event, &options, simulator, stream);
            match ranked.map_err(|halt| halt.imagined_by(self.seat))? {
                Some(ranked) => {
                    if ranked[1..].iter().any(|other| ranked[0].is_clearly_better_than(other)) {
                        relevance = Relevance::Matters;
                    }
                    options = ranked.iter().map(|visits| visits.option).collect();
                }
                None if advice.is_some() => {}
                None => return Ok(None),
            }
        }
        let best = options[0];
        let option = if Some(best) == advised { advice } else { event.pick(best, &keys, stream) };
        Ok(option.map(|option| Decision { option, relevance, is_random: true }))
    }

    fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        self.belief.observe(event, outcome);
    }
}

fn most_visited_first(mut visits: Vec<Visits>) -> Vec<Visits> {
    visits.sort_by(|a, b| b.count().cmp(&a.count()).then(b.total().total_cmp(&a.total())));
    visits
}

fn endless_turn() -> Problem {
    let choices = counted(MAX_SEARCHES_IN_A_TURN.into(), "choice");
    Problem::new(format!("`mcts` has made over {choices} in one turn")).help(
        "it may have found a loop that it profits from; if not, return from `turn` more often",
    )
}
