//! The parameters and metrics of all the cells together, and how a file refers to them.

mod factor;
mod metric;
mod selector;

use std::collections::HashSet;
use std::mem::discriminant;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

pub use self::factor::{Factor, describe};
use self::metric::metrics_of;
pub use self::metric::{example_metric, read_metric, require_metric};
pub use self::selector::{Selector, distinctions};
use super::document::Node;
use super::grid::{AxisPaths, Cell};
use crate::game::{Domain, Listed, Listing, Metric};
use crate::input::{Problem, choose_from};

pub struct Schema {
    /// One for each game.
    listings: Vec<Arc<Listing>>,
    /// Every parameter of the games, in the order of their listings.
    pub parameters: Vec<ParameterColumn>,
    /// Every metric, on the widest scale that any cell gives it.
    pub metrics: Vec<Metric>,
    /// The names of the metrics that some cell measures in each trial.
    pub sampled: HashSet<String>,
    /// The factors that vary: the case, then the axes in the order of the text, then the method.
    pub factors: Vec<Factor>,
    /// The axes of all the cases, each once.
    pub axes: Vec<AxisPaths>,
    /// The parameters that the command line sets.
    pub set_paths: Vec<Arc<str>>,
}

pub struct ParameterColumn {
    pub path: Arc<str>,
    /// `None` where two games give the path different types.
    pub domain: Option<Domain>,
    /// Whether the cells differ in this parameter, if only in that some cell lacks it.
    pub varies: bool,
    /// Whether two cells that both have the parameter give it different values.
    pub differs: bool,
    pub on_axis: bool,
}

impl Schema {
    pub fn new(cells: &[Cell], axes: Vec<AxisPaths>, set_paths: Vec<Arc<str>>) -> Self {
        let sampled = metrics_of(cells.iter().filter(|cell| cell.is_sampled()));
        let mut factors = vec![Factor::Case];
        factors.extend(axes.iter().cloned().map(Factor::Parameters));
        factors.push(Factor::Method);
        factors.retain(|factor| factor.varies(cells));
        let (parameters, mut metrics) = (parameters(cells, &axes), widest_metrics(cells));
        for metric in metrics.iter_mut().filter(|metric| !metric.side.is_empty()) {
            // More for one side is "better" only if the setups are ways for that side to play. If
            // the rules or the opponent vary too, it is merely "higher".
            if !only_side_varies(&metric.side, &parameters, cells) {
                metric.better = None;
            }
        }
        let games = cells.iter().unique_by(|cell| cell.game());
        Self {
            listings: games.map(|cell| Arc::clone(&cell.listing)).collect(),
            parameters,
            metrics,
            sampled: sampled.map(|metric| metric.name.to_string()).collect(),
            factors,
            axes,
            set_paths,
        }
    }

    /// The parameters that tables repeat beside each result.
    pub fn telling_parameters(&self) -> impl Iterator<Item = &ParameterColumn> {
        self.parameters.iter().filter(|column| {
            column.varies || column.on_axis || self.set_paths.contains(&column.path)
        })
    }

    pub fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    /// The factor that `text` names: `case`, `method`, a parameter, or an axis of several.
    pub fn factor(&self, text: &str) -> Option<Factor> {
        let name = text.trim().to_ascii_lowercase();
        match name.as_str() {
            "case" | "label" => return Some(Factor::Case),
            "method" => return Some(Factor::Method),
            _ => {}
        }
        let canonical = |path: &str| {
            let listed = self.listings.iter().find_map(|listing| listing.parameter(path.trim()))?;
            Some(listed.path.clone())
        };
        // A card's name may have a comma.
        let paths = canonical(text).map(|path| vec![path]);
        let paths = paths.or_else(|| text.split(',').map(canonical).collect());
        let of_axis = || self.factors.iter().find(|factor| factor.name() == name).cloned();
        let of_table = || Some(Factor::Parameters(vec![canonical(&format!("{name}.kind"))?]));
        paths.map(Factor::Parameters).or_else(of_axis).or_else(of_table)
    }

    pub fn read_factor(&self, node: &Node) -> Result<Factor, Problem> {
        let text = node.text()?.trim();
        self.factor(text).ok_or_else(|| {
            let known = self.varied_paths().chain(["case", "method"]).collect_vec();
            let message =
                format!("`{}` must be a parameter, `case` or `method`, not `{text}`", node.key);
            node.place.problem(message).help(choose_from(text, &known))
        })
    }

    /// The metrics and the parameters that vary, to suggest in place of an unknown name.
    pub fn suggestions(&self) -> impl Iterator<Item = &str> {
        self.metrics.iter().map(|metric| &*metric.name).chain(self.varied_paths())
    }

    fn varied_paths(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().filter(|column| column.varies).map(|column| &*column.path)
    }
}

fn parameters(cells: &[Cell], axes: &[AxisPaths]) -> Vec<ParameterColumn> {
    let mut domains: IndexMap<&Arc<str>, Option<Domain>> = IndexMap::new();
    for Cell { listing, .. } in cells.iter().unique_by(|cell| cell.game()) {
        for Listed { path, field, .. } in &listing.parameters {
            let domain = domains.entry(path).or_insert_with(|| Some(field.domain.clone()));
            domain.take_if(|domain| discriminant(domain) != discriminant(&field.domain));
        }
    }
    let column = |(path, domain): (&Arc<str>, Option<Domain>)| ParameterColumn {
        path: Arc::clone(path),
        domain,
        varies: !cells.iter().map(|cell| cell.value(path)).all_equal(),
        differs: !cells.iter().filter_map(|cell| cell.value(path)).all_equal(),
        on_axis: axes.iter().flatten().contains(path),
    };
    domains.into_iter().map(column).collect()
}

/// Whether cells of one method differ in nothing but the parameter or table `side`.
fn only_side_varies(side: &str, parameters: &[ParameterColumn], cells: &[Cell]) -> bool {
    let by_method = cells.iter().into_group_map_by(|cell| cell.method);
    let varies = |column: &ParameterColumn| {
        let among =
            |cells: &Vec<&Cell>| !cells.iter().map(|cell| cell.value(&column.path)).all_equal();
        column.differs || (column.varies && by_method.values().any(among))
    };
    let mut others = parameters.iter().filter(|column| column.path.split('.').next() != Some(side));
    cells.iter().map(Cell::game).all_equal() && !others.any(varies)
}

fn widest_metrics(cells: &[Cell]) -> Vec<Metric> {
    let mut metrics: IndexMap<&str, Metric> = IndexMap::new();
    for metric in metrics_of(cells) {
        let known = metrics.entry(&metric.name).or_insert_with(|| metric.clone());
        known.scale = known.scale.or(metric.scale);
        known.is_undecidable |= metric.is_undecidable;
    }
    metrics.into_values().collect()
}
