//! The options that a diagnosis's games have offered, and the cards that they name.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cards::{Catalogue, Mention};
use crate::tabletop::{Key, OptionId, OptionSet};

/// The most options that are told apart.
const MAX_TERMS: usize = 20_000;

/// Something that a player may be offered, and may be denied.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Option(OptionId),
    /// All the options that do one thing with one card.
    Use {
        card: usize,
        action: Key,
    },
}

#[derive(Clone)]
pub struct Term {
    pub text: Arc<str>,
    pub mention: Option<Mention>,
}

#[derive(Default)]
pub struct Glossary {
    pub terms: IndexMap<OptionId, Term, FxBuildHasher>,
    /// By the look of an item in a pile, the card that it is, if any.
    pub items: FxHashMap<Key, Option<usize>>,
}

impl Term {
    pub fn card_use(&self) -> Option<Subject> {
        let Mention { card, action } = self.mention.as_ref()?;
        Some(Subject::Use { card: *card, action: Key::text(action.as_bytes()) })
    }
}

impl Glossary {
    pub fn is_full(&self) -> bool {
        self.terms.len() >= MAX_TERMS
    }

    /// Adds what is new in another.
    pub fn absorb(&mut self, other: Self) {
        for (option, term) in other.terms {
            self.terms.entry(option).or_insert(term);
        }
        if self.items.len() < MAX_TERMS {
            self.items.extend(other.items);
        }
    }

    /// The options that make up a subject.
    pub fn members(&self, subject: Subject) -> impl Iterator<Item = (OptionId, &Term)> {
        let all = self.terms.iter().map(|(&option, term)| (option, term));
        let (one, many) = match subject {
            Subject::Option(option) => (self.terms.get(&option).map(|term| (option, term)), None),
            Subject::Use { .. } => {
                (None, Some(all.filter(move |(_, term)| term.card_use() == Some(subject))))
            }
        };
        one.into_iter().chain(many.into_iter().flatten())
    }

    pub fn options(&self, subject: Subject) -> OptionSet {
        self.members(subject).map(|(option, _)| option).collect()
    }
}

/// What is known before a game is read, and what that game adds.
pub struct Reference<'a> {
    pub catalogue: &'a Catalogue,
    pub known: &'a Glossary,
    pub news: Glossary,
}
