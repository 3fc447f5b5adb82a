//! The tables of what solving and diagnosing found.

use std::ops::Range;

use super::frame::Frame;
use crate::analysis::Results;
use crate::game::Answer;
use crate::stats::Estimate;

/// The rows that `part` picks from each cell's answer, each with the cell's number.
fn of_answers<'a, T: 'a>(
    results: &'a Results<'_>,
    cells: Range<usize>,
    part: fn(&Answer) -> &[T],
) -> impl Iterator<Item = (usize, &'a T)> {
    cells.flat_map(move |cell| {
        results.outcomes[cell].answer().into_iter().flat_map(part).map(move |row| (cell, row))
    })
}

pub fn moves(results: &Results<'_>, cells: Range<usize>) -> Frame {
    let rows = || of_answers(results, cells.clone(), |answer| &answer.moves);
    Frame::default()
        .wholes("cell", rows().map(|(cell, _)| Some(cell)))
        .texts("move", rows().map(|(_, first)| Some(&*first.name)))
        .wholes("value", rows().map(|(_, first)| first.value))
        .wholes("remoteness", rows().map(|(_, first)| first.remoteness))
}

pub fn strategy(results: &Results<'_>, cells: Range<usize>) -> Frame {
    let rows = || of_answers(results, cells.clone(), |answer| &answer.strategy);
    Frame::default()
        .wholes("cell", rows().map(|(cell, _)| Some(cell)))
        .wholes("player", rows().map(|(_, row)| Some(row.player)))
        .texts("situation", rows().map(|(_, row)| Some(&*row.situation)))
        .texts("option", rows().map(|(_, row)| Some(&*row.option)))
        .numbers("probability", rows().map(|(_, row)| Some(row.probability)))
        .numbers("value", rows().map(|(_, row)| row.value))
}

pub fn faults(results: &Results<'_>) -> Frame {
    let rows = || {
        let judged = results.judged.iter();
        judged
            .flat_map(|judged| judged.findings.faults.iter().map(|fault| (judged.main_cell, fault)))
    };
    Frame::default()
        .wholes("cell", rows().map(|(cell, _)| Some(cell)))
        .texts("kind", rows().map(|(_, fault)| Some(<&str>::from(fault.kind))))
        .texts("subject", rows().map(|(_, fault)| fault.subject.as_deref()))
        .numbers("estimate", rows().map(|(_, fault)| Some(fault.estimate.value)))
        .numbers("ci_low", rows().map(|(_, fault)| Some(fault.estimate.bounds().0)))
        .numbers("ci_high", rows().map(|(_, fault)| Some(fault.estimate.bounds().1)))
        .texts("text", rows().map(|(_, fault)| Some(fault.text())))
}

pub fn options(results: &Results<'_>, cells: Range<usize>) -> Frame {
    let rows = || {
        let diagnoses = cells.clone().filter_map(|cell| Some((cell, results.diagnosis(cell)?)));
        diagnoses.flat_map(|(cell, diagnosis)| diagnosis.options.iter().map(move |row| (cell, row)))
    };
    let frame = Frame::default()
        .wholes("cell", rows().map(|(cell, _)| Some(cell)))
        .texts("option", rows().map(|(_, row)| Some(&*row.option)))
        .texts("decision", rows().map(|(_, row)| row.decision.as_deref()))
        .wholes("offered", rows().map(|(_, row)| Some(row.offered)))
        .wholes("taken", rows().map(|(_, row)| Some(row.taken)));
    let frame =
        with_interval(frame, "takers_score", &Vec::from_iter(rows().map(|(_, row)| row.takers)));
    let frame =
        with_interval(frame, "always_gain", &Vec::from_iter(rows().map(|(_, row)| row.always)));
    with_interval(frame, "never_gain", &Vec::from_iter(rows().map(|(_, row)| row.never)))
}

pub fn with_interval(frame: Frame, name: &str, estimates: &[Option<Estimate>]) -> Frame {
    let intervals = || estimates.iter().map(|&estimate| estimate?.interval);
    frame
        .numbers(name, estimates.iter().map(|&estimate| Some(estimate?.value)))
        .numbers(&format!("{name}_low"), intervals().map(|interval| Some(interval?.low)))
        .numbers(&format!("{name}_high"), intervals().map(|interval| Some(interval?.high)))
}
