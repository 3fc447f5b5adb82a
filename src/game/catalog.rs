//! The games that a program knows.

use std::sync::Arc;

use super::{Game, Listing};
use crate::input::{Problem, choose_from};

/// The columns that the output tables have whatever the game.
pub const FIXED_COLUMNS: [&str; 18] = [
    "cell",
    "label",
    "game",
    "method",
    "status",
    "seed",
    "trial",
    "trials",
    "metric",
    "n",
    "estimate",
    "se",
    "ci_low",
    "ci_high",
    "exact",
    "by",
    "baseline_cell",
    "reproducible",
];

/// The games that experiment files may name.
#[derive(Clone, Default)]
pub struct Catalog {
    listings: Vec<Arc<Listing>>,
}

impl Catalog {
    /// Adds a game.
    ///
    /// # Panics
    /// If its name is taken, or it names a parameter or a metric like a fixed output column.
    #[must_use]
    pub fn with(mut self, game: impl Game + 'static) -> Self {
        let outline = game.outline();
        let paths: Vec<Arc<str>> =
            outline.parameters.iter().map(|parameter| parameter.path().into()).collect();
        assert!(self.find(outline.name).is_err(), "two games are named `{}`", outline.name);
        let metrics = outline.metrics.iter().map(|metric| &*metric.name);
        for name in paths.iter().map(|path| &**path).chain(metrics) {
            assert!(!FIXED_COLUMNS.contains(&name), "`{name}` is the name of a fixed column");
        }
        self.listings.push(Arc::new(Listing { game: Arc::new(game), outline, paths }));
        self
    }

    pub(crate) fn map(&self, change: impl Fn(&Arc<Listing>) -> Arc<Listing>) -> Self {
        Self { listings: self.listings.iter().map(change).collect() }
    }

    pub(crate) fn listings(&self) -> &[Arc<Listing>] {
        &self.listings
    }

    pub(crate) fn find(&self, name: &str) -> Result<&Arc<Listing>, Problem> {
        let found =
            self.listings.iter().find(|listing| listing.outline.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let names: Vec<&str> =
                self.listings.iter().map(|listing| listing.outline.name).collect();
            Problem::new(format!("unknown game `{name}`")).help(choose_from(name, &names))
        })
    }
}
