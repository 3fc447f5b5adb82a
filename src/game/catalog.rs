//! The games that a program knows.

use std::sync::Arc;

use super::{Declaration, Domain, Game, Outline};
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

/// A game with its outline at hand.
pub struct Listing {
    pub game: Arc<dyn Game>,
    pub outline: Outline,
    /// The parameters' paths, in the outline's order.
    pub paths: Vec<Arc<str>>,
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

/// A formula whose table may hold numbers under names of the user's own.
#[derive(Clone, Copy, Debug)]
pub struct Constants {
    pub formula: Declaration,
    /// Names that the formula has besides those of its table's parameters.
    pub reserved: &'static [&'static str],
}

impl Listing {
    /// The same game with a parameter for each of these constants, unless the name is taken.
    pub fn with_constants(&self, names: impl Iterator<Item = String>) -> Self {
        let (mut outline, mut paths) = (self.outline.clone(), self.paths.clone());
        let Some(Constants { formula, reserved }) = outline.constants else {
            return Self { game: self.game.clone(), outline, paths };
        };
        let is_free = |name: &String| {
            !reserved.contains(&name.as_str())
                && self.position(&format!("{}.{name}", formula.table.unwrap_or_default())).is_none()
        };
        for name in names.filter(is_free) {
            let domain = Domain::Number { min: -1e15, max: 1e15, default: None };
            // Declarations are static, and an experiment has only a few of these short names.
            let constant = Declaration {
                name: name.leak(),
                domain,
                help: "a constant of the formula",
                ..formula
            };
            paths.push(constant.path().into());
            outline.parameters.push(constant);
        }
        Self { game: self.game.clone(), outline, paths }
    }

    /// The position of the parameter that `path` names, in any letter case or spelling.
    pub fn position(&self, path: &str) -> Option<usize> {
        self.outline.parameters.iter().position(|parameter| parameter.answers_to(path))
    }

    pub fn parameter(&self, path: &str) -> Option<&Declaration> {
        self.position(path).map(|position| &self.outline.parameters[position])
    }

    /// Whether `name` is a table of parameters, such as `policy`.
    pub fn has_table(&self, name: &str) -> bool {
        self.outline
            .parameters
            .iter()
            .any(|parameter| parameter.table.is_some_and(|table| table.eq_ignore_ascii_case(name)))
    }
}
