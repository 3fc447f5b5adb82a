//! An experiment once it is read: its cells, its questions and its presentation.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::grid::{Cell, Filtered, Tournament};
use super::overrides::Overrides;
use super::presentation::{Band, Figure, FigureKind, Presentation};
use super::question::{Breakdown, Claim, Precision, Tune};
use super::schema::{Factor, Schema};
use crate::game::{Metric, Role};
use crate::input::{Files, Problem, Source};
use crate::stats::Sprt;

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
    /// Whether `path` is a game's own file, and no TOML was written.
    pub(crate) is_game_alone: bool,
    /// The experiment's text, if it came from standard input and so is in no file.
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
    pub(super) warnings: Vec<Problem>,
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

    /// The next number of trials at which cells may stop early, under `precision` or `sprt`.
    pub(crate) fn checkpoint_after(&self, trials: u64) -> Option<u64> {
        let of_precision = self.precision.as_ref().map(|_| Precision::checkpoint_after(trials));
        of_precision.or(self.sprt.map(|_| Sprt::checkpoint_after(trials)))
    }

    pub(crate) fn stops_early(&self) -> bool {
        self.checkpoint_after(0).is_some()
    }

    /// Whether the outputs include a row for each trial.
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

    /// The metric that the report shows in place of `metric`: the team's score, in a cooperative
    /// game.
    fn stand_in<'a>(&'a self, metric: &'a Metric) -> &'a Metric {
        let score = self.presentation.team_score.as_ref().filter(|_| is_of_seats(metric));
        score.and_then(|score| self.schema.metric(score)).unwrap_or(metric)
    }

    /// The factors other than the method. Cells that agree on all these factors are one setup.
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

/// Whether a metric gives the results seat by seat.
pub fn is_of_seats(metric: &Metric) -> bool {
    matches!(metric.role, Role::Wins | Role::Draws | Role::Score)
}
