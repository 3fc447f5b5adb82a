//! How a formula reads a parameter.

use crate::formula::{Formula, Type, text_code};
use crate::game::{Domain, Value};
use crate::input::{Problem, choose_from};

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
