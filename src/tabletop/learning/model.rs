//! A network together with what it takes to follow a game and to think about a choice.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::network::{Inlet, Network, Pass, Past, Vector, softmax};
use super::perception::{Memory, Perceiver, Percept, Schema, Sighting, Sign};
use super::reward::Reward;
use super::running_score::RunningScore;
use crate::tabletop::event::Event;
use crate::tabletop::key::Key;

/// The share of its trace that a seat keeps at each of its choices.
pub const FADE: f32 = 0.6;
/// In play, logits are multiplied by this, unless the player must keep a rival guessing.
const SHARPNESS: f32 = 6.0;
/// In play, an option whose logit is this far below the greatest is never taken.
const MAX_DISLIKE: f32 = 2.0;
/// A game with fewer features than this has less to learn, and gets less effort in proportion.
const USUAL_ROWS: f64 = 400.0;
const LEAST_SIZE: f64 = 0.1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub(super) network: Network,
    pub schema: Schema,
    pub reward: Reward,
    pub(super) running_score: Option<RunningScore>,
    /// The choices with several options that a seat makes in a game, on average.
    pub choices: f64,
    pub costs: Costs,
    /// Whether the game has no secrets and little luck, so that the same players play the same games.
    pub is_repetitive: bool,
}

/// What things cost in this game, in steps.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Costs {
    /// The rules' own work for one event.
    pub event: u64,
    /// Restoring a snapshot.
    pub snapshot: u64,
    /// One choice by the network, with the events that lead to it.
    pub choice: u64,
}

impl Model {
    /// 1 for a game of real size, and less for a small one.
    pub fn size(&self) -> f64 {
        (self.network.rows.len() as f64 / USUAL_ROWS).clamp(LEAST_SIZE, 1.0)
    }

    /// Whether there are rivals and secrets, so that a player whose moves are certain can be exploited.
    pub fn must_mix(&self) -> bool {
        self.reward.has_rivals && !self.schema.is_open
    }

    /// Turns logits into the odds to play by. In training the network also tries options that it thinks
    /// slightly worse, and in play it should not, unless it must keep a rival guessing.
    pub fn sharpen(&self, logits: &mut [f32], odds: &mut Vec<f32>) {
        let sharpness = if self.must_mix() { 1.0 } else { SHARPNESS };
        let least = logits.iter().copied().fold(f32::MIN, f32::max) - MAX_DISLIKE;
        for logit in logits.iter_mut() {
            *logit = if *logit < least { f32::NEG_INFINITY } else { sharpness * *logit };
        }
        softmax(logits, odds);
    }
}

/// One seat's view of one game.
#[derive(Clone)]
pub struct Mind {
    memory: Memory,
    past: Past,
}

impl Mind {
    pub fn new(seat: usize) -> Self {
        Self {
            memory: Memory::new(seat),
            past: Past { history: Vector::ZERO, trace: Vector::ZERO },
        }
    }

    /// A hash of all that the seat has observed.
    pub fn digest(&self) -> Key {
        self.memory.digest
    }

    fn note(&mut self, event: &Event<'_>, sighting: &Rc<Sighting>, schema: &Schema) {
        if event.chooser() == Some(self.memory.seat) && event.len() > 1 {
            self.memory.choices += 1;
            self.past.trace.scale(FADE);
            // There are some only if the seat did not think about this choice.
            self.memory.trace.iter_mut().for_each(|sign| sign.value *= FADE);
            self.memory.trace.retain(|sign| sign.value > 1e-4);
        }
        self.memory.note(sighting, schema);
    }
}

/// What things cost, in steps. A step takes about 10 ns, but only their ratios matter.
const PASS_STEPS: u64 = 280;
const INPUT_STEPS: u64 = 2;
const PART_STEPS: u64 = 6;
const SIGHT_STEPS: u64 = 6;

/// A model at work, on one thread.
pub struct Thinker<'a> {
    pub model: &'a Model,
    perceiver: Perceiver,
    /// In training: the features that were met and have no row yet.
    pub strangers: Option<Vec<(Sign, Inlet)>>,
    steps: u64,
}

impl<'a> Thinker<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, perceiver: Perceiver::default(), strangers: None, steps: 0 }
    }

    /// That of the latest choice.
    pub fn percept(&self) -> &Percept {
        &self.perceiver.percept
    }

    /// The steps of thought so far.
    pub fn steps(&self) -> u64 {
        self.steps + PART_STEPS * self.perceiver.work()
    }

    /// Shows an event to those of the `minds` that are in its audience.
    pub fn observe(&mut self, minds: &mut [Mind], event: &Event<'_>, outcome: usize) {
        let mut sighting = None;
        for mind in minds.iter_mut().filter(|mind| event.audience.has(mind.memory.seat)) {
            let sighting = sighting.get_or_insert_with(|| self.perceiver.sight(event, outcome));
            mind.note(event, sighting, &self.model.schema);
            self.steps += SIGHT_STEPS;
        }
    }

    /// Finds the logits of a choice that is the mind's own. The options are in the perceiver's percept.
    pub fn think(&mut self, mind: &mut Mind, choice: &Event<'_>, pass: &mut Pass) {
        let (Model { network, schema, .. }, Mind { memory, past }) = (self.model, mind);
        self.perceiver.perceive(choice, memory, schema);
        let meet = |sign, inlet| self.strangers.iter_mut().for_each(|all| all.push((sign, inlet)));
        let news = (&memory.history[..], &memory.trace[..]);
        network.encode(&self.perceiver.percept, news, &mut pass.inputs, meet);
        memory.history.clear();
        memory.trace.clear();
        pass.inputs.secrets.clear();
        network.score_options(pass, past);
        self.steps += PASS_STEPS + INPUT_STEPS * pass.inputs.len() as u64;
    }

    /// Finds the values of the choice that was last thought about. This reads the game's secrets, so it
    /// is only for games of practice and imagined ones.
    pub fn judge(&mut self, mind: &Mind, choice: &Event<'_>, pass: &mut Pass) {
        let Model { network, schema, running_score, .. } = self.model;
        self.perceiver.peek(choice, mind.memory.seat, schema);
        let meet = |sign| self.strangers.iter_mut().for_each(|all| all.push((sign, Inlet::Secret)));
        network.vocabulary.encode(&self.perceiver.percept.secrets, &mut pass.inputs.secrets, meet);
        network.judge(pass, schema.players);
        if let Some(score) = running_score {
            pass.values[0] += score.lead(&self.perceiver.percept.secrets, mind.memory.choices);
        }
        self.steps += PASS_STEPS / 4 + INPUT_STEPS * pass.inputs.secrets.len() as u64;
    }
}
