//! How an imagined event differs from the observed one, as clues to what was wrongly supposed.

use rustc_hash::FxHashMap;

use super::observation::{Observation, Question};
use crate::tabletop::event::{Action, Event};
use crate::tabletop::key::Key;

/// Added to the distance of a question in which what is shown is wrong, since the options follow from that.
const WRONGLY_SHOWN: usize = 1 << 30;
const MAX_GAPS: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Fault {
    /// A list to draw from had lost the item that was to be drawn.
    Exhausted,
    /// This seat was not offered the option that it was to take.
    NotOffered(usize),
    #[default]
    Different,
}

#[derive(Default)]
pub struct Mismatch {
    pub fault: Fault,
    /// The parts of the two events, in order.
    pub observed: Vec<Key>,
    pub imagined: Vec<Key>,
    /// What was observed and is not in the imagined event, and the reverse.
    pub missing: Vec<Key>,
    pub surplus: Vec<Key>,
    /// How far the two events are apart, if they are of one category at all.
    pub distance: Option<usize>,
    /// Whether the event was a hidden one, which could not fall as a repair demanded.
    pub is_refusal: bool,
}

impl Mismatch {
    /// An event that cannot have the `observation`'s category, or its outcome.
    pub fn of_outcome(observation: &Observation, event: &Event<'_>) -> Self {
        let mut observed = observation.parts.clone();
        if observation.category != event.category() {
            if let Some(question) = &observation.question {
                observed.clone_from(&question.options);
            }
            let fault = observation.chooser.or(event.chooser()).map(Fault::NotOffered);
            return Self::between(fault.unwrap_or_default(), observed, parts(event));
        }
        match event.action {
            Action::Draw { .. } => {
                observed.truncate(1);
                Self {
                    distance: Some(1),
                    ..Self::between(Fault::Exhausted, observed, looks(event))
                }
            }
            Action::Choice { seat, .. } => {
                let mismatch = Self::between(Fault::NotOffered(seat), observed, parts(event));
                Self { distance: Some(1), ..mismatch }
            }
            Action::Message { .. } => Self::unequal(observed, parts(event)),
            Action::Roll { .. } | Action::Rolls(_) | Action::Chance { .. } => Self::default(),
        }
    }

    /// The seat's own `choice`, in which it is asked another question than the `observed` one.
    pub fn of_question(observed: &Question, choice: &Event<'_>) -> Self {
        let imagined = Question::of(choice);
        if observed.seen == imagined.seen {
            return Self::unequal(observed.options.clone(), imagined.options);
        }
        let mismatch = Self::unequal(observed.seen.clone(), imagined.seen);
        Self { distance: mismatch.distance.map(|distance| distance + WRONGLY_SHOWN), ..mismatch }
    }

    /// A hidden draw or choice that has no outcome with the `demanded` look.
    pub fn of_refusal(demanded: Key, event: &Event<'_>) -> Self {
        let fault = event.chooser().map_or(Fault::Exhausted, Fault::NotOffered);
        Self { is_refusal: true, ..Self::between(fault, vec![demanded], looks(event)) }
    }

    fn between(fault: Fault, observed: Vec<Key>, imagined: Vec<Key>) -> Self {
        let (missing, surplus) = (less(&observed, &imagined), less(&imagined, &observed));
        Self { fault, observed, imagined, missing, surplus, ..Self::default() }
    }

    fn unequal(observed: Vec<Key>, imagined: Vec<Key>) -> Self {
        let mismatch = Self::between(Fault::Different, observed, imagined);
        let Self { observed, imagined, missing, surplus, .. } = &mismatch;
        let misplaced = observed.iter().zip(imagined).filter(|(one, other)| one != other).count();
        // Having the right things counts for more than having them in order, and that for more than
        // coming near a number, such as the sum of a hand.
        let wrong = (missing.len() + surplus.len()) * (observed.len() + 1) + misplaced;
        let gap = |(one, other): (&Key, &Key)| Some(one.count()?.abs_diff(other.count()?));
        let gaps: usize = missing.iter().zip(surplus).filter_map(gap).sum();
        Self { distance: Some(wrong * MAX_GAPS + gaps.min(MAX_GAPS - 1)), ..mismatch }
    }
}

/// The parts of a choice's options, or of a message.
fn parts(event: &Event<'_>) -> Vec<Key> {
    let mut parts = Vec::new();
    if let Action::Choice { options: values, .. } | Action::Message { values } = event.action {
        values.all_parts(&mut parts);
    }
    parts
}

fn looks(event: &Event<'_>) -> Vec<Key> {
    (0..event.len()).map(|outcome| event.look(outcome)).collect()
}

/// The difference of two multisets.
fn less(keys: &[Key], others: &[Key]) -> Vec<Key> {
    let mut left = FxHashMap::<Key, usize>::default();
    others.iter().for_each(|&key| *left.entry(key).or_default() += 1);
    let mut is_matched = |key| left.get_mut(key).filter(|left| **left > 0).map(|left| *left -= 1);
    keys.iter().filter(|&key| is_matched(key).is_none()).copied().collect()
}
