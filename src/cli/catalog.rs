//! `playlab games`

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::new::literal;
use crate::game::{Catalog, Listed, Listing, Method, Metric, Scale};
use crate::report::TextTable;
use crate::terminal::output::print;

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
    json!({
        "name": definition.name,
        "about": definition.about,
        "methods": Method::names(&definition.methods),
        "parameters": Json::from_iter(listing.parameters.iter().map(parameter)),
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
    format!(
        "{}: {}\nmethods: {}\n\n{parameters}\n\n{}",
        listing.name(),
        listing.definition.about,
        methods(listing),
        metrics.plain()
    )
}

fn parameter(listed: &Listed) -> String {
    let field = &listed.field;
    let default =
        field.default.as_ref().map_or(String::new(), |value| format!(" = {}", literal(value)));
    let mut notes = vec![field.domain.describe()];
    notes.extend(field.alias.as_ref().map(|alias| format!("also spelt {alias}")));
    notes.extend(listed.scope());
    format!(
        "{}{default}\n    {}\n    {}",
        listed.path,
        field.help,
        notes.join("; ").replace('\n', " ")
    )
}
