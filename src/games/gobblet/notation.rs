//! A starting position, as text.

use super::position::{MOVER, OPPONENT, Position};
use crate::input::Problem;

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
