//! A network together with what it takes to follow a game and to think about a choice.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::network::{Inlet, Network, Pass, Past, Vector};
use super::perception::{Memory, Perceiver, Schema, Sighting, Sign};
use super::statistics::Moments;
use crate::tabletop::aim::Aim;
use crate::tabletop::event::Event;

/// The share of its trace that a seat keeps at each of its choices.
pub fn fade() -> f32 { tune!("FADE", 0.6) }

#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub(super) network: Network,
    pub schema: Schema,
    pub aim: Aim,
    /// Whether the players' scores ever differ.
    pub has_rivals: bool,
    /// Of the payoffs in training. The network's values are standardised by these.
    pub payoffs: Moments,
    /// The choices with several options that a seat makes in a game, on average.
    pub choices: f64,
    /// What an event of the rules costs, in steps.
    pub event_steps: u64,
    pub tally: Option<(super::perception::Feature, f32, f32)>,
}

/// One seat's view of one game.
#[derive(Clone)]
pub struct Mind {
    memory: Memory,
    past: Past,
}

impl Mind {
    pub fn new(seat: usize) -> Self {
        Self { memory: Memory::new(seat), past: Past { history: Vector::ZERO, trace: Vector::ZERO } }
    }

    fn note(&mut self, event: &Event<'_>, sighting: &Rc<Sighting>, schema: &Schema) {
        if event.chooser() == Some(self.memory.seat) && event.len() > 1 {
            self.memory.choices += 1;
            self.past.trace.scale(fade());
            // There are some only if the seat did not think about this choice.
            self.memory.trace.iter_mut().for_each(|sign| sign.value *= fade());
            self.memory.trace.retain(|sign| sign.value > 1e-4);
        }
        self.memory.note(sighting, schema);
    }
}

/// What things cost, in steps. A step takes about 10 ns, but only their ratios matter.
const PASS_STEPS: u64 = 80;
const INPUT_STEPS: u64 = 2;
const PART_STEPS: u64 = 5;
const SIGHT_STEPS: u64 = 6;

/// A model at work, on one thread.
pub struct Thinker<'a> {
    pub model: &'a Model,
    pub perceiver: Perceiver,
    /// In training: the features that were met and have no row yet.
    pub strangers: Option<Vec<(Sign, Inlet)>>,
    steps: u64,
}

impl<'a> Thinker<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, perceiver: Perceiver::default(), strangers: None, steps: 0 }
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
    pub fn judge(&mut self, choice: &Event<'_>, seat: usize, pass: &mut Pass) {
        let Model { network, schema, .. } = self.model;
        self.perceiver.peek(choice, seat, schema);
        let meet = |sign| self.strangers.iter_mut().for_each(|all| all.push((sign, Inlet::Secret)));
        network.vocabulary.encode(&self.perceiver.percept.secrets, &mut pass.inputs.secrets, meet);
        network.judge(pass, schema.players);
        if let Some((feature, mean, slope)) = self.model.tally
            && let Some(sign) = self.perceiver.percept.secrets.iter().find(|sign| sign.feature == feature)
        {
            let _ = mean;
            let earned = (f64::from(sign.value * slope) - self.model.payoffs.mean * f64::from(tune!("TM", 0.5))) / self.model.payoffs.deviation().max(1e-9);
            pass.values[0] += earned as f32;
        }
        self.steps += PASS_STEPS / 4 + INPUT_STEPS * pass.inputs.secrets.len() as u64;
    }
}
