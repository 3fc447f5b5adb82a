//! Card lists: the rows of a spreadsheet, as a parameter. A row need not be a card.

mod list;
mod read;
mod rows;
mod slips;
mod stat;
mod stat_fields;
mod values;

pub use self::list::{Cards, column_key, loosely};
pub use self::stat::Stat;
pub use self::stat_fields::{Mention, NamedList, explain_unknown_stat, stat_fields};
