//! What an experiment names outside itself: files, each read and parsed once however many cells
//! use it, and programs, which only the command line can supply.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use itertools::Itertools;

use super::{Problem, Source, read_binary};

/// One reader's access to an experiment's files. Each cell has its own, from [`Self::fork`].
pub struct Files {
    pub programs: Programs,
    pub watch: Watch,
    shared: Arc<Shared>,
    /// The files that this reader has used, in order and with repeats.
    used: Mutex<Vec<Arc<str>>>,
}

#[derive(Default)]
struct Shared {
    folder: PathBuf,
    built: Mutex<HashMap<(TypeId, String), Built>>,
    hashes: Mutex<BTreeMap<String, String>>,
    warnings: Mutex<Vec<Problem>>,
}

/// A value that is built once, with the files that went into it.
#[derive(Clone)]
struct Built {
    value: Arc<dyn Any + Send + Sync>,
    files: Arc<[Arc<str>]>,
}

impl Files {
    /// Names are relative to `folder`.
    pub fn new(folder: PathBuf, programs: Programs) -> Self {
        let shared = Arc::new(Shared { folder, ..Shared::default() });
        Self { programs, watch: Watch::default(), shared, used: Mutex::default() }
    }

    /// Another reader of the same files, which has used none of them yet.
    pub fn fork(&self) -> Self {
        Self {
            programs: self.programs.clone(),
            watch: self.watch.clone(),
            shared: Arc::clone(&self.shared),
            used: Mutex::default(),
        }
    }

    pub fn read(
        &self,
        name: &str,
        read: fn(&Path) -> Result<Arc<Source>, Problem>,
    ) -> Result<Arc<Source>, Problem> {
        let source =
            self.once(name, || read(&self.open(name)).inspect(|source| self.record(name, source)))?;
        Ok(Arc::clone(&source))
    }

    pub fn read_binary(&self, name: &str) -> Result<Vec<u8>, Problem> {
        read_binary(&self.open(name)).inspect(|bytes| self.record_bytes(name, bytes))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.shared.folder.join(name)
    }

    /// The path of a file that is about to be read, and that is watched from now on.
    fn open(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        self.watch.add(&path);
        lock(&self.used).push(name.into());
        path
    }

    /// Lists `source` among the experiment's inputs.
    pub fn record(&self, name: &str, source: &Source) {
        self.record_bytes(name, source.text().as_bytes());
    }

    fn record_bytes(&self, name: &str, bytes: &[u8]) {
        lock(&self.shared.hashes).insert(name.to_owned(), blake3::hash(bytes).to_string());
    }

    /// Builds a value once for each type and `key`. A later caller gets the same value, and counts
    /// as having used the files that `build` read.
    pub fn once<T: Any + Send + Sync>(
        &self,
        key: &str,
        build: impl FnOnce() -> Result<T, Problem>,
    ) -> Result<Arc<T>, Problem> {
        let key = (TypeId::of::<T>(), key.to_owned());
        let known = lock(&self.shared.built).get(&key).cloned();
        if let Some(Built { value, files }) = known
            && let Ok(value) = value.downcast()
        {
            lock(&self.used).extend_from_slice(&files);
            return Ok(value);
        }
        let before = lock(&self.used).len();
        let value = Arc::new(build()?);
        let files = lock(&self.used)[before..].into();
        lock(&self.shared.built).insert(key, Built { value: value.clone(), files });
        Ok(value)
    }

    /// The names of the files that this reader has used, in alphabetical order.
    pub fn used(&self) -> Vec<Arc<str>> {
        lock(&self.used).iter().cloned().sorted().dedup().collect()
    }

    /// Notes what looks wrong in a file that could still be read.
    pub fn warn(&self, warnings: Vec<Problem>) {
        lock(&self.shared.warnings).extend(warnings);
    }

    /// What any reader has noted, each once, in the order of the files' names.
    pub fn warnings(&self) -> Vec<Problem> {
        let warnings = lock(&self.shared.warnings).clone().into_iter();
        warnings.unique_by(Problem::headline).sorted_by_cached_key(Problem::headline).collect()
    }

    /// The BLAKE3 hash of each file that any reader read, by the name that the experiment gave it.
    pub fn hashes(&self) -> BTreeMap<String, String> {
        lock(&self.shared.hashes).clone()
    }
}

/// The name of a `file` whose path starts from the folder of the file named `neighbour`.
pub fn beside(neighbour: &str, file: &str) -> String {
    match Path::new(neighbour).parent().and_then(Path::to_str) {
        None | Some("") => file.to_owned(),
        Some(folder) => format!("{folder}/{file}"),
    }
}

/// Every file that was asked for, even a missing one, with its stamp from just before it was read.
#[derive(Clone, Debug, Default)]
pub struct Watch(Arc<Mutex<BTreeMap<PathBuf, Option<Stamp>>>>);

/// When a file was last saved, and its length.
type Stamp = (SystemTime, u64);

fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().and_then(|found| Ok((found.modified()?, found.len()))).ok()
}

impl Watch {
    pub fn add(&self, path: &Path) {
        lock(&self.0).entry(path.to_owned()).or_insert_with(|| stamp(path));
    }

    /// A file that has been saved, made or removed since it was added.
    pub fn changed(&self) -> Option<PathBuf> {
        lock(&self.0)
            .iter()
            .find(|&(path, known)| stamp(path) != *known)
            .map(|(path, _)| path.clone())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The commands that names stand for. An experiment file gives only a name, and never starts a program.
#[derive(Clone, Debug, Default)]
pub struct Programs {
    /// Each written `NAME=COMMAND`.
    pub commands: Vec<String>,
    /// Whether no program is to be started, in a run that skips the programs' games.
    pub are_skipped: bool,
}

impl Programs {
    /// The programs' names, without their commands, which differ from machine to machine.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.commands.iter().filter_map(|entry| Some(entry.split_once('=')?.0))
    }

    /// The last command that was given for `name`.
    pub fn command(&self, name: &str) -> Option<&str> {
        let mut given = self.commands.iter().rev().filter_map(|entry| entry.split_once('='));
        given.find(|(known, _)| known.trim().eq_ignore_ascii_case(name)).map(|(_, command)| command)
    }
}
