//! Schedules garbage collection, so that a game does not depend on the games before it.
//!
//! A collection clears the dead keys of a table, which can change the order of a later loop over
//! that table. Luau would collect according to the bytes in use, and those depend on what the
//! machine played earlier. So a game's collections are triggered by a count of its own work.

use mlua::Lua;
use mlua::state::{GcIncParams, GcMode};

pub const MAX_MEBIBYTES: usize = 256;
const MAX_BYTES: usize = MAX_MEBIBYTES << 20;
/// The work (calls and events) between two collections. Snapshots and card lists make a collection
/// slower, so each of them lengthens the period.
const PERIOD: u64 = 2048;
const PERIOD_PER_SNAPSHOT: u64 = 256;
/// With this much garbage Luau's own collector starts, so that a wasteful script has memory left.
const MAX_GARBAGE_BYTES: usize = 48 << 20;
/// Between games, garbage is collected once it exceeds twice the live bytes by this much.
const IDLE_GARBAGE_BYTES: usize = 256 << 10;
/// The goal of Luau's own collector: the heap's size as a percentage of the live bytes.
const OWN_GOAL_PERCENT: usize = 150;

#[derive(Default)]
pub struct Collector {
    /// The bytes that the last collection left.
    live: usize,
    /// The work since the last collection, or since the game began.
    work: u64,
    /// The number of cells in all the card lists.
    pub cells: u64,
}

impl Collector {
    /// Resets the count of work. Nothing of an earlier game may be used afterwards.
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

    /// Whether live data fill more than half of the memory limit, leaving too little for garbage.
    pub fn is_full(&mut self, lua: &Lua) -> bool {
        lua.used_memory() > MAX_BYTES / 8 * 5
            && (self.collect(lua).is_err() || self.live > MAX_BYTES / 2)
    }

    pub fn collect(&mut self, lua: &Lua) -> mlua::Result<()> {
        let set_goal = |percent: usize| {
            lua.gc_set_mode(GcMode::Incremental(GcIncParams::default().goal(percent as i32)));
        };
        self.work = 0;
        // Luau starts its next cycle at `goal − 50` percent of the live bytes (`luaC_fullgc` in
        // lgc.cpp). Those are known only after collecting, so a poor guess takes another
        // collection.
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
