//! How version 0.1 declared a game: one flat list of constants, in which modifiers stood for tables.
#![allow(deprecated)]

use super::definition::Entry;
use super::{Declaration, Definition, Field, Method, Metric, Parameter, ParameterTable, TableKind};

/// A [`Definition`] whose text is all known at compile time.
#[deprecated(since = "0.2.0", note = "use `Definition`")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outline {
    /// The name that experiment files use, in lower case.
    pub name: &'static str,
    /// What the game is, in a sentence.
    pub about: &'static str,
    /// The ways in which it can be studied.
    pub methods: Vec<Method>,
    /// Its parameters, each after any that it depends on.
    pub parameters: Vec<Declaration>,
    /// Its metrics, the most telling first.
    pub metrics: Vec<Metric>,
    /// What every report on it should say of its assumptions.
    pub caveat: Option<&'static str>,
    /// What the fields above cannot hold. Its parameters follow theirs.
    rest: Definition,
}

impl Outline {
    /// Gathers a game's declarations.
    pub fn new(
        name: &'static str,
        about: &'static str,
        methods: impl Into<Vec<Method>>,
        parameters: impl Into<Vec<Declaration>>,
        metrics: impl Into<Vec<Metric>>,
    ) -> Self {
        Self::over(Definition::new(name, about, methods, metrics), name, about, parameters.into())
    }

    pub(crate) fn over(
        rest: Definition,
        name: &'static str,
        about: &'static str,
        parameters: Vec<Declaration>,
    ) -> Self {
        let (methods, metrics) = (rest.methods.clone(), rest.metrics.clone());
        Self { name, about, methods, parameters, metrics, caveat: None, rest }
    }

    /// Adds a paragraph on the game's assumptions to its reports.
    #[must_use]
    pub fn caveat(self, caveat: &'static str) -> Self {
        Self { caveat: Some(caveat), ..self }
    }
}

impl From<Outline> for Definition {
    fn from(Outline { name, about, methods, parameters, metrics, caveat, rest }: Outline) -> Self {
        let (mut entries, mut later) = (Vec::new(), rest.entries);
        for declared in parameters {
            let Some(name) = declared.table else {
                entries.push(Entry::Field(declared.into()));
                continue;
            };
            let known = entries.iter_mut().chain(&mut later).find_map(|entry| match entry {
                Entry::Table(table) if *table.name == *name => Some(table),
                _ => None,
            });
            match known {
                Some(table) => add_to(table, declared),
                None => {
                    let mut table = ParameterTable::new(name, []);
                    add_to(&mut table, declared);
                    entries.push(Entry::Table(table));
                }
            }
        }
        entries.extend(later);
        Self {
            entries,
            caveat: caveat.map(str::to_owned),
            seats: rest.seats,
            judge: rest.judge,
            ..Self::new(name, about, methods, metrics)
        }
    }
}

fn add_to(table: &mut ParameterTable, declared: Declaration) {
    let field = Field::from(declared);
    if declared.kinds.is_empty() {
        return table.shared.push(field);
    }
    for &name in declared.kinds {
        match table.kinds.iter_mut().find(|kind| *kind.name == *name) {
            Some(kind) => kind.fields.push(field.clone()),
            None => table.kinds.push(TableKind::new(name, [field.clone()])),
        }
    }
}

impl Declaration {
    /// The full name, with its table's before a dot.
    pub fn path(&self) -> String {
        self.table.map_or_else(|| self.name.to_owned(), |table| format!("{table}.{}", self.name))
    }
}

impl<T> Parameter<T> {
    /// Puts it in a table.
    #[deprecated(
        since = "0.2.0",
        note = "list it in a `ParameterTable`, and read it through `Settings::table`"
    )]
    #[must_use]
    pub const fn within(mut self, table: &'static str) -> Self {
        self.declaration.table = Some(table);
        self
    }

    /// Gives it only to tables whose `kind` is one of these.
    #[deprecated(since = "0.2.0", note = "list it in each `TableKind`")]
    #[must_use]
    pub const fn for_kinds(mut self, kinds: &'static [&'static str]) -> Self {
        self.declaration.kinds = kinds;
        self
    }

    /// Its entry for the game's outline.
    #[deprecated(since = "0.2.0", note = "use `field`")]
    pub const fn declare(&self) -> Declaration {
        self.declaration
    }
}
