//! The policy whose score is a formula: what its names mean, and who plays it.

use std::sync::Arc;

use strum::{VariantArray, VariantNames};

use super::Policy;
use super::feature::Feature;
use super::scored::{Meaning, Scored};
use super::weights::Weights;
use crate::formula::{Formula, Name, Type};
use crate::game::{Field, Parameter, Settings, Written, formula_constants};
use crate::input::{Problem, choose_from};

pub const SCORE: Parameter<Arc<str>> = Parameter::text(
    "score",
    "noise + 0.6*centre + k*height",
    "a tile's score, as a formula over noise, the features and constants of your own",
);

const NOISE: &str = "noise";

pub fn constants(written: &Written) -> Vec<Field> {
    formula_constants(written, SCORE.name(), |name| name == NOISE)
}

fn meaning(name: &Name, settings: &Settings<'_>) -> Result<Meaning, Problem> {
    let text = name.text.to_ascii_lowercase().replace("center", "centre");
    let mut features = <Feature as VariantArray>::VARIANTS.iter().copied();
    let unknown = || {
        let known = [<Feature as VariantNames>::VARIANTS, &[NOISE]].concat();
        name.place
            .problem(format!(
                "`{}` is not a feature, and no constant of that name is set",
                name.text
            ))
            .help(choose_from(&name.text, &known))
            .help(format!("or add `{} = 1` beside `score`", name.text))
    };
    match features.find(|feature| feature.into_str() == text) {
        Some(feature) => Ok(Meaning::Feature(feature)),
        None if text == NOISE => Ok(Meaning::Noise),
        None => settings
            .number(&name.text.to_ascii_lowercase())
            .map(Meaning::Constant)
            .ok_or_else(unknown),
    }
}

fn type_of(meaning: &Meaning) -> Type {
    match meaning {
        Meaning::Feature(feature) if feature.is_flag() => Type::Truth,
        _ => Type::Real,
    }
}

fn constant(meaning: &Meaning) -> Option<f64> {
    if let Meaning::Constant(value) = *meaning { Some(value) } else { None }
}

/// A formula that `weighted` can express is played by that, which is quicker.
pub fn read(settings: &Settings<'_>) -> Result<Policy, Problem> {
    let lack = || {
        Problem::new("a `formula` policy needs a `score`")
            .help("add one, such as `score = \"noise + 0.6*centre\"`")
    };
    let (text, place) =
        settings.text(SCORE.name()).zip(settings.place(SCORE.name())).ok_or_else(lack)?;
    let formula = Formula::parse(text, place)?;
    let meanings: Vec<Meaning> =
        formula.names().iter().map(|name| meaning(name, settings)).collect::<Result<_, _>>()?;
    let types: Vec<Type> = meanings.iter().map(type_of).collect();
    if formula.check(&types)? == Type::Text {
        let problem = Problem::new("`score` must be a number").help("remove the inner quotes");
        return Err(settings.blame(&SCORE, problem));
    }
    let constants: Vec<Option<f64>> = meanings.iter().map(constant).collect();
    Ok(match formula.weights(&constants).and_then(|weights| against_noise(&meanings, &weights)) {
        Some(weights) => Policy::Weighted(weights),
        None => Policy::Formula(Scored { program: formula.compile(&constants), meanings }),
    })
}

/// The weights of the names, scaled so that the noise has 1.
fn against_noise(meanings: &[Meaning], weights: &[f64]) -> Option<Weights> {
    let total = |wanted: Meaning| -> f64 {
        let terms = meanings.iter().zip(weights).filter(|&(&meaning, _)| meaning == wanted);
        terms.map(|(_, weight)| weight).sum()
    };
    let noise = total(Meaning::Noise);
    let scaled = Weights::new(|feature| total(Meaning::Feature(feature)) / noise);
    (noise > 0.0 && scaled.are_in_range()).then_some(scaled)
}
