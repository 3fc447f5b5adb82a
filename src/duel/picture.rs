//! Draws a game's last position, with the moves numbered.

use super::diagram::{Diagram, Mark, column_name};
use crate::canvas::{Anchor, Canvas, Colour, Label, Paint, Point, text};

const SQUARE: f64 = 26.0;
const MARGIN: f64 = 14.0;
const MIN_WIDTH: f64 = 180.0;
/// From the middle of a square to the name of its row or column.
const TO_HEADING: f64 = SQUARE / 2.0 + 5.0;
const FONT: f64 = 8.0;
const SMALL_FONT: f64 = FONT - 1.0;
const FELT: Colour = Colour(0xDDEBDD);
const BOARDS_IN_A_ROW: usize = 3;
/// The key spells out at most this many lines of moves.
const MAX_KEY_LINES: usize = 12;

/// `number` gives the last move that ended on a square. The `key` goes under the boards.
pub fn draw(diagram: &Diagram, number: impl Fn(usize) -> Option<usize>, key: &str) -> Canvas {
    let Diagram { width, height, ref squares } = *diagram;
    let boards = squares.len().div_ceil(width * height).max(1);
    let board_width = SQUARE * width as f64 + MARGIN;
    let board_height = SQUARE * height as f64 + MARGIN;
    let mut canvas = Canvas::new(
        (board_width * boards.min(BOARDS_IN_A_ROW) as f64 + MARGIN).max(MIN_WIDTH),
        MARGIN + board_height * boards.div_ceil(BOARDS_IN_A_ROW) as f64,
    );
    for (square, &mark) in squares.iter().enumerate() {
        let board = square / (width * height);
        let (row, column) = (square / width % height, square % width);
        let left = MARGIN + board_width * (board % BOARDS_IN_A_ROW) as f64;
        let top = MARGIN + board_height * (board / BOARDS_IN_A_ROW) as f64;
        let middle = (left + SQUARE * (column as f64 + 0.5), top + SQUARE * (row as f64 + 0.5));
        draw_square(&mut canvas, middle, row, column);
        draw_contents(&mut canvas, middle, mark, number(square));
    }
    for line in text::wrap(key, SMALL_FONT, canvas.width - 2.0 * MARGIN, MAX_KEY_LINES) {
        canvas.label(Label::new(line, (MARGIN, canvas.height), SMALL_FONT, Anchor::Start));
        canvas.height += FONT + 1.0;
    }
    canvas
}

/// With the name of any row or column that it begins.
fn draw_square(canvas: &mut Canvas, (x, y): Point, row: usize, column: usize) {
    let half = SQUARE / 2.0;
    let paint = Paint::fill(FELT).edged(Colour::GREY, 0.5);
    canvas.rectangle((x - half, y - half), (x + half, y + half), paint);
    let heading = |name: String, at: Point| {
        Label::new(name, at, SMALL_FONT, Anchor::Middle).coloured(Colour::GREY)
    };
    if row == 0 {
        canvas.label(heading(column_name(column), (x, y - TO_HEADING)));
    }
    if column == 0 {
        canvas.label(heading((row + 1).to_string(), (x - TO_HEADING, y)));
    }
}

fn draw_contents(canvas: &mut Canvas, middle: Point, mark: Option<Mark>, number: Option<usize>) {
    let colour = if mark.is_some_and(|mark| mark.is_dark) { Colour::INK } else { Colour::WHITE };
    if let Some(mark) = mark {
        let paint = Paint::fill(colour).edged(Colour::INK, 0.6);
        canvas.circle(middle, SQUARE / 2.0 * mark.size, paint);
    }
    if let Some(number) = number {
        let label = Label::new(number.to_string(), middle, FONT, Anchor::Middle);
        canvas.label(label.coloured(colour.contrast()));
    }
}
