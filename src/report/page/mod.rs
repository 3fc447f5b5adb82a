//! A page of text and tables, and its formats. Nothing here knows of experiments.

mod film;
mod fit;
mod forecast;
mod html;
mod html_table;
mod latex;
mod markdown;
mod table;
mod tex;

use std::iter;

pub use self::film::film_html;
pub use self::latex::macros;
pub use self::table::{NUMBER, Style, TableEntry, TextTable, Tiers};
use crate::canvas::Canvas;

/// Blocks of plain text. Each format escapes all of it, so a user's words are never markup.
#[derive(Default)]
pub struct Page(Vec<Block>);

enum Block {
    Heading {
        level: usize,
        text: String,
    },
    /// The answer, which opens a report.
    Lead(String),
    Paragraph(String),
    List(Vec<String>),
    Table {
        /// The stem of the table's own file, if it is also written alone.
        name: String,
        table: TextTable,
    },
    Code(String),
    Image(Box<Image>),
    /// A long table that only HTML shows, folded away under its title.
    Appendix {
        title: String,
        table: TextTable,
    },
    /// Games to step through, which only HTML shows.
    Games {
        heading: Option<String>,
        games: Vec<EmbeddedGame>,
    },
}

pub struct Image {
    pub path: String,
    pub caption: String,
    /// The picture itself, which HTML embeds.
    pub drawing: Canvas,
    /// The same, laid out for a phone.
    pub narrow: Option<Canvas>,
    /// The path and the text of the CSV file with the values drawn.
    pub data: Option<(String, String)>,
}

/// One game that a web page steps through.
pub struct EmbeddedGame {
    pub title: String,
    /// The file with the game as text. In HTML, a link to that file leads to the game instead.
    pub file: Option<String>,
    /// From [`film_html`].
    pub html: String,
}

impl Page {
    pub fn heading(&mut self, level: usize, text: impl Into<String>) {
        self.0.push(Block::Heading { level, text: text.into() });
    }

    pub fn lead(&mut self, text: &str) {
        self.0.push(Block::Lead(text.to_owned()));
    }

    /// An empty paragraph is left out.
    pub fn paragraph(&mut self, text: impl Into<String>) {
        self.0.extend(Some(text.into()).filter(|text| !text.is_empty()).map(Block::Paragraph));
    }

    pub fn paragraphs(&mut self, texts: impl IntoIterator<Item = impl Into<String>>) {
        texts.into_iter().for_each(|text| self.paragraph(text));
    }

    pub fn list(&mut self, items: Vec<String>) {
        if !items.is_empty() {
            self.0.push(Block::List(items));
        }
    }

    /// A second table of one name becomes `name-2`.
    pub fn table(&mut self, name: &str, table: TextTable) {
        let mut names =
            iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
        let name = names
            .find(|name| self.tables().all(|(taken, _)| !taken.eq_ignore_ascii_case(name)))
            .unwrap_or_default();
        self.0.push(Block::Table { name, table });
    }

    pub fn code(&mut self, code: String) {
        self.0.push(Block::Code(code));
    }

    pub fn image(&mut self, image: Image) {
        self.0.push(Block::Image(Box::new(image)));
    }

    pub fn appendix(&mut self, title: String, table: TextTable) {
        self.0.push(Block::Appendix { title, table });
    }

    pub fn games_to_step_through(&mut self, heading: Option<&str>, games: Vec<EmbeddedGame>) {
        if !games.is_empty() {
            self.0.push(Block::Games { heading: heading.map(str::to_owned), games });
        }
    }

    /// Each table with its name.
    pub fn tables(&self) -> impl Iterator<Item = (&str, &TextTable)> {
        self.0.iter().filter_map(|block| match block {
            Block::Table { name, table } => Some((&**name, table)),
            _ => None,
        })
    }
}
