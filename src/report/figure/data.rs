//! What a chart shows, as CSV with a row for each mark.

use itertools::Itertools;

use crate::english::plain_number;
use crate::report::chart::{Axis, Chart};
use crate::report::data::Frame;

const OWN_COLUMNS: [&str; 8] =
    ["cell", "setup", "name", "panel", "series", "estimate", "ci_low", "ci_high"];

/// A column that would be empty is left out, and so is the axis that has the estimates.
pub fn csv(chart: &Chart) -> String {
    let rows = chart.panels.iter().flat_map(|panel| panel.data().map(move |datum| (panel, datum)));
    let rows = rows.collect_vec();
    let subjects = || rows.iter().map(|(_, datum)| datum.subject.as_ref());
    let mut frame = Frame::default();
    if subjects().flatten().any(|subject| subject.cell.is_some()) {
        frame = frame.wholes("cell", subjects().map(|subject| subject?.cell));
    }
    let of_subject = if frame.get("cell").is_some() { "setup" } else { "name" };
    let titles =
        rows.iter().map(|(panel, _)| Some(&*panel.title).filter(|title| !title.is_empty()));
    let columns = [
        (of_subject, subjects().map(|subject| Some(&*subject?.name)).collect_vec()),
        ("panel", titles.collect()),
        ("series", rows.iter().map(|(_, datum)| chart.series(datum.ink)).collect()),
    ];
    for (heading, texts) in columns.iter().filter(|(_, texts)| texts.iter().any(Option::is_some)) {
        frame = with_texts(frame, heading, texts);
    }
    if !chart.lies_flat() {
        frame = with_axis(frame, &chart.x, rows.iter().map(|(_, datum)| datum.at.0));
    }
    if chart.y.names().is_some() {
        frame = with_axis(frame, &chart.y, rows.iter().map(|(_, datum)| datum.at.1));
    }
    let estimates = || rows.iter().map(|(_, datum)| datum.estimate);
    frame
        .numbers("estimate", estimates().map(|estimate| Some(estimate.value)))
        .numbers("ci_low", estimates().map(|estimate| Some(estimate.interval?.low)))
        .numbers("ci_high", estimates().map(|estimate| Some(estimate.interval?.high)))
        .csv()
}

/// The column is named for the axis's title, unless another has that name.
fn with_axis(frame: Frame, axis: &Axis, places: impl Iterator<Item = f64>) -> Frame {
    let mut heading = if axis.title.is_empty() { "label".to_owned() } else { axis.title.clone() };
    while OWN_COLUMNS.contains(&&*heading) || frame.get(&heading).is_some() {
        heading.push('_');
    }
    match axis.names() {
        Some(_) => {
            with_texts(frame, &heading, &places.map(|place| axis.name_at(place)).collect_vec())
        }
        None => frame.numbers(&heading, places.map(Some)),
    }
}

fn with_texts(frame: Frame, heading: &str, texts: &[Option<&str>]) -> Frame {
    frame.texts(
        heading,
        texts.iter().map(|text| text.map(|text| plain_number(text).replace('−', "-"))),
    )
}
