//! A tournament's cross table and ratings.

use itertools::Itertools;

use super::{Page, Table, digits};
use crate::analysis::{Results, Standings};
use crate::experiment::Tournament;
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
    page.paragraph(
        "Each entry is the row's share of the points against the column's number. Elo is measured from the player at 0, \
         with 95% intervals from the paired games. A player who won or lost everything against the rest has only a bound.",
    );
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
    let order = standings.order();
    let share = |row: usize, column: usize| {
        let find = |pair: [usize; 2]| {
            standings
                .cells
                .iter()
                .find(|&&cell| tournament.pairs[results.experiment.cells[cell].case] == pair)
        };
        let points = |cell: &usize| Some(results.estimate(*cell, "points")?.value);
        let share = find([row, column])
            .and_then(points)
            .or_else(|| Some(1.0 - find([column, row]).and_then(points)?));
        share.map_or(String::new(), |share| format!("{:.1}%", 100.0 * share))
    };
    let mut table = Table::new(
        ["rank", "player", "Elo"]
            .map(String::from)
            .into_iter()
            .chain((1..=order.len()).map(|rank| rank.to_string())),
    );
    for (rank, &player) in order.iter().enumerate() {
        let shares = order.iter().map(|&other| share(player, other)).collect_vec();
        table.push(
            [
                (rank + 1).to_string(),
                tournament.players[player].clone(),
                elo(standings.ratings[player]),
            ]
            .into_iter()
            .chain(shares),
        );
    }
    table
}
