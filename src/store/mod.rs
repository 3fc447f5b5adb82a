//! The output folder: locks, the cache, shards, and results that appear whole or not at all.

mod clean;
mod index;
mod lock;
mod paths;
mod publish;
mod shards;
mod swap;
mod table_cache;
mod verify;
mod workspace;

pub use self::clean::clean;
pub use self::paths::LOG;
pub use self::publish::publish;
pub use self::shards::{Shards, State, merge, run_shard};
pub use self::verify::verify;
pub use self::workspace::Reuse;
