//! The cards of a game's lists, and how one is recognised among the rules' own values.

use std::sync::Arc;

use itertools::{Itertools, chain};
use rustc_hash::FxHashMap;

use crate::game::{Cards, Stat, Value, column_key, loosely};
use crate::tabletop::{CallSite, Fact, Key, NumericParameter, Rulebook, Values};

/// A column holds the cards' costs if its name has one of these words. The earlier is preferred.
const COST_WORDS: [&str; 3] = ["cost", "price", "mana"];
/// The fields of an option that say what it does, from the likeliest down.
const VERB_FIELDS: [&str; 6] = ["action", "act", "verb", "move", "kind", "type"];
/// A card in one of these fields is what an option is aimed at, and not what it uses.
const TARGET_FIELDS: [&str; 4] = ["target", "at", "on", "against"];
/// The most words of a text that are searched for a name.
const MAX_WORDS: usize = 24;

#[derive(Clone, Default)]
pub struct Catalogue {
    pub cards: Vec<Card>,
    /// By the look of its name.
    by_name: FxHashMap<Key, usize>,
    /// The lists' columns of names, and all their columns.
    name_columns: Vec<String>,
    columns: Vec<String>,
}

#[derive(Clone)]
pub struct Card {
    pub name: String,
    pub price: Option<Price>,
}

/// A card's cost, as something that an experiment can set.
#[derive(Clone)]
pub enum Price {
    Listed(Stat, f64),
    /// A parameter such as `titan_cost`, with which a script overrides its list.
    Parameter(NumericParameter),
}

/// A card that an option names, and what the option does with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub card: usize,
    pub action: Arc<str>,
}

/// Where in a value a card is named.
struct Sighting<'a> {
    card: usize,
    path: &'a str,
    /// The text before the name, and after it.
    around: [&'a str; 2],
}

impl Card {
    pub fn cost(&self) -> Option<f64> {
        match self.price.as_ref()? {
            Price::Listed(_, cost) => Some(*cost),
            Price::Parameter(parameter) => Some(parameter.value),
        }
    }
}

impl Catalogue {
    pub fn of(rulebook: &dyn Rulebook) -> Self {
        Self::new(&rulebook.card_lists(), &rulebook.numeric_parameters())
    }

    fn new(lists: &[(&str, &Arc<Cards>)], parameters: &[NumericParameter]) -> Self {
        let (mut cards, mut by_name) = (Vec::new(), FxHashMap::default());
        for &(list, rows) in lists {
            let has = |word: &&str| {
                rows.header.iter().position(|column| column_key(column).split('_').contains(word))
            };
            let costs = COST_WORDS.iter().find_map(has);
            for (name, row) in rows.names().zip(&rows.rows).filter(|(name, _)| !name.is_empty()) {
                let number = row[rows.name_column()].as_ref().and_then(Value::number);
                let look = number.map_or_else(|| Key::text(name.as_bytes()), Key::number);
                by_name.entry(look).or_insert_with(|| {
                    let listed = costs.and_then(|column| {
                        let stat = Stat::new(list, &name, &rows.header[column]);
                        Some(Price::Listed(stat, row[column].as_ref()?.number()?))
                    });
                    let price =
                        namesake(&name, parameters).cloned().map(Price::Parameter).or(listed);
                    cards.push(Card { name, price });
                    cards.len() - 1
                });
            }
        }
        let name_columns = lists.iter().map(|(_, rows)| rows.header[rows.name_column()].clone());
        let columns = lists.iter().flat_map(|(_, rows)| &rows.header).map(|name| column_key(name));
        Self {
            cards,
            by_name,
            name_columns: name_columns.unique().collect(),
            columns: columns.unique().collect(),
        }
    }

    /// The same, with another cost for a card that has one.
    pub fn with_cost(&self, card: usize, cost: f64) -> Self {
        let mut changed = self.clone();
        match &mut changed.cards[card].price {
            Some(Price::Listed(_, value) | Price::Parameter(NumericParameter { value, .. })) => {
                *value = cost
            }
            None => {}
        }
        changed
    }

    /// The card whose row an item is. This is quick, and misses a card that is named in any other way.
    pub fn row(&self, items: &dyn Values, index: usize) -> Option<usize> {
        self.name_columns
            .iter()
            .find_map(|column| self.by_name.get(&items.field(index, column)?))
            .copied()
    }

    /// The card that an item is or names.
    pub fn card(&self, items: &dyn Values, index: usize) -> Option<usize> {
        Some(self.sight(&items.facts(index))?.card)
    }

    /// The card that an option names, if any. `decision` tells apart options that are a card and no more.
    pub fn mention(
        &self,
        options: &dyn Values,
        index: usize,
        decision: Option<CallSite>,
    ) -> Option<Mention> {
        self.cards.first()?;
        self.mention_in(&options.facts(index), decision)
    }

    fn mention_in(&self, facts: &[(String, Fact)], decision: Option<CallSite>) -> Option<Mention> {
        let Sighting { card, path, around } = self.sight(facts)?;
        let trimmed = around.map(|text| text.trim_matches(|mark: char| !mark.is_alphabetic()));
        let in_text = trimmed.into_iter().find(|words| !words.is_empty());
        let is_row = self.is_name_column(path);
        let verbs = facts.iter().filter_map(|(field, fact)| match fact {
            Fact::Word(word) if field != path && !field.contains('.') => Some((field, word)),
            _ => None,
        });
        let verb = verbs
            .filter(|(field, _)| !is_row || !self.columns.contains(&column_key(field)))
            .filter_map(|(field, word)| {
                let rank = VERB_FIELDS.iter().position(|known| known == field);
                rank.or((field == "[1]").then_some(VERB_FIELDS.len())).map(|rank| (rank, &**word))
            });
        // As in `{ block = "Troll" }`.
        let field =
            path.split(['.', '[']).next().filter(|field| !is_row && !["", "card"].contains(field));
        let action = match in_text.or(verb.min().map(|(_, word)| word)).or(field) {
            Some(action) => action.into(),
            None => format!("choose at line {}", decision.map_or(0, |site| site.line)).into(),
        };
        Some(Mention { card, action })
    }

    fn is_name_column(&self, field: &str) -> bool {
        self.name_columns.iter().any(|column| column_key(column) == column_key(field))
    }

    /// A row's other cells may name other cards, so a field of names counts first.
    fn sight<'a>(&self, facts: &'a [(String, Fact)]) -> Option<Sighting<'a>> {
        let sighting = |(path, fact): &'a (String, Fact)| {
            let is_name = self.is_name_column(path.rsplit('.').next()?);
            let (card, around) = match fact {
                Fact::Number(number) if is_name => {
                    (*self.by_name.get(&Key::number(*number))?, ["", ""])
                }
                Fact::Number(_) => return None,
                Fact::Word(text) => self.find_in(text)?,
            };
            let is_target =
                path.split('.').next().is_some_and(|field| TARGET_FIELDS.contains(&field));
            Some(((is_target, !is_name, path), Sighting { card, path, around }))
        };
        facts
            .iter()
            .filter_map(sighting)
            .min_by_key(|(rank, _)| *rank)
            .map(|(_, sighting)| sighting)
    }

    /// The first name in a text, as whole words and as long as can be, with the text around it.
    fn find_in<'a>(&self, text: &'a str) -> Option<(usize, [&'a str; 2])> {
        let marks = text.char_indices().filter(|(_, mark)| !mark.is_alphanumeric());
        let edges =
            marks.take(MAX_WORDS).flat_map(|(place, mark)| [place, place + mark.len_utf8()]);
        let edges = chain!([0], edges, [text.len()]).dedup().collect_vec();
        let mut spans = edges.iter().flat_map(|&start| {
            edges.iter().rev().take_while(move |&&end| end > start).map(move |&end| (start, end))
        });
        spans.find_map(|(start, end)| {
            let card = self.by_name.get(&Key::text(&text.as_bytes()[start..end]))?;
            Some((*card, [&text[..start], &text[end..]]))
        })
    }
}

/// The parameter whose name is a card's with a word for its cost.
fn namesake<'a>(card: &str, parameters: &'a [NumericParameter]) -> Option<&'a NumericParameter> {
    let card = loosely(card);
    parameters.iter().find(|parameter| {
        let name = loosely(&parameter.name);
        let word = name.strip_prefix(&card).or(name.strip_suffix(&card));
        word.is_some_and(|word| COST_WORDS.contains(&word))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_and_its_action_are_found_however_an_option_is_written() {
        let row = |name: &str| Arc::from([Some(Value::Text(name.into())), None]);
        let (header, rows) = (
            ["Name", "type"].map(String::from).into(),
            ["Wolf", "Wolf Rider", "Imp"].map(row).into(),
        );
        let list = Arc::new(Cards { header, rows, places: [].into(), first_dates: Vec::new() });
        let catalogue = Catalogue::new(&[("cards", &list)], &[]);
        let read = |fields: &[(&str, &str)]| {
            let facts =
                fields.iter().map(|&(path, word)| (path.to_owned(), Fact::Word(word.to_owned())));
            let Mention { card, action } =
                catalogue.mention_in(&facts.collect_vec(), Some(CallSite { file: 0, line: 9 }))?;
            Some(format!("{action}: {}", catalogue.cards[card].name))
        };
        for (fields, expected) in [
            (&[("", "attack with Wolf Rider 3/1")][..], Some("attack with: Wolf Rider")),
            (&[("", "play Imp on Wolf")], Some("play: Imp")),
            (&[("", "Imp: discard")], Some("discard: Imp")),
            (&[("", "Imp")], Some("choose at line 9: Imp")),
            (&[("", "Impale the Wolfhound")], None),
            (&[("type", "hunts Imp"), ("Name", "Wolf")], Some("choose at line 9: Wolf")),
            (&[("block", "Imp")], Some("block: Imp")),
            (&[("[1]", "buy"), ("[2]", "Imp")], Some("buy: Imp")),
            (&[("at.name", "Imp"), ("act", "cast"), ("card.name", "Wolf")], Some("cast: Wolf")),
        ] {
            assert_eq!(read(fields).as_deref(), expected, "{fields:?}");
        }
    }
}
