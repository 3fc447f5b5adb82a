//! A game told move by move. `seats` name the player who moves first, and the other.

use itertools::Itertools;

use super::picture;
use super::rules::{Rules, Value};
use super::terms::SEATS;
use crate::game::Replay;

/// In words and as a picture. `end` says how a game ended that the rules did not end.
pub fn of_game<R: Rules>(
    rules: &R,
    moves: &[R::Move],
    seats: [&str; 2],
    end: Option<String>,
) -> Replay {
    let names = names(rules, moves);
    let last = moves.iter().fold(rules.start(), |position, &turn| rules.play(&position, turn));
    let value = rules.outcome(&last).map(|value| value.after(moves.len()));
    let end = end.unwrap_or_else(|| ending(value, seats));
    let picture = rules.diagram(&last, moves.len()).map(|diagram| {
        let number = |square: usize| {
            Some(1 + moves.iter().rposition(|&turn| rules.square(turn) == Some(square))?)
        };
        let numbered = |(ply, name): (usize, _)| format!("{}.\u{a0}{name}", ply + 1);
        let key = names.iter().enumerate().map(numbered).join(" ");
        picture::draw(&diagram, number, &format!("{key}; {end}"))
    });
    in_words(&names, seats, end).pictured(picture)
}

/// A solver's best line, which is empty if it found none.
pub fn of_best_line<R: Rules>(rules: &R, line: &[R::Move]) -> Replay {
    of_game(rules, line, SEATS, line.is_empty().then(|| "no line is known".to_owned()))
}

/// A line for each move, and one for the end.
pub fn in_words(names: &[String], seats: [&str; 2], end: String) -> Replay {
    let line = |(ply, name): (usize, _)| format!("{:>3}. {}: {name}", ply + 1, seats[ply % 2]);
    Replay::new(names.iter().enumerate().map(line).chain([end]).collect())
}

/// `value` is for the player who moved first, and `None` if the game goes on.
pub fn ending(value: Option<Value>, seats: [&str; 2]) -> String {
    match value {
        Some(Value::Win) => format!("{} wins", seats[0]),
        Some(Value::Loss) => format!("{} wins", seats[1]),
        Some(Value::Draw) => "a draw".to_owned(),
        None => "and so on".to_owned(),
    }
}

/// The names of moves played from the start.
pub fn names<R: Rules>(rules: &R, moves: &[R::Move]) -> Vec<String> {
    let mut position = rules.start();
    let mut names = Vec::new();
    for &turn in moves {
        names.push(rules.name(&position, turn));
        position = rules.play(&position, turn);
    }
    names
}
