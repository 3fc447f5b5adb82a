//! The games that come with playlab. A new one is a folder here and a line in [`catalog`].

mod constants;
mod gobblet;
mod memory;
mod nim;
mod othello;
mod shanghai;
#[cfg(test)]
mod tests;
mod tictactoe;
mod werewolf;

use crate::game::Catalog;
use crate::script;

/// Every built-in game, and the loader of scripts.
pub fn catalog() -> Catalog {
    let add = |catalog: Catalog, extension| catalog.with_loader(extension, script::load);
    script::EXTENSIONS
        .into_iter()
        .fold(Catalog::default(), add)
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

/// The commands that belong to one game.
#[cfg(feature = "cli")]
#[derive(clap::Subcommand)]
pub enum Command {
    Layout(shanghai::commands::LayoutCommand),
    Deals(shanghai::commands::Deals),
    Train(shanghai::commands::Train),
    Infer(memory::command::Infer),
}

#[cfg(feature = "cli")]
impl Command {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        match self {
            Self::Layout(command) => command.run(),
            Self::Deals(command) => command.run(catalog),
            Self::Train(command) => command.run(),
            Self::Infer(command) => command.run(),
        }
    }
}
