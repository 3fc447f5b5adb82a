//! The metrics of a tournament's match.

use itertools::{Itertools, iproduct};

use crate::game::{Metric, Role, Scale};
use crate::tabletop::referee::Record;

/// One game of a match. By seat, `sides` has which of the two entrants sits there, if either does.
#[derive(Clone, Copy)]
pub struct Leg<'a> {
    pub record: &'a Record,
    pub sides: &'a [Option<usize>],
}

/// An unfinished game has no scores, and is a tie.
fn points(ours: Option<&f64>, theirs: Option<&f64>) -> f64 {
    match ours.zip(theirs) {
        Some((ours, theirs)) if ours != theirs => f64::from(ours > theirs),
        _ => 0.5,
    }
}

/// The mean of one seat's points against another, over the `pairs` of seats in each game.
fn mean_points<I: Iterator<Item = (usize, usize)>>(
    legs: &[Leg<'_>],
    pairs: impl Fn(&[Option<usize>]) -> I,
) -> f64 {
    let all = legs.iter().flat_map(|Leg { record, sides }| {
        pairs(sides)
            .map(|(ours, theirs)| points(record.scores.get(ours), record.scores.get(theirs)))
    });
    let (sum, count) = all.fold((0.0, 0.0), |(sum, count), points| (sum + points, count + 1.0));
    sum / count
}

/// The first entrant's share of the comparisons between its scores and the second's at the same table. A
/// lone player's score is compared across the two games.
pub fn match_points(legs: &[Leg<'_>]) -> f64 {
    if let [_] = legs[0].sides {
        return points(legs[0].record.scores.first(), legs[1].record.scores.first());
    }
    mean_points(legs, |sides| {
        let seats = |side| sides.iter().positions(|&seated| seated == Some(side)).collect_vec();
        iproduct!(seats(0), seats(1))
    })
}

/// A seat's share of the comparisons between its scores and the other seats'.
pub fn seat_points(legs: &[Leg<'_>], seat: usize) -> f64 {
    mean_points(legs, |sides| {
        (0..sides.len()).filter(move |&other| other != seat).map(move |other| (seat, other))
    })
}

pub fn seat_metric(seat: usize) -> Metric {
    let player = seat + 1;
    let help = format!("tournament: how often seat {player} outscored another, a tie being half");
    Metric::named(format!("seat_{player}_points"), Scale::Share, help).in_role(Role::SeatPoints)
}
