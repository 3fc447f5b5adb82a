//! Trained players on disk. They are large, and experiments share them, so each has files of its own.
//!
//! A file ends with its checksum and appears by a rename, so damage or a kill costs only training.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io, process};

use super::cache::{Cache, Key, Lock, RecordLabel};
use crate::game::{Item, Locker, Regimen, Trainee, Training};
use crate::input::Problem;

/// What a run may do with a folder of players.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// Train afresh, and write.
    Overwrite,
}

/// One build's trained players. The default has no folder, and keeps its players only while it lasts.
#[derive(Default)]
pub struct PlayerCache {
    folder: Option<Arc<Folder>>,
    /// Holds the players that cannot go in the folder, which would else fill the memory.
    scratch: OnceLock<Arc<Cache>>,
}

struct Folder {
    path: PathBuf,
    access: Access,
    /// Keeps other runs from removing the folder.
    _in_use: Option<Lock>,
}

/// The sole right to train one player.
pub struct Claim {
    pub locker: Arc<dyn Locker>,
    files: Option<Files>,
    _lock: Option<Lock>,
}

impl PlayerCache {
    pub fn in_folder(path: PathBuf, access: Access, in_use: Option<Lock>) -> Self {
        Self { folder: Some(Arc::new(Folder { path, access, _in_use: in_use })), ..Self::default() }
    }

    /// The regimens of the finished players that were trained on these `rules`.
    pub fn regimens(&self, rules: &str) -> Vec<Regimen> {
        let entries = self.folder.iter().flat_map(|folder| fs::read_dir(&folder.path)).flatten();
        let (start, end) = (Key::of(rules).to_string(), <&str>::from(Item::Record));
        let records = entries.flatten().filter(|entry| {
            entry
                .file_name()
                .to_str()
                .is_some_and(|name| name.starts_with(&start) && name.ends_with(end))
        });
        records.filter_map(|entry| Some(read_record(&read(&entry.path())?)?.0)).collect()
    }

    /// Equips the trainee from the cache, unless this run is to train afresh. Says whether it did.
    pub fn recall(&self, trainee: &dyn Trainee) -> bool {
        let files = self.files(trainee).filter(|files| files.folder.access != Access::Overwrite);
        files.is_some_and(|files| files.recall(trainee))
    }

    /// `None` if another run is training the player; or has just done so, and the trainee is now equipped.
    pub fn claim_if_free(&self, trainee: &dyn Trainee) -> io::Result<Option<Claim>> {
        let Some(files) = self.writable_files(trainee) else {
            return self.claim_scratch(trainee).map(Some);
        };
        let Some(lock) = Lock::if_free(&files.lock())? else { return Ok(None) };
        if files.folder.access == Access::Overwrite {
            files.remove(Item::Checkpoint);
        } else if files.recall(trainee) {
            return Ok(None);
        }
        Ok(Some(files.claim(lock)))
    }

    /// Waits for the run that is training the player. `None` if that run finished it, and the trainee
    /// is now equipped.
    pub fn claim(
        &self,
        trainee: &dyn Trainee,
        before_waiting: impl FnOnce(),
    ) -> io::Result<Option<Claim>> {
        let Some(files) = self.writable_files(trainee) else {
            return self.claim_scratch(trainee).map(Some);
        };
        let lock = Lock::wait(&files.lock(), before_waiting)?;
        Ok((!files.recall(trainee)).then(|| files.claim(lock)))
    }

    fn claim_scratch(&self, trainee: &dyn Trainee) -> io::Result<Claim> {
        let cache = match self.scratch.get() {
            Some(cache) => Arc::clone(cache),
            None => {
                let cache = Arc::new(Cache::temporary()?);
                Arc::clone(self.scratch.get_or_init(|| cache))
            }
        };
        let label = RecordLabel::whole(Key::of(stem(trainee)));
        Ok(Claim { locker: Arc::new(Scratch { cache, label }), files: None, _lock: None })
    }

    fn files(&self, trainee: &dyn Trainee) -> Option<Files> {
        Some(Files { folder: Arc::clone(self.folder.as_ref()?), stem: stem(trainee) })
    }

    fn writable_files(&self, trainee: &dyn Trainee) -> Option<Files> {
        self.files(trainee).filter(|files| files.folder.access != Access::Read)
    }
}

impl Claim {
    /// Marks the player in the locker as finished, and equips the trainee with it.
    pub fn finish(self, trainee: &dyn Trainee, training: Training) -> anyhow::Result<()> {
        if let Some(files) = &self.files {
            files.put(Item::Record, &postcard::to_allocvec(&(trainee.regimen(), &training))?)?;
            files.remove(Item::Checkpoint);
        }
        trainee.equip(training, self.locker);
        Ok(())
    }
}

/// How the names of a player's files start.
fn stem(trainee: &dyn Trainee) -> String {
    format!("{}-{}", Key::of(trainee.rules()), Key::describing(trainee.regimen()))
}

fn read_record(bytes: &[u8]) -> Option<(Regimen, Training)> {
    postcard::from_bytes(bytes).ok()
}

/// A file's contents before its checksum, if they match it.
fn read(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = fs::read(path).ok()?;
    let checksum = bytes.split_off(bytes.len().checked_sub(size_of::<Key>())?);
    (checksum == Key::of(&bytes).0).then_some(bytes)
}

/// One player's files.
#[derive(Clone)]
struct Files {
    folder: Arc<Folder>,
    stem: String,
}

impl Files {
    fn path(&self, item: Item) -> PathBuf {
        self.folder.path.join(&self.stem).with_extension(<&str>::from(item))
    }

    fn lock(&self) -> PathBuf {
        self.folder.path.join(&self.stem).with_extension("lock")
    }

    fn claim(self, lock: Lock) -> Claim {
        Claim { locker: Arc::new(self.clone()), files: Some(self), _lock: Some(lock) }
    }

    fn recall(&self, trainee: &dyn Trainee) -> bool {
        let record = self.get(Item::Record).and_then(|bytes| read_record(&bytes));
        let Some((_, training)) = record.filter(|_| self.get(Item::Player).is_some()) else {
            return false;
        };
        trainee.equip(training, Arc::new(self.clone()));
        true
    }

    /// A file that stays costs only room.
    fn remove(&self, item: Item) {
        let _ = fs::remove_file(self.path(item));
    }
}

impl Locker for Files {
    fn get(&self, item: Item) -> Option<Vec<u8>> {
        read(&self.path(item))
    }

    fn put(&self, item: Item, bytes: &[u8]) -> Result<(), Problem> {
        let path = self.path(item);
        // Where the file system has no locks, two runs may write at once.
        let draft = path.with_added_extension(process::id().to_string());
        let write = || {
            let checksum = Key::of(bytes).0;
            io::copy(&mut io::Read::chain(bytes, &checksum[..]), &mut fs::File::create(&draft)?)?;
            fs::rename(&draft, &path)
        };
        write().map_err(|error| {
            let _ = fs::remove_file(&draft);
            Problem::new(format!("cannot write `{}`: {error}", path.display()))
                .help("make room there, or choose another `--out`")
        })
    }
}

/// A player in a file that goes when the program ends. Checkpoints would be of no use there.
struct Scratch {
    cache: Arc<Cache>,
    label: RecordLabel,
}

impl Locker for Scratch {
    fn get(&self, item: Item) -> Option<Vec<u8>> {
        (item == Item::Player).then(|| self.cache.read(self.label).ok()?)?
    }

    fn put(&self, item: Item, bytes: &[u8]) -> Result<(), Problem> {
        if item != Item::Player {
            return Ok(());
        }
        self.cache.append(self.label, bytes).map_err(|error| {
            Problem::new(format!("cannot keep a trained player in a temporary file: {error}"))
                .help("make room in the folder for temporary files")
        })
    }
}
