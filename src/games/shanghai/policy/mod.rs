//! Policies: how a player picks one of the matching free pairs.

mod best;
mod feature;
mod lookahead;
mod random;
mod rollout;
mod scored;
mod weighted;

pub use self::best::members;
pub use self::feature::ROOT_PARTS;
pub use self::lookahead::Lookahead;
pub use self::random::Random;
pub use self::scored::{CONSTANTS, Scored};
pub use self::weighted::{Studied, Weighted};
use super::PLAYED;
use super::board::Board;
use super::scan::Scanner;
use super::table::Pair;
use super::view::View;
use crate::game::{Declaration, Parameter, Settings};
use crate::input::Problem;
use crate::random::Stream;

const KIND: Parameter<PolicyKind> =
    Parameter::choice("kind", "how a pair is chosen").within("policy").for_methods(PLAYED);

pub fn parameters() -> Vec<Declaration> {
    [
        vec![KIND.declare()],
        weighted::parameters(),
        vec![scored::SCORE.declare(), lookahead::WORLDS.declare()],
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
    /// A matching free pair, of which there is at least one.
    fn choose(&mut self, view: View<'_, impl Scanner>, stream: &mut Stream) -> Pair;
}

pub enum Policy {
    Random,
    Weighted(Weighted),
    Formula(Scored),
    Lookahead { expert: Weighted, worlds: usize },
}

impl Policy {
    pub fn read(settings: &Settings<'_>, board: &Board) -> Result<Self, Problem> {
        Ok(match settings.get(&KIND) {
            PolicyKind::Random => Self::Random,
            PolicyKind::Weighted => Self::Weighted(Weighted::read(settings, board)),
            PolicyKind::Formula => {
                Self::Formula(Scored::read(settings, board).map_err(|problem| {
                    if problem.place().is_some() { problem } else { settings.blame(&KIND, problem) }
                })?)
            }
            PolicyKind::Expert => Self::Weighted(Weighted::expert(board)),
            PolicyKind::Lookahead => Self::Lookahead {
                expert: Weighted::expert(board),
                worlds: settings.get(&lookahead::WORLDS),
            },
        })
    }
}
