//! The rows and cells of a sheet, whatever its file type.

use itertools::Itertools;

use crate::input::table::{ERRORS, spreadsheet_error};
use crate::input::{Place, Problem};

pub const MAX_CELLS: usize = 200_000;
/// The most cells that are read before the header is known, counting titles and the gaps between
/// columns.
pub const MAX_READ_CELLS: usize = 4 * MAX_CELLS;

pub struct Row {
    pub place: Place,
    /// The cells, without the empty ones at the end.
    pub cells: Vec<Cell>,
    /// The number of cells as they were written. `None` in a workbook, whose rows have no end.
    pub(super) width: Option<usize>,
    /// Whether the row follows an empty row, or is merged across columns, as a heading would be.
    pub is_set_apart: bool,
}

#[derive(Clone, Default)]
pub struct Cell {
    /// The trimmed text. A workbook's numbers are written as Rust writes them, and its dates as in
    /// ISO 8601.
    pub text: String,
    pub kind: CellKind,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum CellKind {
    #[default]
    Plain,
    /// What a workbook holds as a number, and not as text that looks like one.
    Number,
    /// A workbook's date or time.
    Date,
    /// Such as `#REF!`.
    Error,
    /// A formula that was saved without its result.
    Formula,
}

pub fn too_many_cells() -> Problem {
    let problem = Problem::new(format!("the list has more than {},000 cells", MAX_CELLS / 1000));
    problem.help("give each kind of card one row, with a column for its copies")
}

impl Row {
    /// The text in a column, which is empty past the row's end.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// The cells that are not empty, each with its column.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.cells.iter().map(|cell| &*cell.text).enumerate().filter(|(_, text)| !text.is_empty())
    }

    pub(super) fn check_results(&self) -> Result<(), Problem> {
        self.cells.iter().try_for_each(|Cell { text, kind }| match kind {
            CellKind::Error => Err(spreadsheet_error(&self.place, text)),
            CellKind::Formula => Err(self
                .place
                .problem(format!("the formula `{text}` was saved without its result"))
                .help("open the workbook in a spreadsheet program, and save it again")),
            CellKind::Plain | CellKind::Number | CellKind::Date => Ok(()),
        })
    }
}

impl Cell {
    pub(super) fn new(text: &str) -> Self {
        let text =
            text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
        Self {
            text: text.to_owned(),
            kind: if is_error(text) { CellKind::Error } else { CellKind::Plain },
        }
    }
}

/// Whether `text` is a spreadsheet's error: `#REF!` and the like in any language, LibreOffice's
/// `Err:502`, or the `#####` of too narrow a column.
fn is_error(text: &str) -> bool {
    let is_code = |code: &str| code.len() == 3 && code.parse::<u16>().is_ok();
    let is_shouted = |word: &str| {
        word.ends_with(['!', '?'])
            && word.contains(char::is_uppercase)
            && !word.contains(|c: char| c.is_lowercase() || c == ' ')
    };
    ERRORS.iter().chain(&["#NV", "#N/B", "#N/D", "#Н/Д"]).contains(&text)
        || text.strip_prefix("Err:").is_some_and(is_code)
        || text.strip_prefix('#').is_some_and(is_shouted)
        || (text.len() >= 5 && text.bytes().all(|byte| byte == b'#'))
}
