//! The values that hidden draws and choices pick from, as imagined games have shown them.

use rustc_hash::FxHashMap;

use crate::tabletop::event::Values;
use crate::tabletop::key::Key;

/// Its values are called *cards*, whatever they are in the game.
#[derive(Default)]
pub struct Catalogue {
    /// By look, what a card is made of.
    parts: FxHashMap<Key, Vec<Key>>,
    /// By part, the cards that have it: from a name or a suit to cards.
    cards: FxHashMap<Key, Vec<Key>>,
}

impl Catalogue {
    pub fn add(&mut self, list: &dyn Values) {
        for (index, look) in list.looks().enumerate() {
            self.parts.entry(look).or_insert_with(|| {
                let mut parts = Vec::new();
                list.parts(index, &mut parts);
                parts.iter().for_each(|&part| self.cards.entry(part).or_default().push(look));
                parts
            });
        }
    }

    pub fn has(&self, look: Key) -> bool {
        self.parts.contains_key(&look)
    }

    pub fn parts_of(&self, card: Key) -> &[Key] {
        self.parts.get(&card).map_or(&[], Vec::as_slice)
    }

    pub fn with_part(&self, part: Key) -> &[Key] {
        self.cards.get(&part).map_or(&[], Vec::as_slice)
    }

    /// Whether two cards have a part in common.
    pub fn are_akin(&self, one: Key, other: Key) -> bool {
        self.parts_of(one).iter().any(|part| self.parts_of(other).contains(part))
    }
}
