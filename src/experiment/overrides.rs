//! What the command line changes in an experiment file.

use super::document::Node;
use super::grid::MAX_TRIALS;
use crate::input::{Problem, Programs, Watch};

/// Changes that win over an experiment file.
///
/// ```
/// use playlab::{Experiment, Overrides, Results, catalog};
///
/// let mut overrides = Overrides::default();
/// overrides.trials = Some(10);
/// overrides.set.push("length=1".to_owned());
///
/// let text = "game = 'memory'\nparams.length = 50";
/// let mut experiment = Experiment::parse(text, "e.toml".as_ref(), &catalog(), &overrides)?;
/// assert_eq!(Results::compute(&mut experiment)?.estimate(0, "longest_run").unwrap().value, 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Overrides {
    /// The number of trials in every sampled cell.
    pub trials: Option<u64>,
    /// Parameters, each written `PATH=VALUE`. An axis that is set has one value.
    pub set: Vec<String>,
    /// The one seed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) seed: Option<u64>,
    /// The name of the folder of outputs.
    #[serde(skip)]
    pub(crate) name: Option<String>,
    /// Records every file that is read, for `--watch`.
    #[serde(skip)]
    pub(crate) watch: Watch,
    /// The command for each outside program that the file names.
    #[serde(skip)]
    pub(crate) programs: Programs,
}

impl Overrides {
    pub(super) fn read(&self) -> Result<Vec<Node>, Problem> {
        if self.trials.is_some_and(|trials| !(1..=MAX_TRIALS).contains(&trials)) {
            return Err(Problem::new("`--trials` is out of range")
                .help(format!("give a whole number from 1 to {MAX_TRIALS}")));
        }
        if self.seed.is_some_and(|seed| i64::try_from(seed).is_err()) {
            return Err(Problem::new("`--seed` is out of range")
                .help(format!("give a whole number from 0 to {}", i64::MAX)));
        }
        self.set.iter().map(|setting| Node::parse_setting(setting)).collect()
    }

    /// The same changes as arguments for a shell.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let trials =
            self.trials.iter().flat_map(|trials| ["--trials".to_owned(), trials.to_string()]);
        let seed = self.seed.iter().flat_map(|seed| ["--seed".to_owned(), seed.to_string()]);
        trials
            .chain(seed)
            .chain(self.set.iter().flat_map(|setting| ["--set".to_owned(), setting.clone()]))
            .collect()
    }
}
