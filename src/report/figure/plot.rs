//! What every kind of chart needs of its figure: values, series, panels and axes.

use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, chain, iproduct};

use crate::analysis::Results;
use crate::canvas::letter::typeset;
use crate::canvas::{Canvas, Colour};
use crate::digits::as_printed;
use crate::english::{capitalised, counted};
use crate::experiment::{Aim, Band, Cell, Factor, Figure, FigureKind, Names, Sharing};
use crate::game::Metric;
use crate::report::chart::{Axis, Chart, FONT, Ink, LegendEntry, Mark, Numbers, Panel, Subject};
use crate::report::phrases::name_of;
use crate::stats::Estimate;

const POINTS_PER_MILLIMETRE: f64 = 72.0 / 25.4;

pub struct Plot<'a> {
    pub results: &'a Results<'a>,
    pub figure: &'a Figure,
    pub metric: &'a Metric,
    pub names: &'a Names,
    series: IndexSet<String>,
    /// By series, the number of its colour.
    colours: Vec<usize>,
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
        let mut numbers = figure.cells.iter().copied().chain(baselines).collect_vec();
        if !figure.is_ordered {
            numbers.sort_unstable();
        }
        let (series, colours) = Default::default();
        let mut plot = Self { results, figure, metric, names: results.names(), series, colours };
        let name = |number: usize| plot.name(number, &figure.roles.series);
        let series: IndexSet<_> = numbers.into_iter().map(name).collect();
        // A series is numbered among all the experiment's cells, and so has one colour in every figure,
        // unless this one would then have a colour twice.
        let all: IndexSet<_> = (0..results.cells()).map(name).collect();
        let colours = series.iter().filter_map(|name| all.get_index_of(name)).collect_vec();
        let are_distinct = colours.iter().map(|&colour| Colour::series(colour).0).all_unique();
        plot.colours = if are_distinct { colours } else { (0..series.len()).collect() };
        Self { series, ..plot }
    }

    pub fn colour(&self, series: usize) -> usize {
        self.colours[series]
    }

    /// A cell, as the subject of a mark.
    pub fn setup(&self, number: usize) -> Subject {
        Subject { name: name_of(self.results, number), cell: Some(number), gives_place: true }
    }

    pub fn of_setup(
        &self,
        number: usize,
        marks: impl IntoIterator<Item = Mark>,
    ) -> impl Iterator<Item = Mark> {
        let setup = self.setup(number);
        marks.into_iter().map(move |mark| mark.of(&setup))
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

    /// The figure's metric, then those that stand in for it.
    fn metrics(&self) -> impl Iterator<Item = &'a Metric> {
        let schema = &self.results.experiment.schema;
        chain!([self.metric], self.figure.stand_ins.iter().filter_map(|name| schema.metric(name)))
    }

    /// The name of the metric that a cell shows.
    fn metric_of(&self, number: usize) -> &'a str {
        let has = |metric: &&Metric| self.cell(number).metric(&metric.name).is_some();
        &self.metrics().find(has).unwrap_or(self.metric).name
    }

    pub fn estimate(&self, number: usize) -> Option<Estimate> {
        if self.is_difference() {
            self.results.difference(number, self.metric_of(number))
        } else {
            self.results.estimate(number, self.metric_of(number))
        }
    }

    /// The file's band, if it is a range of the values shown.
    pub fn band(&self) -> Option<&'a Band> {
        self.results.experiment.band_of(self.metric).filter(|_| !self.is_difference())
    }

    /// The ends of the band that lie among the values, so that they never stretch an axis.
    fn band_ends(&self) -> Vec<f64> {
        let Some(band) = self.band() else { return Vec::new() };
        let estimates = self.figure.cells.iter().filter_map(|&number| self.estimate(number));
        let values = estimates.map(|estimate| estimate.value);
        let (low, high) = values.minmax().into_option().unwrap_or_default();
        [band.from, band.to].into_iter().filter(|&end| low < end && end < high).dedup().collect()
    }

    /// The lines to judge the values by. `line` makes one across the axis of values.
    pub fn guides(&self, line: fn(f64, Ink) -> Mark) -> Vec<Mark> {
        let zero = self.is_difference().then_some(0.0);
        let grey = chain(zero, self.band_ends()).map(|value| line(value, Ink::Guide));
        let asked = self.figure.look.references.iter().enumerate();
        chain(grey, asked.map(|(number, &(value, _))| line(value, Ink::Reference(number))))
            .collect()
    }

    /// What a caption says of the lines at the band's ends.
    pub fn band_key(&self) -> String {
        let written = |end: f64| as_printed(self.metric, end, None);
        match self.band_ends()[..] {
            [end] => format!(" The grey line is at {}.", written(end)),
            [from, to] => format!(" The grey lines are at {} and {}.", written(from), written(to)),
            _ => String::new(),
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
            .filter(move |claim| claim.cell == number && claim.metric == self.metric_of(number))
            .map(|claim| claim.value)
    }

    pub fn series_count(&self) -> usize {
        self.series.len()
    }

    /// The series to draw. A figure of differences leaves out the baseline's series.
    pub fn drawn_series(&self) -> Vec<usize> {
        self.by_series(&self.figure.cells).into_iter().map(|(series, _)| series).collect()
    }

    /// The cells of each series among `cells`, with the series' number.
    pub fn by_series(&self, cells: &[usize]) -> Vec<(usize, Vec<usize>)> {
        let series = |&number: &usize| {
            self.series.get_index_of(&self.name(number, &self.figure.roles.series)).unwrap_or(0)
        };
        cells.iter().copied().into_group_map_by(series).into_iter().sorted().collect()
    }

    /// A panel for each facet, with the marks that `draw` makes of its cells.
    pub fn panels(&self, draw: impl Fn(&[usize]) -> Vec<Mark>) -> Vec<Panel> {
        let roles = &self.figure.roles;
        let mut facets: IndexMap<[String; 2], Vec<usize>> = IndexMap::new();
        for &number in &self.figure.cells {
            let place = [&roles.row, &roles.facet]
                .map(|factors| self.names.describe(self.cell(number), factors));
            facets.entry(place).or_default().push(number);
        }
        let [rows, columns] = [0, 1]
            .map(|side| facets.keys().map(|place| place[side].clone()).unique().collect_vec());
        let panel = |place: (String, String)| {
            let place = <[String; 2]>::from(place);
            let marks = facets.get(&place).map_or(Vec::new(), |cells| draw(cells));
            Panel { title: place.iter().filter(|name| !name.is_empty()).join(", "), marks }
        };
        iproduct!(rows, columns).map(panel).collect()
    }

    /// The marks that `draw` makes of each series among `cells`, in the series' ink.
    pub fn each_series(
        &self,
        cells: &[usize],
        draw: impl Fn(&[usize], Ink) -> Vec<Mark>,
    ) -> Vec<Mark> {
        let marks =
            |(series, cells): (usize, Vec<usize>)| draw(&cells, Ink::Series(self.colour(series)));
        self.by_series(cells).into_iter().flat_map(marks).collect()
    }

    /// A cell's place along an axis of names. One factor needs no name beside its level.
    pub fn name(&self, number: usize, factors: &[Factor]) -> String {
        match factors {
            [factor] => self.names.level(factor, self.cell(number)).unwrap_or_default(),
            _ => self.names.describe(self.cell(number), factors),
        }
    }

    pub fn levels(&self, factors: &[Factor]) -> IndexSet<String> {
        self.figure.cells.iter().map(|&number| self.name(number, factors)).collect()
    }

    pub fn value_axis(&self, log: bool) -> Axis {
        Axis::of_numbers(self.value_title(), self.value_numbers(log))
    }

    pub fn value_numbers(&self, log: bool) -> Numbers {
        Numbers { points: self.is_difference(), ..numbers(self.metric, log) }
    }

    pub fn value_title(&self) -> String {
        let names = self.metrics().map(|metric| self.names.metric(metric)).join(" or ");
        match (self.is_difference(), self.metric.is_percent()) {
            (true, true) => format!("difference in {names} (percentage points)"),
            (true, false) => format!("difference in {names}"),
            (false, _) => names,
        }
    }

    /// What the values are, to begin a caption.
    pub fn subject(&self) -> String {
        let names = self.metrics().map(|metric| self.names.metric(metric)).join(" or ");
        if self.is_difference() {
            format!("The difference from the baseline in {names}")
        } else {
            capitalised(&names)
        }
    }

    /// What to say of cells that have no mark, being unsolved or too undecided.
    pub fn cells_without_estimates(&self) -> Option<String> {
        use FigureKind::{Bars, Heatmap, Lines, Points, Scatter, Spread};
        let marks_cells =
            matches!(self.figure.kind, Points | Bars | Lines | Heatmap | Scatter | Spread);
        let missing = self
            .figure
            .cells
            .iter()
            .filter(|&&number| marks_cells && self.estimate(number).is_none())
            .count();
        (missing > 0).then(|| {
            format!("nothing is drawn for {} with no estimate", counted(missing as u64, "setup"))
        })
    }

    /// What to say if the drawing is not as high as `size` asked.
    pub fn overridden_height(&self, canvas: &Canvas) -> Option<String> {
        let (asked, drawn) = (self.figure.look.height?, canvas.size().1 / POINTS_PER_MILLIMETRE);
        ((drawn - asked).abs() > 0.5).then(|| {
            format!("the height is {} mm and not the {asked} of its `size`, because the labels need the room; enlarge it, or show less", drawn.ceil())
        })
    }

    pub fn has_intervals(&self) -> bool {
        self.figure.cells.iter().any(|&number| self.cell(number).is_sampled())
    }

    /// Finishes a chart with a legend, and with the user's own labels and size.
    pub fn chart(&self, x: Axis, y: Axis, panels: Vec<Panel>) -> Chart {
        let look = &self.figure.look;
        let titled = |axis: Axis, label: &Option<String>| Axis {
            title: typeset(label.as_ref().unwrap_or(&axis.title)),
            ..axis
        };
        let length = |millimetres: f64| millimetres * POINTS_PER_MILLIMETRE / self.scale();
        let roles = &self.figure.roles;
        let columns = || {
            self.figure.cells.iter().map(|&number| self.name(number, &roles.facet)).unique().count()
        };
        let of_series =
            if self.series.len() > 1 { self.title(&roles.series) } else { String::new() };
        Chart {
            title: look.title.as_deref().map(typeset),
            x: titled(x, &look.x_label).within(look.x_range),
            y: titled(y, &look.y_label).within(look.y_range),
            columns: (!roles.row.is_empty()).then(columns),
            legend_title: typeset(look.legend_title.as_ref().unwrap_or(&of_series)),
            legend: self.legend(&panels),
            panels,
            shows_values: look
                .values
                .unwrap_or(matches!(self.figure.kind, FigureKind::Heatmap | FigureKind::Matchups)),
            has_separate_axes: look.axes == Sharing::Separate,
            width: length(look.width),
            height: look.height.map(length),
            ..Chart::default()
        }
    }

    /// The factor by which the drawn chart is enlarged in print.
    pub fn scale(&self) -> f64 {
        self.figure.look.font_size.map_or(1.0, |size| size / FONT)
    }

    /// The title over the levels of some factors. Cases and combinations of factors need none.
    fn title(&self, factors: &[Factor]) -> String {
        match factors {
            [factor @ Factor::Parameters(_)] => self.names.factor(factor),
            _ => String::new(),
        }
    }

    pub fn names_axis(&self, names: IndexSet<String>, factors: &[Factor]) -> Axis {
        Axis::of_names(self.title(factors), names)
    }

    pub fn metric_axis(&self, metric: &Metric, log: bool) -> Axis {
        Axis::of_numbers(self.names.metric(metric), numbers(metric, log))
    }

    /// Each entry of the legend shows a line or a dot, as its series does. A lone series gets no entry.
    fn legend(&self, panels: &[Panel]) -> Vec<LegendEntry> {
        let marks = || panels.iter().flat_map(|panel| &panel.marks);
        let key = |text: &str, ink: Ink| {
            let line = marks().any(|mark| match mark {
                Mark::Line(_, of) | Mark::Level(_, of) | Mark::Post(_, of) => *of == ink,
                _ => false,
            });
            let dot = marks().any(|mark| matches!(mark, Mark::Dot(_, of) if *of == ink));
            let has_bar = marks().any(|mark| matches!(mark, Mark::Bar(.., of) if *of == ink));
            (line || dot || has_bar).then(|| LegendEntry { text: text.to_owned(), ink, line, dot })
        };
        let named = self.series.iter().zip(&self.colours).filter(|_| self.series.len() > 1);
        let series = named.filter_map(|(text, &colour)| {
            key(text, Ink::Series(colour)).or_else(|| key(text, Ink::Fill(colour)))
        });
        let labelled = self
            .figure
            .look
            .references
            .iter()
            .enumerate()
            .filter(|(_, (_, label))| !label.is_empty());
        let references = labelled
            .filter_map(|(number, (_, label))| key(&typeset(label), Ink::Reference(number)));
        chain!(series, key("published", Ink::Published), references).collect()
    }
}

fn numbers(metric: &Metric, log: bool) -> Numbers {
    Numbers { percent: metric.is_percent(), log, ..Numbers::default() }
}
