//! Reads a file from the top: its cases, then its cells, then all that speaks of cells.

use std::iter;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::case::read_cases;
use super::document::Node;
use super::expand::{Context, Expansion, expand};
use super::filter::Filter;
use super::measures::Binder;
use super::read::Fields;
use super::{
    Breakdown, Claim, Experiment, Overrides, Precision, Presentation, Schema, TOP_KEYS, Tournament,
    Tune, baseline, constants, figure, overrides, slips,
};
use crate::game::Catalog;
use crate::input::{Files, Problem, Source};

const MAX_SEEDS: usize = 10_000;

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
        let seeds = read_seeds(&top)?;
        let set = overrides.read()?;
        let catalog = constants::declare(catalog, iter::once(&root).chain(&set));

        let tournament = top.optional("tournament", |node| Tournament::read(node, &top))?;
        let written = match &tournament {
            Some(tournament) => &tournament.cases,
            None => top.list("cases"),
        };
        let cases = read_cases(&top, written, &catalog)?;
        let filter = top.optional("where", |node| Filter::read(node, &cases))?;
        let mut binder =
            top.optional("metrics", |node| Binder::read(node, &cases))?.unwrap_or_default();
        overrides::check(&set, &cases)?;

        let context = Context { filter: filter.as_ref(), files: &files, set: &set, overrides };
        let Expansion { mut cells, axes, dropped, undefined, mut warnings } =
            expand(&cases, &mut binder, &context)?;
        let filter = filter.map(|filter| filter.finish(dropped, undefined, &mut warnings));
        let formulas = binder.finish()?;
        top.optional("baseline", |node| baseline::link(node, &mut cells, &axes))?;
        let schema = Schema::new(&cells, axes.into_iter().flatten().unique().collect());

        let mut experiment = Self {
            path: path.to_owned(),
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
            claims: top.each("claims", |node| Claim::read(node, &cells))?,
            presentation: Presentation::read(&top, &cells)?,
            overrides: overrides.clone(),
            tune: top.optional("tune", |node| Tune::read(node, &cells))?,
            files,
            cells,
            schema,
            warnings: Vec::new(),
        };
        warnings.extend(slips::find(&top, &experiment));
        experiment.warnings = warnings.into_iter().map(Problem::into_warning).collect();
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
    let is_parameter = |key: &str| catalog.listings().iter().any(|listing| listing.knows(key));
    match root.entries().unwrap_or_default().iter().find(|entry| !entry.is_one_of(&TOP_KEYS)) {
        Some(entry) if is_parameter(&entry.key) => {
            let problem = entry.key_place.problem(format!("unknown key `{}`", entry.key));
            problem.help("a game's parameters go below a `[params]` line")
        }
        _ => problem,
    }
}
