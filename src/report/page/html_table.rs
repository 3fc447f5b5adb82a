//! A table as HTML.

use itertools::Itertools;

use super::html::{beside, escape};
use super::markdown::url;
use super::table::{Style, TableEntry};
use super::{EmbeddedGame, TextTable};

/// A column with longer text is not squeezed on a narrow screen.
const LONG_TEXT: usize = 80;

impl TextTable {
    /// `games` are those that the page holds.
    pub(super) fn html(&self, games: &[&EmbeddedGame]) -> String {
        let class = |column: usize| match self.is_numeric(column) {
            true => r#" class="number""#,
            false if self.rows.iter().any(|row| row[column].text.len() > LONG_TEXT) => {
                r#" class="prose""#
            }
            false => "",
        };
        let classes = (0..self.headings.len()).map(class).collect_vec();
        let span = |(span, columns): (Option<&str>, usize)| match span {
            Some(span) => {
                format!(r#"<th scope="colgroup" colspan="{columns}">{}</th>"#, escape(span))
            }
            None => format!(r#"<td colspan="{columns}"></td>"#),
        };
        let spans = self.spans().map(|spans| {
            format!(r#"<tr class="spans">{}</tr>"#, spans.into_iter().map(span).join(""))
        });
        let heading = |(column, class): (usize, &&str)| {
            format!(r#"<th scope="col"{class}>{}</th>"#, escape(self.subheading(column)))
        };
        let headings = classes.iter().enumerate().map(heading).join("");

        // In print, each row of a table that is too wide wraps, and each entry has its heading beside it.
        let is_wide = !self.fits_on_paper();
        let cell = |(column, entry): (usize, &TableEntry)| {
            let value = entry
                .value
                .filter(|value| value.is_finite())
                .map(|value| format!(r#" data-value="{}""#, value as f32));
            let label =
                is_wide.then(|| format!(r#" data-label="{}""#, escape(&self.headings[column])));
            format!(
                "<td{}{}{}>{}</td>",
                classes[column],
                value.unwrap_or_default(),
                label.unwrap_or_default(),
                entry.html(games)
            )
        };
        let rows = self
            .rows
            .iter()
            .map(|row| format!("<tr>{}</tr>\n", row.iter().enumerate().map(cell).join("")));
        let caption =
            self.caption.iter().map(|caption| format!("<caption>{}</caption>", escape(caption)));
        format!(
            "<div class=\"scrolls\"><table{}>{}<thead>{}<tr>{headings}</tr></thead>\n<tbody>{}</tbody></table></div>",
            if is_wide { r#" class="wide""# } else { "" },
            caption.format(""),
            spans.unwrap_or_default(),
            rows.format("")
        )
    }
}

impl TableEntry {
    fn html(&self, games: &[&EmbeddedGame]) -> String {
        let text = escape(&self.text);
        match &self.style {
            Style::Plain => text,
            Style::Strong => format!("<strong>{text}</strong>"),
            Style::Link(path) => format!(r#"<a href="{}">{text}</a>"#, url(path)),
            Style::Game(path) => {
                match games.iter().position(|game| game.file.as_ref() == Some(path)) {
                    Some(number) => format!(r##"<a href="#game-{number}">{text}</a>"##),
                    None => beside(path),
                }
            }
        }
    }
}
