//! Games written against the public Rust items.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use playlab::game::{
    Catalog, Columns, Definition, Field, Game, Method, Metric, Monitor, ParameterTable, Sampler,
    Scale, Settings, Stop, TableKind, Work,
};
use playlab::{Experiment, Overrides, Problem, Results, Source};

const SCORE: Metric = Metric::new("score", Scale::Whole, "the score");

/// Scores the same in every trial, or fails.
struct Constant(Result<f64, Problem>);

impl Sampler for Constant {
    fn metrics(&self) -> Vec<Metric> {
        vec![SCORE]
    }

    fn sample(
        &self,
        _: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        monitor.check()?;
        let score = self.0.clone()?;
        trials.for_each(|_| rows.push([score]));
        Ok(())
    }
}

/// A game from a file that holds the name of its one parameter. It scores that parameter's value,
/// and fails at 13.
struct Named(Arc<Source>);

#[derive(strum::EnumString)]
#[strum(serialize_all = "snake_case")]
enum Style {
    Plain,
    Double,
}

impl Game for Named {
    fn definition(&self) -> Definition {
        let kinds = ["plain", "double", "forgotten"].map(|name| TableKind::new(name, []));
        Definition::new("named", "A test.", [Method::Simulate], [SCORE])
            .fields([Field::whole(self.0.text(), 0..=99, Some(1), "the score")])
            .table(ParameterTable::of_kinds("style", "how to score", kinds))
    }

    fn prepare(&self, _: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let score = match (settings.whole(self.0.text()), settings.table("style").kind()?) {
            (Some(13), _) => Err(self.0.place(0..1).problem("unlucky")),
            (value, Style::Plain) => Ok(value.unwrap() as f64),
            (value, Style::Double) => Ok(2.0 * value.unwrap() as f64),
        };
        Ok(Work::Sample(Box::new(Constant(score))))
    }
}

fn parse(text: &str, folder: &Path, catalog: &Catalog) -> Result<Experiment, Problem> {
    Experiment::parse(text, &folder.join("e.toml"), catalog, &Overrides::default())
}

/// An experiment on the game in a file that names this `parameter`.
fn from_file(parameter: &str, settings: &str) -> Result<Experiment, Problem> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my.game"), parameter).unwrap();
    let catalog =
        Catalog::default().with_loader("game", |source| Ok(Box::new(Named(source.clone()))));
    parse(&format!("game = 'my.game'\ntrials = 10\n{settings}"), folder.path(), &catalog)
}

fn score(mut experiment: Experiment) -> f64 {
    Results::compute(&mut experiment).unwrap().estimate(0, "score").unwrap().value
}

fn refusal(result: Result<Experiment, Problem>) -> String {
    result.err().unwrap().to_string()
}

#[test]
fn a_game_comes_from_a_file_at_run_time() {
    assert_eq!(
        score(from_file("coins", "params = { coins = 7, style = 'double' }").unwrap()),
        14.0
    );
}

#[test]
fn a_reserved_name_is_an_error_with_a_place() {
    let message = refusal(from_file("seed", ""));
    assert!(message.contains("my.game:1") && message.contains("`seed`"), "{message}");

    let catalog = Catalog::default().with(Named(Source::new("a", "trial")));
    assert!(refusal(parse("game = 'named'", Path::new(""), &catalog)).contains("`trial`"));
}

#[test]
fn a_kind_that_is_not_handled_is_refused() {
    let message = refusal(from_file("coins", "params.style = 'forgotten'"));
    assert!(message.contains("e.toml:3") && message.contains("does not handle"), "{message}");
}

#[test]
fn a_trial_can_fail_with_a_place() {
    let mut experiment = from_file("coins", "params.coins = 13").unwrap();
    let message = Results::compute(&mut experiment).err().unwrap().to_string();
    assert!(message.contains("my.game:1") && message.contains("unlucky"), "{message}");
}
