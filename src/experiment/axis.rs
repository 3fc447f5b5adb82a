//! The axes of a `[grid]`.

use std::sync::Arc;

use super::TOP_KEYS;
use super::assignment::{Assignment, assign};
use super::document::{Item, Node};
use super::range::{self, Range};
use crate::game::{Domain, Listing};
use crate::input::Problem;

/// An axis as written, before it is matched to a game.
#[derive(Debug)]
pub struct Axis {
    /// More than one where parameters move together.
    paths: Vec<String>,
    steps: Vec<Step>,
    pub node: Node,
}

/// One entry of an axis's list, or the range that is the whole axis.
#[derive(Debug)]
struct Step {
    node: Node,
    range: Option<Range>,
}

impl Step {
    /// In a list, any other table is a value, such as a player.
    fn read(node: &Node) -> Result<Self, Problem> {
        let has = |key: &str| matches!(&node.item, Item::Table(entries) if entries.iter().any(|entry| entry.is_named(key)));
        let is_range = has("from") && has("to");
        Ok(Self { node: node.clone(), range: is_range.then(|| Range::read(node)).transpose()? })
    }
}

/// The canonical paths of the parameters that one axis sets.
pub type AxisPaths = Vec<Arc<str>>;

/// What one step along an axis sets.
pub type Point = Vec<Assignment>;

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
    let node = entry.with_key(paths.join(", "));
    let is_bound = |entry: &Node| entry.is_one_of(&range::KEYS);
    let steps = match &node.item {
        Item::Table(entries) if entries.iter().any(is_bound) => {
            vec![Step { range: Some(Range::read(&node)?), node: node.clone() }]
        }
        Item::Table(entries) if paths.len() == 1 && !entries.is_empty() => {
            return entries
                .iter()
                .try_for_each(|entry| collect(&format!("{}.", node.key), entry, axes));
        }
        Item::List(values) if !values.is_empty() => {
            values.iter().map(Step::read).collect::<Result<_, _>>()?
        }
        Item::List(_) => {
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
    // The steps hold the values, so the axis needs only its key and place.
    axes.push(Axis { paths, steps, node: node.with_item(Item::List(Vec::new())) });
    Ok(())
}

impl Axis {
    pub fn len(&self) -> u64 {
        self.steps
            .iter()
            .map(|step| step.range.as_ref().map_or(1, Range::count))
            .fold(0, u64::saturating_add)
    }

    pub fn points(&self, listing: &Listing) -> Result<Vec<Point>, Problem> {
        let is_whole = |path: &String| {
            listing.parameter(path).is_some_and(|parameter| {
                matches!(parameter.domain, Domain::Whole { .. } | Domain::Huge { .. })
            })
        };
        let mut points = Vec::new();
        for Step { node, range } in &self.steps {
            let Some(range) = range else {
                points.push(self.point(listing, node)?);
                continue;
            };
            for value in range.values(self.paths.iter().any(is_whole)) {
                points.push(self.point(listing, &node.with_item(value))?);
            }
        }
        Ok(points)
    }

    fn point(&self, listing: &Listing, value: &Node) -> Result<Point, Problem> {
        let mut point = Vec::new();
        for (index, path) in self.paths.iter().enumerate() {
            let part = match &value.item {
                Item::List(_) if self.paths.len() == 1 => value,
                Item::List(parts) if parts.len() == self.paths.len() => &parts[index],
                Item::List(parts) => {
                    let message = format!(
                        "`{}` names {} parameters, but this list has {}",
                        self.node.key,
                        self.paths.len(),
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
