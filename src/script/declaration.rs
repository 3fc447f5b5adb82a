//! What the table that a script returns says of its game.

use std::path::{Component, Path};
use std::sync::Arc;

use itertools::Itertools;
use mlua::{Table, Value as Lua};

use super::fault::{line_place, place_of};
use crate::game::{Domain, FIXED_COLUMNS, Field, Metric, Scale, Value};
use crate::input::{Place, Problem, Source, choose_from};
use crate::play::{
    MAX_PLAYERS, RESERVED_KINDS, RESERVED_PLAYER_KEYS, is_reserved_metric, is_reserved_parameter,
};

const FIELDS: [&str; 9] =
    ["name", "about", "players", "params", "setup", "turn", "metrics", "strategies", "show"];
const PARAM_KEYS: [&str; 6] = ["default", "min", "max", "help", "choices", "real"];
const MAX_ENTRIES: usize = 200;
/// Luau's numbers are whole exactly up to here.
const MAX_WHOLE: f64 = (1u64 << 53) as f64;

pub struct Declaration {
    pub about: String,
    pub players: Players,
    pub params: Vec<Param>,
    pub metrics: Vec<Metric>,
    pub strategies: Vec<Strategy>,
}

#[derive(Clone, Copy)]
pub struct Players {
    pub least: usize,
    pub most: usize,
    pub usual: usize,
}

pub struct Param {
    pub field: Field,
    pub place: Place,
    /// Whether its value names a CSV file.
    pub is_file: bool,
    /// The only numbers that it may be, if they are listed.
    numbers: Vec<f64>,
}

impl Param {
    pub fn check(&self, value: &Value) -> Result<(), Problem> {
        if self.numbers.is_empty()
            || value.number().is_some_and(|number| self.numbers.contains(&number))
        {
            return Ok(());
        }
        let problem = Problem::new(format!("`{}` cannot be {value}", self.field.name()));
        Err(problem.help(format!("choose from {}", self.numbers.iter().join(", "))))
    }
}

pub struct Strategy {
    pub name: String,
    pub params: Vec<Param>,
}

/// A value in the script's table, with the names that lead to it.
struct Node<'a> {
    value: Lua,
    path: Vec<String>,
    source: &'a Arc<Source>,
}

impl Declaration {
    pub fn read(game: &Lua, source: &Arc<Source>) -> Result<Self, Problem> {
        let game = Node { value: game.clone(), path: Vec::new(), source };
        let Some(table) = game.value.as_table() else {
            let problem =
                line_place(source, usize::MAX).problem("the script does not return its game");
            return Err(
                problem.help("end it with `return game`; `playlab new script` prints an example")
            );
        };
        game.refuse_misspellings(table)?;
        for (name, is_needed) in [("turn", true), ("setup", false), ("show", false)] {
            let node = game.get(name);
            if !node.value.is_function() && (is_needed || !node.value.is_nil()) {
                return Err(
                    node.expected("a function", &format!("function game.{name}(state) … end"))
                );
            }
        }
        let about =
            [game.get("name").text()?, game.get("about").text()?].into_iter().flatten().join(": ");
        let is_taken = |name: &str| FIXED_COLUMNS.contains(&name) || is_reserved_parameter(name);
        let params: Vec<Param> =
            game.get("params").entries(is_taken)?.iter().map(Node::param).try_collect()?;
        let is_taken = |name: &str| FIXED_COLUMNS.contains(&name) || is_reserved_metric(name);
        let metrics =
            game.get("metrics").entries(is_taken)?.iter().map(Node::metric).try_collect()?;
        let strategies = game.get("strategies").entries(|name| RESERVED_KINDS.contains(&name))?;
        let mut strategies: Vec<Strategy> = strategies.iter().map(Node::strategy).try_collect()?;
        share_types(&mut strategies);
        Ok(Self {
            about: if about.is_empty() { "A game from a script.".to_owned() } else { about },
            players: game.get("players").players()?,
            params,
            metrics,
            strategies,
        })
    }
}

/// Strategies' parameters of one name share a column, so if one is real, all are.
fn share_types(strategies: &mut [Strategy]) {
    let mut fields = Vec::from_iter(
        strategies.iter_mut().flat_map(|own| &mut own.params).map(|param| &mut param.field),
    );
    let real = fields.iter().filter(|field| matches!(field.domain, Domain::Number { .. }));
    let real = Vec::from_iter(real.map(|field| field.name.clone()));
    for field in fields.iter_mut().filter(|field| real.contains(&field.name)) {
        if let Domain::Whole { min, max } = field.domain {
            let default = field.default.as_ref().and_then(Value::number);
            **field = Field::number(&field.name, min as f64..=max as f64, default, &field.help);
        }
    }
}

impl Node<'_> {
    fn name(&self) -> &str {
        self.path.last().map_or("game", String::as_str)
    }

    fn place(&self) -> Place {
        place_of(self.source, &Vec::from_iter(self.path.iter().map(String::as_str)))
    }

    fn child(&self, name: &str, value: Lua) -> Self {
        Self { value, path: [&self.path[..], &[name.to_owned()]].concat(), source: self.source }
    }

    /// Nil if this is no table.
    fn get(&self, name: &str) -> Self {
        self.child(
            name,
            self.value.as_table().and_then(|table| table.raw_get(name).ok()).unwrap_or_default(),
        )
    }

    fn refuse(&self, fault: &str, cure: impl Into<String>) -> Problem {
        self.place().problem(format!("`{}` {fault}", self.path.join("."))).help(cure)
    }

    fn expected(&self, what: &str, example: &str) -> Problem {
        let fault =
            if self.value.is_nil() { "is missing".to_owned() } else { format!("must be {what}") };
        self.refuse(&fault, format!("write it like this: {example}"))
    }

    /// The game's table may hold the author's helpers too, so only a near miss is taken for a slip.
    fn refuse_misspellings(&self, table: &Table) -> Result<(), Problem> {
        let missing =
            Vec::from_iter(FIELDS.into_iter().filter(|name| self.get(name).value.is_nil()));
        let names = table.pairs::<String, Lua>().flatten().map(|(name, _)| name).sorted();
        for name in names.filter(|name| name.len() < 32 && !FIELDS.contains(&name.as_str())) {
            let typed = name.to_lowercase();
            let meant = match typed.as_str() {
                "parameters" => Some("params"),
                "strategy" => Some("strategies"),
                _ => missing
                    .iter()
                    .copied()
                    .find(|field| strsim::osa_distance(&typed, field) <= 1 + field.len() / 8),
            };
            if let Some(meant) = meant.filter(|meant| missing.contains(meant)) {
                return Err(self
                    .get(&name)
                    .refuse("is no field of a game", format!("did you mean `{meant}`?")));
            }
        }
        Ok(())
    }

    /// A table's values by name, in the order in which they are written.
    fn entries(&self, is_taken: impl Fn(&str) -> bool) -> Result<Vec<Self>, Problem> {
        let by_name =
            || self.expected("a table of names", &format!("{} = {{ name = … }}", self.name()));
        let table = match &self.value {
            Lua::Nil => return Ok(Vec::new()),
            Lua::Table(table) => table,
            _ => return Err(by_name()),
        };
        let entry = |pair: mlua::Result<(Lua, Lua)>| match pair {
            Ok((Lua::String(name), value)) => Ok(self.child(&name.to_string_lossy(), value)),
            _ => Err(by_name()),
        };
        let mut entries: Vec<Self> =
            table.pairs().take(MAX_ENTRIES + 1).map(entry).try_collect()?;
        if entries.len() > MAX_ENTRIES {
            return Err(self.refuse(
                &format!("has more than {MAX_ENTRIES} entries"),
                "move long lists to a CSV file",
            ));
        }
        entries.sort_by_cached_key(|entry| {
            (entry.place().text().as_ptr().addr(), entry.name().to_owned())
        });
        for entry in &entries {
            let name = entry.name();
            let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
            if !name.starts_with(|c: char| c.is_ascii_alphabetic())
                || !name.chars().all(is_plain)
                || name.len() > 64
            {
                return Err(entry.refuse(
                    "cannot be a name",
                    "use letters, digits and `_`, and start with a letter",
                ));
            }
            if is_taken(&name.to_lowercase()) {
                return Err(entry.refuse("has a name that playlab uses itself", "give it another"));
            }
        }
        if let Some(twin) = entries.iter().duplicates_by(|entry| entry.name().to_lowercase()).next()
        {
            return Err(twin.refuse("differs from another name only by its capitals", "rename one"));
        }
        Ok(entries)
    }

    /// Refuses any other key.
    fn only(&self, keys: &[&str]) -> Result<(), Problem> {
        match self.entries(|_| false)?.iter().find(|entry| !keys.contains(&entry.name())) {
            Some(stray) => Err(stray.refuse("means nothing here", choose_from(stray.name(), keys))),
            None => Ok(()),
        }
    }

    fn text(&self) -> Result<Option<String>, Problem> {
        match &self.value {
            Lua::Nil => Ok(None),
            Lua::String(text) => Ok(Some(text.to_string_lossy().split_whitespace().join(" "))),
            _ => Err(self.expected("text", &format!("{} = \"…\"", self.name()))),
        }
    }

    fn number(&self) -> Result<Option<f64>, Problem> {
        match number(&self.value) {
            None if !self.value.is_nil() => {
                Err(self.expected("a number", &format!("{} = 2", self.name())))
            }
            number => Ok(number),
        }
    }

    fn players(&self) -> Result<Players, Problem> {
        let count = |node: &Self| match number(&node.value) {
            Some(count) if count.fract() == 0.0 && (1.0..=MAX_PLAYERS as f64).contains(&count) => {
                Ok(count as usize)
            }
            _ => Err(node.expected(
                &format!("a whole number from 1 to {MAX_PLAYERS}"),
                "players = 2, or players = { min = 3, max = 5, default = 4 }",
            )),
        };
        let Some(table) = self.value.as_table() else {
            return count(self).map(|usual| Players { least: usual, most: usual, usual });
        };
        let parts = ["min", "max", "default"];
        let [least, most, usual] = if table.raw_len() > 0 {
            [0, 1, 2]
                .map(|place| self.child(parts[place], table.raw_get(place + 1).unwrap_or_default()))
        } else {
            self.only(&parts)?;
            parts.map(|part| self.get(part))
        };
        let (least, most) = (count(&least)?, count(&most)?);
        let usual = if usual.value.is_nil() { least } else { count(&usual)? };
        if !(least..=most).contains(&usual) {
            return Err(self.refuse("is out of order", "`default` must lie from `min` to `max`"));
        }
        Ok(Players { least, most, usual })
    }

    fn metric(&self) -> Result<Metric, Problem> {
        Ok(Metric::named(self.name().to_owned(), Scale::Real, self.text()?.unwrap_or_default()))
    }

    fn strategy(&self) -> Result<Strategy, Problem> {
        if !self.value.is_function() {
            self.value.is_table().then(|| self.only(&["params", "choose"])).transpose()?;
            if !self.get("choose").value.is_function() {
                let example = format!(
                    "{} = function(options, seen, params) return options[1] end",
                    self.name()
                );
                return Err(
                    self.expected("a function, or a table with `params` and `choose`", &example)
                );
            }
        }
        let params = self.get("params").entries(|name| RESERVED_PLAYER_KEYS.contains(&name))?;
        Ok(Strategy {
            name: self.name().to_owned(),
            params: params.iter().map(Self::param).try_collect()?,
        })
    }

    fn param(&self) -> Result<Param, Problem> {
        const EXAMPLE: &str = "goal = 100, or goal = { default = 100, min = 1, max = 200 }";
        let mut default = self.value.clone();
        if let Some(table) = self.value.as_table() {
            if table.raw_len() > 0 {
                return Err(self.expected("a number, text, true or false", EXAMPLE));
            }
            self.only(&PARAM_KEYS)?;
            default = self.get("default").value;
        }
        let (name, help) = (self.name(), self.get("help").text()?.unwrap_or_default());
        let choices = self.get("choices");
        let listed: Vec<Lua> = match &choices.value {
            Lua::Nil => Vec::new(),
            Lua::Table(list) if list.raw_len() > 0 => list.sequence_values().flatten().collect(),
            _ => return Err(choices.expected("a list", "choices = { \"short\", \"long\" }")),
        };
        default =
            if default.is_nil() { listed.first().cloned().unwrap_or_default() } else { default };
        let is_alike = |choice: &Lua| {
            choice.is_string() == default.is_string()
                && number(choice).is_some() == number(&default).is_some()
        };
        let suits = listed.contains(&default) && listed.iter().all(is_alike);
        if !listed.is_empty() && !suits {
            return Err(choices.refuse(
                "does not suit the default",
                "list the default, and other values of its sort",
            ));
        }
        let mut param = Param {
            field: Field::flag(name, default == Lua::Boolean(true), &help),
            place: self.place(),
            is_file: false,
            numbers: listed.iter().filter_map(number).collect(),
        };
        match (&default, number(&default)) {
            (Lua::Boolean(_), _) => {}
            (_, Some(default)) => {
                param.field = self.number_field(default, &param.numbers, &help)?
            }
            (Lua::String(text), _) => {
                let text = text.to_string_lossy();
                let names = Vec::from_iter(
                    listed.iter().filter_map(Lua::as_string).map(|name| name.to_string_lossy()),
                );
                param.is_file = text.to_lowercase().ends_with(".csv");
                let is_below = |file: &String| {
                    Path::new(file)
                        .components()
                        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
                };
                if param.is_file && !is_below(&text) {
                    return Err(self.refuse(
                        "names a file outside the script's folder",
                        "move the file, or name it in the experiment",
                    ));
                }
                param.field = if names.is_empty() {
                    Field::text(name, Some(&text), &help)
                } else {
                    Field::one_of(name, names, &help).with_default(Value::Text(text.into()))
                };
            }
            _ => {
                return Err(self.refuse(
                    "has no default that is a number, text, true or false",
                    format!("write it like this: {EXAMPLE}"),
                ));
            }
        }
        Ok(param)
    }

    fn number_field(&self, default: f64, choices: &[f64], help: &str) -> Result<Field, Problem> {
        let min = self.get("min").number()?.unwrap_or(f64::NEG_INFINITY);
        let max = self.get("max").number()?.unwrap_or(f64::INFINITY);
        if !default.is_finite() || !(min..=max).contains(&default) {
            return Err(self.refuse(
                "has a default that is out of its range",
                "`default` must be an ordinary number from `min` to `max`",
            ));
        }
        let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() <= MAX_WHOLE;
        Ok(
            if self.get("real").value != Lua::Boolean(true)
                && is_whole(&default)
                && choices.iter().all(is_whole)
            {
                Field::whole(
                    self.name(),
                    min.ceil() as i64..=max.floor() as i64,
                    Some(default as i64),
                    help,
                )
            } else {
                Field::number(self.name(), min..=max, Some(default), help)
            },
        )
    }
}

fn number(value: &Lua) -> Option<f64> {
    match *value {
        Lua::Integer(whole) => Some(whole as f64),
        Lua::Number(number) => Some(number),
        _ => None,
    }
}
