//! One cell's parameters: defaults, then `[params]`, the case, the grid and the command line.

use super::assignment::Assignment;
use crate::game::{Field, Listed, Listing, Method, Setting, Value};
use crate::input::{Problem, list};

/// The assignment that holds for each parameter so far.
#[derive(Clone)]
pub struct Layers<'a> {
    listing: &'a Listing,
    winners: Vec<Option<&'a Assignment>>,
}

impl<'a> Layers<'a> {
    pub fn new(listing: &'a Listing) -> Self {
        Self { listing, winners: vec![None; listing.parameters.len()] }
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

    /// Forgets a table's assignments when its `kind` changes. If no `kind` was written, keys that
    /// the default kind lacks were meant for the new kind, and stay.
    fn clear_table(&mut self, kind: usize) {
        let table = &self.parameter(kind).table;
        let stale: Vec<usize> = (0..self.winners.len())
            .filter(|&index| {
                self.parameter(index).table == *table
                    && !self.parameter(index).field.per_seat
                    && (self.winners[kind].is_some() || self.suits_kind(index))
            })
            .collect();
        stale.into_iter().for_each(|index| self.winners[index] = None);
    }

    /// Withdraws each assignment of `layer` to a parameter that the cell's kinds lack.
    pub fn keep_suitable(&mut self, layer: &[Assignment]) {
        for assignment in layer {
            if !self.suits_kind(assignment.parameter) {
                self.winners[assignment.parameter] = None;
            }
        }
    }

    /// Whether no later layer has replaced `assignment`.
    pub fn holds(&self, assignment: &Assignment) -> bool {
        self.winners[assignment.parameter].is_some_and(|winner| std::ptr::eq(winner, assignment))
    }

    /// The value of a parameter, if it has one and the cell's kinds have the parameter.
    pub fn value(&self, index: usize) -> Option<Value> {
        let field = self.field(index).filter(|_| self.replacement(index).is_none())?;
        self.winners[index].map(|winner| &winner.value).or_else(|| self.default(field)).cloned()
    }

    /// A card's stat takes its default from whichever file is the cell's list.
    fn default(&self, field: &'a Field) -> Option<&'a Value> {
        let Some(stat) = &field.stat else { return field.default.as_ref() };
        let file = self.winners[self.listing.position(&stat.list)?];
        stat.printed(file.and_then(|file| file.value.text()))
    }

    /// The value of a parameter, unless `method` ignores the parameter.
    pub fn heeded(&self, index: usize, method: Method) -> Option<Value> {
        let field = &self.parameter(index).field;
        let is_left = field.left_to == Some(method) && self.winners[index].is_none();
        self.value(index).filter(|_| field.affects(method) && !is_left)
    }

    pub fn values(&self, method: Method) -> Vec<Option<Value>> {
        (0..self.winners.len()).map(|index| self.heeded(index, method)).collect()
    }

    /// Checks the range of every value in force, and gives the settings that affect `method`.
    pub fn settings(&self, method: Method) -> Result<Vec<Option<Setting>>, Problem> {
        for winner in self.winners.iter().flatten() {
            winner.check_range(
                self.field(winner.parameter).ok_or_else(|| self.foreign_key(winner))?,
            )?;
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
        let (table, name) =
            (parameter.table.as_deref().unwrap_or_default(), parameter.field.name());
        let kind = self.kind_of(parameter).map_or("not set".to_owned(), |kind| format!("`{kind}`"));
        let kinds = list(&Vec::from_iter(parameter.kinds()));
        let message = format!("`{table}` has no `{name}` when its kind is {kind}");
        assignment
            .node
            .key_place
            .problem(message)
            .help(format!("`{name}` is for the kind {kinds}; remove it, or set `{table}.kind`"))
            .help("to vary it in only some cases, move it to the `grid` of those cases")
    }

    /// The assignment that takes a parameter's place, if there is one.
    fn replacement(&self, index: usize) -> Option<&'a Assignment> {
        self.winners[self.listing.position(self.parameter(index).field.unless.as_ref()?)?]
    }

    fn suits_kind(&self, index: usize) -> bool {
        self.field(index).is_some()
    }

    /// A parameter's declaration under its table's current `kind`, if that kind has the parameter.
    fn field(&self, index: usize) -> Option<&'a Field> {
        let parameter = self.parameter(index);
        parameter.in_kind(|| self.kind_of(parameter))
    }

    fn kind_of(&self, parameter: &Listed) -> Option<Value> {
        self.value(self.listing.kind_of(parameter)?)
    }

    fn parameter(&self, index: usize) -> &'a Listed {
        &self.listing.parameters[index]
    }
}
