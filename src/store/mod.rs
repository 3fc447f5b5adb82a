//! The output folder: locks, the cache, shards, and results that appear whole or not at all.

mod clean;
mod folder;
mod index;
mod keep;
mod lock;
mod paths;
mod publish;
mod shards;

mod table_cache;
mod verify;
mod workspace;

pub use self::clean::clean;
pub use self::keep::keep_beside;
pub use self::paths::{LOG, check_name};
pub use self::publish::publish;
pub use self::shards::{Shards, State, merge, run_shard};
pub use self::verify::verify;
pub use self::workspace::Reuse;
