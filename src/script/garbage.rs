//! When a machine collects its garbage.
//!
//! A collection makes a table forget where its removed keys were, which can change the order of a
//! later loop. Left to itself, Luau collects by the bytes in use, and those depend on the games that
//! the machine played before. So here a game's collections are timed by its own work.

use mlua::Lua;
use mlua::state::{GcIncParams, GcMode};

pub const MAX_MEBIBYTES: usize = 256;
const MAX_BYTES: usize = MAX_MEBIBYTES << 20;
/// The work between two collections: turns and events, with more for what each must go through.
const PERIOD: u64 = 2048;
const PERIOD_PER_SNAPSHOT: u64 = 256;
/// The garbage after which Luau collects by itself, so that a wasteful script does not run out.
const MAX_GARBAGE_BYTES: usize = 48 << 20;
/// Between games, it collects once the garbage is this much more than twice the rest.
const IDLE_GARBAGE_BYTES: usize = 256 << 10;
/// How far the heap may grow in one of Luau's own cycles.
const OWN_GOAL_PERCENT: usize = 150;

#[derive(Default)]
pub struct Collector {
    /// The bytes that the last collection left.
    live: usize,
    /// The work since then, or since the game began.
    work: u64,
    /// The cells of the card lists.
    pub cells: u64,
}

impl Collector {
    /// Call it when nothing of an earlier game will be used again.
    #[inline]
    pub fn start_game(&mut self, lua: &Lua) -> mlua::Result<()> {
        self.work = 0;
        if lua.used_memory() > 3 * self.live + IDLE_GARBAGE_BYTES {
            self.collect(lua)
        } else {
            Ok(())
        }
    }

    #[inline]
    pub fn after_work(&mut self, lua: &Lua, work: u64, snapshots: usize) -> mlua::Result<()> {
        self.work += work;
        if self.work < PERIOD + PERIOD_PER_SNAPSHOT * snapshots as u64 + self.cells / 4 {
            return Ok(());
        }
        self.collect(lua)
    }

    /// Whether what the machine keeps leaves too little room for garbage.
    pub fn is_full(&mut self, lua: &Lua) -> bool {
        lua.used_memory() > MAX_BYTES / 8 * 5
            && (self.collect(lua).is_err() || self.live > MAX_BYTES / 2)
    }

    pub fn collect(&mut self, lua: &Lua) -> mlua::Result<()> {
        let set_goal = |percent: usize| {
            lua.gc_set_mode(GcMode::Incremental(GcIncParams::default().goal(percent as i32)));
        };
        self.work = 0;
        // Luau starts its next cycle at `goal − 50` percent of what is left (`luaC_fullgc` in
        // lgc.cpp). That is known only afterwards, so a poor guess takes a second collection.
        loop {
            let guess = self.live.max(1 << 14);
            let room = MAX_GARBAGE_BYTES.min(MAX_BYTES.saturating_sub(guess) / 4);
            set_goal(50 + 100 * (guess + room) / guess);
            lua.gc_collect()?;
            self.live = lua.used_memory();
            if (guess / 2..=guess + guess / 4).contains(&self.live) {
                set_goal(OWN_GOAL_PERCENT);
                return Ok(());
            }
        }
    }
}
