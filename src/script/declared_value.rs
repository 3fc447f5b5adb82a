//! Reads the table that a script returns, with errors at the lines where its fields are written.

use itertools::Itertools;
use mlua::Value as Lua;

use super::fault::place_of;
use super::program::Program;
use crate::input::{Place, Problem, choose_from};

const MAX_ENTRIES: usize = 200;

/// A value inside the table that the script returns, with the path of keys that leads to it.
#[derive(Clone)]
pub struct DeclaredValue<'a> {
    pub value: Lua,
    pub path: Vec<String>,
    pub program: &'a Program,
}

impl DeclaredValue<'_> {
    pub fn name(&self) -> &str {
        self.path.last().map_or("game", String::as_str)
    }

    pub fn place(&self) -> Place {
        place_of(self.program, &Vec::from_iter(self.path.iter().map(String::as_str)))
    }

    pub fn child(&self, name: &str, value: Lua) -> Self {
        Self { value, path: [&self.path[..], &[name.to_owned()]].concat(), program: self.program }
    }

    /// The field `name`, which is nil if this value is not a table.
    pub fn get(&self, name: &str) -> Self {
        self.child(
            name,
            self.value.as_table().and_then(|table| table.raw_get(name).ok()).unwrap_or_default(),
        )
    }

    pub fn refuse(&self, fault: &str, cure: impl Into<String>) -> Problem {
        self.place().problem(format!("`{}` {fault}", self.path.join("."))).help(cure)
    }

    pub fn expected(&self, what: &str, example: &str) -> Problem {
        let fault =
            if self.value.is_nil() { "is missing".to_owned() } else { format!("must be {what}") };
        self.refuse(&fault, format!("write it like this: {example}"))
    }

    /// A table's fields, in the order of the source. Each name must be an identifier that
    /// `is_taken` does not reserve.
    pub fn entries(&self, is_taken: impl Fn(&str) -> bool) -> Result<Vec<Self>, Problem> {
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
            (self.program.order_of(&entry.place()), entry.name().to_owned())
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

    /// Refuses a table that has a key outside `keys`.
    pub fn only(&self, keys: &[&str]) -> Result<(), Problem> {
        match self.entries(|_| false)?.iter().find(|entry| !keys.contains(&entry.name())) {
            Some(stray) => Err(stray.refuse("means nothing here", choose_from(stray.name(), keys))),
            None => Ok(()),
        }
    }

    pub fn text(&self) -> Result<Option<String>, Problem> {
        match &self.value {
            Lua::Nil => Ok(None),
            Lua::String(text) => Ok(Some(
                text.to_string_lossy().replace(char::is_control, " ").split_whitespace().join(" "),
            )),
            _ => Err(self.expected("text", &format!("{} = \"…\"", self.name()))),
        }
    }

    /// False if the value is left out.
    pub fn flag(&self) -> Result<bool, Problem> {
        match self.value {
            Lua::Nil => Ok(false),
            Lua::Boolean(flag) => Ok(flag),
            _ => Err(self.expected("true or false", &format!("{} = true", self.name()))),
        }
    }

    pub fn number(&self) -> Result<Option<f64>, Problem> {
        match number(&self.value) {
            None if !self.value.is_nil() => {
                Err(self.expected("a number", &format!("{} = 2", self.name())))
            }
            number => Ok(number),
        }
    }
}

pub fn number(value: &Lua) -> Option<f64> {
    match *value {
        Lua::Integer(whole) => Some(whole as f64),
        Lua::Number(number) => Some(number),
        _ => None,
    }
}
