//! What happens in a game, and who learns of it.

use itertools::Itertools;

use super::key::Key;
use super::options::CallSite;
use super::pool::Pool;
use super::sketch::{Part, Sketch};
use super::thing::Thing;
use crate::random::Stream;

pub const MAX_PLAYERS: usize = 32;

/// Something whose outcome the rules leave open, or make known.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub action: Action<'a>,
    /// Who learns the outcome. Nobody else knows that the event took place.
    pub audience: Audience,
    /// The seats from which nothing has been hidden before this event.
    pub informed: Audience,
    /// The seat whose strategy is throwing dice of its own. That is no part of the game.
    pub aside: Option<usize>,
    /// The game as it stands, secrets and all. An agent gets it only if its seat is `informed`.
    pub state: Option<&'a dyn State>,
}

/// The state of a game in mid-turn.
pub trait State {
    /// As [`Values::sketch`], without the fields whose names are `skipped`.
    fn sketch(&self, sketch: &mut Sketch, skipped: &[Key]) -> Part;

    /// It is empty until the setup is over.
    fn thing(&self) -> Thing;
}

#[derive(Clone, Copy)]
pub enum Action<'a> {
    Roll {
        sides: usize,
    },
    Rolls(Pool),
    /// The outcomes are false and true.
    Chance {
        probability: f64,
    },
    Draw {
        items: &'a dyn Values,
    },
    Choice {
        seat: usize,
        options: &'a dyn Values,
        /// What the chooser is shown besides.
        seen: &'a dyn Values,
        /// The option that the seat's strategy wants, if it has one.
        advice: Option<usize>,
    },
    /// There is one outcome, which is all of the values.
    Message {
        values: &'a dyn Values,
    },
}

/// A list of the rules' own values. They are hashed or printed only on demand, so random play does
/// neither. The default methods suit plain values that all look different.
pub trait Values {
    fn len(&self) -> usize;

    /// A hash of all that can be seen of a value. Twins are two distinct values with the same look.
    fn look(&self, index: usize) -> Key;

    /// The look, and which of the list's twins it is, as far as whoever picks from it can tell.
    fn key(&self, index: usize) -> Key {
        self.look(index)
    }

    /// Appends the keys of a value and of what it is made of, as a move may be made of cards.
    fn parts(&self, index: usize, parts: &mut Vec<Key>) {
        parts.push(self.look(index));
    }

    /// Adds what a value is made of to `sketch`. That shows no more than the value's look does.
    fn sketch(&self, index: usize, _sketch: &mut Sketch) -> Part {
        Part::word(self.look(index))
    }

    fn text(&self, index: usize) -> String;

    fn thing(&self, index: usize) -> Thing {
        Thing::Word(self.text(index))
    }

    /// The text, with a number if an earlier value has that text and another key.
    fn label(&self, index: usize) -> String {
        self.text(index)
    }

    /// The plain things that a value is made of, by name. A plain value is one, with no name.
    fn facts(&self, index: usize) -> Vec<(String, Fact)> {
        vec![(String::new(), Fact::Word(self.text(index)))]
    }

    /// The look of a value's field, if the value is a table that has one of this name.
    fn field(&self, _index: usize, _name: &str) -> Option<Key> {
        None
    }

    /// Where the rules pass these values to a function, if they are its arguments.
    fn call_site(&self) -> Option<CallSite> {
        None
    }

    /// Whether two of the values are identical, so that not even the rules can tell them apart.
    fn are_one(&self, first: usize, second: usize) -> bool {
        first == second
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Number(f64),
    Word(String),
}

impl dyn Values + '_ {
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        (0..self.len()).map(|index| self.key(index))
    }

    pub fn looks(&self) -> impl Iterator<Item = Key> {
        (0..self.len()).map(|index| self.look(index))
    }

    pub fn all_parts(&self, parts: &mut Vec<Key>) {
        (0..self.len()).for_each(|index| self.parts(index, parts));
    }

    pub fn joined(&self, separator: &str) -> String {
        (0..self.len()).map(|index| self.text(index)).join(separator)
    }
}

impl Event<'_> {
    /// The event as it may be handed to a seat's agent. A seat from which nothing has been hidden could
    /// work the state out.
    #[inline]
    pub fn shown_to(&self, seat: usize) -> Self {
        Self { state: self.state.filter(|_| self.informed.has(seat)), ..*self }
    }

    /// The number of outcomes.
    #[inline]
    pub fn len(&self) -> usize {
        match self.action {
            Action::Roll { sides } => sides,
            Action::Rolls(pool) => pool.outcomes,
            Action::Chance { .. } => 2,
            Action::Draw { items: list } | Action::Choice { options: list, .. } => list.len(),
            Action::Message { .. } => 1,
        }
    }

    /// An outcome as chance, or a player who does not think, would have it.
    #[inline]
    pub fn at_random(&self, stream: &mut Stream) -> usize {
        match self.action {
            Action::Chance { probability } => usize::from(stream.unit() < probability),
            Action::Rolls(pool) => pool.throw(stream),
            Action::Message { .. } => 0,
            _ => stream.below(self.len()),
        }
    }

    /// What the audience learns besides the outcome: what sort of event it is, and who chose.
    pub fn category(&self) -> Key {
        Key(match self.action {
            Action::Roll { .. } => 1,
            Action::Chance { .. } => 2,
            Action::Draw { .. } => 3,
            Action::Message { .. } => 4,
            Action::Choice { seat, .. } => 5 + seat as u64,
            Action::Rolls(pool) => (5 + MAX_PLAYERS + pool.dice) as u64,
        })
    }

    pub fn chooser(&self) -> Option<usize> {
        match self.action {
            Action::Choice { seat, .. } => Some(seat),
            _ => None,
        }
    }

    /// The line that asks for this choice. It can give a secret away, so no agent may go by it.
    pub fn decision(&self) -> Option<CallSite> {
        match self.action {
            Action::Choice { seen, .. } => seen.call_site(),
            _ => None,
        }
    }

    /// The option that the chooser's strategy wants, if there is one.
    pub fn advice(&self) -> Option<usize> {
        match self.action {
            Action::Choice { advice, .. } => advice,
            _ => None,
        }
    }

    /// A hash of what a chooser is asked, whatever the order of the options.
    pub fn question(&self) -> Key {
        match self.action {
            Action::Choice { options, seen, .. } => {
                Key::of_set(options.keys()).then(Key::of_list(seen.looks()))
            }
            _ => Key::NOTHING,
        }
    }

    /// Whether the game can go on in more than one way.
    pub fn is_uncertain(&self) -> bool {
        match self.action {
            Action::Chance { probability } => probability > 0.0 && probability < 1.0,
            _ => (1..self.len()).any(|outcome| !self.are_one(0, outcome)),
        }
    }

    /// Whether some seat may be left not knowing how the game went.
    #[inline]
    pub fn is_secret(&self) -> bool {
        self.audience != Audience::EVERYONE && self.aside.is_none() && self.len() > 1
    }

    /// The options, or the items to draw from.
    fn list(&self) -> Option<&dyn Values> {
        match self.action {
            Action::Draw { items: list } | Action::Choice { options: list, .. } => Some(list),
            _ => None,
        }
    }

    /// What anyone in the audience learns of an outcome.
    pub fn look(&self, outcome: usize) -> Key {
        match self.action {
            // With the number of dice, which is in the category, a pool's outcome says what its faces are.
            Action::Roll { .. } | Action::Rolls(_) => Key::number((outcome + 1) as f64),
            Action::Chance { .. } => Key::flag(outcome == 1),
            Action::Draw { items: list } | Action::Choice { options: list, .. } => {
                list.look(outcome)
            }
            Action::Message { values } => Key::of_list(values.looks()),
        }
    }

    /// The look of an outcome, and which twin it is.
    pub fn key(&self, outcome: usize) -> Key {
        self.list().map_or_else(|| self.look(outcome), |list| list.key(outcome))
    }

    pub fn keys(&self) -> Vec<Key> {
        (0..self.len()).map(|outcome| self.key(outcome)).collect()
    }

    /// Whether a seat learns which twin was taken. That would show a second twin in a hidden hand,
    /// so it is only for those who know the whole list.
    pub fn shows_twins_to(&self, seat: usize) -> bool {
        self.informed.has(seat) || self.chooser() == Some(seat)
    }

    pub fn seen_by(&self, seat: usize, outcome: usize) -> Key {
        if self.shows_twins_to(seat) { self.key(outcome) } else { self.look(outcome) }
    }

    /// Whether two outcomes are identical.
    pub fn are_one(&self, first: usize, second: usize) -> bool {
        first == second || self.list().is_some_and(|list| list.are_one(first, second))
    }

    /// The first outcome with this key.
    pub fn position(&self, key: Key) -> Option<usize> {
        (0..self.len()).find(|&outcome| self.key(outcome) == key)
    }

    /// The options that a chooser may get by asking for `key`, which is one of `keys`. There are
    /// several only if they are twins that the chooser cannot tell apart.
    pub fn meant_by(&self, key: Key, keys: &[Key]) -> Vec<usize> {
        let mut options = keys.iter().positions(|&other| other == key).collect_vec();
        if options.iter().all(|&option| self.are_one(options[0], option)) {
            options.truncate(1);
        }
        options
    }

    /// One of the options that `key` may [mean](Self::meant_by), at random.
    pub fn pick(&self, key: Key, keys: &[Key], stream: &mut Stream) -> Option<usize> {
        match keys.iter().positions(|&other| other == key).at_most_one() {
            Ok(option) => option,
            Err(_) => Some(match &self.meant_by(key, keys)[..] {
                &[option] => option,
                twins => twins[stream.below(twins.len())],
            }),
        }
    }

    /// An option, or an item drawn, as anyone in the audience would read it.
    pub fn text(&self, outcome: usize) -> String {
        self.list().map_or(String::new(), |list| list.text(outcome))
    }

    /// The outcome's text for a reader who knows the whole list, and so can tell twins apart.
    pub fn label(&self, outcome: usize) -> String {
        match self.action {
            Action::Draw { items } if items.key(outcome) == items.look(outcome) => {
                items.text(outcome)
            }
            _ => self.list().map_or(String::new(), |list| list.label(outcome)),
        }
    }

    pub fn parts(&self, outcome: usize, parts: &mut Vec<Key>) {
        match self.action {
            Action::Draw { items: list } | Action::Choice { options: list, .. } => {
                list.parts(outcome, parts);
            }
            Action::Message { values } => values.all_parts(parts),
            Action::Rolls(pool) => {
                parts.extend(pool.faces(outcome).into_iter().map(|face| Key::number(face.into())));
            }
            _ => parts.push(self.look(outcome)),
        }
    }

    /// Fills `found` with the outcomes whose `view` is `seen`, and returns their total probability.
    pub fn find(&self, seen: Key, view: impl Fn(usize) -> Key, found: &mut Vec<usize>) -> f64 {
        found.clear();
        let outcomes = match self.action {
            Action::Roll { .. } | Action::Rolls(_) => {
                let face = (f64::from_bits(seen.0) as usize).clamp(1, self.len());
                face - 1..face
            }
            _ => 0..self.len(),
        };
        found.extend(
            outcomes.filter(|&outcome| view(outcome) == seen && self.chance_of(outcome) > 0.0),
        );
        found.first().map_or(0.0, |&outcome| found.len() as f64 * self.chance_of(outcome))
    }

    /// The chance that [`Self::at_random`] gives this outcome.
    pub fn chance_of(&self, outcome: usize) -> f64 {
        match self.action {
            Action::Chance { probability } if outcome == 1 => probability,
            Action::Chance { probability } => 1.0 - probability,
            Action::Rolls(pool) => pool.chance_of(outcome),
            _ => 1.0 / self.len() as f64,
        }
    }
}

/// A set of seats, which are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Audience(u32);

impl Audience {
    pub const NOBODY: Self = Self(0);
    pub const EVERYONE: Self = Self(u32::MAX);

    pub fn with(self, seat: usize) -> Self {
        Self(self.0 | 1 << seat)
    }

    /// The seats that are in both.
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub fn has(self, seat: usize) -> bool {
        self.0 >> seat & 1 == 1
    }

    pub fn has_all(self, players: usize) -> bool {
        self.0.trailing_ones() as usize >= players
    }
}
