//! `playlab new`

use itertools::Itertools;

use crate::experiment::DEFAULT_TRIALS;
use crate::game::{Catalog, Definition, Domain, Listed, Listing, Value};
use crate::script;
use crate::terminal::output::print;

/// Print a commented experiment file, or a script, to start from
#[derive(clap::Args)]
pub struct New {
    /// A game or a script to study; `script` for a new game; `types` for luau-lsp's definitions
    game: String,
}

impl New {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        match self.game.as_str() {
            "script" => print(script::STARTER.trim_end()),
            "types" => print(script::TYPES.trim_end()),
            game => print(&starter(&*catalog.find_or_load(game)?)),
        }
    }
}

fn starter(listing: &Listing) -> String {
    let Definition { name, about, methods, metrics, .. } = &listing.definition;
    let methods = methods.iter().map(|method| format!("\"{}\"", method.name())).collect_vec();
    let (method, methods) = (&methods[0], methods.join(", "));
    let tables = [None]
        .into_iter()
        .chain(listing.parameters.iter().map(|listed| listed.table.as_deref()))
        .unique();
    let is_entrant = |table: &str| {
        listing.definition.seats.iter().flat_map(|seats| &seats.tables).any(|seat| **seat == *table)
    };
    let is_unset = |table: &str| {
        listing.parameter(&format!("{table}.kind")).is_some_and(|kind| kind.field.default.is_none())
    };
    // Only one of the optional tables is shown, as an example of them all.
    let (unset, tables): (Vec<_>, Vec<_>) = tables.partition(|table| table.is_some_and(is_unset));
    let tables =
        tables.into_iter().chain(unset.into_iter().find(|table| !table.is_some_and(is_entrant)));
    let parameters = tables.map(|table| section(listing, table)).join("\n\n");
    let (path, values) = example(listing);
    let (first, second) = (literal(&values[0]), literal(&values[1]));
    let [title, game] =
        [&format!("My {name} experiment"), &**name].map(|text| literal(&Value::Text(text.into())));
    let metric = metrics.first().map_or("1", |metric| &metric.name);
    format!(
        r#"# {about}
# Run this file with `playlab run FILE`. `playlab games {name}` describes every parameter.

title = {title}
game = {game}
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

/// A value as TOML on one line. A string of JSON is one of TOML too, and has no line break.
pub fn literal(value: &Value) -> String {
    value.text().map_or_else(|| value.toml(), |text| serde_json::json!(text).to_string())
}

/// Whether the starter file, as it stands, would heed a parameter.
fn is_heeded(listing: &Listing, listed: &Listed) -> bool {
    listed.field.affects(listing.definition.methods[0])
}

/// One table of the starter file. Parameters that take effect as the file stands are written out,
/// and the others are commented out.
fn section(listing: &Listing, table: Option<&str>) -> String {
    let line = |listed: &Listed| {
        let field = &listed.field;
        // A text default may name a file beside the script. Written here, it would be relative to
        // the experiment, so it stays a comment.
        let has_default = field.default.is_some() && !matches!(field.domain, Domain::Text { .. });
        let is_live = has_default && listed.kinds().len() == 0 && is_heeded(listing, listed);
        let choices = match &field.domain {
            Domain::Choice { names } => format!(": {}", names.join(", ")),
            _ => String::new(),
        };
        let scope = listed.scope().map_or(String::new(), |scope| format!(" ({scope})"));
        let mark = if is_live { "" } else { "# " };
        let comment = format!("{}{choices}{scope}", field.help).replace('\n', " ");
        let sign = if comment.is_empty() { "" } else { "  # " };
        format!("{mark}{} = {}{sign}{comment}", field.name, literal(&field.example()))
    };
    let lines = listing
        .parameters
        .iter()
        .filter(|listed| listed.table.as_deref() == table)
        .map(line)
        .join("\n");
    format!("[params{}]\n{lines}", table.map_or(String::new(), |table| format!(".{table}")))
}

/// A parameter to vary, with its default and one other value.
fn example(listing: &Listing) -> (&str, [Value; 2]) {
    let pair = |listed: &Listed| {
        let default = listed.field.default.clone().filter(|_| is_heeded(listing, listed))?;
        let other = match (&listed.field.domain, &default) {
            (&Domain::Number { max, .. }, Value::Number(number)) => {
                Value::Number((number + 0.5).min(max))
            }
            (&Domain::Whole { max, .. }, &Value::Whole(whole)) if whole < max => {
                Value::Whole(whole + 1)
            }
            (Domain::Choice { names }, _) => Value::Text(names.get(1)?.clone()),
            (Domain::Flag, Value::Flag(flag)) => Value::Flag(!flag),
            _ => return None,
        };
        Some([default, other])
    };
    let found = listing.parameters.iter().find_map(|listed| Some((&*listed.path, pair(listed)?)));
    found.unwrap_or(("parameter", [Value::Whole(1), Value::Whole(2)]))
}
