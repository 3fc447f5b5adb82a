//! Policies: how a player picks one of the matching free pairs.

mod best;
mod feature;
mod formula;
mod lookahead;
mod rollout;
mod scored;
#[cfg(test)]
mod tests;
mod weighted;
mod weights;

use std::hint::select_unpredictable;

use strum::VariantArray;

#[cfg(test)]
pub use self::feature::Feature;
pub use self::formula::SCORE;
pub use self::lookahead::Lookahead;
use self::scored::Scored;
pub use self::weighted::{ByPlace, Weighted};
pub use self::weights::Weights;
use super::deal;
use super::survey::Counters;
use super::table::Pair;
use super::view::View;
use crate::cpu::Isa;
use crate::game::{Method, ParameterTable, Settings, TableKind};
use crate::input::Problem;
use crate::random::Stream;

/// The method in which a policy plays.
pub const PLAYED: &[Method] = &[Method::Simulate];

/// The name of its table of parameters.
pub const POLICY: &str = "policy";

pub fn table() -> ParameterTable {
    let declare = |&kind: &PolicyKind| match kind {
        PolicyKind::Weighted => TableKind::new(kind.into(), weights::parameters()),
        PolicyKind::Formula => {
            TableKind::new(kind.into(), [SCORE.field()]).open(formula::constants)
        }
        PolicyKind::Lookahead => TableKind::new(kind.into(), [lookahead::WORLDS.field()]),
        PolicyKind::Random | PolicyKind::Expert => TableKind::new(kind.into(), []),
    };
    ParameterTable::of_kinds(
        POLICY,
        "how a pair is chosen",
        PolicyKind::VARIANTS.iter().map(declare),
    )
    .for_methods(PLAYED)
}

#[derive(Clone, Copy, Debug, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
enum PolicyKind {
    Weighted,
    Random,
    Formula,
    Expert,
    Lookahead,
}

pub trait PairChooser {
    /// What the table must keep count of.
    type Counters: Counters;

    /// A matching free pair, of which there is at least one.
    fn choose(
        &mut self,
        isa: impl Isa,
        view: &View<'_, Self::Counters>,
        stream: &mut Stream,
    ) -> Pair;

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
    /// `settings` are those within its table.
    pub fn read(settings: &Settings<'_>) -> Result<Self, Problem> {
        Ok(match settings.kind()? {
            PolicyKind::Random => Self::Random,
            PolicyKind::Weighted => Self::Weighted(Weights::read(settings)),
            PolicyKind::Formula => {
                formula::read(settings).map_err(|problem| settings.blame_kind(problem))?
            }
            PolicyKind::Expert => Self::Weighted(Weights::expert()),
            PolicyKind::Lookahead => Self::Lookahead { worlds: settings.get(&lookahead::WORLDS) },
        })
    }
}

/// A kind's pairs, by the order of its free tiles: two tiles have the first, three the first three.
const PAIRS: [[u8; 2]; 8] = [[0, 1], [0, 2], [1, 2], [0, 3], [1, 3], [2, 3], [0, 0], [0, 0]];

/// Numbers the pairs in three runs, each in order of kind: every kind's first pair, then the two
/// that a third tile adds, then the three that a fourth adds. One draw picks a number.
pub struct Random;

impl PairChooser for Random {
    type Counters = ();

    #[inline(always)]
    fn choose(&mut self, isa: impl Isa, view: &View<'_, ()>, stream: &mut Stream) -> Pair {
        let [two, three, four] = view.matching();
        let drawn = stream.below(view.pair_count() as usize) as u32;
        let in_second = drawn.wrapping_sub(two.count_ones());
        let in_third = in_second.wrapping_sub(2 * three.count_ones());
        let (run, nth, pair) = if (in_third as i32) < 0 {
            let in_first = (in_second as i32) < 0;
            (
                select_unpredictable(in_first, two, three),
                select_unpredictable(in_first, drawn, in_second / 2),
                select_unpredictable(in_first, 0, 1 + in_second % 2),
            )
        } else {
            (four, in_third / 3, 3 + in_third % 3)
        };
        let tiles = view.free_tiles(deal::nth(isa, run, nth));
        let [first, second] = PAIRS[pair as usize % 8];
        [tiles.slot(first.into()), tiles.slot(second.into())]
    }
}
