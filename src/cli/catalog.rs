//! `playlab games`

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::new::literal;
use crate::english::counted;
use crate::game::{
    Cards, Catalog, Field, Listed, Listing, Method, Metric, Scale, Value, column_key,
};
use crate::input::{Files, Problem, Programs};
use crate::report::TextTable;
use crate::terminal::output::print;

/// A longer list is cut short, except in JSON.
const MAX_CARDS: usize = 200;

/// List the games, or one game's parameters and metrics
#[derive(clap::Args)]
pub struct Games {
    /// The game to describe, or a script
    game: Option<String>,
    /// Print the same, or the errors, as JSON
    #[arg(long)]
    pub json: bool,
}

impl Games {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        print(&match &self.game {
            Some(name) if self.json => format!("{:#}", as_json(&*catalog.find_or_load(name)?)),
            None if self.json => format!(
                "{:#}",
                Json::from_iter(catalog.listings()?.iter().map(|listing| as_json(listing)))
            ),
            Some(name) => describe(&*catalog.find_or_load(name)?),
            None => list(catalog.listings()?),
        })
    }
}

fn values_of(scale: Scale) -> &'static str {
    match scale {
        Scale::Rate => "true or false",
        Scale::Whole => "whole number",
        Scale::Share => "from 0 to 1",
        Scale::Real => "number",
    }
}

fn as_json(listing: &Listing) -> Json {
    let definition = &listing.definition;
    let parameter = |listed @ Listed { path, field, .. }: &Listed| json!({ "name": path, "default": field.default, "values": field.domain.describe(), "scope": Vec::from_iter(listed.scope()), "help": field.help });
    let metric = |metric: &Metric| json!({ "name": metric.name, "values": values_of(metric.scale), "help": metric.help });
    let card_list = |list: &Field| {
        let cards = default_cards(listing, list).ok()?;
        Some(json!({ "name": list.name, "columns": cards.header, "rows": cards.rows }))
    };
    json!({
        "name": definition.name,
        "about": definition.about,
        "methods": Method::names(&definition.methods),
        "parameters": Json::from_iter(listing.parameters.iter().map(parameter)),
        "card_lists": Json::from_iter(listing.card_lists().filter_map(card_list)),
        "metrics": Json::from_iter(definition.metrics.iter().map(metric)),
    })
}

fn methods(listing: &Listing) -> String {
    Method::names(&listing.definition.methods).join(", ")
}

fn list(listings: &[Arc<Listing>]) -> String {
    let mut table = TextTable::new(["game", "methods", "about"]);
    for listing in listings {
        table.push([listing.name(), &methods(listing), &listing.definition.about]);
    }
    table.plain()
        + "\n\n`playlab games GAME` lists a game's parameters and metrics.\n`playlab new script` starts a game of your own."
}

fn describe(listing: &Listing) -> String {
    let mut metrics = TextTable::new(["metric", "type", "meaning"]);
    for metric in &listing.definition.metrics {
        metrics.push([&metric.name, values_of(metric.scale), &metric.help]);
    }
    let parameters = listing.parameters.iter().map(parameter).join("\n");
    let lists = listing.card_lists().map(|list| card_list(listing, list) + "\n\n").join("");
    format!(
        "{}: {}\nmethods: {}\n\n{parameters}\n\n{lists}{}",
        listing.name(),
        listing.definition.about,
        methods(listing),
        metrics.plain()
    )
}

/// The cards in a list's default file. An experiment may name another, so a fault is only shown.
fn default_cards(listing: &Listing, list: &Field) -> Result<Arc<Cards>, Problem> {
    listing.cards(list, None, &Files::new(PathBuf::new(), Programs::default()))
}

fn card_list(listing: &Listing, list: &Field) -> String {
    let name = list.name();
    let cards = match default_cards(listing, list) {
        Ok(cards) => cards,
        Err(problem) => return format!("{name}: {problem}"),
    };
    let mut table = TextTable::new(&cards.header);
    for row in cards.rows.iter().take(MAX_CARDS) {
        table.push(row.iter().map(|value| value.iter().join("")));
    }
    let more = if cards.rows.len() > MAX_CARDS { "\n…" } else { "" };
    let is_number = |&column: &usize| {
        cards.rows.iter().any(|row| matches!(row[column], Some(Value::Number(_))))
    };
    let column = (0..cards.header.len())
        .find_or_last(is_number)
        .map(|column| column_key(&cards.header[column]));
    let example = format!(
        "{name}.{}.{}",
        cards.names().next().unwrap_or_default(),
        column.unwrap_or_default()
    );
    let rows = counted(cards.rows.len() as u64, "row");
    format!(
        "{name} has {rows}. Each cell is a parameter, such as {example:?}.\n{}{more}",
        table.plain()
    )
}

fn parameter(listed: &Listed) -> String {
    let field = &listed.field;
    let default =
        field.default.as_ref().map_or(String::new(), |value| format!(" = {}", literal(value)));
    let mut notes = vec![field.domain.describe()];
    notes.extend(field.alias.as_ref().map(|alias| format!("also spelt {alias}")));
    notes.extend(field.per_seat.then(|| "each seat has its own".to_owned()));
    notes.extend(listed.scope());
    format!(
        "{}{default}\n    {}\n    {}",
        listed.path,
        field.help,
        notes.join("; ").replace('\n', " ")
    )
}
