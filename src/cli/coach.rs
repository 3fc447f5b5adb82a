//! Finds the best trained player for `playlab play`, and offers to train one.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use itertools::chain;

use crate::experiment::{Cell, Experiment};
use crate::game::Regimen;
use crate::store::read_players;
use crate::terminal::output::say;

/// Reads the value of `--train`.
pub fn practice(text: &str) -> Result<f64, String> {
    let (least, most) = Regimen::PRACTICES.into_inner();
    let practice = text.parse().ok().filter(|practice| Regimen::PRACTICES.contains(practice));
    practice.ok_or_else(|| format!("write a number from {least} to {most}"))
}

/// The cell with hints from the best player that is in the cache, or that the person wants trained
/// with this `practice`. `None` if there is no such player. Says which it is.
pub fn coached_cell(
    experiment: &Experiment,
    cell: &Cell,
    out: &Path,
    practice: Option<f64>,
) -> anyhow::Result<Option<Cell>> {
    let is_seat =
        |path: &str| path.split('.').next().is_some_and(|key| cell.listing.has_table(key));
    let fills_seats =
        experiment.is_game_alone && !experiment.schema.set_paths.iter().any(|path| is_seat(path));
    let coached = |regimen: &Regimen| experiment.coached_cell(cell, regimen, fills_seats);
    let Some(usual) = coached(&Regimen::USUAL)?.and_then(|cell| cell.trainees().pop()) else {
        if practice.is_some() {
            say("note: only a script's players can be trained here, so `--train` does nothing");
        }
        return Ok(None);
    };
    // The cell's own players are about to be trained in any case.
    let seated = cell.trainees().into_iter().map(|own| own.regimen().clone());
    let known = chain(read_players(out).regimens(usual.rules()), seated);
    let best = known.reduce(|best, other| if other > best { other } else { best });
    let asked = practice.map(|practice| Regimen { practice, ..Regimen::USUAL });
    let roles = if fills_seats { "any opponents and the hints" } else { "the hints" };
    let Some(regimen) = asked.or(best).or_else(|| offer(roles)) else { return Ok(None) };
    let teacher = regimen.teacher.as_ref().map(|name| format!(" and the teacher {name}"));
    let (practice, teacher) = (regimen.practice, teacher.unwrap_or_default());
    say(&format!("note: {roles} come from `master`, with practice {practice}{teacher}"));
    Ok(coached(&regimen)?)
}

/// Asks a person at a terminal whether to train a player, and tells anyone else how to.
fn offer(roles: &str) -> Option<Regimen> {
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        let question =
            "Train a player for this game first? That takes a minute or two, once. [y/N] ";
        let mut answer = String::new();
        // No answer means no.
        let _ =
            write!(io::stderr(), "{question}").and_then(|()| io::stdin().read_line(&mut answer));
        if answer.trim_start().starts_with(['y', 'Y']) {
            return Some(Regimen::USUAL);
        }
    }
    say(&format!(
        "note: {roles} come from `mcts`; `playlab play --train` first trains the stronger `master`"
    ));
    None
}
