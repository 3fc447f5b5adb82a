//! The step of a skilled game that shows a fault.

use itertools::{Itertools, chain};

use super::inquiry::Inquiry;
use super::lab::each;
use super::notes::Notes;
use super::plan::Cast;
use super::shares::FOR_A_MOMENT;
use super::story::Beat;
use super::usage::Usage;
use crate::english::counted;
use crate::game::{FaultKind, Moment};
use crate::tabletop::film::MIN_PLAYOUTS;
use crate::tabletop::{Event, Halt, OptionSet, Trail, Witness};

const MAX_OPTIONS: usize = 6;
const MAX_PLAYOUTS: usize = 4000;

/// A choice among several options, in a recorded game.
struct Crossroads {
    event: usize,
    seat: usize,
    /// Each with its outcome: the option taken, then those at fault, then the others.
    options: Vec<(usize, String)>,
    /// The first of the options at fault, if any is on offer.
    suspect: Option<String>,
    takes_suspect: bool,
    is_idle: bool,
}

/// `usage` is the option or the card at fault. `has_odds` says whether to spend effort on the options.
pub fn of(
    inquiry: &Inquiry<'_>,
    notes: &Notes<'_>,
    kind: FaultKind,
    usage: Option<&Usage<'_>>,
    has_odds: bool,
) -> Option<Moment> {
    let stage = notes.stages.as_ref().and_then(|stages| stages.starts.get(stages.starts.len() / 3));
    match (kind, stage) {
        (FaultKind::Endless, _) => {
            return Some(Moment::new(usize::MAX, "This game was stopped here, unfinished."));
        }
        (FaultKind::Drawish, _) => {
            return Some(Moment::new(usize::MAX, "This game ends here, in a draw."));
        }
        (FaultKind::DecidedEarly, Some(&third)) => {
            let sentence = "A third of this game is over here, and its leader goes on to win.";
            return Some(Moment::new(third as usize, sentence));
        }
        _ => {}
    }
    let is_strong = matches!(kind, FaultKind::DominantOption | FaultKind::StrongCard);
    let outcomes = notes.story.outcomes();
    let choices = crossroads(inquiry, notes, &outcomes, usage.map(Usage::options))?;
    let rank = |at: &&Crossroads| (at.suspect.is_none(), at.takes_suspect != is_strong, at.is_idle);
    let at = choices.iter().min_by_key(rank)?;
    let (player, taken) = (at.seat + 1, &at.options[0].1);
    let mut moment = Moment::new(
        at.event,
        match &at.suspect {
            Some(_) if at.takes_suspect => format!("Here player {player} takes '{taken}'."),
            Some(suspect) => {
                format!("Here player {player} is offered '{suspect}', and takes '{taken}'.")
            }
            None if kind == FaultKind::SeatAdvantage => {
                format!(
                    "The favoured side does better in this game. Here player {player} takes '{taken}'."
                )
            }
            None => format!("Here player {player} takes '{taken}'."),
        },
    );
    if has_odds && let Some((method, odds)) = odds(inquiry, &outcomes[..at.event], at) {
        moment.sentence += &method;
        moment.odds = odds;
    }
    Some(moment)
}

/// How the chooser fares after each option, and a sentence that says so.
fn odds(
    inquiry: &Inquiry<'_>,
    before: &[u32],
    at: &Crossroads,
) -> Option<(String, Vec<(String, String)>)> {
    let Inquiry { lab, scale, .. } = inquiry;
    let (judge, options) =
        (lab.plan.judge(FOR_A_MOMENT), &at.options[..at.options.len().min(MAX_OPTIONS)]);
    let playouts = MAX_PLAYOUTS.min(judge.as_ref()?.playouts(lab.game).ok()? / options.len());
    let judge = judge.filter(|_| playouts >= MIN_PLAYOUTS)?;
    let fare = |(outcome, text): &(usize, String)| {
        let outcomes = [before, &[*outcome as u32]].concat();
        let records = judge.play_on(lab.game, &outcomes, playouts).unwrap_or_default();
        let results = records.iter().map(|record| scale.result(record, at.seat)).collect_vec();
        let strictness = inquiry.yardstick.strictness;
        let found = if scale.has_shares {
            strictness.share(&results)
        } else {
            strictness.difference(&results, 0.0)
        };
        Ok(found.map(|found| (text.clone(), scale.digits().range(found.estimate))))
    };
    let odds = each(options, fare).ok()?.into_iter().collect::<Option<_>>()?;
    let method = format!(
        " These are its {} after {}, when {} play on {} from the position as it really was.",
        if scale.has_shares { "chances" } else { "scores" },
        if options.len() < at.options.len() {
            "that and some of the other options"
        } else {
            "each option"
        },
        judge.name,
        counted(playouts as u64, "time")
    );
    Some((method, odds))
}

fn crossroads(
    inquiry: &Inquiry<'_>,
    notes: &Notes<'_>,
    outcomes: &[u32],
    suspects: Option<OptionSet>,
) -> Option<Vec<Crossroads>> {
    let (trial, nobody) = (notes.story.trial, Cast::random(inquiry.lab.game.players()));
    let beats = notes.story.beats().collect_vec();
    let mut scout = Scout {
        trail: Trail::new(outcomes),
        beats: &beats,
        suspects,
        events: 0,
        found: Vec::new(),
    };
    inquiry.lab.probe(nobody.seats(trial), trial, &mut scout).ok()?;
    Some(scout.found)
}

struct Scout<'a> {
    trail: Trail<'a>,
    beats: &'a [Beat],
    suspects: Option<OptionSet>,
    events: usize,
    found: Vec<Crossroads>,
}

impl Witness for Scout<'_> {
    fn dictate(&mut self, event: &Event<'_>) -> Option<usize> {
        self.trail.next(event)
    }

    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        let (number, is_idle) =
            (self.events, self.beats.get(self.events).ok_or(Halt::Enough)?.is_idle);
        self.events += 1;
        let Some(seat) = event.chooser().filter(|_| event.is_uncertain()) else { return Ok(()) };
        let keys = self.suspects.as_ref().map_or(Vec::new(), |suspects| suspects.offered_in(event));
        let suspects = keys.iter().filter_map(|&key| event.position(key)).collect_vec();
        if suspects.is_empty() && !self.found.is_empty() {
            return Ok(());
        }
        let options = chain!([outcome], suspects.iter().copied(), 0..event.len());
        let options = options.unique_by(|&option| event.key(option)).take(MAX_OPTIONS + 1);
        self.found.push(Crossroads {
            event: number,
            seat,
            options: options.map(|option| (option, event.label(option))).collect(),
            suspect: suspects.first().map(|&option| event.label(option)),
            takes_suspect: keys.contains(&event.key(outcome)),
            is_idle,
        });
        Ok(())
    }
}
