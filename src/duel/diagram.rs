//! A position as squares and pieces, and the names of squares.

/// A position as one or more boards of squares, for the picture of a replay.
///
/// ```
/// use playlab::duel::{Diagram, Mark};
///
/// let row_of_three = Diagram::new(3, 1, [Some(Mark::dark(0.8)), None, Some(Mark::light(0.8))]);
/// ```
#[derive(Clone, Debug)]
pub struct Diagram {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) squares: Vec<Option<Mark>>,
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

/// `a` to `z`, then `aa` and on.
pub fn column_name(column: usize) -> String {
    let letter = char::from(b'a' + (column % 26) as u8);
    (column / 26).checked_sub(1).map_or(String::new(), column_name) + &letter.to_string()
}

/// Such as `c2`, with rows counted from the top.
pub fn square_name(square: usize, width: usize) -> String {
    format!("{}{}", column_name(square % width), square / width + 1)
}
