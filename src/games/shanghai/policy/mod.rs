//! Policies: how a player picks one of the matching free pairs.

mod best;
mod feature;
mod random;
mod weighted;

pub use self::random::Random;
pub use self::weighted::Weighted;
use super::board::Board;
use super::scan::Scanner;
use super::table::{Pair, View};
use crate::game::{Declaration, Parameter, Settings};
use crate::random::Stream;

const KIND: Parameter<PolicyKind> =
    Parameter::choice("kind", "how a pair is chosen").within("policy");

pub fn parameters() -> Vec<Declaration> {
    [vec![KIND.declare()], weighted::parameters()].concat()
}

#[derive(Clone, Copy, Debug, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum PolicyKind {
    Weighted,
    Random,
}

pub trait Player {
    /// A matching free pair, of which there is at least one.
    fn choose(&mut self, view: View<'_, impl Scanner>, stream: &mut Stream) -> Pair;
}

pub enum Policy {
    Random,
    Weighted(Weighted),
}

impl Policy {
    pub fn read(settings: &Settings<'_>, board: &Board) -> Self {
        match settings.get(&KIND) {
            PolicyKind::Random => Self::Random,
            PolicyKind::Weighted => Self::Weighted(Weighted::read(settings, board)),
        }
    }
}
