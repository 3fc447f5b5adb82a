//! What a run changes in an experiment: a tuned cell's values, and a cooperative game's report.

use std::sync::Arc;

use super::grid::{Cell, Layers};
use super::model::{Experiment, is_of_seats};
use super::question::{Candidate, Tune};
use super::schema::Schema;
use crate::game::{Better, Method, Regimen, Role, Setting, Trainee, Value, Work};
use crate::input::{Files, Place, Problem};

impl Experiment {
    /// A copy of a cell with other values, which must not change its metrics. A fault in the values
    /// is reported at `place`.
    pub(crate) fn altered_cell<'a>(
        &self,
        number: usize,
        changes: impl IntoIterator<Item = (&'a str, Value)>,
        place: &Place,
    ) -> Result<Cell, Problem> {
        self.altered_from(&[], number, changes, place)
    }

    /// The tuned cell at a point of the search. Where only cards change, its trained players start
    /// from the cell's own, as people would.
    pub(crate) fn candidate(&self, tune: &Tune, point: &[f64]) -> Result<Cell, Problem> {
        let origins =
            if self.tunes_cards() { self.cells[tune.cell].trainees() } else { Vec::new() };
        self.altered_from(&origins, tune.cell, tune.values_at(point), &tune.place)
    }

    /// Whether `[tune]` changes nothing but cells of card lists.
    pub(crate) fn tunes_cards(&self) -> bool {
        self.tune.as_ref().is_some_and(|tune| {
            let listed = |path| self.cells[tune.cell].listing.parameter(path);
            tune.ranges
                .iter()
                .all(|range| listed(&range.path).is_some_and(|it| it.field.stat.is_some()))
        })
    }

    fn altered_from<'a>(
        &self,
        origins: &[Arc<dyn Trainee>],
        number: usize,
        changes: impl IntoIterator<Item = (&'a str, Value)>,
        place: &Place,
    ) -> Result<Cell, Problem> {
        let cell = &self.cells[number];
        let listing = &cell.listing;
        let mut values = cell.values.clone();
        for (path, value) in changes {
            if let Some(index) = listing.position(path) {
                values[index] = Some(value);
            }
        }
        let files = self.files.fork();
        let work = prepare(cell, cell.method, &values, &files, origins, place)?;
        let metrics = match &work {
            Work::Sample(sampler) => sampler.metrics(),
            Work::Compute(computation) => computation.metrics(),
        };
        if metrics != cell.native_metrics() {
            let message = format!("these values would change the metrics of cell {number}");
            return Err(place.problem(message).help("keep to a range in which they stay the same"));
        }
        Ok(Cell { values, inputs: files.used(), ..with_work(cell, work) })
    }

    /// A copy of a simulated cell for a person to play, in which a player of this `regimen` gives
    /// the hints. If it `fills_seats`, it is every opponent too. `None` if the game has no such player.
    pub(crate) fn coached_cell(
        &self,
        cell: &Cell,
        regimen: &Regimen,
        fills_seats: bool,
    ) -> Result<Option<Cell>, Problem> {
        let settings = settings(cell, &cell.values, &cell.place);
        let view = cell.listing.settings(&settings, &self.files);
        let coached = cell.listing.game.coached(&view, regimen, fills_seats)?;
        Ok(coached.map(|work| with_work(cell, work)))
    }

    /// Gives the tuned cell the values at the point that the search found.
    pub(crate) fn adopt(
        &mut self,
        winner: &[f64],
        history: Vec<Vec<Candidate>>,
    ) -> Result<(), Problem> {
        let Some(tune) = &self.tune else { return Ok(()) };
        let explain = |problem: Problem| {
            let values = tune.describe(winner);
            problem.help(format!("the search of `tune` ended at {values}; narrow its `ranges`"))
        };
        self.cells[tune.cell] =
            self.altered_cell(tune.cell, tune.values_at(winner), &tune.place).map_err(explain)?;
        self.schema =
            Schema::new(&self.cells, self.schema.axes.clone(), self.schema.set_paths.clone());
        if let Some(tune) = &mut self.tune {
            tune.history = history;
        }
        Ok(())
    }

    /// The work of simulating a cell's rules, with the game's default players in place of the
    /// cell's.
    pub(crate) fn default_play(&self, cell: &Cell) -> Result<Work, Problem> {
        let mut values = Layers::new(&cell.listing).values(Method::Simulate);
        for (index, parameter) in cell.listing.parameters.iter().enumerate() {
            if parameter.field.methods.is_empty() {
                values[index].clone_from(&cell.values[index]);
            }
        }
        prepare(cell, Method::Simulate, &values, &self.files, &[], &cell.place)
    }

    /// Shows the team's score in place of the seats' wins, draws and scores. A score that
    /// `is_win_or_loss` is shown as the share of games won. No stored table changes.
    pub(crate) fn present_as_team(&mut self, is_win_or_loss: bool) {
        let metrics = &mut self.schema.metrics;
        let Some(score) = metrics.iter_mut().find(|metric| metric.role == Role::Score) else {
            return;
        };
        let (title, help) = match is_win_or_loss {
            true => ("the team's wins", "the players won together, with a score of 1 each"),
            false => ("the team's score", "the score that all the players get"),
        };
        (score.title, score.help) = (title.into(), help.into());
        (score.better, score.is_seen_as_rate) = (Some(Better::Higher), is_win_or_loss);
        let score = score.name.to_string();
        for figure in &mut self.figures {
            if self.schema.metric(&figure.metric).is_some_and(is_of_seats) {
                figure.metric.clone_from(&score);
            }
        }
        self.presentation.team_score = Some(score);
    }
}

/// Prepares the work of a cell's game, with another method or other values.
fn prepare(
    cell: &Cell,
    method: Method,
    values: &[Option<Value>],
    files: &Files,
    origins: &[Arc<dyn Trainee>],
    place: &Place,
) -> Result<Work, Problem> {
    let settings = settings(cell, values, place);
    let view = cell.listing.settings(&settings, files).starting_from(origins);
    cell.listing.game.prepare(method, &view).map_err(|problem| problem.at(place))
}

fn settings(cell: &Cell, values: &[Option<Value>], place: &Place) -> Vec<Option<Setting>> {
    let values = cell.listing.paths().zip(values);
    values.map(|(path, value)| Some(as_if_written(cell, path, value.clone()?, place))).collect()
}

fn with_work(cell: &Cell, work: Work) -> Cell {
    Cell {
        work,
        values: cell.values.clone(),
        inputs: cell.inputs.clone(),
        place: cell.place.clone(),
        label: cell.label.clone(),
        listing: Arc::clone(&cell.listing),
        measures: Arc::clone(&cell.measures),
        ..*cell
    }
}

/// A value that is not the cell's default counts as written, at `place`.
fn as_if_written(cell: &Cell, path: &str, value: Value, place: &Place) -> Setting {
    // A default file name is relative to the script, and a written one to the experiment. So a file
    // that the cell has read counts as written, even under the default's name.
    let is_file = cell.inputs.iter().any(|file| value.text() == Some(file));
    let is_default = cell.value(path) == Some(&value) && cell.has_default(path) && !is_file;
    Setting { value, place: (!is_default).then(|| place.clone()) }
}
