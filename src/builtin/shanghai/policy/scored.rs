//! A formula whose names have been given their meanings.

use std::sync::Arc;

use super::feature::{Basis, Feature};
use super::term::{PairTerm, TileTerm};
use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::learned::Network;
use crate::formula::Program;

/// A score that is not a number ranks below all that are.
const MISSING: f64 = f64::MIN / 4.0;

/// Clamps a score so that any two can be added and compared. NaN becomes the lowest.
#[inline(always)]
pub fn ranked(score: f64) -> f64 {
    let floored = if score > MISSING { score } else { MISSING };
    if floored < -MISSING { floored } else { -MISSING }
}

/// What a name in the formula stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Noise,
    Feature(Feature),
    OfTile(TileTerm),
    OfPair(PairTerm),
    Constant(f64),
}

impl Meaning {
    /// Its value in a slot, unless that depends on more than the slot.
    pub fn in_slot(self, board: &Board, slot: Slot) -> Option<f64> {
        match self {
            Self::Constant(value) => Some(value),
            Self::OfTile(TileTerm::X) => Some(board.position(slot).x.into()),
            Self::OfTile(TileTerm::Y) => Some(board.position(slot).y.into()),
            Self::Feature(feature) => match feature.basis() {
                Basis::Site(count) => {
                    Some(f64::from(count(board.site(slot))) / feature.scale(board))
                }
                _ => None,
            },
            _ => None,
        }
    }
}

pub struct Scored {
    pub program: Program,
    /// The meaning of each of the formula's names.
    pub meanings: Vec<Meaning>,
    /// Present if the formula uses the term `learned`.
    pub network: Option<Arc<Network>>,
}

impl Scored {
    pub fn is_of_pairs(&self) -> bool {
        self.meanings.iter().any(|meaning| matches!(meaning, Meaning::OfPair(_)))
    }
}
