//! A script's table as lines of text.

use itertools::{Itertools, chain};
use unicode_width::UnicodeWidthStr;

use crate::game::{Change, Face, Form, Holding, Spread, Zone};

/// A zone's title, and then its holdings. `*` marks what has changed.
pub fn list(spread: &Spread) -> Vec<String> {
    let zone = |Zone { title, holdings }: &Zone| {
        let (counters, others): (Vec<_>, Vec<_>) =
            holdings.iter().partition(|holding| holding.form == Form::Counter);
        let counters = counters.into_iter().flat_map(holding).join(", ");
        let lines = others.into_iter().flat_map(holding).map(|line| format!("  {line}"));
        chain([format!("{title}: {counters}").trim_end().to_owned()], lines).collect_vec()
    };
    spread.zones.iter().flat_map(zone).collect()
}

fn holding(holding @ Holding { name, form, faces }: &Holding) -> Vec<String> {
    let named = |text: String, separator: &str| {
        if name.is_empty() { text } else { format!("{name}{separator}{text}") }
    };
    let mut present = faces.iter().filter(|it| it.change != Change::Gone).map(face);
    match form {
        Form::Counter => vec![named(present.join(""), " ")],
        Form::Row if holding.count() == 0 => vec![named("none".to_owned(), ": ")],
        Form::Row if holding.is_pile() => vec![named(format!("{} in all", holding.count()), ": ")],
        Form::Row => vec![named(present.join(", "), ": ")],
        Form::Grid { columns } => {
            let squares = present
                .map(|text| if text.is_empty() { ".".to_owned() } else { text })
                .collect_vec();
            let width = chain(&squares, columns).map(|text| text.width()).max().unwrap_or(0);
            let line = |start: String, row: &[String]| {
                let padded = row.iter().map(|text| " ".repeat(width - text.width()) + text);
                format!("{start:>2} {}", padded.format(" "))
            };
            let rows = (1u32..)
                .zip(squares.chunks(columns.len()))
                .map(|(number, row)| line(number.to_string(), row));
            chain([named(String::new(), ":"), line(String::new(), columns)], rows).collect()
        }
        Form::Text => {
            faces.iter().map(|it| &it.label).join("").lines().map(str::to_owned).collect()
        }
    }
}

fn face(Face { label, detail, twins, change, .. }: &Face) -> String {
    let star = if *change == Change::New { "*" } else { "" };
    let copies = if *twins > 0 { format!(" ×{}", twins + 1) } else { String::new() };
    let detail = if detail.is_empty() { String::new() } else { format!(" ({detail})") };
    format!("{star}{label}{copies}{detail}")
}
