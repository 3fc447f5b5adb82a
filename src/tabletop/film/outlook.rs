//! The table as one viewer may see it.
//!
//! A seat is shown the state only while nothing has been hidden from it, since it could then work the
//! state out. After that its table is made from nothing but the events that it was told of.

use itertools::{Itertools, chain};

use super::layout::{Layout, Places, cut, stacked};
use super::shapes::{SEEN, STATE};
use crate::game::{Change, Face, Form, Holding, Spread, Zone};
use crate::tabletop::engine::{Engine, Halt};
use crate::tabletop::event::{Action, Event};
use crate::tabletop::thing::Thing;

/// The most characters of the author's own text.
const MAX_TEXT: usize = 4000;

pub struct Outlook {
    /// `None` for the author.
    pub viewer: Option<usize>,
    pub knows_all: bool,
    /// What was last drawn for each seat's eyes and has not been chosen since, and then the same for all.
    draws: Vec<Draws>,
    /// By seat, its latest choice in this turn.
    choices: Vec<Option<Face>>,
    is_between_turns: bool,
    /// What the viewer saw at its latest choice.
    seen: Thing,
    /// The author's own text for the latest end of a turn.
    shown: Option<String>,
    /// The table as it was last spread out, with no marks.
    last: Spread,
}

#[derive(Clone, Default)]
struct Draws {
    faces: Vec<Face>,
    /// Whether a further draw starts a new row.
    is_over: bool,
}

impl Outlook {
    pub fn new(viewer: Option<usize>, players: usize) -> Self {
        let (draws, choices) = (vec![Draws::default(); players + 1], vec![None; players]);
        let (seen, shown, last) = Default::default();
        Self { viewer, knows_all: true, draws, choices, is_between_turns: false, seen, shown, last }
    }

    pub fn sees(&self, event: &Event<'_>) -> bool {
        self.viewer.is_none_or(|seat| event.audience.has(seat))
    }

    /// Takes in what a seat is shown for a choice of its own.
    pub fn consider(&mut self, event: &Event<'_>) {
        if let Action::Choice { seat, seen, .. } = event.action
            && self.viewer == Some(seat)
        {
            self.seen = if seen.len() > 0 { seen.thing(0) } else { Thing::default() };
        }
    }

    pub fn observe(&mut self, event: &Event<'_>, outcome: usize, layout: &Layout) {
        if !self.sees(event) {
            self.knows_all = false;
            return;
        }
        if std::mem::take(&mut self.is_between_turns) {
            self.choices.fill(None);
            self.draws.iter_mut().for_each(|draws| draws.is_over = true);
        }
        self.consider(event);
        match event.action {
            Action::Choice { seat, options, .. } => {
                let (face, own) =
                    (layout.faces.face(&options.thing(outcome)), &mut self.draws[seat]);
                own.is_over = true;
                own.faces.iter().position(|drawn| *drawn == face).map(|at| own.faces.remove(at));
                self.choices[seat] = Some(face);
            }
            Action::Draw { items } => {
                let is_open = event.audience.has_all(layout.players);
                let is_reader = |row: usize| match is_open {
                    true => row == layout.players,
                    false => {
                        row < layout.players
                            && event.audience.has(row)
                            && self.viewer.is_none_or(|seat| seat == row)
                    }
                };
                for (_, draws) in
                    self.draws.iter_mut().enumerate().filter(|(row, _)| is_reader(*row))
                {
                    if std::mem::take(&mut draws.is_over) {
                        draws.faces.clear();
                    }
                    draws.faces.push(layout.faces.face(&items.thing(outcome)));
                }
            }
            _ => {}
        }
    }

    pub fn end_turn(&mut self, engine: &mut dyn Engine) -> Result<(), Halt> {
        self.is_between_turns = true;
        self.shown = match engine.show(self.viewer)? {
            None if self.knows_all && self.viewer.is_some() => engine.show(None)?,
            shown => shown,
        };
        Ok(())
    }

    /// The table now, with what has changed since the last call marked. `state` is read only if the
    /// viewer may know it.
    pub fn spread(&mut self, state: &Thing, layout: &Layout) -> Spread {
        let has_state = self.knows_all && *state != Thing::default();
        let Places { mut middle, mut seats } =
            if has_state { layout.places(STATE, state) } else { layout.places(SEEN, &self.seen) };
        let seen = if has_state { Vec::new() } else { std::mem::take(&mut middle) };
        let places = chain(&mut seats, [&mut middle]);
        for (place, Draws { faces, .. }) in places.zip(&self.draws).filter(|_| !has_state) {
            place.extend(
                (!faces.is_empty()).then(|| Holding::row("last drawn", stacked(faces.clone()))),
            );
        }
        let text = self.shown.iter().map(|text| Holding {
            name: String::new(),
            form: Form::Text,
            faces: text.trim_end().chars().take(MAX_TEXT).map(Face::new).collect(),
        });
        let zone = |title: &str, holdings| Zone { title: title.to_owned(), holdings };
        let zones = chain!(
            [
                zone("between turns", text.collect()),
                zone("the table", middle),
                zone("seen at the last choice", seen)
            ],
            (1u32..)
                .zip(seats)
                .map(|(player, holdings)| zone(&format!("player {player}"), holdings))
        );
        let spread = Spread { zones: zones.collect() };
        let mut marked = spread.marked(&self.last);
        self.last = spread;
        for (zone, choice) in marked.zones.iter_mut().rev().zip(self.choices.iter().rev()) {
            zone.holdings.extend(choice.clone().map(|face| Holding::row("chose", vec![face])));
        }
        marked.zones.retain(|zone| !zone.holdings.is_empty());
        marked
    }
}

/// The options of a choice, with the one that was taken marked.
pub fn options(choice: &Event<'_>, outcome: usize, layout: &Layout) -> Option<Zone> {
    let Action::Choice { seat, options, .. } = choice.action else { return None };
    let taken = layout.faces.face(&options.thing(outcome));
    let face = |option: usize| match layout.faces.face(&options.thing(option)) {
        face if face == taken => Face { change: Change::Chosen, ..face },
        face => face,
    };
    let faces = (0..options.len().min(MAX_TEXT)).map(face);
    let faces = cut(faces.unique_by(|face| (face.label.clone(), face.detail.clone())).collect());
    let title = format!("player {} chose from", seat + 1);
    Some(Zone { title, holdings: vec![Holding::row("", faces)] })
}
