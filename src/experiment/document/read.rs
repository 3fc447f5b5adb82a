//! Typed values from nodes, with an error for each way to be wrong.

use std::ops::RangeInclusive;
use std::slice;

use strum::{VariantArray, VariantNames};

use super::{Node, Toml};
use crate::game::Choice;
use crate::input::{Problem, choose_from, list};

/// The most metrics, claims or breakdowns in a file.
pub const MAX_ENTRIES: usize = 10_000;
/// An `f64` holds every whole number up to here.
pub const MAX_EXACT_FLOAT: f64 = (1u64 << 53) as f64;

/// The keys that may stand at the top of a file.
pub const TOP_KEYS: [&str; 30] = [
    "title",
    "description",
    "headline",
    "written_for",
    "study",
    "game",
    "method",
    "seed",
    "seeds",
    "trials",
    "keep_trials",
    "where",
    "baseline",
    "precision",
    "sprt",
    "show",
    "band",
    "best",
    "tables",
    "labels",
    "macros",
    "params",
    "grid",
    "cases",
    "metrics",
    "breakdowns",
    "claims",
    "figures",
    "tournament",
    "tune",
];

/// The least and greatest width or height, in millimetres.
const SIZES: RangeInclusive<f64> = 50.0..=500.0;
const MAX_NAME_BYTES: usize = 100;

impl Node {
    pub fn flag(&self) -> Result<bool, Problem> {
        match self.toml {
            Toml::Flag(flag) => Ok(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    /// A whole number, which may be written like `1e5`.
    pub fn whole(&self) -> Result<i64, Problem> {
        match self.toml {
            Toml::Whole(whole) => Ok(whole),
            Toml::Number(number) if number.fract() == 0.0 && number.abs() <= MAX_EXACT_FLOAT => {
                Ok(number as i64)
            }
            _ => Err(self.expected("a whole number")),
        }
    }

    pub fn whole_in(&self, range: RangeInclusive<u64>) -> Result<u64, Problem> {
        let whole = u64::try_from(self.whole()?).ok().filter(|whole| range.contains(whole));
        whole.ok_or_else(|| {
            self.expected(&format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn number(&self) -> Result<f64, Problem> {
        match self.toml {
            Toml::Whole(whole) => Ok(whole as f64),
            Toml::Number(number) => Ok(number),
            _ => Err(self.expected("a number")),
        }
    }

    pub fn positive(&self) -> Result<f64, Problem> {
        Some(self.number()?)
            .filter(|&number| number > 0.0)
            .ok_or_else(|| self.expected("a number above 0"))
    }

    pub fn text(&self) -> Result<&str, Problem> {
        match &self.toml {
            Toml::Text(text) => Ok(text),
            _ => Err(self.expected("text in quotes")),
        }
    }

    pub fn string(&self) -> Result<String, Problem> {
        self.text().map(str::to_owned)
    }

    pub fn file_stem(&self) -> Result<String, Problem> {
        let is_plain = |name: &String| {
            (1..=MAX_NAME_BYTES).contains(&name.len())
                && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
        };
        Some(self.string()?)
            .filter(is_plain)
            .ok_or_else(|| self.expected("a file name of letters, digits, `-` and `_`"))
    }

    pub fn millimetres(&self) -> Result<f64, Problem> {
        Some(self.number()?).filter(|length| SIZES.contains(length)).ok_or_else(|| {
            self.expected(&format!(
                "a length in millimetres, from {} to {}",
                SIZES.start(),
                SIZES.end()
            ))
        })
    }

    /// The position among `names` of this text, in any letter case.
    pub fn position_in(&self, names: &[impl AsRef<str>]) -> Result<usize, Problem> {
        let text = self
            .text()
            .map_err(|_| self.expected(&format!("one of {}, in quotes", list(names))))?;
        let position =
            names.iter().position(|name| name.as_ref().eq_ignore_ascii_case(text.trim()));
        position.ok_or_else(|| {
            self.place
                .problem(format!("`{}` cannot be `{text}`", self.key))
                .help(choose_from(text, names))
        })
    }

    pub fn choice<T: Choice>(&self) -> Result<T, Problem> {
        Ok(<T as VariantArray>::VARIANTS[self.position_in(<T as VariantNames>::VARIANTS)?])
    }

    /// The items of a list; anything else counts as a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.toml {
            Toml::List(items) => items,
            _ => slice::from_ref(self),
        }
    }

    /// Reads one item or a list of them, which may be neither empty nor repeat itself.
    pub fn distinct<T: Eq + std::hash::Hash + Clone>(
        &self,
        read: impl Fn(&Self) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let mut values = indexmap::IndexSet::new();
        for item in self.items() {
            if !values.insert(read(item)?) {
                return Err(item
                    .place
                    .problem(format!("`{}` lists this twice", self.key))
                    .help("remove one of the two"));
            }
        }
        if values.is_empty() {
            return Err(self
                .place
                .problem(format!("`{}` is empty", self.key))
                .help("list at least one value, or remove the key"));
        }
        Ok(values.into_iter().collect())
    }

    /// Refuses more than `most` of what this node holds.
    pub fn check_count(&self, count: usize, most: usize) -> Result<(), Problem> {
        if count <= most {
            return Ok(());
        }
        let problem = self
            .key_place
            .problem(format!("there are {count} `{}`, and the limit is {most}", self.key));
        Err(problem.help("split the file into several experiments"))
    }

    pub fn entries(&self) -> Result<&[Self], Problem> {
        match &self.toml {
            Toml::Table(entries) => Ok(entries),
            _ => Err(self.expected("a table")),
        }
    }

    /// A table's entries, with those of tables within it under their dotted paths.
    pub fn leaves(&self) -> Result<Vec<Self>, Problem> {
        let mut leaves = Vec::new();
        for entry in self.entries()? {
            match entry.leaves() {
                Ok(inner) => leaves.extend(
                    inner.iter().map(|leaf| leaf.with_key(format!("{}.{}", entry.key, leaf.key))),
                ),
                Err(_) => leaves.push(entry.clone()),
            }
        }
        Ok(leaves)
    }

    /// A table that may hold only `known` keys.
    pub fn fields(&self, known: &[&str]) -> Result<Fields<'_>, Problem> {
        let entries = self.entries()?;
        for (index, entry) in entries.iter().enumerate() {
            if !entry.is_one_of(known) {
                return Err(entry.unknown("key", &entry.key, known));
            }
            if let Some(earlier) =
                entries[..index].iter().find(|earlier| earlier.is_named(&entry.key))
            {
                return Err(entry.repeats(&entry.key, earlier));
            }
        }
        Ok(Fields { table: self, entries })
    }

    pub fn is_named(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    pub fn is_one_of(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.is_named(key))
    }

    /// The error for a key that names none of `known`.
    pub fn unknown(&self, noun: &str, name: &str, known: &[impl AsRef<str>]) -> Problem {
        let hint = if self.is_one_of(&TOP_KEYS) {
            format!("`{}` belongs at the top of the file, above the first [table]", self.key)
        } else {
            choose_from(name, known)
        };
        self.key_place.problem(format!("unknown {noun} `{name}`")).help(hint)
    }

    pub fn repeats(&self, name: &str, earlier: &Self) -> Problem {
        let cure = format!("it is also set at {}; keep one of the two", earlier.key_place);
        self.key_place.problem(format!("`{name}` is set twice")).help(cure)
    }

    pub fn expected(&self, what: &str) -> Problem {
        let found = match &self.toml {
            Toml::Flag(flag) => flag.to_string(),
            Toml::Whole(whole) => whole.to_string(),
            Toml::Number(number) if self.place.text().parse() == Ok(*number) => {
                self.place.text().to_owned()
            }
            Toml::Number(number) => format!("{number:?}"),
            Toml::Text(text) => format!("the text {text:?}"),
            Toml::List(_) => "a list".to_owned(),
            Toml::Table(_) => "a table".to_owned(),
        };
        let cure = match &self.toml {
            Toml::Text(text)
                if text.trim().parse::<f64>().is_ok_and(f64::is_finite)
                    || text.parse::<bool>().is_ok() =>
            {
                "remove the quotes".to_owned()
            }
            _ => format!("write {what}"),
        };
        self.place.problem(format!("`{}` must be {what}, not {found}", self.key)).help(cure)
    }
}

/// The entries of a table whose keys have been checked.
pub struct Fields<'a> {
    table: &'a Node,
    entries: &'a [Node],
}

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.entries.iter().find(|entry| entry.is_named(key))
    }

    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        self.get(key).map(read).transpose()
    }

    /// `example` is a value to show when the key is absent.
    pub fn require(&self, key: &str, example: &str) -> Result<&'a Node, Problem> {
        self.get(key).ok_or_else(|| {
            let problem =
                self.table.place.problem(format!("`{key}` is missing from {}", self.table.key));
            problem.help(format!("add a line like `{key} = {example}`"))
        })
    }

    /// The items of `key`, of which there are none if it is absent.
    pub fn list(&self, key: &str) -> &'a [Node] {
        self.get(key).map_or(&[], Node::items)
    }

    /// Reads each table of `[[key]]`.
    pub fn each<T>(
        &self,
        key: &str,
        read: impl FnMut(&'a Node) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        self.optional(key, |node| node.check_count(node.items().len(), MAX_ENTRIES))?;
        self.list(key).iter().map(read).collect()
    }
}
