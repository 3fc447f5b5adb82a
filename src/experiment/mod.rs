//! From the text of an experiment to validated cells. Nothing here knows a particular game.

mod assignment;
mod axis;
mod baseline;
mod breakdown;
mod case;
mod cell;
mod claim;
mod constants;
mod document;
mod expand;
mod factor;
mod figure;
mod filter;
mod json_schema;
mod layers;
mod measures;
mod overrides;
mod precision;
mod presentation;
mod range;
mod read;
mod schema;
mod selector;
mod syntax;
#[cfg(test)]
mod tests;
mod tournament;
mod tune;
mod usage;
mod variant;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use breakdown::Breakdown;
pub use cell::Cell;
pub use claim::Claim;
pub use factor::{Factor, describe};
pub use figure::{Figure, Format, Kind as FigureKind};
pub use json_schema::json_schema;
pub use overrides::Overrides;
pub use precision::{Aim, Precision};
pub use presentation::{Presentation, TableFormat};
pub use schema::{ParameterColumn, Schema};

pub use tournament::Tournament;
pub use tune::Tune;

use self::document::Node;
use self::filter::Filter;
use self::measures::Binder;
use self::read::Fields;
use crate::game::{Catalog, Metric, Role};
use crate::input::{Files, Problem, Source};

const MAX_CELLS: u64 = 1_000_000;
const MAX_SEEDS: usize = 10_000;
const MAX_TRIALS: u64 = 1_000_000_000_000;
pub const DEFAULT_TRIALS: u64 = 10_000;

const TOP_KEYS: [&str; 23] = [
    "title",
    "description",
    "game",
    "method",
    "seed",
    "seeds",
    "trials",
    "keep_trials",
    "where",
    "baseline",
    "precision",
    "show",
    "band",
    "tables",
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
pub struct Experiment {
    pub(crate) path: PathBuf,
    pub(crate) seeds: Vec<u64>,
    pub(crate) keep_trials: bool,
    pub(crate) cells: Vec<Cell>,
    pub(crate) schema: Schema,
    /// The text of `where`, and how many cells it dropped.
    pub(crate) filter: Option<(String, u64)>,
    /// The name and formula of each of the user's metrics.
    pub(crate) formulas: Vec<(String, String)>,
    pub(crate) breakdowns: Vec<Breakdown>,
    pub(crate) tournament: Option<Tournament>,
    pub(crate) precision: Option<Precision>,
    pub(crate) claims: Vec<Claim>,
    pub(crate) presentation: Presentation,
    pub(crate) figures: Vec<Figure>,
    pub(crate) overrides: Overrides,
    pub(crate) tune: Option<Tune>,
    pub(crate) files: Files,
    warnings: Vec<Problem>,
}

impl Experiment {
    /// Reads an experiment file and every file that it names.
    pub fn load(path: &Path, catalog: &Catalog, overrides: &Overrides) -> Result<Self, Problem> {
        Self::read(&Source::read(path)?, path, catalog, overrides)
    }

    /// Reads `text` as if it were the file at `path`.
    pub fn parse(
        text: &str,
        path: &Path,
        catalog: &Catalog,
        overrides: &Overrides,
    ) -> Result<Self, Problem> {
        Self::read(&Source::new(path.display().to_string(), text), path, catalog, overrides)
    }

    /// The file's stem, which names the folder of its outputs.
    pub fn name(&self) -> String {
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

    pub(crate) fn title(&self) -> String {
        self.presentation
            .title
            .clone()
            .filter(|title| !title.trim().is_empty())
            .unwrap_or_else(|| self.name())
    }

    /// The metrics that the report shows, the headline first. There is at least one.
    pub(crate) fn shown(&self) -> Vec<&Metric> {
        match &self.presentation.show {
            Some(names) => names.iter().filter_map(|name| self.schema.metric(name)).collect(),
            None if self.tournament.is_some() => ["points", "first_wins", "draws", "second_wins"]
                .iter()
                .filter_map(|name| self.schema.metric(name))
                .collect(),
            None => self
                .schema
                .metrics
                .iter()
                .filter(|metric| {
                    matches!(metric.role, Role::Plain | Role::Rung(_) | Role::Undecidable)
                })
                .collect(),
        }
    }

    /// What is odd about the file without being wrong.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    fn read(
        source: &Arc<Source>,
        path: &Path,
        catalog: &Catalog,
        overrides: &Overrides,
    ) -> Result<Self, Problem> {
        let files = Files::new(path.parent().unwrap_or(path).to_owned());
        files.record(&path.file_name().unwrap_or_default().to_string_lossy(), source);
        let root = Node::parse(source)?;
        let top =
            root.fields(&TOP_KEYS).map_err(|problem| hint_at_params(problem, &root, catalog))?;
        let (seeds, set) = (read_seeds(&top)?, overrides.read()?);
        let catalog =
            &constants::declare(catalog, &[&root].into_iter().chain(&set).collect::<Vec<_>>());
        let tournament = top.optional("tournament", |node| Tournament::read(node, &top))?;
        let written = tournament
            .as_ref()
            .map_or(top.get("cases").map_or(&[][..], Node::items), |tournament| &tournament.cases);
        let cases = case::read_cases(&top, written, catalog)?;
        let filter = top.optional("where", |node| Filter::read(node, &cases))?;
        let mut binder =
            top.optional("metrics", |node| Binder::read(node, &cases))?.unwrap_or_default();
        overrides::check(&set, &cases)?;
        let context =
            expand::Context { filter: filter.as_ref(), files: &files, set: &set, overrides };
        let expand::Expansion { mut cells, axes, dropped, warnings } =
            expand::expand(&cases, &mut binder, &context)?;
        let formulas = binder.finish()?;
        top.optional("baseline", |node| baseline::link(node, &mut cells, &axes))?;
        let schema = Schema::new(&cells, axes.into_iter().flatten());
        let mut experiment = Self {
            path: path.to_owned(),
            figures: Vec::new(),
            tournament,
            seeds,
            keep_trials: top.optional("keep_trials", Node::flag)?.unwrap_or(true),
            filter: filter.map(|filter| (filter.formula.text().to_owned(), dropped)),
            formulas,
            breakdowns: top
                .each("breakdowns", |node| Breakdown::read(node, &cells))?
                .into_iter()
                .flatten()
                .collect(),
            precision: top.optional("precision", |node| Precision::read(node, &cells))?,
            claims: top.each("claims", |node| Claim::read(node, &cells))?,
            presentation: Presentation::read(&top, &cells)?,
            overrides: overrides.clone(),
            tune: top.optional("tune", |node| Tune::read(node, &cells))?,
            files,
            cells,
            schema,
            warnings,
        };
        experiment.figures = top
            .optional("figures", |list| figure::read_all(list, &experiment))?
            .unwrap_or_else(|| figure::automatic(&experiment));
        Ok(experiment)
    }
}

/// The seeds in ascending order, which is that of the trial table.
fn read_seeds(top: &Fields<'_>) -> Result<Vec<u64>, Problem> {
    let node = match (top.get("seed"), top.get("seeds")) {
        (Some(seed), Some(seeds)) => return Err(seeds.repeats("seed", seed)),
        (Some(node), None) | (None, Some(node)) => node,
        (None, None) => return Ok(vec![0]),
    };
    if node.items().len() > MAX_SEEDS {
        return Err(node
            .key_place
            .problem(format!("there are more than {MAX_SEEDS} `seeds`"))
            .help("run more `trials` with fewer seeds"));
    }
    let mut seeds = node.distinct(|seed| seed.whole_in(0..=i64::MAX as u64))?;
    seeds.sort_unstable();
    Ok(seeds)
}

/// Adds the cure for a game's parameter that was written at the top of the file.
fn hint_at_params(problem: Problem, root: &Node, catalog: &Catalog) -> Problem {
    let is_parameter = |key: &str| {
        catalog
            .listings()
            .iter()
            .any(|listing| listing.position(key).is_some() || listing.has_table(key))
    };
    match root
        .entries()
        .unwrap_or_default()
        .iter()
        .find(|entry| !TOP_KEYS.iter().any(|key| entry.is_named(key)))
    {
        Some(entry) if is_parameter(&entry.key) => {
            let problem = entry.key_place.problem(format!("unknown key `{}`", entry.key));
            problem.help("a game's parameters go below a `[params]` line")
        }
        _ => problem,
    }
}
