//! `playlab play`

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::PathBuf;

use super::coach::{coached_cell, practice};
use crate::experiment::{Cell, Experiment, Overrides};
use crate::game::{Catalog, Method, Stop};
use crate::input::Problem;
use crate::random::Trial;
use crate::run::as_error;
use crate::terminal::inputs::{Changes, Outside, PlayersOut, whole};
use crate::terminal::output::print;
use crate::terminal::person::Person;
use crate::terminal::{train_first, tune_first};

/// A fresh seed is below this, so that it is easy to note.
const FRESH_SEEDS: u64 = 1_000_000;

/// Take a seat in a game, against the players that the file names
#[derive(clap::Args)]
pub struct Play {
    /// An experiment file, a script, or the name of a built-in game
    file: PathBuf,
    /// Your seat, counted from 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u8).range(1..))]
    seat: u8,
    /// The cell, as `playlab check` numbers them [default: the first that is simulated]
    #[arg(long, value_name = "C", value_parser = whole)]
    cell: Option<u64>,
    /// The seed [default: a fresh one]
    #[arg(long, value_name = "S", value_parser = whole)]
    seed: Option<u64>,
    /// The trial whose deal is played
    #[arg(long, value_name = "T", default_value = "0", value_parser = whole)]
    trial: u64,
    /// First train a player for a script, to give the hints and, for a script by itself, to play
    #[arg(long, value_name = "PRACTICE", num_args = 0..=1, require_equals = true, default_missing_value = "1", value_parser = practice)]
    train: Option<f64>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    out: PlayersOut,
}

impl Play {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        let mut experiment =
            self.changes.load_with(Outside::Played, |overrides| self.load(catalog, overrides))?;
        let is_simulated = |cell: &Cell| cell.method == Method::Simulate;
        let number =
            self.cell.unwrap_or(experiment.cells.iter().position(is_simulated).unwrap_or(0) as u64);
        let out = &self.out.folder;
        tune_first(&mut experiment, number, Some(out))?;
        let cell = experiment.cell(number)?;
        let sampler = cell.sampler().filter(|_| is_simulated(cell)).ok_or_else(|| {
            let problem = cell.place.problem(format!(
                "cell {number} has no players, since its method is `{}`",
                cell.method.name()
            ));
            problem.help("add \"simulate\" to `method`, or choose another `--cell`")
        })?;
        let coached = coached_cell(&experiment, cell, out, self.train)?;
        train_first(&experiment, coached.as_ref().unwrap_or(cell), out)?;
        let sampler = coached.as_ref().and_then(Cell::sampler).unwrap_or(sampler);
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % FRESH_SEEDS);
        let welcome = format!(
            "You are player {}. The seed is {seed}, so `--seed {seed}` plays this game again.",
            self.seat
        );
        let mut person = Person::new(io::stdin().lock(), welcome);
        loop {
            match sampler.extras().host(
                Trial { seed, number: self.trial },
                usize::from(self.seat) - 1,
                &mut person,
            ) {
                Err(Stop::Cancelled) if person.starts_again() => {}
                Err(Stop::Cancelled) => return print("You have left the game."),
                done => return done.map_err(as_error),
            }
        }
    }

    fn load(&self, catalog: &Catalog, overrides: &Overrides) -> Result<Experiment, Problem> {
        let built_in =
            catalog.find(&self.file.to_string_lossy()).ok().filter(|_| !self.file.is_file());
        match built_in {
            Some(game) => {
                Experiment::of_game(&self.file, &game.definition.at_table, catalog, overrides)
            }
            None => Experiment::load_as(&self.file, catalog, overrides, |game| &game.at_table),
        }
    }
}
