//! Reads a file: its cases, then its cells, then the questions about those cells.
//!
//! The report's texts, tables and figures may refer to anything else in the file, so the files of
//! this folder read them last, against the rest of the [`Experiment`].

mod authorship;
mod automatic;
mod figure;
mod presentation;
mod slips;
mod table;
mod wording;

use std::iter;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use self::authorship::fingerprint;
use self::automatic::{add_learning_curves, automatic_figures};
pub use self::figure::FIGURE_KEYS;
use self::figure::read_figures;
use self::presentation::complete_presentation;
use self::slips::slips;
pub use self::table::{COLUMN_KEYS, TABLE_KEYS};
use super::document::{Fields, Node, TOP_KEYS};
use super::grid::{
    CaseReader, Context, Expansion, Filter, Tournament, UserMetrics, expand_cases, overriding,
};
use super::model::Experiment;
use super::overrides::Overrides;
use super::presentation::{Authorship, Presentation};
use super::question::{Breakdown, Claim, Precision, Tune, link_baselines, read_sprt};
use super::schema::Schema;
use crate::game::{Catalog, Definition};
use crate::input::{Files, Problem, Source};

const MAX_SEEDS: usize = 10_000;
/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

impl Experiment {
    /// Reads an experiment file and every file that it names. A game's own file stands for an
    /// experiment that diagnoses it.
    pub(crate) fn load(
        path: &Path,
        catalog: &Catalog,
        overrides: &Overrides,
    ) -> Result<Self, Problem> {
        Self::load_as(path, catalog, overrides, |game| &game.by_itself)
    }

    /// Like [`Self::load`], where `stand_in` gives the TOML that a game's own file stands for.
    pub(crate) fn load_as(
        path: &Path,
        catalog: &Catalog,
        overrides: &Overrides,
        stand_in: fn(&Definition) -> &str,
    ) -> Result<Self, Problem> {
        if path == Path::new(STANDARD_INPUT) {
            let source = Source::read_standard_input()?;
            let experiment = Self::read(&source, Path::new("stdin.toml"), catalog, overrides)?;
            return Ok(Self { piped: Some(source), ..experiment });
        }
        overrides.watch.add(path);
        // A game's file is read here first, so that a missing one is not blamed on a line that nobody wrote.
        let source = Source::read(path)?;
        if catalog.loader(path).is_none() {
            return Self::read(&source, path, catalog, overrides);
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let listing = catalog.open(&name, &files_beside(path, overrides), &[], &[])?;
        Self::of_game(path, stand_in(&listing.definition), catalog, overrides)
    }

    pub(crate) fn of_game(
        path: &Path,
        toml: &str,
        catalog: &Catalog,
        overrides: &Overrides,
    ) -> Result<Self, Problem> {
        let game = toml::Value::from(&*path.file_name().unwrap_or_default().to_string_lossy());
        let experiment = Self::parse(&format!("game = {game}\n{toml}"), path, catalog, overrides)?;
        Ok(Self { is_game_alone: true, ..experiment })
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

    fn read(
        source: &Arc<Source>,
        path: &Path,
        catalog: &Catalog,
        overrides: &Overrides,
    ) -> Result<Self, Problem> {
        let files = files_beside(path, overrides);
        files.record(&path.file_name().unwrap_or_default().to_string_lossy(), source);
        let root = Node::parse(source)?;
        let top =
            root.fields(&TOP_KEYS).map_err(|problem| hint_at_params(problem, &root, catalog))?;
        let seeds =
            read_seeds(&top).map(|seeds| overrides.seed.map_or(seeds, |seed| vec![seed]))?;
        let set = overrides.read()?;
        let written = Node::written(iter::once(&root).chain(&set));
        let mut mentions = Vec::new();
        iter::once(&root).chain(&set).for_each(|node| _ = node.add_mentions("", &mut mentions));
        let find_game = |game: &Node| {
            catalog
                .open(game.text()?.trim(), &files, &written, &mentions)
                .map_err(|problem| problem.at(&game.place))
        };
        let reader = CaseReader::new(&top, &find_game)?;
        let (tournament, cases) = match top.get("tournament") {
            Some(node) => {
                let (tournament, matches) = Tournament::read(node, &top, &reader.base()?)?;
                (Some(tournament), matches)
            }
            None => (None, reader.written()?),
        };
        let filter = top.optional("where", |node| Filter::read(node, &cases))?;
        let mut user_metrics =
            top.optional("metrics", |node| UserMetrics::read(node, &cases))?.unwrap_or_default();

        let context =
            Context { filter: filter.as_ref(), files: &files, set: &set, trials: overrides.trials };
        let Expansion { mut cells, axes, dropped, undefined, mut warnings } =
            expand_cases(&cases, &mut user_metrics, &context)?;
        let filter = filter.map(|filter| filter.finish(dropped, undefined, &mut warnings));
        let formulas = user_metrics.finish(&mut warnings)?;
        top.optional("baseline", |node| link_baselines(node, &mut cells, &axes))?;
        let assigned =
            cases.iter().filter_map(|case| overriding(&case.listing, &set).ok()).flatten();
        let set_paths = assigned.map(|assignment| assignment.node.key).unique().collect();
        let schema = Schema::new(&cells, axes.into_iter().flatten().unique().collect(), set_paths);

        let mut experiment = Self {
            path: path.to_owned(),
            is_game_alone: false,
            piped: None,
            figures: Vec::new(),
            tournament,
            seeds,
            keep_trials: top.optional("keep_trials", Node::flag)?.unwrap_or(true),
            filter,
            formulas,
            breakdowns: top
                .each("breakdowns", |node| Breakdown::read(node, &cells))?
                .into_iter()
                .flatten()
                .collect(),
            precision: top.optional("precision", |node| Precision::read(node, &cells))?,
            sprt: top.optional("sprt", |node| read_sprt(node, &top, &cells))?,
            claims: top.each("claims", |node| Claim::read(node, &cells))?,
            presentation: Presentation::read(&top, &cells)?,
            overrides: overrides.clone(),
            tune: top.optional("tune", |node| Tune::read(node, &cells))?,
            files,
            cells,
            schema,
            warnings: Vec::new(),
        };
        let as_written = || {
            let unset = Overrides { set: Vec::new(), ..overrides.clone() };
            Some(fingerprint(&Self::read(source, path, catalog, &unset).ok()?))
        };
        let authorship = Authorship::read(&top, &experiment, as_written, &mut warnings)?;
        complete_presentation(&top, &mut experiment, authorship)?;
        warnings.extend(slips(&top, &experiment));
        warnings.extend(experiment.files.warnings());
        experiment.warnings = warnings.into_iter().map(Problem::into_warning).collect();
        experiment.figures = top
            .optional("figures", |list| read_figures(list, &experiment))?
            .unwrap_or_else(|| automatic_figures(&experiment));
        add_learning_curves(&mut experiment);
        for figure in &mut experiment.figures {
            figure.look.title.take_if(|title| !experiment.presentation.authorship.stands(title));
        }
        Ok(experiment)
    }
}

fn files_beside(path: &Path, overrides: &Overrides) -> Files {
    let mut files =
        Files::new(path.parent().unwrap_or(path).to_owned(), overrides.programs.clone());
    files.watch = overrides.watch.clone();
    files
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
    let is_parameter =
        |key: &str| catalog.listings().unwrap_or_default().iter().any(|listing| listing.knows(key));
    match root.entries().unwrap_or_default().iter().find(|entry| !entry.is_one_of(&TOP_KEYS)) {
        Some(entry) if is_parameter(&entry.key) => {
            let problem = entry.key_place.problem(format!("unknown key `{}`", entry.key));
            problem.help("a game's parameters go below a `[params]` line")
        }
        _ => problem,
    }
}
