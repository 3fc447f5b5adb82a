//! The policy whose score is a formula: what its names mean, and who plays it.

use std::sync::Arc;

use strum::{VariantArray, VariantNames};

use super::feature::Feature;
use super::learned;
use super::scored::{Meaning, Scored};
use super::term::{PairTerm, TileTerm};
use super::weights::Weights;
use crate::builtin::constants::formula_constants;
use crate::formula::{Formula, Name, Type};
use crate::game::{Field, Parameter, Settings, Written};
use crate::input::{Problem, choose_from};

pub const SCORE: Parameter<Arc<str>> = Parameter::text(
    "score",
    "noise + 0.6*centre + k*height",
    "a tile's score, as a formula over noise, the features, constants of your own, and move, x, y, \
     expert, learned, harmless, doomed, distance, same_row, pairs_after and mates_buried",
);

const NOISE: &str = "noise";

/// A policy that takes the pair with the best sum of scores.
pub enum Scoring {
    Weighted(Weights),
    Formula(Scored),
}

pub fn constants(written: &Written, formula: &Parameter<Arc<str>>) -> Vec<Field> {
    formula_constants(written, formula.name(), |name| name == NOISE)
}

/// Resolves a name. A user's constant hides a term of the same name, so a new term breaks no file.
fn meaning(name: &Name, formula: &str, settings: &Settings<'_>) -> Result<Meaning, Problem> {
    let lower_case = name.text.to_ascii_lowercase();
    let text = lower_case.replace("center", "centre");
    let mut features = <Feature as VariantArray>::VARIANTS.iter().copied();
    let unknown = || {
        let terms = [TileTerm::VARIANTS, PairTerm::VARIANTS, &[NOISE]].concat();
        name.place
            .problem(format!(
                "`{}` is not a feature, and no constant of that name is set",
                name.text
            ))
            .help(choose_from(&name.text, &[<Feature as VariantNames>::VARIANTS, &terms].concat()))
            .help(format!("or add `{} = 1` beside `{formula}`", name.text))
    };
    (features.find(|feature| feature.into_str() == text).map(Meaning::Feature))
        .or((text == NOISE).then_some(Meaning::Noise))
        .or_else(|| settings.number(&lower_case).map(Meaning::Constant))
        .or_else(|| text.parse().ok().map(Meaning::OfTile))
        .or_else(|| text.parse().ok().map(Meaning::OfPair))
        .ok_or_else(unknown)
}

fn type_of(meaning: &Meaning) -> Type {
    match meaning {
        Meaning::Feature(feature) if feature.is_flag() => Type::Truth,
        Meaning::OfPair(term) if term.is_flag() => Type::Truth,
        _ => Type::Real,
    }
}

fn constant(meaning: &Meaning) -> Option<f64> {
    if let Meaning::Constant(value) = *meaning { Some(value) } else { None }
}

/// Reads the formula under `key`, if there is one. A formula that is linear in the features becomes
/// `weighted`, which is quicker.
pub fn read(
    settings: &Settings<'_>,
    key: &Parameter<Arc<str>>,
) -> Result<Option<Scoring>, Problem> {
    let Some((text, place)) = settings.text(key.name()).zip(settings.place(key.name())) else {
        return Ok(None);
    };
    let formula = Formula::parse(text, place)?;
    let meanings = formula.names().iter().map(|name| meaning(name, key.name(), settings));
    let meanings: Vec<Meaning> = meanings.collect::<Result<_, _>>()?;
    let types: Vec<Type> = meanings.iter().map(type_of).collect();
    if formula.check(&types)? == Type::Text {
        let problem = Problem::new(format!("`{}` must be a number", key.name()));
        return Err(settings.blame(key, problem.help("remove the inner quotes")));
    }
    let constants: Vec<Option<f64>> = meanings.iter().map(constant).collect();
    if let Some(weights) =
        formula.weights(&constants).and_then(|all| against_noise(&meanings, &all))
    {
        return Ok(Some(Scoring::Weighted(weights)));
    }
    let asks_network = meanings.contains(&Meaning::OfPair(PairTerm::Learned));
    let network = asks_network.then(|| learned::network(settings)).transpose()?;
    Ok(Some(Scoring::Formula(Scored { program: formula.compile(&constants), meanings, network })))
}

/// The features' weights, scaled so that the noise has weight 1. `None` if `weighted` cannot
/// express the formula.
fn against_noise(meanings: &[Meaning], weights: &[f64]) -> Option<Weights> {
    let total = |wanted: Meaning| -> f64 {
        let terms = meanings.iter().zip(weights).filter(|&(&meaning, _)| meaning == wanted);
        terms.map(|(_, weight)| weight).sum()
    };
    let is_no_feature = |meaning: &Meaning| match meaning {
        Meaning::OfTile(term) => *term != TileTerm::Expert,
        _ => matches!(meaning, Meaning::OfPair(_)),
    };
    let (noise, expert) = (total(Meaning::Noise), total(Meaning::OfTile(TileTerm::Expert)));
    let scaled = Weights::new(|feature| {
        (total(Meaning::Feature(feature)) + expert * Weights::expert().of(feature)) / noise
    });
    (noise > 0.0 && scaled.are_in_range() && !meanings.iter().any(is_no_feature)).then_some(scaled)
}
