//! A game told move by move, with its positions as squares and pieces. Throughout, `seats` name the
//! player who moves first, and the other.

use itertools::Itertools;

use super::rules::{Rules, Value, legal};
use super::terms::SEATS;
use crate::game::{Board, Piece, Replay, Scene, Shape, Tone};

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
    let (mut replay, mut position) = (Replay::default(), rules.start());
    for (ply, (&mv, name)) in moves.iter().zip(&names).enumerate() {
        position = rules.play(&position, mv);
        replay.push(line(ply, name, seats), || {
            Some(rules.diagram(&position, ply + 1)?.scene(|_| None))
        });
    }
    let value = rules.outcome(&position).map(|value| value.after(moves.len()));
    let end = end.unwrap_or_else(|| ending(value, seats));
    let last = rules.diagram(&position, moves.len());
    replay.push(&end, || Some(last.as_ref()?.scene(|_| None)));
    let Some(last) = last else { return replay };
    let number =
        |square: usize| Some(1 + moves.iter().rposition(|&mv| rules.square(mv) == Some(square))?);
    let numbered =
        (1..=MAX_CAPTIONED).zip(&names).map(|(number, name)| format!("{number}.\u{a0}{name}"));
    replay.with_overview(last.scene(number).captioned(format!("{}; {end}", numbered.format(" "))))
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

/// The same for a line that is known by its moves' names.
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

/// The names of moves played from the start.
pub fn names<R: Rules>(rules: &R, moves: &[R::Move]) -> Vec<String> {
    let mut position = rules.start();
    let mut names = Vec::new();
    for &mv in moves {
        names.push(rules.name(&position, mv));
        position = rules.play(&position, mv);
    }
    names
}

/// A position as one or more boards of squares, for the picture of a replay.
///
/// ```
/// use playlab::duel::{Diagram, Mark};
///
/// let row_of_three = Diagram::new(3, 1, [Some(Mark::dark(0.8)), None, Some(Mark::light(0.8))]);
/// ```
#[derive(Clone, Debug)]
pub struct Diagram {
    width: usize,
    height: usize,
    squares: Vec<Option<Mark>>,
}

impl Diagram {
    /// Boards of `width` columns and `height` rows. The `squares` go along the rows from the top,
    /// and board by board for as many as they fill.
    pub fn new(
        width: usize,
        height: usize,
        squares: impl IntoIterator<Item = Option<Mark>>,
    ) -> Self {
        Self { width: width.max(1), height: height.max(1), squares: squares.into_iter().collect() }
    }

    /// `number` gives the move to write on a square.
    pub(super) fn scene(&self, number: impl Fn(usize) -> Option<usize>) -> Scene {
        let area = self.width * self.height;
        let piece = |(square, mark): (usize, Option<Mark>)| {
            let label = number(square).map(|number| number.to_string());
            let Mark { is_dark, size } = mark.or(label.as_ref().map(|_| Mark::light(0.0)))?;
            let (x, y) = (square % self.width, square % area / self.width);
            let tone = if is_dark { Tone::Dark } else { Tone::Light };
            Some(
                Piece::new(x as f64, y as f64, Shape::Disc(size), tone)
                    .labelled(label.unwrap_or_default()),
            )
        };
        Scene::new(self.squares.chunks(area).zip((0..).step_by(area)).map(|(squares, first)| {
            Board::new("", (first..).zip(squares.iter().copied()).filter_map(piece))
                .with_grid(self.width, self.height)
        }))
    }
}

/// A piece on a square.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub(crate) is_dark: bool,
    /// Its width, as a share of the square's.
    pub(crate) size: f64,
}

impl Mark {
    /// A piece of black's, or X's. `size` is its width, as a share of the square's.
    pub const fn dark(size: f64) -> Self {
        Self { is_dark: true, size }
    }

    /// A piece of white's, or O's. `size` is its width, as a share of the square's.
    pub const fn light(size: f64) -> Self {
        Self { is_dark: false, size }
    }
}

/// Such as `c2`, with rows counted from the top.
pub fn square_name(square: usize, width: usize) -> String {
    format!("{}{}", Board::column_name(square % width), square / width + 1)
}
