//! Makes a parameter, such as `cards.Smithy.cost`, of each stat that an experiment mentions. The others
//! stay out of the listing, since a list may have thousands.

use std::mem::discriminant;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::{Itertools, chain};

use super::list::{Cards, column_key, loosely};
use super::stat::Stat;
use crate::game::field::Field;
use crate::game::value::{Domain, Value};
use crate::input::{Problem, choose_from};

/// No card's name is sought further than this into a text.
const MAX_NAME_BYTES: usize = 200;

/// A key of an experiment with the tables that it is in, or one of its texts.
pub struct Mention {
    pub text: String,
    /// For a key, one value of each type that is written under it.
    pub values: Vec<Value>,
}

impl Mention {
    /// What follows each `LIST.` in the text.
    pub fn after<'a>(&'a self, list: &'a str) -> impl Iterator<Item = &'a str> {
        self.text.match_indices('.').filter_map(move |(dot, _)| {
            let (before, name) = self.text[..dot].split_at_checked(dot.checked_sub(list.len())?)?;
            let is_whole = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
            (is_whole && name.eq_ignore_ascii_case(list)).then(|| &self.text[dot + 1..])
        })
    }
}

/// One file that a parameter may name.
#[derive(Clone)]
pub struct NamedList {
    pub parameter: Arc<str>,
    /// As the experiment writes it; `None` for the parameter's default.
    pub file: Option<Arc<str>>,
    pub cards: Arc<Cards>,
}

/// A field for each stat of `list` that is mentioned. `files` are all that the list may be.
pub fn stat_fields(list: &Field, files: &[NamedList], mentions: &[Mention]) -> Vec<Field> {
    let names = files.iter().flat_map(|file| file.cards.names()).filter(|name| !name.is_empty());
    let mut cards = IndexMap::new();
    names.for_each(|name| _ = cards.entry(loosely(&name)).or_insert(name));
    let columns = files.iter().flat_map(|file| &file.cards.header).map(|name| column_key(name));
    let columns = columns.unique().collect_vec();
    let stat_at = |text: &str| {
        let text = loosely(&text[..text.floor_char_boundary(2 * MAX_NAME_BYTES)]);
        text.rmatch_indices('.').find_map(|(dot, _)| {
            let card = cards.get(&text[..dot])?;
            let fitting = columns.iter().filter(|name| text[dot + 1..].starts_with(&loosely(name)));
            Some((card, fitting.max_by_key(|name| name.len())?))
        })
    };
    let mut written = IndexMap::<_, Vec<&Value>>::new();
    for mention in mentions {
        for stat in mention.after(&list.name).filter_map(stat_at) {
            written.entry(stat).or_default().extend(&mention.values);
        }
    }
    let field = |((card, column), values): ((&String, &String), Vec<&Value>)| {
        stat_field(list, files, card, column, &values)
    };
    written.into_iter().map(field).collect()
}

fn stat_field(
    list: &Field,
    files: &[NamedList],
    card: &str,
    column: &str,
    written: &[&Value],
) -> Field {
    let cells = files.iter().filter_map(|file| Some((file, file.cards.column(column)?)));
    let listed = cells.clone().flat_map(|(file, column)| {
        file.cards.rows.iter().filter_map(move |row| row[column].as_ref())
    });
    let domain = domain(&listed.collect_vec(), written);
    let printed = cells.filter(|_| !list.per_seat).filter_map(|(file, column)| {
        let rows = file.cards.rows_of(card).into_iter();
        let value = rows.map(|row| &file.cards.rows[row][column]).all_equal_value().ok()?;
        Some((file.file.clone(), fitted(value.as_ref()?, &domain)?))
    });
    let (card, column, printed) = (card.to_owned(), column.to_owned(), printed.collect());
    let title = format!("{card}'s {}", column.replace('_', " "));
    let name = format!("{}.{card}.{column}", list.name);
    let stat = Stat { list: Arc::clone(&list.name), card, column, printed };
    let field = Field::new(&name, domain, stat.printed(None).cloned(), &title);
    Field { title: Some(title.into()), stat: Some(Arc::new(stat)), ..field }
}

/// A stat has the type of its column. If the column is empty or mixed, what the experiment writes decides.
fn domain(listed: &[&Value], written: &[&Value]) -> Domain {
    let sort = |value: &&Value| (value.number().is_none()).then(|| discriminant(*value));
    let is_uniform = |values: &[&Value]| values.iter().map(sort).all_equal_value().is_ok();
    let has_fraction =
        chain(listed, written).any(|value| whole(value).is_none() && value.number().is_some());
    match [listed, written].into_iter().find(|values| is_uniform(values)).map(|values| values[0]) {
        Some(Value::Flag(_)) => Domain::Flag,
        Some(Value::Text(example)) => Domain::Text { example: Arc::clone(example) },
        Some(_) if has_fraction => Domain::Number { min: f64::NEG_INFINITY, max: f64::INFINITY },
        Some(_) => Domain::Whole { min: i64::MIN, max: i64::MAX },
        None => Domain::WholeOrText,
    }
}

fn whole(value: &Value) -> Option<Value> {
    let number = value.number()?;
    (number as i64 as f64 == number).then_some(Value::Whole(number as i64))
}

/// A list's value as a parameter of this domain would hold it, if it can.
fn fitted(value: &Value, domain: &Domain) -> Option<Value> {
    match (value, domain) {
        (Value::Number(_), Domain::Whole { .. } | Domain::WholeOrText) => whole(value),
        (Value::Number(_), Domain::Number { .. })
        | (Value::Flag(_), Domain::Flag)
        | (Value::Text(_), Domain::Text { .. } | Domain::WholeOrText) => Some(value.clone()),
        _ => None,
    }
}

/// Why `path` names no stat, if it starts with the name of one of these lists.
pub fn explain_unknown_stat(lists: &[NamedList], path: &str) -> Option<Problem> {
    let (list, stat) = path.split_once('.')?;
    let files = lists.iter().filter(|file| file.parameter.eq_ignore_ascii_case(list)).collect_vec();
    let first = &files.first()?.cards;
    let Some((card, column)) = stat.rsplit_once('.') else {
        let example = column_key(first.header.last()?);
        let problem = Problem::new(format!("`{path}` names no column"));
        return Some(problem.help(format!("add one, as in `{path}.{example}`")));
    };
    let cards = files.iter().flat_map(|file| file.cards.names()).unique().collect_vec();
    if !cards.iter().any(|name| loosely(name) == loosely(card)) {
        let problem = Problem::new(format!("the list `{list}` has no card `{card}`"));
        return Some(problem.help(choose_from(card, &cards)));
    }
    let columns = files.iter().flat_map(|file| &file.cards.header).map(|name| column_key(name));
    let problem = Problem::new(format!("the list `{list}` has no column `{column}`"));
    Some(problem.help(choose_from(column, &columns.unique().collect_vec())))
}
