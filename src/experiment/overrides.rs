//! What the command line changes in an experiment.

use super::MAX_TRIALS;
use super::assignment::{Assignment, assign};
use super::case::Case;
use super::document::Node;
use crate::game::{Engines, Listing};
use crate::input::Problem;

/// Changes that win over an experiment file.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Overrides {
    /// The number of trials in every sampled cell.
    pub trials: Option<u64>,
    /// Parameters, each written like `policy.centre=0.5`. An axis that is set has one value.
    pub set: Vec<String>,
    /// What each `engine` that the file names runs.
    #[serde(skip)]
    pub engines: Engines,
}

impl Overrides {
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
    let mut strays =
        settings.iter().filter(|node| !cases.iter().any(|case| knows(&case.listing, node)));
    strays.try_for_each(|node| assign(&cases[0].listing, &node.key, node, &mut Vec::new()))
}

/// What the settings assign in one game, which passes over those meant for another.
pub fn assignments(listing: &Listing, settings: &[Node]) -> Result<Vec<Assignment>, Problem> {
    super::assignment::assign_all(listing, settings.iter().filter(|node| knows(listing, node)))
}

fn knows(listing: &Listing, node: &Node) -> bool {
    listing.position(&node.key).is_some() || listing.has_table(&node.key)
}
