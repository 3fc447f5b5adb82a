//! The knowledge that a search can be handed, and the versions of it that know nothing.

use crate::random::Stream;
use crate::tabletop::engine::{Engine, Halt};
use crate::tabletop::event::Event;
use crate::tabletop::key::Key;

/// Says which options look promising before any has been tried.
pub trait Prior {
    /// Sets a positive weight for each of `options`. The weights start equal, and only their ratios count.
    fn weigh(&mut self, choice: &Event<'_>, options: &[Key], weights: &mut [f64]);
}

/// Judges a position, so that a playout need not go on to the end of the game.
pub trait Evaluation {
    /// By seat, the payoffs to expect from the engine's current state, or `None` to play on. It is asked
    /// after each turn that ends outside the tree.
    fn evaluate(&mut self, engine: &mut dyn Engine) -> Result<Option<&[f64]>, Halt>;
}

/// Makes every player's choices once a playout has left the tree.
pub trait Rollout {
    fn choose(&mut self, choice: &Event<'_>, stream: &mut Stream) -> usize;
}

/// Likes all options alike.
pub struct Uniform;

impl Prior for Uniform {
    fn weigh(&mut self, _: &Event<'_>, _: &[Key], _: &mut [f64]) {}
}

impl Rollout for Uniform {
    fn choose(&mut self, choice: &Event<'_>, stream: &mut Stream) -> usize {
        choice.at_random(stream)
    }
}

/// Judges no position, so that every playout is played to the end.
pub struct ToTheEnd;

impl Evaluation for ToTheEnd {
    fn evaluate(&mut self, _: &mut dyn Engine) -> Result<Option<&[f64]>, Halt> {
        Ok(None)
    }
}
