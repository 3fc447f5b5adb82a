//! A second look at single choices of skilled games, by a far deeper search.
//!
//! A quick search takes a poor option now and then by mistake, so its own choices cannot show that
//! one is never worth taking.

use super::lab::{Inquiry, within};
use super::notes::Notes;
use super::plan::in_an_experiment;
use crate::game::Stop;
use crate::random::{Purpose, Stream};
use crate::tabletop::search::{Imagination, Searcher, Trail};
use crate::tabletop::{Engine, Event, Halt, Host, Key, Rulebook};

const DEPTH_FACTOR: u32 = 16;
const MIN_PLAYOUTS: u32 = 512;
const MAX_PLAYOUTS: u32 = 4096;
const MAX_CHOICES: usize = 1500;

/// `offers` are games, each with a seat that was offered the option. For one of its offers in each,
/// this gives 1 if the option is taken, 0 if not, and NaN if the choice hardly matters.
pub fn preferences<R: Rulebook>(
    inquiry: &Inquiry<'_, R>,
    option: Key,
    offers: &[(usize, usize)],
    effort: f64,
) -> Result<Vec<f64>, Stop> {
    within(effort, offers.len().min(MAX_CHOICES), |place| {
        let (game, seat) = offers[place];
        review(inquiry, &inquiry.games[game], seat, option)
            .map_err(|halt| in_an_experiment(inquiry.lab.ruleset, halt))
    })
}

fn review<R: Rulebook>(
    inquiry: &Inquiry<'_, R>,
    notes: &Notes,
    seat: usize,
    option: Key,
) -> Result<(f64, u64), Halt> {
    let Some(story) = &notes.story else { return Ok((f64::NAN, 0)) };
    let (lab, rules) = (&inquiry.lab, &inquiry.lab.ruleset.rules);
    let (mut engine, mut spare) = (rules.engine()?, rules.engine()?);
    let mut luck = notes.trial.stream(Purpose::Aside(1));
    let playouts = (DEPTH_FACTOR * lab.plan.playouts).clamp(MIN_PLAYOUTS, MAX_PLAYOUTS);
    let mut reviewer = Reviewer {
        trail: Trail(story.outcomes.iter()),
        seat,
        option,
        offers_to_pass: luck.below(notes.offers[&(seat, option)].offered as usize),
        searcher: Searcher::new(seat, lab.players(), playouts),
        imagination: Imagination {
            engine: &mut spare,
            max_turns: lab.ruleset.max_turns,
            monitor: lab.monitor,
        },
        luck,
        preference: f64::NAN,
    };
    let mut play = || {
        engine.set_up(&mut reviewer)?;
        while engine.turn(&mut reviewer)?.is_none() {}
        Ok(())
    };
    match play() {
        Ok(()) | Err(Halt::Enough) => Ok((reviewer.preference, engine.work() + spare.work())),
        Err(halt) => Err(halt),
    }
}

/// Sits through a game as one seat saw it, and thinks at one choice.
struct Reviewer<'a, E: Engine> {
    trail: Trail<'a>,
    seat: usize,
    option: Key,
    offers_to_pass: usize,
    searcher: Searcher<E>,
    imagination: Imagination<'a, E>,
    luck: Stream,
    preference: f64,
}

impl<E: Engine> Host for Reviewer<'_, E> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        let outcome = self.trail.next(event).ok_or(Halt::Enough)?;
        let copies = || (0..event.len()).filter(|&option| event.key(option) == self.option).count();
        if event.chooser() == Some(self.seat) && (1..event.len()).contains(&copies()) {
            if self.offers_to_pass == 0 {
                let thought = self.searcher.choose(event, &mut self.imagination, &mut self.luck)?;
                if let Some(thought) = thought.filter(|thought| thought.matters) {
                    self.preference = (event.key(thought.option) == self.option).into();
                }
                return Err(Halt::Enough);
            }
            self.offers_to_pass -= 1;
        }
        self.searcher.observe(event, outcome);
        Ok(outcome)
    }
}
