//! Turns what a seat knows into features, with no help from the game's author.
//!
//! A feature is a hash that names one thing which may be so, such as "the second Smithy that the next
//! player bought". The network has a row of weights for each. Features come from the seat's own events,
//! options and `seen`, and from the state only while nothing has been hidden from the seat.

mod board;
mod describe;
mod feature;
mod likeness;
mod memory;
mod options;
mod perceiver;
mod ranks;
mod schema;
mod sites;

pub use self::feature::{Feature, Sign, in_order};
pub use self::memory::{Memory, Sighting};
pub use self::perceiver::{Perceiver, Percept};
pub use self::schema::{Schema, SchemaSurvey};
