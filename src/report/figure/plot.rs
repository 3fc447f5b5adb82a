//! What every kind of chart needs of its figure: values, series, panels and axes.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use crate::analysis::Results;
use crate::experiment::{Aim, Cell, Factor, Figure, describe};
use crate::game::Metric;
use crate::report::chart::{Axis, Chart, Ink, Key, Mark, Numbers, Panel};
use crate::stats::Estimate;

const POINTS_PER_MILLIMETRE: f64 = 72.0 / 25.4;

pub struct Plot<'a> {
    pub results: &'a Results<'a>,
    pub figure: &'a Figure,
    pub metric: &'a Metric,
    series: IndexSet<String>,
}

impl<'a> Plot<'a> {
    pub fn new(results: &'a Results<'a>, figure: &'a Figure) -> Self {
        let experiment = results.experiment;
        let metric =
            experiment.schema.metric(&figure.metric).expect("a figure's metric was checked");
        // Counting the baselines too gives a series the same colour in its figure of differences.
        let baselines = figure
            .cells
            .iter()
            .filter_map(|&number| experiment.cells[number].baseline)
            .filter(|_| figure.of == Aim::Difference);
        let numbers = figure.cells.iter().copied().chain(baselines).sorted();
        let series = numbers
            .map(|number| describe(&experiment.cells[number], &figure.roles.series))
            .collect();
        Self { results, figure, metric, series }
    }

    pub fn cell(&self, number: usize) -> &'a Cell {
        &self.results.experiment.cells[number]
    }

    /// The other metric of a scatter plot or a breakdown.
    pub fn against(&self) -> &'a Metric {
        let schema = &self.results.experiment.schema;
        self.figure.against.as_deref().and_then(|name| schema.metric(name)).unwrap_or(self.metric)
    }

    pub fn is_difference(&self) -> bool {
        self.figure.of == Aim::Difference
    }

    pub fn estimate(&self, number: usize) -> Option<Estimate> {
        if self.is_difference() {
            self.results.difference(number, &self.metric.name)
        } else {
            self.results.estimate(number, &self.metric.name)
        }
    }

    /// The published values for a cell, if the figure shows claims.
    pub fn claims(&self, number: usize) -> impl Iterator<Item = f64> {
        let claims = self
            .results
            .experiment
            .claims
            .iter()
            .filter(|_| self.figure.look.claims && !self.is_difference());
        claims
            .filter(move |claim| claim.cell == number && claim.metric == self.metric.name)
            .map(|claim| claim.value)
    }

    pub fn series_count(&self) -> usize {
        self.series.len()
    }

    /// The cells of each series among `cells`, with the series' number.
    pub fn by_series(&self, cells: &[usize]) -> Vec<(usize, Vec<usize>)> {
        let series = |&number: &usize| {
            self.series
                .get_index_of(&describe(self.cell(number), &self.figure.roles.series))
                .unwrap_or(0)
        };
        cells.iter().copied().into_group_map_by(series).into_iter().sorted().collect()
    }

    /// A panel for each facet, with the marks that `draw` makes of its cells.
    pub fn panels(&self, draw: impl Fn(&[usize]) -> Vec<Mark>) -> Vec<Panel> {
        let mut facets: IndexMap<String, Vec<usize>> = IndexMap::new();
        for &number in &self.figure.cells {
            facets
                .entry(describe(self.cell(number), &self.figure.roles.facet))
                .or_default()
                .push(number);
        }
        facets.into_iter().map(|(title, cells)| Panel { title, marks: draw(&cells) }).collect()
    }

    /// The marks that `draw` makes of each series among `cells`, in the series' ink.
    pub fn each_series(
        &self,
        cells: &[usize],
        draw: impl Fn(&[usize], Ink) -> Vec<Mark>,
    ) -> Vec<Mark> {
        let marks = |(series, cells): (usize, Vec<usize>)| draw(&cells, Ink::Series(series));
        self.by_series(cells).into_iter().flat_map(marks).collect()
    }

    /// A cell's place along an axis of names. One factor needs no name beside its level.
    pub fn name(&self, number: usize, factors: &[Factor]) -> String {
        match factors {
            [factor] => factor.level(self.cell(number)).unwrap_or_default(),
            _ => describe(self.cell(number), factors),
        }
    }

    pub fn names(&self, factors: &[Factor]) -> IndexSet<String> {
        self.figure.cells.iter().map(|&number| self.name(number, factors)).collect()
    }

    pub fn value_axis(&self, log: bool) -> Axis {
        Axis::of_numbers(self.value_title(), numbers(self.metric, log))
    }

    pub fn value_title(&self) -> String {
        let name = &self.metric.name;
        if self.is_difference() { format!("difference in {name}") } else { name.to_string() }
    }

    /// What the values are, to begin a caption.
    pub fn subject(&self) -> String {
        if self.is_difference() {
            format!("The difference in {} from the baseline", self.metric.name)
        } else {
            self.metric.name.to_string()
        }
    }

    pub fn has_intervals(&self) -> bool {
        self.figure.cells.iter().any(|&number| self.cell(number).is_sampled())
    }

    /// Finishes a chart with a legend, and with the user's own labels and size.
    pub fn chart(&self, x: Axis, y: Axis, panels: Vec<Panel>) -> Chart {
        let look = &self.figure.look;
        Chart {
            title: look.title.clone(),
            x: Axis { title: look.x_label.clone().unwrap_or(x.title), ..x },
            y: Axis { title: look.y_label.clone().unwrap_or(y.title), ..y },
            legend: self.legend(&panels),
            panels,
            shades: None,
            width: look.width * POINTS_PER_MILLIMETRE,
            height: look.height.map(|height| height * POINTS_PER_MILLIMETRE),
        }
    }

    /// Each key shows what its marks have. A lone series needs none.
    fn legend(&self, panels: &[Panel]) -> Vec<Key> {
        let marks = || panels.iter().flat_map(|panel| &panel.marks);
        let key = |text: &str, ink: Ink| {
            let line = marks().any(|mark| match mark {
                Mark::Line(_, of) | Mark::Level(_, of) | Mark::Post(_, of) => *of == ink,
                _ => false,
            });
            let dot = marks().any(|mark| matches!(mark, Mark::Dot(_, of) if *of == ink));
            (line || dot).then(|| Key { text: text.to_owned(), ink, line, dot })
        };
        let named = self.series.iter().enumerate().filter(|_| self.series.len() > 1);
        let series = named.filter_map(|(index, text)| key(text, Ink::Series(index)));
        series.chain(key("published", Ink::Published)).collect()
    }
}

pub fn numbers(metric: &Metric, log: bool) -> Numbers {
    Numbers { percent: metric.is_percent(), log, ..Numbers::default() }
}

pub fn metric_axis(metric: &Metric, log: bool) -> Axis {
    Axis::of_numbers(&*metric.name, numbers(metric, log))
}

/// The title of an axis of names. Cases and combinations speak for themselves.
pub fn names_axis(names: IndexSet<String>, factors: &[Factor]) -> Axis {
    let title = match factors {
        [factor @ Factor::Parameters(_)] => factor.name(),
        _ => String::new(),
    };
    Axis::of_names(title, names)
}
