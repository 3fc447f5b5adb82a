//! The files that an experiment names, each read and parsed once however many cells use it.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Problem, Source};

type Shared = Arc<dyn Any + Send + Sync>;

pub struct Files {
    folder: PathBuf,
    shared: Mutex<HashMap<(TypeId, String), Shared>>,
    hashes: Mutex<BTreeMap<String, String>>,
}

impl Files {
    /// Names are relative to `folder`.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, shared: Mutex::default(), hashes: Mutex::default() }
    }

    pub fn read(
        &self,
        name: &str,
        read: fn(&Path) -> Result<Arc<Source>, Problem>,
    ) -> Result<Arc<Source>, Problem> {
        let source = self.once(name, || {
            read(&self.folder.join(name)).inspect(|source| self.record(name, source))
        })?;
        Ok(Arc::clone(&source))
    }

    /// Notes that results depend on `source`.
    pub fn record(&self, name: &str, source: &Source) {
        let hash = blake3::hash(source.text().as_bytes()).to_string();
        lock(&self.hashes).insert(name.to_owned(), hash);
    }

    /// What `build` returned the first time that this type was asked for under `key`.
    pub fn once<T: Any + Send + Sync>(
        &self,
        key: &str,
        build: impl FnOnce() -> Result<T, Problem>,
    ) -> Result<Arc<T>, Problem> {
        let key = (TypeId::of::<T>(), key.to_owned());
        let known = lock(&self.shared).get(&key).cloned();
        if let Some(value) = known.and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let value = Arc::new(build()?);
        lock(&self.shared).insert(key, value.clone());
        Ok(value)
    }

    /// The BLAKE3 hash of each text that was read, by the name that the experiment gave it.
    pub fn hashes(&self) -> BTreeMap<String, String> {
        lock(&self.hashes).clone()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
