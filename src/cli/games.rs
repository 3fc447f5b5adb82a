//! `playlab games`

use itertools::Itertools;

use super::output::print;
use crate::game::{Catalog, Declaration, Method, Outline, Scale};
use crate::report::Table;

/// List the games, or one game's parameters and metrics
#[derive(clap::Args)]
pub struct Games {
    /// The game to describe
    game: Option<String>,
}

impl Games {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        print(&match &self.game {
            Some(name) => describe(&catalog.find(name)?.outline),
            None => list(catalog),
        })
    }
}

fn methods(outline: &Outline) -> String {
    Method::names(&outline.methods).join(", ")
}

fn list(catalog: &Catalog) -> String {
    let mut table = Table::new(["game", "methods", "about"]);
    for outline in catalog.listings().iter().map(|listing| &listing.outline) {
        table.push([outline.name, &methods(outline), outline.about]);
    }
    table.plain() + "\n\n`playlab games GAME` lists a game's parameters and metrics."
}

fn describe(outline: &Outline) -> String {
    let mut metrics = Table::new(["metric", "type", "meaning"]);
    for metric in &outline.metrics {
        let scale = match metric.scale {
            Scale::Rate => "true or false",
            Scale::Whole => "whole number",
            Scale::Share => "from 0 to 1",
            Scale::Real => "number",
        };
        metrics.push([&metric.name, scale, &metric.help]);
    }
    let parameters = outline.parameters.iter().map(parameter).join("\n");
    format!(
        "{}: {}\nmethods: {}\n\n{parameters}\n\n{}",
        outline.name,
        outline.about,
        methods(outline),
        metrics.plain()
    )
}

fn parameter(parameter: &Declaration) -> String {
    let default =
        parameter.domain.default().map_or(String::new(), |value| format!(" = {}", value.toml()));
    let mut notes = vec![parameter.domain.describe()];
    notes.extend(parameter.alias.map(|alias| format!("also spelt {alias}")));
    notes.extend(parameter.scope());
    format!("{}{default}\n    {}\n    {}", parameter.path(), parameter.help, notes.join("; "))
}
