//! The games that a program knows.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::{Definition, Game, Listing, Mention, Written};
use crate::input::{Files, Problem, Programs, Source, choose_from};

/// Makes a game from the text of a file, for [`Catalog::with_loader`].
///
/// ```
/// # use playlab::game::*;
/// # struct Die(u32);
/// # impl Game for Die {
/// #     fn definition(&self) -> Definition { Definition::new("die", &format!("{} sides.", self.0), [Method::Exact], []) }
/// #     fn prepare(&self, _: Method, _: &Settings<'_>) -> Result<Work, playlab::Problem> { Err(playlab::Problem::new("no work")) }
/// # }
/// use playlab::Source;
///
/// let load: Loader = |source| match source.text().parse() {
///     Ok(sides) => Ok(Box::new(Die(sides))),
///     Err(_) => Err(source.place(0..source.text().len()).problem("this is not a number")),
/// };
/// assert!(load(&Source::new("d6.die", "6")).is_ok());
/// assert!(load(&Source::new("d6.die", "six")).is_err());
/// ```
pub type Loader = fn(&Arc<Source>) -> Result<Box<dyn Game>, Problem>;

/// A game's own file, with the experiment's other files, which it may name.
pub struct GameFile<'a> {
    /// A path from the experiment's folder.
    pub name: &'a str,
    pub source: Arc<Source>,
    pub files: &'a Files,
}

type FileLoader = Arc<dyn Fn(&GameFile<'_>) -> Result<Box<dyn Game>, Problem> + Send + Sync>;

/// The games that experiment files may name. [`catalog`](crate::catalog) gives the built-in ones, and
/// the default catalog is empty.
///
/// ```
/// use playlab::game::Catalog;
/// use playlab::{Experiment, Overrides};
///
/// let parse = |catalog: Catalog| {
///     Experiment::parse("game = 'nim'", "e.toml".as_ref(), &catalog, &Overrides::default())
/// };
/// assert!(parse(playlab::catalog()).is_ok());
/// assert!(parse(Catalog::default()).is_err_and(|why| why.to_string().contains("unknown game")));
/// ```
#[derive(Clone, Default)]
pub struct Catalog {
    listings: Vec<Arc<Listing>>,
    /// Each with the file extension that it reads.
    loaders: Vec<(String, FileLoader)>,
    /// The problem with the first game that could not be added.
    fault: Option<Problem>,
}

impl Catalog {
    /// Adds a game. If its name is taken or its definition is invalid, as when a parameter has the
    /// name of a fixed column of the output, every later use of the catalog fails with that problem.
    #[must_use]
    pub fn with(mut self, game: impl Game + 'static) -> Self {
        let listing = Listing::new(game.definition(), Arc::new(game)).and_then(|listing| {
            if self.find(listing.name()).is_ok() {
                return Err(Problem::new(format!("two games are named `{}`", listing.name()))
                    .help("rename one"));
            }
            Ok(listing)
        });
        match listing {
            Ok(listing) => self.listings.push(Arc::new(listing)),
            Err(fault) => self.fault = self.fault.or(Some(fault)),
        }
        self
    }

    /// Lets an experiment's `game` be the path of a file with this extension. The cache and the
    /// manifest keep track of the file's contents.
    #[must_use]
    pub fn with_loader(self, extension: &str, loader: Loader) -> Self {
        self.with_file_loader(extension, Arc::new(move |file| loader(&file.source)))
    }

    /// Like [`Self::with_loader`], for a game that may be in several files.
    pub(crate) fn with_file_loader(mut self, extension: &str, loader: FileLoader) -> Self {
        self.loaders.push((extension.to_owned(), loader));
        self
    }

    pub(crate) fn listings(&self) -> Result<&[Arc<Listing>], Problem> {
        self.fault.clone().map_or(Ok(&self.listings), Err)
    }

    /// The game of this name, in any letter case.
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

    /// The loader for the extension of `path`, if there is one.
    pub(crate) fn loader(&self, path: &Path) -> Option<&FileLoader> {
        let extension = path.extension()?;
        self.loaders
            .iter()
            .find(|(known, _)| extension.eq_ignore_ascii_case(known))
            .map(|(_, load)| load)
    }

    /// A game by its name, or by its path from the working folder.
    pub(crate) fn find_or_load(&self, name: &str) -> Result<Arc<Listing>, Problem> {
        self.open(name, &Files::new(PathBuf::new(), Programs::default()), &[], &[])
    }

    /// The game that an experiment names, by name or by path. Its listing includes the parameters
    /// that the experiment itself defines, such as the constants of a formula.
    pub(crate) fn open(
        &self,
        name: &str,
        files: &Files,
        written: &Written,
        mentions: &[Mention],
    ) -> Result<Arc<Listing>, Problem> {
        if let Some(load) = self.loader(Path::new(name)) {
            return files.once(name, || {
                let source = files.read(name, Source::read)?;
                let game = load(&GameFile { name, source: Arc::clone(&source), files })?;
                // The path serves as the name, because two files may declare the same one.
                let definition = Definition { name: name.into(), ..game.definition() };
                Listing::new(definition, game.into())
                    .map_err(|problem| problem.at(&source.place(0..0)))?
                    // A card list counts only for the cells that use it.
                    .with_stats(&files.fork(), written, mentions)
            });
        }
        let listing = self.find(name)?;
        files.once(listing.name(), || listing.with_written_fields(written))
    }
}
