//! A JSON Schema of experiment files, from the same declarations that check them.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Map, Value as Json, json};
use strum::VariantNames;

use super::grid::{RANGE_KEYS, TOURNAMENT_KEYS, TournamentFormat};
use super::load::{COLUMN_KEYS, FIGURE_KEYS, TABLE_KEYS};
use super::presentation::table::IntervalStyle;
use super::presentation::{BAND_KEYS, FigureKind, Format, TableFormat};
use super::question::{
    Aim, BEST_KEYS, BREAKDOWN_KEYS, CLAIM_KEYS, PRECISION_KEYS, SPRT_KEYS, TUNE_KEYS,
};
use crate::game::{Domain, Listed, Listing, Method, Seats};

pub fn json_schema(listings: &[Arc<Listing>]) -> Json {
    let for_game = |listing: &Arc<Listing>| {
        json!({
            "required": ["game"],
            "properties": { "game": { "const": listing.name() }, "params": parameters(listing, None) },
        })
    };
    // A script's parameters are known only once the script has been read.
    let own_game = json!({ "required": ["game"], "properties": { "game": own_game() } });
    // Cases may each name their own game.
    let no_game = json!({ "not": { "required": ["game"] } });
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "playlab experiment",
        "type": "object",
        "additionalProperties": false,
        "properties": top_keys(listings),
        // Taplo completes no key beside an `allOf`, and none within an `if`.
        "anyOf": listings.iter().map(for_game).chain([own_game, no_game]).collect::<Vec<_>>(),
    })
}

/// The path of a game's file.
fn own_game() -> Json {
    json!({ "type": "string", "pattern": r"\.\w+$" })
}

fn top_keys(listings: &[Arc<Listing>]) -> Map<String, Json> {
    let names = listings.iter().map(|listing| listing.name()).collect_vec();
    let games = json!({ "anyOf": [{ "enum": names }, own_game()] });
    let terms = listings.iter().flat_map(|listing| &listing.definition.seats).flat_map(Seats::keys);
    let tournament_keys = TOURNAMENT_KEYS.into_iter().chain(terms).collect_vec();
    let methods = one_or_many(json!({ "enum": Method::VARIANTS }));
    let text = json!({ "type": "string" });
    let count = |least: u64| json!({ "type": "integer", "minimum": least });
    let aims = json!({ "enum": Aim::VARIANTS });
    let selector = json!({ "type": ["string", "object"] });
    let axis = json!({
        "anyOf": [
            { "type": "array", "minItems": 1 },
            table(&RANGE_KEYS, json!({})),
            { "type": "object" },
        ],
    });
    let grid = json!({ "type": "object", "additionalProperties": axis });
    let case = json!({
        "type": "object",
        "properties": {
            "label": text, "game": games, "method": methods, "trials": count(1), "grid": grid,
        },
    });
    let shown = json!({
        "kind": { "enum": FigureKind::VARIANTS },
        "of": aims,
        "formats": one_or_many(json!({ "enum": Format::VARIANTS })),
        "at": { "type": ["string", "object", "array"] }, });
    let intervals = json!({ "enum": IntervalStyle::VARIANTS });
    let column = json!({ "anyOf": [text, table(&COLUMN_KEYS, json!({ "interval": intervals }))] });
    let own_table = json!({ "interval": intervals, "columns": one_or_many(column) });
    let keys = [
        ("title", "The report's heading.", text.clone()),
        ("description", "The question, for the report.", text.clone()),
        (
            "headline",
            "The answer in your own words, with {placeholders} for the results.",
            text.clone(),
        ),
        ("written_for", "Ties your wording to the setups that it was written for.", text.clone()),
        ("study", "The heading under which the list of all reports has this one.", text.clone()),
        ("game", "The game.", games.clone()),
        ("method", "How the game is studied.", methods.clone()),
        ("seed", "The seed of every random number.", one_or_many(count(0))),
        ("seeds", "Several seeds, each running all the trials.", one_or_many(count(0))),
        ("trials", "Trials for each cell and seed.", count(1)),
        ("keep_trials", "Whether to write trials.parquet.", json!({ "type": "boolean" })),
        (
            "where",
            "A formula over parameters; cells for which it is false are dropped.",
            text.clone(),
        ),
        (
            "baseline",
            "A case's label or parameter values, to compare the other cells with.",
            selector.clone(),
        ),
        (
            "precision",
            "Stop once an interval is this narrow.",
            table(&PRECISION_KEYS, json!({ "of": aims })),
        ),
        ("sprt", "Stop a match once it is decided.", table(&SPRT_KEYS, json!({}))),
        ("show", "The metrics to report, the headline first.", one_or_many(text.clone())),
        ("band", "A range of one metric to mark in the report.", table(&BAND_KEYS, json!({}))),
        (
            "best",
            "Picks the best cell of each group.",
            json!({ "anyOf": [text, table(&BEST_KEYS, json!({}))] }),
        ),
        (
            "tables",
            "Further formats for the tables, and tables of your own.",
            one_or_many(
                json!({ "anyOf": [{ "enum": TableFormat::VARIANTS }, table(&TABLE_KEYS, own_table)] }),
            ),
        ),
        (
            "labels",
            "What the report calls metrics, parameters and their values.",
            json!({ "type": "object" }),
        ),
        (
            "macros",
            "LaTeX commands, with {placeholders} for the results.",
            json!({ "type": "object", "additionalProperties": text }),
        ),
        ("params", "The game's parameters.", json!({ "type": "object" })),
        ("grid", "Values to try in every combination, by parameter path.", grid),
        ("cases", "Named settings, laid over params.", one_or_many(case)),
        (
            "metrics",
            "Metrics of your own, as formulas.",
            json!({ "type": "object", "additionalProperties": text }),
        ),
        (
            "breakdowns",
            "One metric's estimate for each value of another.",
            one_or_many(table(&BREAKDOWN_KEYS, json!({}))),
        ),
        (
            "claims",
            "Published figures to test.",
            one_or_many(table(&CLAIM_KEYS, json!({ "at": selector }))),
        ),
        (
            "figures",
            "The figures to draw, in place of the automatic ones.",
            one_or_many(table(&FIGURE_KEYS, shown)),
        ),
        (
            "tournament",
            "Players who meet one another.",
            table(&tournament_keys, json!({ "format": { "enum": TournamentFormat::VARIANTS } })),
        ),
        (
            "tune",
            "A search for the best values of some parameters.",
            table(&TUNE_KEYS, json!({ "at": selector })),
        ),
    ];
    let described = |(key, description, mut schema): (&str, &str, Json)| {
        schema["description"] = description.into();
        (key.to_owned(), schema)
    };
    keys.into_iter().map(described).collect()
}

fn one_or_many(item: Json) -> Json {
    json!({ "anyOf": [item, { "type": "array", "items": item }] })
}

/// A table with just these keys. `known` has the schemas of some of them.
fn table(keys: &[&str], known: Json) -> Json {
    let properties: Map<_, _> = keys
        .iter()
        .map(|&key| (key.to_owned(), known.get(key).cloned().unwrap_or(json!({}))))
        .collect();
    json!({ "type": "object", "additionalProperties": false, "properties": properties })
}

fn parameters(listing: &Listing, table: Option<&str>) -> Json {
    let mut properties = Map::new();
    for listed in &listing.parameters {
        if listed.table.as_deref() == table {
            for name in [&listed.field.name].into_iter().chain(&listed.field.alias) {
                properties.insert(name.to_string(), parameter(listed));
            }
        } else if let (Some(inner), None) = (listed.table.as_deref(), table) {
            if listed.is_kind() {
                // The table may be written as its kind alone.
                let forms = [parameter(listed), parameters(listing, Some(inner))];
                properties.insert(inner.to_owned(), json!({ "anyOf": forms }));
            } else {
                properties.entry(inner).or_insert_with(|| parameters(listing, Some(inner)));
            }
        }
    }
    let mut schema =
        json!({ "type": "object", "additionalProperties": false, "properties": properties });
    let open_kinds = listing.open_kinds(table.unwrap_or_default()).collect_vec();
    if !open_kinds.is_empty() {
        // Only with such a kind may a table hold numbers under other names.
        schema["additionalProperties"] = json!({ "type": "number" });
        let is_open =
            json!({ "required": ["kind"], "properties": { "kind": { "enum": open_kinds } } });
        schema["anyOf"] =
            json!([is_open, { "propertyNames": { "enum": properties.keys().collect_vec() } }]);
    }
    schema
}

fn parameter(Listed { field, .. }: &Listed) -> Json {
    let range =
        |min: Json, max: Json, of: &str| json!({ "type": of, "minimum": min, "maximum": max });
    let mut schema = match &field.domain {
        Domain::Flag => json!({ "type": "boolean" }),
        &Domain::Whole { min, max } => range(min.into(), max.into(), "integer"),
        &Domain::Number { min, max } => range(min.into(), max.into(), "number"),
        Domain::Choice { names } => json!({ "enum": names }),
        Domain::File { built_in } => json!({ "type": "string", "examples": built_in }),
        Domain::Text { example } => json!({ "type": "string", "examples": [example] }),
        &Domain::Wholes { min, max } => one_or_many(range(min.into(), max.into(), "integer")),
        Domain::Numbers { .. } | Domain::List(_) => json!({ "type": "array" }),
        Domain::WholeOrText => json!({ "type": ["integer", "string"] }),
    };
    schema["description"] = json!(field.help);
    if let Some(default) = &field.default {
        schema["default"] = json!(default);
    }
    schema
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_has_every_key_of_a_file() {
        let schema = super::json_schema(&[]);
        assert!(
            schema["properties"]
                .as_object()
                .unwrap()
                .keys()
                .eq(crate::experiment::document::TOP_KEYS)
        );
    }
}
