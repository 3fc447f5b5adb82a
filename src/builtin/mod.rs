//! The games that come with playlab. A new one is a folder here and a line in [`catalog`].

mod constants;
mod gobblet;
pub mod memory;
mod nim;
mod othello;
pub mod shanghai;
#[cfg(test)]
mod tests;
mod tictactoe;
mod werewolf;

use crate::game::Catalog;

/// Every built-in game.
pub fn catalog() -> Catalog {
    Catalog::default()
        .with(shanghai::Shanghai)
        .with(werewolf::Werewolf)
        .with(memory::Memory)
        .with(memory::MemoryCourse)
        .with(memory::MemoryInference)
        .with(tictactoe::TicTacToe)
        .with(nim::Nim)
        .with(gobblet::Gobblet)
        .with(othello::Othello)
}
