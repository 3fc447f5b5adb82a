//! Results of more cells than a list can show.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexSet;
use itertools::{Itertools, chain};

use super::band::{band_described, band_tally, in_band, is_random_sample};
use super::limits::{MAX_ROWS, PERCENTILE_HEADINGS, PERCENTILES};
use super::setups::{self, digits_of};
use crate::analysis::{Contender, Results};
use crate::digits::Digits;
use crate::english;
use crate::english::capitalised;
use crate::experiment::Factor;
use crate::game::Metric;
use crate::report::page::{Page, TableEntry, TextTable, Tiers};
use crate::stats::Estimate;

/// Fewer cells read better as a list.
const MIN_PIVOT_CELLS: usize = 30;
const MAX_PIVOT_COLUMNS: usize = 14;
/// The most levels of a factor that splits the cells into tables or groups.
const MAX_GROUPS: usize = 8;
/// How many of the highest cells are listed, and of the lowest.
const EXTREMES: usize = 5;

/// Shows each metric with one factor down and one across, in a table for each level of any third.
pub struct Pivot<'a> {
    results: &'a Results<'a>,
    down: Dimension<'a>,
    across: Dimension<'a>,
    facet: Option<Dimension<'a>>,
}

struct Dimension<'a> {
    factor: &'a Factor,
    levels: IndexSet<String>,
}

impl<'a> Pivot<'a> {
    /// `None` if the cells have no such shape.
    pub fn of(results: &'a Results<'a>) -> Option<Self> {
        let cells = &results.experiment.cells;
        let factors = &results.experiment.schema.factors;
        let is_complete = |factor: &Factor| cells.iter().all(|cell| factor.level(cell).is_some());
        if cells.len() < MIN_PIVOT_CELLS
            || !(2..=3).contains(&factors.len())
            || factors.contains(&Factor::Method)
            || !factors.iter().all(is_complete)
        {
            return None;
        }
        let mut dimensions = factors
            .iter()
            .map(|factor| Dimension {
                factor,
                levels: cells
                    .iter()
                    .filter_map(|cell| results.names().level(factor, cell))
                    .collect(),
            })
            .sorted_by_key(|dimension| Reverse(dimension.levels.len()));
        let pivot = Self {
            results,
            down: dimensions.next()?,
            across: dimensions.next()?,
            facet: dimensions.next(),
        };
        let fits = pivot.down.levels.len() <= MAX_ROWS
            && pivot.across.levels.len() <= MAX_PIVOT_COLUMNS
            && pivot.facet.as_ref().is_none_or(|facet| facet.levels.len() <= MAX_GROUPS);
        fits.then_some(pivot)
    }

    pub fn add(&self, page: &mut Page) {
        let results = self.results;
        let metrics = results.shown();
        for metric in &metrics {
            if metrics.len() > 1 {
                page.heading(3, capitalised(&results.names().metric(metric)));
            }
            self.add_metric(page, metric, if metrics.len() > 1 { 4 } else { 3 });
        }
        if results.samples().next().is_some() && results.cells() > MAX_ROWS {
            page.heading(3, "Setups of note");
            add_extremes(page, results);
        }
    }

    /// `level` is the depth of the headings over the tables.
    fn add_metric(&self, page: &mut Page, metric: &Metric, level: usize) {
        let results = self.results;
        let (cells, names) = (&results.experiment.cells, results.names());
        let digits = digits_of(results, metric, 0..cells.len());
        let widest = results
            .ranked(metric)
            .iter()
            .filter_map(|(_, estimate)| estimate.margins())
            .flatten()
            .fold(0.0, f64::max);
        let error = if widest > 0.0 {
            format!(" No interval is wider than ±{}.", digits.gap_at_most(widest))
        } else {
            String::new()
        };
        page.paragraph(format!(
            "{}, by {} (down) and {} (across).{error}",
            capitalised(&names.metric(metric)),
            names.factor(self.down.factor),
            names.factor(self.across.factor)
        ));
        let title_of = |cell: usize| names.phrase(self.facet.as_ref()?.factor, &cells[cell]);
        for title in (0..cells.len()).map(title_of).unique() {
            if let Some(title) = &title {
                page.heading(level, title);
            }
            let numbers = (0..cells.len()).filter(|&cell| title_of(cell) == title);
            page.table("results", self.table(numbers, metric, digits));
        }
    }

    fn table(
        &self,
        numbers: impl Iterator<Item = usize>,
        metric: &Metric,
        digits: Digits,
    ) -> TextTable {
        let Self { results, down, across, .. } = self;
        let names = results.names();
        let place = |number: usize| {
            let cell = &results.experiment.cells[number];
            Some((names.level(down.factor, cell)?, names.level(across.factor, cell)?))
        };
        let by_place: HashMap<(String, String), usize> =
            numbers.filter_map(|number| Some((place(number)?, number))).collect();
        let entry = |row: &String, column: &String| {
            let Some(&cell) = by_place.get(&(row.clone(), column.clone())) else {
                return TableEntry::default();
            };
            match results.estimate(cell, &metric.name) {
                Some(found) => TableEntry::of(found, |it| digits.value(it))
                    .strong_if(in_band(results, metric, found)),
                None => digits
                    .reading(&results.reading(cell, &metric.name).unwrap_or_default(), 0)
                    .into(),
            }
        };
        let corner = format!("{} / {}", names.factor(down.factor), names.factor(across.factor));
        let span = format!("{}, by {}", names.metric(metric), names.factor(across.factor));
        let tiers = across
            .levels
            .iter()
            .map(|level| Tiers { span: Some(span.clone()), own: level.clone() });
        let tiers = chain([Tiers { span: None, own: names.factor(down.factor) }], tiers).map(Some);
        let mut table = TextTable::new(chain!([&corner], &across.levels)).with_tiers(tiers);
        for row in &down.levels {
            let entries = across.levels.iter().map(|column| entry(row, column)).collect_vec();
            if entries.iter().any(|entry| !entry.text.is_empty()) {
                table.push(chain!([TableEntry::from(row)], entries));
            }
        }
        table.without_blank_columns()
    }
}

/// How each metric spreads over the cells, and the cells with the highest and lowest first metric.
pub fn add_spread(page: &mut Page, results: &Results<'_>) {
    let experiment = results.experiment;
    let count = english::counted(results.cells() as u64, "setup");
    page.paragraph(format!("How the estimates of {count} are spread:"));
    let range = band_described(experiment).map(|(_, range)| range).unwrap_or_default();
    let mut table =
        TextTable::new(chain!(["metric", "setups", "mean"], PERCENTILE_HEADINGS, [&*range]));
    for metric in results.shown() {
        for (name, estimates) in groups(results, metric) {
            table.push(chain!(
                [results.names().metric(metric), name].map(TableEntry::from),
                spread(results, metric, &estimates)
            ));
        }
    }
    page.table("spread", table.without_blank_columns());
    add_extremes(page, results);
}

/// The cells in ascending order of a metric, under each level of one factor that has few. A factor
/// of kinds, such as the layout, comes before one of numbers.
fn grouped(results: &Results<'_>, metric: &Metric) -> Vec<(String, Vec<Contender>)> {
    let cells = &results.experiment.cells;
    let has_few_levels = |factor: &&Factor| (2..=MAX_GROUPS).contains(&factor.levels(cells).len());
    let grouping = results
        .experiment
        .schema
        .factors
        .iter()
        .filter(has_few_levels)
        .min_by_key(|factor| factor.number(&cells[0]).is_some());
    let group_of = |cell: usize| {
        grouping.and_then(|factor| results.names().phrase(factor, &cells[cell])).unwrap_or_default()
    };
    let groups =
        results.ranked(metric).into_iter().rev().into_group_map_by(|&(cell, _)| group_of(cell));
    groups
        .into_iter()
        .sorted_by_cached_key(|(_, group)| group.iter().map(|&(cell, _)| cell).min())
        .collect()
}

pub fn groups(results: &Results<'_>, metric: &Metric) -> Vec<(String, Vec<Estimate>)> {
    let estimates = |(name, group): (String, Vec<Contender>)| {
        (name, group.into_iter().map(|(_, estimate)| estimate).collect())
    };
    grouped(results, metric).into_iter().map(estimates).collect()
}

/// The mean of some estimates, their percentiles, and how many of them are in the band.
fn spread(results: &Results<'_>, metric: &Metric, ascending: &[Estimate]) -> Vec<TableEntry> {
    let digits = Digits::new(metric, ascending.iter().copied());
    let count = ascending.len() as f64;
    let mean = ascending.iter().map(|estimate| estimate.value).sum::<f64>() / count;
    let percentiles = PERCENTILES.map(|percent| {
        let nearest = ((ascending.len() - 1) * percent as usize + 50) / 100;
        TableEntry::of(ascending[nearest], |it| digits.value(it))
    });
    let inside = results.experiment.band_of(metric).map(|_| band_tally(results, metric, ascending));
    chain!([TableEntry::rounded(mean, digits)], percentiles, [inside.unwrap_or_default().into()])
        .collect()
}

/// The cells in the band, nearest its middle first; or else those at the ends of each group.
fn add_extremes(page: &mut Page, results: &Results<'_>) {
    let (names, shown) = (results.names(), results.shown()[0]);
    let (which, cells) = in_the_band(results).unwrap_or_else(|| {
        let groups = grouped(results, shown);
        let each = if groups.len() > 2 { EXTREMES / 2 } else { EXTREMES };
        let ends = |(_, group): &(String, Vec<Contender>)| {
            let ranked = group.iter().rev().enumerate();
            ranked
                .filter(|&(rank, _)| rank < each || rank + each >= group.len())
                .map(|(_, &(cell, _))| cell)
                .collect_vec()
        };
        let scope = if groups.len() > 1 { " in each group" } else { "" };
        (
            format!("The highest and the lowest{scope}, for {}", names.metric(shown)),
            groups.iter().flat_map(ends).collect(),
        )
    });
    let luck = if results.samples().next().is_some() {
        " A setup picked for its result owes some of that to luck."
    } else {
        ""
    };
    page.paragraph(format!("{which}; summary.parquet has them all.{luck}"));
    setups::add_many(page, results, &cells.into_iter().map(|cell| vec![cell]).collect_vec());
}

fn in_the_band(results: &Results<'_>) -> Option<(String, Vec<usize>)> {
    let experiment = results.experiment;
    let (metric, range) = band_described(experiment).filter(|_| !is_random_sample(experiment))?;
    let band = experiment.band_of(metric)?;
    let off_middle = |(_, found): &Contender| (found.value - band.from.midpoint(band.to)).abs();
    let inside = results
        .contenders(&metric.name, 0..results.cells())
        .into_iter()
        .filter(|(_, found)| band.holds(found.value));
    let nearest = inside.sorted_by(|a, b| off_middle(a).total_cmp(&off_middle(b)));
    let which = if nearest.len() > MAX_ROWS {
        format!("The {MAX_ROWS} setups nearest the middle of")
    } else {
        "The setups at".to_owned()
    };
    let cells = nearest.take(MAX_ROWS).map(|(cell, _)| cell).sorted().collect_vec();
    (!cells.is_empty())
        .then(|| (format!("{which} {range}, for {}", results.names().metric(metric)), cells))
}
