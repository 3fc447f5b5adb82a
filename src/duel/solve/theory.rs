//! A game's own way to solve its positions.

use super::solution::Solution;
use crate::duel::Rules;

/// What a game knows of itself, beyond its rules.
pub trait Theory<R: Rules> {
    /// `None` where the theory is silent.
    fn solve(&mut self, position: &R::Position) -> Option<Solution>;

    /// The argument in a sentence, if it is a rule that a person could play by.
    fn rule(&self) -> Option<String> {
        None
    }

    /// The best moves, where the theory tells them apart more finely than their solutions do.
    fn best_moves(&mut self, _position: &R::Position) -> Option<Vec<R::Move>> {
        None
    }

    /// Whether no search could do better where the theory is silent.
    fn is_complete(&self) -> bool {
        false
    }
}

/// Makes a theory with a budget, and with nothing yet learnt.
pub type TheoryMaker<R> = for<'a> fn(&'a R, usize) -> Box<dyn Theory<R> + 'a>;
