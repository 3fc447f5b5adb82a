//! A person who plays in one seat. A game tells them only what that seat may know.

use super::{Picture, Stop};
use crate::input::Problem;

pub trait Guest {
    fn tell(&mut self, line: &str);

    /// Shows the final position.
    fn show(&mut self, table: &Picture);

    /// The index of the option that the person takes. [`Stop::Cancelled`] means that they have
    /// left.
    fn ask(&mut self, question: Question<'_>) -> Result<usize, Stop>;
}

pub struct Question<'a> {
    pub table: Option<Picture>,
    pub options: Vec<String>,
    /// Suggests an option, using only what the person knows. Asking does not change the game.
    pub hint: &'a mut dyn FnMut() -> Option<usize>,
}

/// Fails if a game of this many players has no such seat, counted from 0.
pub fn check_seat(seat: usize, players: usize) -> Result<(), Problem> {
    if seat < players {
        return Ok(());
    }
    let cure = if players == 1 {
        "leave out `--seat`".to_owned()
    } else {
        format!("give `--seat` a number from 1 to {players}")
    };
    Err(Problem::new(format!("this game has no seat {}", seat + 1)).help(cure))
}
