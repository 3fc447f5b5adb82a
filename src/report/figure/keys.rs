//! The chart of a metric by key.

use itertools::{Itertools, chain};

use super::plot::Plot;
use crate::analysis::key_order;
use crate::english::{capitalised, count};
use crate::experiment::KeyOrder;
use crate::report::chart::{Axis, Chart, Ink, Mark, Numbers, Subject};

const MAX_KEYS: usize = 50;
/// The share of a row over which its series lie side by side.
const SHARE: f64 = 0.8;

/// `None` if nothing was counted by key.
pub fn keys(plot: &Plot<'_>) -> Option<(Chart, String)> {
    let mut keys = plot.results.ranked_keys(&plot.metric.name, &plot.figure.cells);
    let all = Some(keys.len()).filter(|&keys| keys > 0)?;
    keys.truncate(MAX_KEYS);
    if plot.figure.look.sort == KeyOrder::Key {
        keys.sort_by(|one, _, other, _| key_order(one, other));
    }
    let thickness = SHARE / plot.series_count() as f64;
    let bars = |series: usize, cells: Vec<usize>| {
        let ink = Ink::Fill(plot.colour(series));
        let rows = keys.values().zip(0u32..).filter_map(|(readings, row)| {
            let (cell, found) = readings.iter().find(|(cell, _)| cells.contains(cell))?;
            Some((
                f64::from(row) + thickness * (series as f64 + 0.5) - SHARE / 2.0,
                found.reading.estimate?,
                *cell,
            ))
        });
        let marks = rows.flat_map(|(y, found, cell)| {
            let ((low, high), bar) =
                (found.bounds(), ((0.0, y - thickness / 2.0), (found.value, y + thickness / 2.0)));
            let setup = Subject { gives_place: false, ..plot.setup(cell) };
            let datum = Mark::datum_of_bar((found.value, y), found, ink, bar);
            let datum = if plot.results.cells() > 1 { datum.of(&setup) } else { datum };
            [Mark::Bar(bar.0, bar.1, ink), Mark::Whisker((low, y), (high, y), ink), datum]
        });
        marks.collect_vec()
    };
    let panels = plot.panels(|cells| {
        let series =
            plot.by_series(cells).into_iter().flat_map(|(series, cells)| bars(series, cells));
        chain(plot.guides(Mark::Post), series).collect()
    });
    let name = plot.names.metric(plot.metric);
    let x = Axis::of_numbers(
        format!("{name} in a game"),
        Numbers { from_zero: true, ..Numbers::default() },
    );
    let y = Axis::of_names("", keys.keys().map(|&key| key.to_owned()));
    let which = if all > MAX_KEYS {
        format!(": the largest {MAX_KEYS} of {}", count(all))
    } else {
        String::new()
    };
    let whiskers = if plot.has_intervals() { " Whiskers are 95% intervals." } else { "" };
    Some((plot.chart(x, y, panels), format!("{}, by key{which}.{whiskers}", capitalised(&name))))
}
