//! The tables of what a diagnosis found of the cards.

use std::ops::Range;

use super::findings::with_interval;
use super::frame::Frame;
use crate::analysis::Results;
use crate::game::CardFindings;

/// The rows that `part` picks from each cell's findings, each with the cell's number.
fn rows<'a, T>(
    results: &'a Results<'_>,
    cells: Range<usize>,
    part: fn(&CardFindings) -> &[T],
) -> Vec<(usize, &'a T)> {
    let findings = cells.filter_map(|cell| Some((cell, &results.diagnosis(cell)?.cards)));
    findings.flat_map(|(cell, cards)| part(cards).iter().map(move |row| (cell, row))).collect()
}

pub fn cards(results: &Results<'_>, cells: Range<usize>) -> Frame {
    let all = rows(results, cells, |cards| &cards.records);
    let rows = || all.iter().map(|(_, row)| row);
    let by_winners = |third: usize| rows().map(move |row| Some(row.by_winners?[third]));
    let frame = Frame::default()
        .wholes("cell", all.iter().map(|&(cell, _)| Some(cell)))
        .texts("card", rows().map(|row| Some(&*row.card)))
        .texts("action", rows().map(|row| Some(&*row.action)))
        .numbers("cost", rows().map(|row| row.cost))
        .numbers("games", rows().map(|row| Some(row.games)))
        .numbers("times", rows().map(|row| Some(row.times)))
        .numbers("wins_with", rows().map(|row| row.wins_with))
        .numbers("wins_without", rows().map(|row| row.wins_without));
    let frame = with_interval(frame, "lift", &Vec::from_iter(rows().map(|row| row.lift)));
    with_interval(frame, "worth", &Vec::from_iter(rows().map(|row| row.worth)))
        .numbers("winners_early", by_winners(0))
        .numbers("winners_middle", by_winners(1))
        .numbers("winners_late", by_winners(2))
        .numbers("losers", rows().map(|row| row.by_losers))
        .texts("standing", rows().map(|row| row.standing.map(<&str>::from)))
}

pub fn pairs(results: &Results<'_>, cells: Range<usize>) -> Frame {
    let all = rows(results, cells, |cards| &cards.pairs);
    let rows = || all.iter().map(|(_, row)| row);
    let frame = Frame::default()
        .wholes("cell", all.iter().map(|&(cell, _)| Some(cell)))
        .texts("card", rows().map(|row| Some(&*row.cards[0])))
        .texts("other_card", rows().map(|row| Some(&*row.cards[1])));
    with_interval(frame, "synergy", &Vec::from_iter(rows().map(|row| Some(row.synergy))))
        .flags("shown", rows().map(|row| Some(row.is_shown)))
}

pub fn prices(results: &Results<'_>, cells: Range<usize>) -> Frame {
    let all = rows(results, cells, |cards| &cards.prices);
    let rows = || all.iter().map(|(_, row)| row);
    let frame = Frame::default()
        .wholes("cell", all.iter().map(|&(cell, _)| Some(cell)))
        .texts("card", rows().map(|row| Some(&*row.card)))
        .numbers("cost", rows().map(|row| Some(row.cost)))
        .numbers("takers", rows().map(|row| row.takers));
    let frame = with_interval(frame, "lift", &Vec::from_iter(rows().map(|row| row.lift)));
    with_interval(frame, "worth", &Vec::from_iter(rows().map(|row| row.worth)))
        .texts("standing", rows().map(|row| Some(<&str>::from(row.standing))))
}
