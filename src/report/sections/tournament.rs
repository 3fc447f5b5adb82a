//! A tournament's cross table and ratings.

use itertools::chain;

use crate::analysis::{Results, Standings};
use crate::digits::Digits;
use crate::english;
use crate::experiment::Tournament;
use crate::game::Role;
use crate::report::page::{Page, TextTable};
use crate::report::phrases::group_of;
use crate::stats::{Estimate, Rating};

/// With a larger grid, the ratings are left to ratings.parquet.
const MAX_TABLES: usize = 12;

pub fn add(page: &mut Page, results: &Results<'_>) {
    let Some(tournament) = &results.experiment.tournament else { return };
    page.heading(2, "Tournament");
    for standings in results.standings.iter().take(MAX_TABLES) {
        if results.standings.len() > 1 {
            page.heading(3, group_of(results, standings));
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
        "{entries}Elo is a scale on which 400 more points mean odds of ten to one. It is measured from the player at 0, with 95% intervals from the paired games.{bounds}"
    ));
}

pub fn elo(rating: Rating) -> String {
    let whole = |value: f64| english::count(value.round() as i64);
    match (rating.elo, rating.low, rating.high) {
        (Some(elo), Some(low), Some(high)) if low < high => {
            format!("{} ({} to {})", whole(elo), whole(low), whole(high))
        }
        (Some(elo), ..) => whole(elo),
        (None, Some(low), _) => format!("at least {}", whole(low.floor())),
        (None, None, Some(high)) => format!("at most {}", whole(high.ceil())),
        (None, None, None) => "–".to_owned(),
    }
}

/// A rating as a lead, such as `+5 Elo (−15 to +25)`.
pub fn elo_gap(rating: Rating) -> String {
    let signed = |value: f64| {
        format!(
            "{}{}",
            if value.round() > 0.0 { "+" } else { "" },
            english::count(value.round() as i64)
        )
    };
    match (rating.elo, rating.low, rating.high) {
        (Some(elo), Some(low), Some(high)) if low < high => {
            format!("{} Elo ({} to {})", signed(elo), signed(low), signed(high))
        }
        (Some(elo), ..) => format!("{} Elo", signed(elo)),
        (None, Some(low), _) => format!("at least {} Elo", signed(low.floor())),
        (None, None, Some(high)) => format!("at most {} Elo", signed(high.ceil())),
        (None, None, None) => "a lead too large to rate".to_owned(),
    }
}

/// One player's share of the points against another, if they met.
pub fn points(
    results: &Results<'_>,
    standings: &Standings,
    [player, other]: [usize; 2],
) -> Option<Estimate> {
    let cells = &results.experiment.cells;
    let of_first = |pair: [usize; 2]| {
        let pairs = &results.experiment.tournament.as_ref()?.pairs;
        let &cell = standings.cells.iter().find(|&&cell| pairs[cells[cell].case] == pair)?;
        results.estimate(cell, &cells[cell].metric_in_role(Role::Points)?.1.name)
    };
    of_first([player, other]).or_else(|| Some(of_first([other, player])?.complement()))
}

fn cross_table(results: &Results<'_>, tournament: &Tournament, standings: &Standings) -> TextTable {
    let share = |row: usize, column: usize| {
        points(results, standings, [row, column])
            .map_or(String::new(), |share| Digits::fixed(true, 1).value(share))
    };
    let order = &standings.order;
    let ranks = || (1..=order.len()).map(|rank| rank.to_string());
    let (opponents, headings): (Vec<usize>, Vec<String>) = if tournament.is_gauntlet() {
        (vec![0], vec![format!("points against {}", tournament.players[0])])
    } else {
        (order.clone(), ranks().collect())
    };
    let mut table = TextTable::new(chain!(["rank", "player", "Elo"].map(String::from), headings));
    for (rank, &player) in ranks().zip(order) {
        let shares = opponents.iter().map(|&other| share(player, other));
        let name = tournament.players[player].clone();
        table.push(chain!([rank, name, elo(standings.ratings[player])], shares));
    }
    table
}
