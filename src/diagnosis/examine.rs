//! The diagnosis from start to finish.

use super::inquiry::{Inquiry, Objective};
use super::lab::Lab;
use super::notes::Notes;
use super::{course, options, remedy, results, skill, usage};
use crate::english::counted;
use crate::game::{Diagnosis, Example, Fault, FaultKind, Stop};
use crate::random::Trial;

/// Looks for every kind of fault in `games` of skilled play. `example` tells one of those games.
pub fn examine(
    lab: Lab<'_>,
    games: &[Notes],
    example: impl Fn(Trial) -> Example,
) -> Result<Diagnosis, Stop> {
    let Lab { game, plan, monitor } = lab;
    let options = usage::tally(games);
    let inquiry = Inquiry::open(lab, games, 2 + options::tests(&options, games))?;
    let played = counted(games.len() as u64, "game");
    let mut diagnosis = Diagnosis {
        sentences: vec![format!("{} The findings rest on {played} of skilled play.", plan.method)],
        has_shares: inquiry.scale.has_shares,
        ..Diagnosis::default()
    };
    let mut tell =
        |fault: &mut Fault, game: usize| fault.example = Some(example(games[game].trial));
    results::examine(&inquiry, &mut diagnosis, &mut tell);
    skill::examine(&inquiry, &mut diagnosis, &mut tell)?;
    monitor.report(0.3)?;
    options::examine(&inquiry, &options, &mut diagnosis, &mut tell)?;
    monitor.report(0.8)?;
    if game.players() > 1 && inquiry.objective != Objective::Shared {
        course::examine(&inquiry, &mut diagnosis, &mut tell)?;
    }
    diagnosis.faults.sort_by_key(|fault| fault.kind);
    for fault in diagnosis.faults.iter_mut().filter(|fault| fault.kind == FaultKind::Endless) {
        let turns = counted(game.max_turns.into(), "turn");
        fault.evidence = format!("They were stopped after {turns}, which is {}.", plan.turn_limit);
    }
    remedy::prescribe(&inquiry, &options, &mut diagnosis.faults)?;
    Ok(diagnosis)
}
