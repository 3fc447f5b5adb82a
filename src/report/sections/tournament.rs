//! A tournament's cross table and ratings.

use itertools::{Itertools, chain};

use crate::analysis::{Results, Standings};
use crate::digits::Digits;
use crate::english;
use crate::experiment::Tournament;
use crate::report::page::{Page, TableEntry, TextTable};
use crate::report::phrases::{group_of, list_within};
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
        page.table("tournament", cross_table(tournament, standings));
        page.paragraphs(circle(tournament, standings).map(|wins| {
            format!("No one order fits these players, which the ratings hide: {wins}.")
        }));
        page.paragraphs(seats(standings));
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
    if results.standings.iter().take(MAX_TABLES).any(|shown| shown.mix.is_some()) {
        page.paragraph("The mix is how often to bring each player so that, by this table, no one player takes more than half of the points against you.");
    }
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

/// Such as `a beats b, b beats c and c beats a`, if some players beat one another in a circle.
pub fn circle(tournament: &Tournament, standings: &Standings) -> Option<String> {
    let names = standings.circle.iter().map(|&player| &tournament.players[player]);
    let wins = names.circular_tuple_windows().map(|(one, next)| format!("{one} beats {next}"));
    list_within(&wins.collect_vec(), usize::MAX).filter(|wins| !wins.is_empty())
}

/// What each seat is worth, whoever sits in it.
fn seats(standings: &Standings) -> Option<String> {
    let digits = Digits::of(true, standings.seats.iter().copied());
    let shares = match &standings.seats[..] {
        [] => return None,
        &[first, _] => format!("the first seat takes {} of the points", digits.estimate(first)),
        seats => {
            let share = |(&share, seat): (&Estimate, u32)| {
                format!("{} in seat {seat}", digits.estimate(share))
            };
            format!(
                "a player's share of the points is {}",
                english::listed(&seats.iter().zip(1..).map(share).collect_vec(), "and")
            )
        }
    };
    Some(format!(
        "Each player had each seat equally often, so no rating owes anything to a seat. Whoever sits there, {shares}, where 50% is fair."
    ))
}

fn cross_table(tournament: &Tournament, standings: &Standings) -> TextTable {
    let share = |row: usize, column: usize| {
        TableEntry::of(standings.matchups.points(row, column), |share| {
            Digits::fixed(true, 1).value(share)
        })
    };
    let (order, percent) = (&standings.order, Digits::fixed(true, 0));
    let ranks = || (1..=order.len()).map(|rank| rank.to_string());
    let (opponents, headings): (Vec<usize>, Vec<String>) = if tournament.is_gauntlet() {
        (vec![0], vec![format!("points against {}", tournament.players[0])])
    } else {
        (order.clone(), ranks().collect())
    };
    let mut table = TextTable::new(chain!(
        ["rank", "player", "Elo"].map(String::from),
        headings,
        ["mix".to_owned()]
    ));
    for (rank, &player) in ranks().zip(order) {
        let shares = opponents.iter().map(|&other| share(player, other));
        let name = tournament.players[player].clone();
        let weight = standings.mix.as_ref().map(|mix| mix[player]);
        let mix = TableEntry::of(weight, |weight| match weight.bounds() {
            (low, high) if high - low < 0.005 => percent.value(weight),
            _ => percent.range(weight),
        });
        let rating = standings.ratings[player];
        let rating = TableEntry::number(elo(rating), rating.nearest_known());
        table.push(chain!([rank.into(), name.into(), rating], shares, [mix]));
    }
    table.without_blank_columns()
}
