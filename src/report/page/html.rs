//! A page as one HTML file that needs no other.

use itertools::Itertools;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::markdown::url;
use super::{Block, EmbeddedGame, Image, Page};
use crate::canvas::{Canvas, Lettering};
use crate::english::one_line;

const STYLE: &str = include_str!("../../../web/page.css");
const SCRIPTS: [&str; 4] = [
    include_str!("../../../web/tables.js"),
    include_str!("../../../web/overflow.js"),
    include_str!("../../../web/hints.js"),
    include_str!("../../../web/games.js"),
];
/// A Content Security Policy, under which the browser refuses to load anything from elsewhere.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// The bytes that a page's body may take. Beyond that, a figure or its data is only linked to.
const ROOM: usize = 4_800_000;
const MAX_DATA_BYTES: usize = 200_000;
/// On a narrow screen a figure scrolls, and its text does not shrink below this many pixels to a point.
const LEAST_ZOOM: f64 = 1.15;

pub fn escape(text: &str) -> String {
    crate::canvas::escape(&one_line(text))
}

/// A link to a file that the page does not hold, for a reader who may have only the page.
pub fn beside(path: &str) -> String {
    format!(r#"not in this page, but in <a href="{}">{}</a> beside it"#, url(path), escape(path))
}

impl Page {
    pub fn html(&self) -> String {
        let title = self.0.iter().find_map(|block| {
            if let Block::Heading { text, .. } = block { Some(escape(text)) } else { None }
        });
        let mut blocks = self.0.iter().map(|block| self.block(block)).collect_vec();
        let mut room = ROOM.saturating_sub(blocks.iter().map(String::len).sum());
        for (html, block) in blocks.iter_mut().zip(&self.0) {
            if let Block::Image(image) = block {
                *html = figure(image, &mut room);
            }
        }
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
{}
</main>
{scripts}</html>
"#,
            title.unwrap_or_default(),
            blocks.join("\n")
        )
    }

    /// A figure is left empty, since it gets only the room that the other blocks leave.
    fn block(&self, block: &Block) -> String {
        match block {
            Block::Heading { level, text } => format!("<h{level}>{}</h{level}>", escape(text)),
            Block::Lead(text) => format!(r#"<p class="lead">{}</p>"#, escape(text)),
            Block::Paragraph(text) => format!("<p>{}</p>", escape(text)),
            Block::List(items) => format!(
                "<ul>{}</ul>",
                items.iter().map(|item| format!("<li>{}</li>", escape(item))).join("")
            ),
            Block::Table { table, .. } => table.html(&self.games()),
            Block::Appendix { title, table } => {
                format!(
                    "<details><summary>{}</summary>{}</details>",
                    escape(title),
                    table.html(&[])
                )
            }
            Block::Code(code) => {
                format!(r#"<pre tabindex="0">{}</pre>"#, code.lines().map(escape).join("\n"))
            }
            Block::Image(_) => String::new(),
            Block::Games { heading, games } => {
                let details = |(number, game): (usize, &EmbeddedGame)| {
                    let (open, title) =
                        (if number == 0 { " open" } else { "" }, escape(&game.title));
                    format!(
                        r#"<details class="game"{open}><summary>{title}</summary><div id="game-{number}">{}</div></details>"#,
                        game.html
                    )
                };
                let heading = heading.iter().map(|heading| format!("<h2>{}</h2>", escape(heading)));
                heading.chain(games.iter().enumerate().map(details)).join("\n")
            }
        }
    }

    fn games(&self) -> Vec<&EmbeddedGame> {
        let blocks = self.0.iter();
        blocks
            .flat_map(|block| if let Block::Games { games, .. } = block { &games[..] } else { &[] })
            .collect()
    }
}

fn figure(Image { path, caption, drawing, narrow, data }: &Image, room: &mut usize) -> String {
    const UNSAFE: &AsciiSet =
        &CONTROLS.add(b'"').add(b'#').add(b'%').add(b'&').add(b'<').add(b'>').add(b' ').add(b'?');
    let mut fits = |text: &String| room.checked_sub(text.len()).map(|left| *room = left).is_some();
    let svg = |canvas: &Canvas, class: &str| {
        let least = (LEAST_ZOOM * canvas.width).round();
        let start = format!(
            r#"<svg role="img" aria-label="{}" class="{class}" style="width:{:.0}px;min-width:{least}px" "#,
            escape(caption),
            2.0 * canvas.size().0
        );
        canvas.svg(Lettering::Page).replacen("<svg ", &start, 1)
    };
    let drawing = match Some(svg(drawing, "wide")).filter(&mut fits) {
        Some(wide) => {
            let narrow = narrow.as_ref().map(|narrow| svg(narrow, "narrow")).filter(&mut fits);
            format!(r#"<div class="scrolls">{}{wide}</div>"#, narrow.unwrap_or_default())
        }
        None => format!("<p>This figure is large. It is {}.</p>", beside(path)),
    };
    let link = |(path, csv): &(String, String)| {
        let inline = (csv.len() <= MAX_DATA_BYTES)
            .then(|| format!("data:text/csv;charset=utf-8,{}", utf8_percent_encode(csv, UNSAFE)));
        let name = escape(path.rsplit('/').next().unwrap_or_default());
        match inline.filter(fits) {
            Some(inline) => format!(r#" <a download="{name}" href="{inline}">Save the data</a>"#),
            None => format!(" The data are {}.", beside(path)),
        }
    };
    let class = if data.is_some() { r#" class="chart""# } else { "" };
    format!(
        "<figure{class}>{drawing}<figcaption>{}{}</figcaption></figure>",
        escape(caption),
        data.as_ref().map(link).unwrap_or_default()
    )
}
