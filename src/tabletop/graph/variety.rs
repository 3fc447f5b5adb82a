//! Finds the part of the state that makes a game too large.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::english::counted;
use crate::random::{Purpose, Trial};
use crate::tabletop::engine::{Engine, Halt, Luck, Snapshot};
use crate::tabletop::key::Key;

const MAX_SNAPSHOTS: usize = 5000;
const MAX_RANDOM_STATES: usize = 10_000;
const MAX_TURNS_PER_GAME: usize = 1000;

/// By the path of each field of the state, the values that it has been seen to take.
#[derive(Default)]
struct Variety(IndexMap<String, FxHashSet<Key>>);

/// A sentence on the field that takes the most values in these `snapshots` and in some random games.
pub fn most_varied_field(engine: &mut dyn Engine, snapshots: &[&Snapshot]) -> Option<String> {
    let mut variety = Variety::default();
    // A fault ends the survey early, and what it has found still holds.
    _ = variety.survey(engine, snapshots);
    let fields = || variety.0.iter().rev().map(|(path, values)| (path, values.len()));
    // A table is to blame only if no one field in it has most of its variety.
    let (_, most) = fields().max_by_key(|&(_, values)| values)?;
    let depth = |path: &str| path.matches(['.', '[']).count();
    let (path, values) = fields()
        .filter(|&(_, values)| 2 * values > most && values > 1)
        .max_by_key(|&(path, values)| (depth(path), values))?;
    let values = counted(values as u64, "value");
    Some(format!(
        "The most varied field of the state is {path}, with {values} or more. If it only keeps the score, use earn in its place."
    ))
}

impl Variety {
    fn survey(&mut self, engine: &mut dyn Engine, snapshots: &[&Snapshot]) -> Result<(), Halt> {
        for snapshot in snapshots.iter().step_by(snapshots.len().div_ceil(MAX_SNAPSHOTS).max(1)) {
            engine.restore(snapshot)?;
            self.note(engine)?;
        }
        let mut luck = Luck(Trial { seed: 0, number: 0 }.stream(Purpose::Chance));
        let mut turns_left = 0;
        for _ in 0..MAX_RANDOM_STATES {
            if turns_left == 0 || engine.turn(&mut luck)?.is_some() {
                engine.set_up(&mut luck)?;
                turns_left = MAX_TURNS_PER_GAME;
            }
            turns_left -= 1;
            self.note(engine)?;
        }
        Ok(())
    }

    fn note(&mut self, engine: &mut dyn Engine) -> Result<(), Halt> {
        for (path, look) in engine.fields()? {
            self.0.entry(path).or_default().insert(look);
        }
        Ok(())
    }
}
