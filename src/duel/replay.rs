//! A game told move by move. Throughout, `seats` has the name of the player who moves first, and then
//! the other's.

use itertools::Itertools;

use super::diagram::Diagram;
pub(crate) use super::rules::names;
use super::rules::{Rules, Value, legal};
use super::terms::SEATS;
use crate::game::{Example, Replay, Scene};

/// The overview's caption spells out at most this many moves.
const MAX_CAPTIONED: usize = 200;

/// `end` says how a game ended that the rules did not end.
pub fn of_game<R: Rules>(
    rules: &R,
    moves: &[R::Move],
    seats: [&str; 2],
    end: Option<String>,
) -> Replay {
    let names = names(rules, moves);
    let mut position = rules.start();
    let mut replay = Replay { start: scene(rules, &[], seats), ..Replay::default() };
    for (ply, (&mv, name)) in moves.iter().zip(&names).enumerate() {
        replay.push(line(ply, name, seats), || {
            Some(rules.diagram_after(&position, mv, ply + 1)?.scene(seats, rules.square(mv)))
        });
        position = rules.play(&position, mv);
    }
    let value = rules.outcome(&position).map(|value| value.after(moves.len()));
    let end = end.unwrap_or_else(|| ending(value, seats));
    replay.push(&end, || scene(rules, moves, seats));
    let last = diagram(rules, moves);
    let Some(last) = last else { return replay };
    let number =
        |square: usize| Some(1 + moves.iter().rposition(|&mv| rules.square(mv) == Some(square))?);
    let numbered =
        (1..=MAX_CAPTIONED).zip(&names).map(|(number, name)| format!("{number}.\u{a0}{name}"));
    replay
        .with_overview(last.numbered(number).captioned(format!("{}; {end}", numbered.format(" "))))
}

fn diagram<R: Rules>(rules: &R, moves: &[R::Move]) -> Option<Diagram> {
    let Some((&last, earlier)) = moves.split_last() else {
        return rules.diagram(&rules.start(), 0);
    };
    let before = earlier.iter().fold(rules.start(), |position, &mv| rules.play(&position, mv));
    rules.diagram_after(&before, last, moves.len())
}

/// The board after these moves.
pub fn scene<R: Rules>(rules: &R, moves: &[R::Move], seats: [&str; 2]) -> Option<Scene> {
    Some(diagram(rules, moves)?.scene(seats, moves.last().and_then(|&mv| rules.square(mv))))
}

/// A solver's best line, which is empty if it found none.
pub fn of_best_line<R: Rules>(rules: &R, line: &[R::Move]) -> Replay {
    of_game(rules, line, SEATS, line.is_empty().then(|| "no line is known".to_owned()))
}

/// A step for each move, and one for the end.
pub fn in_words(names: &[String], seats: [&str; 2], end: String) -> Replay {
    Replay::new(
        names.iter().enumerate().map(|(ply, name)| line(ply, name, seats)).chain([end]).collect(),
    )
}

/// A best line that is known by its moves' names.
pub fn of_named_line<R: Rules>(rules: &R, names: &[String]) -> Option<Replay> {
    let mut position = rules.start();
    let mut find = |name: &String| {
        let mv =
            legal(rules, &position).into_iter().find(|&mv| rules.name(&position, mv) == *name)?;
        position = rules.play(&position, mv);
        Some(mv)
    };
    Some(of_best_line(rules, &names.iter().map(&mut find).collect::<Option<Vec<_>>>()?))
}

pub fn line(ply: usize, name: &str, seats: [&str; 2]) -> String {
    format!("{:>3}. {}: {name}", ply + 1, seats[ply % 2])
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

/// A game that shows a fault, as text.
pub fn example(replay: Replay) -> Example {
    let lines = replay.steps.into_iter().map(|step| step.text).collect();
    Example { lines, ..Example::default() }
}
