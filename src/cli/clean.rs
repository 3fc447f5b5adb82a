//! `playlab clean`

use std::path::PathBuf;

use anyhow::Context;

use super::inputs::Out;
use super::output::say;
use super::progress::Notes;
use crate::store;

/// Remove cached work and shards, keeping every output
#[derive(clap::Args)]
pub struct Clean {
    /// Only these experiments, by file or by name [default: all]
    #[arg(value_name = "EXPERIMENT")]
    experiments: Vec<PathBuf>,
    #[command(flatten)]
    out: Out,
}

impl Clean {
    pub fn run(&self) -> anyhow::Result<()> {
        let name = |path: &PathBuf| {
            path.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .trim_end_matches(".toml")
                .to_owned()
        };
        let names: Vec<String> =
            self.experiments.iter().filter(|path| !path.is_dir()).map(name).collect();
        let freed = store::clean(&self.out.folder, &names, &Notes)
            .with_context(|| format!("cannot clean `{}`", self.out.folder.display()))?;
        say(&format!("freed {}", indicatif::HumanBytes(freed)));
        Ok(())
    }
}
