//! What a seat keeps of the events that it has observed.

use std::collections::VecDeque;
use std::rc::Rc;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::feature::{Feature, Sign, Tag};
use super::schema::{Schema, Shape};
use super::sites::{kind_of_child, value_of};
use crate::tabletop::event::{Action, Audience, Event};
use crate::tabletop::key::Key;
use crate::tabletop::sketch::{Form, MAX_ENTRIES, Part, Sketch};

/// The latest events, which are kept whole and in order.
const RECENT_EVENTS: usize = 4;
const MAX_VALUES: usize = 6;
const MAX_PARTS: usize = 16;
/// How strongly one sight counts in the history, and in the trace.
const HISTORY: f32 = 0.3;
const TRACE: f32 = 0.5;

/// An event with its outcome, as anyone in its audience sees it.
pub struct Sighting {
    /// The sort of event. For a message that includes its first word, and its number of values.
    sort: Feature,
    look: Key,
    chooser: Option<usize>,
    is_public: bool,
    values: ArrayVec<Part, MAX_VALUES>,
    pub parts: Vec<Part>,
}

impl Sighting {
    pub fn of(event: &Event<'_>, outcome: usize, sketch: &mut Sketch) -> Self {
        sketch.start(MAX_ENTRIES);
        let (mut sort, mut values) =
            (Feature::of(Tag::Event).and(event.category()), ArrayVec::new());
        match event.action {
            Action::Roll { .. } => values.push(Part::number((outcome + 1) as f64)),
            Action::Rolls(pool) => {
                let faces = pool.faces(outcome);
                let faces = || faces.iter().map(|&face| f64::from(face));
                values.push(sketch.within_limits(|sketch| sketch.numbers(faces())));
            }
            Action::Chance { .. } => values.push(Part::word(Key::flag(outcome == 1))),
            Action::Draw { items } => values.push(items.sketch(outcome, sketch)),
            Action::Choice { options, .. } => {
                sort = Feature::of(Tag::Option);
                values.push(options.sketch(outcome, sketch));
            }
            Action::Message { values: told } => {
                values.extend((0..told.len().min(MAX_VALUES)).map(|at| told.sketch(at, sketch)));
                let topics = &values[..values.len().saturating_sub(1)];
                let topic = topics.iter().find(|value| !matches!(value.form, Form::Number(_)));
                sort = sort.and(values.len()).and(topic.map_or(Key::NOTHING, |topic| topic.look));
            }
        }
        let is_public = event.audience == Audience::EVERYONE;
        let look = values.iter().fold(event.category(), |look, value: &Part| look.then(value.look));
        Self {
            sort,
            look,
            chooser: event.chooser(),
            is_public,
            values,
            parts: sketch.parts.clone(),
        }
    }

    /// Each value, with its kind in the schema.
    pub fn values(&self) -> impl Iterator<Item = (Part, Feature)> {
        self.values.iter().enumerate().map(|(at, &value)| (value, self.sort.and(at)))
    }

    /// The sort of event and who chose, as a seat would put it.
    pub fn heading(&self, schema: &Schema, seat: usize) -> Feature {
        match self.chooser {
            Some(chooser) => self.sort.and(schema.counted_from(seat, chooser + 1)),
            None => self.sort.and(usize::from(self.is_public)),
        }
    }

    /// The things that a seat can count in the event. Its last value is taken for the news, and those
    /// before for whom it is about, as in `announce(player, "takes", cards)`.
    fn for_each_thing(&self, schema: &Schema, seat: usize, mut count: impl FnMut(Feature)) {
        let value = |part: Part, kind| match part.form {
            Form::Number(_) => value_of(part, schema.shape(kind), schema, seat),
            _ => value_of(part, Shape::default(), schema, seat),
        };
        let mut subject = self.heading(schema, seat);
        for (at, (part, kind)) in self.values().enumerate() {
            if at + 1 < self.values.len() {
                subject = subject.and(value(part, kind));
                continue;
            }
            count(subject.and(value(part, kind)));
            for &child in self.parts[part.children()].iter().take(MAX_PARTS) {
                let kind = kind_of_child(kind, child);
                count(subject.and(kind).and(value(child, kind)));
            }
        }
    }
}

/// One seat's memory of one game. The network keeps running sums of `history` and `trace`, and empties
/// them, so the past costs nothing at a choice.
#[derive(Clone)]
pub struct Memory {
    pub seat: usize,
    /// The seat's own choices so far that had several options.
    pub choices: u32,
    /// The latest first.
    pub recent: VecDeque<Rc<Sighting>>,
    /// Features that stay for good: the first, second or later sight of a thing.
    pub history: Vec<Sign>,
    /// Features that fade with each of the seat's choices: a sight of a thing.
    pub trace: Vec<Sign>,
    /// A hash of every sighting so far.
    pub digest: Key,
    sights: FxHashMap<Feature, u32>,
}

impl Memory {
    pub fn new(seat: usize) -> Self {
        let (recent, history, trace, sights) = Default::default();
        Self { seat, choices: 0, recent, history, trace, digest: Key::NOTHING, sights }
    }

    pub fn note(&mut self, sighting: &Rc<Sighting>, schema: &Schema) {
        sighting.for_each_thing(schema, self.seat, |thing| {
            self.trace.push(thing.and(Tag::Trace).at(TRACE));
            // In an open game the state says all that the history would.
            if !schema.is_open {
                let sights = self.sights.entry(thing).or_default();
                *sights += 1;
                // Past 8, only four counts in each doubling have a feature.
                if *sights <= 8 || sights.trailing_zeros() + 2 >= sights.ilog2() {
                    self.history.push(thing.and(Tag::History).and(*sights as usize).at(HISTORY));
                }
            }
        });
        self.digest = self.digest.then(sighting.look);
        self.recent.truncate(RECENT_EVENTS - 1);
        self.recent.push_front(Rc::clone(sighting));
    }
}
