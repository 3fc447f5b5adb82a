//! Charts of how strong players are.

use itertools::Itertools;

use super::estimates::curve;
use super::plot::{Plot, metric_axis};
use crate::analysis::Standings;
use crate::game::{Metric, Role};
use crate::report::chart::{Axis, Chart, Ink, Mark, Numbers, Panel, Ticks};
use crate::stats::Rating;

const MAX_PANELS: usize = 12;
/// The Elo points drawn of an interval that has no end.
const OPEN_END: f64 = 200.0;

/// A bound is a bar with no dot, from the bound outwards.
pub fn ratings(plot: &Plot<'_>) -> (Chart, String) {
    let shown = plot
        .results
        .standings
        .iter()
        .filter(|standings| plot.figure.cells.contains(&standings.cells[0]))
        .take(MAX_PANELS)
        .collect_vec();
    let order = shown.first().map(|standings| standings.order()).unwrap_or_default();
    let marks = |(row, &player): (usize, &usize), standings: &Standings| {
        let (Rating { elo, low, high }, y, ink) =
            (standings.ratings[player], row as f64, Ink::Series(0));
        let ends =
            low.or(high.map(|high| high - OPEN_END)).zip(high.or(low.map(|low| low + OPEN_END)));
        let bar = ends.map(|(low, high)| {
            if elo.is_some() {
                Mark::Whisker((low, y), (high, y), ink)
            } else {
                Mark::Line(vec![(low, y), (high, y)], Ink::Guide)
            }
        });
        bar.into_iter().chain(elo.map(|elo| Mark::Dot((elo, y), ink)))
    };
    let panel = |standings: &&Standings| Panel {
        title: standings.name.clone(),
        marks: order.iter().enumerate().flat_map(|row| marks(row, standings)).collect(),
    };
    let names = plot
        .results
        .experiment
        .tournament
        .iter()
        .flat_map(|tournament| order.iter().map(|&player| tournament.players[player].clone()));
    let x = Axis { title: "Elo".to_owned(), ticks: Ticks::Numbers(Numbers::default()) };
    let chart = plot.chart(
        x,
        Axis { title: String::new(), ticks: Ticks::Names(names.collect()) },
        shown.iter().map(panel).collect(),
    );
    (chart, "Elo ratings. Bars are 95% intervals; a dashed one has only its inner end.".to_owned())
}

pub fn tuning(plot: &Plot<'_>) -> (Chart, String) {
    let tune = plot.results.experiment.tune.as_ref();
    let metric = tune
        .and_then(|tune| plot.results.experiment.schema.metric(&tune.metric))
        .unwrap_or(plot.metric);
    let scores = (1..)
        .zip(tune.iter().flat_map(|tune| &tune.progress))
        .filter(|(_, score)| score.is_finite());
    let winner = tune
        .and_then(|tune| plot.results.estimate(tune.cell, &tune.metric))
        .map(|estimate| Mark::Level(estimate.value, Ink::Guide));
    let marks = winner
        .into_iter()
        .chain([Mark::Line(
            scores.map(|(generation, &score): (u32, _)| (generation.into(), score)).collect(),
            Ink::Series(0),
        )])
        .collect();
    let x = Axis {
        title: "generation".to_owned(),
        ticks: Ticks::Numbers(Numbers { whole: true, ..Numbers::default() }),
    };
    let chart =
        plot.chart(x, metric_axis(metric, false), vec![Panel { title: String::new(), marks }]);
    (
        chart,
        format!(
            "The mean {} of each generation's candidates. The dashed line is the winner's, on fresh trials.",
            metric.name
        ),
    )
}

pub fn thinking(plot: &Plot<'_>) -> (Chart, String) {
    let rungs = |number: usize| {
        let rung = move |metric: &Metric| {
            if let Role::Rung(depth) = metric.role {
                Some((depth.into(), plot.results.estimate(number, &metric.name)?))
            } else {
                None
            }
        };
        plot.cell(number).metrics().iter().filter_map(rung)
    };
    let series = |(series, cells): (usize, Vec<usize>)| {
        curve(&mut cells.into_iter().flat_map(rungs).collect_vec(), Ink::Series(series), true)
    };
    let panels = plot.panels(|cells| {
        plot.by_series(cells)
            .into_iter()
            .flat_map(series)
            .chain([Mark::Level(0.5, Ink::Guide)])
            .collect()
    });
    let x = Axis {
        title: "plies of search".to_owned(),
        ticks: Ticks::Numbers(Numbers { whole: true, ..Numbers::default() }),
    };
    let y = Axis { title: "points against one ply less".to_owned(), ..plot.value_axis(false) };
    (plot.chart(x, y, panels), "Does more thinking keep winning more? Above 50%, the deeper search is the stronger. Bands are 95% intervals.".to_owned())
}
