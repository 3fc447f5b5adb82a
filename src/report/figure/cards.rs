//! Charts of a diagnosis's cards. Each is `None` if no cell has anything to show.

use indexmap::IndexSet;
use itertools::{Itertools, chain};

use super::diagnosis::{diagnoses, panels};
use super::estimates::{level_point, upright_point};
use super::plot::Plot;
use crate::game::{CardRecord, Standing};
use crate::report::chart::{Axis, Chart, Datum, Ink, LegendEntry, Mark, Numbers, Subject};

const MAX_CARDS: usize = 60;
/// How far a card's worth lies above its row, and its lift below.
const OFFSET: f64 = 0.15;
/// The share of the range of costs over which cards of one cost lie side by side.
const JITTER: f64 = 0.03;
/// The share of that range within which a pointer finds a card.
const REACH: f64 = 0.015;

/// The axis of what a card does to a player's result. `name` is what that is called.
fn effect_axis(plot: &Plot<'_>, name: &str) -> Axis {
    match diagnoses(plot).all(|diagnosis| diagnosis.has_shares) {
        true => Axis::of_numbers(
            format!("{name} (percentage points of wins)"),
            Numbers { percent: true, points: true, ..Numbers::default() },
        ),
        false => Axis::of_numbers(format!("{name} (score)"), Numbers::default()),
    }
}

pub fn ranking(plot: &Plot<'_>) -> Option<(Chart, String)> {
    let ranked = || diagnoses(plot).flat_map(|diagnosis| diagnosis.cards.ranking());
    let all: IndexSet<&str> = ranked().map(|(main, _)| &*main.card).collect();
    let has_worth = ranked().any(|(main, _)| main.worth.is_some());
    let has_lift = ranked().any(|(_, drawn)| drawn.is_some_and(|drawn| drawn.lift.is_some()));
    let offset = if has_worth && has_lift { OFFSET } else { 0.0 };
    let panels = panels(plot, |diagnosis| {
        let points = |(main, drawn): (&CardRecord, Option<&CardRecord>)| {
            let row = all.get_index_of(&*main.card).filter(|&row| row < MAX_CARDS)? as f64;
            let worth = main.worth.map(|worth| level_point(worth, row - offset, Ink::Series(0)));
            let lift = drawn
                .and_then(|drawn| Some(level_point(drawn.lift?, row + offset, Ink::Series(1))));
            Some(chain(worth, lift).flatten())
        };
        let marks = diagnosis.cards.ranking().filter_map(points).flatten().collect_vec();
        chain((!marks.is_empty()).then_some(Mark::Post(0.0, Ink::Guide)), marks).collect()
    })?;
    let y = Axis::of_names("", all.iter().take(MAX_CARDS).map(|&card| card.to_owned()));
    let mut chart = plot.chart(effect_axis(plot, "effect"), y, panels);
    let series =
        [(has_worth, "worth: of being allowed to take it"), (has_lift, "lift: of drawing it")];
    let key = |(series, (is_shown, text)): (usize, (bool, &str))| {
        is_shown.then(|| LegendEntry {
            text: text.to_owned(),
            ink: Ink::Series(series),
            line: false,
            dot: true,
        })
    };
    chart.legend = series.into_iter().enumerate().filter_map(key).collect();
    let which = if all.len() > MAX_CARDS {
        format!("the first {MAX_CARDS} cards")
    } else {
        "each card".to_owned()
    };
    Some((
        chart,
        format!("The effect of {which} on a skilled player's result. Bars are 95% intervals."),
    ))
}

pub fn costs(plot: &Plot<'_>) -> Option<(Chart, String)> {
    let mut is_whole = true;
    for diagnosis in diagnoses(plot) {
        is_whole &= diagnosis
            .cards
            .records
            .iter()
            .filter_map(|record| record.cost)
            .all(|cost| cost.fract() == 0.0);
    }
    let panels = panels(plot, |diagnosis| {
        let cards =
            diagnosis.cards.ranking().filter_map(|(main, _)| Some((main.cost?, main.worth?, main)));
        let cards = cards.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
        let range = cards.last().zip(cards.first()).map_or(0.0, |(last, first)| last.0 - first.0);
        let mut marks = Vec::from_iter(cards.first().map(|_| Mark::Level(0.0, Ink::Guide)));
        for equals in cards.chunk_by(|a, b| a.0 == b.0) {
            for (place, &(cost, worth, record)) in equals.iter().enumerate() {
                let shift = (place as f64 + 0.5) / equals.len() as f64 - 0.5;
                let is_fault = record.standing.is_some_and(Standing::is_fault);
                let (x, ink) =
                    (cost + 2.0 * shift * JITTER * range, Ink::Series(usize::from(is_fault)));
                let drawn = upright_point(x, worth, ink)
                    .into_iter()
                    .filter(|mark| !matches!(mark, Mark::Datum(..)));
                marks.extend(drawn);
                // The pointer finds the mark where it is drawn, beside its true cost.
                let (card, reach) = (
                    Subject { name: record.card.clone(), cell: None, gives_place: false },
                    REACH * range.max(1.0),
                );
                let datum = Datum {
                    at: (cost, worth.value),
                    estimate: worth,
                    ink,
                    bar: Some(((x - reach, worth.value), (x + reach, worth.value))),
                    subject: Some(card),
                };
                marks.push(Mark::Datum(datum));
                marks.push(Mark::Tag {
                    at: (x, worth.value),
                    text: record.card.clone(),
                    is_first: is_fault,
                });
            }
        }
        marks
    })?;
    let x = Axis::of_numbers("cost", if is_whole { Numbers::WHOLE } else { Numbers::default() });
    let mut chart = plot.chart(x, effect_axis(plot, "worth"), panels);
    chart.legend.clear();
    let caption = "Each card's worth against its cost. A square marks a card that is at fault, and bars are 95% intervals. A name that has no room is left out.";
    Some((chart, caption.to_owned()))
}
