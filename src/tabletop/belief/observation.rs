//! All that a seat has to go on.

use rustc_hash::FxHashMap;

use crate::tabletop::event::{Action, Audience, Event, MAX_PLAYERS};
use crate::tabletop::key::Key;

/// What one seat learnt of one event.
pub struct Observation {
    pub category: Key,
    pub chooser: Option<usize>,
    /// For the seat's own choice.
    pub question: Option<Question>,
    /// `None` for the choice that the seat has yet to make.
    pub outcome: Option<Key>,
    /// The keys of the values in the outcome. Repair uses them as clues.
    pub parts: Vec<Key>,
    /// The seats from whose hands those values may have come.
    pub holders: Audience,
}

/// What a chooser is asked.
pub struct Question {
    pub key: Key,
    /// The parts of the options, sorted, since their order could give a secret away.
    pub options: Vec<Key>,
    /// The parts of what the chooser is shown.
    pub seen: Vec<Key>,
}

impl Observation {
    pub fn of(event: &Event<'_>, seat: usize, outcome: Option<usize>) -> Self {
        let mut parts = Vec::new();
        if let Some(outcome) = outcome {
            event.parts(outcome, &mut parts);
        }
        Self {
            category: event.category(),
            chooser: event.chooser(),
            question: (event.chooser() == Some(seat)).then(|| Question::of(event)),
            outcome: outcome.map(|outcome| event.seen_by(seat, outcome)),
            parts,
            holders: likely_holders(event),
        }
    }
}

impl Question {
    pub fn of(choice: &Event<'_>) -> Self {
        let mut question = Self { key: choice.question(), options: Vec::new(), seen: Vec::new() };
        if let Action::Choice { options, seen, .. } = choice.action {
            options.all_parts(&mut question.options);
            question.options.sort_unstable();
            seen.all_parts(&mut question.seen);
        }
        question
    }
}

pub struct Observations {
    pub seat: usize,
    /// While the seat is choosing, the last is that choice.
    pub events: Vec<Observation>,
    /// By part, the observed outcomes that have it, in order.
    sightings: FxHashMap<Key, Vec<Sighting>>,
}

/// A value in an observed outcome.
#[derive(Clone, Copy)]
pub struct Sighting {
    /// The number of the observation.
    pub number: usize,
    /// As in [`Observation::holders`], but nobody if the value was only repeated.
    pub holders: Audience,
}

impl Observations {
    pub fn new(seat: usize) -> Self {
        Self { seat, events: Vec::new(), sightings: FxHashMap::default() }
    }

    pub fn add(&mut self, event: &Event<'_>, outcome: usize) {
        let (observation, number) =
            (Observation::of(event, self.seat, Some(outcome)), self.events.len());
        for &part in &observation.parts {
            // A message often repeats what was just chosen or drawn.
            let is_echo = event.chooser().is_none()
                && self.events.last().is_some_and(|last| last.parts.contains(&part));
            let holders = if is_echo { Audience::NOBODY } else { observation.holders };
            self.sightings.entry(part).or_default().push(Sighting { number, holders });
        }
        self.events.push(observation);
    }

    /// The sightings of values with this look, from the observation `start` on.
    pub fn sightings(&self, look: Key, start: usize) -> &[Sighting] {
        let all = self.sightings.get(&look).map_or(&[][..], Vec::as_slice);
        &all[all.partition_point(|sighting| sighting.number < start)..]
    }
}

/// A chosen card was the chooser's. So was an announced one, if the message starts with a player.
fn likely_holders(event: &Event<'_>) -> Audience {
    let seat = match event.action {
        Action::Choice { seat, .. } => Some(seat),
        Action::Message { values } => {
            (values.len() > 1).then(|| values.look(0)).and_then(|first| {
                (0..MAX_PLAYERS).find(|&seat| first == Key::number((seat + 1) as f64))
            })
        }
        _ => return Audience::NOBODY,
    };
    seat.map_or(Audience::EVERYONE, |seat| Audience::NOBODY.with(seat))
}
