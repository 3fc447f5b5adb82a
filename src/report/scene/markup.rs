//! A picture as HTML. Each card has a line of its own, so that the steps of a film share their lines.

use itertools::{Itertools, chain};

use super::drawing::boards;
use crate::canvas::{self, Lettering};
use crate::english::one_line;
use crate::game::{Change, Face, Form, Holding, Picture, Zone};

/// A row says how many it holds once that is hard to see.
const MIN_COUNTED: usize = 6;

fn escape(text: &str) -> String {
    canvas::escape(&one_line(text))
}

pub fn markup(picture: &Picture) -> String {
    match picture {
        Picture::Scene(scene) => {
            format!("{}<p>{}</p>", boards(scene).svg(Lettering::Page), escape(&scene.caption))
        }
        Picture::Spread(spread) => spread.zones.iter().flat_map(zone).join("\n"),
        Picture::Lacking => "<p>The game has gone on too long to draw.</p>".to_owned(),
    }
}

fn zone(Zone { title, holdings }: &Zone) -> impl Iterator<Item = String> {
    let (counters, others): (Vec<_>, Vec<_>) =
        holdings.iter().partition(|holding| holding.form == Form::Counter);
    let lines = chain(counters, others).flat_map(holding);
    chain!([format!("<section><h5>{}</h5>", escape(title))], lines, ["</section>".to_owned()])
}

fn holding(holding @ Holding { name, form, faces }: &Holding) -> Vec<String> {
    let name = escape(name);
    match form {
        Form::Counter => vec![format!(
            r#"<div class="counter">{name} {}</div>"#,
            faces.iter().map(|it| face("b", it)).join("")
        )],
        Form::Row => {
            let count = Some(holding.count())
                .filter(|count| !(1..MIN_COUNTED).contains(count) && !name.is_empty());
            let count = count.map_or(String::new(), |count| format!(" ({count})"));
            let class = if holding.is_pile() && !name.is_empty() { "row pile" } else { "row" };
            let cards = faces.iter().map(|it| face("b", it));
            chain!(
                [format!(r#"<div class="{class}"><span>{name}{count}</span>"#)],
                cards,
                ["</div>".to_owned()]
            )
            .collect()
        }
        Form::Grid { columns } => {
            let heading = columns.iter().map(|column| format!("<i>{column}</i>")).join("");
            let top = format!(
                r#"<div class="row"><span>{name}</span></div><div class="grid" style="--columns:{}"><i></i>{heading}"#,
                columns.len()
            );
            let row = |(number, row): (u32, &[Face])| {
                format!("<i>{number}</i>{}", row.iter().map(|it| face("b", it)).join(""))
            };
            chain!([top], (1..).zip(faces.chunks(columns.len())).map(row), ["</div>".to_owned()])
                .collect()
        }
        Form::Text => {
            let letter = |it: &Face| {
                if it.change == Change::New { face("mark", it) } else { escape(&it.label) }
            };
            let lines =
                faces.split(|it| it.label == "\n").map(|line| line.iter().map(letter).join(""));
            vec![format!("<pre>{}</pre>", lines.format("<br>"))]
        }
    }
}

fn face(tag: &str, Face { label, detail, twins, row, change }: &Face) -> String {
    let classes =
        chain((*change != Change::Same).then(|| change.into()), row.as_ref().map(|_| "hint"))
            .join(" ");
    let class = if classes.is_empty() { classes } else { format!(" class='{classes}'") };
    let title = row.as_ref().map_or(String::new(), |row| format!(r#" title="{}""#, escape(row)));
    let copies = if *twins > 0 { format!(" ×{}", twins + 1) } else { String::new() };
    let detail = if detail.is_empty() {
        String::new()
    } else {
        format!(" <small>{}</small>", escape(detail))
    };
    format!("<{tag}{class}{title}>{}{copies}{detail}</{tag}>", escape(label))
}
