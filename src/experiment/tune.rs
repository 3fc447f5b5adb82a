//! `[tune]`: which parameters to search, for what, and how hard.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::document::{Item, Node};
use super::schema::{Schema, require_metric};
use super::selector::Selector;
use super::warnings::as_fraction;
use super::{Cell, Experiment, MAX_TRIALS};
use crate::game::{Better, Domain, Method, Metric, Setting, Value, Work};
use crate::input::{Files, Place, Problem, choose_from};

pub const KEYS: [&str; 7] =
    ["metric", "goal", "budget", "generations", "population", "at", "ranges"];

const USUAL_GENERATIONS: u64 = 25;
/// The usual population is this and one for each range, rounded down to whole pairs.
const BASE_POPULATION: u64 = 16;
const MIN_POPULATION: u64 = 4;
/// The most generations, and the largest population.
const MAX_COUNT: u64 = 10_000;
/// This many points are all tried whenever the budget gives each a trial in each round.
const FEW_POINTS: u64 = 64;
/// More points are all tried only if each gets this many trials in the first round.
const FAIR_TRIALS: u64 = 100;
/// The search settles a little inside an end that it presses on: within this share of the range.
const NEAR_END: f64 = 0.05;

#[derive(Debug, serde::Serialize)]
pub struct Tune {
    pub cell: usize,
    pub metric: String,
    pub maximise: bool,
    /// A number to come closest to, instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<f64>,
    pub generations: u64,
    pub population: u64,
    /// For each candidate.
    pub trials: u64,
    pub ranges: Vec<Span>,
    /// Where the ranges hold few points: the rounds that try them all, and drop the worse by
    /// halves. The three numbers above are then the rounds' count, and those of the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub halving: Vec<Round>,
    /// Each generation's candidates, once they have been played.
    #[serde(skip)]
    pub history: Vec<Vec<Candidate>>,
    /// That of its `ranges`.
    #[serde(skip)]
    pub place: Place,
}

/// One generation of a search.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Round {
    pub candidates: u64,
    /// For each candidate.
    pub trials: u64,
}

#[derive(Debug)]
pub struct Candidate {
    /// For each range, a share of the way along it.
    pub point: Vec<f64>,
    /// Absent if the game refused its values.
    pub score: Option<f64>,
}

#[derive(Debug, serde::Serialize)]
pub struct Span {
    pub path: Arc<str>,
    pub from: f64,
    pub to: f64,
    pub is_whole: bool,
    /// What the parameter allows.
    #[serde(skip)]
    limits: RangeInclusive<f64>,
}

/// What is wanted of a metric.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Max,
    Min,
    Near(f64),
}

impl Goal {
    pub(super) fn read(node: &Node, metric: Option<&Metric>) -> Result<Self, Problem> {
        let (is_percent, metric) =
            metric.map_or((false, ""), |metric| (metric.is_percent(), &metric.name));
        match (node.number(), node.text().map(|text| text.trim().to_ascii_lowercase()).as_deref()) {
            (Ok(number), _) if is_percent && !(0.0..=1.0).contains(&number) => {
                let problem = node
                    .place
                    .problem(format!("`{metric}` runs from 0 to 1, and cannot come near {number}"));
                Err(problem.help(as_fraction(number)))
            }
            (Ok(number), _) => Ok(Self::Near(number)),
            (_, Ok("max")) => Ok(Self::Max),
            (_, Ok("min")) => Ok(Self::Min),
            _ => Err(node.expected("\"max\", \"min\", or a number to come closest to")),
        }
    }

    /// The most, unless less of the metric is better.
    pub fn usual(metric: Option<&Metric>) -> Self {
        if metric.is_some_and(|metric| metric.better == Some(Better::Lower)) {
            Self::Min
        } else {
            Self::Max
        }
    }

    pub fn target(self) -> Option<f64> {
        if let Self::Near(target) = self { Some(target) } else { None }
    }

    /// How far a value is from what is wanted: the lower, the better.
    pub fn cost(self, value: f64) -> f64 {
        match self {
            Self::Max => -value,
            Self::Min => value,
            Self::Near(target) => (value - target).abs(),
        }
    }
}

impl Tune {
    pub(super) fn read(node: &Node, cells: &[Cell]) -> Result<Self, Problem> {
        let fields = node.fields(&KEYS)?;
        let number = Selector::pick_one(
            node,
            fields.get("at"),
            cells,
            "`tune` works on one cell, and this",
        )?;
        let cell = &cells[number];
        if !cell.is_reproducible() || cell.examiner().is_some_and(|examiner| examiner.is_thorough())
        {
            return Err(node
                .place
                .problem("`tune` needs a cell whose results can be reproduced, with players that it names")
                .help("use the method `simulate`, `exact` or `solve`, with no outside engine"));
        }
        let metric = require_metric(&fields, "metric", [cell])?;
        let declared = cell.metric(&metric).map(|index| &cell.metrics()[index]);
        let table = fields.require("ranges", "{ PATH = [0, 2] }")?;
        let mut ranges = Vec::new();
        for entry in table.entries()? {
            read_spans(&entry.key, entry, cell, &mut ranges)?;
        }
        if ranges.is_empty() {
            return Err(table.expected("a table of at least one parameter"));
        }
        let count =
            |key: &str, least: u64| fields.optional(key, |count| count.whole_in(least..=MAX_COUNT));
        let generations = count("generations", 1)?.unwrap_or(USUAL_GENERATIONS);
        let population = count("population", MIN_POPULATION)?
            .unwrap_or(BASE_POPULATION + 2 * (ranges.len() as u64 / 2));
        let candidates = generations * population;
        let budget = match fields.get("budget") {
            None if !cell.is_sampled() => candidates,
            _ => fields.require("budget", "1_000_000")?.whole_in(candidates..=MAX_TRIALS)?,
        };
        let goal = fields
            .optional("goal", |node| Goal::read(node, declared))?
            .unwrap_or(Goal::usual(declared));
        let halving = count_points(&ranges)
            .filter(|&points| points <= candidates.max(FEW_POINTS))
            .and_then(|points| plan_halving(points, cell.is_sampled().then_some(budget)))
            .unwrap_or_default();
        let trials = if cell.is_sampled() { budget / candidates } else { 1 };
        let (generations, first) = match halving.first() {
            Some(&first) => (halving.len() as u64, first),
            None => (generations, Round { candidates: population, trials }),
        };
        Ok(Self {
            cell: number,
            metric,
            maximise: goal == Goal::Max,
            target: goal.target(),
            generations,
            population: first.candidates,
            trials: first.trials,
            ranges,
            halving,
            history: Vec::new(),
            place: table.key_place.clone(),
        })
    }

    pub fn rounds(&self) -> impl Iterator<Item = Round> {
        let usual = Round { candidates: self.population, trials: self.trials };
        (0..self.generations as usize).map(move |round| *self.halving.get(round).unwrap_or(&usual))
    }

    /// Every point of ranges that are all of whole numbers, as shares of the way along them.
    pub fn points(&self) -> Vec<Vec<f64>> {
        let shares = |span: &Span| {
            let share = |value: i64| (value as f64 - span.from) / (span.to - span.from);
            span.wholes().map(share).collect_vec()
        };
        self.ranges.iter().map(shares).multi_cartesian_product().collect()
    }

    pub fn goal(&self) -> Goal {
        self.target.map_or(if self.maximise { Goal::Max } else { Goal::Min }, Goal::Near)
    }

    /// Each searched parameter's path, and its value at that share of the way along its range.
    pub fn values_at(&self, shares: &[f64]) -> impl Iterator<Item = (&str, Value)> {
        self.ranges.iter().zip(shares).map(|(span, &share)| (&*span.path, span.at(share)))
    }
}

/// The number of points in the ranges, if they are all of whole numbers and hold any.
fn count_points(ranges: &[Span]) -> Option<u64> {
    ranges.iter().try_fold(1u64, |points, span| {
        let wholes = Some(span.wholes()).filter(|wholes| span.is_whole && !wholes.is_empty())?;
        points.checked_mul(wholes.end().abs_diff(*wholes.start()).checked_add(1)?)
    })
}

/// Sequential halving (Karnin, Koren and Somekh, 2013): each round has an equal part of the
/// `budget`, if that is enough. A computed cell has none, and needs one round.
fn plan_halving(points: u64, budget: Option<u64>) -> Option<Vec<Round>> {
    let Some(budget) = budget else { return Some(vec![Round { candidates: points, trials: 1 }]) };
    let halve = |&left: &u64| Some(left.div_ceil(2)).filter(|&left| left > 1);
    let sizes = std::iter::successors(Some(points), halve).collect_vec();
    let each = budget / sizes.len() as u64;
    let least = if points <= FEW_POINTS { 1 } else { FAIR_TRIALS };
    let round = |candidates| Round { candidates, trials: each / candidates };
    (each / points >= least).then(|| sizes.into_iter().map(round).collect())
}

fn read_spans(path: &str, node: &Node, cell: &Cell, spans: &mut Vec<Span>) -> Result<(), Problem> {
    let ends = match (&node.item, cell.listing.parameter(path)) {
        (Item::Table(entries), None) => {
            return entries.iter().try_for_each(|entry| {
                read_spans(&format!("{path}.{}", entry.key), entry, cell, spans)
            });
        }
        (Item::Table(_), _) => {
            let fields = node.fields(&["from", "to"])?;
            [fields.require("from", "0")?, fields.require("to", "1")?]
        }
        (Item::List(ends), _) if ends.len() == 2 => [&ends[0], &ends[1]],
        _ => return Err(node.expected("a range like [0, 2]")),
    };
    let held =
        cell.listing.parameter(path).filter(|parameter| cell.value(&parameter.path).is_some());
    let Some((parameter, bounds)) =
        held.and_then(|parameter| Some((parameter, cell.field(parameter).domain.numbers()?)))
    else {
        let numeric: Vec<&Arc<str>> = cell
            .listing
            .paths()
            .filter(|path| cell.value(path).is_some_and(|value| value.number().is_some()))
            .collect();
        return Err(node
            .key_place
            .problem(format!("`{path}` is not a number that this cell has"))
            .help(choose_from(path, &numeric)));
    };
    let [from, to] = [ends[0].number()?, ends[1].number()?];
    let is_sound = from < to && bounds.contains(&from) && bounds.contains(&to);
    if !is_sound || spans.iter().any(|span| span.path == parameter.path) {
        let problem = node.place.problem(format!("the range of `{path}` cannot be searched"));
        let allowed = parameter.field.domain.describe();
        return Err(
            problem.help(format!("give it once, from a lower to a higher end, each {allowed}"))
        );
    }
    let is_whole = matches!(parameter.field.domain, Domain::Whole { .. });
    spans.push(Span { path: parameter.path.clone(), from, to, is_whole, limits: bounds });
    Ok(())
}

impl Span {
    fn wholes(&self) -> RangeInclusive<i64> {
        self.from.ceil() as i64..=self.to.floor() as i64
    }

    /// Whether `value` is close to an end that could be moved further out.
    pub fn hems_in(&self, value: f64) -> bool {
        let margin = NEAR_END * (self.to - self.from);
        (value <= self.from + margin && self.from > *self.limits.start())
            || (value >= self.to - margin && self.to < *self.limits.end())
    }

    /// The value at a share of the way along, to about a thousandth of the range.
    pub fn at(&self, share: f64) -> Value {
        let value = self.from + share.clamp(0.0, 1.0) * (self.to - self.from);
        if self.is_whole {
            return Value::Whole(value.round() as i64);
        }
        let decimals = (2.0 - libm::log10(self.to - self.from).floor()).clamp(0.0, 20.0) as usize;
        Value::Number(
            format!("{value:.decimals$}").parse().unwrap_or(value).clamp(self.from, self.to) + 0.0,
        )
    }
}

impl Experiment {
    /// A cell with other values, which must leave it the same metrics. A fault in them is
    /// shown at `place`.
    pub(crate) fn altered_cell<'a>(
        &self,
        number: usize,
        changes: impl IntoIterator<Item = (&'a str, Value)>,
        place: &Place,
    ) -> Result<Cell, Problem> {
        let cell = &self.cells[number];
        let listing = &cell.listing;
        let mut values = cell.values.clone();
        for (path, value) in changes {
            if let Some(index) = listing.position(path) {
                values[index] = Some(value);
            }
        }
        let files = self.files.fork();
        let work = prepare(cell, cell.method, &values, &files, place)?;
        let metrics = match &work {
            Work::Sample(sampler) => sampler.metrics(),
            Work::Compute(computation) => computation.metrics(),
        };
        if metrics != cell.native_metrics() {
            let message = format!("these values would change the metrics of cell {number}");
            return Err(place.problem(message).help("keep to a range in which they stay the same"));
        }
        Ok(Cell {
            values,
            inputs: files.used(),
            work,
            place: cell.place.clone(),
            label: cell.label.clone(),
            listing: Arc::clone(listing),
            measures: Arc::clone(&cell.measures),
            ..*cell
        })
    }

    /// Gives the tuned cell the values at the point that the search found.
    pub(crate) fn adopt(
        &mut self,
        winner: &[f64],
        history: Vec<Vec<Candidate>>,
    ) -> Result<(), Problem> {
        let Some(tune) = &self.tune else { return Ok(()) };
        let explain = |problem: Problem| {
            let values =
                tune.values_at(winner).map(|(path, value)| format!("{path} = {value}")).join(", ");
            problem.help(format!("the search of `tune` ended at {values}; narrow its `ranges`"))
        };
        self.cells[tune.cell] =
            self.altered_cell(tune.cell, tune.values_at(winner), &tune.place).map_err(explain)?;
        self.schema =
            Schema::new(&self.cells, self.schema.axes.clone(), self.schema.set_paths.clone());
        if let Some(tune) = &mut self.tune {
            tune.history = history;
        }
        Ok(())
    }
}

/// The work of a cell's game, with another method or other values.
pub(super) fn prepare(
    cell: &Cell,
    method: Method,
    values: &[Option<Value>],
    files: &Files,
    place: &Place,
) -> Result<Work, Problem> {
    let listing = &cell.listing;
    let settings: Vec<Option<Setting>> = listing
        .paths()
        .zip(values)
        .map(|(path, value)| Some(as_if_written(cell, path, value.clone()?, place)))
        .collect();
    let view = listing.settings(&settings, files);
    listing.game.prepare(method, &view).map_err(|problem| problem.at(place))
}

/// A value that is not the cell's default counts as written, at `place`.
fn as_if_written(cell: &Cell, path: &str, value: Value, place: &Place) -> Setting {
    // A script's default names a file beside the script, and the same text written names another.
    let is_file = cell.inputs.iter().any(|file| value.text() == Some(file));
    let is_default = cell.value(path) == Some(&value) && cell.has_default(path) && !is_file;
    Setting { value, place: (!is_default).then(|| place.clone()) }
}
