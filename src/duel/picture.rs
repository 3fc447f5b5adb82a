//! A game told move by move, and its last position with the moves numbered.

use itertools::Itertools;

use super::{Rules, Value};
use crate::canvas::{Anchor, Canvas, Colour, Label, Paint, text};
use crate::game::Replay;

const SQUARE: f64 = 26.0;
const MARGIN: f64 = 14.0;
const FONT: f64 = 8.0;
const BOARDS_IN_A_ROW: usize = 3;
/// The key spells out at most this many lines of moves.
const MAX_KEY_LINES: usize = 12;

/// One or more boards of squares.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// The columns of each board.
    pub width: usize,
    /// The rows of each board.
    pub height: usize,
    /// Board by board, and along the rows from the top.
    pub squares: Vec<Option<Mark>>,
}

/// A piece on a square.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// Whether it is black's, or X's.
    pub is_dark: bool,
    /// Its width, as a share of the square's.
    pub size: f64,
}

/// `seats` name the player who moves first, and the other.
pub fn replay<R: Rules>(
    rules: &R,
    moves: &[R::Move],
    seats: [&str; 2],
    end: Option<String>,
) -> Replay {
    let (mut position, mut names) = (rules.start(), Vec::new());
    for &turn in moves {
        names.push(rules.name(&position, turn));
        position = rules.play(&position, turn);
    }
    let end = end.unwrap_or_else(|| {
        match rules.outcome(&position).map(|value| value.after(moves.len())) {
            Some(Value::Win) => format!("{} wins", seats[0]),
            Some(Value::Loss) => format!("{} wins", seats[1]),
            Some(Value::Draw) => "a draw".to_owned(),
            None => "and so on".to_owned(),
        }
    });
    let picture = rules.diagram(&position, moves.len()).map(|diagram| {
        let numbers = |square: usize| {
            moves
                .iter()
                .rposition(|&turn| rules.square(turn) == Some(square))
                .map(|index| index + 1)
        };
        draw(
            &diagram,
            numbers,
            &format!(
                "{}; {end}",
                (1..)
                    .zip(&names)
                    .map(|(number, name): (u32, _)| format!("{number}.\u{a0}{name}"))
                    .join(" ")
            ),
        )
    });
    let lines = names
        .iter()
        .enumerate()
        .map(|(ply, name)| format!("{:>3}. {}: {name}", ply + 1, seats[ply % 2]));
    Replay::new(lines.chain([end]).collect()).pictured(picture)
}

/// `number` gives the last move that ended on a square.
fn draw(diagram: &Diagram, number: impl Fn(usize) -> Option<usize>, key: &str) -> Canvas {
    let (width, height) = (diagram.width.max(1), diagram.height.max(1));
    let boards = diagram.squares.len().div_ceil(width * height).max(1);
    let pitch = (SQUARE * width as f64 + MARGIN, SQUARE * height as f64 + MARGIN);
    let mut canvas =
        Canvas::new((pitch.0 * boards.min(BOARDS_IN_A_ROW) as f64 + MARGIN).max(180.0), 0.0);
    for (square, mark) in diagram.squares.iter().enumerate() {
        let (board, row, column) =
            (square / (width * height), square / width % height, square % width);
        let x =
            MARGIN + pitch.0 * (board % BOARDS_IN_A_ROW) as f64 + SQUARE * (column as f64 + 0.5);
        let y = MARGIN + pitch.1 * (board / BOARDS_IN_A_ROW) as f64 + SQUARE * (row as f64 + 0.5);
        let (half, beside) = (SQUARE / 2.0, SQUARE / 2.0 + 5.0);
        canvas.rectangle(
            (x - half, y - half),
            (x + half, y + half),
            Paint::fill(Colour(0xDDEBDD)).edged(Colour::GREY, 0.5),
        );
        if row == 0 {
            canvas.label(
                Label::new(column_name(column), (x, y - beside), FONT - 1.0, Anchor::Middle)
                    .coloured(Colour::GREY),
            );
        }
        if column == 0 {
            canvas.label(
                Label::new((row + 1).to_string(), (x - beside, y), FONT - 1.0, Anchor::Middle)
                    .coloured(Colour::GREY),
            );
        }
        let colour =
            if mark.is_some_and(|mark| mark.is_dark) { Colour::INK } else { Colour::WHITE };
        if let Some(mark) = mark {
            canvas.circle((x, y), half * mark.size, Paint::fill(colour).edged(Colour::INK, 0.6));
        }
        if let Some(number) = number(square) {
            canvas.label(
                Label::new(number.to_string(), (x, y), FONT, Anchor::Middle)
                    .coloured(colour.contrast()),
            );
        }
    }
    canvas.height = MARGIN + pitch.1 * boards.div_ceil(BOARDS_IN_A_ROW) as f64;
    for line in text::wrap(key, FONT - 1.0, canvas.width - 2.0 * MARGIN, MAX_KEY_LINES) {
        canvas.label(Label::new(line, (MARGIN, canvas.height), FONT - 1.0, Anchor::Start));
        canvas.height += FONT + 1.0;
    }
    canvas
}

/// `a` to `z`, then `aa` and on.
fn column_name(column: usize) -> String {
    let letter = char::from(b'a' + (column % 26) as u8);
    (column / 26).checked_sub(1).map_or(String::new(), column_name) + &letter.to_string()
}

/// Such as `c2`, with rows counted from the top.
pub(crate) fn square_name(square: usize, width: usize) -> String {
    format!("{}{}", column_name(square % width), square / width + 1)
}
