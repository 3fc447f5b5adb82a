mod appraisal;
mod cards;
mod faults;
mod generated;
mod meaning;
mod search;

use std::fs;

use crate::stats::Estimate;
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
