//! Fills the placeholders of an author's text.

use itertools::Itertools;

use super::band::in_band;
use super::headline::automatic;
use super::tournament::elo;
use crate::analysis::Results;
use crate::digits::Digits;
use crate::english::count;
use crate::experiment::wording::{Part, Placeholder, Subject, Wording};
use crate::report::phrases::setup_of;
use crate::stats::{Estimate, Rating, median};

pub fn fill(results: &Results<'_>, wording: &Wording) -> String {
    let text = |part: &Part| match part {
        Part::Text(text) => text.clone(),
        Part::Value(placeholder) => {
            value(results, placeholder).unwrap_or_else(|| "(no value)".to_owned())
        }
    };
    wording.0.iter().map(text).join("").lines().map(str::trim).join(" ")
}

fn value(results: &Results<'_>, placeholder: &Placeholder) -> Option<String> {
    let (experiment, all) = (results.experiment, || placeholder.cells.iter().copied());
    let cell = match &placeholder.choice {
        Some((metric, goal)) => {
            results.contest(metric, *goal, &results.contenders(metric, all()))?.winner
        }
        None => all().min_by_key(|&cell| {
            (results.outcomes[cell].is_unsolved(), experiment.cells[cell].is_sampled())
        })?,
    };
    let written = |metric: &str, estimate: Estimate, write: fn(Digits, Estimate) -> String| {
        let percent = experiment.schema.metric(metric)?.is_percent();
        let digits = placeholder.decimals.map_or_else(
            || Digits::of(percent, [estimate]),
            |decimals| Digits::fixed(percent, decimals),
        );
        Some(write(
            digits,
            if placeholder.is_bare { Estimate::certain(estimate.value) } else { estimate },
        ))
    };
    match &placeholder.subject {
        Subject::Estimate(metric) => {
            written(metric, results.estimate(cell, metric)?, Digits::estimate)
        }
        Subject::Difference(metric) => {
            written(metric, results.difference(cell, metric)?, Digits::gain)
        }
        Subject::Median(metric) => {
            let values =
                results.contenders(metric, all()).into_iter().map(|(_, found)| found.value);
            written(metric, Estimate::certain(median(values)?), Digits::estimate)
        }
        &Subject::Group(breakdown, by) => {
            let tally = results.outcomes[cell].sample()?.group(breakdown, Some(by))?;
            written(&experiment.breakdowns[breakdown].metric, tally.estimate()?, Digits::estimate)
        }
        Subject::Level(factor) => results.names().level(factor, &experiment.cells[cell]),
        Subject::Setup => Some(setup_of(results, cell)),
        Subject::Trials => results.trials(cell).map(count),
        Subject::Games => results.games(cell).map(count),
        Subject::Count => Some(count(all().map(|cell| setup_of(results, cell)).unique().count())),
        Subject::InBand => {
            let metric =
                experiment.schema.metric(&experiment.presentation.band.as_ref()?.metric)?;
            let estimates = results.contenders(&metric.name, all());
            Some(count(
                estimates.iter().filter(|&&(_, found)| in_band(results, metric, found)).count(),
            ))
        }
        &Subject::Elo(player) => {
            let rating =
                results.standings.iter().find(|standings| standings.cells.contains(&cell))?.ratings
                    [player];
            Some(elo(if placeholder.is_bare && rating.elo.is_some() {
                Rating { low: None, ..rating }
            } else {
                rating
            }))
        }
        Subject::Answer => Some(automatic(results)),
    }
}
