mod aim;
mod appraisal;
mod cards;
mod fairness;
mod faults;
mod generated;
mod learning;
mod meaning;
mod rollout;
mod search;

use std::fs;
use std::sync::Arc;

use super::argument::Arguments;
use super::program::Program;
use super::rulebook::ScriptRulebook;
use super::setup::Setup;
use crate::game::Monitor;
use crate::input::Source;
use crate::stats::Estimate;
use crate::tabletop::learning::{Learner, Model, TrainingPlan};
use crate::tabletop::{Aim, Tabletop};
use crate::{Experiment, Overrides, Results, catalog};

/// The mean of `score_1`, or the error with its help.
fn play(script: &str, settings: &str, cards: &[u8]) -> Result<f64, String> {
    estimate(script, settings, cards, "score_1").map(|estimate| estimate.value)
}

fn estimate(script: &str, settings: &str, cards: &[u8], metric: &str) -> Result<Estimate, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("g.luau"), script).unwrap();
    fs::write(folder.path().join("cards.csv"), cards).unwrap();
    let text = format!("game = 'g.luau'\n{settings}");
    let path = folder.path().join("e.toml");
    let mut experiment = Experiment::parse(&text, &path, &catalog(), &Overrides::default())
        .map_err(|problem| problem.render(false))?;
    let results = Results::compute(&mut experiment)
        .map_err(|error| error.0.downcast::<crate::Problem>().unwrap().render(false))?;
    Ok(results.estimate(0, metric).unwrap_or(Estimate { value: f64::NAN, interval: None }))
}

/// A script for two that is played for its score, with no experiment around it.
fn tabletop(script: &str, strategies: Vec<(String, Arguments)>) -> Tabletop {
    let setup = Setup {
        program: Arc::new(Program::default().with("g", &Source::new("g", script)).unwrap()),
        players: 2,
        params: Vec::new(),
        metrics: [].into(),
        strategies,
        changed_lists: Arc::default(),
    };
    let rulebook = ScriptRulebook {
        setup,
        numeric_parameters: Vec::new(),
        all_strategies: [].into(),
        declared_aim: Some(Aim::Score),
        inferred_aim: Arc::default(),
    };
    Tabletop { rulebook: Arc::new(rulebook), metrics: [].into(), max_turns: 1000 }
}

fn trained(game: &Tabletop, practice: f64) -> Arc<Model> {
    let plan = TrainingPlan::new(game.clone(), practice);
    let mut learner = Learner::new(&plan, Monitor::NONE).unwrap();
    learner.practise(&plan, 1.0, Monitor::NONE).unwrap();
    learner.model()
}

/// A solitaire whose turn is `body`, on line 4.
fn solitaire(body: &str) -> String {
    format!(
        "local game = {{ players = 1, params = {{ goal = 3 }} }}\nlocal kept, DECK = 0, {{ 1, 2 }}\nfunction game.turn(s, params)\n{body}\nend\nreturn game"
    )
}

#[track_caller]
fn assert_explained(result: Result<f64, String>, place: &str, words: &str) {
    let message = result.expect_err(words);
    assert!(
        [place, words, "help:"].iter().all(|part| message.contains(part)),
        "{place}, {words}\n{message}"
    );
}
