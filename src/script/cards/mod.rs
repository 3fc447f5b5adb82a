//! Card lists: the rows of a spreadsheet, as a script's parameter. A row need not be a card.

mod mentions;
mod read;
mod rows;
mod usage;
mod values;

pub use self::usage::check_usage;
use crate::game::Value;
use crate::input::Place;

pub struct Cards {
    /// The columns' names. None is empty, and no two have the same [`column_key`].
    pub header: Vec<String>,
    /// Each row is as long as the header, with `None` for an empty cell.
    pub rows: Vec<Vec<Option<Value>>>,
    /// Where each row is in the file.
    pub places: Vec<Place>,
    /// For each column, the first row in which a workbook has a date.
    pub first_dates: Vec<Option<Place>>,
}

/// The normal form by which a column is looked up: `Victory Points` becomes `victory_points`.
pub fn column_key(name: &str) -> String {
    name.to_lowercase().replace(' ', "_")
}
