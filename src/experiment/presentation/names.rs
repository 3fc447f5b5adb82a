//! What a report calls metrics, parameters and their values: the game's words, or those of `[labels]`.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use crate::english;
use crate::experiment::document::{Node, Toml};
use crate::experiment::grid::Cell;
use crate::experiment::schema::{Factor, Schema};
use crate::game::{Domain, Metric, Value};
use crate::input::{Problem, choose_from};

#[derive(Default)]
pub struct Names {
    metrics: HashMap<String, String>,
    factors: HashMap<Factor, FactorName>,
    /// The label of each level, keyed by the level's text without spaces.
    levels: HashMap<Factor, HashMap<String, String>>,
}

#[derive(Clone, Default)]
struct FactorName {
    title: String,
    /// The singular of the title, if the factor counts things.
    unit: Option<String>,
    /// Whether the title is left out, because a value such as a layout's name is clear without it.
    goes_unsaid: bool,
}

fn in_words(name: &str) -> String {
    name.replace(['_', '.'], " ")
}

fn alone(path: &Arc<str>) -> Factor {
    Factor::Parameters(vec![Arc::clone(path)])
}

fn unspaced(level: &str) -> String {
    level.replace(' ', "")
}

impl Names {
    /// `is_set` says whether the command line sets any parameter.
    pub fn read(
        labels: Option<&Node>,
        cells: &[Cell],
        schema: &Schema,
        is_set: bool,
    ) -> Result<Self, Problem> {
        let mut names = Self::usual(cells, schema);
        for entry in labels.map(Node::leaves).transpose()?.unwrap_or_default() {
            names.add(&entry, cells, schema, is_set)?;
        }
        Ok(names)
    }

    /// The names that hold without `[labels]`. A parameter is named without its table, unless
    /// another varying parameter has the same name.
    fn usual(cells: &[Cell], schema: &Schema) -> Self {
        let (mut names, columns) = (Self::default(), &schema.parameters);
        let key_of = |path: &str| path.rsplit('.').next().unwrap_or(path).to_owned();
        let namesakes =
            columns.iter().filter(|column| column.differs).counts_by(|column| key_of(&column.path));
        let games = cells.iter().unique_by(|cell| cell.game());
        for listed in games.flat_map(|cell| &cell.listing.parameters) {
            let field = &listed.field;
            let own = field.title.as_deref().map_or_else(|| in_words(&field.name), str::to_owned);
            let is_clear = namesakes.get(&*field.name).is_none_or(|&count| count == 1);
            let title = match listed.table.as_deref() {
                Some(table) if listed.is_kind() => in_words(table),
                Some(table) if !is_clear => format!("{} {own}", in_words(table)),
                _ => own,
            };
            let unit = field.unit.as_deref().filter(|_| is_clear).map(str::to_owned);
            let goes_unsaid =
                is_clear && (listed.is_kind() || matches!(field.domain, Domain::File { .. }));
            names.factors.entry(alone(&listed.path)).or_insert(FactorName {
                title,
                unit,
                goes_unsaid,
            });
        }
        for column in columns {
            let Some(Domain::File { built_in }) = &column.domain else { continue };
            let files = cells.iter().filter_map(|cell| cell.value(&column.path)?.text()).unique();
            let titled = |file: &str| match built_in.iter().any(|name| **name == *file) {
                true => english::capitalised(file),
                false => {
                    Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
                }
            };
            let levels: HashMap<String, String> =
                files.map(|file| (unspaced(file), titled(file))).collect();
            if levels.values().all_unique() {
                names.levels.insert(alone(&column.path), levels);
            }
        }
        names
    }

    fn add(
        &mut self,
        entry: &Node,
        cells: &[Cell],
        schema: &Schema,
        is_set: bool,
    ) -> Result<(), Problem> {
        let (subject, level) = entry
            .key
            .split_once('=')
            .map_or((&*entry.key, None), |(subject, level)| (subject, Some(level)));
        let metric =
            schema.metrics.iter().find(|metric| metric.name.eq_ignore_ascii_case(subject.trim()));
        if let (Some(metric), None) = (metric, level) {
            self.metrics.insert(metric.name.to_string(), entry.string()?);
            return Ok(());
        }
        let factor = schema.factor(subject).ok_or_else(|| {
            let metrics = schema.metrics.iter().map(|metric| &*metric.name);
            let known = metrics.chain(schema.parameters.iter().map(|column| &*column.path));
            let problem = entry
                .key_place
                .problem(format!("`{}` is no metric and no parameter", subject.trim()));
            problem.help(choose_from(subject.trim(), &known.collect_vec()))
        })?;
        let Some(level) = level else {
            let (unit, title) = match (&entry.toml, entry.items()) {
                (Toml::List(_), [one, many]) => (Some(one.string()?), many.string()?),
                _ => (None, entry.string()?),
            };
            self.factors.insert(factor, FactorName { title, unit, goes_unsaid: false });
            return Ok(());
        };
        let (level, known) =
            (level.trim().trim_matches(['\'', '"']), Vec::from_iter(factor.levels(cells)));
        // A setting on the command line may have taken the value away.
        if !is_set && !known.iter().any(|known| unspaced(known) == unspaced(level)) {
            let problem =
                entry.key_place.problem(format!("`{}` is never `{level}`", subject.trim()));
            return Err(problem.help(choose_from(level, &known)));
        }
        let levels = self.levels.entry(factor).or_default();
        levels.insert(unspaced(level), entry.string()?);
        levels.values().all_unique().then_some(()).ok_or_else(|| {
            entry
                .place
                .problem("two values of one parameter have this label")
                .help("give each its own")
        })
    }

    pub fn metric(&self, metric: &Metric) -> String {
        match self.metrics.get(&*metric.name) {
            Some(label) => label.clone(),
            None if metric.title.is_empty() => in_words(&metric.name),
            None => metric.title.to_string(),
        }
    }

    pub fn factor(&self, factor: &Factor) -> String {
        match (self.factors.get(factor), factor) {
            (Some(name), _) => name.title.clone(),
            (None, Factor::Parameters(paths)) if paths.len() > 1 => match factor.kind() {
                Some(kind) => self.factor(&alone(kind)),
                None => paths.iter().map(|path| self.factor(&alone(path))).join(", "),
            },
            (None, _) => in_words(&factor.name()),
        }
    }

    fn label(&self, factor: &Factor, cell: &Cell) -> Option<&String> {
        self.levels.get(factor)?.get(&unspaced(&factor.level(cell)?))
    }

    /// The cell's level in words, for a reader who has been told the factor's name.
    pub fn level(&self, factor: &Factor, cell: &Cell) -> Option<String> {
        if let Some(label) = self.label(factor, cell) {
            return Some(label.clone());
        }
        let Factor::Parameters(paths) = factor else { return factor.level(cell) };
        let [path] = &paths[..] else {
            factor.level(cell)?;
            let part = |path: &Arc<str>| match factor.kind() {
                Some(kind) if kind == path => self.level(&alone(path), cell),
                Some(_) => self.phrase(&alone(path), cell).filter(|_| !cell.has_default(path)),
                None => self.level(&alone(path), cell).or(Some("–".to_owned())),
            };
            return Some(paths.iter().filter_map(part).join(", "));
        };
        let is_choice = || {
            matches!(
                cell.listing.parameter(path).map(|listed| &listed.field.domain),
                Some(Domain::Choice { .. })
            )
        };
        Some(match cell.value(path)? {
            Value::Flag(flag) => if *flag { "yes" } else { "no" }.to_owned(),
            Value::Text(text) if is_choice() => text.replace('_', " "),
            Value::Text(text) => text.to_string(),
            Value::List(items) if items.is_empty() => "none".to_owned(),
            Value::List(items) => format!("[{}]", items.iter().join(", ")),
            number => number.to_string().replace('-', "−"),
        })
    }

    /// The level with as much of the factor's name as it needs to stand alone, such as `7 players`.
    pub fn phrase(&self, factor: &Factor, cell: &Cell) -> Option<String> {
        let level = self.level(factor, cell)?;
        let Factor::Parameters(paths) = factor else { return Some(level) };
        if self.label(factor, cell).is_some() {
            return Some(level);
        }
        let named = factor.kind().map_or_else(|| factor.clone(), alone);
        let Some(FactorName { title, unit, goes_unsaid }) = self.factors.get(&named) else {
            return Some(
                paths.iter().filter_map(|path| self.phrase(&alone(path), cell)).join(", "),
            );
        };
        Some(match (cell.value(&paths[0]).filter(|_| paths.len() == 1), unit) {
            _ if *goes_unsaid => level,
            (Some(Value::Flag(true)), _) => title.clone(),
            (Some(Value::Flag(false)), _) => format!("no {title}"),
            (Some(Value::Text(text)), _) if **text == *"none" => format!("no {title}"),
            (Some(Value::Whole(1)), Some(unit)) => format!("1 {unit}"),
            (Some(&Value::Whole(count)), Some(_)) => format!("{} {title}", english::count(count)),
            (_, Some(_)) => format!("{level} {title}"),
            (_, None) => format!("{title} {level}"),
        })
    }

    /// The phrases that tell a cell from the others along `factors`. A flag that is off by default
    /// and here is left out, unless there is nothing else to say.
    pub fn describe<'a>(
        &self,
        cell: &Cell,
        factors: impl IntoIterator<Item = &'a Factor>,
    ) -> String {
        let is_off = |factor: &&Factor| match factor {
            Factor::Parameters(paths) => paths.iter().all(|path| {
                cell.value(path) == Some(&Value::Flag(false)) && cell.has_default(path)
            }),
            _ => false,
        };
        let (off, on): (Vec<&Factor>, Vec<&Factor>) = factors.into_iter().partition(is_off);
        let phrases = |factors: Vec<&Factor>| {
            factors.into_iter().filter_map(|factor| self.phrase(factor, cell)).join(", ")
        };
        Some(phrases(on)).filter(|text| !text.is_empty()).unwrap_or_else(|| phrases(off))
    }
}
