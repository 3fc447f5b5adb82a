//! A tournament's cross table and ratings.

use itertools::chain;

use crate::analysis::{Results, Standings};
use crate::experiment::Tournament;
use crate::game::{Role, digits};
use crate::report::page::{Page, Table};
use crate::stats::Rating;

/// With a larger grid, the ratings are left to ratings.parquet.
const MAX_TABLES: usize = 12;

pub fn add(page: &mut Page, results: &Results<'_>) {
    let Some(tournament) = &results.experiment.tournament else { return };
    page.heading(2, "Tournament");
    for standings in results.standings.iter().take(MAX_TABLES) {
        if !standings.name.is_empty() {
            page.heading(3, &standings.name);
        }
        page.table("tournament", cross_table(results, tournament, standings));
    }
    if results.standings.len() > MAX_TABLES {
        page.paragraph(format!(
            "These are the first {MAX_TABLES} of {} tournaments. ratings.parquet has them all.",
            results.standings.len()
        ));
    }
    let entries = if tournament.is_gauntlet() {
        ""
    } else {
        "Each entry is the row's share of the points against the column's number. "
    };
    let mut ratings = results.standings.iter().take(MAX_TABLES).flat_map(|shown| &shown.ratings);
    let bounds = if ratings.any(|rating| rating.elo.is_none()) {
        " A player who won or lost everything against the rest has only a bound."
    } else {
        ""
    };
    page.paragraph(format!(
        "{entries}Elo is measured from the player at 0, with 95% intervals from the paired games.{bounds}"
    ));
}

pub fn elo(rating: Rating) -> String {
    let whole = |value: f64| digits::count(value.round() as i64);
    match (rating.elo, rating.low, rating.high) {
        (Some(elo), Some(low), Some(high)) if low < high => {
            format!("{} ({} to {})", whole(elo), whole(low), whole(high))
        }
        (Some(elo), ..) => whole(elo),
        (None, Some(low), _) => format!("at least {}", whole(low)),
        (None, None, Some(high)) => format!("at most {}", whole(high)),
        (None, None, None) => "–".to_owned(),
    }
}

fn cross_table(results: &Results<'_>, tournament: &Tournament, standings: &Standings) -> Table {
    let points = |pair: [usize; 2]| {
        let is_match =
            |&&cell: &&usize| tournament.pairs[results.experiment.cells[cell].case] == pair;
        let &cell = standings.cells.iter().find(is_match)?;
        let (_, points) = results.experiment.cells[cell].metric_in_role(Role::Points)?;
        Some(results.estimate(cell, &points.name)?.value)
    };
    let share = |row: usize, column: usize| {
        let share = points([row, column]).or_else(|| Some(1.0 - points([column, row])?));
        share.map_or(String::new(), |share| format!("{:.1}%", 100.0 * share))
    };
    let order = &standings.order;
    let ranks = || (1..=order.len()).map(|rank| rank.to_string());
    let (opponents, headings): (Vec<usize>, Vec<String>) = if tournament.is_gauntlet() {
        (vec![0], vec![format!("points against {}", tournament.players[0])])
    } else {
        (order.clone(), ranks().collect())
    };
    let mut table = Table::new(chain!(["rank", "player", "Elo"].map(String::from), headings));
    for (rank, &player) in ranks().zip(order) {
        let shares = opponents.iter().map(|&other| share(player, other));
        let name = tournament.players[player].clone();
        table.push(chain!([rank, name, elo(standings.ratings[player])], shares));
    }
    table
}
