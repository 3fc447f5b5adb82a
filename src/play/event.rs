//! What happens in a game, and who learns of it.

use itertools::Itertools;

use crate::random::{Stream, split_mix};

pub const MAX_PLAYERS: usize = 32;

/// Something whose outcome the rules leave open, or make known.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub action: Action<'a>,
    /// Who learns the outcome. Nobody else knows that the event took place.
    pub audience: Audience,
    /// The seat whose strategy is throwing dice of its own. That is no part of the game.
    pub aside: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Action<'a> {
    Roll {
        sides: usize,
    },
    /// Its outcomes are false and true.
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
    /// It has one outcome: all of its values.
    Message {
        values: &'a dyn Values,
    },
}

/// A list of the rules' own values, which are looked at only when someone needs to.
pub trait Values {
    fn len(&self) -> usize;

    fn key(&self, index: usize) -> Key;

    /// Appends the keys of a value and of what it is made of, as a move may be made of cards.
    fn parts(&self, index: usize, parts: &mut Vec<Key>);

    fn text(&self, index: usize) -> String;

    /// The plain things that a value is made of, by name. A plain value is one, with no name.
    fn facts(&self, index: usize) -> Vec<(String, Fact)>;

    /// Whether nothing at all can tell two of them apart.
    fn are_one(&self, first: usize, second: usize) -> bool;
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

    pub fn all_parts(&self, parts: &mut Vec<Key>) {
        (0..self.len()).for_each(|index| self.parts(index, parts));
    }

    pub fn joined(&self, separator: &str) -> String {
        (0..self.len()).map(|index| self.text(index)).join(separator)
    }
}

impl Event<'_> {
    /// The number of outcomes.
    #[inline]
    pub fn len(&self) -> usize {
        match self.action {
            Action::Roll { sides } => sides,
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
            Action::Message { .. } => 0,
            _ => stream.below(self.len()),
        }
    }

    /// What the audience learns besides the outcome: what sort of event it is, and who chose.
    pub fn sort(&self) -> Key {
        Key(match self.action {
            Action::Roll { .. } => 1,
            Action::Chance { .. } => 2,
            Action::Draw { .. } => 3,
            Action::Message { .. } => 4,
            Action::Choice { seat, .. } => 5 + seat as u64,
        })
    }

    pub fn chooser(&self) -> Option<usize> {
        match self.action {
            Action::Choice { seat, .. } => Some(seat),
            _ => None,
        }
    }

    /// What a chooser is asked, whatever the order of the options.
    pub fn question(&self) -> Key {
        match self.action {
            Action::Choice { options, seen, .. } => {
                Key::of_set(options.keys()).then(Key::of_list(seen.keys()))
            }
            _ => Key::NOTHING,
        }
    }

    pub fn key(&self, outcome: usize) -> Key {
        match self.action {
            Action::Roll { .. } => Key::number((outcome + 1) as f64),
            Action::Chance { .. } => Key::flag(outcome == 1),
            Action::Draw { items: list } | Action::Choice { options: list, .. } => {
                list.key(outcome)
            }
            Action::Message { values } => Key::of_list(values.keys()),
        }
    }

    /// The first outcome with this key.
    pub fn position(&self, key: Key) -> Option<usize> {
        (0..self.len()).find(|&outcome| self.key(outcome) == key)
    }

    /// An option, or an item drawn, as a reader would have it.
    pub fn text(&self, outcome: usize) -> String {
        match self.action {
            Action::Draw { items: list } | Action::Choice { options: list, .. } => {
                list.text(outcome)
            }
            _ => String::new(),
        }
    }

    pub fn parts(&self, outcome: usize, parts: &mut Vec<Key>) {
        match self.action {
            Action::Draw { items: list } | Action::Choice { options: list, .. } => {
                list.parts(outcome, parts);
            }
            Action::Message { values } => values.all_parts(parts),
            _ => parts.push(self.key(outcome)),
        }
    }

    /// An outcome with this key, and the chance that one at random has it. `stream` picks among equals.
    pub fn find(&self, key: Key, stream: &mut Stream) -> Option<(usize, f64)> {
        match self.action {
            Action::Roll { sides } => {
                let face = (f64::from_bits(key.0) as usize).checked_sub(1)?;
                (face < sides && self.key(face) == key).then_some((face, 1.0 / sides as f64))
            }
            Action::Chance { probability } => [(0, 1.0 - probability), (1, probability)]
                .into_iter()
                .find(|&(outcome, chance)| self.key(outcome) == key && chance > 0.0),
            _ => {
                let (mut found, mut equals) = (None, 0);
                for outcome in (0..self.len()).filter(|&outcome| self.key(outcome) == key) {
                    equals += 1;
                    if equals == 1 || stream.below(equals) == 0 {
                        found = Some(outcome);
                    }
                }
                Some((found?, equals as f64 / self.len() as f64))
            }
        }
    }
}

/// Stands for a value: equal values have equal keys, on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    /// This and the flags' keys are the bits of NaNs that arithmetic never makes.
    pub const NOTHING: Self = Self(u64::MAX);

    pub fn flag(flag: bool) -> Self {
        Self(u64::MAX - 1 - u64::from(flag))
    }

    /// A number's key is its bits, so a die's face can be read back from it.
    pub fn number(number: f64) -> Self {
        Self(if number.is_nan() { u64::MAX - 3 } else { (number + 0.0).to_bits() })
    }

    pub fn text(bytes: &[u8]) -> Self {
        let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        bytes.chunks(8).fold(Self(bytes.len() as u64), |key, chunk| key.then(Self(word(chunk))))
    }

    /// The key of a sequence with one more member.
    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self(split_mix(split_mix(self.0, 0) ^ next.0, 1))
    }

    pub fn of_list(keys: impl Iterator<Item = Self>) -> Self {
        keys.fold(Self::NOTHING, Self::then)
    }

    /// The same in any order.
    pub fn of_set(keys: impl Iterator<Item = Self>) -> Self {
        keys.fold(Self::NOTHING, Self::with)
    }

    /// The key of a set with one more member.
    #[inline]
    pub fn with(self, member: Self) -> Self {
        Self(self.0.wrapping_add(split_mix(member.0, 2)))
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

    #[inline]
    pub fn has(self, seat: usize) -> bool {
        self.0 >> seat & 1 == 1
    }

    pub fn has_all(self, players: usize) -> bool {
        self.0.trailing_ones() as usize >= players
    }
}
