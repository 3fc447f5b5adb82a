//! Which of an author's texts still describe the setups that are run.

use std::collections::HashSet;

use crate::experiment::document::Node;

#[derive(Default)]
pub struct Authorship {
    /// The texts that were written for other setups.
    pub stale: HashSet<String>,
    /// The stale texts that the report leaves out, in words such as `headline and description`.
    pub left_out: Option<String>,
    /// The line that would tie the file's headline to its setups, if it is not tied yet.
    pub proposal: Option<String>,
}

impl Authorship {
    /// Whether one of the file's texts may go in the report.
    pub fn stands(&self, text: &str) -> bool {
        !self.stale.contains(text)
    }

    /// Whether the text at `node` may go in the report. A value that is not text passes, so that
    /// its own reader can refuse it.
    pub fn allows(&self, node: &Node) -> bool {
        node.text().map_or(true, |text| self.stands(text))
    }
}
