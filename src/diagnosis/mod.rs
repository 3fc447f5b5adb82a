//! Is the game broken? One diagnosis and one judge, for scripts and for two-player games in Rust.
//!
//! A [`Plan`] names the players. [`examine`] takes games of skilled play, tries the experiments that
//! they call for, and lists the faults. [`judge`] sets those beside what solving found. All effort is
//! counted in engine steps, so a seed gives the same diagnosis on every machine.

mod course;
mod examine;
mod inquiry;
mod judge;
mod lab;
mod method;
mod notes;
mod options;
mod plan;
mod remedy;
mod results;
mod review;
mod scoreboard;
mod skill;
mod tryout;
mod usage;

pub use self::examine::examine;
pub use self::judge::judge;
pub use self::lab::Lab;
pub use self::method::Diagnose;
pub use self::notes::Notes;
pub use self::plan::{Contender, FOR_GAMES, Plan, Skill};
pub use self::tryout::mean_steps;
