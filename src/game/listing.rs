//! One game of a catalog, and its parameters by path.

use std::sync::Arc;

use super::{Declaration, Domain, Game, Outline};

/// The largest size of a constant that a user makes up.
const MAX_CONSTANT: f64 = 1e15;

/// A game with its outline at hand.
#[derive(Clone)]
pub struct Listing {
    pub game: Arc<dyn Game>,
    pub outline: Outline,
    /// The parameters' paths, in the outline's order.
    pub paths: Vec<Arc<str>>,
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
        let mut extended = self.clone();
        let Some(Constants { formula, reserved }) = self.outline.constants else { return extended };
        let is_free = |name: &String| {
            !reserved.contains(&name.as_str())
                && self.position(&format!("{}.{name}", formula.table.unwrap_or_default())).is_none()
        };
        for name in names.filter(is_free) {
            let domain = Domain::Number { min: -MAX_CONSTANT, max: MAX_CONSTANT, default: None };
            // Declarations are static, and an experiment has only a few of these short names.
            let constant = Declaration {
                name: name.leak(),
                domain,
                help: "a constant of the formula",
                ..formula
            };
            extended.paths.push(constant.path().into());
            extended.outline.parameters.push(constant);
        }
        extended
    }

    /// The position of the parameter that `path` names, in any letter case or spelling.
    pub fn position(&self, path: &str) -> Option<usize> {
        self.outline.parameters.iter().position(|parameter| parameter.answers_to(path))
    }

    pub fn parameter(&self, path: &str) -> Option<&Declaration> {
        self.position(path).map(|position| &self.outline.parameters[position])
    }

    /// Whether `key` names a parameter or a table of them.
    pub fn knows(&self, key: &str) -> bool {
        self.position(key).is_some() || self.has_table(key)
    }

    /// Whether `name` is a table of parameters, such as `policy`.
    pub fn has_table(&self, name: &str) -> bool {
        self.outline
            .parameters
            .iter()
            .any(|parameter| parameter.table.is_some_and(|table| table.eq_ignore_ascii_case(name)))
    }
}
