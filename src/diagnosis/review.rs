//! A second look at single choices of skilled games, by a far deeper search.
//!
//! A quick search takes a poor option now and then by mistake, so its own choices cannot show that an
//! option is never worth taking.

use itertools::Itertools;

use super::inquiry::Inquiry;
use super::lab::{Lab, SEARCHING, in_an_experiment, within};
use super::notes::{Notes, Offer};
use super::usage::Usage;
use crate::game::Stop;
use crate::random::{Purpose, Stream};
use crate::stats::Evidence;
use crate::tabletop::agent::{Agent, Choice, Player, Relevance};
use crate::tabletop::{Event, Halt, Host, OptionSet, Simulator, Trail};

const MAX_CHOICES: usize = 1500;

/// How often the reviewer takes a subject where the choice matters, asked about one offer in each game.
pub fn preference(
    inquiry: &Inquiry<'_>,
    reviewer: &dyn Player,
    usage: &Usage<'_>,
    effort: f64,
) -> Result<Option<Evidence>, Stop> {
    let by_game = usage.offers.chunk_by(|a, b| a.0 == b.0).take(MAX_CHOICES);
    let offers = by_game.map(|offers| offers[offers[0].0 % offers.len()]).collect_vec();
    let options = &usage.options();
    let taken = within(effort, 0..offers.len(), |place| {
        let (game, offer) = offers[place];
        review(inquiry.lab, reviewer, &inquiry.games[game], offer, options)
            .map_err(|halt| in_an_experiment(inquiry.lab.game, halt))
    })?;
    Ok(inquiry.yardstick.strictness.share(&taken))
}

/// 1 if the reviewer takes one of the options, 0 if not, and NaN if the choice hardly matters.
fn review(
    Lab { game, workshop, .. }: Lab<'_>,
    reviewer: &dyn Player,
    notes: &Notes<'_>,
    &Offer { seat, offered, .. }: &Offer,
    options: &OptionSet,
) -> Result<(f64, u64), Halt> {
    if notes.stages.is_none() {
        return Ok((f64::NAN, 0));
    }
    let outcomes = notes.story.outcomes();
    let mut engine = game.rulebook.engine()?;
    let mut luck = notes.story.trial.stream(Purpose::Aside(1));
    let mut review = Review {
        trail: Trail::new(&outcomes),
        seat,
        options,
        offers_to_pass: luck.below(offered as usize),
        agent: reviewer.agent(seat, game.players()),
        simulator: game.simulator(workshop.monitor)?,
        luck,
        preference: f64::NAN,
    };
    let mut play = || {
        engine.set_up(&mut review)?;
        while engine.turn(&mut review)?.is_none() {}
        Ok(())
    };
    match play() {
        Ok(()) | Err(Halt::Enough) => {
            let steps = engine.work() + review.simulator.engine.work() + review.agent.work();
            Ok((review.preference, (SEARCHING * steps as f64) as u64))
        }
        Err(halt) => Err(halt),
    }
}

/// Shows an agent a recorded game as one seat saw it, and asks it about one choice.
struct Review<'a> {
    trail: Trail<'a>,
    seat: usize,
    options: &'a OptionSet,
    offers_to_pass: usize,
    agent: Box<dyn Agent + 'a>,
    simulator: Simulator<'a>,
    luck: Stream,
    preference: f64,
}

impl Host for Review<'_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        let outcome = self.trail.next(event).ok_or(Halt::Enough)?;
        let is_own = event.chooser() == Some(self.seat);
        let offered = if is_own { self.options.offered_in(event) } else { Vec::new() };
        if (1..event.len()).contains(&offered.len()) {
            if self.offers_to_pass == 0 {
                let (stream, simulator) = (&mut self.luck, Some(&mut self.simulator));
                let decision =
                    self.agent.choose(Choice { event, denied: &[], stream, simulator })?;
                if let Some(decision) = decision.filter(|made| made.relevance == Relevance::Matters)
                {
                    self.preference = offered.contains(&event.key(decision.option)).into();
                }
                return Err(Halt::Enough);
            }
            self.offers_to_pass -= 1;
        }
        if event.audience.has(self.seat) {
            self.agent.observe(event, outcome);
        }
        Ok(outcome)
    }
}
