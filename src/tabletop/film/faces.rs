//! What one of the rules' values looks like as a card.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::game::{Face, column_key};
use crate::tabletop::engine::Rulebook;
use crate::tabletop::thing::{Thing, phrases};

/// The most words before a card's name, as in `buy Purse`.
const MAX_VERBS: usize = 3;

/// The cards of a game's lists.
pub struct Faces {
    by_name: FxHashMap<String, Listed>,
    /// The fields in which a table may have its name, as column keys.
    name_fields: Vec<String>,
}

struct Listed {
    /// Each column with the card's value, as text.
    cells: Vec<(String, String)>,
    row: Arc<str>,
}

impl Faces {
    pub fn of(rulebook: &dyn Rulebook) -> Self {
        let (mut by_name, mut name_fields) = (FxHashMap::default(), vec!["name".to_owned()]);
        for (_, list) in rulebook.card_lists() {
            name_fields.push(column_key(&list.header[list.name_column()]));
            for (name, row) in list.names().zip(&list.rows) {
                let cells = list.header.iter().zip(row.iter());
                let cells = cells.filter_map(|(column, value)| {
                    Some((column.clone(), value.as_ref()?.to_string()))
                });
                let cells = cells.collect_vec();
                let row =
                    cells.iter().map(|(column, value)| format!("{column}: {value}")).join(", ");
                by_name.entry(name).or_insert(Listed { cells, row: row.into() });
            }
        }
        Self { by_name, name_fields }
    }

    pub fn is_listed(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// Whether it is a card from a list, or is made from one.
    pub fn is_card(&self, thing: &Thing) -> bool {
        self.name_field(thing).is_some_and(|(_, name)| self.is_listed(&name.phrase()))
    }

    /// Whether it only looks the cards up by their names, and so is nothing on the table.
    pub fn is_index(&self, thing: &Thing) -> bool {
        let is_entry = |(name, card): &(String, Thing)| {
            self.is_card(card)
                && self.face(card).label == *name
                && self.face(card).detail.is_empty()
        };
        thing.fields().len() > 1 && thing.fields().iter().all(is_entry)
    }

    /// A card shows its name, and whatever of its own its row lacks.
    pub fn face(&self, thing: &Thing) -> Face {
        let Some(named @ (_, name)) = self.name_field(thing) else {
            let words = thing.fields().iter().map(|(_, value)| value).chain([thing]);
            let card = words.filter_map(Thing::word).find_map(|text| self.named_in(text));
            return Face {
                row: card.map(|card| Arc::clone(&card.row)),
                ..Face::new(thing.phrase())
            };
        };
        let (label, card) = (name.phrase(), self.by_name.get(&name.phrase()));
        let is_in_row = |(field, value): &(String, Thing)| {
            let text =
                if let Thing::Flag(flag) = value { flag.to_string() } else { value.phrase() };
            card.is_some_and(|card| {
                card.cells.iter().any(|cell| cell.0 == *field && cell.1 == text)
            })
        };
        // A bare copy of a row needs no numbers. A piece in play does, even those that are unchanged.
        let is_row = thing.fields().iter().all(is_in_row);
        let own = thing.fields().iter().filter(|&field| field != named && !is_row);
        let (detail, row) = (phrases(own).join(", "), card.map(|card| Arc::clone(&card.row)));
        Face { detail, row, ..Face::new(label) }
    }

    /// A card's name, or else the phrase for all of the thing.
    pub fn label(&self, thing: &Thing) -> String {
        match thing.items() {
            _ if self.is_card(thing) => self.face(thing).label,
            items @ [_, ..] if thing.fields().is_empty() => {
                items.iter().map(|item| self.label(item)).join(", ")
            }
            _ => thing.phrase(),
        }
    }

    fn name_field<'t>(&self, thing: &'t Thing) -> Option<&'t (String, Thing)> {
        let is_name = |(field, value): &&(String, Thing)| {
            value.is_plain() && self.name_fields.contains(&column_key(field))
        };
        thing.fields().iter().find(is_name)
    }

    fn named_in(&self, text: &str) -> Option<&Listed> {
        let tails = text.match_indices(' ').take(MAX_VERBS).map(|(space, _)| &text[space + 1..]);
        [text].into_iter().chain(tails).find_map(|name| self.by_name.get(name))
    }
}
