//! Luck against skill: what ever stronger players gain among random ones.

use itertools::{Itertools, chain};

use super::lab::{Inquiry, Tell, within};
use super::plan::FOR_SKILL;
use super::results::Stakes;
use crate::english::counted;
use crate::game::{Diagnosis, Fault, FaultKind, Rung, Stop};
use crate::stats::{Estimate, Evidence, Tally};
use crate::tabletop::Rulebook;
use crate::tabletop::lineup::{Kind, Player};

/// Each rung below the top has this many times fewer playouts than the next.
const RUNG_FACTOR: u32 = 4;
const MAX_SEARCH_RUNGS: usize = 3;
const MIN_PLAYOUTS: u32 = 4;
const LITTLE_SKILL: &str = "that thinking adds little";

pub fn examine<R: Rulebook>(
    inquiry: &Inquiry<'_, R>,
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
    let playouts =
        std::iter::successors(Some(lab.plan.playouts), |playouts| Some(playouts / RUNG_FACTOR));
    let searches = playouts.take(MAX_SEARCH_RUNGS).filter(|&playouts| playouts >= MIN_PLAYOUTS);
    let perfect = lab.plan.solution.as_ref().map(|_| Kind::Perfect);
    let rungs = chain(perfect, searches.map(|playouts| Kind::Search { playouts })).collect_vec();

    let scores = |kind: Kind, effort: f64, count: usize| {
        // One thinker can do little for a team whose other members play at random.
        let others = if inquiry.stakes == Stakes::Shared { kind } else { Kind::Random };
        within(effort, count, |game| {
            inquiry.score(game, game % lab.players(), Player::of(kind), others)
        })
    };
    // The verdict rests on the strongest search, or on perfect play, which is cheap.
    let effort = |rung: usize| {
        FOR_SKILL * lab.plan.effort * if rung <= usize::from(perfect.is_some()) { 0.6 } else { 0.2 }
    };
    let results: Vec<Vec<f64>> = rungs
        .iter()
        .enumerate()
        .map(|(rung, &kind)| scores(kind, effort(rung), games.len()))
        .try_collect()?;
    let random =
        scores(Kind::Random, f64::INFINITY, results.iter().map(Vec::len).max().unwrap_or(0))?;
    let ladder = chain([(&Kind::Random, &random)], rungs.iter().zip(&results).rev());
    let tally = if scale.has_shares { Tally::share } else { Tally::real };
    let rung = |(&kind, scores): (&Kind, &Vec<f64>)| {
        let strength = match kind {
            Kind::Search { playouts } => playouts,
            Kind::Perfect => u32::MAX,
            _ => 0,
        };
        Some(Rung { player: name(kind), strength, score: tally(scores).estimate()? })
    };
    diagnosis.ladder = ladder.filter_map(rung).collect();

    let gains = rungs
        .iter()
        .zip(&results)
        .filter_map(|(&kind, scores)| Some((kind, inquiry.gain(scores, &random)?)));
    let gains = gains.collect_vec();
    let Some(&(strongest, top)) = gains.first() else {
        diagnosis.doubt(LITTLE_SKILL);
        return Ok(());
    };
    let digits = scale.digits();
    // An equilibrium does not try to punish mistakes, so a search may gain more.
    let judges =
        1 + usize::from(lab.plan.solution.as_ref().is_some_and(|solution| solution.iterations > 0));
    let is_small = |(rung, (_, gain)): (usize, &(Kind, Evidence))| if rung < judges { gain.high } else { gain.low } < scale.margin();
    if gains.iter().enumerate().all(is_small) {
        let mut fault = Fault::no_skill(top.estimate, digits, &name(strongest));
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
    let replaced = if inquiry.stakes == Stakes::Shared { "team" } else { "player" };
    diagnosis.sentences.push(format!(
        "{opening}: in place of a random {replaced}, {} gains {}.",
        name(*best),
        digits.gain(gain.estimate)
    ));
    if gain.low < scale.margin() {
        diagnosis.doubt(LITTLE_SKILL);
    }
    Ok(())
}

fn name(kind: Kind) -> String {
    match kind {
        Kind::Search { playouts } => format!("mcts with {}", counted(playouts.into(), "playout")),
        Kind::Perfect => "perfect play".to_owned(),
        _ => "random play".to_owned(),
    }
}
