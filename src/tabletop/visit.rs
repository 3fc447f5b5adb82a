//! A person in one seat of a game.

use super::referee::Witness;
use super::transcript::{Reader, describe};
use super::{Action, Engine, Event, Halt};
use crate::game::{Guest, Question};

pub struct Visit<'a> {
    pub guest: &'a mut dyn Guest,
    seat: usize,
    /// Until something is kept from the seat, it could work out the whole state, and may be shown it.
    knows_all: bool,
    /// The author's picture of the state, as the turn began.
    pub shown: Vec<String>,
}

impl<'a> Visit<'a> {
    pub fn new(guest: &'a mut dyn Guest, seat: usize) -> Self {
        Self { guest, seat, knows_all: true, shown: Vec::new() }
    }
}

impl Witness for Visit<'_> {
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        match event.audience.has(self.seat) {
            true => {
                let reader = Reader::in_seat(self.seat, event).min(Reader::Informed);
                self.guest.tell(&describe(event, outcome, reader));
            }
            false => self.knows_all = false,
        }
        Ok(())
    }

    fn plays(&self, seat: usize) -> bool {
        seat == self.seat
    }

    fn choose(
        &mut self,
        event: &Event<'_>,
        hint: &mut dyn FnMut() -> Option<usize>,
    ) -> Result<usize, Halt> {
        let mut lines = std::mem::take(&mut self.shown);
        if let Action::Choice { seen, .. } = event.action
            && seen.len() > 0
        {
            lines.push(format!("you see {}", seen.joined(" ")));
        }
        let options = (0..event.len()).map(|option| event.label(option)).collect();
        Ok(self.guest.ask(Question { scene: None, seen: lines, options, hint })?)
    }

    fn after_turn(&mut self, _turn: u32, engine: &mut impl Engine) -> Result<(), Halt> {
        let shown = if self.knows_all { engine.show()? } else { None };
        self.shown = shown.iter().flat_map(|text| text.lines()).map(str::to_owned).collect();
        Ok(())
    }
}
