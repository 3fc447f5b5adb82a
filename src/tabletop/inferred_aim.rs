//! Works out what to play for in a game whose rules do not say.

use super::aim::Aim;
use super::engine::{Engine, Halt, Luck, Rulebook};
use crate::random::{Purpose, Trial};

/// Limits on the random games that decide an undeclared aim.
const MAX_GAMES: u64 = 200;
const MAX_STEPS: u64 = 200_000;
const MAX_STEPS_IN_A_GAME: u64 = 40_000;

/// The aim of rules that declare none, judged by the same few games of random play each time.
/// A fault in the rules ends the sample, and is left for the trials to report.
pub fn infer_aim(rulebook: &dyn Rulebook) -> Aim {
    if rulebook.players() == 1 {
        return Aim::Score;
    }
    let Ok(mut engine) = rulebook.engine() else { return Aim::Score };
    let mut endings = Vec::new();
    for number in 0..MAX_GAMES {
        let Ok(ending) = random_ending(&mut *engine, Trial { seed: 0, number }) else { break };
        endings.extend(ending);
        if engine.work() > MAX_STEPS || Aim::of_endings(&endings) == Aim::Win {
            break;
        }
    }
    Aim::of_endings(&endings)
}

/// The scores of a game of random play, if it ends soon enough.
fn random_ending(engine: &mut dyn Engine, trial: Trial) -> Result<Option<Vec<f64>>, Halt> {
    let mut luck = Luck(trial.stream(Purpose::Chance));
    let limit = engine.work() + MAX_STEPS_IN_A_GAME;
    engine.forget()?;
    engine.set_up(&mut luck)?;
    while engine.work() < limit {
        if let Some(scores) = engine.turn(&mut luck)? {
            return Ok(Some(scores.to_vec()));
        }
    }
    Ok(None)
}
