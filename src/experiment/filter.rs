//! `where`: the formula that drops cells, and how any formula reads a parameter.

use super::case::Case;
use super::document::Node;
use super::layers::Layers;
use crate::formula::{Formula, Type, text_code};
use crate::game::{Domain, Listing, Value};
use crate::input::{Place, Problem, choose_from};

pub struct Filter {
    pub formula: Formula,
    pub place: Place,
}

impl Filter {
    pub fn read(node: &Node, cases: &[Case]) -> Result<Self, Problem> {
        let formula = Formula::parse(node.text()?, &node.place)?;
        let domain = |name: &str| {
            cases
                .iter()
                .find_map(|case| case.listing.parameter(name))
                .map(|parameter| parameter.domain)
        };
        let mut domains = Vec::new();
        for name in formula.names() {
            domains.push(domain(&name.text).ok_or_else(|| {
                let hint = choose_from(&name.text, &cases[0].listing.paths);
                name.place
                    .problem(format!("`where` names `{}`, which is not a parameter", name.text))
                    .help(hint)
            })?);
        }
        check_choices(&formula, |name| Some(domains[name]))?;
        let types: Vec<Type> = domains.iter().map(|&domain| type_of(domain)).collect();
        if formula.check(&types)? != Type::Truth {
            return Err(node
                .place
                .problem("`where` must be true or false for each cell")
                .help("write a comparison, such as `2 * wolves < players`"));
        }
        Ok(Self { formula, place: node.place.clone() })
    }

    /// A cell that lacks a parameter in the formula is not one that it speaks of, and stays.
    pub fn keeps(&self, listing: &Listing, layers: &Layers<'_>) -> bool {
        let value = |name: &str| layers.value(listing.position(name)?);
        let inputs: Vec<f64> =
            self.formula.names().iter().map(|name| input(value(&name.text).as_ref())).collect();
        self.formula.as_typed(&inputs) != 0.0
    }
}

/// Refuses `rules == "blgo"`, which would quietly never hold.
pub fn check_choices(
    formula: &Formula,
    domain: impl Fn(usize) -> Option<Domain>,
) -> Result<(), Problem> {
    for (name, code, place) in formula.compared_texts() {
        if let Some(Domain::Choice { names }) = domain(name)
            && !names.iter().any(|name| text_code(name) == code)
        {
            let message = format!("`{}` never has this value", formula.names()[name].text);
            return Err(place
                .problem(message)
                .help(choose_from(place.text().trim_matches(['"', '\'']), names)));
        }
    }
    Ok(())
}

pub fn type_of(domain: Domain) -> Type {
    match domain {
        Domain::Flag { .. } => Type::Truth,
        Domain::Whole { .. } | Domain::Huge { .. } => Type::Whole,
        Domain::Number { .. } => Type::Real,
        Domain::Choice { .. }
        | Domain::File { .. }
        | Domain::Text { .. }
        | Domain::Wholes { .. } => Type::Text,
    }
}

pub fn input(value: Option<&Value>) -> f64 {
    match value {
        None | Some(Value::Huge(_)) => f64::NAN,
        Some(list @ Value::Wholes(_)) => text_code(&list.to_string()),
        Some(Value::Flag(flag)) => f64::from(*flag),
        Some(Value::Whole(whole)) => *whole as f64,
        Some(Value::Number(number)) => *number,
        Some(Value::Text(text)) => text_code(text),
    }
}
