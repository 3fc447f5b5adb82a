//! The output folder: locks, the cache, shards, and results that appear whole or not at all.

mod compare;
mod folder;
mod index;
mod paths;
mod players;
mod shards;
mod stored;
mod table_cache;
mod verify;
mod workspace;

pub use self::folder::keep_beside;
pub use self::paths::{LOG, WEB_INDEX, check_name};
pub use self::players::{open_players, read_players};
pub use self::shards::{ShardState, Shards, run_shard};
pub use self::verify::verify;
pub use self::workspace::{Reuse, Workspace, clean};
