//! A position as squares and pieces.

use crate::game::{Board, Piece, Scene, Shape, Tone};

/// A position as one or more boards of squares, for the picture of a replay.
///
/// ```
/// use playlab::duel::{Diagram, Mark};
///
/// let pins = |standing: u8| (0..3).map(move |pin| (standing >> pin & 1 == 1).then_some(Mark::light(0.6)));
/// let pin = Some(Mark::light(0.6));
/// assert_eq!(Diagram::new(3, 1, pins(0b101)), Diagram::new(3, 1, [pin, None, pin]));
/// ```
#[derive(Clone, Debug, PartialEq)]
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
///
/// ```
/// use playlab::duel::Mark;
///
/// // A position is as the player to move sees it, so the ply says whose pieces are dark.
/// let ours = |ply: usize| if ply % 2 == 0 { Mark::dark(0.8) } else { Mark::light(0.8) };
/// assert_eq!(ours(3), Mark::light(0.8));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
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
