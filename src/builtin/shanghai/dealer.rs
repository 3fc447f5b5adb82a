//! Which kind of tile goes in each slot.

use std::sync::Arc;

use itertools::Itertools;

use super::board::Board;
use super::deal::Deal;
use super::deals_file::DealsFile;
use super::layout::LAYOUT;
use super::reverse;
use crate::game::{Field, Parameter, Repeats, Settings};
use crate::input::Problem;
use crate::random::{Purpose, Stream, Trial};

const DEALER: Parameter<Shuffle> =
    Parameter::choice("dealer", "how the tiles are shuffled").unless("deals");
pub const DEAL: Parameter<u64> =
    Parameter::whole("deal", 0..=i64::MAX, None, "play the deal of this trial in every trial")
        .nominal();
const DEALS: Parameter<Arc<str>> =
    Parameter::file("deals", &[], "deals to play in turn, one to a line");

pub fn parameters() -> Vec<Field> {
    vec![DEALER.field(), DEAL.field(), DEALS.field()]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum Shuffle {
    Uniform,
    Reverse,
}

enum Supply {
    Uniform,
    Reverse,
    File(Arc<DealsFile>),
}

pub struct Dealer {
    supply: Supply,
    fixed: Option<u64>,
}

impl Dealer {
    pub fn read(settings: &Settings<'_>, board: &Board) -> Result<Self, Problem> {
        let supply = match (settings.optional(&DEALS), settings.optional(&DEALER)) {
            (None, Some(Shuffle::Reverse)) => {
                settings
                    .once(&settings.get(&LAYOUT), || reverse::check(board))
                    .map_err(|problem| settings.blame(&DEALER, problem))?;
                Supply::Reverse
            }
            (None, _) => Supply::Uniform,
            (Some(name), _) => {
                let key = format!("{name}\n{}", settings.get(&LAYOUT));
                let file =
                    settings.once(&key, || DealsFile::read(&settings.read(&name)?, board.tiles()));
                Supply::File(file.map_err(|problem| settings.blame(&DEALS, problem))?)
            }
        };
        Ok(Self { supply, fixed: settings.optional(&DEAL) })
    }

    /// The number of deals in the file, where trials go through them in turn.
    pub fn default_trials(&self) -> Option<u64> {
        match &self.supply {
            Supply::File(file) if self.fixed.is_none() => Some(file.len()),
            _ => None,
        }
    }

    pub fn repeats(&self) -> Repeats {
        match (&self.supply, self.fixed) {
            (Supply::File(file), None) => Repeats::in_turn(file.lines()),
            (Supply::File(file), Some(number)) if !file.has_wildcards(number) => Repeats::Always,
            (_, Some(_)) => Repeats::WithinSeed,
            (_, None) => Repeats::Never,
        }
    }

    /// Whether a trial that repeats this one has every tile in the same place.
    pub fn is_settled(&self, trial: Trial) -> bool {
        self.fixed.is_some()
            || matches!(&self.supply, Supply::File(file) if !file.has_wildcards(trial.number))
    }

    /// A trial's deal as a line of a deals file.
    pub fn line(&self, board: &Board, trial: Trial) -> String {
        self.deal(board, trial).by_slot().iter().map(|kind| kind + 1).join(" ")
    }

    /// The trial whose deal this one plays.
    #[inline(always)]
    fn dealt(&self, trial: Trial) -> Trial {
        Trial { number: self.fixed.unwrap_or(trial.number), ..trial }
    }

    /// The stream for [`Deal::shuffle`], if that is all there is to the deal.
    #[inline(always)]
    pub fn shuffler(&self, trial: Trial) -> Option<Stream> {
        matches!(self.supply, Supply::Uniform).then(|| self.dealt(trial).stream(Purpose::Chance))
    }

    pub fn deal(&self, board: &Board, trial: Trial) -> Deal {
        let (trial, mut deal) = (self.dealt(trial), Deal::new(board.tiles()));
        let mut chance = trial.stream(Purpose::Chance);
        match &self.supply {
            Supply::Uniform => deal.shuffle(&mut chance),
            Supply::Reverse => reverse::deal(board, &mut chance, &mut deal),
            Supply::File(file) => file.deal(trial.number, &mut chance, &mut deal),
        }
        deal
    }
}

#[cfg(test)]
impl Dealer {
    pub fn uniform() -> Self {
        Self { supply: Supply::Uniform, fixed: None }
    }

    pub fn of(kinds: Vec<super::deal::TileKind>) -> Self {
        Self {
            supply: Supply::File(Arc::new(DealsFile { tiles: kinds.len(), kinds })),
            fixed: None,
        }
    }
}
