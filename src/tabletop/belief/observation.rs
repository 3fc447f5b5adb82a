//! All that a seat has to go on.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::tabletop::event::{Action, Event, Values};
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
    /// By part, the numbers of the observations whose outcomes have it.
    sightings: FxHashMap<Key, Vec<usize>>,
}

impl Observations {
    pub fn new(seat: usize) -> Self {
        Self { seat, events: Vec::new(), sightings: FxHashMap::default() }
    }

    pub fn add(&mut self, event: &Event<'_>, outcome: usize) {
        let observation = Observation::of(event, self.seat, Some(outcome));
        for &part in &observation.parts {
            self.sightings.entry(part).or_default().push(self.events.len());
        }
        self.events.push(observation);
    }

    /// Whether one of these observations showed a value with this look.
    pub fn showed(&self, key: Key, numbers: Range<usize>) -> bool {
        self.sightings.get(&key).is_some_and(|sightings| {
            let first = sightings.partition_point(|&number| number < numbers.start);
            sightings.get(first).is_some_and(|&number| number < numbers.end)
        })
    }
}

/// The values that hidden draws and choices were seen to pick from, in imagined games: the cards, say.
#[derive(Default)]
pub struct Catalogue {
    looks: FxHashSet<Key>,
    /// By part, the values that have it: from a card's name to the card.
    wholes: FxHashMap<Key, Vec<Key>>,
}

impl Catalogue {
    pub fn has(&self, look: Key) -> bool {
        self.looks.contains(&look)
    }

    pub fn with_part(&self, part: Key) -> Option<&[Key]> {
        self.wholes.get(&part).map(Vec::as_slice)
    }

    pub fn add(&mut self, list: &dyn Values) {
        let mut parts = Vec::new();
        for (index, look) in list.looks().enumerate().filter(|&(_, look)| self.looks.insert(look)) {
            list.parts(index, &mut parts);
            parts.drain(..).for_each(|part| self.wholes.entry(part).or_default().push(look));
        }
    }
}
