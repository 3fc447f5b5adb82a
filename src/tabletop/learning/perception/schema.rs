//! What random games show of how a game keeps its data.
//!
//! That lets all seats share what they learn: a number that names a player, and a list with an item for
//! each player, are both read from the chooser's own seat. A wrong guess loses no information.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::feature::{Feature, Tag, in_order};
use super::memory::Sighting;
use super::sites::kind_of_child;
use crate::tabletop::event::{Action, Event, MAX_PLAYERS};
use crate::tabletop::key::Key;
use crate::tabletop::sketch::{Form, MAX_ENTRIES, Part, Sketch};

/// A field of the state that never changes is left unread if it has this many parts, as a table of
/// cards has. A smaller one may be a field that only skilled play changes.
const MIN_PARTS_TO_SKIP: usize = 32;
const MAX_KINDS: usize = 20_000;

/// What is known of one kind of value: all those with the same path, but for their places in lists.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// A number that names a player, or is 0.
    pub is_player: bool,
    /// A list with an item for each player.
    pub is_per_seat: bool,
    /// A list whose length never changes, such as a board.
    pub is_fixed: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Schema {
    pub players: usize,
    /// Whether nothing was ever hidden from anyone.
    pub is_open: bool,
    /// The names of the state's large fields that never change.
    pub constants: Vec<Key>,
    #[serde(serialize_with = "in_order")]
    shapes: FxHashMap<Feature, Shape>,
}

impl Schema {
    #[inline]
    pub fn shape(&self, kind: Feature) -> Shape {
        self.shapes.get(&kind).copied().unwrap_or_default()
    }

    /// A player's place, from 1, counted round the table from `seat`. 0 stays 0.
    #[inline]
    pub fn counted_from(&self, seat: usize, player: usize) -> usize {
        if player > seat || player == 0 {
            player.saturating_sub(seat)
        } else {
            player + self.players - seat
        }
    }
}

/// The values of one kind that a survey has met.
#[derive(Default)]
struct Census {
    /// By number, from 0 to the number of players, how often it was met.
    small_numbers: Vec<u32>,
    has_other_numbers: bool,
    /// The least and the greatest length of a table.
    lengths: Option<(u16, u16)>,
}

pub struct SchemaSurvey {
    players: usize,
    is_open: bool,
    kinds: FxHashMap<Feature, Census>,
    /// By name, a field's look while it has had only one.
    fields: FxHashMap<Key, Option<Key>>,
    /// The most parts that a state has had.
    pub largest_state: usize,
    sketch: Sketch,
}

impl SchemaSurvey {
    pub fn new(players: usize) -> Self {
        let (kinds, fields, sketch) = Default::default();
        Self {
            players: players.min(MAX_PLAYERS),
            is_open: true,
            kinds,
            fields,
            largest_state: 0,
            sketch,
        }
    }

    pub fn work(&self) -> u64 {
        self.sketch.work
    }

    pub fn note(&mut self, event: &Event<'_>, outcome: usize) {
        self.is_open &= !event.is_secret() || event.audience.has_all(self.players);
        let sighting = Sighting::of(event, outcome, &mut self.sketch);
        sighting.values().for_each(|(value, kind)| self.count(value, kind));
        let Action::Choice { seen, .. } = event.action else { return };
        if seen.len() > 0 {
            let seen = seen.sketch(0, &mut self.sketch);
            self.count(seen, Feature::of(Tag::Seen));
        }
        let Some(state) = event.state else { return };
        self.sketch.start(MAX_ENTRIES);
        let state = state.sketch(&mut self.sketch, &[]);
        self.largest_state = self.largest_state.max(self.sketch.parts.len());
        self.count(state, Feature::of(Tag::State));
        for &field in &self.sketch.parts[state.children()] {
            let look = Some(field.look).filter(|_| size(field, &self.sketch) >= MIN_PARTS_TO_SKIP);
            let only_look = self.fields.entry(field.name).or_insert(look);
            *only_look = look.filter(|_| *only_look == look);
        }
    }

    fn count(&mut self, part: Part, kind: Feature) {
        if part.form == Form::Word
            || (self.kinds.len() >= MAX_KINDS && !self.kinds.contains_key(&kind))
        {
            return;
        }
        let census = self.kinds.entry(kind).or_default();
        match part.form {
            Form::Number(number)
                if number.fract() == 0.0 && (0.0..=self.players as f32).contains(&number) =>
            {
                census.small_numbers.resize(self.players + 1, 0);
                census.small_numbers[number as usize] += 1;
            }
            Form::Table { length, .. } => {
                let (least, most) = census.lengths.unwrap_or((length, length));
                census.lengths = Some((least.min(length), most.max(length)));
            }
            _ => census.has_other_numbers = true,
        }
        for child in part.children() {
            let child = self.sketch.parts[child];
            self.count(child, kind_of_child(kind, child));
        }
    }

    pub fn finish(self) -> Schema {
        let Self { players, is_open, kinds, fields, .. } = self;
        let shape = |census: Census| {
            // Players are named about equally often, and small counts seldom are.
            let named = census.small_numbers.iter().skip(1).minmax().into_option();
            let is_even = named.is_some_and(|(&least, &most)| 2 * most < 3 * least);
            let length = census.lengths.filter(|&(least, most)| least == most && least > 0);
            Shape {
                is_player: players > 1 && is_even && !census.has_other_numbers,
                is_per_seat: players > 1
                    && length.is_some_and(|(length, _)| usize::from(length) == players),
                is_fixed: length.is_some(),
            }
        };
        let shapes = kinds.into_iter().map(|(kind, census)| (kind, shape(census)));
        Schema {
            players,
            is_open,
            constants: fields
                .into_iter()
                .filter_map(|(name, look)| look.and(Some(name)))
                .sorted()
                .collect(),
            shapes: shapes.filter(|&(_, shape)| shape != Shape::default()).collect(),
        }
    }
}

fn size(part: Part, sketch: &Sketch) -> usize {
    1 + sketch.parts[part.children()].iter().map(|&child| size(child, sketch)).sum::<usize>()
}
