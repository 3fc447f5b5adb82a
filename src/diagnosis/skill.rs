//! Luck against skill: what ever stronger players gain among random ones.

use itertools::{Itertools, chain};

use super::inquiry::{Inquiry, Tell};
use super::lab::each;
use super::plan::{Contender, Role, Skill};
use super::shares::{FOR_DOUBTS, FOR_LADDER};
use crate::game::{Diagnosis, Fault, FaultKind, Rung, Stop};
use crate::stats::{Estimate, Evidence};

const LITTLE_SKILL: &str = "that thinking adds little";

/// Says whether the skilled players' results can be taken for the game's: they beat random play, or it
/// is shown that nobody could.
pub fn examine(
    inquiry: &Inquiry<'_>,
    diagnosis: &mut Diagnosis,
    tell: &mut Tell<'_>,
) -> Result<bool, Stop> {
    let Inquiry { lab, games, scale, sides, .. } = inquiry;
    let mut convict = |diagnosis: &mut Diagnosis, mut fault: Fault| {
        tell(&mut fault, 0, None);
        diagnosis.faults.push(fault);
        Ok(true)
    };
    if games.iter().all(|game| game.offers.is_empty()) {
        let clause = "no player ever has a choice to make".to_owned();
        return convict(diagnosis, Fault::new(FaultKind::NoSkill, Estimate::certain(0.0), clause));
    }
    let (rungs, margin, digits) = (&lab.plan.ladder, scale.margin(), scale.digits());
    // A trained player may have failed to learn, and an equilibrium does not try to punish mistakes. So
    // only perfect play, or a search that agrees, can show that there is nothing to gain.
    let is_perfect = matches!(lab.plan.skill, Skill::Perfect);
    let search = rungs.iter().position(|rung| is_perfect || rung.role == Role::Search);
    let judges = search.map_or(Vec::new(), |search| [0, search].into_iter().dedup().collect());

    let mut ladder = Ladder::climb(inquiry)?;
    let is_open = |gain: Option<Evidence>| gain.is_none_or(|gain| gain.high >= margin);
    if ladder.gains().into_iter().flatten().all(|gain| gain.low < margin) {
        let open = judges.iter().copied().filter(|&rung| is_open(ladder.gain(rung))).collect_vec();
        ladder.extend("doubts of skill", &open, FOR_DOUBTS)?;
    }
    diagnosis.ladder = ladder.rungs();

    let gains =
        rungs.iter().zip(ladder.gains()).filter_map(|(rung, gain)| Some((&rung.name, gain?)));
    // The first that shows skill, or else the nearest to that.
    let Some((best, gain)) =
        gains.rev().max_by(|a, b| a.1.low.min(margin).total_cmp(&b.1.low.min(margin)))
    else {
        diagnosis.doubt(LITTLE_SKILL);
        return Ok(lab.plan.is_solved());
    };
    let is_judged = !judges.is_empty() && !judges.iter().any(|&rung| is_open(ladder.gain(rung)));
    if let Some(top) = ladder.gain(0).filter(|_| is_judged && gain.low < margin) {
        let clause = "thinking does next to no better than choosing at random".to_owned();
        let evidence =
            format!("Against random play, {} gains {}.", rungs[0].name, digits.gain(top.estimate));
        return convict(
            diagnosis,
            Fault { evidence, ..Fault::new(FaultKind::NoSkill, top.estimate, clause) },
        );
    }
    let opening = match gain.low > 0.0 {
        true => "Skill counts",
        false => "These games do not show that skill counts",
    };
    let replaced = if sides.has_teams() { "team" } else { "player" };
    let gained = digits.gain(gain.estimate);
    diagnosis
        .sentences
        .push(format!("{opening}: in place of a random {replaced}, {best} gains {gained}."));
    if gain.low < margin {
        diagnosis.doubt(LITTLE_SKILL);
    }
    // Where a search gains nothing either, the fault is not the players'.
    let is_thorough =
        search.and_then(|search| ladder.gain(search)).is_some_and(|gain| gain.high < 2.0 * margin);
    Ok(lab.plan.is_solved() || is_thorough || ladder.gain(0).is_some_and(|gain| gain.low > 0.0))
}

/// By game, the results of each rung of the plan's ladder and of random play, among random players.
struct Ladder<'a> {
    inquiry: &'a Inquiry<'a>,
    novice: Contender,
    results: Vec<Vec<f64>>,
    random: Vec<f64>,
}

impl<'a> Ladder<'a> {
    fn climb(inquiry: &'a Inquiry<'a>) -> Result<Self, Stop> {
        let (novice, rungs) =
            (Contender::random(inquiry.lab.game.players()), inquiry.lab.plan.ladder.len());
        let mut ladder =
            Self { inquiry, novice, results: vec![Vec::new(); rungs], random: Vec::new() };
        ladder.extend("ladder", &Vec::from_iter(0..rungs), FOR_LADDER)?;
        Ok(ladder)
    }

    /// Plays further games with these rungs, for a `share` of the effort.
    fn extend(&mut self, task: &str, rungs: &[usize], share: f64) -> Result<(), Stop> {
        let (inquiry, novice) = (self.inquiry, &self.novice.cast);
        // Random play has a share too, and follows as far as that goes.
        let share = share / (rungs.len() + 1) as f64;
        let more = each(rungs, |&rung| {
            let (cast, games) = (
                &inquiry.lab.plan.ladder[rung].cast,
                self.results[rung].len()..inquiry.games.len(),
            );
            inquiry
                .lab
                .task((task, rung), share, |effort| inquiry.results(cast, novice, games, effort))
        })?;
        rungs.iter().zip(more).for_each(|(&rung, more)| self.results[rung].extend(more));
        let games = self.random.len()..self.results.iter().map(Vec::len).max().unwrap_or(0);
        let play = |effort| inquiry.results(novice, novice, games, effort);
        self.random.extend(inquiry.lab.task((task, "random"), share, play)?);
        Ok(())
    }

    fn gain(&self, rung: usize) -> Option<Evidence> {
        self.inquiry.yardstick.gain(&self.results[rung], &self.random)
    }

    fn gains(&self) -> Vec<Option<Evidence>> {
        (0..self.results.len()).map(|rung| self.gain(rung)).collect()
    }

    /// From random play up.
    fn rungs(&self) -> Vec<Rung> {
        let others = self.inquiry.lab.plan.ladder.iter().zip(&self.results).rev();
        let rung = |(Contender { name, strength, .. }, results): (&Contender, &Vec<f64>)| {
            Some(Rung {
                player: name.clone(),
                strength: *strength,
                score: self.inquiry.mean(results)?,
            })
        };
        chain([(&self.novice, &self.random)], others).filter_map(rung).collect()
    }
}
