//! Charts of how strong players are.

use itertools::{Itertools, chain, iproduct};

use super::estimates::{curve, plain_line};
use super::plot::Plot;
use crate::analysis::Standings;
use crate::digits::Digits;
use crate::experiment::Candidate;
use crate::report::chart::{Axis, Chart, Ink, Mark, Numbers, Panel, Shades};
use crate::report::phrases::group_of;
use crate::stats::{Estimate, Interval, Rating};

const MAX_PANELS: usize = 12;
/// The length, in Elo points, at which an interval with no end is drawn.
const OPEN_END: f64 = 200.0;

fn chosen<'a>(plot: &'a Plot<'_>) -> impl Iterator<Item = &'a Standings> {
    plot.results
        .standings
        .iter()
        .filter(|standings| plot.figure.cells.contains(&standings.cells[0]))
}

pub fn matchups(plot: &Plot<'_>) -> (Chart, String) {
    let mut chosen = chosen(plot);
    let shown = chosen.by_ref().take(MAX_PANELS).collect_vec();
    let order = shown.first().map(|standings| &standings.order[..]).unwrap_or_default();
    let panel = |standings: &Standings| {
        let places = iproduct!(order.iter().zip(0u32..), order.iter().zip(0u32..));
        let tiles = places.filter_map(|((&player, row), (&opponent, column))| {
            let (share, place) =
                (standings.matchups.points(player, opponent)?, (column.into(), row.into()));
            let text = Digits::fixed(true, 0).bare(share.value);
            Some([Mark::Tile(place, share.value, text), Mark::datum(place, share, Ink::Series(0))])
        });
        Panel { title: group_of(plot.results, standings), marks: tiles.flatten().collect() }
    };
    let tournament = plot.results.experiment.tournament.as_ref();
    let names = || order.iter().filter_map(|&player| Some(tournament?.players[player].clone()));
    let panels = shown.into_iter().map(panel).collect();
    let mut chart =
        plot.chart(Axis::of_names("against", names()), Axis::of_names("", names()), panels);
    let numbers = Numbers { percent: true, ..Numbers::default() };
    chart.shades =
        Some(Shades { title: "the row's points".to_owned(), numbers, are_separate: false });
    let which = if chosen.next().is_some() { ", in the first tournaments" } else { "" };
    (chart, format!("Each row's share of the points against each column, over all seats{which}."))
}

pub fn ratings(plot: &Plot<'_>) -> (Chart, String) {
    let mut chosen = chosen(plot);
    let shown = chosen.by_ref().take(MAX_PANELS).collect_vec();
    let order = shown.first().map(|standings| &standings.order[..]).unwrap_or_default();
    let panel = |standings: &Standings| {
        let rows = order.iter().enumerate();
        let marks = rows.flat_map(|(row, &player)| rating(standings.ratings[player], row as f64));
        Panel { title: group_of(plot.results, standings), marks: marks.collect() }
    };
    let tournament = plot.results.experiment.tournament.as_ref();
    let names = order.iter().filter_map(|&player| Some(tournament?.players[player].clone()));
    let has_bound =
        shown.iter().flat_map(|shown| &shown.ratings).any(|rating| rating.elo.is_none());
    let x = Axis::of_numbers("Elo", Numbers::default());
    let chart = plot.chart(x, Axis::of_names("", names), shown.into_iter().map(panel).collect());
    let which = if chosen.next().is_some() { ", of the first tournaments" } else { "" };
    let dashed = if has_bound { "; a dashed one has only its inner end" } else { "" };
    (chart, format!("Elo ratings{which}. Bars are 95% intervals{dashed}."))
}

/// A bound is a bar with no dot, from the bound outwards.
fn rating(Rating { elo, low, high }: Rating, y: f64) -> impl Iterator<Item = Mark> {
    let ink = Ink::Series(0);
    let from = low.or(high.map(|high| high - OPEN_END));
    let to = high.or(low.map(|low| low + OPEN_END));
    let bar = from.zip(to).map(|(from, to)| match elo {
        Some(_) => Mark::Whisker((from, y), (to, y), ink),
        None => Mark::Line(vec![(from, y), (to, y)], Ink::Guide),
    });
    let interval = low.zip(high).map(|(low, high)| Interval::between(low, high));
    let point = |value: f64| {
        [Mark::Dot((value, y), ink), Mark::datum((value, y), Estimate { value, interval }, ink)]
    };
    chain!(bar, elo.into_iter().flat_map(point).collect_vec())
}

pub fn tuning(plot: &Plot<'_>) -> (Chart, String) {
    let experiment = plot.results.experiment;
    let tune = experiment.tune.as_ref().expect("a figure of tuning was checked to have `[tune]`");
    let metric = experiment.schema.metric(&tune.metric).unwrap_or(plot.metric);
    let winner = plot.results.estimate(tune.cell, &tune.metric);
    let mean = |tried: &Vec<Candidate>| {
        let scores = || tried.iter().filter_map(|candidate| candidate.score);
        scores().sum::<f64>() / scores().count() as f64
    };
    let scores = (1u32..).map(f64::from).zip(tune.history.iter().map(mean));
    let line = plain_line(scores.filter(|(_, score)| score.is_finite()), Ink::Series(0));
    let marks = chain!(winner.map(|winner| Mark::Level(winner.value, Ink::Guide)), line).collect();
    let x = Axis::of_numbers("generation", Numbers::WHOLE);
    let panel = Panel { title: String::new(), marks };
    let caption = format!(
        "Tuning: {}, as the mean of each generation's candidates. The dashed line is the winner's own result.",
        plot.names.metric(metric)
    );
    (plot.chart(x, plot.metric_axis(metric, false), vec![panel]), caption)
}

pub fn thinking(plot: &Plot<'_>) -> (Chart, String) {
    let ladder = |cells: &[usize], ink: Ink| {
        let depths = cells.iter().flat_map(|&number| plot.results.search_ladder(number));
        curve(depths.map(|(depth, points)| (depth.into(), points)).collect(), ink, true)
    };
    let panels = plot.panels(|cells| {
        chain!(plot.each_series(cells, ladder), [Mark::Level(0.5, Ink::Guide)]).collect()
    });
    let x = Axis::of_numbers("moves of look-ahead", Numbers::WHOLE);
    let y = Axis { title: "points against one move less".to_owned(), ..plot.value_axis(false) };
    let caption = "Does more thinking keep winning more? Above 50%, the deeper search is the stronger. Bands are 95% intervals.";
    (plot.chart(x, y, panels), caption.to_owned())
}

pub fn sprt(plot: &Plot<'_>) -> Option<(Chart, String)> {
    let (lower, upper) = plot.results.experiment.sprt?.bounds();
    let seeds = plot.results.experiment.seeds.len() as u64;
    let walk = |cells: &[usize], ink: Ink| {
        let samples = cells.iter().filter_map(|&number| plot.results.outcomes[number].sample());
        let ratios = samples
            .flat_map(|sample| &sample.ratios)
            .map(|&(trials, llr)| ((trials * seeds) as f64, llr));
        plain_line(chain([(0.0, 0.0)], ratios), ink)
    };
    let panels = plot.panels(|cells| {
        chain(
            plot.each_series(cells, walk),
            [lower, upper].map(|bound| Mark::Level(bound, Ink::Guide)),
        )
        .collect()
    });
    let (x, y) = (
        Axis::of_numbers("trials", Numbers::WHOLE),
        Axis::of_numbers("log-likelihood ratio", Numbers::default()),
    );
    let caption = "The evidence, as the match went on. It passes at the upper grey line, and fails at the lower.";
    Some((plot.chart(x, y, panels), caption.to_owned()))
}
