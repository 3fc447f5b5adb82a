//! How good the skilled players are, and which findings may be their own doing.

use itertools::{Itertools, chain};

use super::inquiry::Inquiry;
use super::lab::each;
use super::notes::Notes;
use super::plan::{Caution, Contender, Role};
use super::shares::{FOR_DOUBTS, FOR_STAND_INS};
use crate::game::{Diagnosis, Fault, FaultKind, StandIn, Stop, unless_failed};
use crate::stats::Evidence;

/// Players are still improving quickly if half their practice costs them so many margins.
const QUICKLY: f64 = 1.5;

/// How far a diagnosis can lean on its players.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Competence {
    /// Nothing at hand does better, and more practice would add little.
    Firm,
    /// Better players are to be had.
    Provisional,
    /// They are not shown to beat random play.
    Unproven,
}

/// What a player gains over the skilled ones in the place of one side, and by game its results there.
type Showing = (Evidence, Vec<f64>);

/// Tries each contender in a skilled side's place. `None` for a strategy that fails.
pub fn stand_in(
    inquiry: &Inquiry<'_>,
    contenders: &[Contender],
    share: f64,
) -> Result<Vec<Option<Showing>>, Stop> {
    let (skilled, share) = (inquiry.skilled_results(), share / contenders.len() as f64);
    each(contenders, |contender| {
        let results = inquiry.lab.task(("stand-in", &contender.name), share, |effort| {
            let played =
                inquiry.results(&contender.cast, inquiry.skilled, 0..skilled.len(), effort);
            if contender.role == Role::Strategy { unless_failed(played) } else { played.map(Some) }
        })?;
        Ok(results.and_then(|results| Some((inquiry.yardstick.gain(&results, &skilled)?, results))))
    })
}

/// `beats_luck` is what the ladder found.
pub fn examine(
    inquiry: &Inquiry<'_>,
    beats_luck: bool,
    diagnosis: &mut Diagnosis,
) -> Result<Competence, Stop> {
    let (plan, margin, digits) = (inquiry.lab.plan, inquiry.scale.margin(), inquiry.scale.digits());
    let measured = plan.stand_ins.iter().zip(stand_in(inquiry, &plan.stand_ins, FOR_STAND_INS)?);
    let measured =
        measured.filter_map(|(contender, found)| Some((contender, found?))).collect_vec();
    let row = |player: &str, results: &[f64], gain: Option<&Evidence>| {
        let gain = gain.map(|gain| gain.estimate);
        Some(StandIn { player: player.to_owned(), result: inquiry.mean(results)?, gain })
    };
    let of_all_sides = |game: usize| {
        let sides = &inquiry.sides.0;
        sides.iter().map(|side| inquiry.result(game, side[0])).sum::<f64>() / sides.len() as f64
    };
    let others = measured
        .iter()
        .filter_map(|(other, (gain, results))| row(&other.name, results, Some(gain)));
    let skilled =
        row("the skilled player", &(0..inquiry.games.len()).map(of_all_sides).collect_vec(), None)
            .filter(|_| !measured.is_empty());
    diagnosis.stand_ins = chain(skilled, others).collect();
    let Some(Caution { misgiving, cure, is_named }) = &plan.caution else {
        return Ok(Competence::Firm);
    };
    diagnosis.more_effort = (!is_named).then(|| cure.clone());

    let gains = |role| {
        let own = measured.iter().filter(move |(contender, _)| contender.role == role);
        own.map(|(contender, (gain, _))| (&contender.name, gain))
    };
    let better = gains(Role::Strategy).find(|(_, gain)| gain.low > 0.0);
    let noun = inquiry.scale.noun();
    let junior = gains(Role::Junior).next();
    let reason = match (better, junior) {
        _ if !beats_luck => "the players are not shown to beat random play".to_owned(),
        (Some((name, gain)), _) => {
            format!("{name} beats the players, by {}", digits.gap(gain.value()))
        }
        (_, Some((_, gain))) if gain.value() < -QUICKLY * margin && gain.high < 0.0 => format!(
            "the players are still improving, and with half the effort their {noun} would be {} lower",
            digits.gap(-gain.value())
        ),
        _ if let Some(misgiving) = misgiving => misgiving.clone(),
        (_, junior) => {
            if junior.is_some_and(|(_, gain)| gain.estimate.bounds().0 < -2.0 * QUICKLY * margin) {
                diagnosis.doubt("that better players would play otherwise");
            }
            return Ok(Competence::Firm);
        }
    };
    diagnosis.reservation = Some(format!("{reason}. {cure}"));
    Ok(if beats_luck || *is_named { Competence::Provisional } else { Competence::Unproven })
}

/// Takes out the faults that weak players could show in a sound game, and says what they were.
pub fn withhold(
    inquiry: &Inquiry<'_>,
    competence: Competence,
    diagnosis: &mut Diagnosis,
) -> Result<(), Stop> {
    let is_of_seat = |fault: &Fault| fault.kind == FaultKind::SeatAdvantage;
    let is_in_question =
        competence == Competence::Provisional && diagnosis.faults.iter().any(is_of_seat);
    let favoured = if is_in_question { favoured_among_others(inquiry)? } else { Vec::new() };
    let may_be_theirs = |fault: &mut Fault| match (competence, fault.kind) {
        (Competence::Firm, _) => false,
        (Competence::Unproven, _) => true,
        (_, FaultKind::SeatAdvantage) => !favoured.iter().any(|&seat| fault.is_of_seat(seat)),
        (_, kind) => {
            matches!(kind, FaultKind::Endless | FaultKind::Drawish | FaultKind::DeadOption)
        }
    };
    let withheld =
        diagnosis.faults.extract_if(.., may_be_theirs).map(|fault| fault.clause).collect_vec();
    if !withheld.is_empty() {
        let clauses = withheld.join("; ");
        diagnosis.sentences.push(format!(
            "This may be the players' own doing, and is not counted as a fault: {clauses}."
        ));
        diagnosis.doubt("a fault that only better players would show");
    }
    diagnosis.could_hide_fault |= competence == Competence::Unproven;
    Ok(())
}

/// The first seat of each side that does better than the others when the first stand-in has every seat.
/// A strategy that breaks its ties by the seats' order can favour one all by itself.
fn favoured_among_others(inquiry: &Inquiry<'_>) -> Result<Vec<usize>, Stop> {
    let Inquiry { lab, games, sides, yardstick, .. } = inquiry;
    let Some(other) = lab.plan.stand_ins.first() else { return Ok(Vec::new()) };
    let cast = &other.cast.clone().with_opening(inquiry.skilled.opening());
    let play = |effort| unless_failed(inquiry.results(cast, cast, 0..games.len(), effort));
    let results = lab.task("others' seats", FOR_DOUBTS, play)?.unwrap_or_default();
    let mean = results.iter().sum::<f64>() / results.len() as f64;
    let is_favoured = |&seat: &usize| {
        let lead = |(result, notes): (&f64, &Notes<'_>)| {
            if sides.on(notes.story.trial)[0] == seat { result - mean } else { f64::NAN }
        };
        yardstick
            .difference(&results.iter().zip(*games).map(lead).collect_vec())
            .is_some_and(|lead| lead.low > 0.0)
    };
    Ok(sides.0.iter().map(|side| side[0]).filter(is_favoured).collect())
}
