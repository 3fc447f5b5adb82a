//! Cases, methods and axes to cells.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;

use super::assignment::{Assignment, assign, overriding};
use super::axis::{AxisPaths, AxisPoint};
use super::case::Case;
use super::cell::Cell;
use super::filter::Filter;
use super::layers::Layers;
use super::measures::UserMetrics;
use super::unused::{UnusedSettings, repeated_point};
use super::{DEFAULT_TRIALS, MAX_CELLS};
use crate::experiment::document::Node;
use crate::game::{Method, Setting, Value, Variant, Work};
use crate::input::{Files, Problem};

/// What expansion reads besides the cases.
pub struct Context<'a> {
    pub filter: Option<&'a Filter>,
    pub files: &'a Files,
    pub set: &'a [Node],
    /// The value of `--trials`.
    pub trials: Option<u64>,
}

#[derive(Default)]
pub struct Expansion {
    pub cells: Vec<Cell>,
    /// The axes of each case.
    pub axes: Vec<Vec<AxisPaths>>,
    /// How many cells `where` dropped.
    pub dropped: u64,
    /// How many cells `where` was undefined for.
    pub undefined: u64,
    pub warnings: Vec<Problem>,
}

pub fn expand_cases(
    cases: &[Case],
    user_metrics: &mut UserMetrics,
    context: &Context<'_>,
) -> Result<Expansion, Problem> {
    check_overrides(context.set, cases)?;
    check_size(cases)?;
    let mut expander = Expander {
        context,
        user_metrics,
        done: Expansion::default(),
        unused: UnusedSettings::default(),
        checked_axes: HashSet::new(),
    };
    for (number, case) in cases.iter().enumerate() {
        expander.case(number, case)?;
    }
    let Expander { mut done, unused, .. } = expander;
    if let Some(filter) = context.filter.filter(|_| done.cells.is_empty()) {
        return Err(filter
            .place
            .problem("`where` drops every cell")
            .help("loosen the condition, or widen the grid"));
    }
    done.warnings.extend(unused.finish()?);
    Ok(done)
}

/// Refuses an enormous grid before any of it is built.
fn check_size(cases: &[Case]) -> Result<(), Problem> {
    let size = |case: &Case| {
        case.axes.iter().map(|axis| axis.len() as f64).product::<f64>() * case.methods.len() as f64
    };
    let total: f64 = cases.iter().map(size).sum();
    if total <= MAX_CELLS as f64 {
        return Ok(());
    }
    let longest = cases.iter().flat_map(|case| &case.axes).max_by_key(|axis| axis.len());
    let place = longest.map_or(&cases[0].place, |axis| &axis.node.place);
    let problem = place.problem(format!(
        "the grid has {} cells, and the limit is {MAX_CELLS}",
        Value::Number(total)
    ));
    Err(problem.help("take larger steps, or split it into several experiments"))
}

struct Expander<'a> {
    context: &'a Context<'a>,
    user_metrics: &'a mut UserMetrics,
    done: Expansion,
    unused: UnusedSettings,
    /// The axes checked so far, by their place in the file, so that an axis which cases share is
    /// warned of once.
    checked_axes: HashSet<usize>,
}

impl Expander<'_> {
    fn case(&mut self, number: usize, case: &Case) -> Result<(), Problem> {
        let set = overriding(&case.listing, self.context.set)?;
        let axes: Vec<Vec<AxisPoint>> =
            case.axes.iter().map(|axis| axis.points(&case.listing)).try_collect()?;
        check_conflicts(case, &axes)?;
        for (axis, points) in case.axes.iter().zip(&axes) {
            if self.checked_axes.insert(axis.node.place.start()) {
                self.done.warnings.extend(repeated_point(points));
            }
        }
        let paths = |axis: &Vec<AxisPoint>| {
            axis.iter().flatten().map(|assignment| assignment.node.key.clone()).unique().collect()
        };
        self.done.axes.push(axes.iter().map(paths).collect());
        let on_axes = axes.iter().flatten().flatten();
        let written = case.inherited.iter().chain(&case.own).chain(on_axes).chain(&set);
        self.unused.note_written(case, written);

        let mut base = Layers::new(&case.listing);
        base.lay(case.inherited.iter());
        base.lay(case.own.iter());
        for &method in &case.methods {
            let mut collapsed = HashSet::new();
            for points in axes.iter().multi_cartesian_product() {
                let mut layers = base.clone();
                layers.lay(points.iter().copied().flatten());
                layers.lay(set.iter());
                layers.keep_suitable(&set);
                self.unused.note_overrides(&set, &layers);
                let verdict =
                    self.context.filter.map(|filter| filter.evaluate(&case.listing, &layers));
                let kept = verdict.is_none_or(|verdict| verdict.value != 0.0);
                // An axis that `--set` overrides, or that the method ignores, would give the same
                // cell again and again.
                let distinct = points.iter().copied().flatten().all(|step| {
                    layers.holds(step) && layers.heeded(step.parameter, method).is_some()
                });
                if !distinct && !collapsed.insert((kept, layers.values(method))) {
                    continue;
                }
                if kept {
                    self.done.undefined +=
                        u64::from(verdict.is_some_and(|verdict| verdict.is_undefined));
                    self.cell(number, case, method, &layers)?;
                } else {
                    self.done.dropped += 1;
                }
            }
        }
        Ok(())
    }

    fn cell(
        &mut self,
        number: usize,
        case: &Case,
        method: Method,
        layers: &Layers<'_>,
    ) -> Result<(), Problem> {
        let (listing, settings) = (&case.listing, layers.settings(method)?);
        let variants = listing
            .game
            .variants(&listing.settings(&settings, &self.context.files.fork()))
            .map_err(|problem| problem.at(&case.place))?;
        let Some(variants) = variants else { return self.push(number, case, method, settings) };
        for Variant { values, place } in variants {
            if self.done.cells.len() as u64 == MAX_CELLS {
                return Err(place
                    .problem(format!("this makes more than {MAX_CELLS} cells"))
                    .help("split the file"));
            }
            let axis = vec![Arc::from(&*values[0].0)];
            if !self.done.axes[number].contains(&axis) {
                self.done.axes[number].push(axis);
            }
            let mut settings = settings.clone();
            for (path, value) in values {
                if let Some(index) = listing.position(&path) {
                    settings[index] = Some(Setting { value, place: Some(place.clone()) });
                }
            }
            self.push(number, case, method, settings)?;
        }
        Ok(())
    }

    fn push(
        &mut self,
        number: usize,
        case: &Case,
        method: Method,
        settings: Vec<Option<Setting>>,
    ) -> Result<(), Problem> {
        let (listing, files) = (&case.listing, self.context.files.fork());
        let view = listing.settings(&settings, &files);
        let work =
            listing.game.prepare(method, &view).map_err(|problem| problem.at(&case.place))?;
        let asked = self.context.trials.or(case.trials);
        let trials = match &work {
            Work::Sample(sampler) => {
                asked.or(sampler.extras().default_trials()).unwrap_or(DEFAULT_TRIALS)
            }
            Work::Compute(_) => 0,
        };
        self.done.cells.push(Cell {
            case: number,
            place: case.place.clone(),
            label: case.label.clone(),
            listing: Arc::clone(listing),
            method,
            values: settings.iter().map(|setting| Some(setting.as_ref()?.value.clone())).collect(),
            measures: self.user_metrics.bind(listing, method, &work)?,
            inputs: files.used(),
            work,
            trials,
            has_usual_trials: asked.is_none(),
            units_a_trial: 1,
            baseline: None,
            nature: listing.game.nature(&view),
        });
        Ok(())
    }
}

/// No parameter may be set by two axes, or by the case and an axis.
fn check_conflicts(case: &Case, axes: &[Vec<AxisPoint>]) -> Result<(), Problem> {
    let mut earlier: Vec<&Assignment> = case.own.iter().collect();
    for axis in axes {
        let assignments: Vec<&Assignment> =
            axis.iter().flatten().unique_by(|assignment| assignment.parameter).collect();
        for assignment in &assignments {
            if let Some(other) =
                earlier.iter().find(|other| other.parameter == assignment.parameter)
            {
                let message = format!("`{}` is set here and by the grid", other.node.key);
                return Err(other.node.key_place.problem(message).help(format!(
                    "the axis is at {}; keep one of the two",
                    assignment.node.key_place
                )));
            }
        }
        earlier.extend(assignments);
    }
    Ok(())
}

/// Each `--set` must name a parameter of some case's game.
fn check_overrides(settings: &[Node], cases: &[Case]) -> Result<(), Problem> {
    for node in settings {
        if !cases.iter().any(|case| case.listing.knows(&node.key)) {
            assign(&cases[0].listing, &node.key, node, &mut Vec::new())?;
        }
    }
    Ok(())
}
