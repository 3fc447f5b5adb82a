//! What a tournament shows of its players.

use indexmap::IndexMap;
use itertools::Itertools;

use super::matchups::{Matchups, pooled};
use crate::experiment::{Experiment, Factor, describe};
use crate::game::Role;
use crate::run::Outcome;
use crate::stats::{Estimate, MatchResult, Rating, Ratings, effective_trials};

pub struct Standings {
    /// The point of the grid that these standings are for; empty if there is no grid.
    pub name: String,
    /// A cell for each pair of players.
    pub cells: Vec<usize>,
    /// By player.
    pub ratings: Vec<Rating>,
    /// The players, from the strongest down.
    pub order: Vec<usize>,
    pub matchups: Matchups,
    /// Players who each beat the next, and the last the first; empty if there are none.
    pub circle: Vec<usize>,
    /// By player, its weight in the mix that nobody can exploit. Only for decks, or where there is a circle.
    pub mix: Option<Vec<Estimate>>,
    /// By seat, its points against the other seats, if the matches measure that.
    pub seats: Vec<Estimate>,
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
        let in_role = |number: usize, role: Role| {
            let metrics =
                experiment.cells[number].metrics().iter().positions(|metric| metric.role == role);
            metrics.filter_map(|metric| outcomes[number].reading(metric).estimate).collect_vec()
        };
        let share = |&number: &usize| {
            Some((
                tournament.pairs[experiment.cells[number].case],
                in_role(number, Role::Points).pop()?,
            ))
        };
        let matchups = Matchups::new(tournament.players.len(), cells.iter().filter_map(share));
        let circle = matchups.circle();
        let mix = (tournament.has_decks || !circle.is_empty()).then(|| matchups.mix()).flatten();
        let by_cell = cells.iter().map(|&number| in_role(number, Role::SeatPoints)).collect_vec();
        let of_seat =
            |seat| pooled(&by_cell.iter().map(|seats: &Vec<Estimate>| seats[seat]).collect_vec());
        let seats = (0..by_cell[0].len()).map(of_seat).collect();
        Standings { name, cells, ratings: by_player, order, matchups, circle, mix, seats }
    };
    groups.into_iter().map(rate).collect()
}
