//! A person at the table. A game tells them only what their seat may know.

use super::{Scene, Stop};
use crate::input::Problem;

pub trait Guest {
    fn tell(&mut self, line: &str);

    /// How things stand, at the end of a game.
    fn show(&mut self, scene: &Scene);

    /// The place of the option that they take. [`Stop::Cancelled`] means that they have left.
    fn ask(&mut self, question: Question<'_>) -> Result<usize, Stop>;
}

pub struct Question<'a> {
    pub scene: Option<Scene>,
    /// What else they are shown for this choice.
    pub seen: Vec<String>,
    pub options: Vec<String>,
    /// What a good player would take, who knows no more than they do. It changes nothing in the game.
    pub hint: &'a mut dyn FnMut() -> Option<usize>,
}

/// Refuses a seat, counted from 0, that a table of so many lacks.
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
