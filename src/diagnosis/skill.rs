//! Luck against skill: what ever stronger players gain among random ones.

use itertools::{Itertools, chain};

use super::inquiry::{Inquiry, Objective, Tell};
use super::lab::within;
use super::plan::{Contender, FOR_SKILL, Skill};
use crate::game::{Diagnosis, Fault, FaultKind, Rung, Stop};
use crate::stats::{Estimate, Evidence, Tally};
use crate::tabletop::agent::{Random, Seat};

const LITTLE_SKILL: &str = "that thinking adds little";

pub fn examine(
    inquiry: &Inquiry<'_>,
    diagnosis: &mut Diagnosis,
    tell: &mut Tell<'_>,
) -> Result<(), Stop> {
    let Inquiry { lab, games, scale, .. } = inquiry;
    if games.iter().all(|game| game.offers.is_empty()) {
        let clause = "no player ever has a choice to make".to_owned();
        let mut fault = Fault::new(FaultKind::NoSkill, Estimate::certain(0.0), clause);
        tell(&mut fault, 0);
        diagnosis.faults.push(fault);
        return Ok(());
    }
    let rungs = &lab.plan.ladder;
    let novice = Contender { name: "random play".to_owned(), strength: 0, seat: Seat::of(Random) };
    let scores = |Contender { seat, .. }: &Contender, effort: f64, count: usize| {
        // One thinker can do little for a team whose other members play at random.
        let others = if inquiry.objective == Objective::Shared { seat } else { &novice.seat };
        within(effort, count, |game| inquiry.score(game, game % lab.game.players(), seat, others))
    };
    // The verdict rests on the strongest search, or on perfect play, which is cheap.
    let effort = |rung: usize| {
        FOR_SKILL
            * lab.plan.effort
            * if rung <= usize::from(lab.plan.is_solved()) { 0.6 } else { 0.2 }
    };
    let results: Vec<Vec<f64>> = rungs
        .iter()
        .enumerate()
        .map(|(rung, contender)| scores(contender, effort(rung), games.len()))
        .try_collect()?;
    let random = scores(&novice, f64::INFINITY, results.iter().map(Vec::len).max().unwrap_or(0))?;
    let ladder = chain([(&novice, &random)], rungs.iter().zip(&results).rev());
    let tally = if scale.has_shares { Tally::share } else { Tally::real };
    let rung = |(Contender { name, strength, .. }, scores): (&Contender, &Vec<f64>)| {
        Some(Rung { player: name.clone(), strength: *strength, score: tally(scores).estimate()? })
    };
    diagnosis.ladder = ladder.filter_map(rung).collect();

    let gains = rungs
        .iter()
        .zip(&results)
        .filter_map(|(rung, scores)| Some((&*rung.name, inquiry.gain(scores, &random)?)));
    let gains = gains.collect_vec();
    let Some(&(strongest, top)) = gains.first() else {
        diagnosis.doubt(LITTLE_SKILL);
        return Ok(());
    };
    let digits = scale.digits();
    // An equilibrium does not try to punish mistakes, so a search may gain more.
    let judges = 1 + usize::from(matches!(lab.plan.skill, Skill::Equilibrium));
    let is_small = |(rung, (_, gain)): (usize, &(&str, Evidence))| if rung < judges { gain.high } else { gain.low } < scale.margin();
    if gains.iter().enumerate().all(is_small) {
        let clause = "thinking does next to no better than choosing at random".to_owned();
        let evidence =
            format!("Against random play, {strongest} gains {}.", digits.gain(top.estimate));
        let mut fault = Fault { evidence, ..Fault::new(FaultKind::NoSkill, top.estimate, clause) };
        tell(&mut fault, 0);
        diagnosis.faults.push(fault);
        return Ok(());
    }
    let (best, gain) = gains.iter().max_by(|a, b| a.1.low.total_cmp(&b.1.low)).unwrap_or(&gains[0]);
    let opening = if gain.low > 0.0 {
        "Skill counts"
    } else {
        "These games are too few to tell whether skill counts"
    };
    let replaced = if inquiry.objective == Objective::Shared { "team" } else { "player" };
    diagnosis.sentences.push(format!(
        "{opening}: in place of a random {replaced}, {best} gains {}.",
        digits.gain(gain.estimate)
    ));
    if gain.low < scale.margin() {
        diagnosis.doubt(LITTLE_SKILL);
    }
    Ok(())
}
