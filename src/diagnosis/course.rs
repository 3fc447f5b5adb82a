//! Who is ahead as a game goes on, judged by playing on at random from there.

use itertools::Itertools;

use super::inquiry::{Inquiry, Tell};
use super::lab::{in_an_experiment, within};
use super::notes::{Notes, Story};
use super::scoreboard::{is_drawn, share_of_win};
use crate::digits::Digits;
use crate::game::{Course, Diagnosis, Fault, FaultKind, Stop};
use crate::random::{Purpose, Stream};
use crate::tabletop::{Engine, Event, Halt, Host, Trail};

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
    let stories = inquiry
        .games
        .iter()
        .enumerate()
        .filter_map(|(game, notes)| Some((game, notes, notes.story.as_ref()?)));
    let won = stories
        .filter(|(_, notes, _)| !is_drawn(&notes.record.scores))
        .take(MAX_JUDGED_GAMES)
        .collect_vec();
    let by_length = won.iter().sorted_by_key(|(.., story)| story.stages().0.len()).collect_vec();
    let Some(&&(_, notes, story)) = by_length.get(won.len() / 2) else { return Ok(()) };
    if story.stages().0.len() < MIN_STAGES {
        return Ok(());
    }
    let effort = inquiry.lab.plan.course_effort;
    let foreseen = within(effort, won.len(), |place| {
        let (_, notes, story) = won[place];
        let stages = story.stages().0;
        let third = stages.get(stages.len() / 3).copied().unwrap_or(0);
        let Forecast { chances, steps, .. } =
            forecast(inquiry, notes, &story.outcomes[..third as usize], PLAYOUTS_TO_JUDGE, effort)?;
        Ok::<_, Stop>((
            f64::from(share_of_win(&notes.record.scores, leader(&chances)) > 0.0),
            steps,
        ))
    })?;
    diagnosis.course = Some(course(inquiry, notes, story, effort)?);
    let Some(share) = inquiry.strictness.share(&foreseen) else { return Ok(()) };
    let often = Digits::fixed(true, 0).estimate(share.estimate);
    if share.low > ALL_BUT_KNOWN {
        let clause = format!("whoever leads after the first third goes on to win {often}");
        let mut fault = Fault::new(FaultKind::DecidedEarly, share.estimate, clause);
        tell(&mut fault, won[foreseen.iter().position(|&hit| hit == 1.0).unwrap_or(0)].0);
        diagnosis.faults.push(fault);
    } else {
        diagnosis.sentences.push(format!(
            "Whoever leads after the first third goes on to win {often} of the games that are won."
        ));
        if share.high > ALL_BUT_KNOWN {
            diagnosis.doubt("that the winner is known early");
        }
    }
    Ok(())
}

fn leader(chances: &[f64]) -> usize {
    chances.iter().position_max_by(|a, b| a.total_cmp(b)).unwrap_or(0)
}

fn course(
    inquiry: &Inquiry<'_>,
    notes: &Notes,
    story: &Story,
    effort: f64,
) -> Result<Course, Stop> {
    let (stages, unit) = story.stages();
    let shown = (0..stages.len()).step_by(stages.len().div_ceil(MAX_POINTS)).collect_vec();
    let mut points = within(f64::INFINITY, shown.len(), |point| {
        let outcomes = &story.outcomes[..stages[shown[point]] as usize];
        let Forecast { chances, playouts, steps } =
            forecast(inquiry, notes, outcomes, PLAYOUTS_TO_DRAW, effort)?;
        let noise = CLEAR_LEAD * (f64::from(PLAYOUTS_TO_DRAW) / playouts).sqrt();
        Ok::<_, Stop>(((shown[point], chances, noise), steps))
    })?;
    let result =
        (0..inquiry.lab.game.players()).map(|seat| share_of_win(&notes.record.scores, seat));
    points.push((stages.len(), result.collect(), CLEAR_LEAD));
    let (mut ahead, mut lead_changes) = (leader(&points[0].1), Vec::new());
    for (stage, chances, noise) in &points {
        if chances[leader(chances)] - chances[ahead] > *noise {
            ahead = leader(chances);
            lead_changes.push(*stage);
        }
    }
    let points = points.into_iter().map(|(stage, chances, _)| (stage, chances)).collect();
    let trial = inquiry.lab.plan.plays_trials.then_some(notes.trial);
    Ok(Course { trial, unit: unit.to_owned(), points, lead_changes })
}

struct Forecast {
    /// By seat, its share of the wins.
    chances: Vec<f64>,
    /// The playouts that finished.
    playouts: f64,
    steps: u64,
}

/// How random play ends after these outcomes.
fn forecast(
    inquiry: &Inquiry<'_>,
    notes: &Notes,
    outcomes: &[u32],
    playouts: u32,
    effort: f64,
) -> Result<Forecast, Stop> {
    let game = inquiry.lab.game;
    let mut engine = game.rulebook.engine()?;
    let mut host =
        Sequel { trail: Trail::new(outcomes), luck: notes.trial.stream(Purpose::Aside(0)) };
    let (mut wins, mut finished) = (vec![0.0; inquiry.lab.game.players()], 0.0);
    let mut play_on = |engine: &mut dyn Engine| {
        host.trail = Trail::new(outcomes);
        engine.set_up(&mut host)?;
        for _ in 0..game.max_turns {
            if let Some(scores) = engine.turn(&mut host)? {
                wins.iter_mut()
                    .enumerate()
                    .for_each(|(seat, wins)| *wins += share_of_win(scores, seat));
                finished += 1.0;
                break;
            }
        }
        Ok(())
    };
    for _ in 0..playouts {
        inquiry.lab.monitor.check()?;
        play_on(&mut *engine).map_err(|halt| in_an_experiment(game, halt))?;
        // Where random play is very long, a few playouts must do.
        if (engine.work() * MAX_POINTS as u64) as f64 > effort {
            break;
        }
    }
    let chances = wins.iter().map(|wins| wins / f64::max(finished, 1.0)).collect();
    Ok(Forecast { chances, playouts: finished, steps: engine.work() })
}

/// Follows a real game's outcomes, and then goes on at random.
struct Sequel<'a> {
    trail: Trail<'a>,
    luck: Stream,
}

impl Host for Sequel<'_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        Ok(self.trail.next(event).unwrap_or_else(|| event.at_random(&mut self.luck)))
    }
}
