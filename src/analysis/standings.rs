//! A tournament's ratings, for each point of its grid.

use indexmap::IndexMap;

use crate::experiment::{Experiment, Factor, describe};
use crate::run::Outcome;
use crate::stats::{Match, Rating, ratings};

pub struct Standings {
    /// The point of the grid, or nothing if there is no grid.
    pub name: String,
    /// A cell for each pair of players.
    pub cells: Vec<usize>,
    /// The player whose rating is 0.
    pub anchor: usize,
    /// By player.
    pub ratings: Vec<Rating>,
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
        let weight = if se > 0.0 { share * (1.0 - share) / (se * se) } else { reading.n? as f64 };
        Some(Match { players: tournament.pairs[cell.case], share, weight })
    };
    let rate = |(name, cells): (String, Vec<usize>)| {
        let matches: Vec<Match> = cells.iter().filter_map(played).collect();
        let (anchor, ratings) = ratings(tournament.players.len(), &matches);
        Standings { name, cells, anchor, ratings }
    };
    groups.into_iter().map(rate).collect()
}

impl Standings {
    /// The players, from the strongest down.
    pub fn order(&self) -> Vec<usize> {
        let place = |player: usize| {
            let Rating { elo, low, high } = self.ratings[player];
            elo.or(low).or(high).unwrap_or(0.0)
        };
        let mut order: Vec<usize> = (0..self.ratings.len()).collect();
        order.sort_by(|&a, &b| place(b).total_cmp(&place(a)));
        order
    }
}
