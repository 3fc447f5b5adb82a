//! Shows a game's scenes: as a picture, in a web page, and as text for a terminal.

mod drawing;
mod listing;
mod markup;
mod terminal;

pub use self::drawing::{draw, picture};
pub use self::markup::markup;
pub use self::terminal::spell;
use crate::game::{Board, Picture};

pub fn in_text(picture: &Picture) -> Vec<String> {
    match picture {
        Picture::Scene(scene) => spell(scene),
        Picture::Spread(spread) => listing::list(spread),
        Picture::Lacking => Vec::new(),
    }
}

/// The corner of a board's top left square, and its columns and rows.
fn extent(board: &Board) -> ((f64, f64), (f64, f64)) {
    if let Some((columns, rows)) = board.grid {
        return ((0.0, 0.0), (columns as f64, rows as f64));
    }
    let range = |places: &mut dyn Iterator<Item = f64>| {
        let (least, most) =
            places.fold((f64::MAX, f64::MIN), |(least, most), at| (least.min(at), most.max(at)));
        if least <= most { (least, most - least + 1.0) } else { (0.0, 0.0) }
    };
    let places =
        || board.pieces.iter().map(|piece| (piece.x, piece.y)).chain(board.corners.iter().copied());
    let (left, columns) = range(&mut places().map(|(x, _)| x));
    let (top, rows) = range(&mut places().map(|(_, y)| y));
    ((left, top), (columns, rows))
}
