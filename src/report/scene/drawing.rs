//! A scene as a picture.

use super::extent;
use crate::canvas::text::SANS;
use crate::canvas::{Anchor, Canvas, Colour, Label, Paint, Point};
use crate::game::{Board, Piece, Replay, Scene, Shape, Tone};

/// The side, in points, of a grid's square, and of a tile on a board with no grid.
const SQUARE: Point = (26.0, 26.0);
const TILE: Point = (19.0, 23.0);
const MARGIN: f64 = 8.0;
/// The room for a title, or for the names of columns and rows.
const LINE: f64 = 11.0;
const FONT: f64 = 8.0;
const SMALL_FONT: f64 = 7.0;
/// How far up and to the left a tile is drawn for each tile beneath it, up to a few.
const RISE: f64 = 1.5;
const MAX_RISES: u8 = 5;
const FELT: Colour = Colour(0xDDEBDD);
/// Boards stand side by side up to this width, or the widest board's if that is more.
const ROW_WIDTH: f64 = 285.0;
const MIN_WIDTH: f64 = 170.0;
const MAX_CAPTION_LINES: usize = 12;
/// Of a game with no overview, at most this many steps are shown.
const MAX_STEPS: usize = 60;

/// A whole game: its overview, or else its steps set as text.
pub fn picture(replay: &Replay) -> Canvas {
    if let Some(overview) = &replay.overview {
        return draw(overview);
    }
    let more = (replay.steps.len() > MAX_STEPS).then(|| "…".to_owned());
    let steps = replay.steps.iter().take(MAX_STEPS);
    let mut canvas = Canvas::new(ROW_WIDTH + 2.0 * MARGIN, MARGIN);
    write_below(
        &mut canvas,
        steps.flat_map(|step| SANS.wrap(&step.text, SMALL_FONT, ROW_WIDTH, 4)).chain(more),
    );
    canvas
}

pub fn draw(scene: &Scene) -> Canvas {
    let mut canvas = boards(scene);
    canvas.width = canvas.width.max(MIN_WIDTH);
    let caption =
        SANS.wrap(&scene.caption, SMALL_FONT, canvas.width - 2.0 * MARGIN, MAX_CAPTION_LINES);
    write_below(&mut canvas, caption);
    canvas
}

/// A scene without its caption.
pub fn boards(scene: &Scene) -> Canvas {
    let room = scene.boards.iter().map(|board| size(board).0).fold(ROW_WIDTH, f64::max);
    let mut canvas = Canvas::new(MARGIN, MARGIN);
    let (mut left, mut top) = (0.0, MARGIN);
    for board in &scene.boards {
        let (width, height) = size(board);
        if left + width > room {
            (left, top) = (0.0, canvas.height);
        }
        draw_board(&mut canvas, board, (MARGIN + left, top));
        left += width + MARGIN;
        canvas.width = canvas.width.max(left + MARGIN);
        canvas.height = canvas.height.max(top + height + MARGIN);
    }
    canvas
}

/// Lengthens the canvas to make room.
fn write_below(canvas: &mut Canvas, lines: impl IntoIterator<Item = String>) {
    for line in lines {
        canvas.label(Label::new(line, (MARGIN, canvas.height), SMALL_FONT, Anchor::Start));
        canvas.height += 1.3 * SMALL_FONT;
    }
}

/// The size of a board's squares, and the room left of and above them.
fn measures(board: &Board) -> (Point, Point) {
    let title = if board.title.is_empty() { 0.0 } else { LINE };
    if board.grid.is_some() { (SQUARE, (LINE, title + LINE)) } else { (TILE, (0.0, title)) }
}

fn size(board: &Board) -> Point {
    let ((square, inset), (_, (columns, rows))) = (measures(board), extent(board));
    ((inset.0 + columns * square.0).max(SANS.width(&board.title, FONT)), inset.1 + rows * square.1)
}

fn draw_board(canvas: &mut Canvas, board: &Board, (left, top): Point) {
    let ((square, inset), (corner, _)) = (measures(board), extent(board));
    let middle = |x: f64, y: f64| {
        (
            left + inset.0 + (x - corner.0 + 0.5) * square.0,
            top + inset.1 + (y - corner.1 + 0.5) * square.1,
        )
    };
    canvas.label(Label::new(&board.title, (left, top + LINE / 2.0), FONT, Anchor::Start));
    let (columns, rows) = board.grid.unwrap_or_default();
    let names =
        (0..columns).map(|column| (Board::column_name(column), middle(column as f64, -0.7)));
    for (name, at) in
        names.chain((0..rows).map(|row| ((row + 1).to_string(), middle(-0.7, row as f64))))
    {
        canvas.label(Label::new(name, at, SMALL_FONT, Anchor::Middle).coloured(Colour::GREY));
    }
    for (row, column) in itertools::iproduct!(0..rows, 0..columns) {
        fill_square(canvas, middle(column as f64, row as f64), square, FELT);
    }
    for piece in &board.pieces {
        draw_piece(canvas, piece, middle(piece.x, piece.y), square);
    }
    for &(x, y, height) in &board.outlines {
        let ((x, y), (half_width, half_height)) =
            (raised(middle(x, y), height), (square.0 / 2.0, square.1 / 2.0));
        canvas.rectangle(
            (x - half_width, y - half_height),
            (x + half_width, y + half_height),
            Paint::line(Colour::series(1), 1.6),
        );
    }
}

fn raised((x, y): Point, height: u8) -> Point {
    let rise = RISE * f64::from(height.min(MAX_RISES));
    (x - rise, y - rise)
}

fn fill_square(canvas: &mut Canvas, (x, y): Point, (width, height): Point, colour: Colour) {
    let paint = Paint::fill(colour).edged(Colour::GREY, 0.5);
    canvas.rectangle(
        (x - width / 2.0, y - height / 2.0),
        (x + width / 2.0, y + height / 2.0),
        paint,
    );
}

fn draw_piece(canvas: &mut Canvas, piece: &Piece, middle: Point, square: Point) {
    let (x, y) = raised(middle, piece.height);
    if piece.height > 0 {
        fill_square(canvas, (x + RISE, y + RISE), square, Colour::GREY);
    }
    let colour = match piece.tone {
        Tone::Light => Colour::WHITE,
        Tone::Dark => Colour::INK,
        Tone::Marked(share) => {
            Colour::WHITE.towards(Colour::series(0), 0.55 * share.clamp(0.0, 1.0))
        }
        Tone::Alert => Colour::series(4),
    };
    match piece.shape {
        Shape::Tile => fill_square(canvas, (x, y), square, colour),
        Shape::Disc(0.0) => {}
        Shape::Disc(size) => canvas.circle(
            (x, y),
            square.0 / 2.0 * size,
            Paint::fill(colour).edged(Colour::INK, 0.6),
        ),
    }
    let ink = if piece.shape == Shape::Disc(0.0) { Colour::INK } else { colour.contrast() };
    let rise = if piece.detail.is_empty() { 0.0 } else { 0.125 * square.1 };
    for (words, y, size) in
        [(&piece.label, y - rise, FONT + 0.5), (&piece.detail, y + 0.29 * square.1, FONT - 2.0)]
    {
        let size = size.min(0.9 * square.0 / SANS.width(words, 1.0));
        canvas.label(Label::new(words, (x, y), size, Anchor::Middle).coloured(ink));
    }
}
