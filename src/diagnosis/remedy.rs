//! Finds the parameter that bears on a fault, and writes the experiment that would tune it.
//!
//! Each number is turned up and down in quick games of random play. That only shows where to look:
//! the tuning itself is done with skilled players.

use std::sync::Arc;

use itertools::Itertools;

use super::inquiry::Inquiry;
use super::lab::{play, within};
use super::plan::Tuning;
use super::scoreboard::{Scoreboard, is_drawn, share_of_win};
use super::shares::FOR_REMEDIES;
use super::usage::Usage;
use crate::english::count;
use crate::game::{Fault, FaultKind, Remedy, Stop, Value};
use crate::stats::Tally;
use crate::tabletop::agent::{Bias, Random, Seat};
use crate::tabletop::metrics::{DRAWS, OPTION_TAKEN, UNFINISHED};
use crate::tabletop::parameters::WATCHED_OPTION;
use crate::tabletop::{Halt, NumericParameter, Tabletop};

const MAX_FAULTS: usize = 4;
const MAX_PARAMETERS: usize = 12;
const MAX_GAMES: usize = 2000;
/// The factors by which a parameter is changed, going down and going up.
const FACTORS: [&[f64]; 2] = [&[0.75, 0.5, 0.25, 0.0], &[1.25, 1.5, 2.0, 4.0, 8.0]];
/// The values that are tried for a parameter that is 0.
const FROM_ZERO: &[f64] = &[1.0, 4.0, 16.0, 64.0];
/// A parameter bears on a fault if it moves the symptom by this many standard errors, and by half.
const CLEAR: f64 = 4.0;
/// A value that mends this share of a symptom has gone past the cure.
const OVERSHOOT: f64 = 1.1;

/// What random play shows of a fault.
#[derive(Clone, Copy)]
enum Symptom<'a> {
    Wins(usize),
    /// How far a side's score is above the mean.
    Lead(usize),
    Draws,
    Unfinished,
    /// What a player gains by always taking this option.
    Edge(&'a Usage<'a>),
}

/// `options` are those that have a fault.
pub fn prescribe(
    inquiry: &Inquiry<'_>,
    options: &[&Usage<'_>],
    faults: &mut [Fault],
) -> Result<(), Stop> {
    let symptom = |fault: &Fault| match (fault.kind, fault.subject.as_deref()) {
        (FaultKind::SeatAdvantage, _) => {
            let side = inquiry.sides.0.iter().position(|side| fault.is_of_seat(side[0]))?;
            Some(if fault.is_in_scores { Symptom::Lead(side) } else { Symptom::Wins(side) })
        }
        (FaultKind::Drawish, _) => Some(Symptom::Draws),
        (FaultKind::Endless, _) => Some(Symptom::Unfinished),
        (FaultKind::DominantOption | FaultKind::DeadOption, Some(text)) => {
            options.iter().find(|usage| *usage.term.text == *text).copied().map(Symptom::Edge)
        }
        _ => None,
    };
    let cases = faults
        .iter_mut()
        .filter_map(|fault| Some((symptom(fault)?, fault)))
        .take(MAX_FAULTS)
        .collect_vec();
    let parameters = inquiry.lab.game.rulebook.numeric_parameters();
    let parameters = &parameters[..parameters.len().min(MAX_PARAMETERS)];
    if parameters.is_empty() {
        return Ok(());
    }
    let share = FOR_REMEDIES / cases.len() as f64;
    for (number, (symptom, fault)) in cases.into_iter().enumerate() {
        fault.remedy = inquiry.lab.task(("remedy", number), share, |effort| {
            let effort = effort / (1 + 9 * parameters.len()) as f64;
            let sensitivity = Sensitivity { inquiry, symptom, effort };
            Ok(sensitivity.best_parameter(parameters, fault)?.map(|(parameter, end)| Remedy {
                parameter: parameter.name.clone(),
                confirms: false,
                toml: sensitivity.toml(parameter, end),
            }))
        })?;
    }
    Ok(())
}

struct Sensitivity<'a> {
    inquiry: &'a Inquiry<'a>,
    symptom: Symptom<'a>,
    /// The steps for each value tried.
    effort: f64,
}

impl Sensitivity<'_> {
    /// The parameter that comes nearest to mending the fault, and the furthest value that it needs.
    fn best_parameter<'d>(
        &self,
        parameters: &'d [NumericParameter],
        fault: &Fault,
    ) -> Result<Option<(&'d NumericParameter, f64)>, Stop> {
        let Some(usual) = self.measure(self.inquiry.lab.game)? else { return Ok(None) };
        let excess = match self.symptom {
            Symptom::Wins(_) => fault.estimate.value - 1.0 / self.inquiry.sides.0.len() as f64,
            Symptom::Lead(_) => fault.estimate.value,
            _ => Tally::real(&usual).estimate().map_or(0.0, |mean| mean.value),
        };
        let is_namesake = |parameter: &NumericParameter| matches!(self.symptom, Symptom::Edge(usage) if parameter.name.contains(&*usage.term.text));
        let mut found = Vec::new();
        for (parameter, factors) in
            parameters.iter().cartesian_product(FACTORS).filter(|_| excess != 0.0)
        {
            // The share of the excess that is mended, at the furthest value that is needed.
            let mut furthest = None;
            for (step, value) in values(parameter, factors).into_iter().enumerate() {
                let game = self.inquiry.lab.game;
                let Some(rulebook) = game.rulebook.with_parameter(&parameter.name, value) else {
                    break;
                };
                let Some(turned) = self.measure(&game.with_rulebook(rulebook))? else { break };
                let changes = usual
                    .iter()
                    .zip(turned)
                    .map(|(usual, turned)| (usual - turned) / excess)
                    .collect_vec();
                let change = Tally::real(&changes)
                    .estimate()
                    .and_then(|change| Some((change.value, change.interval?.se)));
                let Some((mended, _)) =
                    change.filter(|&(mended, se)| mended >= f64::max(0.5, CLEAR * se))
                else {
                    continue;
                };
                furthest = Some((mended, step, value));
                if mended > OVERSHOOT {
                    break;
                }
            }
            // Whatever adds luck to a game shrinks every option's edge, and does not turn it round.
            let may_only_dilute =
                matches!(self.symptom, Symptom::Edge(_)) && !is_namesake(parameter);
            let furthest = furthest.filter(|&(mended, ..)| !may_only_dilute || mended > OVERSHOOT);
            found.extend(furthest.map(|furthest| (parameter, furthest)));
        }
        let merit = |&(parameter, (mended, step, _)): &(&NumericParameter, (f64, usize, f64))| {
            (
                is_namesake(parameter),
                (10.0 * mended.min(1.0)).round() as i32,
                std::cmp::Reverse(step),
            )
        };
        Ok(found
            .into_iter()
            .rev()
            .max_by_key(merit)
            .map(|(parameter, (.., value))| (parameter, value)))
    }

    /// The symptom in each game, or `None` if the rules fail with these values.
    fn measure(&self, rules: &Tabletop) -> Result<Option<Vec<f64>>, Stop> {
        let Inquiry { lab, games, scale, sides, .. } = self.inquiry;
        let seats =
            if let Symptom::Edge(usage) = self.symptom { usage.seats() } else { Vec::new() };
        let in_game = |game: usize| {
            let mut players = vec![Seat::of(Random); lab.game.players()];
            let play = |players: &[Seat]| {
                play(rules, players, games[game].story.trial, lab.workshop.monitor, &mut ())
            };
            let plain = play(&players)?;
            let (scores, mut steps) = (&sides.scores(&plain.record), plain.steps);
            let value = match self.symptom {
                Symptom::Wins(side) => share_of_win(scores, side),
                Symptom::Lead(side) => Scoreboard::lead_in(scores, side),
                Symptom::Draws => is_drawn(scores).into(),
                Symptom::Unfinished => scores.is_empty().into(),
                Symptom::Edge(usage) => {
                    let seat = seats[game % seats.len()];
                    players[seat].bias = Some(Bias::Always(usage.options()));
                    let biased = play(&players)?;
                    steps += biased.steps;
                    scale.result(&biased.record, seat) - scale.result(&plain.record, seat)
                }
            };
            Ok((value, steps))
        };
        match within(self.effort, 0..games.len().min(MAX_GAMES), in_game) {
            Ok(values) => Ok(Some(values)),
            Err(Halt::Failed(_)) => Ok(None),
            Err(_) => Err(Stop::Cancelled),
        }
    }

    fn toml(&self, parameter: &NumericParameter, end: f64) -> String {
        let lab = &self.inquiry.lab;
        let Tuning { players, budget } = &lab.plan.tuning;
        let (setup, metric, goal) = match self.symptom {
            Symptom::Wins(side) | Symptom::Lead(side) => {
                let leaders = self.inquiry.sides.0.iter().map(|seats| seats[0] + 1).collect_vec();
                let result =
                    if matches!(self.symptom, Symptom::Wins(_)) { "wins" } else { "score" };
                let others = leaders
                    .iter()
                    .filter(|&&player| player != leaders[side])
                    .map(|player| format!("{result}_{player}"));
                let others = match others.collect_vec().as_slice() {
                    [other] => other.clone(),
                    others => format!("({}) / {}", others.join(" + "), others.len()),
                };
                (
                    format!("\n[metrics]\nedge = \"{result}_{} - {others}\"\n", leaders[side]),
                    "edge".into(),
                    "0".to_owned(),
                )
            }
            Symptom::Draws => (String::new(), DRAWS.name, "\"min\"".to_owned()),
            Symptom::Unfinished => (String::new(), UNFINISHED.name, "\"min\"".to_owned()),
            Symptom::Edge(usage) => {
                let option = Value::Text(Arc::clone(&usage.term.text)).toml();
                (
                    format!("{} = {option}\n", WATCHED_OPTION.name()),
                    OPTION_TAKEN.name,
                    format!("{:.2}", usage.by_chance()),
                )
            }
        };
        let (name, from, to) =
            (&parameter.name, parameter.value.min(end), parameter.value.max(end));
        let budget = count(budget).replace(',', "_");
        format!(
            "{players}{setup}\n[tune]\nmetric = \"{metric}\"\ngoal = {goal}\nbudget = {budget}\nranges = {{ {name} = [{from}, {to}] }}\n"
        )
    }
}

/// Values ever further from a parameter's own, in one direction.
fn values(parameter: &NumericParameter, factors: &[f64]) -> Vec<f64> {
    let values = match parameter.value {
        0.0 if factors[0] > 1.0 => FROM_ZERO
            .iter()
            .map(|value| if parameter.is_whole { *value } else { value / 16.0 })
            .collect(),
        value => factors.iter().map(|factor| factor * value).collect_vec(),
    };
    let tidy = |value: f64| {
        if parameter.is_whole {
            value.round()
        } else {
            format!("{value:.3e}").parse().unwrap_or(value)
        }
    };
    let allowed = values
        .into_iter()
        .map(|value| tidy(value).clamp(*parameter.range.start(), *parameter.range.end()) + 0.0);
    allowed.filter(|&value| value != parameter.value).dedup().collect()
}
