//! A position as squares and pieces.

use std::iter::zip;
use std::slice;

use itertools::{Itertools, chain};

use crate::english::sentence;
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
    /// What is said of the side that moved first, and of the other, such as `black, with 12 discs`.
    sides: Option<[String; 2]>,
    /// Those sides' pieces that have yet to be placed.
    reserves: Option<[Vec<Mark>; 2]>,
    /// The squares that win the game.
    line: Vec<usize>,
}

impl Diagram {
    /// Boards of `width` columns and `height` rows. The `squares` go along the rows from the top,
    /// and board by board for as many as they fill.
    pub fn new(
        width: usize,
        height: usize,
        squares: impl IntoIterator<Item = Option<Mark>>,
    ) -> Self {
        let (width, height, (sides, reserves, line)) =
            (width.max(1), height.max(1), Default::default());
        Self { width, height, squares: squares.into_iter().collect(), sides, reserves, line }
    }

    /// `sides` are what to say of the dark side, and of the light.
    pub(crate) fn with_sides(self, mut sides: [String; 2], dark_starts: bool) -> Self {
        sides.rotate_left(usize::from(!dark_starts));
        Self { sides: Some(sides), ..self }
    }

    pub(crate) fn with_reserves(self, reserves: [Vec<Mark>; 2]) -> Self {
        Self { reserves: Some(reserves), ..self }
    }

    pub(crate) fn with_line(self, line: impl IntoIterator<Item = usize>) -> Self {
        Self { line: line.into_iter().collect(), ..self }
    }

    /// The position, with the square of the `last` move outlined, or else a winning line. `seats` names
    /// the side that moved first, and the other.
    pub(super) fn scene(&self, seats: [&str; 2], last: Option<usize>) -> Scene {
        let (outlined, key) = match (&self.line[..], &last) {
            ([], Some(square)) => (slice::from_ref(square), Some("The last move is outlined.")),
            ([], None) => (&[][..], None),
            (line, _) => (line, Some("The line is outlined.")),
        };
        // Each side has two rows, and the board keeps its size as they empty.
        let pieces = self.reserves.iter().flat_map(|reserves| zip(reserves, [0, 2])).flat_map(
            |(marks, top)| {
                (0u32..).zip(marks).map(move |(place, mark)| {
                    mark.piece((place / 2).into(), (top + place % 2).into())
                })
            },
        );
        let reserves = self
            .reserves
            .is_some()
            .then(|| Board::new("in hand", pieces).with_room([(0.0, 0.0), (2.0, 3.0)]));
        let sides = self.sides.iter().flat_map(|sides| zip(seats, sides));
        let sides = sides.map(|(seat, side)| sentence(&format!("{seat} is {side}")));
        Scene::new(self.boards(|_| None, outlined).chain(reserves))
            .captioned(chain(sides, key.map(str::to_owned)).join(" "))
    }

    /// `number` gives the move to write on a square.
    pub(super) fn numbered(&self, number: impl Fn(usize) -> Option<usize>) -> Scene {
        Scene::new(self.boards(number, &[]))
    }

    fn boards(
        &self,
        number: impl Fn(usize) -> Option<usize>,
        outlined: &[usize],
    ) -> impl Iterator<Item = Board> {
        let area = self.width * self.height;
        let place = move |square: usize| {
            ((square % self.width) as f64, (square % area / self.width) as f64)
        };
        self.squares.chunks(area).zip((0..).step_by(area)).map(move |(squares, first)| {
            let piece = |(square, mark): (usize, &Option<Mark>)| {
                let (label, (x, y)) = (number(square), place(square));
                let piece = mark.or(label.map(|_| Mark::light(0.0)))?.piece(x, y);
                Some(
                    label.into_iter().fold(piece, |piece, label| piece.labelled(label.to_string())),
                )
            };
            let board = Board::new("", (first..).zip(squares).filter_map(piece));
            let outlines = outlined.iter().filter(|square| (first..first + area).contains(square));
            let outlines = outlines.map(|&square| (place(square).0, place(square).1, 0)).collect();
            Board { outlines, ..board.with_grid(self.width, self.height) }
        })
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
    /// What is written on it, where sizes matter.
    pub(crate) letter: &'static str,
}

impl Mark {
    /// A piece of black's, or X's. `size` is its width, as a share of the square's.
    pub const fn dark(size: f64) -> Self {
        Self { is_dark: true, size, letter: "" }
    }

    /// A piece of white's, or O's. `size` is its width, as a share of the square's.
    pub const fn light(size: f64) -> Self {
        Self { is_dark: false, size, letter: "" }
    }

    pub(crate) const fn new(is_dark: bool, size: f64) -> Self {
        Self { is_dark, size, letter: "" }
    }

    fn piece(self, x: f64, y: f64) -> Piece {
        let tone = if self.is_dark { Tone::Dark } else { Tone::Light };
        Piece::new(x, y, Shape::Disc(self.size), tone).labelled(self.letter)
    }
}

/// Such as `c2`, with rows counted from the top.
pub fn square_name(square: usize, width: usize) -> String {
    format!("{}{}", Board::column_name(square % width), square / width + 1)
}
