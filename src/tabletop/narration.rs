//! Events and situations in words.

use itertools::{Itertools, chain};

use super::engine::{Engine, Halt};
use super::event::{Action, Audience, Event};
use super::recall::Memory;

const MAX_OPTIONS_LISTED: usize = 20;

/// How much of an event someone is told, from the least up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reader {
    /// What the outcome looks like.
    Onlooker,
    /// Also which twin it is.
    Informed,
    /// Also the options.
    Chooser,
    /// Also the odds.
    Author,
}

impl Reader {
    pub fn in_seat(seat: usize, event: &Event<'_>) -> Self {
        match event.chooser() {
            Some(chooser) if chooser == seat => Self::Chooser,
            _ if event.informed.has(seat) => Self::Informed,
            _ => Self::Onlooker,
        }
    }
}

pub fn describe(event: &Event<'_>, outcome: usize, reader: Reader) -> String {
    let taken =
        || if reader == Reader::Onlooker { event.text(outcome) } else { event.label(outcome) };
    match event.action {
        Action::Roll { sides } if reader == Reader::Author => {
            format!("a roll from 1 to {sides} gives {}", outcome + 1)
        }
        Action::Roll { .. } => format!("a roll gives {}", outcome + 1),
        Action::Rolls(pool) => {
            let sides = (reader == Reader::Author).then(|| format!(" from 1 to {}", pool.sides));
            format!(
                "rolls{} give {}",
                sides.unwrap_or_default(),
                pool.faces(outcome).iter().join(", ")
            )
        }
        Action::Chance { probability } if reader == Reader::Author => {
            format!("a chance of {probability} comes out {}", outcome == 1)
        }
        Action::Chance { .. } => format!("a chance comes out {}", outcome == 1),
        Action::Draw { .. } => format!("{} is drawn", taken()),
        Action::Message { values } => values.joined(" "),
        Action::Choice { seat, options, seen, .. } => {
            let mut text = format!("player {} chooses {}", seat + 1, taken());
            if reader >= Reader::Chooser {
                let listed = (0..options.len().min(MAX_OPTIONS_LISTED)).map(|at| options.label(at));
                let more = (options.len() > MAX_OPTIONS_LISTED).then(|| "…".to_owned());
                text += &format!(" from [{}]", listed.chain(more).join(", "));
                if seen.len() > 0 {
                    text += &format!(", seeing {}", seen.joined(" "));
                }
            }
            text
        }
    }
}

/// What the author is told of who saw an event, to follow its description.
pub fn seen_by(audience: Audience, players: usize) -> String {
    match &(1..=players).filter(|player| audience.has(player - 1)).collect_vec()[..] {
        seers if seers.len() == players => String::new(),
        [] => " (seen by nobody)".to_owned(),
        [player] => format!(" (seen by player {player})"),
        seers => format!(" (seen by players {})", seers.iter().join(", ")),
    }
}

/// Follows a game as [`Recall`](super::recall::Recall) does, and puts each situation into words.
#[derive(Clone)]
pub struct Narrative {
    memory: Memory,
    pub told: Vec<(Audience, String)>,
}

impl Narrative {
    pub fn new(memory: Memory) -> Self {
        Self { memory, told: Vec::new() }
    }

    pub fn start_turn(&mut self, engine: &mut dyn Engine) -> Result<(), Halt> {
        if self.memory == Memory::State {
            let state = engine.text()?;
            self.told = Vec::from_iter(state.map(|state| (Audience::EVERYONE, state)));
        }
        Ok(())
    }

    pub fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        if event.aside.is_some() {
            return;
        }
        let knowing = event.chooser().map_or(event.informed, |seat| event.informed.with(seat));
        let readers = [
            (event.audience.and(knowing), Reader::Informed),
            (event.audience.without(knowing), Reader::Onlooker),
        ];
        for (audience, reader) in
            readers.into_iter().filter(|&(audience, _)| audience != Audience::NOBODY)
        {
            self.told.push((audience, describe(event, outcome, reader)));
        }
    }

    pub fn situation(&self, seat: usize, choice: &Event<'_>) -> String {
        let known = self.told.iter().filter(|(audience, _)| audience.has(seat));
        let shown = match choice.action {
            Action::Choice { seen, .. } if seen.len() > 0 && self.memory == Memory::History => {
                Some(format!("seeing {}", seen.joined(" ")))
            }
            _ => None,
        };
        let text = chain(known.map(|(_, text)| text), &shown).join("; ");
        if text.is_empty() { "the start".to_owned() } else { text }
    }
}
