//! `baseline`: the cell that each other cell is compared with.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use crate::experiment::document::Node;
use crate::experiment::grid::{AxisPaths, Cell};
use crate::experiment::schema::{Selector, distinctions};
use crate::game::{Method, Value};
use crate::input::{Problem, list};

/// Gives each cell the baseline that `node` selects for it. `axes` holds the axes of each case.
pub fn link_baselines(
    node: &Node,
    cells: &mut [Cell],
    axes: &[Vec<AxisPaths>],
) -> Result<(), Problem> {
    let selector = Selector::read(node, cells)?;
    let baselines = Selector::pick(node, cells)?;
    let mut index = BaselineIndex { cells, baselines: &baselines, by_paths: HashMap::new() };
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

type BaselineKey<'a> = (Method, Vec<Option<&'a Value>>);

/// The baseline cells by their values, built once for each set of paths that is asked about.
struct BaselineIndex<'a> {
    cells: &'a [Cell],
    baselines: &'a [usize],
    by_paths: HashMap<Vec<Arc<str>>, HashMap<BaselineKey<'a>, Vec<usize>>>,
}

impl<'a> BaselineIndex<'a> {
    /// The baseline cells that have the method of `cell` and its values at `paths`.
    fn agreeing(&mut self, cell: &'a Cell, paths: Vec<Arc<str>>) -> Vec<usize> {
        let key =
            |cell: &'a Cell| (cell.method, paths.iter().map(|path| cell.value(path)).collect());
        let groups = self.by_paths.entry(paths.clone()).or_insert_with(|| {
            self.baselines.iter().copied().into_group_map_by(|&number| key(&self.cells[number]))
        });
        groups.get(&key(cell)).cloned().unwrap_or_default()
    }

    /// The baselines that equal `cell` except for the selector's values. Baselines in the cell's
    /// own case are preferred.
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
