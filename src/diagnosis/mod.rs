//! Is the game broken, and which card is wrong? One diagnosis and one judge, for scripts and for
//! two-player games in Rust.
//!
//! A [`Plan`] names the players, which for a script `casting` chooses. [`examine`] takes games of
//! skilled play, tries the experiments that they call for, and lists the faults. [`judge`] sets those
//! beside what solving found. All effort is counted in steps, so a seed gives the same diagnosis on
//! every machine.

mod cards;
mod casting;
mod competence;
mod course;
mod effect;
mod examine;
mod glossary;
mod inquiry;
mod judge;
mod lab;
mod method;
mod moment;
mod notes;
mod options;
mod plan;
mod remedy;
mod results;
mod retraining;
mod review;
mod scoreboard;
mod shares;
mod sides;
mod skill;
mod story;
mod usage;
mod yardstick;

pub use self::cards::Catalogue;
pub use self::casting::{Company, School};
pub use self::examine::examine;
pub use self::judge::judge;
pub use self::lab::{Lab, mean_steps};
pub use self::method::Diagnose;
pub use self::plan::{Cast, Contender, Plan, Role, Skill, Tuning};
pub use self::shares::Effort;
pub use self::story::Story;
