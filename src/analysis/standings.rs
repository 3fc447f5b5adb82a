//! A tournament's ratings, for each point of its grid.

use indexmap::IndexMap;

use crate::experiment::{Experiment, Factor, describe};
use crate::run::Outcome;
use crate::stats::{Match, Rating, Ratings, effective_trials};

pub struct Standings {
    /// The point of the grid, or nothing if there is no grid.
    pub name: String,
    /// A cell for each pair of players.
    pub cells: Vec<usize>,
    /// The player whose rating is 0.
    pub anchor: usize,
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
        let reading = outcomes[number].reading(cell.metric("points")?);
        let (share, se) = (reading.estimate?.value, reading.estimate?.interval?.se);
        // Pairs of games vary less than single ones, and the weight credits that.
        let weight = effective_trials(share, se, reading.n?);
        let residuals = outcomes[number].sample()?.blocks.residuals(share);
        Some(Match { players: tournament.pairs[cell.case], share, weight, residuals })
    };
    let rate = |(name, cells): (String, Vec<usize>)| {
        let matches: Vec<Match> = cells.iter().filter_map(played).collect();
        let Ratings { anchor, by_player, order } = Ratings::fit(tournament.players.len(), &matches);
        Standings { name, cells, anchor, ratings: by_player, order }
    };
    groups.into_iter().map(rate).collect()
}
