//! How a report speaks of a cooperative game.

use super::layers::Layers;
use super::tune::prepare;
use super::{Cell, Experiment};
use crate::game::{Better, Method, Metric, Role, Work};
use crate::input::Problem;

impl Experiment {
    /// Trials of a cell's rules, with the game's default players in place of the cell's.
    pub(crate) fn default_play(&self, cell: &Cell) -> Result<Work, Problem> {
        let mut values = Layers::new(&cell.listing).values(Method::Simulate);
        for (index, parameter) in cell.listing.parameters.iter().enumerate() {
            if parameter.field.methods.is_empty() {
                values[index].clone_from(&cell.values[index]);
            }
        }
        prepare(cell, Method::Simulate, &values, &self.files, &cell.place)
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

    /// The metric that a report shows for this one.
    pub(super) fn stand_in<'a>(&'a self, metric: &'a Metric) -> &'a Metric {
        let score = self.presentation.team_score.as_ref().filter(|_| is_of_seats(metric));
        score.and_then(|score| self.schema.metric(score)).unwrap_or(metric)
    }
}

fn is_of_seats(metric: &Metric) -> bool {
    matches!(metric.role, Role::Wins | Role::Draws | Role::Score)
}
