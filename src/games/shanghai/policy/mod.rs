//! Policies: how a player picks one of the matching free pairs.

mod best;
mod feature;
mod formula;
mod lookahead;
mod random;
mod rollout;
mod scored;
#[cfg(test)]
mod tests;
mod weighted;
mod weights;

#[cfg(test)]
pub use self::feature::Feature;
pub use self::formula::{CONSTANTS, SCORE};
pub use self::lookahead::Lookahead;
pub use self::random::Random;
use self::scored::Scored;
pub use self::weighted::{ByPlace, Weighted};
pub use self::weights::Weights;
use super::survey::Notes;
use super::table::Pair;
use super::view::View;
use crate::cpu::Isa;
use crate::game::{Declaration, Method, Parameter, Settings};
use crate::input::Problem;
use crate::random::Stream;

/// The method in which a policy plays.
pub const PLAYED: &[Method] = &[Method::Simulate];

const KIND: Parameter<PolicyKind> =
    Parameter::choice("kind", "how a pair is chosen").within("policy").for_methods(PLAYED);

pub fn parameters() -> Vec<Declaration> {
    [
        vec![KIND.declare()],
        weights::parameters(),
        vec![formula::SCORE.declare(), lookahead::WORLDS.declare()],
    ]
    .concat()
}

#[derive(Clone, Copy, Debug, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum PolicyKind {
    Weighted,
    Random,
    Formula,
    Expert,
    Lookahead,
}

pub trait Player {
    /// What the table must keep count of.
    type Notes: Notes;

    /// A matching free pair, of which there is at least one.
    fn choose(&mut self, isa: impl Isa, view: &View<'_, Self::Notes>, stream: &mut Stream) -> Pair;

    /// How many tiles' scores were undefined or infinite since it was last asked.
    #[inline(always)]
    fn take_undefined(&mut self) -> u32 {
        0
    }
}

pub enum Policy {
    Random,
    Weighted(Weights),
    Formula(Scored),
    Lookahead { worlds: usize },
}

impl Policy {
    pub fn read(settings: &Settings<'_>) -> Result<Self, Problem> {
        Ok(match settings.get(&KIND) {
            PolicyKind::Random => Self::Random,
            PolicyKind::Weighted => Self::Weighted(Weights::read(settings)),
            PolicyKind::Formula => formula::read(settings).map_err(|problem| {
                if problem.place().is_some() { problem } else { settings.blame(&KIND, problem) }
            })?,
            PolicyKind::Expert => Self::Weighted(Weights::expert()),
            PolicyKind::Lookahead => Self::Lookahead { worlds: settings.get(&lookahead::WORLDS) },
        })
    }
}
