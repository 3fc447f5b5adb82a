//! A first look at a game, by random play, before any training.

use super::model::Costs;
use super::perception::{Schema, SchemaSurvey};
use super::practice::{Ending, MAX_GAME_STEPS, in_practice};
use crate::game::{Monitor, Stop};
use crate::random::{Purpose, Stream, Trial};
use crate::tabletop::engine::{Halt, Host};
use crate::tabletop::event::Event;
use crate::tabletop::game::Tabletop;

const MAX_GAMES: u64 = 300;
/// The parts of values that the survey may read.
const MAX_PARTS: u64 = 3_000_000;
/// With fewer bits of luck than this in a game, good players soon repeat their games.
const LITTLE_LUCK: u64 = 10;
/// No experiment draws from this stream.
const SURVEY: Purpose = Purpose::Aside(202);

pub struct Survey {
    pub schema: Schema,
    /// Of the games that ended.
    pub endings: Vec<Ending>,
    pub costs: Costs,
    pub is_repetitive: bool,
    /// The mean numbers of events, and of turns, in a game.
    pub length: (f64, f64),
}

struct Onlooker {
    schema: SchemaSurvey,
    stream: Stream,
    events: u64,
    /// The bits of luck so far, at most.
    luck: u64,
}

impl Host for Onlooker {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        let outcome = event.at_random(&mut self.stream);
        self.events += 1;
        self.luck += if event.chooser().is_none() { event.len().ilog2().into() } else { 0 };
        if self.schema.work() < MAX_PARTS {
            self.schema.note(event, outcome);
        }
        Ok(outcome)
    }
}

impl Survey {
    pub fn of(game: &Tabletop, monitor: Monitor<'_>) -> Result<Self, Stop> {
        let mut engine = game.rulebook.engine()?;
        let stream = Trial { seed: 0, number: 0 }.stream(SURVEY);
        let mut host =
            Onlooker { schema: SchemaSurvey::new(game.players()), stream, events: 0, luck: 0 };
        let (mut endings, mut games, mut turns) = (Vec::new(), 0, 0u64);
        while games < MAX_GAMES {
            monitor.check()?;
            games += 1;
            let limit = engine.work() + MAX_GAME_STEPS / 100;
            let mut play = || {
                engine.forget()?;
                engine.set_up(&mut host)?;
                for turn in 1..=game.max_turns {
                    turns += 1;
                    if let Some(scores) = engine.turn(&mut host)? {
                        return Ok(Some(Ending { scores: scores.to_vec(), turns: turn }));
                    }
                    if engine.work() > limit {
                        break;
                    }
                }
                Ok(None)
            };
            endings.extend(play().map_err(|halt| in_practice(game, halt))?);
            if host.schema.work() >= MAX_PARTS || engine.work() > MAX_GAME_STEPS / 30 {
                break;
            }
        }
        // Luau's native code and its interpreter may count a few instructions differently. Keeping three
        // binary digits hides that.
        let steps = (10 * engine.work() + 2 * engine.instructions()) / host.events.max(1) + 1;
        let event = steps >> steps.ilog2().saturating_sub(2) << steps.ilog2().saturating_sub(2);
        let costs =
            Costs { event, snapshot: 200 + 3 * host.schema.largest_state as u64, choice: 1 };
        let schema = host.schema.finish();
        let is_repetitive = schema.is_open && host.luck < LITTLE_LUCK * games;
        let length = (host.events as f64 / games as f64, turns as f64 / games as f64);
        Ok(Self { schema, endings, costs, is_repetitive, length })
    }
}
