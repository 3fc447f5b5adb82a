//! A sequence of symbols, and how it is shown.

use crate::game::{Board, Parameter, Scene, Tone};

/// A tone or a colour, numbered from 0.
pub type Symbol = u16;

pub const LENGTH: Parameter<usize> =
    Parameter::whole("length", 1..=1_000_000, Some(8), "symbols in a sequence");

/// A sequence as text, with its symbols numbered from 1.
pub fn spell(sequence: &[Symbol]) -> String {
    sequence.iter().map(|symbol| (symbol + 1).to_string()).collect::<Vec<_>>().join(" ")
}

/// The end of a sequence as a row of tiles, with the last in this tone.
pub fn scene(sequence: &[Symbol], last: Tone) -> Option<Scene> {
    const MAX_SHOWN: usize = 15;
    let shown = &sequence[sequence.len().saturating_sub(MAX_SHOWN)..];
    let tile = |(place, symbol): (usize, &Symbol)| {
        ((symbol + 1).to_string(), if place == shown.len() { last } else { Tone::Light })
    };
    let title =
        if shown.len() < sequence.len() { format!("the last {MAX_SHOWN}") } else { String::new() };
    Some(Scene::new([Board::row(title, (1..).zip(shown).map(tile))]))
}
