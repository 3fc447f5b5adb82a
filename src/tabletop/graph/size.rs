//! Estimates early on whether a game has far too many positions.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::exploration::Exploration;
use super::structure::Setback;
use super::walk::Walk;
use crate::game::Monitor;
use crate::random::{Purpose, Trial};
use crate::tabletop::engine::{Engine, Halt};
use crate::tabletop::key::Key;

const SAMPLED_PER_GAME: usize = 16;
const MAX_SAMPLED_TURNS: usize = 500_000;
const MAX_TURNS_PER_SAMPLED_GAME: usize = 1000;

/// Whether random games seldom meet. Among n positions, two that are drawn in any one way are
/// the same with a chance of at least 1/n, as in the birthday problem.
pub fn is_vast(
    engine: &mut dyn Engine,
    exploration: Exploration<'_>,
    monitor: Monitor<'_>,
) -> Result<bool, Setback> {
    let budget = exploration.budget as f64;
    let mut times_met = FxHashMap::<Key, usize>::default();
    let (mut sampled, mut meetings, mut turns) = (0, 0, 0);
    for number in 0.. {
        monitor.check()?;
        let game = random_game(engine, exploration, number)?;
        turns += game.len().max(1);
        // Games have most of their variety late.
        let late = &game[game.len() / 2..];
        for &key in late.iter().step_by(late.len().div_ceil(SAMPLED_PER_GAME).max(1)).unique() {
            let times = times_met.entry(key).or_default();
            (sampled, meetings, *times) = (sampled + 1, meetings + *times, *times + 1);
        }
        let least_expected = f64::from(sampled) * f64::from(sampled) / (2.0 * budget);
        if least_expected > 20.0 + 2.0 * meetings as f64 {
            return Ok(true);
        }
        if meetings > 200 || turns > MAX_SAMPLED_TURNS {
            break;
        }
    }
    Ok(false)
}

/// The position at the end of each turn.
fn random_game(
    engine: &mut dyn Engine,
    exploration: Exploration<'_>,
    number: u64,
) -> Result<Vec<Key>, Setback> {
    let luck = Some(Trial { seed: 0, number }.stream(Purpose::Chance));
    let mut walk = Walk { luck, ..Walk::new(exploration) };
    let mut positions = Vec::new();
    let mut play = || {
        engine.set_up(&mut walk)?;
        while positions.len() < MAX_TURNS_PER_SAMPLED_GAME {
            let state = exploration.start_turn(&mut walk.cursor.recall, engine.key()?);
            (walk.events, walk.cursor.chance) = (0, 1.0);
            walk.forks.clear();
            walk.by_key.clear();
            walk.branches.clear();
            let is_over = engine.turn(&mut walk)?.is_some();
            let taken =
                walk.forks.iter().map(|fork| Key::number(walk.branches[fork.taken].outcome as f64));
            positions.push(taken.fold(state, Key::then));
            if is_over {
                break;
            }
        }
        Ok(())
    };
    match play() {
        Ok(()) | Err(Halt::Enough) => walk.setback.map_or(Ok(positions), Err),
        Err(halt) => Err(halt.into()),
    }
}
