//! Tells a cooperative game, whose players always get the same score, from one that was drawn.

use itertools::Itertools;

use crate::experiment::{Cell, Experiment};
use crate::game::{Role, Work};
use crate::run::{self, Outcome};

/// How many games of random play are checked for seats that score differently.
const GAMES: u64 = 400;
/// Games are played this many at a time, since most competitive games give themselves away at once.
const BATCH: u64 = 10;
/// The most sets of rules that are checked.
const MAX_RULES: usize = 8;
/// Computed values are right to within this.
const SLACK: f64 = 1e-9;

/// Makes the report give the team's result, if the game is cooperative under all the experiment's
/// rules.
///
/// Equal scores in the experiment do not prove that: two perfect players of tic-tac-toe score
/// equally too. So random players must also score equally, and some score must differ from an equal
/// share of a tie.
pub fn recognise_team(experiment: &mut Experiment, outcomes: &[Outcome]) {
    let tables = experiment.cells.iter().zip(outcomes).filter(|(cell, _)| scores(cell).len() > 1);
    let tables = tables.collect_vec();
    if !tables.iter().all(|(cell, outcome)| is_level(cell, outcome)) {
        return;
    }
    let mut common = CommonScore::default();
    for (cell, outcome) in &tables {
        let (score, seats) = (scores(cell)[0], scores(cell).len());
        let Some(mean) = outcome.reading(score).estimate else { continue };
        common.more_than_ties |= !is_tie(mean.value, seats);
        common.other_scores |= !(-SLACK..=1.0 + SLACK).contains(&mean.value);
        if let Some(tally) = outcome.sample().map(|sample| sample.pooled(score)) {
            common.wins |= tally.is_rate() && mean.value > 0.0;
            common.other_scores |= !tally.is_rate();
        }
    }
    for (cell, _) in tables.iter().unique_by(|(cell, _)| cell.rules()).take(MAX_RULES) {
        if !common.stays_level_at_random(experiment, cell) {
            return;
        }
    }
    if common.more_than_ties {
        experiment.present_as_team(common.wins && !common.other_scores);
    }
}

/// The values seen so far of the score that all the seats share.
#[derive(Default)]
struct CommonScore {
    /// Some score was not an equal share of 1.
    more_than_ties: bool,
    /// Some game scored 1.
    wins: bool,
    /// Some score was neither 0 nor 1.
    other_scores: bool,
}

impl CommonScore {
    /// Whether the seats always score alike under the game's default players. The experiment never
    /// asked for those players, so if the game fails with them, the failure is ignored.
    fn stays_level_at_random(&mut self, experiment: &Experiment, cell: &Cell) -> bool {
        let Ok(Work::Sample(sampler)) = experiment.default_play(cell) else { return true };
        let metrics = sampler.metrics();
        let seats = metrics.iter().positions(|metric| metric.role == Role::Score).collect_vec();
        for trials in run::chunks(0..GAMES, BATCH) {
            let Ok(games) = run::play_with(&*sampler, metrics.len(), trials) else { break };
            for game in 0..BATCH as usize {
                let scores = seats.iter().map(|&seat| games.column(seat)[game]);
                match scores.filter(|score| !score.is_nan()).all_equal_value() {
                    Ok(score) => {
                        self.more_than_ties |= !is_tie(score, seats.len());
                        self.wins |= score == 1.0;
                        self.other_scores |= score != 0.0 && score != 1.0;
                    }
                    Err(Some(_)) => return false,
                    Err(None) => {}
                }
            }
        }
        true
    }
}

/// The positions of the seats' scores.
fn scores(cell: &Cell) -> Vec<usize> {
    cell.native_metrics().iter().positions(|metric| metric.role == Role::Score).collect()
}

/// Whether no seat won, and all have the same mean score.
fn is_level(cell: &Cell, outcome: &Outcome) -> bool {
    let values = |role: Role| {
        let metrics = cell.native_metrics().iter().positions(move |metric| metric.role == role);
        metrics.filter_map(|metric| Some(outcome.reading(metric).estimate?.value))
    };
    values(Role::Wins).all(|wins| wins == 0.0)
        && values(Role::Score).tuple_windows().all(|(a, b)| (a - b).abs() <= SLACK)
}

fn is_tie(score: f64, seats: usize) -> bool {
    (score - 1.0 / seats as f64).abs() <= SLACK
}
