//! A person in one seat of a game.

use crate::game::{Guest, Monitor, Picture, Question, Stop, check_seat};
use crate::random::Trial;
use crate::tabletop::agent::{Mcts, Seat};
use crate::tabletop::engine::{Engine, Halt};
use crate::tabletop::event::Event;
use crate::tabletop::film::{Layout, Outlook, Passage};
use crate::tabletop::game::Tabletop;
use crate::tabletop::referee::{Referee, Witness};
use crate::tabletop::thing::Thing;
use crate::tabletop::transcript::ending;

const HINT_PLAYOUTS: u32 = 2000;

/// The hints come from the `coach`, or else from a search.
pub fn host(
    game: &Tabletop,
    mut seats: Vec<Seat>,
    coach: Option<Seat>,
    trial: Trial,
    seat: usize,
    guest: &mut dyn Guest,
) -> Result<(), Stop> {
    check_seat(seat, seats.len())?;
    seats[seat] =
        coach.unwrap_or_else(|| Seat::of(Mcts { playouts: HINT_PLAYOUTS, rollout: None }));
    let (layout, outlook) = (Layout::of(game), Outlook::new(Some(seat), seats.len()));
    let mut visit = Visit { guest, layout, outlook, passage: Passage::default(), is_setup: true };
    let mut referee = Referee::new(game, &seats, Monitor::NONE)?;
    let end = referee.play(trial, &mut visit).map(ending);
    visit.tell();
    let end = end.map_err(|halt| game.stop(halt, trial))?;
    let table = visit.table(&referee.engine.thing().map_err(|halt| game.stop(halt, trial))?);
    visit.guest.show(&table);
    visit.guest.tell(&end);
    Ok(())
}

struct Visit<'a> {
    guest: &'a mut dyn Guest,
    layout: Layout,
    outlook: Outlook,
    /// What the person has yet to be told.
    passage: Passage,
    is_setup: bool,
}

impl Visit<'_> {
    fn tell(&mut self) {
        let text = std::mem::take(&mut self.passage).text(self.outlook.viewer, self.layout.players);
        text.iter().for_each(|text| self.guest.tell(text));
    }

    fn table(&mut self, state: &Thing) -> Picture {
        Picture::Spread(self.outlook.spread(state, &self.layout))
    }
}

impl Witness for Visit<'_> {
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        if self.outlook.sees(event) {
            if !self.passage.takes(event) {
                self.tell();
            }
            self.passage.add(event, outcome, self.is_setup, &self.layout.faces);
        }
        self.outlook.observe(event, outcome, &self.layout);
        Ok(())
    }

    fn take_over(
        &mut self,
        event: &Event<'_>,
        hint: &mut dyn FnMut() -> Option<usize>,
    ) -> Result<Option<usize>, Halt> {
        // A rival may think for long, and the person should not wait for the news.
        if self.outlook.sees(event) {
            self.tell();
        }
        if event.chooser() != self.outlook.viewer {
            return Ok(None);
        }
        self.outlook.consider(event);
        let table = self.table(&event.state.map(|state| state.thing()).unwrap_or_default());
        let options = (0..event.len()).map(|option| event.label(option)).collect();
        Ok(Some(self.guest.ask(Question { table: Some(table), options, hint })?))
    }

    fn after_turn(&mut self, _turn: u32, engine: &mut dyn Engine) -> Result<(), Halt> {
        self.tell();
        self.is_setup = false;
        self.outlook.end_turn(engine)
    }
}
