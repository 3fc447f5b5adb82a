//! The diagnosis from start to finish.

use itertools::{Itertools, chain};

use super::cards::{self, Cards, Catalogue};
use super::inquiry::Inquiry;
use super::lab::{Lab, each};
use super::options::{self, Options};
use super::plan::Skill;
use super::shares::{FOR_NOTES, FOR_SECOND_OPINIONS, FOR_TESTS};
use super::story::Story;
use super::usage::{self, Usage};
use super::{competence, course, moment, notes, remedy, results, retraining, review, skill};
use crate::english::counted;
use crate::game::{Diagnosis, Example, Fault, FaultKind, Stop};
use crate::random::Trial;
use crate::stats::Evidence;

/// The faults whose games give the odds of each option.
const MAX_WITH_ODDS: usize = 4;

/// Looks for every kind of fault in the `stories` of skilled play. `example` tells one of those games.
pub fn examine(
    lab: Lab<'_>,
    stories: &[Story],
    example: impl Fn(Trial) -> Example,
) -> Result<Diagnosis, Stop> {
    let Lab { game, plan, .. } = lab;
    let catalogue = &Catalogue::of(&*game.rulebook);
    let (games, glossary) = notes::read(lab, catalogue, stories)?;
    lab.workshop.clerk.advance(FOR_NOTES);
    let usages = &usage::tally(&games, &glossary);
    let inquiry =
        &Inquiry::open(lab, &games, 2 + options::tests(usages) + 2 * catalogue.cards.len())?;
    let played = counted(games.len() as u64, "game");
    let mut diagnosis = Diagnosis {
        sentences: vec![format!("{} The findings rest on {played} of skilled play.", plan.method)],
        has_shares: inquiry.scale.has_shares,
        ..Diagnosis::default()
    };
    let mut told = 0;
    let tell = &mut |fault: &mut Fault, game: usize, usage: Option<&Usage<'_>>| {
        told += 1;
        let moment = moment::of(inquiry, &games[game], fault.kind, usage, told <= MAX_WITH_ODDS);
        fault.example = Some(Box::new(Example { moment, ..example(stories[game].trial) }));
    };

    results::examine(inquiry, &mut diagnosis, tell);
    let beats_luck = skill::examine(inquiry, &mut diagnosis, tell)?;
    let competence = competence::examine(inquiry, beats_luck, &mut diagnosis)?;
    if inquiry.sides.has_rivals() {
        course::examine(inquiry, &mut diagnosis, tell)?;
    }

    let for_options = options::share(usages);
    let options = Options::test(inquiry, usages, for_options)?;
    let cards = Cards::test(inquiry, catalogue, usages, FOR_TESTS - for_options)?;
    let neglected = chain(options.neglected(), cards.neglected(inquiry)).collect_vec();
    let opinions = second_opinions(inquiry, catalogue, &neglected)?;
    let second_opinion = &|usage: &Usage<'_>| {
        opinions[neglected.iter().position(|other| other.subject == usage.subject)?]
    };
    let faulty = options.judge(inquiry, second_opinion, &mut diagnosis, tell)?;
    cards::judge(cards, inquiry, second_opinion, competence, &mut diagnosis, tell)?;

    competence::withhold(inquiry, competence, &mut diagnosis)?;
    diagnosis.faults.sort_by_key(|fault| fault.kind);
    for fault in diagnosis.faults.iter_mut().filter(|fault| fault.kind == FaultKind::Endless) {
        let turns = counted(game.max_turns.into(), "turn");
        fault.evidence = format!("They were stopped after {turns}, which is {}.", plan.turn_limit);
    }
    // A card that is too strong may well cause the other faults, so it is to be mended first.
    if diagnosis.faults.iter().all(|fault| fault.kind != FaultKind::StrongCard) {
        remedy::prescribe(inquiry, &faulty, &mut diagnosis.faults)?;
    }
    Ok(diagnosis)
}

/// How often each of the `neglected` is taken by a judge that lacks the skilled players' habits.
fn second_opinions(
    inquiry: &Inquiry<'_>,
    catalogue: &Catalogue,
    neglected: &[&Usage<'_>],
) -> Result<Vec<Option<Evidence>>, Stop> {
    if neglected.is_empty() {
        inquiry.lab.spare(FOR_SECOND_OPINIONS);
    }
    match &inquiry.lab.plan.skill {
        Skill::Perfect | Skill::Equilibrium => Ok(neglected
            .iter()
            .map(|usage| inquiry.yardstick.share(&usage.preferences()))
            .collect()),
        Skill::Thinking { reviewer: Some(reviewer) } => {
            let share = 2.0 * FOR_SECOND_OPINIONS / neglected.len() as f64;
            each(&neglected.iter().enumerate().collect_vec(), |&(number, usage)| {
                let review = |effort| review::preference(inquiry, &*reviewer.player, usage, effort);
                inquiry.lab.task(("review", number), share, review)
            })
        }
        Skill::Thinking { reviewer: None } => {
            retraining::second_thoughts(inquiry, catalogue, neglected)
        }
        Skill::Fixed => Ok(vec![None; neglected.len()]),
    }
}
