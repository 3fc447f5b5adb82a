//! The players that remember nothing, and so are their own agents.

use super::player::{Agent, Choice, Decision, Needs, Player};
use crate::tabletop::engine::Halt;
use crate::tabletop::event::Event;
use crate::tabletop::recall::Recall;

pub struct Random;

impl Player for Random {
    fn agent(&self, _: usize, _: usize) -> Box<dyn Agent + '_> {
        Box::new(Self)
    }
}

impl Agent for Random {
    fn choose(&mut self, choice: Choice<'_, '_>) -> Result<Option<Decision>, Halt> {
        Ok(Some(Decision::at_random(choice.event, choice.stream)))
    }
}

pub struct FirstLegal;

impl Player for FirstLegal {
    fn agent(&self, _: usize, _: usize) -> Box<dyn Agent + '_> {
        Box::new(Self)
    }

    fn odds(&self, _: &Event<'_>, _: &Recall) -> Option<Vec<(usize, f64)>> {
        Some(vec![(0, 1.0)])
    }
}

impl Agent for FirstLegal {
    fn choose(&mut self, _: Choice<'_, '_>) -> Result<Option<Decision>, Halt> {
        Ok(Some(Decision::fixed(0)))
    }
}

/// One of the author's strategies, by its number in the rulebook. Where the strategy gives no advice,
/// the move is random.
pub struct Strategy(pub usize);

impl Player for Strategy {
    fn agent(&self, _: usize, _: usize) -> Box<dyn Agent + '_> {
        Box::new(Self(self.0))
    }

    fn needs(&self) -> Needs {
        Needs { strategy: Some(self.0), ..Needs::default() }
    }

    fn odds(&self, choice: &Event<'_>, _: &Recall) -> Option<Vec<(usize, f64)>> {
        Some(vec![(choice.advice()?, 1.0)])
    }
}

impl Agent for Strategy {
    fn choose(&mut self, choice: Choice<'_, '_>) -> Result<Option<Decision>, Halt> {
        let advised = choice.event.advice().map(Decision::fixed);
        Ok(Some(advised.unwrap_or_else(|| Decision::at_random(choice.event, choice.stream))))
    }
}
