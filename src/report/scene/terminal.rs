//! A scene as lines of text.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::extent;
use crate::game::{Board, Piece, Scene, Shape, Tone};

/// A wider board is left to pictures.
const MAX_COLUMNS: f64 = 100.0;

/// The boards, one under another.
pub fn spell(scene: &Scene) -> Vec<String> {
    let lines = scene.boards.iter().flat_map(spell_board).chain([scene.caption.clone()]);
    lines.filter(|line| !line.is_empty()).map(|line| line.replace(char::is_control, " ")).collect()
}

fn spell_board(board: &Board) -> Vec<String> {
    let ((left, top), (columns, _)) = extent(board);
    if columns > MAX_COLUMNS {
        return vec![board.title.clone(), "too wide to show as text".to_owned()];
    }
    // By row and column, in half squares. Column 0 names the rows of a grid.
    let mut words: BTreeMap<(i64, usize), String> = BTreeMap::new();
    let first = if board.grid.is_some() { 2 } else { 0 };
    let (columns, rows) = board.grid.unwrap_or_default();
    for (row, column) in itertools::iproduct!(0..rows, 0..columns) {
        let (y, x) = (2 * row as i64, first + 2 * column);
        words.extend([
            ((-1, x), Board::column_name(column)),
            ((y, 0), (row + 1).to_string()),
            ((y, x), ".".to_owned()),
        ]);
    }
    for piece in &board.pieces {
        let place = (
            (2.0 * (piece.y - top)).round() as i64,
            first + (2.0 * (piece.x - left)).round() as usize,
        );
        words.insert(place, word(piece));
    }
    let half = words.values().map(|word| word.chars().count()).max().unwrap_or(0) / 2 + 1;
    let by_row = words.into_iter().chunk_by(|&((y, _), _)| y);
    let rows = by_row.into_iter().map(|(_, row)| {
        row.fold(String::new(), |line, ((_, x), word)| {
            format!("{line:<width$}{word}", width = x * half)
        })
    });
    [board.title.clone()].into_iter().chain(rows).collect()
}

/// A disc is X or O by its side, and a tile is its text. `*` marks a piece, `!` is an alert,
/// and a raised digit its height.
fn word(piece: &Piece) -> String {
    let sign = match (piece.shape, piece.tone) {
        (Shape::Disc(0.0), _) => "",
        (_, Tone::Dark) => "X",
        (Shape::Disc(_), Tone::Light) => "O",
        (_, Tone::Marked(_)) => "*",
        (_, Tone::Alert) => "!",
        (Shape::Tile, Tone::Light) => "",
    };
    let text = [&piece.label, &piece.detail].into_iter().filter(|text| !text.is_empty()).join(":");
    let height =
        "¹²³⁴⁵⁶⁷⁸⁹⁺".chars().take(piece.height.into()).last().map(String::from).unwrap_or_default();
    if sign.is_empty() && text.is_empty() {
        format!("#{height}")
    } else {
        format!("{sign}{text}{height}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_is_named_and_tiles_keep_their_half_steps() {
        let discs = [(0.0, Tone::Dark), (1.0, Tone::Light)]
            .map(|(at, tone)| Piece::new(at, at, Shape::Disc(0.8), tone));
        let tiles = [(3.0, 0.0, Tone::Marked(1.0)), (3.5, 1.0, Tone::Light)]
            .map(|(x, y, tone)| Piece::tile(x, y, tone).labelled("7"));
        let scene = Scene::new([Board::new("", discs).with_grid(3, 2), Board::new("tiles", tiles)]);
        assert_eq!(spell(&scene), ["  a b c", "1 X . .", "2 . O .", "tiles", "*7", "  7"]);
    }
}
