//! A game from outside the crate: Kayles, in which each move bowls down one pin or two neighbours.
//!
//! ```sh
//! cargo run --release --example kayles -- run examples/kayles.toml
//! ```

use std::process::ExitCode;

use playlab::Problem;
use playlab::duel::{self, Diagram, Mark, Rules, Value};
use playlab::game::{Definition, Game, Method, Nature, Parameter, Settings, Work};

const PINS: Parameter<u32> = Parameter::whole("pins", 1..=63, Some(10), "pins in the row");
const MISERE: Parameter<bool> =
    Parameter::flag("misere", false, "whoever bowls the last pin loses");

/// What experiment files see: a name and parameters.
struct Kayles;

impl Game for Kayles {
    fn definition(&self) -> Definition {
        let about = "Kayles: bowl down one pin or two neighbours, and the last pin wins.";
        duel::definition("kayles", about, [PINS.field(), MISERE.field()])
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let alley = Alley { pins: settings.get(&PINS), misere: settings.get(&MISERE) };
        duel::prepare(alley, method, settings)
    }

    fn nature(&self, _: &Settings<'_>) -> Option<Nature> {
        Some(Nature::DUEL)
    }
}

/// The rules for one cell. A position is the set of standing pins, and a move is those that fall.
struct Alley {
    pins: u32,
    misere: bool,
}

impl Rules for Alley {
    type Position = u64;
    type Move = u64;

    fn start(&self) -> u64 {
        (1 << self.pins) - 1
    }

    fn outcome(&self, &standing: &u64) -> Option<Value> {
        (standing == 0).then_some(if self.misere { Value::Win } else { Value::Loss })
    }

    fn moves(&self, &standing: &u64, moves: &mut Vec<u64>) {
        let shots = (0..self.pins).flat_map(|pin| [0b01 << pin, 0b11 << pin]);
        moves.extend(shots.filter(|&shot| standing & shot == shot));
    }

    fn play(&self, standing: &u64, shot: u64) -> u64 {
        standing & !shot
    }

    fn name(&self, _: &u64, shot: u64) -> String {
        let pin = shot.trailing_zeros() + 1;
        if shot.count_ones() == 1 { pin.to_string() } else { format!("{pin} and {}", pin + 1) }
    }

    // The rest is optional.

    /// Only the lengths of the groups matter, so they are lined up in order.
    fn canonical(&self, &standing: &u64) -> u64 {
        let mut groups = Vec::new();
        let mut rest = standing;
        while rest != 0 {
            rest >>= rest.trailing_zeros();
            groups.push(rest.trailing_ones());
            rest >>= rest.trailing_ones();
        }
        groups.sort_unstable();
        groups.into_iter().fold(0, |row, length| row << 1 << length | ((1 << length) - 1))
    }

    fn diagram(&self, &standing: &u64, _: usize) -> Option<Diagram> {
        let pin = |pin: u32| (standing >> pin & 1 == 1).then_some(Mark::light(0.6));
        Some(Diagram::new(self.pins as usize, 1, (0..self.pins).map(pin)))
    }

    fn square(&self, shot: u64) -> Option<usize> {
        Some(shot.trailing_zeros() as usize)
    }
}

fn main() -> ExitCode {
    playlab::cli::main(&playlab::catalog().with(Kayles))
}
