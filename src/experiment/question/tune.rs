//! `[tune]`: which parameters to search, for what, and how hard.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::goal::Goal;
use crate::experiment::document::{Node, Toml};
use crate::experiment::grid::{Cell, MAX_TRIALS};
use crate::experiment::schema::{Selector, require_metric};
use crate::game::{Domain, Listed, Value};
use crate::input::{Place, Problem, choose_from};

pub const TUNE_KEYS: [&str; 7] =
    ["metric", "goal", "budget", "generations", "population", "at", "ranges"];

const USUAL_GENERATIONS: u64 = 25;
/// The usual population is this and one for each range, rounded down to whole pairs.
const BASE_POPULATION: u64 = 16;
const MIN_POPULATION: u64 = 4;
/// The most generations, and the largest population.
const MAX_COUNT: u64 = 10_000;
/// Up to this many points are searched exhaustively, if the budget gives each a trial in each
/// round.
const FEW_POINTS: u64 = 64;
/// More points are searched exhaustively only if each gets this many trials in the first round.
const FAIR_TRIALS: u64 = 100;
/// A result within this share of a range's end suggests that the optimum lies beyond the end.
const NEAR_END: f64 = 0.05;

#[derive(Debug, serde::Serialize)]
pub struct Tune {
    pub cell: usize,
    pub metric: String,
    pub maximise: bool,
    /// A number to come closest to, in place of a maximum or a minimum.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<f64>,
    pub generations: u64,
    pub population: u64,
    /// Trials for each candidate.
    pub trials: u64,
    pub ranges: Vec<SearchRange>,
    /// The rounds of sequential halving, if the ranges hold few enough points to try them all.
    /// `generations` is then the number of rounds, and `population` and `trials` describe the first
    /// round.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub halving: Vec<Generation>,
    /// Each generation's candidates, once they have been played.
    #[serde(skip)]
    pub history: Vec<Vec<Candidate>>,
    /// Where `ranges` is written.
    #[serde(skip)]
    pub place: Place,
}

/// One generation of a search.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Generation {
    pub candidates: u64,
    /// Trials for each candidate.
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
pub struct SearchRange {
    pub path: Arc<str>,
    pub from: f64,
    pub to: f64,
    pub is_whole: bool,
    /// What the parameter allows.
    #[serde(skip)]
    limits: RangeInclusive<f64>,
}

impl Tune {
    pub fn read(node: &Node, cells: &[Cell]) -> Result<Self, Problem> {
        let fields = node.fields(&TUNE_KEYS)?;
        let number = Selector::pick_one(
            node,
            fields.get("at"),
            cells,
            "`tune` works on one cell, and this",
        )?;
        let cell = &cells[number];
        if !cell.is_reproducible() || cell.schedule().is_some() {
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
            read_ranges(&entry.key, entry, cell, &mut ranges)?;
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
            None => (generations, Generation { candidates: population, trials }),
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

    pub fn rounds(&self) -> impl Iterator<Item = Generation> {
        let usual = Generation { candidates: self.population, trials: self.trials };
        (0..self.generations as usize).map(move |round| *self.halving.get(round).unwrap_or(&usual))
    }

    /// Every point of ranges that are all of whole numbers, as shares of the way along them.
    pub fn points(&self) -> Vec<Vec<f64>> {
        let shares = |range: &SearchRange| {
            let share = |value: i64| (value as f64 - range.from) / (range.to - range.from);
            range.wholes().map(share).collect_vec()
        };
        self.ranges.iter().map(shares).multi_cartesian_product().collect()
    }

    pub fn goal(&self) -> Goal {
        self.target.map_or(if self.maximise { Goal::Max } else { Goal::Min }, Goal::Near)
    }

    /// Each searched parameter's path, and its value at that share of the way along its range.
    pub fn values_at(&self, shares: &[f64]) -> impl Iterator<Item = (&str, Value)> {
        self.ranges.iter().zip(shares).map(|(range, &share)| (&*range.path, range.at(share)))
    }

    /// The values at a point, written for a message: `a = 1, b = 0.5`.
    pub fn describe(&self, shares: &[f64]) -> String {
        self.values_at(shares).map(|(path, value)| format!("{path} = {value}")).join(", ")
    }
}

/// The number of points in the ranges, if they are all of whole numbers and hold any.
fn count_points(ranges: &[SearchRange]) -> Option<u64> {
    ranges.iter().try_fold(1u64, |points, range| {
        let wholes = Some(range.wholes()).filter(|wholes| range.is_whole && !wholes.is_empty())?;
        points.checked_mul(wholes.end().abs_diff(*wholes.start()).checked_add(1)?)
    })
}

/// Plans sequential halving (Karnin, Koren and Somekh, 2013), in which each round has an equal part
/// of the `budget`. Gives `None` if the budget is too small. A computed cell has no budget, and
/// needs only one round.
fn plan_halving(points: u64, budget: Option<u64>) -> Option<Vec<Generation>> {
    let Some(budget) = budget else {
        return Some(vec![Generation { candidates: points, trials: 1 }]);
    };
    let halve = |&left: &u64| Some(left.div_ceil(2)).filter(|&left| left > 1);
    let sizes = std::iter::successors(Some(points), halve).collect_vec();
    let each = budget / sizes.len() as u64;
    let least = if points <= FEW_POINTS { 1 } else { FAIR_TRIALS };
    let round = |candidates| Generation { candidates, trials: each / candidates };
    (each / points >= least).then(|| sizes.into_iter().map(round).collect())
}

fn read_ranges(
    path: &str,
    node: &Node,
    cell: &Cell,
    ranges: &mut Vec<SearchRange>,
) -> Result<(), Problem> {
    let ends = match &node.toml {
        Toml::Table(entries)
            if cell.listing.holds_parameters(path) || !cell.listing.knows(path) =>
        {
            return entries.iter().try_for_each(|entry| {
                read_ranges(&format!("{path}.{}", entry.key), entry, cell, ranges)
            });
        }
        Toml::Table(_) => {
            let fields = node.fields(&["from", "to"])?;
            [fields.require("from", "0")?, fields.require("to", "1")?]
        }
        Toml::List(ends) if ends.len() == 2 => [&ends[0], &ends[1]],
        _ => return Err(node.expected("a range like [0, 2]")),
    };
    let listed = cell.listing.parameter(path);
    if let Some(problem) = cell.listing.explain_unknown_stat(path).filter(|_| listed.is_none()) {
        return Err(problem.at(&node.key_place));
    }
    // An empty cell of a card list can be filled, and so can one seat's value of a parameter.
    let held = listed.filter(|Listed { path, field, .. }| {
        cell.value(path).is_some() || field.stat.is_some() || field.per_seat
    });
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
    if !is_sound || ranges.iter().any(|range| range.path == parameter.path) {
        let problem = node.place.problem(format!("the range of `{path}` cannot be searched"));
        let allowed = parameter.field.domain.describe();
        return Err(
            problem.help(format!("give it once, from a lower to a higher end, each {allowed}"))
        );
    }
    let is_whole = matches!(parameter.field.domain, Domain::Whole { .. });
    ranges.push(SearchRange { path: parameter.path.clone(), from, to, is_whole, limits: bounds });
    Ok(())
}

impl SearchRange {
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
