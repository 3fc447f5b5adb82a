//! Policies: how a player picks one of the matching free pairs.

mod chooser;
mod feature;
mod formula;
mod learned;
mod lookahead;
mod perfect;
#[cfg(test)]
pub mod plain;
mod rollout;
mod scored;
mod sequel;
mod term;
#[cfg(test)]
mod tests;
mod weighted;
mod weights;

use std::sync::{Arc, Mutex};

use strum::VariantArray;

pub use self::chooser::PairChooser;
pub use self::feature::{Basis, Feature};
use self::formula::SCORE;
pub use self::formula::Scoring;
pub use self::learned::Learned;
use self::learned::WEIGHTS_FILE;
use self::lookahead::ROLLOUT;
pub use self::lookahead::{GamesOf, Lookahead, QuickGames};
pub use self::scored::{Meaning, Scored, ranked};
pub use self::sequel::Sequel;
pub use self::term::{PairTerm, TileTerm, distance, is_same_row};
pub use self::weighted::{Weighted, multipliers};
pub use self::weights::Weights;
use super::board::Board;
use super::fair::Expectimax;
use super::learned::Network;
use crate::game::{Method, ParameterTable, Settings, TableKind};
use crate::input::Problem;

/// The method in which a policy plays.
pub const PLAYED: &[Method] = &[Method::Simulate];

/// The name of the policy's table of parameters.
pub const POLICY: &str = "policy";

pub fn table() -> ParameterTable {
    let declare = |&kind: &PolicyKind| match kind {
        PolicyKind::Weighted => TableKind::new(kind.into(), weights::parameters()),
        PolicyKind::Formula => TableKind::new(kind.into(), [SCORE.field(), WEIGHTS_FILE.field()])
            .open(|written| formula::constants(written, &SCORE)),
        PolicyKind::Lookahead => TableKind::new(
            kind.into(),
            [lookahead::WORLDS.field(), ROLLOUT.field(), WEIGHTS_FILE.field()],
        )
        .open(|written| formula::constants(written, &ROLLOUT)),
        PolicyKind::Learned => TableKind::new(kind.into(), [WEIGHTS_FILE.field()]),
        PolicyKind::Master => {
            TableKind::new(kind.into(), [learned::WORLDS.field(), WEIGHTS_FILE.field()])
        }
        PolicyKind::Random | PolicyKind::Expert | PolicyKind::Perfect => {
            TableKind::new(kind.into(), [])
        }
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
    Learned,
    Master,
    Perfect,
}

pub enum Policy {
    Random,
    Scoring(Scoring),
    Lookahead {
        worlds: usize,
        rollout: Option<Scoring>,
    },
    /// With no worlds, the network plays without a search.
    Learned {
        network: Arc<Network>,
        worlds: usize,
    },
    /// Idle solvers. Each keeps the positions that it has solved, for the next batch to reuse.
    Perfect(Mutex<Vec<Expectimax>>),
}

impl Policy {
    /// `settings` are those of the policy's own table.
    pub fn read(settings: &Settings<'_>, board: &Board) -> Result<Self, Problem> {
        let blame = |problem| settings.blame_kind(problem);
        let learned = |worlds| Ok(Self::Learned { network: learned::network(settings)?, worlds });
        match settings.kind()? {
            PolicyKind::Random => Ok(Self::Random),
            PolicyKind::Weighted => Ok(Self::Scoring(Scoring::Weighted(Weights::read(settings)))),
            PolicyKind::Expert => Ok(Self::Scoring(Scoring::Weighted(Weights::expert()))),
            PolicyKind::Formula => {
                let lack = Problem::new("a `formula` policy needs a `score`")
                    .help("add one, such as `score = \"noise + 0.6*centre\"`");
                let scoring = formula::read(settings, &SCORE).and_then(|read| read.ok_or(lack));
                scoring.map(Self::Scoring).map_err(blame)
            }
            PolicyKind::Lookahead => Ok(Self::Lookahead {
                worlds: settings.get(&lookahead::WORLDS),
                rollout: formula::read(settings, &ROLLOUT).map_err(blame)?,
            }),
            PolicyKind::Learned => learned(0),
            PolicyKind::Master => learned(settings.get(&learned::WORLDS)),
            PolicyKind::Perfect => {
                perfect::check(board).map(|()| Self::Perfect(Mutex::default())).map_err(blame)
            }
        }
    }

    /// Whether the policy's own random numbers can decide if it clears a deal. The network with no
    /// search draws them only once every move is sure to lose.
    pub fn has_luck(&self) -> bool {
        match self {
            Self::Random | Self::Scoring(Scoring::Weighted(_)) | Self::Lookahead { .. } => true,
            Self::Scoring(Scoring::Formula(scored)) => scored.meanings.contains(&Meaning::Noise),
            Self::Learned { worlds, .. } => *worlds > 0,
            Self::Perfect(_) => false,
        }
    }
}

/// The text of the policy's formula, if it has one.
pub fn formula_of(settings: &Settings<'_>) -> Option<Arc<str>> {
    settings.optional(&SCORE).or_else(|| settings.optional(&ROLLOUT))
}
