//! The learning curves of trained players.

use indexmap::IndexSet;
use itertools::{Itertools, chain};

use super::estimates::curve;
use super::plot::Plot;
use crate::game::Training;
use crate::report::chart::{Axis, Chart, Ink, LegendEntry, Mark, Numbers, Panel};
use crate::report::trained::{Trained, trained};

const MAX_PANELS: usize = 6;
/// More opponents than this hide one another. The report's table has them all.
const MAX_OPPONENTS: usize = 5;
const PLAYER: &str = "the trained player";

pub fn learning(plot: &Plot<'_>) -> Option<(Chart, String)> {
    let mut players = trained(plot.results);
    players.retain(|player| player.cells.iter().any(|cell| plot.figure.cells.contains(cell)));
    let which = if players.len() > MAX_PANELS { " of the first players" } else { "" };
    players.truncate(MAX_PANELS);

    let mut series = IndexSet::new();
    let panel = |player: &Trained| {
        let mut ink = |name: String| Ink::Series(series.insert_full(name).0);
        Panel { title: player.name.clone(), marks: marks(&player.training, &mut ink) }
    };
    let panels = players.iter().map(panel).filter(|panel| !panel.marks.is_empty()).collect_vec();
    panels.first()?;
    let measures = players.iter().map(Trained::measure).unique().join(" or ");
    let percent = players.iter().all(Trained::is_percent);
    let y = Axis::of_numbers(measures, Numbers { percent, ..Numbers::default() });
    let x = Axis::of_numbers("games of self-play", Numbers { from_zero: true, ..Numbers::WHOLE });
    let mut chart = plot.chart(x, y, panels);
    let key =
        |(number, text)| LegendEntry { text, ink: Ink::Series(number), line: true, dot: false };
    chart.legend = series.into_iter().enumerate().map(key).collect();
    let how = match players.iter().any(|player| player.training.has_rivals) {
        true => ", in each seat by turns",
        false => "",
    };
    let caption = format!(
        "The learning curve{which}: the result at each checkpoint{how}. The grey line marks the checkpoint that was kept, and bands are 95% intervals."
    );
    Some((chart, caption))
}

/// A curve against each opponent; or without rivals, one curve and a level for each other player.
/// `ink` gives the ink of a series by its name.
fn marks(training: &Training, ink: &mut dyn FnMut(String) -> Ink) -> Vec<Mark> {
    let points = |opponent: usize| {
        let points = training.checkpoints.iter();
        points.filter_map(|at| Some((at.games as f64, (*at.results.get(opponent)?)?))).collect_vec()
    };
    let mut marks = Vec::new();
    if !training.has_rivals {
        marks.extend(curve(points(0), ink(PLAYER.to_owned()), true));
    }
    for (number, benchmark) in training.benchmarks.iter().enumerate().take(MAX_OPPONENTS) {
        let name = &benchmark.opponent;
        match (training.has_rivals, points(number), training.levels.get(number)) {
            (true, points, _) if !points.is_empty() => {
                marks.extend(curve(points, ink(format!("against {name}")), true));
            }
            (false, _, Some(&Some(level))) => marks.push(Mark::Level(level, ink(name.clone()))),
            _ => {}
        }
    }
    let kept = Mark::Post(training.checkpoints[training.kept].games as f64, Ink::Guide);
    chain((!marks.is_empty()).then_some(kept), marks).collect()
}
