//! Who is ahead as a game goes on, judged by playing on from there.

use itertools::Itertools;

use super::inquiry::{Inquiry, Tell};
use super::lab::within;
use super::notes::{Notes, Stages};
use super::plan::Cast;
use super::scoreboard::{is_drawn, share_of_win};
use super::shares::{FOR_COURSE, FOR_DOUBTS};
use crate::digits::Digits;
use crate::game::{Course, Diagnosis, Fault, FaultKind, Stop};
use crate::random::{Purpose, Trial};
use crate::stats::Evidence;
use crate::tabletop::Trail;

/// The winner is all but known if the leader goes on to win this often.
const ALL_BUT_KNOWN: f64 = 0.9;
/// A game with fewer turns or choices has no first third.
const MIN_STAGES: usize = 4;
const PLAYOUTS_TO_JUDGE: u32 = 24;
const MAX_JUDGED_GAMES: usize = 2000;
const PLAYOUTS_TO_DRAW: u32 = 300;
const MAX_POINTS: usize = 40;
/// A lead changes only when another player is ahead by more than the playouts' own noise. This is that
/// noise at `PLAYOUTS_TO_DRAW`, and it grows where the effort allows fewer playouts.
const CLEAR_LEAD: f64 = 0.08;

pub fn examine(
    inquiry: &Inquiry<'_>,
    diagnosis: &mut Diagnosis,
    tell: &mut Tell<'_>,
) -> Result<(), Stop> {
    let is_won = |notes: &&Notes<'_>| notes.stages.is_some() && !is_drawn(&notes.record.scores);
    let games = &inquiry.games[..inquiry.games.len().min(MAX_JUDGED_GAMES)];
    let won = games.iter().filter(is_won).filter_map(|notes| Some((notes, notes.stages.as_ref()?)));
    let won = won.sorted_by_key(|(_, stages)| stages.starts.len()).collect_vec();
    let middling = won.get(won.len() / 2).filter(|(_, stages)| stages.starts.len() >= MIN_STAGES);
    let Some(&(notes, stages)) = middling else { return Ok(()) };

    let seer = Seer::new(inquiry);
    let foresee = |game: usize| {
        let Some(stages) = games[game].stages.as_ref().filter(|_| is_won(&&games[game])) else {
            return Ok((f64::NAN, 0));
        };
        let third = stages.starts.get(stages.starts.len() / 3).copied().unwrap_or(0);
        let Forecast { chances, steps, .. } =
            seer.forecast(&games[game], third, PLAYOUTS_TO_JUDGE)?;
        let scores = inquiry.sides.scores(&games[game].record);
        Ok((f64::from(share_of_win(&scores, leader(&chances)) > 0.0), steps))
    };
    let (lab, share) = (inquiry.lab, FOR_COURSE / 2.0);
    let mut foreseen =
        lab.task("leaders", share, |_| within(seer.effort, 0..games.len(), foresee))?;
    let is_open =
        |share: Evidence| share.low <= ALL_BUT_KNOWN && share.estimate.bounds().1 > ALL_BUT_KNOWN;
    if inquiry.yardstick.share(&foreseen).is_some_and(is_open) {
        let rest = foreseen.len()..games.len();
        foreseen
            .extend(lab.task("more leaders", FOR_DOUBTS, |effort| within(effort, rest, foresee))?);
    }
    diagnosis.course = Some(lab.task("course", share, |_| seer.course(notes, stages))?);
    let Some(share) = inquiry.yardstick.share(&foreseen) else { return Ok(()) };
    let often = Digits::fixed(true, 0).estimate(share.estimate);
    if share.low > ALL_BUT_KNOWN {
        let clause = format!("whoever leads after the first third goes on to win {often}");
        let mut fault = Fault::new(FaultKind::DecidedEarly, share.estimate, clause);
        tell(&mut fault, foreseen.iter().position(|&hit| hit == 1.0).unwrap_or(0), None);
        diagnosis.faults.push(fault);
    } else {
        diagnosis.sentences.push(format!(
            "Whoever leads after the first third goes on to win {often} of the games that are won."
        ));
        if is_open(share) {
            diagnosis.doubt("that the winner is known early");
        }
    }
    Ok(())
}

fn leader(chances: &[f64]) -> usize {
    chances.iter().position_max_by(|a, b| a.total_cmp(b)).unwrap_or(0)
}

struct Forecast {
    /// By side, its share of the wins.
    chances: Vec<f64>,
    /// The playouts that finished.
    playouts: f64,
    steps: u64,
}

/// Plays games on from some point.
struct Seer<'a> {
    inquiry: &'a Inquiry<'a>,
    /// The trained players, unless they would always play the same game. Otherwise random ones.
    players: Option<Cast>,
    effort: f64,
}

impl<'a> Seer<'a> {
    fn new(inquiry: &'a Inquiry<'a>) -> Self {
        let plan = inquiry.lab.plan;
        let has_variety = plan.models.first().is_some_and(|model| !model.is_repetitive);
        let players = has_variety.then(|| Cast::learned(&plan.models));
        Self { inquiry, players, effort: plan.course_effort }
    }

    fn course(&self, notes: &Notes<'_>, Stages { starts, unit }: &Stages) -> Result<Course, Stop> {
        let shown = (0..starts.len()).step_by(starts.len().div_ceil(MAX_POINTS)).collect_vec();
        let mut points = within(f64::INFINITY, 0..shown.len(), |point| {
            let Forecast { chances, playouts, steps } =
                self.forecast(notes, starts[shown[point]], PLAYOUTS_TO_DRAW)?;
            let noise = CLEAR_LEAD * (f64::from(PLAYOUTS_TO_DRAW) / playouts).sqrt();
            Ok::<_, Stop>(((shown[point], chances, noise), steps))
        })?;
        let Inquiry { lab, sides, .. } = self.inquiry;
        let scores = sides.scores(&notes.record);
        let result = (0..scores.len()).map(|side| share_of_win(&scores, side));
        points.push((starts.len(), result.collect(), CLEAR_LEAD));
        let (mut ahead, mut lead_changes) = (leader(&points[0].1), Vec::new());
        for (stage, chances, noise) in &points {
            if chances[leader(chances)] - chances[ahead] > *noise {
                ahead = leader(chances);
                lead_changes.push(*stage);
            }
        }
        Ok(Course {
            trial: lab.plan.plays_trials.then_some(notes.story.trial),
            unit: (*unit).to_owned(),
            is_skilled: self.players.is_some(),
            points: points.into_iter().map(|(stage, chances, _)| (stage, chances)).collect(),
            lead_changes,
        })
    }

    /// How a game ends, if it is played on after so many of its `events`.
    fn forecast(&self, notes: &Notes<'_>, events: u32, playouts: u32) -> Result<Forecast, Stop> {
        let Inquiry { lab, sides, .. } = self.inquiry;
        let random = Cast::random(lab.game.players());
        let seats = self.players.as_ref().unwrap_or(&random).seats(notes.story.trial);
        let seed = notes.story.trial.stream(Purpose::Aside(0)).word();
        let outcomes = notes.story.outcomes();
        let (mut wins, mut finished, mut steps) = (vec![0.0; sides.0.len()], 0.0, 0);
        for number in 0..playouts.into() {
            let mut start = Trail::new(&outcomes[..events as usize]);
            let played = lab.probe(seats, Trial { seed, number }, &mut start)?;
            let scores = sides.scores(&played.record);
            (0..scores.len()).for_each(|side| wins[side] += share_of_win(&scores, side));
            finished += f64::from(!scores.is_empty());
            steps += played.steps;
            // Where games are very long, a few playouts must do.
            if (steps * MAX_POINTS as u64) as f64 > self.effort {
                break;
            }
        }
        let chances = wins.iter().map(|wins| wins / f64::max(finished, 1.0)).collect();
        Ok(Forecast { chances, playouts: finished, steps })
    }
}
