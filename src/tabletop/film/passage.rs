//! The events of one step, in words. A run of dice or draws is one step, and so is the deal.

use itertools::Itertools;

use super::faces::Faces;
use crate::english::{counted, listed};
use crate::tabletop::event::{Action, Audience, Event};
use crate::tabletop::narration::{Reader, describe, seen_by};

/// A longer run of outcomes is counted, and not listed.
const MAX_LISTED: usize = 8;

#[derive(Default)]
pub struct Passage {
    happenings: Vec<Happening>,
    /// Whether it has an event that is a step by itself.
    is_closed: bool,
    is_setup: bool,
}

struct Happening {
    audience: Audience,
    kind: Kind,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Draw,
    Roll,
    /// Its text is a clause.
    Other,
    /// Its text is a clause, to which who saw it would add nothing.
    Whole,
}

fn stands_alone(event: &Event<'_>, is_setup: bool) -> bool {
    match event.action {
        Action::Choice { .. } => true,
        Action::Message { .. } => event.audience == Audience::EVERYONE && !is_setup,
        _ => false,
    }
}

impl Passage {
    pub fn takes(&self, event: &Event<'_>) -> bool {
        self.happenings.is_empty() || !(self.is_closed || stands_alone(event, self.is_setup))
    }

    pub fn add(&mut self, event: &Event<'_>, outcome: usize, is_setup: bool, faces: &Faces) {
        let (kind, text) = match event.action {
            Action::Draw { items } => (Kind::Draw, faces.label(&items.thing(outcome))),
            Action::Roll { .. } => (Kind::Roll, (outcome + 1).to_string()),
            Action::Choice { seat, options, .. } => {
                let option = faces.label(&options.thing(outcome));
                let how = if event.audience == Audience::EVERYONE { "" } else { " in secret" };
                (Kind::Whole, format!("player {} chooses {option}{how}", seat + 1))
            }
            Action::Message { values } => {
                (Kind::Other, (0..values.len()).map(|at| faces.label(&values.thing(at))).join(" "))
            }
            _ => (Kind::Other, describe(event, outcome, Reader::Onlooker)),
        };
        self.happenings.push(Happening { audience: event.audience, kind, text });
        (self.is_closed, self.is_setup) = (stands_alone(event, is_setup), is_setup);
    }

    /// Adds what only the author is told.
    pub fn remark(&mut self, text: String) {
        self.happenings.push(Happening { audience: Audience::NOBODY, kind: Kind::Whole, text });
    }

    /// `None` if the viewer learns nothing. A `viewer` of `None` is the author.
    pub fn text(&self, viewer: Option<usize>, players: usize) -> Option<String> {
        let mut runs: Vec<Vec<&Happening>> = Vec::new();
        let known = self.happenings.iter();
        for new in known.filter(|new| viewer.is_none_or(|seat| new.audience.has(seat))) {
            let is_alike = |run: &&mut Vec<&Happening>| {
                let is_luck = matches!(new.kind, Kind::Draw | Kind::Roll);
                is_luck && (run[0].kind, run[0].audience) == (new.kind, new.audience)
            };
            match runs.iter_mut().find(is_alike) {
                Some(run) => run.push(new),
                None => runs.push(vec![new]),
            }
        }
        let is_deal = self.is_setup && runs.iter().any(|run| run[0].kind == Kind::Draw);
        let clause = |run: &Vec<&Happening>| match (viewer, run[0].kind) {
            (Some(_), _) | (_, Kind::Whole) => clause(run),
            (None, _) => clause(run) + &seen_by(run[0].audience, players),
        };
        let text = runs.iter().map(clause).join("; ");
        (!runs.is_empty()).then(|| if is_deal { format!("the deal: {text}") } else { text })
    }
}

fn clause(run: &[&Happening]) -> String {
    let texts = run.iter().map(|happening| &happening.text).collect_vec();
    match (run[0].kind, texts.len()) {
        (Kind::Draw, 1) => format!("{} is drawn", texts[0]),
        (Kind::Draw, ..=MAX_LISTED) => format!("{} are drawn", listed(&texts, "and")),
        (Kind::Draw, draws) => counted(draws as u64, "draw"),
        (Kind::Roll, 1) => format!("a roll gives {}", texts[0]),
        (Kind::Roll, ..=MAX_LISTED) => format!("rolls give {}", texts.iter().join(", ")),
        (Kind::Roll, rolls) => counted(rolls as u64, "roll"),
        _ => texts[0].clone(),
    }
}
