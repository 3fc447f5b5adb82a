//! What the command line changes in an experiment.

use super::MAX_TRIALS;
use super::assignment::{Assignment, assign, assign_all};
use super::case::Case;
use super::document::Node;
use crate::game::{Engines, Listing};
use crate::input::Problem;

/// Changes that win over an experiment file.
///
/// ```
/// let mut overrides = playlab::Overrides::default();
/// overrides.trials = Some(500);
/// overrides.set.push("policy.centre=0.5".to_owned());
/// ```
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Overrides {
    /// The number of trials in every sampled cell.
    pub trials: Option<u64>,
    /// Parameters, each written like `policy.centre=0.5`. An axis that is set has one value.
    pub set: Vec<String>,
    /// What each `engine` that the file names runs.
    #[serde(skip)]
    pub(crate) engines: Engines,
}

impl Overrides {
    /// Says what runs for a player with `engine = "name"`. The command is split into words as a
    /// shell would, and run without one.
    pub fn add_engine(&mut self, name: &str, command: &str) {
        self.engines.add(name, command);
    }

    pub(super) fn read(&self) -> Result<Vec<Node>, Problem> {
        if self.trials.is_some_and(|trials| !(1..=MAX_TRIALS).contains(&trials)) {
            return Err(Problem::new("`--trials` is out of range")
                .help(format!("give a whole number from 1 to {MAX_TRIALS}")));
        }
        self.set.iter().map(|setting| Node::parse_setting(setting)).collect()
    }

    /// The same changes as arguments for a shell.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let trials =
            self.trials.iter().flat_map(|trials| ["--trials".to_owned(), trials.to_string()]);
        trials
            .chain(self.set.iter().flat_map(|setting| ["--set".to_owned(), setting.clone()]))
            .collect()
    }
}

/// Each setting must suit the game of some case.
pub fn check(settings: &[Node], cases: &[Case]) -> Result<(), Problem> {
    for node in settings {
        if !cases.iter().any(|case| case.listing.knows(&node.key)) {
            assign(&cases[0].listing, &node.key, node, &mut Vec::new())?;
        }
    }
    Ok(())
}

/// What the settings assign in one game, which passes over those meant for another.
pub fn assignments(listing: &Listing, settings: &[Node]) -> Result<Vec<Assignment>, Problem> {
    assign_all(listing, settings.iter().filter(|node| listing.knows(&node.key)))
}
