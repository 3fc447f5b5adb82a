//! A cell's metrics: the game's own, then those of `[metrics]`.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::case::Case;
use super::filter::{check_choices, formula_input, type_of};
use crate::experiment::document::{MAX_ENTRIES, MAX_EXACT_FLOAT, Node};
use crate::formula::{Formula, Input, Name, Type};
use crate::game::{
    Answer, Columns, FIXED_COLUMNS, Listing, Method, Metric, Quantity, Scale, Value, Work,
};
use crate::input::{Place, Problem, choose_from};

const MAX_NAME_BYTES: usize = 64;

#[derive(Debug, Default)]
pub struct Measures {
    pub metrics: Vec<Metric>,
    /// The formulas of the user's metrics, which come last in `metrics`.
    derived: Vec<(Arc<Formula>, Vec<Operand>)>,
    /// By name, a metric's position.
    positions: FxHashMap<String, usize>,
}

#[derive(Clone, Copy, Debug)]
enum Operand {
    Metric(usize),
    Parameter(usize, Type),
}

impl Operand {
    fn metric(&self) -> Option<usize> {
        if let &Self::Metric(metric) = self { Some(metric) } else { None }
    }
}

impl Measures {
    fn push(&mut self, metric: Metric) {
        self.positions.insert(metric.name.to_string(), self.metrics.len());
        self.metrics.push(metric);
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }
    /// How many of the metrics the game itself gives.
    pub fn native(&self) -> usize {
        self.metrics.len() - self.derived.len()
    }

    /// Appends the user's metrics to the game's.
    pub fn derive(&self, values: &[Option<Value>], columns: &mut Columns) {
        let rows = columns.column(0).len();
        for ((formula, operands), metric) in self.derived.iter().zip(&self.metrics[self.native()..])
        {
            let mut column = formula.over_columns(&inputs(operands, values, columns), rows);
            if metric.scale == Scale::Whole {
                column
                    .iter_mut()
                    .filter(|value| value.abs() > MAX_EXACT_FLOAT)
                    .for_each(|value| *value = f64::NAN);
            }
            columns.values.push(column);
        }
    }

    /// Appends the user's metrics, which are sums, to an answer that has the means of the game's.
    pub fn derive_means(&self, values: &[Option<Value>], answer: &mut Answer) {
        if !answer.is_solved() {
            return;
        }
        for (formula, operands) in &self.derived {
            let input = |operand: &Operand| match *operand {
                Operand::Metric(metric) => {
                    answer.quantity(metric).map_or(f64::NAN, Quantity::to_f64)
                }
                Operand::Parameter(parameter, wanted) => {
                    formula_input(values[parameter].as_ref(), wanted)
                }
            };
            let inputs = operands.iter().map(|operand| Input::Constant(input(operand)));
            let mean = formula.over_columns(&inputs.collect_vec(), 1)[0];
            // Means over different sets of games cannot be added.
            let metrics = operands.iter().filter_map(Operand::metric);
            let mut is_conditional = metrics.map(|metric| answer.conditional.contains(&metric));
            let is_conditional = is_conditional.all_equal_value();
            if is_conditional == Ok(true) {
                answer.conditional.push(answer.quantities.len());
            }
            let has_value = mean.is_finite() && !matches!(is_conditional, Err(Some(_)));
            answer.quantities.push(has_value.then_some(Quantity::Float(mean)));
        }
    }

    /// The position of each of the user's metrics that is undefined in some rows, and in how many.
    pub fn count_undefined(
        &self,
        values: &[Option<Value>],
        columns: &Columns,
    ) -> impl Iterator<Item = (usize, u64)> {
        let counts = (self.native()..).zip(&self.derived).map(|(metric, (formula, operands))| {
            (
                metric,
                formula.count_undefined(&inputs(operands, values, columns), columns.column(metric)),
            )
        });
        counts.filter(|&(_, count)| count > 0)
    }
}

fn inputs<'a>(
    operands: &[Operand],
    values: &[Option<Value>],
    columns: &'a Columns,
) -> Vec<Input<'a>> {
    let operand = |operand: &Operand| match *operand {
        Operand::Metric(metric) => Input::Column(columns.column(metric)),
        Operand::Parameter(parameter, wanted) => {
            Input::Constant(formula_input(values[parameter].as_ref(), wanted))
        }
    };
    operands.iter().map(operand).collect()
}

/// One entry of `[metrics]`.
struct UserMetric {
    name: String,
    place: Place,
    formula: Arc<Formula>,
    used: bool,
    /// Why some cell could not compute this metric. It is reported if no cell can.
    obstacle: Option<Problem>,
    /// Why the method `exact` cannot compute this metric, if it was asked to.
    inexact: Option<Problem>,
}

/// All that decides which of the user's metrics a cell can have.
#[derive(PartialEq, Eq, Hash)]
struct Signature {
    game: Arc<str>,
    is_sampled: bool,
    is_exact: bool,
    metrics: Vec<Metric>,
}

/// Gives each cell the user's metrics whose operands it has. Cells with the same [`Signature`]
/// share the result.
#[derive(Default)]
pub struct UserMetrics {
    definitions: Vec<UserMetric>,
    known: HashMap<Signature, Arc<Measures>>,
}

impl UserMetrics {
    pub fn read(table: &Node, cases: &[Case]) -> Result<Self, Problem> {
        let mut user_metrics = Self::default();
        let mut taken = reserved_names(cases);
        table.check_count(table.entries()?.len(), MAX_ENTRIES)?;
        for entry in table.entries()? {
            Self::check_name(entry, &mut taken)?;
            let formula = Arc::new(Formula::parse(entry.text()?, &entry.place)?);
            let (name, place) = (entry.key.to_string(), entry.key_place.clone());
            user_metrics.definitions.push(UserMetric {
                name,
                place,
                formula,
                used: false,
                obstacle: None,
                inexact: None,
            });
        }
        Ok(user_metrics)
    }

    fn check_name(entry: &Node, taken: &mut HashSet<String>) -> Result<(), Problem> {
        let name = &*entry.key;
        let refuse = |fault: &str, cure: &str| {
            Err(entry.key_place.problem(format!("the metric `{name}` {fault}")).help(cure))
        };
        if !name.starts_with(char::is_alphabetic)
            || !name.chars().all(|c| c.is_alphanumeric() || c == '_')
            || name.len() > MAX_NAME_BYTES
        {
            return refuse(
                "needs a simpler name",
                &format!(
                    "use up to {MAX_NAME_BYTES} letters, digits and `_`, starting with a letter"
                ),
            );
        }
        if !taken.insert(name.to_ascii_lowercase()) {
            return refuse(
                "has a name that is taken",
                "choose one that no column, parameter or other metric has; top-level keys go above the first [table]",
            );
        }
        Ok(())
    }

    pub fn bind(
        &mut self,
        listing: &Listing,
        method: Method,
        work: &Work,
    ) -> Result<Arc<Measures>, Problem> {
        let (is_sampled, metrics) = match work {
            Work::Sample(sampler) => (true, sampler.metrics()),
            Work::Compute(computation) => (false, computation.metrics()),
        };
        let (game, is_exact) = (listing.definition.name.clone(), method == Method::Exact);
        let signature = Signature { game, is_sampled, is_exact, metrics };
        if let Some(measures) = self.known.get(&signature) {
            return Ok(Arc::clone(measures));
        }
        let mut measures = Measures::default();
        signature.metrics.iter().for_each(|metric| measures.push(metric.clone()));
        if is_sampled || is_exact {
            for definition in &mut self.definitions {
                definition.add_to(&mut measures, listing, !is_sampled)?;
            }
        }
        Ok(Arc::clone(self.known.entry(signature).or_insert(Arc::new(measures))))
    }

    /// Each metric's name and formula. A metric that no cell has is an error, and one that only the
    /// exact cells lack adds a warning.
    pub fn finish(self, warnings: &mut Vec<Problem>) -> Result<Vec<(String, String)>, Problem> {
        let finish = |definition: UserMetric| match definition {
            UserMetric { used: true, name, formula, inexact, .. } => {
                warnings.extend(inexact);
                Ok((name, formula.text().to_owned()))
            }
            UserMetric { inexact: Some(problem), .. }
            | UserMetric { obstacle: Some(problem), .. } => Err(problem),
            UserMetric { name, place, .. } => {
                let problem = place
                    .problem(format!("`{name}` is measured in each trial, but no cell has trials"));
                Err(problem.help("add \"simulate\" to `method`, or remove the metric"))
            }
        };
        self.definitions.into_iter().map(finish).collect()
    }
}

impl UserMetric {
    /// `has_means` says that the cell has only the means of its metrics, and no trials.
    fn add_to(
        &mut self,
        measures: &mut Measures,
        listing: &Listing,
        has_means: bool,
    ) -> Result<(), Problem> {
        let native = &measures.metrics[..measures.native()];
        if native.iter().any(|metric| metric.name.eq_ignore_ascii_case(&self.name)) {
            return Err(self
                .place
                .problem(format!("the game already has a metric `{}`", self.name))
                .help("choose another name"));
        }
        let operands = self.formula.names().iter().map(|name| find(name, measures, listing));
        let operands = match operands.collect::<Result<Vec<Operand>, Problem>>() {
            Ok(operands) => operands,
            Err(problem) => {
                self.obstacle.get_or_insert(problem);
                return Ok(());
            }
        };
        let scale = self.check(&operands, &measures.metrics, listing)?;
        let varies = |name: usize| operands[name].metric().is_some();
        if let Some(place) = self.formula.nonlinear_part(varies).filter(|_| has_means) {
            let name = &self.name;
            let fault =
                format!("`exact` cannot compute `{name}`, which is no sum of the game's metrics");
            let problem = place.problem(fault).help(
                "`exact` knows only each metric's mean, and this needs its value in each game",
            );
            self.inexact =
                Some(problem.help("use the method `simulate`, or in a script, `count` it"));
            return Ok(());
        }
        let help = self.formula.text().to_owned();
        measures.push(
            Metric::named(self.name.clone(), scale, help)
                .with_advice("guard it with `if` or `coalesce`"),
        );
        measures.derived.push((Arc::clone(&self.formula), operands));
        self.used = true;
        Ok(())
    }

    /// Checks the formula's types, and gives the scale of its values.
    fn check(
        &self,
        operands: &[Operand],
        metrics: &[Metric],
        listing: &Listing,
    ) -> Result<Scale, Problem> {
        check_choices(&self.formula, |name| match operands[name] {
            Operand::Parameter(parameter, _) => Some(&listing.parameters[parameter].field.domain),
            Operand::Metric(_) => None,
        })?;
        let operand_type = |operand: &Operand| match *operand {
            Operand::Parameter(_, wanted) => wanted,
            Operand::Metric(metric) => match metrics[metric].scale {
                Scale::Rate => Type::Truth,
                Scale::Whole => Type::Whole,
                Scale::Share | Scale::Real => Type::Real,
            },
        };
        let types: Vec<Type> = operands.iter().map(operand_type).collect();
        match self.formula.check(&types)? {
            Type::Truth => Ok(Scale::Rate),
            Type::Whole => Ok(Scale::Whole),
            Type::Real => Ok(Scale::Real),
            Type::Text => {
                let message = format!("`{}` must be a number, or true or false", self.name);
                Err(self.place.problem(message).help("remove the inner quotes"))
            }
        }
    }
}

/// The names that a user's metric may not have, in lower case.
fn reserved_names(cases: &[Case]) -> HashSet<String> {
    let listings = cases.iter().map(|case| &case.listing).unique_by(|listing| Arc::as_ptr(listing));
    let declared = listings.flat_map(|listing| {
        let metrics = listing.definition.metrics.iter().map(|metric| &*metric.name);
        metrics.chain(listing.paths().map(|path| &**path))
    });
    let words = ["true", "false", "null", "and", "or", "not"];
    declared.chain(FIXED_COLUMNS).chain(words).map(str::to_ascii_lowercase).collect()
}

fn find(name: &Name, measures: &Measures, listing: &Listing) -> Result<Operand, Problem> {
    let metrics = &measures.metrics;
    let in_any_case =
        || metrics.iter().position(|metric| metric.name.eq_ignore_ascii_case(&name.text));
    let metric = measures.position(&name.text).or_else(in_any_case);
    let found = metric.map(Operand::Metric).or_else(|| {
        listing.position(&name.text).map(|index| {
            Operand::Parameter(index, type_of(&listing.parameters[index].field.domain))
        })
    });
    found.ok_or_else(|| {
        let known: Vec<&str> = metrics
            .iter()
            .map(|metric| &*metric.name)
            .chain(listing.paths().map(|path| &**path))
            .collect();
        let problem =
            name.place.problem(format!("`{}` is not a parameter or an earlier metric", name.text));
        problem
            .help(choose_from(&name.text, &known))
            .help(format!("`playlab games {}` says when each metric is measured", listing.name()))
    })
}
