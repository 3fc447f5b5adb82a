//! Where the pieces are: in one word, and as text.

use crate::input::Problem;

/// A set of the nine squares.
pub type Squares = u32;

/// The two sides.
pub const MOVER: usize = 0;
pub const OPPONENT: usize = 1;

pub const ALL: Squares = 0o777;
/// One side's three sets of squares.
const SIDE_BITS: u32 = 27;
/// The first square of each of the six sets.
const EACH_SET: u64 = 0o001_001_001_001_001_001;

/// Nine bits for each size of the side to move, from the smallest up; then the same for the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position(u64);

impl Position {
    pub const EMPTY: Self = Self(0);
    /// Stands for every game that was lost by the lifting of a piece.
    pub const FORFEITED: Self = Self(1 << 63);

    #[inline]
    pub fn pieces(self, side: usize, size: usize) -> Squares {
        (self.0 >> (SIDE_BITS as usize * side + 9 * size)) as Squares & ALL
    }

    /// The squares with a piece of this size or larger.
    #[inline]
    pub fn at_least(self, size: usize) -> Squares {
        let both = (self.0 | self.0 >> SIDE_BITS) as Squares & ((1 << SIDE_BITS) - 1);
        let larger = both >> (9 * size);
        (larger | larger >> 9 | larger >> 18) & ALL
    }

    /// The squares where a side's piece is on top.
    #[inline]
    pub fn tops(self, side: usize) -> Squares {
        self.pieces(side, 2)
            | self.pieces(side, 1) & !self.at_least(2)
            | self.pieces(side, 0) & !self.at_least(1)
    }

    /// With one more piece, for setting up.
    pub fn with(self, side: usize, size: usize, square: usize) -> Self {
        Self(self.0 | 1 << (SIDE_BITS as usize * side + 9 * size + square))
    }

    /// Puts down or lifts the mover's pieces of one size.
    #[inline]
    pub fn toggled(self, size: usize, squares: Squares) -> Self {
        Self(self.0 ^ u64::from(squares) << (9 * size))
    }

    /// The same position, as the other side sees it.
    #[inline]
    pub fn turned(self) -> Self {
        Self(self.0 >> SIDE_BITS | (self.0 & ((1 << SIDE_BITS) - 1)) << SIDE_BITS)
    }

    /// The least of the position's eight rotations and reflections.
    #[inline]
    pub fn canonical(self) -> Self {
        // Exchanges these squares of every set with those that are `distance` above them.
        let swap = |word: u64, squares: u64, distance: u32| {
            let differing = (word ^ word >> distance) & (squares * EACH_SET);
            word ^ differing ^ differing << distance
        };
        let least_flip = |word: u64| {
            let mirrored = swap(word, 0o111, 2);
            word.min(mirrored).min(swap(word, 0o007, 6)).min(swap(mirrored, 0o007, 6))
        };
        let transposed = swap(swap(self.0, 0o042, 2), 0o004, 4);
        Self(least_flip(self.0).min(least_flip(transposed)))
    }
}

const FORM: &str = "write nine squares and the side to move, as in `-,X1O3,-/-,X2,-/-,-,- O`, \
    where 1 is the smallest size";
const SUPPLY: &str = "each side has two of each size, and a square holds one of each size";

#[derive(Clone, Copy, Debug)]
pub struct Start {
    pub position: Position,
    pub x_moves: bool,
}

impl Start {
    pub const EMPTY: Self = Self { position: Position::EMPTY, x_moves: true };
}

pub fn read(text: &str, sizes: usize) -> Result<Start, Problem> {
    let refuse = |fault: String| Err(Problem::new(format!("`position` {fault}")).help(FORM));
    let text = text.to_ascii_uppercase();
    let words: Vec<&str> = text.split([',', '/', ' ']).filter(|word| !word.is_empty()).collect();
    let [squares @ .., mover @ ("X" | "O")] = &words[..] else {
        return refuse("does not end with the side to move".to_owned());
    };
    if squares.len() != 9 {
        return refuse(format!("has {} squares", squares.len()));
    }
    let mut position = Position::EMPTY;
    for (square, stack) in squares.iter().enumerate().filter(|(_, stack)| **stack != "-") {
        for piece in stack.as_bytes().chunks(2) {
            let &[owner @ (b'X' | b'O'), digit @ b'1'..=b'3'] = piece else {
                return refuse(format!("cannot hold `{stack}`"));
            };
            let side = if mover.as_bytes() == [owner] { MOVER } else { OPPONENT };
            let size = usize::from(digit - b'1');
            let is_in_hand = size < sizes && position.pieces(side, size).count_ones() < 2;
            let taken = position.pieces(MOVER, size) | position.pieces(OPPONENT, size);
            if !is_in_hand || taken >> square & 1 == 1 {
                return refuse(format!("has a piece too many in `{stack}`: {SUPPLY}"));
            }
            position = position.with(side, size, square);
        }
    }
    Ok(Start { position, x_moves: *mover == "X" })
}
