//! Who sits where in each game of a trial.
//!
//! A trial is one game, unless it is a tournament's match. That is two games on the same deal, between
//! which the two entrants change places.

use std::iter;

use itertools::{Itertools, chain};

use crate::game::{FIELD, Settings, field_table};
use crate::input::Problem;
use crate::tabletop::parameters::{ENTRANTS, EVERYONE, seat_table};

/// By seat, the table of the experiment that describes its player.
pub type Seating = Vec<String>;

/// The seatings of a cell's trials: by round, those of its games. The trials take the rounds in turn.
/// `most` is the largest number of players that the game can have.
pub fn seatings(
    settings: &Settings<'_>,
    players: usize,
    most: usize,
) -> Result<Vec<Vec<Seating>>, Problem> {
    let seats = (0..most).map(seat_table).collect_vec();
    let is_set = |table: &&str| settings.table(table).is_set();
    let has_kind = |table: &&str| settings.table(table).place("kind").is_some();
    let refuse = |table: &str, fault: String, cure: &str| {
        Err(settings.table(table).blame_kind(Problem::new(fault).help(cure)))
    };
    if let Some(table) = seats[players..].iter().map(String::as_str).find(has_kind) {
        let cure = "remove it, or drop such cells with `where`";
        return refuse(table, format!("there is no `{table}` with {players} players"), cure);
    }
    let field = (0..).map(field_table).take_while(|table| settings.table(table).exists());
    let field = field.collect_vec();
    match ENTRANTS.each_ref().map(is_set) {
        [false, false] => return Ok(vec![vec![seats[..players].into()]]),
        [true, true] => {}
        [has_first, _] => {
            let cure = "list them as the `players` of a [tournament]";
            let fault = "a match needs two entrants".to_owned();
            return refuse(ENTRANTS[usize::from(!has_first)], fault, cure);
        }
    }
    // An entrant that brings only a deck is played by `everyone`.
    let mut entrants = chain(ENTRANTS, field.iter().map(String::as_str));
    let everyone = entrants.all(|table| has_kind(&table)).then_some(EVERYONE).filter(has_kind);
    if let Some(table) = seats.iter().map(String::as_str).find(is_set).or(everyone) {
        let fault = format!("a tournament fills every seat, so `{table}` cannot be set");
        return refuse(table, fault, "remove it");
    }
    let faces_field = players > 2 && settings.flag(FIELD) == Some(true);
    Ok(match (faces_field, &field[..]) {
        (false, _) => {
            vec![both_ways(|pair| (0..players).map(|seat| pair[seat % 2].to_owned()).collect())]
        }
        (true, []) => {
            (0..players).map(|seat| both_ways(|pair| alone(seat, pair, players))).collect()
        }
        (true, field) => among(field, players),
    })
}

/// The two games of a match, from the seating that `seat` gives to a first and a second entrant.
fn both_ways(seat: impl Fn([&str; 2]) -> Seating) -> Vec<Seating> {
    let [first, second] = ENTRANTS;
    vec![seat([first, second]), seat([second, first])]
}

/// One entrant in `seat`, at a table of the other.
fn alone(seat: usize, [one, other]: [&str; 2], players: usize) -> Seating {
    (0..players).map(|at| if at == seat { one } else { other }.to_owned()).collect()
}

/// A round for each two seats that the entrants can take, and each member of the `field` that can be
/// first in the other seats. So every entrant has every seat equally often.
fn among(field: &[String], players: usize) -> Vec<Vec<Seating>> {
    let places = (0..players).tuple_combinations().cartesian_product(0..field.len());
    let round = |((early, late), first): ((usize, usize), usize)| {
        both_ways(|[one, other]| {
            let others = iter::repeat(field).flatten().skip(first).take(players - 2);
            let mut seating = others.cloned().collect_vec();
            seating.insert(early, one.to_owned());
            seating.insert(late, other.to_owned());
            seating
        })
    };
    places.map(round).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_a_field_nobody_meets_a_copy_and_no_seat_is_favoured() {
        for (others, players) in [(1, 3), (2, 4), (4, 3), (5, 5)] {
            let games = among(&(0..others).map(field_table).collect_vec(), players).concat();
            assert!(games.iter().all(|seating| seating.iter().all_unique()));
            for entrant in games.iter().flatten().unique() {
                let times =
                    |seat: usize| games.iter().filter(|game| game[seat] == *entrant).count();
                assert!((0..players).map(times).all_equal());
            }
        }
    }
}
