//! Written values, matched to a game's parameters.

use itertools::Itertools;

use crate::experiment::document::{Node, Toml, as_fraction};
use crate::game::{Domain, Field, Items, Listing, Value};
use crate::input::Problem;

/// A value of the right type for a parameter. Its range is checked only once `where` has kept it.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// The parameter's position in the game's listing.
    pub parameter: usize,
    pub value: Value,
    pub node: Node,
}

/// The assignments in `entries`, each of whose keys is a path.
pub fn assign_all<'a>(
    listing: &Listing,
    entries: impl IntoIterator<Item = &'a Node>,
) -> Result<Vec<Assignment>, Problem> {
    let mut assignments = Vec::new();
    for entry in entries {
        assign(listing, &entry.key, entry, &mut assignments)?;
    }
    Ok(assignments)
}

/// Adds what `node` sets at `path`: one parameter, or a table of them.
pub fn assign(
    listing: &Listing,
    path: &str,
    node: &Node,
    assignments: &mut Vec<Assignment>,
) -> Result<(), Problem> {
    let path = path.trim();
    if let Toml::Table(entries) = &node.toml
        && listing.holds_parameters(path)
    {
        return entries.iter().try_for_each(|entry| {
            assign(listing, &format!("{path}.{}", entry.key), entry, assignments)
        });
    }
    let Some(parameter) = listing.position(path) else {
        // A table may be written as its kind alone.
        let kind = format!("{path}.kind");
        return match (listing.has_table(path), listing.position(&kind)) {
            (false, _) => Err(unknown(listing, path, node)),
            (true, Some(_)) => assign(listing, &kind, node, assignments),
            (true, None) => Err(node.expected("a table")),
        };
    };
    let listed = &listing.parameters[parameter];
    if let Some(earlier) = assignments.iter().find(|earlier| earlier.parameter == parameter) {
        return Err(node.repeats(&listed.path, &earlier.node));
    }
    let (node, domain) = (node.with_key(listed.path.clone()), &listed.field.domain);
    if matches!(node.toml, Toml::List(_))
        && !matches!(domain, Domain::Wholes { .. } | Domain::Numbers { .. } | Domain::List(_))
    {
        let cure = format!("to try several values, write `\"{}\" = [...]` under [grid]", node.key);
        return Err(node
            .place
            .problem(format!("`{}` takes one value, not a list", node.key))
            .help(cure));
    }
    // The table's `kind` is not known yet, and kinds may declare the parameter differently, so a
    // value that suits any of them is accepted.
    let value = listed
        .fields()
        .map(|field| convert(&field.domain, &node))
        .find_or_first(Result::is_ok)
        .expect("a parameter has a field")?;
    assignments.push(Assignment { parameter, value, node });
    Ok(())
}

fn unknown(listing: &Listing, path: &str, node: &Node) -> Problem {
    if let Some(problem) = listing.explain_unknown_stat(path) {
        return problem.at(&node.key_place);
    }
    let typed = path.to_ascii_lowercase();
    let is_typed =
        |word: &&str| typed.strip_prefix(word).is_some_and(|rest| ["", "s"].contains(&rest));
    if let Some((key, _)) =
        listing.definition.synonyms.iter().find(|(_, words)| words.iter().any(is_typed))
    {
        let values =
            listing.parameter(key).map(|listed| listed.field.domain.describe()).unwrap_or_default();
        let problem =
            node.key_place.problem(format!("unknown {} parameter `{path}`", listing.name()));
        return problem.help(format!("here that is `{key}`, which is {values}"));
    }
    let tables = listing.parameters.iter().filter_map(|parameter| parameter.table.as_deref());
    let names: indexmap::IndexSet<&str> =
        listing.paths().map(|path| &**path).chain(tables).collect();
    node.unknown(&format!("{} parameter", listing.name()), path, &Vec::from_iter(names))
}

fn convert(domain: &Domain, node: &Node) -> Result<Value, Problem> {
    Ok(match domain {
        Domain::Flag => Value::Flag(node.flag()?),
        Domain::Whole { .. } => Value::Whole(node.whole()?),
        Domain::Number { .. } => Value::Number(node.number()?),
        Domain::Text { .. } => Value::Text(node.text()?.into()),
        Domain::Wholes { .. } => {
            Value::Wholes(node.distinct(Node::whole)?.into_iter().sorted().collect())
        }
        &Domain::Numbers { count, max } => {
            let number = |item: &Node| {
                Some(item.number()?)
                    .filter(|number| number.abs() <= max)
                    .ok_or_else(|| item.expected(&domain.describe()))
            };
            // The numbers may be written as a list of rows.
            let numbers: Vec<f64> =
                node.items().iter().flat_map(Node::items).map(number).try_collect()?;
            if numbers.len() != count {
                return Err(node
                    .place
                    .problem(format!(
                        "`{}` needs {count} numbers, and has {}",
                        node.key,
                        numbers.len()
                    ))
                    .help("add or remove some"));
            }
            Value::Numbers(numbers.into())
        }
        &Domain::List(items) => {
            let Toml::List(list) = &node.toml else {
                let cure = "a list goes in brackets, as [\"a\", \"b\"]; under [grid], write a list of lists";
                return Err(node.expected(&domain.describe()).help(cure));
            };
            let item = |item: &Node| match (items, &item.toml) {
                (Items::Texts, _) | (Items::Either, Toml::Text(_)) => {
                    item.text().map(|text| Value::Text(text.into()))
                }
                _ => item.number().map(Value::Number),
            };
            Value::List(list.iter().map(item).try_collect()?)
        }
        Domain::WholeOrText => match node.text().map(str::trim) {
            Ok(text) => text.parse().map_or_else(|_| Value::Text(text.into()), Value::Whole),
            Err(_) => Value::Whole(node.whole()?),
        },
        Domain::Choice { names } => Value::Text(names[node.position_in(names)?].clone()),
        Domain::File { built_in } => Value::Text(
            node.position_in(built_in)
                .map(|name| &*built_in[name])
                .or_else(|_| node.text())?
                .into(),
        ),
    })
}

impl Assignment {
    pub fn check_range(&self, parameter: &Field) -> Result<(), Problem> {
        let stray = match (&parameter.domain, &self.value) {
            (&Domain::Whole { min, max }, Value::Whole(whole)) => {
                (!(min..=max).contains(whole)).then_some(&self.node)
            }
            (&Domain::Number { min, max }, Value::Number(number)) => {
                (!(min..=max).contains(number)).then_some(&self.node)
            }
            (Domain::Choice { names }, Value::Text(name)) => {
                (!names.contains(name)).then_some(&self.node)
            }
            (&Domain::Wholes { min, max }, _) => {
                let mut items = self.node.items().iter();
                items.find(|item| item.whole().is_ok_and(|whole| !(min..=max).contains(&whole)))
            }
            _ => None,
        };
        let Some(stray) = stray else { return Ok(()) };
        let problem = stray.expected(&parameter.domain.describe());
        Err(match (&parameter.domain, self.value.number()) {
            (Domain::Number { max: 1.0, .. }, Some(percent @ 1.0..=100.0)) => {
                problem.help(as_fraction(percent))
            }
            _ => problem,
        })
    }
}

/// The assignments that `--set` makes in one game. Settings meant for another game are skipped.
pub fn overriding(listing: &Listing, settings: &[Node]) -> Result<Vec<Assignment>, Problem> {
    assign_all(listing, settings.iter().filter(|node| listing.knows(&node.key)))
}
