//! What a file asks of its results: the cell that each is compared with, published figures to test,
//! one metric's estimate for each value of another, and the best cell of each group.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::axis::AxisPaths;
use super::cell::Cell;
use super::document::{Item, Node};
use super::schema::{example_metric, read_metric, require_metric};
use super::selector::{Selector, distinctions};
use super::{Experiment, Factor, Goal, MAX_ENTRIES, MAX_TRIALS};
use crate::game::{Method, Scale, Value};
use crate::input::{Problem, list};

/// `axes` holds the axes of each case.
pub fn link_baselines(
    node: &Node,
    cells: &mut [Cell],
    axes: &[Vec<AxisPaths>],
) -> Result<(), Problem> {
    let selector = Selector::read(node, cells)?;
    let baselines = Selector::pick(node, cells)?;
    let mut index = Index { cells, baselines: &baselines, by_paths: HashMap::new() };
    let mut links = Vec::new();
    for (number, cell) in cells.iter().enumerate().filter(|(_, cell)| !selector.matches(cell)) {
        let found = if selector.values.is_empty() {
            let baseline_case = cells[baselines[0]].case;
            index.agreeing(cell, shared_paths(&axes[cell.case], &axes[baseline_case]))
        } else {
            index.overriding(cell, &selector)
        };
        links.push((number, only(node, number, &found, cells)?));
    }
    if links.is_empty() {
        return Err(node
            .place
            .problem("every cell is a `baseline`, so nothing is compared")
            .help("add a case or an axis, or remove `baseline`"));
    }
    for (number, baseline) in links {
        cells[number].baseline = Some(baseline);
    }
    Ok(())
}

fn shared_paths(ours: &[AxisPaths], theirs: &[AxisPaths]) -> Vec<Arc<str>> {
    ours.iter().flatten().filter(|path| theirs.iter().flatten().contains(path)).cloned().collect()
}

fn only(node: &Node, number: usize, found: &[usize], cells: &[Cell]) -> Result<usize, Problem> {
    if let &[baseline] = found {
        return Ok(baseline);
    }
    if found.is_empty() {
        let problem = node.place.problem(format!("cell {number} has no `baseline`"));
        return Err(problem.help(
            "no baseline cell has its method and its other settings; \
             `playlab check` lists the cells of a file without `baseline`",
        ));
    }
    let keys = list(&distinctions(cells, found));
    let message = format!("cell {number} has {} candidates for its `baseline`", found.len());
    let cure = format!("they differ in {keys}; write `baseline` as a table that names one");
    Err(node.place.problem(message).help(cure))
}

type Key<'a> = (Method, Vec<Option<&'a Value>>);

/// The baseline cells by their values, built once for each set of paths that is asked about.
struct Index<'a> {
    cells: &'a [Cell],
    baselines: &'a [usize],
    by_paths: HashMap<Vec<Arc<str>>, HashMap<Key<'a>, Vec<usize>>>,
}

impl<'a> Index<'a> {
    /// The baseline cells that have the method of `cell` and its values at `paths`.
    fn agreeing(&mut self, cell: &'a Cell, paths: Vec<Arc<str>>) -> Vec<usize> {
        let key =
            |cell: &'a Cell| (cell.method, paths.iter().map(|path| cell.value(path)).collect());
        let groups = self.by_paths.entry(paths.clone()).or_insert_with(|| {
            self.baselines.iter().copied().into_group_map_by(|&number| key(&self.cells[number]))
        });
        groups.get(&key(cell)).cloned().unwrap_or_default()
    }

    /// The cells that are `cell` with the selector's values laid over it; its own case comes first.
    fn overriding(&mut self, cell: &'a Cell, selector: &Selector) -> Vec<usize> {
        let overridden = |path: &str| {
            selector.values.iter().any(|(named, value)| match named.strip_suffix("kind") {
                Some(table) if cell.value(named) != Some(value) => path.starts_with(table),
                _ => **named == *path,
            })
        };
        let found = self.agreeing(
            cell,
            cell.listing.paths().filter(|path| !overridden(path)).cloned().collect(),
        );
        let own: Vec<usize> =
            found.iter().copied().filter(|&number| self.cells[number].case == cell.case).collect();
        if own.is_empty() { found } else { own }
    }
}

pub const CLAIM_KEYS: [&str; 7] = ["source", "at", "metric", "value", "rounded_to", "trials", "se"];

#[derive(Debug, serde::Serialize)]
pub struct Claim {
    pub source: String,
    pub cell: usize,
    pub metric: String,
    pub value: f64,
    pub rounded_to: Option<f64>,
    /// The source's sample size.
    pub trials: Option<u64>,
    /// The source's standard error, where it gives one.
    pub se: Option<f64>,
}

impl Claim {
    pub(super) fn read(node: &Node, cells: &[Cell]) -> Result<Self, Problem> {
        let fields = node.fields(&CLAIM_KEYS)?;
        let number = Selector::pick_one(node, fields.get("at"), cells, "this claim")?;
        let cell = &cells[number];
        let value = fields.require("value", "0.052")?;
        let claim = Self {
            source: fields.require("source", "\"Author 2015, table 1\"")?.string()?,
            cell: number,
            metric: require_metric(&fields, "metric", [cell])?,
            value: value.number()?,
            rounded_to: fields.optional("rounded_to", Node::positive)?,
            trials: fields.optional("trials", |trials| trials.whole_in(1..=MAX_TRIALS))?,
            se: fields.optional("se", Node::positive)?,
        };
        let is_rate = cell.scale(&claim.metric) == Some(Scale::Rate);
        if is_rate && !(0.0..=1.0).contains(&claim.value) {
            return Err(value.expected("a rate from 0 to 1, such as 0.052 for 5.2%"));
        }
        match (fields.get("trials"), claim.se) {
            (Some(trials), Some(_)) => Err(trials
                .key_place
                .problem("a claim takes `trials` or `se`, not both")
                .help("keep the one that the source gives")),
            (Some(trials), None) if !is_rate && !cell.is_sampled() => {
                let problem = trials.key_place.problem(
                    "the source's error cannot be worked out from `trials`: \
                     a computed mean has no spread",
                );
                Err(problem.help("give the source's `se`, or point `at` to a simulated cell"))
            }
            _ => Ok(claim),
        }
    }
}

pub const BREAKDOWN_KEYS: [&str; 2] = ["metric", "by"];

#[derive(Debug, serde::Serialize)]
pub struct Breakdown {
    pub metric: String,
    pub by: String,
}

impl Breakdown {
    /// A table whose `metric` or `by` is a list stands for every combination.
    pub(super) fn read(node: &Node, cells: &[Cell]) -> Result<Vec<Self>, Problem> {
        let fields = node.fields(&BREAKDOWN_KEYS)?;
        let sampled = || cells.iter().filter(|cell| cell.is_sampled());
        if sampled().next().is_none() {
            return Err(node
                .place
                .problem("a breakdown needs trials, and no cell has any")
                .help("add \"simulate\" to `method`, or remove it"));
        }
        let metrics = fields
            .require("metric", &example_metric(sampled()))?
            .distinct(|metric| read_metric(metric, sampled()))?;
        let by_node = fields.require("by", &example_metric(sampled()))?;
        let mut breakdowns = Vec::new();
        node.check_count(metrics.len() * by_node.items().len(), MAX_ENTRIES)?;
        for by in by_node.distinct(|by| read_metric(by, sampled()))? {
            if sampled().any(|cell| matches!(cell.scale(&by), Some(Scale::Share | Scale::Real))) {
                let problem = by_node.place.problem(format!(
                    "`by` needs whole numbers or true and false, and `{by}` can be any number"
                ));
                return Err(problem.help(format!(
                    "define a coarser metric under [metrics], such as `floor(10 * {by})`"
                )));
            }
            for metric in &metrics {
                let breakdown = Self { metric: metric.clone(), by: by.clone() };
                if !cells.iter().any(|cell| breakdown.columns(cell).is_some()) {
                    return Err(node
                        .place
                        .problem(format!("no cell has both `{metric}` and `{by}`"))
                        .help("choose two metrics of one game"));
                }
                breakdowns.push(breakdown);
            }
        }
        Ok(breakdowns)
    }

    /// The positions of `metric` and `by`, if the cell samples both.
    pub fn columns(&self, cell: &Cell) -> Option<(usize, usize)> {
        cell.metric(&self.metric).zip(cell.metric(&self.by)).filter(|_| cell.is_sampled())
    }
}

pub const BEST_KEYS: [&str; 4] = ["metric", "goal", "per", "at"];

#[derive(Debug)]
pub struct Best {
    pub metric: String,
    pub goal: Goal,
    pub per: Vec<Factor>,
    pub cells: Vec<usize>,
}

impl Best {
    /// A table, or a metric's name alone.
    pub(super) fn read(node: &Node, experiment: &Experiment) -> Result<Self, Problem> {
        let all = &experiment.cells;
        let table = match node.text() {
            Ok(_) => node.with_item(Item::Table(vec![node.with_key("metric")])),
            Err(_) => node.clone(),
        };
        let fields = table.fields(&BEST_KEYS)?;
        let mut cells = Selector::pick_at(&fields, all)?;
        let metric = require_metric(&fields, "metric", cells.iter().map(|&cell| &all[cell]))?;
        cells.retain(|&cell| all[cell].metric(&metric).is_some());
        let declared = all[cells[0]].metrics().iter().find(|known| known.name == metric);
        let read_per = |factor: &Node| Factor::read(factor, experiment);
        Ok(Self {
            goal: fields
                .optional("goal", |goal| Goal::read(goal, declared))?
                .unwrap_or(Goal::usual(declared)),
            per: fields.list("per").iter().map(read_per).try_collect()?,
            metric,
            cells,
        })
    }
}
