//! A second look at single choices of skilled games, by a far deeper search.
//!
//! A quick search takes a poor option now and then by mistake, so its own choices cannot show that an
//! option is never worth taking.

use super::inquiry::Inquiry;
use super::lab::{Lab, in_an_experiment, within};
use super::notes::Notes;
use crate::game::Stop;
use crate::random::{Purpose, Stream};
use crate::tabletop::agent::{Agent, Choice, Player, Relevance};
use crate::tabletop::{Event, Halt, Host, Key, Simulator, Trail};

const MAX_CHOICES: usize = 1500;

/// `offers` are games, each with a seat that was offered the option. For one offer in each game, the
/// result is 1 if the reviewer takes the option, 0 if not, and NaN if the choice hardly matters.
pub fn preferences(
    inquiry: &Inquiry<'_>,
    reviewer: &dyn Player,
    option: Key,
    offers: &[(usize, usize)],
    effort: f64,
) -> Result<Vec<f64>, Stop> {
    within(effort, offers.len().min(MAX_CHOICES), |place| {
        let (game, seat) = offers[place];
        review(inquiry.lab, reviewer, &inquiry.games[game], seat, option)
            .map_err(|halt| in_an_experiment(inquiry.lab.game, halt))
    })
}

fn review(
    Lab { game, monitor, .. }: Lab<'_>,
    reviewer: &dyn Player,
    notes: &Notes,
    seat: usize,
    option: Key,
) -> Result<(f64, u64), Halt> {
    let Some(story) = &notes.story else { return Ok((f64::NAN, 0)) };
    let mut engine = game.rulebook.engine()?;
    let mut luck = notes.trial.stream(Purpose::Aside(1));
    let mut review = Review {
        trail: Trail::new(&story.outcomes),
        seat,
        option,
        offers_to_pass: luck.below(notes.offers[&(seat, option)].offered as usize),
        agent: reviewer.agent(seat, game.players()),
        simulator: game.simulator(monitor)?,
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
            Ok((review.preference, steps))
        }
        Err(halt) => Err(halt),
    }
}

/// Shows an agent a recorded game as one seat saw it, and asks it about one choice.
struct Review<'a> {
    trail: Trail<'a>,
    seat: usize,
    option: Key,
    offers_to_pass: usize,
    agent: Box<dyn Agent + 'a>,
    simulator: Simulator<'a>,
    luck: Stream,
    preference: f64,
}

impl Host for Review<'_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        let outcome = self.trail.next(event).ok_or(Halt::Enough)?;
        let copies = || (0..event.len()).filter(|&option| event.key(option) == self.option).count();
        if event.chooser() == Some(self.seat) && (1..event.len()).contains(&copies()) {
            if self.offers_to_pass == 0 {
                let (stream, simulator) = (&mut self.luck, Some(&mut self.simulator));
                let decision =
                    self.agent.choose(Choice { event, denied: None, stream, simulator })?;
                if let Some(decision) = decision.filter(|made| made.relevance == Relevance::Matters)
                {
                    self.preference = (event.key(decision.option) == self.option).into();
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
