//! The commands that look after an output folder: `playlab clean` and `playlab verify`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use crate::game::Catalog;
use crate::input::Watch;
use crate::store;
use crate::terminal::inputs::{Inputs, Out, Outside, Threads, files_in};
use crate::terminal::output::{NotesOnly, say};
use crate::terminal::progress::Bar;

/// Remove cached work, trained players and shards, keeping every output
#[derive(clap::Args)]
pub struct Clean {
    /// Only these experiments, by file, folder or name [default: all]
    #[arg(value_name = "EXPERIMENT")]
    experiments: Vec<PathBuf>,
    #[command(flatten)]
    out: Out,
}

impl Clean {
    pub fn run(&self) -> anyhow::Result<()> {
        let names: Vec<String> = self.experiments.iter().flat_map(|path| names_of(path)).collect();
        let freed = store::clean(&self.out.folder, &names, &NotesOnly)
            .with_context(|| format!("cannot clean `{}`", self.out.folder.display()))?;
        say(&format!("freed {}", indicatif::HumanBytes(freed)));
        Ok(())
    }
}

/// The names of the experiments that an argument may mean. The list is never empty, since an empty
/// list would clean every experiment.
fn names_of(argument: &Path) -> Vec<String> {
    let name = |path: &Path| {
        let is_file = path.is_file()
            || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let name = if is_file { path.file_stem() } else { path.file_name() };
        name.unwrap_or_default().to_string_lossy().into_owned()
    };
    let mut names = vec![name(argument)];
    if argument.is_dir() {
        names.extend(files_in(argument).unwrap_or_default().iter().map(|file| name(file)));
    }
    names
}

/// Recompute experiments and compare them with their stored tables, changing nothing
#[derive(clap::Args)]
pub struct Verify {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    out: Out,
    #[command(flatten)]
    threads: Threads,
}

impl Verify {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        self.threads.start()?;
        let mut failed = Vec::new();
        for mut experiment in self.inputs.load(catalog, Outside::Skipped, &Watch::default())? {
            let bar = Bar::new(&experiment);
            let name = experiment.name();
            let differences = store::verify(&mut experiment, &self.out.folder, &bar)?;
            drop(bar);
            differences.iter().for_each(|difference| say(&format!("{name}: {difference}")));
            if differences.is_empty() {
                say(&format!("{name}: verified"));
            } else {
                failed.push(name);
            }
        }
        if !failed.is_empty() {
            bail!("not verified: {}", failed.join(", "));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_argument_means_only_the_experiments_that_it_names() {
        let root = tempfile::tempdir().unwrap();
        let names = |path: &str| names_of(&root.path().join(path));
        fs::create_dir(root.path().join("long")).unwrap();
        assert_eq!(names("long"), ["long"]);
        for file in ["long/a.toml", "long/b.TOML", "long/c.txt"] {
            fs::write(root.path().join(file), "").unwrap();
        }
        assert_eq!(names("long"), ["long", "a", "b"]);
        assert_eq!(names("long/c.txt"), ["c"]);
        assert_eq!(names("gone.TOML"), ["gone"]);
        assert_eq!(names("v1.2"), ["v1.2"]);
    }
}
