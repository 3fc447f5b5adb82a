//! A game of Shanghai in words and as a picture.

use itertools::Itertools;

use super::board::{Board, Slot};
use super::kinds::Kind;
use super::layout::{Layout, Position};
use super::table::Pair;
use crate::canvas::{Anchor, Canvas, Colour, Label, Paint, text};
use crate::game::Replay;

/// Half a tile's width and height, in points.
const HALF: (f64, f64) = (9.5, 11.5);
const MARGIN: f64 = 8.0;
const FONT: f64 = 8.0;
const LINE: f64 = 11.0;

/// `kinds` are by slot: those of the tiles as they were taken, or as they are left. `reshuffles`
/// has the number of pairs taken before each.
pub fn replay(board: &Board, kinds: &[Kind], moves: &[Pair], reshuffles: &[usize]) -> Replay {
    let tell = |(number, &[a, b]): (usize, &Pair)| {
        format!(
            "{number:>3}. kind {:>2}: {} and {}",
            kinds[usize::from(a)] + 1,
            board.position(a),
            board.position(b)
        )
    };
    let left = board.tiles() - 2 * moves.len();
    let end =
        if left == 0 { "cleared".to_owned() } else { format!("stuck with {left} tiles left") };
    let mut lines: Vec<String> = (1..).zip(moves).map(tell).chain([end]).collect();
    reshuffles
        .iter()
        .rev()
        .for_each(|&taken| lines.insert(taken, "stuck, so the tiles are shuffled".to_owned()));

    let face = |slot: Slot| {
        let kind = (kinds[usize::from(slot)] + 1).to_string();
        match moves.iter().position(|pair| pair.contains(&slot)) {
            Some(index) => (
                Colour::WHITE
                    .towards(Colour::series(0), 0.55 * index as f64 / (board.tiles() / 2) as f64),
                (index + 1).to_string(),
                kind,
            ),
            None => (Colour::series(4), String::new(), kind),
        }
    };
    let key = "Large numbers are moves, and small ones are kinds. Orange tiles were never taken.";
    Replay::new(lines).pictured(Some(draw(&board.layout, key, face)))
}

/// The layers side by side, so that every tile shows. `face` gives a slot's colour, and its large
/// and small text.
pub fn draw(layout: &Layout, key: &str, face: impl Fn(Slot) -> (Colour, String, String)) -> Canvas {
    let slots = (0..).zip(layout.positions().iter().copied()).collect_vec();
    let layers = slots.chunk_by(|a, b| a.1.layer == b.1.layer).map(Layer::new).collect_vec();
    let room = layers.iter().map(|layer| layer.size.0).fold(270.0, f64::max);
    let mut canvas = Canvas::new(room + 2.0 * MARGIN, 0.0);
    let (mut left, mut top, mut bottom) = (0.0, MARGIN, MARGIN);
    for layer in layers {
        if left + layer.size.0 > room {
            (left, top) = (0.0, bottom);
        }
        canvas.label(Label::new(
            format!("layer {}", layer.slots[0].1.layer),
            (MARGIN + left, top + LINE / 2.0),
            FONT,
            Anchor::Start,
        ));
        for &(slot, position) in layer.slots {
            let x = MARGIN + left + HALF.0 * f64::from(position.x - layer.corner.0);
            let y = top + LINE + HALF.1 * f64::from(position.y - layer.corner.1);
            let (colour, large, small) = face(slot);
            canvas.rectangle(
                (x, y),
                (x + 2.0 * HALF.0, y + 2.0 * HALF.1),
                Paint::fill(colour).edged(Colour::GREY, 0.5),
            );
            canvas.label(Label::new(
                large,
                (x + HALF.0, y + 0.75 * HALF.1),
                FONT + 1.0,
                Anchor::Middle,
            ));
            canvas.label(Label::new(
                small,
                (x + HALF.0, y + 1.58 * HALF.1),
                FONT - 2.0,
                Anchor::Middle,
            ));
        }
        left += layer.size.0 + MARGIN;
        bottom = f64::max(bottom, top + LINE + layer.size.1 + MARGIN);
    }
    for line in text::wrap(key, FONT, room, 3) {
        canvas.label(Label::new(line, (MARGIN, bottom + LINE / 2.0), FONT, Anchor::Start));
        bottom += LINE;
    }
    canvas.height = bottom + MARGIN;
    canvas
}

struct Layer<'a> {
    slots: &'a [(Slot, Position)],
    /// The least x and y.
    corner: (i32, i32),
    /// In points, with room for the title.
    size: (f64, f64),
}

impl<'a> Layer<'a> {
    fn new(slots: &'a [(Slot, Position)]) -> Self {
        let range = |get: fn(&Position) -> i32| {
            slots
                .iter()
                .map(|(_, position)| get(position))
                .minmax()
                .into_option()
                .unwrap_or_default()
        };
        let (x, y) = (range(|position| position.x), range(|position| position.y));
        Self {
            slots,
            corner: (x.0, y.0),
            size: (HALF.0 * f64::from(x.1 - x.0 + 2).max(4.0), HALF.1 * f64::from(y.1 - y.0 + 2)),
        }
    }
}
