//! `playlab games`

use std::sync::Arc;

use itertools::Itertools;

use crate::game::{Catalog, Listed, Listing, Method, Scale};
use crate::report::Table;
use crate::terminal::output::print;

/// List the games, or one game's parameters and metrics
#[derive(clap::Args)]
pub struct Games {
    /// The game to describe, or a script
    game: Option<String>,
}

impl Games {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        print(&match &self.game {
            Some(name) => describe(&*catalog.find_or_load(name)?),
            None => list(catalog.listings()?),
        })
    }
}

fn methods(listing: &Listing) -> String {
    Method::names(&listing.definition.methods).join(", ")
}

fn list(listings: &[Arc<Listing>]) -> String {
    let mut table = Table::new(["game", "methods", "about"]);
    for listing in listings {
        table.push([listing.name(), &methods(listing), &listing.definition.about]);
    }
    table.plain()
        + "\n\n`playlab games GAME` lists a game's parameters and metrics.\n`playlab new script` starts a game of your own."
}

fn describe(listing: &Listing) -> String {
    let mut metrics = Table::new(["metric", "type", "meaning"]);
    for metric in &listing.definition.metrics {
        let scale = match metric.scale {
            Scale::Rate => "true or false",
            Scale::Whole => "whole number",
            Scale::Share => "from 0 to 1",
            Scale::Real => "number",
        };
        metrics.push([&metric.name, scale, &metric.help]);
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
        field.default.as_ref().map_or(String::new(), |value| format!(" = {}", value.toml()));
    let mut notes = vec![field.domain.describe()];
    notes.extend(field.alias.as_ref().map(|alias| format!("also spelt {alias}")));
    notes.extend(listed.scope());
    format!("{}{default}\n    {}\n    {}", listed.path, field.help, notes.join("; "))
}
