//! A page as one HTML file that needs no other.

use itertools::Itertools;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::markdown::url;
use super::table::{Style, TableEntry, one_line};
use super::{Block, Film, Image, Page, TextTable};

const STYLE: &str = include_str!("../../../web/page.css");
const SCRIPTS: [&str; 3] = [
    include_str!("../../../web/tables.js"),
    include_str!("../../../web/charts.js"),
    include_str!("../../../web/games.js"),
];
/// A Content Security Policy, under which the browser refuses to load anything from elsewhere.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// The bytes that figures may take. Beyond that, a figure or its data is only linked to.
const ROOM_FOR_FIGURES: usize = 3_600_000;
/// A column with longer text is not squeezed on a narrow screen.
const LONG_TEXT: usize = 80;
const MAX_DATA_BYTES: usize = 200_000;

fn escape(text: &str) -> String {
    crate::canvas::escape(&one_line(text))
}

impl Page {
    pub fn html(&self) -> String {
        let title = self.0.iter().find_map(|block| {
            if let Block::Heading { text, .. } = block { Some(escape(text)) } else { None }
        });
        let mut room = ROOM_FOR_FIGURES;
        let body = self.0.iter().map(|block| self.block(block, &mut room)).join("\n");
        let scripts =
            SCRIPTS.map(|script| format!("<script type=\"module\">\n{script}</script>\n")).concat();
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<link rel="icon" href="data:,">
<title>{}</title>
<style>
{STYLE}</style>
<main>
{body}
</main>
{scripts}</html>
"#,
            title.unwrap_or_default()
        )
    }

    fn block(&self, block: &Block, room: &mut usize) -> String {
        match block {
            Block::Heading { level, text } => format!("<h{level}>{}</h{level}>", escape(text)),
            Block::Lead(text) => format!(r#"<p class="lead">{}</p>"#, escape(text)),
            Block::Paragraph(text) => format!("<p>{}</p>", escape(text)),
            Block::List(items) => format!(
                "<ul>{}</ul>",
                items.iter().map(|item| format!("<li>{}</li>", escape(item))).join("")
            ),
            Block::Table { table, .. } => self.html_table(table),
            Block::Code(code) => {
                format!(r#"<pre tabindex="0">{}</pre>"#, code.lines().map(escape).join("\n"))
            }
            Block::Image(image) => figure(image, room),
            Block::Films { heading, films } => {
                let details = |(number, film): (usize, &Film)| {
                    let (open, title) =
                        (if number == 0 { " open" } else { "" }, escape(&film.title));
                    format!(
                        r#"<details class="game"{open}><summary>{title}</summary><div id="game-{number}">{}</div></details>"#,
                        film.html
                    )
                };
                let heading = heading.iter().map(|heading| format!("<h2>{}</h2>", escape(heading)));
                heading.chain(films.iter().enumerate().map(details)).join("\n")
            }
        }
    }

    fn html_table(&self, table: &TextTable) -> String {
        let class = |column: usize| match table.is_numeric(column) {
            true => r#" class="number""#,
            false if table.rows.iter().any(|row| row[column].text.len() > LONG_TEXT) => {
                r#" class="prose""#
            }
            false => "",
        };
        let classes = (0..table.headings.len()).map(class).collect_vec();
        let headings = table
            .headings
            .iter()
            .zip(&classes)
            .map(|(text, class)| format!(r#"<th scope="col"{class}>{}</th>"#, escape(text)))
            .join("");
        let row = |row: &Vec<TableEntry>| {
            row.iter()
                .zip(&classes)
                .map(|(entry, class)| format!("<td{class}>{}</td>", self.entry(entry)))
                .join("")
        };
        let rows = table.rows.iter().map(|entries| format!("<tr>{}</tr>\n", row(entries))).join("");
        let caption = table
            .caption
            .iter()
            .map(|caption| format!("<caption>{}</caption>", escape(caption)))
            .join("");
        format!(
            "<div class=\"table\"><table>{caption}<thead><tr>{headings}</tr></thead>\n<tbody>{rows}</tbody></table></div>"
        )
    }

    fn entry(&self, entry: &TableEntry) -> String {
        let text = escape(&entry.text);
        match &entry.style {
            Style::Plain => text,
            Style::Strong => format!("<strong>{text}</strong>"),
            Style::Link(path) => {
                let mut films = self.0.iter().flat_map(|block| {
                    if let Block::Films { films, .. } = block { &films[..] } else { &[] }
                });
                let here = films
                    .position(|film| film.file.as_ref() == Some(path))
                    .map(|number| format!("#game-{number}"));
                format!(r#"<a href="{}">{text}</a>"#, here.unwrap_or_else(|| url(path)))
            }
        }
    }
}

fn figure(Image { path, caption, svg, data }: &Image, room: &mut usize) -> String {
    const UNSAFE: &AsciiSet =
        &CONTROLS.add(b'"').add(b'#').add(b'%').add(b'&').add(b'<').add(b'>').add(b' ').add(b'?');
    let mut fits = |text: &String| room.checked_sub(text.len()).map(|left| *room = left).is_some();
    let drawing = match fits(svg) {
        true => svg.replacen(
            "<svg ",
            &format!(r#"<svg role="img" aria-label="{}" style="zoom:1.5" "#, escape(caption)),
            1,
        ),
        false => format!(r#"<a href="{}">This figure is too large for the page.</a>"#, url(path)),
    };
    let link = |(path, csv): &(String, String)| {
        let inline = (csv.len() <= MAX_DATA_BYTES)
            .then(|| format!("data:text/csv;charset=utf-8,{}", utf8_percent_encode(csv, UNSAFE)));
        let name = escape(path.rsplit('/').next().unwrap_or_default());
        format!(
            r#" <a download="{name}" href="{}">Save the data</a>"#,
            inline.filter(fits).unwrap_or_else(|| url(path))
        )
    };
    let class = if data.is_some() { r#" class="chart""# } else { "" };
    format!(
        "<figure{class}>{drawing}<figcaption>{}{}</figcaption></figure>",
        escape(caption),
        data.as_ref().map(link).unwrap_or_default()
    )
}
