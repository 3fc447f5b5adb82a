//! What the rules' own values are made of, as trees of words and numbers.
//!
//! A sketch depends only on how its values look. In particular a table's entries are sorted, since the
//! order in which they are stored could give a secret away.

use std::ops::Range;

use super::key::Key;

/// A value with too many parts is sketched again, less deeply.
const MAX_PARTS: usize = 1500;
const DEPTHS: [u8; 4] = [6, 3, 2, 1];
/// The entries of a table, unless [`Sketch::start`] is given fewer.
pub const MAX_ENTRIES: usize = 400;
const MAX_WORDS: usize = 10;
const MAX_FIELDS: usize = 4;
/// The name of each digit of a phrase's number.
const DIGIT: Key = Key(2);

/// A value, and its name in the table or the phrase that holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    pub name: Key,
    /// If the name is a place in a list, that place, from 1. Otherwise 0.
    pub place: u16,
    pub look: Key,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Word,
    Number(f32),
    /// A table, or a phrase, whose parts are its words.
    Table {
        first: u32,
        parts: u16,
        /// The number of its entries that have a place.
        length: u16,
        /// Whether it is small and plain enough to be met again as a whole, as a card is.
        is_whole: bool,
    },
}

impl Default for Part {
    fn default() -> Self {
        Self::word(Key::NOTHING)
    }
}

impl Part {
    pub fn word(look: Key) -> Self {
        Self { name: Key::NOTHING, place: 0, look, form: Form::Word }
    }

    pub fn number(number: f64) -> Self {
        let word = Self::word(Key::number(number));
        if number.abs() < 1e15 {
            Self { form: Form::Number(number as f32 + 0.0), ..word }
        } else {
            word
        }
    }

    pub fn is_digit(self) -> bool {
        self.name == DIGIT
    }

    /// Where its own parts are in [`Sketch::parts`].
    pub fn children(self) -> Range<usize> {
        match self.form {
            Form::Table { first, parts, .. } => first as usize..first as usize + usize::from(parts),
            _ => 0..0,
        }
    }
}

#[derive(Default)]
pub struct Sketch {
    /// The parts of each finished table, side by side.
    pub parts: Vec<Part>,
    /// The parts of the tables that are still being read.
    open: Vec<Part>,
    /// The addresses of the tables that were read, and how many of them are not to be read again.
    met: Vec<usize>,
    known: usize,
    max_entries: usize,
    /// What is left of the limits on the table and the value that are being read.
    entries_left: usize,
    depth_left: u8,
    parts_left: usize,
    /// The parts read since the sketch was made, as a measure of its cost.
    pub work: u64,
}

impl Sketch {
    /// Starts afresh. A table with more than `max_entries` will show only its length.
    pub fn start(&mut self, max_entries: usize) {
        self.parts.clear();
        self.met.clear();
        (self.known, self.max_entries) = (0, max_entries);
    }

    /// Makes the tables that were read so far look empty from now on, to save reading them twice.
    pub fn skip_repeats(&mut self) {
        self.known = self.met.len();
    }

    /// Reads one whole value by `read`, as deeply as its size allows.
    #[inline]
    pub fn within_limits(&mut self, mut read: impl FnMut(&mut Self) -> Part) -> Part {
        let (parts, met) = (self.parts.len(), self.met.len());
        for depth in DEPTHS {
            (self.depth_left, self.parts_left) = (depth, MAX_PARTS);
            let value = read(self);
            self.work += (1 + MAX_PARTS - self.parts_left) as u64;
            if self.parts_left > 0 {
                return value;
            }
            self.parts.truncate(parts);
            self.met.truncate(met);
        }
        Part::default()
    }

    /// A table that is a list of `length` items or has names, or both. `read` gives each [`Self::entry`].
    #[inline]
    pub fn table(&mut self, address: usize, length: usize, read: impl FnOnce(&mut Self)) -> Part {
        let first = self.open.len();
        if self.met[..self.known].contains(&address) {
            return self.close(first, false);
        }
        if self.depth_left == 0 || length > self.max_entries {
            return Part::number(length as f64);
        }
        self.met.push(address);
        let outer = std::mem::replace(&mut self.entries_left, MAX_ENTRIES + 1);
        self.depth_left -= 1;
        read(self);
        self.depth_left += 1;
        if std::mem::replace(&mut self.entries_left, outer) == 0 {
            self.open.truncate(first);
        }
        let order = |part: &Part| (part.place.wrapping_sub(1), part.name, part.look);
        self.open[first..].sort_unstable_by_key(order);
        self.close(first, false)
    }

    #[inline]
    pub fn entry(&mut self, name: Key, place: u16, read: impl FnOnce(&mut Self) -> Part) {
        if self.parts_left > 0 && self.entries_left > 0 {
            (self.parts_left, self.entries_left) = (self.parts_left - 1, self.entries_left - 1);
            let part = read(self);
            self.open.push(Part { name, place, ..part });
        }
    }

    /// A list of numbers that is none of the rules' own tables.
    pub fn numbers(&mut self, numbers: impl ExactSizeIterator<Item = f64>) -> Part {
        self.table(0, numbers.len(), |sketch| {
            for (number, place) in numbers.zip(1..) {
                sketch.entry(Key::number(place.into()), place, |_| Part::number(number));
            }
        })
    }

    /// A text is a phrase if it has several words or numbers, as `buy Smithy`, `e4` and `QS` have. Its
    /// first word has one name, and the others are named by their distance from its end.
    #[inline]
    pub fn text(&mut self, text: &[u8]) -> Part {
        let look = Key::text(text);
        if text.len() == 1 || (text.len() != 2 && text.iter().all(u8::is_ascii_alphabetic)) {
            return Part::word(look);
        }
        let first = self.open.len();
        let sort =
            |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic() || !byte.is_ascii());
        let is_code = text.len() == 2 && text.is_ascii();
        let words = text.chunk_by(|one, next| !is_code && sort(one) == sort(next));
        let (mut digits, mut numbers) = (&[][..], 0);
        for word in words.filter(|word| sort(&word[0]) != (false, false)).take(MAX_WORDS) {
            let is_number = word[0].is_ascii_digit();
            digits = if is_number { word } else { digits };
            numbers += usize::from(is_number);
            self.open.push(if is_number { number(word) } else { Part::word(Key::text(word)) });
        }
        for (from_end, word) in self.open[first..].iter_mut().rev().enumerate() {
            word.name = Key(from_end as u64 + 3);
        }
        self.open[first..].iter_mut().take(1).for_each(|word| word.name = Key(1));
        // The digits of a lone number may be dice, as in `keep 226`.
        if numbers == 1 && !is_code && digits.len() <= MAX_WORDS {
            self.open.extend(digits.chunks(1).map(|digit| Part { name: DIGIT, ..number(digit) }));
        }
        self.work += (self.open.len() - first) as u64;
        Part { look, ..self.close(first, true) }
    }

    fn close(&mut self, first: usize, is_phrase: bool) -> Part {
        let (start, parts) = (self.parts.len(), &self.open[first..]);
        let length = parts.iter().filter(|part| part.place > 0).count() as u16;
        let look =
            Key::of_set(parts.iter().map(|part| Key(part.name.0.rotate_left(29) ^ part.look.0)));
        let is_plain = |part: &Part| !matches!(part.form, Form::Table { is_whole: false, .. });
        let is_whole =
            is_phrase || (length == 0 && parts.len() <= MAX_FIELDS && parts.iter().all(is_plain));
        let form = Form::Table { first: start as u32, parts: parts.len() as u16, length, is_whole };
        self.parts.extend(self.open.drain(first..));
        Part { form, ..Part::word(look) }
    }
}

fn number(digits: &[u8]) -> Part {
    Part::number(digits.iter().fold(0.0, |number, digit| 10.0 * number + f64::from(digit - b'0')))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<Key> {
        let mut sketch = Sketch::default();
        let phrase = sketch.text(text.as_bytes());
        sketch.parts[phrase.children()].iter().map(|part| part.look).collect()
    }

    #[test]
    fn a_phrase_has_its_words_and_numbers() {
        let (word, number) = (|word: &str| Key::text(word.as_bytes()), Key::number);
        assert_eq!(words("Smithy"), []);
        assert_eq!(words("at Imp 2/1"), [word("at"), word("Imp"), number(2.0), number(1.0)]);
        assert_eq!(words("QS"), [word("Q"), word("S")]);
        assert_eq!(words("7♠"), [number(7.0), word("♠"), number(7.0)]);
        assert_eq!(words("keep 26"), [word("keep"), number(26.0), number(2.0), number(6.0)]);
    }

    #[test]
    fn the_order_of_a_tables_entries_leaves_no_trace() {
        let sketch_of = |names: [f64; 3]| {
            let mut sketch = Sketch::default();
            sketch.start(MAX_ENTRIES);
            let entries = |sketch: &mut Sketch| {
                for name in names {
                    sketch.entry(Key::number(name), 0, |_| Part::number(name + 1.0));
                }
            };
            (sketch.within_limits(|sketch| sketch.table(1, 0, entries)), sketch.parts)
        };
        assert_eq!(sketch_of([0.5, 1.5, 2.5]), sketch_of([2.5, 0.5, 1.5]));
    }

    #[test]
    fn a_table_that_holds_itself_many_times_is_cut_short() {
        fn mirror(sketch: &mut Sketch) -> Part {
            sketch.table(1, 20, |sketch| {
                (1..=20).for_each(|place| sketch.entry(Key::number(place.into()), place, mirror));
            })
        }
        let mut sketch = Sketch::default();
        sketch.start(MAX_ENTRIES);
        assert_eq!(sketch.within_limits(mirror).children().len(), 20);
        assert_eq!(sketch.parts.len(), 20 + 20 * 20);
    }
}
