//! A parameter that a script declares.

use std::path::{Component, Path};
use std::slice::from_ref;

use itertools::{Itertools, chain};
use mlua::Value as Lua;

use super::declared_value::{DeclaredValue, number};
use crate::game::{Domain, Field, Items, Settings, Value};
use crate::input::sheet::Sheet;
use crate::input::{Place, Problem, choose_from};
use crate::tabletop::NumericParameter;

const PARAM_KEYS: [&str; 7] = ["default", "min", "max", "help", "choices", "real", "per_seat"];
/// Luau's numbers are whole exactly up to here.
const MAX_WHOLE: f64 = (1u64 << 53) as f64;

pub struct Param {
    pub field: Field,
    pub place: Place,
    /// The only values that are allowed, or the only items of a list, if the script names any.
    choices: Vec<Value>,
    /// What each of a list's numbers may be.
    items: Option<Domain>,
}

impl Param {
    /// `None` unless the parameter can be any one number in a range.
    pub fn numeric(&self, settings: &Settings<'_>) -> Option<NumericParameter> {
        let name = self.field.name();
        Some(NumericParameter {
            name: name.to_owned(),
            value: settings
                .number(name)
                .filter(|_| self.choices.is_empty() && !self.field.per_seat)?,
            range: self.field.domain.numbers()?,
            is_whole: matches!(self.field.domain, Domain::Whole { .. }),
        })
    }

    /// Checks what the field's own domain cannot say.
    pub fn check(&self, value: &Value) -> Result<(), Problem> {
        let verb = if value.list().is_some() { "hold" } else { "be" };
        for item in value.list().unwrap_or(from_ref(value)) {
            let item = item.number().map_or_else(|| item.clone(), Value::Number);
            let problem =
                || Problem::new(format!("`{}` cannot {verb} {}", self.field.name(), item.toml()));
            if !self.choices.is_empty() && !self.choices.contains(&item) {
                let choices = self.choices.iter().map(Value::to_string).collect_vec();
                return Err(problem().help(match item.text() {
                    Some(text) => choose_from(text, &choices),
                    None => format!("choose from {}", choices.join(", ")),
                }));
            }
            if let Some((domain, number)) = self.items.as_ref().zip(item.number())
                && domain.numbers().is_some_and(|range| !range.contains(&number))
            {
                return Err(problem().help(format!("make each {}", domain.describe())));
            }
        }
        Ok(())
    }
}

/// A number or a text as a checked value.
fn plain(value: &Lua) -> Option<Value> {
    let number =
        number(value).filter(|number| number.is_finite()).map(|number| Value::Number(number + 0.0));
    number.or_else(|| Some(Value::Text(value.as_string()?.to_string_lossy().into())))
}

impl DeclaredValue<'_> {
    pub fn param(&self) -> Result<Param, Problem> {
        let has_keys =
            self.value.as_table().is_some_and(|table| table.raw_len() == 0 && !table.is_empty());
        if has_keys {
            self.only(&PARAM_KEYS)?;
        }
        let default = if has_keys { self.get("default") } else { self.clone() };
        let declared = self.get("choices");
        let choices = match (&declared.value, &default.value) {
            (Lua::Nil, _) | (_, Lua::Boolean(_)) => Vec::new(),
            _ => declared.list().filter(|choices| !choices.is_empty()).ok_or_else(|| {
                declared.expected("a list of numbers or texts", "choices = { \"short\", \"long\" }")
            })?,
        };
        let help = self.get("help").text()?.unwrap_or_default();
        let field = match (
            &default.value,
            plain(&default.value)
                .or_else(|| default.value.is_nil().then(|| choices.first().cloned())?),
        ) {
            (&Lua::Boolean(flag), _) => Field::flag(self.name(), flag, &help),
            (Lua::Table(_), _) => self.list_field(&default, &choices, &help)?,
            (_, Some(Value::Number(default))) => self.number_field(default, &choices, &help)?,
            (_, Some(Value::Text(default))) => self.text_field(&default, &choices, &help)?,
            (value, _) if number(value).is_some() => return Err(self.out_of_range()),
            _ => {
                let cure = "write it like this: goal = 100, or goal = { default = 100, min = 1, max = 200 }";
                return Err(self
                    .refuse("has no default that is a number, text, a list, true or false", cure));
            }
        };
        let (min, max) = self.range()?;
        let param = Param {
            items: matches!(field.domain, Domain::List(_)).then_some(Domain::Number { min, max }),
            field: Field { per_seat: self.get("per_seat").flag()?, ..field },
            place: self.place(),
            choices,
        };
        let is_one_sort = param.items.is_some()
            || param.choices.iter().map(|choice| choice.text().is_some()).all_equal();
        match param.check(&param.field.example()) {
            Ok(()) if is_one_sort => Ok(param),
            _ if param.choices.is_empty() => Err(self.out_of_range()),
            _ => Err(declared.refuse(
                "does not suit the default",
                "list the default, and other values of its sort",
            )),
        }
    }

    /// The items of a table that is a list of numbers and texts, and holds nothing else.
    fn list(&self) -> Option<Vec<Value>> {
        let table = self.value.as_table()?;
        let items: Vec<_> =
            table.sequence_values().map(|item| plain(&item.ok()?)).collect::<Option<_>>()?;
        (table.pairs::<Lua, Lua>().count() == items.len()).then_some(items)
    }

    fn list_field(&self, default: &Self, choices: &[Value], help: &str) -> Result<Field, Problem> {
        let example =
            "order = { \"gold\", \"silver\" }, or order = { default = { 1, 2 }, max = 6 }";
        let list = default
            .list()
            .ok_or_else(|| default.expected("a list of numbers or texts", example))?;
        let items = match chain(&list, choices).map(|item| item.text().is_some()).all_equal_value()
        {
            Ok(true) => Items::Texts,
            Ok(false) => Items::Numbers,
            Err(_) => Items::Either,
        };
        Ok(Field::list(self.name(), items, list, help))
    }

    fn text_field(&self, default: &str, choices: &[Value], help: &str) -> Result<Field, Problem> {
        let is_card_list = Sheet::is_named_by(default);
        let is_below = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if is_card_list && !Path::new(default).components().all(is_below) {
            let cure = "move the file, or name it in the experiment";
            return Err(self.refuse("names a file outside the script's folder", cure));
        }
        let field = match choices {
            [] => Field::text(self.name(), Some(default), help),
            _ => Field::one_of(self.name(), choices.iter().filter_map(Value::text), help)
                .with_default(Value::Text(default.into())),
        };
        Ok(Field { is_card_list, ..field })
    }

    fn number_field(&self, default: f64, choices: &[Value], help: &str) -> Result<Field, Problem> {
        let (min, max) = self.range()?;
        if !(min..=max).contains(&default) {
            return Err(self.out_of_range());
        }
        let is_whole = |number: f64| number.fract() == 0.0 && number.abs() <= MAX_WHOLE;
        let mut numbers = chain([default], choices.iter().filter_map(Value::number));
        Ok(if self.get("real").value != Lua::Boolean(true) && numbers.all(is_whole) {
            let range = min.ceil() as i64..=max.floor() as i64;
            Field::whole(self.name(), range, Some(default as i64), help)
        } else {
            Field::number(self.name(), min..=max, Some(default), help)
        })
    }

    fn range(&self) -> Result<(f64, f64), Problem> {
        let min = self.get("min").number()?.unwrap_or(f64::NEG_INFINITY);
        Ok((min, self.get("max").number()?.unwrap_or(f64::INFINITY)))
    }

    fn out_of_range(&self) -> Problem {
        let cure = "`default` must be an ordinary number from `min` to `max`";
        self.refuse("has a default that is out of its range", cure)
    }
}
