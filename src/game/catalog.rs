//! The games that a program knows, each with its parameters listed by path.

use std::mem::discriminant;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use indexmap::map::Entry as Slot;
use itertools::Itertools;

use super::definition::{Entry, KIND};
use super::{Definition, Field, Game, Method, ParameterTable, TableKind, Value, Written};
use crate::input::{Files, Problem, Programs, Source, choose_from};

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

/// Makes a game of a file's text.
pub type Loader = fn(&Arc<Source>) -> Result<Box<dyn Game>, Problem>;

/// The games that experiment files may name.
#[derive(Clone, Default)]
pub struct Catalog {
    listings: Vec<Arc<Listing>>,
    /// By extension.
    loaders: Vec<(String, Loader)>,
    /// Why the first game that was refused could not be added.
    fault: Option<Problem>,
}

impl Catalog {
    /// Adds a game. If [`Self::try_with`] would fail, every use of the catalog reports that.
    #[must_use]
    pub fn with(self, game: impl Game + 'static) -> Self {
        self.clone()
            .try_with(game)
            .unwrap_or_else(|fault| Self { fault: self.fault.clone().or(Some(fault)), ..self })
    }

    /// Adds a game, unless its name is taken or its definition is at fault, as by naming a
    /// parameter or a metric like a fixed column of the output.
    pub fn try_with(mut self, game: impl Game + 'static) -> Result<Self, Problem> {
        let listing = Listing::new(game.definition(), Arc::new(game))?;
        if self.find(listing.name()).is_ok() {
            return Err(Problem::new(format!("two games are named `{}`", listing.name()))
                .help("rename one"));
        }
        self.listings.push(Arc::new(listing));
        Ok(self)
    }

    /// Lets an experiment's `game` be the path of a file with this extension. The file counts in
    /// the cache and the manifest.
    #[must_use]
    pub fn with_loader(mut self, extension: &str, loader: Loader) -> Self {
        self.loaders.push((extension.to_owned(), loader));
        self
    }

    pub(crate) fn listings(&self) -> Result<&[Arc<Listing>], Problem> {
        self.fault.clone().map_or(Ok(&self.listings), Err)
    }

    /// A game that goes by name.
    pub(crate) fn find(&self, name: &str) -> Result<&Arc<Listing>, Problem> {
        let listings = self.listings()?;
        listings.iter().find(|listing| listing.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = listings.iter().map(|listing| listing.name()).collect_vec();
            let problem =
                Problem::new(format!("unknown game `{name}`")).help(choose_from(name, &names));
            let own = self.loaders.first().map(|(extension, _)| {
                format!("a game of your own goes by its file, such as `mine.{extension}`")
            });
            own.into_iter().fold(problem, Problem::help)
        })
    }

    /// What reads the game at `path`, if that is the file of one.
    pub(crate) fn loader(&self, path: &Path) -> Option<Loader> {
        let extension = path.extension()?;
        self.loaders
            .iter()
            .find(|(known, _)| extension.eq_ignore_ascii_case(known))
            .map(|&(_, load)| load)
    }

    /// A game by its name, or by its path from the working folder.
    pub(crate) fn find_or_load(&self, name: &str) -> Result<Arc<Listing>, Problem> {
        self.open(name, &Files::new(PathBuf::new(), Programs::default()), &[])
    }

    /// The game that one experiment means by a name or a path, with any fields that it makes up.
    pub(crate) fn open(
        &self,
        name: &str,
        files: &Files,
        written: &Written,
    ) -> Result<Arc<Listing>, Problem> {
        if let Some(load) = self.loader(Path::new(name)) {
            return files.once(name, || {
                let source = files.read(name, Source::read)?;
                let game = load(&source)?;
                // Two files may give their games one name.
                let definition = Definition { name: name.into(), ..game.definition() };
                Listing::new(definition, game.into())
                    .map_err(|problem| problem.at(&source.place(0..0)))
            });
        }
        let listing = self.find(name)?;
        files.once(listing.name(), || listing.with_written_fields(written))
    }
}

/// A game with its parameters in one list, in the order of their columns.
pub struct Listing {
    pub game: Arc<dyn Game>,
    pub definition: Definition,
    pub parameters: Vec<Listed>,
}

/// One parameter of a listing.
#[derive(Clone, Debug)]
pub struct Listed {
    /// Its name, after its table's and a dot.
    pub path: Arc<str>,
    pub table: Option<Arc<str>>,
    /// As the first kind that has it declares it.
    pub field: Field,
    /// As each kind that has it does; empty if all have it.
    kinds: Vec<(Arc<str>, Field)>,
}

impl Listing {
    fn new(definition: Definition, game: Arc<dyn Game>) -> Result<Self, Problem> {
        let mut parameters = IndexMap::new();
        let listed = definition.entries.iter().try_for_each(|entry| match entry {
            Entry::Field(field) => add(&mut parameters, None, None, field),
            Entry::Table(table) => {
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
        let listing = Self { game, definition, parameters: parameters.into_values().collect() };
        match listed.and_then(|()| listing.check()) {
            Ok(()) => Ok(listing),
            Err(fault) => Err(Problem::new(format!("the game `{}` {fault}", listing.name()))
                .help("mend the game's definition")),
        }
    }

    fn check(&self) -> Result<(), String> {
        let Definition { name, methods, metrics, seats, .. } = &self.definition;
        if name.is_empty() || methods.is_empty() {
            return Err("has no name or no method; a `Game` must implement `definition`".to_owned());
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

    /// The same game, with the fields that its open kinds find in an experiment.
    fn with_written_fields(&self, written: &Written) -> Result<Self, Problem> {
        let mut definition = self.definition.clone();
        for entry in &mut definition.entries {
            let Entry::Table(table) = entry else { continue };
            let is_free =
                |field: &Field| self.position(&format!("{}.{}", table.name, field.name)).is_none();
            let more =
                table.kinds.iter().filter_map(|kind| Some((kind, kind.more_fields?(written))));
            // As later kinds of the same names, they leave the other columns where they were.
            let more = more
                .map(|(kind, fields)| {
                    TableKind::new(&kind.name, fields.into_iter().filter(is_free))
                })
                .collect_vec();
            table.kinds.extend(more);
        }
        Self::new(definition, Arc::clone(&self.game))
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

    fn tables(&self) -> impl Iterator<Item = &ParameterTable> {
        self.definition.entries.iter().filter_map(|entry| match entry {
            Entry::Table(table) => Some(table),
            Entry::Field(_) => None,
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
    if let Some(table) = table.filter(|_| field.methods.is_empty()) {
        field.methods.clone_from(&table.methods);
    }
    let path =
        table.map_or(field.name.clone(), |table| format!("{}.{}", table.name, field.name).into());
    let kinds = Vec::from_iter(kind.map(|kind| (kind.clone(), field.clone())));
    match parameters.entry(path.clone()) {
        Slot::Vacant(room) => {
            room.insert(Listed {
                path,
                table: table.map(|table| table.name.clone()),
                field,
                kinds,
            });
        }
        Slot::Occupied(known) if kind.is_none() || known.get().kinds.is_empty() => {
            return Err(format!("declares `{path}` twice"));
        }
        Slot::Occupied(known)
            if discriminant(&known.get().field.domain) != discriminant(&field.domain) =>
        {
            return Err(format!("gives `{path}` different types in different kinds"));
        }
        Slot::Occupied(known) => known.into_mut().kinds.extend(kinds),
    }
    Ok(())
}

impl Listed {
    fn answers_to(&self, path: &str) -> bool {
        let (table, name) =
            path.split_once('.').map_or((None, path), |(table, name)| (Some(table), name));
        let same = |ours: Option<&str>, theirs: Option<&str>| match (ours, theirs) {
            (Some(ours), Some(theirs)) => ours.eq_ignore_ascii_case(theirs),
            _ => ours == theirs,
        };
        same(self.table.as_deref(), table)
            && (self.field.name.eq_ignore_ascii_case(name)
                || same(self.field.alias.as_deref(), Some(name)))
    }

    /// Whether it is the `kind` of a table, which decides what else the table holds.
    pub fn is_kind(&self) -> bool {
        self.table.is_some() && *self.field.name == *KIND
    }

    /// The kinds of its table that have it; none if all have.
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = &str> {
        self.kinds.iter().map(|(kind, _)| &**kind)
    }

    /// As a table of this kind declares it, if it does. `kind` is called only if that matters.
    pub fn in_kind(&self, kind: impl FnOnce() -> Option<Value>) -> Option<&Field> {
        if self.kinds.is_empty() {
            return Some(&self.field);
        }
        let kind = kind()?;
        self.kinds.iter().find(|(name, _)| kind.text() == Some(name)).map(|(_, field)| field)
    }

    /// Every declaration of it.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        std::iter::once(&self.field).chain(self.kinds.iter().skip(1).map(|(_, field)| field))
    }

    /// The kinds and methods that it is limited to, in words.
    pub fn scope(&self) -> Option<String> {
        let kinds =
            (!self.kinds.is_empty()).then(|| format!("for kind {}", self.kinds().join(", ")));
        let methods = &self.field.methods;
        let methods =
            (!methods.is_empty()).then(|| format!("affects {}", Method::names(methods).join(", ")));
        kinds.into_iter().chain(methods).reduce(|kinds, methods| format!("{kinds}; {methods}"))
    }
}
