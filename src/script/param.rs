//! A parameter that a script declares.

use super::cards::{Cards, check_usage};
use super::declared_value::{DeclaredValue, number};
use crate::game::{Domain, Field, Settings, Value};
use crate::input::sheet::Sheet;
use crate::input::{Place, Problem};
use crate::tabletop::NumericParameter;
use itertools::Itertools;
use mlua::Value as Lua;
use std::path::{Component, Path};
use std::sync::Arc;

const PARAM_KEYS: [&str; 6] = ["default", "min", "max", "help", "choices", "real"];
/// Luau's numbers are whole exactly up to here.
const MAX_WHOLE: f64 = (1u64 << 53) as f64;

pub struct Param {
    pub field: Field,
    pub place: Place,
    /// Whether the value names a card list.
    pub is_file: bool,
    /// The only numbers that are allowed, if the script lists any.
    numbers: Vec<f64>,
}

/// Marks that a card list has been checked against the script's source, so that this is done once.
struct Checked;

impl Param {
    /// The card list in `file`, which this parameter names, unless the script would misread it.
    pub fn cards(&self, file: &str, settings: &Settings<'_>) -> Result<Arc<Cards>, Problem> {
        let read = || {
            let cards = settings.once(file, || Cards::read(&Sheet::read(settings.files, file)?))?;
            let check = || check_usage(&cards, self.place.source()).map(|()| Checked);
            settings.once(&format!("{:?}", (settings.game(), file)), check)?;
            Ok(cards)
        };
        read().map_err(|problem| settings.blame_field(self.field.name(), problem).at(&self.place))
    }

    /// `None` unless the parameter can be any number in a range.
    pub fn numeric(&self, settings: &Settings<'_>) -> Option<NumericParameter> {
        let name = self.field.name();
        Some(NumericParameter {
            name: name.to_owned(),
            value: settings.number(name).filter(|_| self.numbers.is_empty())?,
            range: self.field.domain.numbers()?,
            is_whole: matches!(self.field.domain, Domain::Whole { .. }),
        })
    }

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

impl DeclaredValue<'_> {
    pub fn param(&self) -> Result<Param, Problem> {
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
                param.is_file = Sheet::is_named_by(&text);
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
