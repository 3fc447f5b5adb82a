//! From the text of an experiment to validated cells. Nothing here knows a particular game.

mod assignment;
mod authorship;
mod axis;
mod case;
mod cell;
mod document;
mod expand;
mod factor;
mod figure;
mod filter;
mod json_schema;
mod layers;
mod load;
mod measures;
mod names;
mod precision;
mod presentation;
mod questions;
mod read;
mod schema;
mod selector;
pub mod table;
mod team;
mod tournament;
mod tune;
mod warnings;
pub mod wording;

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

pub use cell::Cell;
pub use factor::{Factor, describe};
pub use figure::{ColourScale, Figure, Format, Kind as FigureKind, MAX_GAMES_SHOWN};
pub use filter::Filtered;
pub use json_schema::json_schema;
pub use load::{Overrides, STANDARD_INPUT};
pub use names::Names;
pub use precision::{Aim, Precision};
pub use presentation::{Band, Presentation, TableFormat};
pub use questions::{Best, Breakdown, Claim};
pub use schema::{ParameterColumn, Schema};
pub use tournament::Tournament;
pub use tune::{Candidate, Goal, Tune};

use crate::game::{Metric, Role};
use crate::input::{Files, Problem, Source};
use crate::stats::Sprt;

const MAX_CELLS: u64 = 1_000_000;
/// The most metrics, claims or breakdowns in a file.
const MAX_ENTRIES: usize = 10_000;
const MAX_TRIALS: u64 = 1_000_000_000_000;
/// Floats are whole numbers exactly up to here.
const MAX_EXACT_FLOAT: f64 = (1u64 << 53) as f64;
pub const DEFAULT_TRIALS: u64 = 10_000;

const TOP_KEYS: [&str; 30] = [
    "title",
    "description",
    "headline",
    "written_for",
    "study",
    "game",
    "method",
    "seed",
    "seeds",
    "trials",
    "keep_trials",
    "where",
    "baseline",
    "precision",
    "sprt",
    "show",
    "band",
    "best",
    "tables",
    "labels",
    "macros",
    "params",
    "grid",
    "cases",
    "metrics",
    "breakdowns",
    "claims",
    "figures",
    "tournament",
    "tune",
];

/// An experiment that has been read and checked, and is ready to run.
///
/// ```
/// use playlab::{Experiment, Overrides, catalog};
///
/// let parse = |text| Experiment::parse(text, "e.toml".as_ref(), &catalog(), &Overrides::default());
/// assert!(parse("game = 'memory'\ngrid.length = [4, 8]").is_ok());
/// assert!(parse("game = 'memory'\ngrid.length = [4, 0]").is_err());
/// ```
pub struct Experiment {
    pub(crate) path: PathBuf,
    /// Whether that is a game's own file, and no TOML was written.
    pub(crate) is_game_alone: bool,
    /// Its text, if that came from standard input and so is in no file.
    pub(crate) piped: Option<Arc<Source>>,
    pub(crate) seeds: Vec<u64>,
    pub(crate) keep_trials: bool,
    pub(crate) cells: Vec<Cell>,
    pub(crate) schema: Schema,
    pub(crate) filter: Option<Filtered>,
    /// The name and formula of each of the user's metrics.
    pub(crate) formulas: Vec<(String, String)>,
    pub(crate) breakdowns: Vec<Breakdown>,
    pub(crate) tournament: Option<Tournament>,
    pub(crate) precision: Option<Precision>,
    pub(crate) sprt: Option<Sprt>,
    pub(crate) claims: Vec<Claim>,
    pub(crate) presentation: Presentation,
    pub(crate) figures: Vec<Figure>,
    pub(crate) overrides: Overrides,
    pub(crate) tune: Option<Tune>,
    pub(crate) files: Files,
    warnings: Vec<Problem>,
}

impl Experiment {
    /// The name of the folder of its outputs: the file's stem, unless the overrides give another.
    pub(crate) fn name(&self) -> String {
        self.overrides.name.clone().unwrap_or_else(|| self.stem())
    }

    fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The positions of the metrics by which some figure ranks a cell's games.
    pub(crate) fn ranked_metrics(&self, cell: usize) -> impl Iterator<Item = usize> {
        let figures = self
            .figures
            .iter()
            .filter(move |figure| figure.kind == FigureKind::Games && figure.cells == [cell]);
        figures.filter_map(move |figure| self.cells[cell].metric(&figure.metric))
    }

    /// The cell that a user asks for by its number.
    pub(crate) fn cell(&self, number: u64) -> Result<&Cell, Problem> {
        self.cells.get(number as usize).ok_or_else(|| {
            Problem::new(format!("there is no cell {number}")).help(match self.cells.len() {
                1 => "this file has only cell 0".to_owned(),
                count => format!("the cells of this file are 0 to {}", count - 1),
            })
        })
    }

    /// The next number of trials at which cells may stop early, if they may.
    pub(crate) fn checkpoint_after(&self, trials: u64) -> Option<u64> {
        let of_precision = self.precision.as_ref().map(|_| Precision::checkpoint_after(trials));
        of_precision.or(self.sprt.map(|_| Sprt::checkpoint_after(trials)))
    }

    pub(crate) fn stops_early(&self) -> bool {
        self.checkpoint_after(0).is_some()
    }

    /// Whether its outputs include a row for each trial.
    pub(crate) fn has_trial_table(&self) -> bool {
        self.keep_trials && self.cells.iter().any(Cell::is_sampled)
    }

    pub(crate) fn title(&self) -> String {
        self.presentation.title.clone().filter(|title| !title.trim().is_empty()).unwrap_or_else(
            || if self.piped.is_some() { self.cells[0].game().to_owned() } else { self.stem() },
        )
    }

    /// The metrics that the report shows, the headline first. There is at least one.
    pub(crate) fn shown(&self) -> Vec<&Metric> {
        let named = |name: &str| self.schema.metric(name);
        let in_role =
            |role: Role| self.schema.metrics.iter().filter(move |metric| metric.role == role);
        let is_telling = |metric: &&Metric| !matches!(metric.role, Role::Identity | Role::Warning);
        let shown: Vec<&Metric> = match (&self.presentation.show, &self.tournament) {
            (Some(names), _) => names.iter().filter_map(|name| named(name)).collect(),
            (None, Some(_)) => in_role(Role::Points).chain(in_role(Role::Ending)).collect(),
            (None, None) => self.schema.metrics.iter().filter(is_telling).collect(),
        };
        shown
            .into_iter()
            .map(|metric| self.stand_in(metric))
            .unique_by(|metric| &metric.name)
            .collect()
    }

    /// The factors other than the method. Cells that agree on them all are one setup.
    pub(crate) fn setup_factors(&self) -> impl Iterator<Item = &Factor> + Clone {
        self.schema.factors.iter().filter(|&factor| *factor != Factor::Method)
    }

    pub(crate) fn is_one_setup(&self, cells: &[usize]) -> bool {
        !self
            .setup_factors()
            .any(|factor| factor.varies(cells.iter().map(|&cell| &self.cells[cell])))
    }

    /// The range of this metric that the report marks, if there is one.
    pub(crate) fn band_of(&self, metric: &Metric) -> Option<&Band> {
        self.presentation.band.as_ref().filter(|band| band.metric == metric.name)
    }

    /// What is odd about the file without being wrong.
    pub(crate) fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}
