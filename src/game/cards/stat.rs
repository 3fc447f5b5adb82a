//! A stat is one card's value in one column, such as Smithy's cost. An experiment can change it.

use std::sync::Arc;

use super::list::Cards;
use crate::game::value::Value;

#[derive(Clone, Debug)]
pub struct Stat {
    /// The parameter that names the list.
    pub list: Arc<str>,
    pub card: String,
    pub column: String,
    /// The value in each file that the experiment uses as the list. The default file has no name.
    pub(super) printed: Vec<(Option<Arc<str>>, Value)>,
}

impl Stat {
    pub fn new(list: &str, card: &str, column: &str) -> Self {
        let (card, column) = (card.to_owned(), column.to_owned());
        Self { list: list.into(), card, column, printed: Vec::new() }
    }

    /// The value that the list itself has. `file` is the list's, if the experiment names one.
    pub fn printed(&self, file: Option<&str>) -> Option<&Value> {
        self.printed.iter().find(|(of, _)| of.as_deref() == file).map(|(_, value)| value)
    }

    /// Writes `value` into every row of the card, and says whether the list has such a cell. Empty text
    /// empties the cell.
    pub fn set(&self, cards: &mut Cards, value: &Value) -> bool {
        let (rows, Some(column)) = (cards.rows_of(&self.card), cards.column(&self.column)) else {
            return false;
        };
        let value = value.number().map_or_else(|| value.clone(), Value::Number);
        for &row in &rows {
            Arc::make_mut(&mut cards.rows[row])[column] =
                Some(value.clone()).filter(|value| value.text() != Some(""));
        }
        !rows.is_empty()
    }
}
