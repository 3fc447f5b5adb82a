//! A script's state, spread out as it would lie on a table.

use std::iter::zip;
use std::sync::Arc;

/// Among so few changes, a row that keeps its length has been edited in place.
const FEW_CHANGES: usize = 2;
/// A row of more faces than this is a pile, which a reader need not see whole.
const MAX_IN_SIGHT: usize = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spread {
    pub zones: Vec<Zone>,
}

/// The middle of the table, or the things of one seat.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    pub title: String,
    pub holdings: Vec<Holding>,
}

/// One part of the state, such as a hand or a score.
#[derive(Clone, Debug, PartialEq)]
pub struct Holding {
    pub name: String,
    pub form: Form,
    pub faces: Vec<Face>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// One face.
    Counter,
    Row,
    /// The faces go along the rows, from the top.
    Grid {
        columns: Vec<String>,
    },
    /// A face for each character of the author's own text.
    Text,
}

/// A card, a number or a square.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Face {
    pub label: String,
    pub detail: String,
    /// How many more there are like it.
    pub twins: usize,
    /// The card's row in its list, in words.
    pub row: Option<Arc<str>>,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Change {
    #[default]
    Same,
    New,
    /// It was there a step ago.
    Gone,
    /// The option that was taken.
    Chosen,
}

impl Face {
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        self.label == other.label && self.detail == other.detail
    }
}

impl Spread {
    /// The same, with what differs from `before` marked. Neither may have marks already.
    #[must_use]
    pub fn marked(&self, before: &Self) -> Self {
        let mut marked = self.clone();
        for zone in &mut marked.zones {
            let Some(old) = before.zones.iter().find(|old| old.title == zone.title) else {
                continue;
            };
            for holding in &mut zone.holdings {
                let old = old.holdings.iter().find(|old| old.name == holding.name);
                holding.mark(old.map_or(&[], |old| &old.faces));
            }
        }
        marked
    }

    pub fn faces(&self) -> usize {
        self.zones.iter().flat_map(|zone| &zone.holdings).map(|holding| holding.faces.len()).sum()
    }
}

impl Holding {
    pub fn row(name: impl Into<String>, faces: Vec<Face>) -> Self {
        Self { name: name.into(), form: Form::Row, faces }
    }

    /// The number of things that it holds now.
    pub fn count(&self) -> usize {
        self.present().map(|face| 1 + face.twins).sum()
    }

    pub fn is_pile(&self) -> bool {
        self.form == Form::Row && self.present().count() > MAX_IN_SIGHT
    }

    fn present(&self) -> impl Iterator<Item = &Face> {
        self.faces.iter().filter(|face| face.change != Change::Gone)
    }

    fn mark(&mut self, old: &[Face]) {
        let changes = zip(&self.faces, old).filter(|(new, old)| new != old).count();
        let is_plain = self.faces.iter().chain(old).all(|face| face.label.parse::<f64>().is_ok());
        let is_edited = self.form != Form::Row || (is_plain && changes <= FEW_CHANGES);
        if self.faces.len() == old.len() && is_edited {
            for (face, old) in zip(&mut self.faces, old).filter(|(new, old)| *new != *old) {
                face.change = Change::New;
                if self.form == Form::Counter {
                    face.detail = format!("was {}", old.label);
                }
            }
        } else if self.form == Form::Row {
            self.mark_arrivals_and_departures(old);
        }
    }

    fn mark_arrivals_and_departures(&mut self, old: &[Face]) {
        let mut left: Vec<usize> = old.iter().map(|face| 1 + face.twins).collect();
        for face in &mut self.faces {
            let mut wanted = 1 + face.twins;
            for (_, left) in zip(old, &mut left).filter(|(old, _)| old.looks_like(face)) {
                let found = wanted.min(*left);
                (wanted, *left) = (wanted - found, *left - found);
            }
            face.change = if wanted > 0 { Change::New } else { Change::Same };
        }
        // A card whose details have changed has not left.
        let is_altered = |old: &Face| {
            self.faces.iter().any(|new| new.change == Change::New && new.label == old.label)
        };
        let gone = zip(old, left).filter(|&(old, left)| left > 0 && !is_altered(old));
        let gone =
            gone.map(|(old, left)| Face { twins: left - 1, change: Change::Gone, ..old.clone() });
        self.faces.extend(Vec::from_iter(gone));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Such as `a +b -c`, for a row that went from `old` to `new`.
    fn marks(old: &str, new: &str) -> String {
        let [old, mut new] =
            [old, new].map(|labels| Holding::row("", labels.chars().map(Face::new).collect()));
        new.mark(&old.faces);
        let sign = |face: &Face| ["", "+", "-"][face.change as usize].to_owned() + &face.label;
        Vec::from_iter(new.faces.iter().map(sign)).join(" ")
    }

    #[test]
    fn cards_come_and_go_and_numbers_change_in_place() {
        assert_eq!(marks("aab", "abc"), "a b +c -a");
        assert_eq!(marks("ab", "ba"), "b a");
        assert_eq!(marks("43", "33"), "+3 3");
        assert_eq!(marks("345", "35"), "3 5 -4");
    }
}
