//! The verdict on one set of rules, from what solving and diagnosing them found.

use itertools::{Itertools, chain};

use crate::game::{Answer, Diagnosis, Fault, FaultKind, Findings, Method, Observation, Study};

const RANKED_BY: &str =
    "From the most broken to the least: by the number of faults, and then by the gravest.";

pub fn judge(study: &Study<'_>) -> Option<Findings> {
    let answer = study.by(Method::Solve).and_then(Observation::answer);
    let diagnosis = study.by(Method::Diagnose).and_then(Observation::diagnosis);
    let faults = faults(answer, diagnosis);
    let solved = answer
        .map(|answer| answer.conclusion.clone().unwrap_or("The game is unsolved.".to_owned()));
    // With nothing else to say, the solution is the verdict, and is not said twice.
    let said_below = solved.iter().filter(|_| diagnosis.is_some() || !faults.is_empty());
    let notes = answer.into_iter().flat_map(|answer| &answer.notes);
    let sentences = diagnosis.into_iter().flat_map(|diagnosis| &diagnosis.sentences);
    let gravest = faults.first().map_or(u64::MAX, |fault| fault.kind as u64);
    Some(Findings {
        sentences: chain!(said_below, notes, sentences).cloned().collect_vec(),
        tables: answer.map_or(Vec::new(), |answer| answer.tables.clone()),
        soundness: diagnosis.map(|_| vec![u64::MAX - faults.len() as u64, gravest]),
        ranked_by: RANKED_BY.to_owned(),
        conclusion: diagnosis.map(without_faults).or(solved),
        faults,
        could_hide_fault: diagnosis.is_some_and(|diagnosis| diagnosis.could_hide_fault),
        reservation: diagnosis.and_then(|diagnosis| diagnosis.reservation.clone()),
        team_result: diagnosis.and_then(|diagnosis| diagnosis.team_result.clone()),
        ..Findings::default()
    })
}

/// A proof of how the game ends takes the place of whatever sampled games showed of that.
fn faults(answer: Option<&Answer>, diagnosis: Option<&Diagnosis>) -> Vec<Fault> {
    let proof =
        answer.and_then(|answer| answer.proof.as_ref()).or_else(|| diagnosis?.proof.as_ref());
    let is_of_ending = |fault: &Fault| {
        matches!(fault.kind, FaultKind::Endless | FaultKind::SeatAdvantage | FaultKind::Drawish)
    };
    let sampled = diagnosis.into_iter().flat_map(|diagnosis| &diagnosis.faults);
    chain(proof, sampled.filter(|fault| proof.is_none() || !is_of_ending(fault))).cloned().collect()
}

/// What to say of a diagnosis that has found no fault.
fn without_faults(diagnosis: &Diagnosis) -> String {
    let opening = match diagnosis.could_hide_fault {
        true => "Too little evidence to say whether the game is broken.",
        false => "No fault found.",
    };
    let spots = diagnosis.blind_spots.join(", or ");
    let missed = (!spots.is_empty()).then(|| format!("The diagnosis could have missed {spots}."));
    // A provisional verdict has said so already.
    let is_wanted = diagnosis.could_hide_fault && diagnosis.reservation.is_none();
    chain!([opening.to_owned()], missed, diagnosis.more_effort.clone().filter(|_| is_wanted))
        .join(" ")
}
