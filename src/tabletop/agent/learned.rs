//! The player `learned`, which asks a trained network and does not search.

use std::slice::from_mut;
use std::sync::Arc;

use super::player::{Agent, Choice, Decision, Needs, Player, Relevance, Seat};
use crate::random::Stream;
use crate::tabletop::engine::Halt;
use crate::tabletop::event::Event;
use crate::tabletop::key::Key;
use crate::tabletop::learning::{Mind, Model, Pass, Thinker, sample};

/// The share of random moves by a player who must not repeat one game.
const SLIPS: f64 = 0.1;

pub struct Learned(pub Arc<Model>);

impl Learned {
    /// A seat for games among its like. In a repetitive game they would play one game over and over,
    /// but for their slips.
    pub fn slipping(model: Arc<Model>) -> Seat {
        Seat { error: if model.is_repetitive { SLIPS } else { 0.0 }, ..Seat::of(Self(model)) }
    }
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
    /// By distinct option of the latest choice.
    pub odds: Vec<f32>,
}

impl<'a> LearnedAgent<'a> {
    pub fn new(model: &'a Model, seat: usize) -> Self {
        let (pass, odds) = Default::default();
        Self { thinker: Thinker::new(model), mind: Mind::new(seat), pass, odds }
    }

    /// Finds the logits of a choice. The `denied` options get next to no chance.
    pub fn think(&mut self, choice: &Event<'_>, denied: &[Key]) {
        self.thinker.think(&mut self.mind, choice, &mut self.pass);
        let options = self.pass.logits.iter_mut().zip(&self.thinker.percept().options);
        options
            .filter(|(_, option)| denied.contains(&option.0))
            .for_each(|(logit, _)| *logit = -1e9);
    }

    /// The option that the network takes, of those that it has just thought about.
    pub fn pick(&mut self, stream: &mut Stream) -> Key {
        self.thinker.model.sharpen(&mut self.pass.logits, &mut self.odds);
        self.thinker.percept().options[sample(&self.odds, stream)].0
    }

    pub fn decide(
        &self,
        choice: &Event<'_>,
        key: Key,
        relevance: Relevance,
        stream: &mut Stream,
    ) -> Option<Decision> {
        let option = choice.pick(key, &self.thinker.percept().keys, stream)?;
        Some(Decision { option, relevance, is_random: true })
    }
}

impl Agent for LearnedAgent<'_> {
    fn choose(&mut self, choice: Choice<'_, '_>) -> Result<Option<Decision>, Halt> {
        let Choice { event, denied, stream, .. } = choice;
        if event.len() == 1 {
            return Ok(Some(Decision::fixed(0)));
        }
        self.think(event, denied);
        let key = self.pick(stream);
        Ok(self.decide(event, key, Relevance::Unknown, stream))
    }

    fn odds(&mut self, choice: &Event<'_>) -> Option<Vec<f64>> {
        self.think(choice, &[]);
        self.thinker.model.sharpen(&mut self.pass.logits, &mut self.odds);
        let percept = self.thinker.percept();
        let odds =
            |option| f64::from(self.odds[percept.distinct(option)]) / percept.copies(option) as f64;
        Some((0..choice.len()).map(odds).collect())
    }

    fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        self.thinker.observe(from_mut(&mut self.mind), event, outcome);
    }

    fn work(&self) -> u64 {
        self.thinker.steps() / self.thinker.model.costs.event
    }
}
