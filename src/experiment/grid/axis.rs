//! The axes of a `[grid]`.

use std::slice::from_ref;
use std::sync::Arc;

use num_traits::ToPrimitive;
use rust_decimal::Decimal;

use super::MAX_CELLS;
use super::assignment::{Assignment, assign};
use crate::decimal;
use crate::experiment::document::{Node, TOP_KEYS, Toml};
use crate::game::{Domain, Listing};
use crate::input::Problem;

/// An axis as written, before it is matched to a game.
#[derive(Debug)]
pub struct Axis {
    /// The parameters that the axis sets. There are several if they move together.
    paths: Vec<String>,
    /// The key before it was split at its commas, which may be part of a card's name.
    whole_path: String,
    entries: Vec<AxisEntry>,
    pub node: Node,
}

/// One entry of an axis's list, or the range that is the whole axis.
#[derive(Debug)]
struct AxisEntry {
    node: Node,
    range: Option<Range>,
}

impl AxisEntry {
    /// A table with `from` and `to` is a range. Any other table is a value, such as a player.
    fn read(node: &Node) -> Result<Self, Problem> {
        let has = |key: &str| matches!(&node.toml, Toml::Table(entries) if entries.iter().any(|entry| entry.is_named(key)));
        let is_range = has("from") && has("to");
        Ok(Self { node: node.clone(), range: is_range.then(|| Range::read(node)).transpose()? })
    }
}

/// The canonical paths of the parameters that one axis sets.
pub type AxisPaths = Vec<Arc<str>>;

/// What one step along an axis sets.
pub type AxisPoint = Vec<Assignment>;

/// The axes of `grid`, in the order of the text.
pub fn read_grid(grid: &Node) -> Result<Vec<Axis>, Problem> {
    let mut axes = Vec::new();
    for entry in grid.entries()? {
        collect("", entry, &mut axes)?;
    }
    // TOML gathers dotted keys under their table, which loses their order.
    axes.sort_by_key(|axis| axis.node.key_place.start());
    Ok(axes)
}

fn collect(prefix: &str, entry: &Node, axes: &mut Vec<Axis>) -> Result<(), Problem> {
    let paths: Vec<String> =
        entry.key.split(',').map(|path| format!("{prefix}{}", path.trim())).collect();
    let whole_path = format!("{prefix}{}", entry.key.trim());
    let node = entry.with_key(paths.join(", "));
    let is_bound = |entry: &Node| entry.is_one_of(&RANGE_KEYS);
    let entries = match &node.toml {
        Toml::Table(entries) if entries.iter().any(is_bound) => {
            vec![AxisEntry { range: Some(Range::read(&node)?), node: node.clone() }]
        }
        Toml::Table(entries) if !entries.is_empty() => {
            return entries
                .iter()
                .try_for_each(|entry| collect(&format!("{whole_path}."), entry, axes));
        }
        Toml::List(values) if !values.is_empty() => {
            values.iter().map(AxisEntry::read).collect::<Result<_, _>>()?
        }
        Toml::List(_) => {
            let problem = node.place.problem(format!("the axis `{}` is empty", node.key));
            return Err(problem.help("list at least one value, or remove the line"));
        }
        _ if node.is_one_of(&TOP_KEYS) => {
            return Err(node.unknown("axis", &node.key, &[""; 0]));
        }
        _ => {
            return Err(node.expected(
                "a list like [0, 0.5] or a range like { from = 0, to = 1, step = 0.1 }",
            ));
        }
    };
    // The entries hold the values, so the axis needs only its key and place.
    axes.push(Axis { paths, whole_path, entries, node: node.with_toml(Toml::List(Vec::new())) });
    Ok(())
}

impl Axis {
    pub fn len(&self) -> u64 {
        self.entries
            .iter()
            .map(|entry| entry.range.as_ref().map_or(1, Range::count))
            .fold(0, u64::saturating_add)
    }

    fn paths(&self, listing: &Listing) -> &[String] {
        if listing.knows(&self.whole_path) { from_ref(&self.whole_path) } else { &self.paths }
    }

    pub fn points(&self, listing: &Listing) -> Result<Vec<AxisPoint>, Problem> {
        let is_whole = |path: &String| {
            listing.parameter(path).is_some_and(|parameter| {
                matches!(parameter.field.domain, Domain::Whole { .. } | Domain::WholeOrText)
            })
        };
        let mut points = Vec::new();
        for AxisEntry { node, range } in &self.entries {
            let Some(range) = range else {
                points.push(self.point(listing, node)?);
                continue;
            };
            for value in range.values(self.paths(listing).iter().any(is_whole)) {
                points.push(self.point(listing, &node.with_toml(value))?);
            }
        }
        Ok(points)
    }

    fn point(&self, listing: &Listing, value: &Node) -> Result<AxisPoint, Problem> {
        let (paths, mut point) = (self.paths(listing), Vec::new());
        for (index, path) in paths.iter().enumerate() {
            let part = match &value.toml {
                Toml::List(_) if paths.len() == 1 => value,
                Toml::List(parts) if parts.len() == paths.len() => &parts[index],
                Toml::List(parts) => {
                    let message = format!(
                        "`{}` names {} parameters, but this list has {}",
                        self.node.key,
                        paths.len(),
                        parts.len()
                    );
                    return Err(value
                        .place
                        .problem(message)
                        .help("give a value for each, or one value for them all"));
                }
                _ => value,
            };
            assign(listing, path, part, &mut point)?;
        }
        Ok(point)
    }
}

pub const RANGE_KEYS: [&str; 5] = ["from", "to", "step", "count", "log"];

#[derive(Debug)]
enum Range {
    Stepped { from: Decimal, step: Decimal, count: u64 },
    Spread { from: f64, to: f64, count: u64, log: bool },
}

impl Range {
    fn read(node: &Node) -> Result<Self, Problem> {
        let fields = node.fields(&RANGE_KEYS)?;
        let (from, to) = (fields.require("from", "0")?, fields.require("to", "1")?);
        let log = fields.optional("log", Node::flag)?.unwrap_or(false);
        let refuse = |fault: &str, cure: &str| {
            Err(node.place.problem(format!("the range of `{}` {fault}", node.key)).help(cure))
        };
        match (fields.get("step"), fields.get("count")) {
            (Some(_), Some(_)) => refuse("has both `step` and `count`", "keep one of the two"),
            (_, None) if log => refuse(
                "has `log` without `count`",
                "write `{ from = 1, to = 1000, count = 4, log = true }`",
            ),
            (None, Some(count)) => {
                let end = if log { Node::positive } else { Node::number };
                Ok(Self::Spread {
                    from: end(from)?,
                    to: end(to)?,
                    count: count.whole_in(2..=MAX_CELLS)?,
                    log,
                })
            }
            (Some(step), None) => Self::stepped(from, to, step),
            (None, None) => {
                refuse("has no `step`", "add one, as in `{ from = 0, to = 1, step = 0.1 }`")
            }
        }
    }

    fn stepped(from: &Node, to: &Node, step_node: &Node) -> Result<Self, Problem> {
        let (from, to, step) = (exact(from)?, exact(to)?, exact(step_node)?);
        if step.is_zero() {
            return Err(step_node
                .place
                .problem("`step` cannot be 0")
                .help("write the distance between two values, such as 0.1"));
        }
        if to != from && (to > from) != step.is_sign_positive() {
            let message = format!("a `step` of {step} never gets from {from} to {to}");
            return Err(step_node
                .place
                .problem(message)
                .help("swap `from` and `to`, or change the step's sign"));
        }
        // A count that overflows is far past the limit on cells, which then refuses it.
        let steps = to.checked_sub(from).and_then(|span| {
            span.checked_sub(span.checked_rem(step)?)?.checked_div(step)?.round().to_u64()
        });
        Ok(Self::Stepped {
            from,
            step,
            count: steps.map_or(u64::MAX, |steps| steps.saturating_add(1)),
        })
    }

    fn count(&self) -> u64 {
        let (Self::Stepped { count, .. } | Self::Spread { count, .. }) = *self;
        count
    }

    /// The range's values. For a `whole` parameter, values spread by `count` are rounded, and
    /// repeats are dropped.
    fn values(&self, whole: bool) -> Vec<Toml> {
        match *self {
            Self::Stepped { from, step, count } => {
                (0..count).map(|index| item(from + step * Decimal::from(index))).collect()
            }
            Self::Spread { from, to, count, log } => {
                let mut values: Vec<f64> = (0..count)
                    .map(|index| spread(from, to, index as f64, (count - 1) as f64, log))
                    .collect();
                if whole {
                    values.iter_mut().for_each(|value| *value = value.round());
                    values.dedup();
                }
                values.into_iter().map(|value| Toml::Number(value + 0.0)).collect()
            }
        }
    }
}

fn exact(node: &Node) -> Result<Decimal, Problem> {
    match node.toml {
        Toml::Whole(whole) => Ok(whole.into()),
        _ => decimal::as_typed(node.number()?)
            .ok_or_else(|| node.expected("a number of at most 28 digits")),
    }
}

fn item(value: Decimal) -> Toml {
    match value.to_i64() {
        Some(whole) if value.is_integer() => Toml::Whole(whole),
        _ => Toml::Number(decimal::nearest(value)),
    }
}

/// The value at `index` of an even spread, rounded to twelve digits so that a value which should be
/// 0.01 is exactly 0.01.
fn spread(from: f64, to: f64, index: f64, last: f64, log: bool) -> f64 {
    let between = |from: f64, to: f64| (from * (last - index) + to * index) / last;
    let value =
        if log { libm::exp(between(libm::log(from), libm::log(to))) } else { between(from, to) };
    let noise = if log { 0.0 } else { 1e-13 * from.abs().max(to.abs()) };
    if value.abs() < noise { 0.0 } else { format!("{value:.11e}").parse().unwrap_or(value) }
}
