//! The ways in which an experiment's cells differ. Tables and figures are laid out along them.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;

use crate::experiment::grid::Cell;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Factor {
    Case,
    Method,
    /// One parameter, or several that move together.
    Parameters(Vec<Arc<str>>),
}

impl Factor {
    /// The path of a table's `kind`, if the factor is that table's settings.
    pub fn kind(&self) -> Option<&Arc<str>> {
        let Self::Parameters(paths) = self else { return None };
        let kind = paths.iter().find(|path| path.ends_with(".kind"))?;
        paths.iter().all(|path| path.starts_with(kind.trim_end_matches("kind"))).then_some(kind)
    }

    pub fn name(&self) -> String {
        match self {
            Self::Case => "case".to_owned(),
            Self::Method => "method".to_owned(),
            Self::Parameters(paths) => joint_name(paths),
        }
    }

    /// The cell's level of this factor, if the factor applies to the cell.
    pub fn level(&self, cell: &Cell) -> Option<String> {
        let paths = match self {
            Self::Case => return cell.label.as_deref().map(str::to_owned),
            Self::Method => return Some(cell.method.name().to_owned()),
            Self::Parameters(paths) => paths,
        };
        if paths.len() > 1 && paths.iter().any(|path| path.ends_with(".kind")) {
            return kind_and_changes(paths, cell);
        }
        let values = || paths.iter().map(|path| cell.value(path));
        values().flatten().next()?;
        Some(values().map(|value| value.map_or("–".to_owned(), ToString::to_string)).join(", "))
    }

    /// The level as a number, if it is a single number and its order means something.
    pub fn number(&self, cell: &Cell) -> Option<f64> {
        let Self::Parameters(paths) = self else { return None };
        if cell.listing.parameter(&paths[0])?.field.nominal {
            return None;
        }
        let common = paths.iter().map(|path| cell.value(path)).all_equal_value().ok()?;
        common?.number()
    }

    /// The levels among `cells`, in order of first appearance.
    pub fn levels<'a>(&self, cells: impl IntoIterator<Item = &'a Cell>) -> IndexSet<String> {
        cells.into_iter().filter_map(|cell| self.level(cell)).collect()
    }

    pub fn varies<'a>(&self, cells: impl IntoIterator<Item = &'a Cell>) -> bool {
        !cells.into_iter().map(|cell| self.level(cell)).all_equal()
    }

    /// The level with as much of the factor's name as it needs to stand alone, in a file's words.
    fn phrase(&self, cell: &Cell) -> Option<String> {
        let level = self.level(cell)?;
        let bracketed = |text: String| {
            if text.contains(", ") && !text.starts_with('[') { format!("({text})") } else { text }
        };
        Some(match self {
            Self::Parameters(_) => format!("{} = {}", bracketed(self.name()), bracketed(level)),
            Self::Case | Self::Method => level,
        })
    }

    /// Whether showing this factor leaves no need to show `other`.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Parameters(ours), Self::Parameters(theirs)) => {
                ours.iter().any(|path| theirs.contains(path))
            }
            _ => self == other,
        }
    }
}

/// A table's name if the paths hold its `kind`, and otherwise the paths without a table they share.
fn joint_name(paths: &[Arc<str>]) -> String {
    let is_shared = |table: &str| paths.iter().all(|path| path.starts_with(table));
    if let Some(table) = paths.iter().find_map(|path| path.strip_suffix(".kind"))
        && is_shared(table)
    {
        return table.to_owned();
    }
    let table = paths[0].rfind('.').map_or("", |dot| &paths[0][..=dot]);
    let dropped = if paths.len() > 1 && is_shared(table) { table.len() } else { 0 };
    paths.iter().map(|path| &path[dropped..]).join(", ")
}

/// A table's `kind` with the values that are not its defaults.
fn kind_and_changes(paths: &[Arc<str>], cell: &Cell) -> Option<String> {
    let phrase = |path: &Arc<str>| {
        let value = cell.value(path)?;
        match path.rsplit('.').next()? {
            "kind" => Some(value.to_string()),
            _ if cell.has_default(path) => None,
            name => Some(format!("{name} {value}")),
        }
    };
    Some(paths.iter().filter_map(phrase).join(", ")).filter(|text| !text.is_empty())
}

/// What tells a cell from the others along `factors`, such as `a case, size = 5`.
pub fn describe<'a>(cell: &Cell, factors: impl IntoIterator<Item = &'a Factor>) -> String {
    factors.into_iter().filter_map(|factor| factor.phrase(cell)).join(", ")
}
