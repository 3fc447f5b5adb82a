//! The files that an experiment names, each read and parsed once however many cells use it.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::{Problem, Source};

type Shared = Arc<dyn Any + Send + Sync>;

pub struct Files {
    folder: PathBuf,
    shared: RefCell<HashMap<(TypeId, String), Shared>>,
    hashes: RefCell<BTreeMap<String, String>>,
}

impl Files {
    /// Names are relative to `folder`.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, shared: RefCell::default(), hashes: RefCell::default() }
    }

    pub fn read(&self, name: &str) -> Result<Arc<Source>, Problem> {
        let source = self.once(name, || {
            Source::read(&self.folder.join(name)).inspect(|source| self.record(name, source))
        })?;
        Ok(Arc::clone(&source))
    }

    /// Notes that results depend on `source`.
    pub fn record(&self, name: &str, source: &Source) {
        let hash = blake3::hash(source.text().as_bytes()).to_string();
        self.hashes.borrow_mut().insert(name.to_owned(), hash);
    }

    /// What `build` returned the first time that this type was asked for under `key`.
    pub fn once<T: Any + Send + Sync>(
        &self,
        key: &str,
        build: impl FnOnce() -> Result<T, Problem>,
    ) -> Result<Arc<T>, Problem> {
        let key = (TypeId::of::<T>(), key.to_owned());
        let known = self.shared.borrow().get(&key).cloned();
        if let Some(value) = known.and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let value = Arc::new(build()?);
        self.shared.borrow_mut().insert(key, value.clone());
        Ok(value)
    }

    /// The BLAKE3 hash of each text that was read, by the name that the experiment gave it.
    pub fn into_hashes(self) -> BTreeMap<String, String> {
        self.hashes.into_inner()
    }
}
