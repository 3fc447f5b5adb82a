//! Tables of a label, a method and values, which pick cells.

use std::sync::Arc;

use itertools::Itertools;

use crate::experiment::document::{Fields, Node, Toml};
use crate::experiment::grid::{Cell, assign_all};
use crate::game::{Method, Value};
use crate::input::{Problem, choose_from, list};

#[derive(Default)]
pub struct Selector {
    label: Option<Arc<str>>,
    game: Option<String>,
    method: Option<Method>,
    /// Parameters by canonical path.
    pub values: Vec<(Arc<str>, Value)>,
}

impl Selector {
    /// Reads a table, or a label alone.
    pub fn read(node: &Node, cells: &[Cell]) -> Result<Self, Problem> {
        let mut selector = Self::default();
        if node.text().is_ok() {
            selector.label = Some(read_label(node, cells)?);
            return Ok(selector);
        }
        let listings: Vec<_> =
            cells.iter().map(|cell| &cell.listing).unique_by(|listing| listing.name()).collect();
        let mut parameters = Vec::new();
        for entry in node.entries()? {
            match entry.key.to_ascii_lowercase().as_str() {
                "label" => selector.label = Some(read_label(entry, cells)?),
                "method" => selector.method = Some(entry.choice()?),
                "game" => {
                    let names: Vec<&str> = listings.iter().map(|listing| listing.name()).collect();
                    selector.game = Some(names[entry.position_in(&names)?].to_owned());
                }
                _ => parameters.push(entry),
            }
        }
        // The parameters need only make sense in one of the file's games.
        let read = listings.iter().map(|listing| assign_all(listing, parameters.iter().copied()));
        let assignments = read.find_or_first(Result::is_ok).transpose()?.unwrap_or_default();
        selector.values = assignments
            .into_iter()
            .map(|assignment| (assignment.node.key, assignment.value))
            .collect();
        Ok(selector)
    }

    pub fn matches(&self, cell: &Cell) -> bool {
        self.label.as_ref().is_none_or(|label| cell.label.as_ref() == Some(label))
            && self.game.as_ref().is_none_or(|game| game == cell.game())
            && self.method.is_none_or(|method| method == cell.method)
            && self.values.iter().all(|(path, value)| cell.value(path) == Some(value))
    }

    /// The numbers of the cells that `node` picks, of which there is at least one.
    pub fn pick(node: &Node, cells: &[Cell]) -> Result<Vec<usize>, Problem> {
        let selector = Self::read(node, cells)?;
        some(cells.iter().positions(|cell| selector.matches(cell)).collect(), node)
    }

    /// Like [`Self::pick`], where a list stands for any of its items. Each item must pick some
    /// cell.
    pub fn pick_any(node: &Node, cells: &[Cell]) -> Result<Vec<usize>, Problem> {
        let any = |choices: Vec<Node>| {
            let picked: Vec<usize> = choices
                .iter()
                .map(|choice| Self::pick_any(choice, cells))
                .flatten_ok()
                .try_collect()?;
            Ok::<_, Problem>(picked.into_iter().sorted().dedup().collect_vec())
        };
        let table = |entry: &Node| Node {
            place: entry.place.clone(),
            ..node.with_toml(Toml::Table(vec![entry.clone()]))
        };
        let is_list = |node: &Node| matches!(node.toml, Toml::List(_));
        let leaves = node.leaves().unwrap_or_default();
        let picked = match &node.toml {
            Toml::List(items) => any(items.clone())?,
            // A list may be the value of one parameter, and is then no choice among values.
            _ if !leaves.iter().any(is_list) || Self::read(node, cells).is_ok() => {
                return Self::pick(node, cells);
            }
            _ => {
                let mut picked = (0..cells.len()).collect_vec();
                for leaf in &leaves {
                    let is_choice = is_list(leaf) && Self::read(&table(leaf), cells).is_err();
                    let items =
                        leaf.items().iter().map(|item| table(&item.with_key(leaf.key.clone())));
                    let allowed = if is_choice {
                        any(items.collect())?
                    } else {
                        Self::pick(&table(leaf), cells)?
                    };
                    picked.retain(|cell| allowed.binary_search(cell).is_ok());
                }
                picked
            }
        };
        some(picked, node)
    }

    /// The cells that a table's `at` picks, or else all.
    pub fn pick_at(fields: &Fields<'_>, cells: &[Cell]) -> Result<Vec<usize>, Problem> {
        fields
            .get("at")
            .map_or_else(|| Ok((0..cells.len()).collect()), |at| Self::pick_any(at, cells))
    }

    /// The one cell that a table's `at` picks. Without `at`, the experiment must have only one
    /// cell.
    pub fn pick_one(
        table: &Node,
        at: Option<&Node>,
        cells: &[Cell],
        subject: &str,
    ) -> Result<usize, Problem> {
        let picked =
            at.map_or_else(|| Ok((0..cells.len()).collect()), |at| Self::pick(at, cells))?;
        if let [number] = picked[..] {
            return Ok(number);
        }
        let keys = distinctions(cells, &picked);
        let problem =
            at.unwrap_or(table).place.problem(format!("{subject} matches {} cells", picked.len()));
        Err(problem.help(format!("pick one with `at = {{ … }}`; they differ in {}", list(&keys))))
    }
}

fn some(picked: Vec<usize>, node: &Node) -> Result<Vec<usize>, Problem> {
    if picked.is_empty() {
        let problem = node.place.problem(format!("`{}` matches no cell", node.key));
        return Err(problem.help("`playlab check` lists the cells and their values"));
    }
    Ok(picked)
}

/// Finds a case's label. An exact match is preferred to one that differs only in letter case.
fn read_label(node: &Node, cells: &[Cell]) -> Result<Arc<str>, Problem> {
    let text = node.text()?;
    let labels: Vec<&str> = cells.iter().filter_map(|cell| cell.label.as_deref()).dedup().collect();
    let exact = labels.iter().find(|&&label| label == text);
    let found = exact.or_else(|| {
        labels.iter().filter(|label| label.eq_ignore_ascii_case(text)).exactly_one().ok()
    });
    found.map(|&label| label.into()).ok_or_else(|| {
        node.place
            .problem(format!("no case has the label `{text}`"))
            .help(choose_from(text, &labels))
    })
}

/// What tells the `picked` cells apart, for an error that asks the user to narrow a choice.
pub fn distinctions(all: &[Cell], picked: &[usize]) -> Vec<String> {
    let cells = picked.iter().map(|&number| &all[number]).collect_vec();
    let mut keys = Vec::new();
    if !cells.iter().map(|cell| &cell.label).all_equal() {
        keys.push("label".to_owned());
    }
    if !cells.iter().map(|cell| cell.method).all_equal() {
        keys.push("method".to_owned());
    }
    let paths = cells.first().into_iter().flat_map(|cell| cell.listing.paths());
    keys.extend(
        paths
            .filter(|path| !cells.iter().map(|cell| cell.value(path)).all_equal())
            .map(|path| path.to_string()),
    );
    keys
}
