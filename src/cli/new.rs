//! `playlab new`

use itertools::Itertools;

use super::output::print;
use crate::experiment::DEFAULT_TRIALS;
use crate::game::{Catalog, Declaration, Domain, Outline, Value};

/// Print a commented experiment file to start from
#[derive(clap::Args)]
pub struct New {
    /// The game that it studies
    game: String,
}

impl New {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        print(&starter(&catalog.find(&self.game)?.outline))
    }
}

fn starter(outline: &Outline) -> String {
    let Outline { name, about, .. } = outline;
    let methods =
        outline.methods.iter().map(|method| format!("\"{}\"", method.name())).collect_vec();
    let (method, methods) = (&methods[0], methods.join(", "));
    let tables = [None]
        .into_iter()
        .chain(outline.parameters.iter().map(|parameter| parameter.table))
        .unique();
    let parameters = tables.map(|table| section(outline, table)).join("\n\n");
    let (path, values) = example(outline);
    let (first, second) = (values[0].toml(), values[1].toml());
    let metric = outline.metrics.first().map_or("1", |metric| &metric.name);
    format!(
        r#"# {about}
# Run this file with `playlab run FILE`. `playlab games {name}` describes every parameter.

title = "My {name} experiment"
game = "{name}"
method = {method}  # or a list from: {methods}
seed = 0
trials = {DEFAULT_TRIALS}
# baseline = "as it is"  # compare every other cell with this case

{parameters}

# Run every combination of the values listed here.
# [grid]
# "{path}" = [{first}, {second}]

# Or lay named settings over [params].
# [[cases]]
# label = "as it is"
#
# [[cases]]
# label = "changed"
# {path} = {second}

# Measure more in each trial, with formulas over the game's metrics.
# [metrics]
# mine = "{metric} > 0""#
    )
}

/// Parameters that every method and kind has are written out; the others are comments.
fn section(outline: &Outline, table: Option<&str>) -> String {
    let line = |parameter: &Declaration| {
        let default = parameter.domain.default();
        let is_live = default.is_some()
            && parameter.kinds.is_empty()
            && parameter.affects(outline.methods[0]);
        let choices = match parameter.domain {
            Domain::Choice { names } => format!(": {}", names.join(", ")),
            _ => String::new(),
        };
        let scope = parameter.scope().map_or(String::new(), |scope| format!(" ({scope})"));
        let value = default.unwrap_or_else(|| parameter.domain.example()).toml();
        format!(
            "{}{} = {value}  # {}{choices}{scope}",
            if is_live { "" } else { "# " },
            parameter.name,
            parameter.help
        )
    };
    let lines =
        outline.parameters.iter().filter(|parameter| parameter.table == table).map(line).join("\n");
    format!("[params{}]\n{lines}", table.map_or(String::new(), |table| format!(".{table}")))
}

/// A parameter to vary, with its default and one other value.
fn example(outline: &Outline) -> (String, [Value; 2]) {
    let pair = |parameter: &Declaration| {
        let other = match parameter.domain {
            Domain::Number { default, max, .. } => Value::Number((default? + 0.5).min(max)),
            Domain::Whole { default, max, .. } => {
                Value::Whole(Some(default? + 1).filter(|&next| next <= max)?)
            }
            Domain::Choice { names } => Value::Text((*names.get(1)?).into()),
            Domain::Flag { default } => Value::Flag(!default),
            _ => return None,
        };
        Some((parameter.path(), [parameter.domain.default()?, other]))
            .filter(|_| parameter.affects(outline.methods[0]))
    };
    outline
        .parameters
        .iter()
        .find_map(pair)
        .unwrap_or(("parameter".to_owned(), [Value::Whole(1), Value::Whole(2)]))
}
