//! A game whose definition has been checked, with its parameters flattened into one list.

use std::mem::discriminant;
use std::sync::Arc;

use indexmap::IndexMap;
use indexmap::map::Entry;
use itertools::{Itertools, chain};

use super::cards::{Cards, Mention, NamedList, explain_unknown_stat, stat_fields};
use super::definition::FieldOrTable;
use super::{
    Definition, Field, Game, Listed, ParameterTable, Setting, Settings, TableKind, Written,
};
use crate::input::sheet::Sheet;
use crate::input::{Files, Problem, beside};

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

/// A game with its parameters in one list, in the order of their columns.
pub struct Listing {
    pub game: Arc<dyn Game>,
    pub definition: Definition,
    pub parameters: Vec<Listed>,
    /// The card lists whose stats the experiment mentions.
    card_lists: Vec<NamedList>,
}

impl Listing {
    pub(super) fn new(definition: Definition, game: Arc<dyn Game>) -> Result<Self, Problem> {
        let mut parameters = IndexMap::new();
        let listed = definition.entries.iter().try_for_each(|entry| match entry {
            FieldOrTable::Field(field) => add(&mut parameters, None, None, field),
            FieldOrTable::Table(table) => {
                table
                    .shared
                    .iter()
                    .try_for_each(|field| add(&mut parameters, Some(table), None, field))?;
                let mut owned = table
                    .kinds
                    .iter()
                    .flat_map(|kind| kind.fields.iter().map(move |field| (&kind.name, field)));
                owned.try_for_each(|(kind, field)| {
                    add(&mut parameters, Some(table), Some(kind), field)
                })
            }
        });
        let parameters = parameters.into_values().collect();
        let listing = Self { game, definition, parameters, card_lists: Vec::new() };
        match listed.and_then(|()| listing.check()) {
            Ok(()) => Ok(listing),
            Err(fault) => Err(Problem::new(format!("the game `{}` {fault}", listing.name()))
                .help("mend the game's definition")),
        }
    }

    fn check(&self) -> Result<(), String> {
        let Definition { name, methods, metrics, seats, .. } = &self.definition;
        if name.is_empty() || methods.is_empty() {
            return Err("has no name or no method".to_owned());
        }
        let mut names =
            self.paths().map(|path| &**path).chain(metrics.iter().map(|metric| &*metric.name));
        if let Some(name) = names.find(|name| FIXED_COLUMNS.contains(name)) {
            return Err(format!(
                "has a parameter or a metric `{name}`, which is the name of a fixed column"
            ));
        }
        let mut tables = seats.iter().flat_map(|seats| &seats.tables);
        tables
            .find(|table| !self.has_table(table))
            .map_or(Ok(()), |table| Err(format!("has no table for its seat `{table}`")))
    }

    /// This listing, plus the fields that the experiment defines for each [open
    /// kind](TableKind::open).
    pub(super) fn with_written_fields(&self, written: &Written) -> Result<Self, Problem> {
        let mut definition = self.definition.clone();
        for entry in &mut definition.entries {
            let FieldOrTable::Table(table) = entry else { continue };
            let is_free =
                |field: &Field| self.position(&format!("{}.{}", table.name, field.name)).is_none();
            let more =
                table.kinds.iter().filter_map(|kind| Some((kind, kind.more_fields?(written))));
            // The new fields go in further kinds of the same names, so that existing columns keep
            // their order.
            let more = more
                .map(|(kind, fields)| {
                    TableKind::new(&kind.name, fields.into_iter().filter(is_free))
                })
                .collect_vec();
            table.kinds.extend(more);
        }
        Self::new(definition, Arc::clone(&self.game))
    }

    /// This listing, plus a parameter for each stat of a card list that the experiment mentions.
    pub(super) fn with_stats(
        self,
        files: &Files,
        written: &Written,
        mentions: &[Mention],
    ) -> Result<Self, Problem> {
        let is_mentioned = |list: &&Field| {
            mentions.iter().any(|mention| mention.after(&list.name).next().is_some())
        };
        let (mut fields, mut card_lists) = (Vec::new(), Vec::new());
        for list in self.card_lists().filter(is_mentioned) {
            let texts = written.iter().filter(|(key, _)| key.eq_ignore_ascii_case(&list.name));
            let names = texts.filter_map(|(_, text)| Some(&*text.as_ref()?.0));
            let names = names.filter(|name| Sheet::is_named_by(name)).unique();
            let open = |file: Option<&str>| {
                let (parameter, cards) = (list.name.clone(), self.cards(list, file, files)?);
                Ok(NamedList { parameter, file: file.map(Arc::from), cards })
            };
            let named: Vec<_> = names.map(Some).map(open).collect::<Result<_, Problem>>()?;
            // If the experiment names files of its own, the default need not exist.
            let default = Some(open(None)).filter(|default| default.is_ok() || named.is_empty());
            let found = chain(default.transpose()?, named).collect_vec();
            fields.extend(stat_fields(list, &found, mentions));
            card_lists.extend(found);
        }
        Ok(Self { card_lists, ..Self::new(self.definition.fields(fields), self.game)? })
    }

    /// This listing, plus further entries at its end.
    pub fn extended(&self, field: Field, tables: Vec<ParameterTable>) -> Result<Self, Problem> {
        let definition = self.definition.clone().fields([field]);
        let definition = tables.into_iter().fold(definition, Definition::table);
        let card_lists = self.card_lists.clone();
        Ok(Self { card_lists, ..Self::new(definition, Arc::clone(&self.game))? })
    }

    /// The game's own parameters that name card lists.
    pub fn card_lists(&self) -> impl Iterator<Item = &Field> {
        let own = self.parameters.iter().filter(|listed| listed.table.is_none());
        own.map(|listed| &listed.field).filter(|field| field.is_card_list)
    }

    /// The cards in a `file` that the experiment names, or else in the default of `list`.
    pub fn cards(
        &self,
        list: &Field,
        file: Option<&str>,
        files: &Files,
    ) -> Result<Arc<Cards>, Problem> {
        let default = || beside(self.name(), list.example().text().unwrap_or_default());
        Cards::open(files, &file.map_or_else(default, str::to_owned))
    }

    /// Whether longer paths start with `path`: it is a table, a card list or a card.
    pub fn holds_parameters(&self, path: &str) -> bool {
        let list = path.split('.').next().unwrap_or(path);
        let is_stat = self.parameter(path).is_some_and(|listed| listed.field.stat.is_some());
        self.has_table(path)
            || (!is_stat && self.card_lists().any(|field| field.name.eq_ignore_ascii_case(list)))
    }

    /// Why a path that leads into a card list is no parameter.
    pub fn explain_unknown_stat(&self, path: &str) -> Option<Problem> {
        explain_unknown_stat(&self.card_lists, path)
    }

    /// The view of a cell's `values`, one for each parameter, that the game is given.
    pub fn settings<'a>(&'a self, values: &'a [Option<Setting>], files: &'a Files) -> Settings<'a> {
        let (game, parameters) = (self.name(), &self.parameters);
        Settings { game, parameters, values, files, origins: &[], table: None }
    }

    pub fn name(&self) -> &str {
        &self.definition.name
    }

    pub fn paths(&self) -> impl Iterator<Item = &Arc<str>> + Clone {
        self.parameters.iter().map(|parameter| &parameter.path)
    }

    /// The position of the parameter that `path` names, in any letter case or spelling.
    pub fn position(&self, path: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.answers_to(path))
    }

    pub fn parameter(&self, path: &str) -> Option<&Listed> {
        self.position(path).map(|position| &self.parameters[position])
    }

    /// The position of the `kind` of a parameter's table.
    pub fn kind_of(&self, parameter: &Listed) -> Option<usize> {
        self.parameters.iter().position(|other| other.is_kind() && other.table == parameter.table)
    }

    /// Whether `key` names a parameter or a table of them.
    pub fn knows(&self, key: &str) -> bool {
        self.position(key).is_some() || self.has_table(key)
    }

    pub fn has_table(&self, name: &str) -> bool {
        self.tables().any(|table| table.name.eq_ignore_ascii_case(name))
    }

    /// The kinds of a table that may hold keys of the user's own.
    pub fn open_kinds(&self, name: &str) -> impl Iterator<Item = &str> {
        let kinds =
            self.tables().filter(move |table| *table.name == *name).flat_map(|table| &table.kinds);
        kinds.filter(|kind| kind.more_fields.is_some()).map(|kind| &*kind.name)
    }

    pub fn tables(&self) -> impl Iterator<Item = &ParameterTable> {
        self.definition.entries.iter().filter_map(|entry| match entry {
            FieldOrTable::Table(table) => Some(table),
            FieldOrTable::Field(_) => None,
        })
    }
}

fn add(
    parameters: &mut IndexMap<Arc<str>, Listed>,
    table: Option<&ParameterTable>,
    kind: Option<&Arc<str>>,
    field: &Field,
) -> Result<(), String> {
    let mut field = field.clone();
    if let Some(table) = table.filter(|_| field.methods.is_empty() && !field.per_seat) {
        field.methods.clone_from(&table.methods);
    }
    let path =
        table.map_or(field.name.clone(), |table| format!("{}.{}", table.name, field.name).into());
    let kinds = Vec::from_iter(kind.map(|kind| (kind.clone(), field.clone())));
    match parameters.entry(path.clone()) {
        Entry::Vacant(room) => {
            room.insert(Listed {
                path,
                table: table.map(|table| table.name.clone()),
                field,
                kinds,
            });
        }
        Entry::Occupied(known) if kind.is_none() || known.get().kinds.is_empty() => {
            return Err(format!("declares `{path}` twice"));
        }
        Entry::Occupied(known)
            if discriminant(&known.get().field.domain) != discriminant(&field.domain) =>
        {
            return Err(format!("gives `{path}` different types in different kinds"));
        }
        Entry::Occupied(known) => known.into_mut().kinds.extend(kinds),
    }
    Ok(())
}
