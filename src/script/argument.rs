//! The values that a script gets for its parameters.

use std::path::Path;
use std::sync::Arc;

use super::cards::Cards;
use super::param::Param;
use crate::game::{Settings, Value};
use crate::input::Problem;

/// A parameter's value as the script gets it.
#[derive(Clone)]
pub enum Argument {
    Plain(Value),
    Cards(Arc<Cards>),
}

pub type Arguments = Vec<(String, Argument)>;

pub fn defaults(params: &[Param], settings: &Settings<'_>) -> Result<Arguments, Problem> {
    params.iter().map(|param| argument(param, &param.field.example(), true, settings)).collect()
}

pub fn arguments<'a>(
    params: impl IntoIterator<Item = &'a Param>,
    settings: &Settings<'_>,
) -> Result<Arguments, Problem> {
    let read = |param: &Param| {
        let name = param.field.name();
        let value = settings.value(name).expect("a script's parameters have defaults");
        param.check(value).map_err(|problem| settings.blame_field(name, problem))?;
        argument(param, value, settings.place(name).is_none(), settings)
    };
    params.into_iter().map(read).collect()
}

fn argument(
    param: &Param,
    value: &Value,
    is_default: bool,
    settings: &Settings<'_>,
) -> Result<(String, Argument), Problem> {
    let name = param.field.name().to_owned();
    let Some(file) = value.text().filter(|_| param.is_file) else {
        return Ok((name, Argument::Plain(value.clone())));
    };
    // A path starts from the file that holds it, and a default is in the script.
    let beside = Path::new(settings.game()).parent().filter(|_| is_default);
    let file = match beside.and_then(Path::to_str) {
        None | Some("") => file.to_owned(),
        Some(folder) => format!("{folder}/{file}"),
    };
    Ok((name, Argument::Cards(param.cards(&file, settings)?)))
}
