//! Lays a state out by its shape alone: lists as rows, numbers as counters, grids as boards, and the
//! things of each seat together.

use itertools::Itertools;

use super::faces::Faces;
use super::shapes::{Shapes, field_path, item_path};
use crate::game::{Board, Face, Form, Holding};
use crate::tabletop::game::Tabletop;
use crate::tabletop::thing::Thing;

/// In a longer row, equal cards are stacked. A record with more numbers is a row too.
const MAX_LOOSE: usize = 8;
const MAX_FACES: usize = 200;
const MAX_HOLDINGS: usize = 60;
const MAX_SIDE: usize = 26;
/// A square list is a board only if its squares hold so few different things.
const MAX_PIECES: usize = 4;

pub struct Layout {
    pub faces: Faces,
    pub players: usize,
    shapes: Shapes,
}

/// The holdings of the middle of the table, and of each seat.
pub struct Places {
    pub middle: Vec<Holding>,
    pub seats: Vec<Vec<Holding>>,
}

/// A part of a state.
#[derive(Clone, Copy)]
struct Part<'a> {
    name: &'a str,
    path: &'a str,
    thing: &'a Thing,
    seat: Option<usize>,
}

fn joined(first: &str, second: &str) -> String {
    format!("{first} {}", second.replace('_', " ")).trim().to_owned()
}

impl Layout {
    pub fn of(game: &Tabletop) -> Self {
        let (faces, shapes) = (Faces::of(&*game.rulebook), Shapes::survey(game));
        Self { faces, players: game.players(), shapes }
    }

    /// `root` is the path of `thing`.
    pub fn places(&self, root: &str, thing: &Thing) -> Places {
        let mut places = Places { middle: Vec::new(), seats: vec![Vec::new(); self.players] };
        if *thing != Thing::default() {
            self.add(Part { name: "", path: root, thing, seat: None }, &mut places);
        }
        places
    }

    fn add(&self, part @ Part { name, path, thing, seat }: Part<'_>, places: &mut Places) {
        if self.faces.is_index(thing) {
            return;
        }
        if seat.is_none() && self.is_by_seat(part) {
            for (seat, thing) in thing.items().iter().enumerate() {
                // The record of a seat needs no name of its own.
                let is_record =
                    thing.fields().len() > 1 && !self.is_tally(thing) && !self.faces.is_card(thing);
                let (name, path) = (if is_record { "" } else { name }, &item_path(path));
                self.add(Part { name, path, thing, seat: Some(seat) }, places);
            }
        } else if let Some((form, faces)) = self.whole(part) {
            let holdings = seat.map_or(&mut places.middle, |seat| &mut places.seats[seat]);
            if holdings.len() < MAX_HOLDINGS {
                holdings.push(Holding { name: name.to_owned(), form, faces });
            }
        } else {
            for (number, thing) in (1u32..).zip(thing.items()) {
                let (name, path) = (&joined(name, &number.to_string()), &item_path(path));
                self.add(Part { name, path, thing, seat }, places);
            }
            let own_number = seat.map(|seat| Thing::Number((seat + 1) as f64));
            for (field, thing) in thing.fields() {
                if field != "player" || Some(thing) != own_number.as_ref() {
                    let (name, path) = (&joined(name, field), &field_path(path, field));
                    self.add(Part { name, path, thing, seat }, places);
                }
            }
        }
    }

    fn is_by_seat(&self, Part { path, thing, .. }: Part<'_>) -> bool {
        // Two cards that are on sale in every game are not one for each of two players.
        let is_stock = || {
            self.shapes.is_fixed(path) && thing.items().iter().all(|item| self.faces.is_card(item))
        };
        self.players > 1
            && thing.items().len() == self.players
            && thing.fields().is_empty()
            && self.shapes.is_steady(path)
            && !is_stock()
    }

    /// Whether it is a record of how many there are of each of several things.
    fn is_tally(&self, thing: &Thing) -> bool {
        let fields = thing.fields();
        let has_cards = fields.iter().all(|(name, _)| self.faces.is_listed(name));
        fields.iter().all(|(_, value)| matches!(value, Thing::Number(_)))
            && (has_cards || fields.len() > 2 * MAX_LOOSE)
    }

    /// The part as one holding. `None` if it must be taken apart.
    fn whole(&self, part @ Part { path, thing, .. }: Part<'_>) -> Option<(Form, Vec<Face>)> {
        let is_card = |item: &Thing| {
            let is_flat = item.fields().iter().all(|(_, value)| value.is_plain());
            let is_record = item.items().is_empty() && !item.fields().is_empty();
            item.is_plain() || self.faces.is_card(item) || (is_record && is_flat)
        };
        match (thing.items(), thing.fields()) {
            _ if thing.is_plain() => Some((Form::Counter, vec![self.faces.face(thing)])),
            _ if self.faces.is_card(thing) => Some((Form::Row, vec![self.faces.face(thing)])),
            _ if let Some(board) = self.board(part) => Some(board),
            (items, []) if items.iter().all(is_card) => {
                let faces = items.iter().map(|item| self.faces.face(item)).collect_vec();
                let has_places = self.shapes.is_steady(path) && items.iter().all(Thing::is_plain);
                Some((Form::Row, if has_places { cut(faces) } else { stacked(faces) }))
            }
            ([], fields) if self.is_tally(thing) => {
                let face = |(name, number): &(String, Thing)| {
                    let face = self.faces.face(&Thing::Word(name.clone()));
                    match *number {
                        Thing::Number(0.0) => None,
                        Thing::Number(copies @ 1.0..1e9) if copies.fract() == 0.0 => {
                            Some(Face { twins: copies as usize - 1, ..face })
                        }
                        _ => Some(Face { detail: number.phrase(), ..face }),
                    }
                };
                Some((Form::Row, cut(fields.iter().filter_map(face).collect())))
            }
            _ => None,
        }
    }

    /// A list of rows, a square list, or a record whose fields are squares such as `c3`.
    fn board(&self, Part { path, thing, .. }: Part<'_>) -> Option<(Form, Vec<Face>)> {
        let numbered = |width: usize| (1..=width).map(|column| column.to_string()).collect_vec();
        let (items, side) = (thing.items(), thing.items().len().isqrt());
        let is_steady = |path: &str| thing.fields().is_empty() && self.shapes.is_steady(path);
        let (columns, squares) = match items.iter().map(|row| row.items().len()).all_equal_value() {
            Ok(width @ 2..)
                if items.len() > 1 && is_steady(path) && is_steady(&item_path(path)) =>
            {
                (numbered(width), items.iter().flat_map(Thing::items).map(Some).collect_vec())
            }
            Ok(0) if side > 2 && side * side == items.len() && is_steady(path) => {
                (items.iter().map(Thing::phrase).unique().count() <= MAX_PIECES).then_some(())?;
                (numbered(side), items.iter().map(Some).collect())
            }
            _ => named_squares(thing)?,
        };
        let square = |thing: Option<&Thing>| match thing {
            None | Some(Thing::Flag(false) | Thing::Number(0.0)) => Face::default(),
            Some(Thing::Flag(true)) => Face::new("●"),
            Some(thing) if *thing == Thing::default() => Face::default(),
            Some(thing) => self.faces.face(thing),
        };
        let fits = columns.len() <= MAX_SIDE && squares.len() <= MAX_SIDE * columns.len();
        fits.then(|| (Form::Grid { columns }, squares.into_iter().map(square).collect()))
    }
}

/// The columns and the squares of a record that fills over half of a board.
fn named_squares(thing: &Thing) -> Option<(Vec<String>, Vec<Option<&Thing>>)> {
    let place = |(name, _): &(String, Thing)| {
        let column = name.bytes().next().filter(u8::is_ascii_lowercase)? - b'a';
        let row = name[1..].parse().ok().filter(|row| (1..=MAX_SIDE).contains(row))?;
        Some((usize::from(column), row - 1))
    };
    let places: Vec<(usize, usize)> = thing.fields().iter().map(place).collect::<Option<_>>()?;
    let width = 1 + places.iter().map(|place| place.0).max()?;
    let height = 1 + places.iter().map(|place| place.1).max()?;
    let mut squares = vec![None; width * height];
    for (&(column, row), (_, value)) in places.iter().zip(thing.fields()) {
        squares[row * width + column] = Some(value);
    }
    let is_board = width > 1 && height > 1 && 2 * places.len() > squares.len();
    is_board.then(|| ((0..width).map(Board::column_name).collect(), squares))
}

/// A long row in order of its labels, with equal cards as one.
pub fn stacked(mut faces: Vec<Face>) -> Vec<Face> {
    if faces.len() <= MAX_LOOSE {
        return faces;
    }
    // Numbers go by their values, so that `hearts 9` comes before `hearts 10`.
    faces.sort_by_cached_key(|face| {
        let stem = face.label.trim_end_matches(|c: char| c.is_ascii_digit());
        (stem.to_owned(), face.label.len(), face.label.clone(), face.detail.clone())
    });
    let stacks = faces.into_iter().dedup_with_count();
    cut(stacks.map(|(copies, face)| Face { twins: copies - 1, ..face }).collect())
}

/// One last face stands for all those that there is no room for.
pub fn cut(mut faces: Vec<Face>) -> Vec<Face> {
    if faces.len() > MAX_FACES {
        let others: usize = faces.drain(MAX_FACES - 1..).map(|face| 1 + face.twins).sum();
        faces.push(Face { twins: others - 1, ..Face::new("others") });
    }
    faces
}
