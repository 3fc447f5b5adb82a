//! A card list once it is read, and how its cards and columns are found by name.

use std::sync::Arc;

use itertools::Itertools;

use crate::game::value::Value;
use crate::input::Place;

#[derive(Clone)]
pub struct Cards {
    /// The columns' names. None is empty, and no two have the same [`column_key`].
    pub header: Vec<String>,
    /// Each row is as long as the header, with `None` for an empty cell.
    pub rows: Vec<Arc<[Option<Value>]>>,
    /// Where each row is in the file.
    pub places: Arc<[Place]>,
    /// For each column, the first row in which a workbook has a date.
    pub first_dates: Vec<Option<Place>>,
}

/// The normal form by which a column is looked up: `Victory Points` becomes `victory_points`.
pub fn column_key(name: &str) -> String {
    name.to_lowercase().replace(' ', "_")
}

/// A name without what people leave out or change when they type it: capitals, spaces, commas and quotes.
pub fn loosely(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', ',', '\'', '’', '"'], "")
}

impl Cards {
    /// The column of the cards' names: the one called `name`, or else the first.
    pub fn name_column(&self) -> usize {
        self.column("name").unwrap_or(0)
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|column| column_key(column) == column_key(name))
    }

    /// By row, its card's name. A row with no name has empty text.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let column = self.name_column();
        self.rows.iter().map(move |row| row[column].iter().join(""))
    }

    /// The rows of one card. A list may have a row for each copy.
    pub fn rows_of(&self, card: &str) -> Vec<usize> {
        let card = loosely(card);
        self.names().positions(|name| loosely(&name) == card).collect()
    }
}
