//! A tournament's Elo ratings.

use indexmap::IndexMap;

use crate::experiment::{Experiment, Factor, describe};
use crate::game::Role;
use crate::run::Outcome;
use crate::stats::{MatchResult, Rating, Ratings, effective_trials};

pub struct Standings {
    /// The point of the grid that these standings are for; empty if there is no grid.
    pub name: String,
    /// A cell for each pair of players.
    pub cells: Vec<usize>,
    /// By player.
    pub ratings: Vec<Rating>,
    /// The players, from the strongest down.
    pub order: Vec<usize>,
}

pub fn standings(experiment: &Experiment, outcomes: &[Outcome]) -> Vec<Standings> {
    let Some(tournament) = &experiment.tournament else { return Vec::new() };
    let mut groups: IndexMap<String, Vec<usize>> = IndexMap::new();
    for (number, cell) in experiment.cells.iter().enumerate() {
        let axes = experiment.schema.factors.iter().filter(|&factor| *factor != Factor::Case);
        groups.entry(describe(cell, axes)).or_default().push(number);
    }
    let played = |&number: &usize| {
        let cell = &experiment.cells[number];
        let sample = outcomes[number].sample()?;
        let points = sample.pooled(cell.metric_in_role(Role::Points)?.0);
        let (share, se) = (points.estimate()?.value, points.estimate()?.interval?.se);
        // Paired games vary less than independent ones, so a match counts by its effective sample
        // size.
        let weight = effective_trials(share, se, points.distinct());
        let residuals = sample.blocks.residuals(share);
        Some(MatchResult { players: tournament.pairs[cell.case], share, weight, residuals })
    };
    let rate = |(name, cells): (String, Vec<usize>)| {
        let matches: Vec<MatchResult> = cells.iter().filter_map(played).collect();
        let Ratings { by_player, order, .. } = Ratings::fit(tournament.players.len(), &matches);
        Standings { name, cells, ratings: by_player, order }
    };
    groups.into_iter().map(rate).collect()
}
