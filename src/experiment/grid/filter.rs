//! Formulas over parameters: `where`, which drops cells, and how a formula reads a parameter.

use super::case::Case;
use super::layers::Layers;
use crate::experiment::document::Node;
use crate::formula::{Evaluated, Formula, Type, text_code};
use crate::game::{Domain, Listing, Value};
use crate::input::{Place, Problem, choose_from};

pub struct Filter {
    pub formula: Formula,
    pub place: Place,
    /// The type of each of the formula's names.
    types: Vec<Type>,
}

/// What `where` did.
pub struct Filtered {
    pub text: String,
    pub dropped: u64,
    /// The number of cells that were kept because the formula was undefined for them.
    pub undefined: u64,
}

impl Filter {
    pub fn read(node: &Node, cases: &[Case]) -> Result<Self, Problem> {
        let formula = Formula::parse(node.text()?, &node.place)?;
        let domain = |name: &str| {
            cases
                .iter()
                .find_map(|case| case.listing.parameter(name))
                .map(|parameter| &parameter.field.domain)
        };
        let mut domains = Vec::new();
        for name in formula.names() {
            let Some(domain) = domain(&name.text) else {
                let message = format!("`where` names `{}`, which is not a parameter", name.text);
                let hint = choose_from(&name.text, &Vec::from_iter(cases[0].listing.paths()));
                return Err(name.place.problem(message).help(hint));
            };
            domains.push(domain);
        }
        check_choices(&formula, |name| Some(domains[name]))?;
        let types: Vec<Type> = domains.iter().map(|&domain| type_of(domain)).collect();
        if formula.check(&types)? != Type::Truth {
            return Err(node
                .place
                .problem("`where` must be true or false for each cell")
                .help("write a comparison, such as `2 * a < b`"));
        }
        Ok(Self { formula, types, place: node.place.clone() })
    }

    /// The formula's value for a cell, which is dropped only if that is 0. A cell that lacks one of
    /// the formula's parameters gets a missing value, and is kept.
    pub fn evaluate(&self, listing: &Listing, layers: &Layers<'_>) -> Evaluated {
        let value = |name: &str| layers.value(listing.position(name)?);
        let inputs: Vec<f64> = self
            .formula
            .names()
            .iter()
            .zip(&self.types)
            .map(|(name, &wanted)| formula_input(value(&name.text).as_ref(), wanted))
            .collect();
        self.formula.as_typed(&inputs)
    }

    pub fn finish(self, dropped: u64, undefined: u64, warnings: &mut Vec<Problem>) -> Filtered {
        if undefined > 0 {
            let message =
                format!("`where` is undefined for {undefined} of the cells, and keeps them");
            warnings.push(
                self.place.problem(message).help("guard the division, as in `b > 0 and a / b < 1`"),
            );
        }
        Filtered { text: self.formula.text().to_owned(), dropped, undefined }
    }
}

/// Refuses a comparison with a misspelt choice, which would quietly never hold.
pub fn check_choices<'a>(
    formula: &Formula,
    domain: impl Fn(usize) -> Option<&'a Domain>,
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

pub fn type_of(domain: &Domain) -> Type {
    match domain {
        Domain::Flag => Type::Truth,
        Domain::Whole { .. } | Domain::WholeOrText => Type::Whole,
        Domain::Number { .. } => Type::Real,
        Domain::Choice { .. }
        | Domain::File { .. }
        | Domain::Text { .. }
        | Domain::Numbers { .. }
        | Domain::Wholes { .. }
        | Domain::List(_) => Type::Text,
    }
}

/// A parameter's value as a formula reads it. `wanted` is the type that the formula was checked
/// with.
pub fn formula_input(value: Option<&Value>, wanted: Type) -> f64 {
    match value {
        None => f64::NAN,
        Some(Value::Text(_)) if wanted != Type::Text => f64::NAN,
        Some(list @ (Value::Wholes(_) | Value::Numbers(_) | Value::List(_))) => {
            text_code(&list.to_string())
        }
        Some(Value::Flag(flag)) => f64::from(*flag),
        Some(Value::Whole(whole)) => *whole as f64,
        Some(Value::Number(number)) => *number,
        Some(Value::Text(text)) => text_code(text),
    }
}
