//! One cell's parameters: defaults, then `[params]`, the case, the grid and the command line.

use super::assignment::Assignment;
use crate::game::{Declaration, Listing, Method, Setting, Value};
use crate::input::{Problem, list};

/// The assignment that holds for each parameter so far.
#[derive(Clone)]
pub struct Layers<'a> {
    listing: &'a Listing,
    winners: Vec<Option<&'a Assignment>>,
}

impl<'a> Layers<'a> {
    pub fn new(listing: &'a Listing) -> Self {
        Self { listing, winners: vec![None; listing.paths.len()] }
    }

    /// Lays assignments over what is there. A table of another `kind` replaces the one beneath.
    pub fn lay(&mut self, layer: impl Iterator<Item = &'a Assignment> + Clone) {
        for assignment in layer.clone() {
            let parameter = self.parameter(assignment.parameter);
            if parameter.is_kind()
                && self.value(assignment.parameter).as_ref() != Some(&assignment.value)
            {
                self.clear_table(assignment.parameter);
            }
        }
        for assignment in layer {
            self.winners[assignment.parameter] = Some(assignment);
        }
    }

    /// Keys written without a `kind` that the default kind lacks were meant for another, and stay.
    fn clear_table(&mut self, kind: usize) {
        let table = self.parameter(kind).table;
        let stale: Vec<usize> = (0..self.winners.len())
            .filter(|&index| {
                self.parameter(index).table == table
                    && (self.winners[kind].is_some() || self.suits_kind(index))
            })
            .collect();
        stale.into_iter().for_each(|index| self.winners[index] = None);
    }

    /// Withdraws those of `layer` that the cell's kinds lack.
    pub fn keep_suitable(&mut self, layer: &[Assignment]) {
        for assignment in layer {
            if !self.suits_kind(assignment.parameter) {
                self.winners[assignment.parameter] = None;
            }
        }
    }

    /// Whether `assignment` is the one that holds.
    pub fn holds(&self, assignment: &Assignment) -> bool {
        self.winners[assignment.parameter].is_some_and(|winner| std::ptr::eq(winner, assignment))
    }

    /// The value of a parameter, if it has one and the cell's kinds have the parameter.
    pub fn value(&self, index: usize) -> Option<Value> {
        let parameter = self.parameter(index);
        if !self.suits_kind(index) || self.replacement(index).is_some() {
            return None;
        }
        if let Some(winner) = self.winners[index] {
            return Some(winner.value.clone());
        }
        // The `kind` itself has no presets, which ends the recursion.
        let kind = if parameter.presets.is_empty() { None } else { self.kind_of(parameter) };
        parameter.default(kind.as_ref())
    }

    /// The same, unless `method` ignores the parameter.
    pub fn heeded(&self, index: usize, method: Method) -> Option<Value> {
        self.value(index).filter(|_| self.parameter(index).affects(method))
    }

    pub fn values(&self, method: Method) -> Vec<Option<Value>> {
        (0..self.winners.len()).map(|index| self.heeded(index, method)).collect()
    }

    /// Checks every value that holds, and gives those that `method` heeds.
    pub fn settings(&self, method: Method) -> Result<Vec<Option<Setting>>, Problem> {
        for winner in self.winners.iter().flatten() {
            winner.check_range(self.parameter(winner.parameter))?;
            if !self.suits_kind(winner.parameter) {
                return Err(self.foreign_key(winner));
            }
            if let Some(other) = self.replacement(winner.parameter) {
                let problem = winner.node.key_place.problem(format!(
                    "`{}` and `{}` cannot both be set",
                    winner.node.key, other.node.key
                ));
                return Err(problem.help(format!(
                    "the other is at {}; keep one of the two",
                    other.node.key_place
                )));
            }
        }
        let setting = |index: usize| {
            let value = self.heeded(index, method)?;
            Some(Setting {
                value,
                place: self.winners[index].map(|winner| winner.node.place.clone()),
            })
        };
        Ok((0..self.winners.len()).map(setting).collect())
    }

    fn foreign_key(&self, assignment: &Assignment) -> Problem {
        let parameter = self.parameter(assignment.parameter);
        let (table, name) = (parameter.table.unwrap_or_default(), parameter.name);
        let kind = self.kind_of(parameter).map_or_else(String::new, |kind| kind.to_string());
        let kinds = list(parameter.kinds);
        let message = format!("`{table}` has no `{name}` when its kind is `{kind}`");
        assignment
            .node
            .key_place
            .problem(message)
            .help(format!("`{name}` is for the kind {kinds}; remove it, or set `{table}.kind`"))
            .help("to vary it in only some cases, move it to the `grid` of those cases")
    }

    /// The assignment that takes a parameter's place, if there is one.
    fn replacement(&self, index: usize) -> Option<&'a Assignment> {
        self.winners[self.listing.position(self.parameter(index).unless?)?]
    }

    fn suits_kind(&self, index: usize) -> bool {
        let parameter = self.parameter(index);
        parameter.kinds.is_empty()
            || self
                .kind_of(parameter)
                .is_some_and(|kind| parameter.kinds.iter().any(|&name| Some(name) == kind.text()))
    }

    fn kind_of(&self, parameter: &Declaration) -> Option<Value> {
        let mut parameters = self.listing.outline.parameters.iter();
        self.value(parameters.position(|other| other.is_kind() && other.table == parameter.table)?)
    }

    fn parameter(&self, index: usize) -> &'a Declaration {
        &self.listing.outline.parameters[index]
    }
}
