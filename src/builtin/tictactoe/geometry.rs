//! The boards' geometry. Squares are numbered board by board, and along the rows from the top.

use itertools::iproduct;

use super::bits::Bits;

#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    pub width: usize,
    pub height: usize,
    pub line: usize,
    pub boards: usize,
    pub to_win: u8,
    pub gravity: bool,
    pub misere: bool,
}

impl Geometry {
    /// The squares of one board.
    pub fn area(&self) -> usize {
        self.width * self.height
    }

    pub fn squares(&self) -> usize {
        self.boards * self.area()
    }

    /// The squares of every board whose column and row pass a test.
    pub fn select<const N: usize>(&self, test: impl Fn(usize, usize) -> bool) -> Bits<N> {
        let passes = |&square: &usize| {
            let (x, y) = self.place(square);
            test(x, y)
        };
        (0..self.squares()).filter(passes).collect()
    }

    /// Each rotation or mirror image that keeps the rules, other than the identity, as the square that
    /// each square goes to.
    pub fn symmetries(&self) -> Vec<Vec<u16>> {
        let Self { width, height, gravity, .. } = *self;
        let mut symmetries = Vec::new();
        let either = [false, true];
        for (flip_x, flip_y, transpose) in iproduct!(either, either, either).skip(1) {
            if (gravity && (flip_y || transpose)) || (transpose && width != height) {
                continue;
            }
            let image = |square: usize| {
                let (x, y) = self.place(square);
                let x = if flip_x { width - 1 - x } else { x };
                let y = if flip_y { height - 1 - y } else { y };
                let (x, y) = if transpose { (y, x) } else { (x, y) };
                let corner = square - square % self.area();
                (corner + y * width + x) as u16
            };
            symmetries.push((0..self.squares()).map(image).collect());
        }
        symmetries
    }

    /// The column and row of a square on its board.
    fn place(&self, square: usize) -> (usize, usize) {
        (square % self.width, square / self.width % self.height)
    }
}
