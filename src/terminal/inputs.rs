//! The arguments that the commands share.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::output::{all_or_problems, show};
use crate::experiment::{Experiment, Overrides};
use crate::game::Catalog;
use crate::input::{Problem, Programs, Watch};
use crate::store;

pub const MAX_THREADS: i64 = 4096;

#[derive(clap::Args)]
pub struct Changes {
    /// Play this many trials in every sampled cell
    #[arg(long, value_name = "N", value_parser = whole)]
    trials: Option<u64>,
    /// Set a parameter in every cell, as in policy.centre=0.5
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// Say what a gtp player's engine runs, as in 'rhino=gtp-rhino --level=3'
    #[arg(long, value_name = "NAME=COMMAND")]
    engine: Vec<String>,
}

/// [`Changes`], with the further options of the commands that write or check a folder of outputs.
#[derive(clap::Args)]
pub struct RunChanges {
    #[command(flatten)]
    changes: Changes,
    /// Use this one seed
    #[arg(long, value_name = "S", value_parser = whole)]
    seed: Option<u64>,
    /// Call the folder of outputs this [default: the file's name]
    #[arg(long)]
    name: Option<String>,
}

impl RunChanges {
    pub fn load(
        &self,
        path: &Path,
        catalog: &Catalog,
        outside: Outside,
        watch: &Watch,
    ) -> Result<Experiment, Problem> {
        self.name.as_deref().map(store::check_name).transpose()?;
        self.changes.load_with(outside, |overrides| {
            let (seed, name, watch) = (self.seed, self.name.clone(), watch.clone());
            Experiment::load(path, catalog, &Overrides { seed, name, watch, ..overrides.clone() })
        })
    }
}

/// Whether a command plays the games of outside engines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outside {
    Played,
    Skipped,
}

impl Changes {
    pub fn load(
        &self,
        path: &Path,
        catalog: &Catalog,
        outside: Outside,
    ) -> Result<Experiment, Problem> {
        self.load_with(outside, |overrides| Experiment::load(path, catalog, overrides))
    }

    pub fn load_with(
        &self,
        outside: Outside,
        load: impl FnOnce(&Overrides) -> Result<Experiment, Problem>,
    ) -> Result<Experiment, Problem> {
        let programs = match outside {
            Outside::Played => Programs { commands: self.engine.clone(), are_skipped: false },
            Outside::Skipped => Programs { commands: Vec::new(), are_skipped: true },
        };
        let overrides = Overrides {
            trials: self.trials,
            set: self.set.clone(),
            programs,
            ..Overrides::default()
        };
        let experiment = load(&overrides)?;
        experiment.warnings().iter().for_each(show);
        Ok(experiment)
    }
}

#[derive(clap::Args)]
pub struct Inputs {
    /// Experiment files, folders of them, or scripts; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    changes: RunChanges,
}

impl Inputs {
    pub fn has_engines(&self) -> bool {
        !self.changes.changes.engine.is_empty()
    }

    /// Reads every file before any is run, and reports a problem for each faulty file.
    pub fn load(
        &self,
        catalog: &Catalog,
        outside: Outside,
        watch: &Watch,
    ) -> Result<Vec<Experiment>, Problem> {
        let files = self.files()?;
        match &self.changes.name {
            Some(_) if files.len() > 1 => {
                return Err(Problem::new(format!(
                    "`--name` names one experiment, and there are {}",
                    files.len()
                ))
                .help("run them one at a time"));
            }
            Some(_) => {}
            None => check_names(&files)?,
        }
        all_or_problems(files.iter().map(|file| self.changes.load(file, catalog, outside, watch)))
    }

    pub fn files(&self) -> Result<Vec<PathBuf>, Problem> {
        let files: Vec<PathBuf> =
            self.paths.iter().map(|path| files_in(path)).flatten_ok().try_collect()?;
        Ok(files
            .into_iter()
            .unique_by(|file| file.canonicalize().unwrap_or_else(|_| file.clone()))
            .collect())
    }
}

/// A file itself, or the experiment files in a folder.
pub fn files_in(path: &Path) -> Result<Vec<PathBuf>, Problem> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path)
        .and_then(|entries| entries.map_ok(|entry| entry.path()).collect::<Result<Vec<_>, _>>());
    let entries = entries
        .map_err(|error| Problem::new(format!("cannot read `{}`: {error}", path.display())))?;
    let is_experiment = |file: &PathBuf| {
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
            && !is_hidden(file)
            && !file.is_dir()
    };
    let files = entries.into_iter().filter(is_experiment).sorted().collect_vec();
    if files.is_empty() {
        return Err(Problem::new(format!("there is no .toml file in `{}`", path.display()))
            .help("`playlab new shanghai > mine.toml` makes one"));
    }
    Ok(files)
}

pub fn is_hidden(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Refuses two files with the same stem, which would share a folder of outputs. Letter case is
/// ignored, as some file systems ignore it.
fn check_names(files: &[PathBuf]) -> Result<(), Problem> {
    let mut stems = HashMap::new();
    for file in files {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        store::check_name(&stem)?;
        if let Some(other) = stems.insert(stem.to_lowercase(), file) {
            let problem = Problem::new(format!(
                "`{}` and `{}` would write to the same folder",
                other.display(),
                file.display()
            ));
            return Err(problem.help("rename one, or run them with different `--out` folders"));
        }
    }
    Ok(())
}

#[derive(clap::Args)]
pub struct Out {
    /// Each experiment's outputs are in a folder of its name in here
    #[arg(long = "out", value_name = "DIR", default_value = "outputs")]
    pub folder: PathBuf,
}

/// [`Out`], for the commands that use only the trained players there.
#[derive(clap::Args)]
pub struct PlayersOut {
    /// Trained players are kept in the cache of this folder of outputs
    #[arg(long = "out", value_name = "DIR", default_value = "outputs")]
    pub folder: PathBuf,
}

#[derive(clap::Args)]
pub struct Threads {
    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

impl Threads {
    pub fn start(&self) -> anyhow::Result<()> {
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0).into())
            .build_global()?)
    }
}

/// A whole number as an experiment file would have it: `100000`, `100_000` or `1e5`.
pub fn whole(text: &str) -> Result<u64, String> {
    let digits = text.replace('_', "");
    match (digits.parse::<u64>(), digits.parse::<f64>()) {
        (Ok(whole), _) => Ok(whole),
        (_, Ok(number)) if number.fract() == 0.0 && (0.0..=1e15).contains(&number) => {
            Ok(number as u64)
        }
        _ => Err("write a whole number, such as 100000 or 1e5".to_owned()),
    }
}
