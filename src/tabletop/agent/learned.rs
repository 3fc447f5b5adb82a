//! The player `learned`, which asks a trained network and does not search.

use std::slice::from_mut;
use std::sync::Arc;

use super::player::{Agent, Choice, Decision, Needs, Player, Relevance};
use crate::tabletop::engine::Halt;
use crate::tabletop::event::Event;
use crate::tabletop::key::Key;
use crate::tabletop::learning::{Mind, Model, Pass, Thinker, sample, softmax, tune};

pub struct Learned(pub Arc<Model>);

pub struct Master {
    pub model: Arc<Model>,
    /// For each choice. `None` shares a fixed effort among a game's choices.
    pub playouts: Option<u32>,
}

impl Player for Learned {
    fn agent(&self, seat: usize, _: usize) -> Box<dyn Agent + '_> {
        Box::new(LearnedAgent::new(&self.0, seat))
    }

    fn needs(&self) -> Needs {
        Needs { observations: true, ..Needs::default() }
    }
}

pub struct LearnedAgent<'a> {
    pub thinker: Thinker<'a>,
    mind: Mind,
    pub pass: Pass,
    /// By distinct option.
    pub odds: Vec<f32>,
}

impl<'a> LearnedAgent<'a> {
    pub fn new(model: &'a Model, seat: usize) -> Self {
        Self { thinker: Thinker::new(model), mind: Mind::new(seat), pass: Pass::default(), odds: Vec::new() }
    }

    pub fn weigh(&mut self, choice: &Event<'_>, denied: Option<Key>) {
        self.thinker.think(&mut self.mind, choice, &mut self.pass);
        let options = &self.thinker.perceiver.percept.options;
        for (logit, &(key, _)) in self.pass.logits.iter_mut().zip(options) {
            *logit = if Some(key) == denied { -1e30 } else { *logit * tune!("SHARP", 4.0) };
        }
        softmax(&mut self.pass.logits, &mut self.odds);
    }
}

impl Agent for LearnedAgent<'_> {
    fn choose(&mut self, choice: Choice<'_, '_>) -> Result<Option<Decision>, Halt> {
        let Choice { event, denied, stream, .. } = choice;
        if event.len() == 1 {
            return Ok(Some(Decision::fixed(0)));
        }
        self.weigh(event, denied);
        let percept = &self.thinker.perceiver.percept;
        let (key, _) = percept.options[sample(&self.odds, stream)];
        let option = event.pick(key, &percept.keys, stream);
        Ok(option.map(|option| Decision { option, relevance: Relevance::Unknown, is_random: true }))
    }

    fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        self.thinker.observe(from_mut(&mut self.mind), event, outcome);
    }
}
