//! A person in one seat of a game.

use crate::game::{Guest, Monitor, Question, Stop, check_seat};
use crate::random::Trial;
use crate::tabletop::agent::{Mcts, Seat};
use crate::tabletop::engine::{Engine, Halt};
use crate::tabletop::event::{Action, Event};
use crate::tabletop::game::Tabletop;
use crate::tabletop::narration::{Reader, describe};
use crate::tabletop::referee::{Referee, Witness};
use crate::tabletop::transcript::ending;

const HINT_PLAYOUTS: u32 = 2000;

pub fn host(
    game: &Tabletop,
    mut seats: Vec<Seat>,
    trial: Trial,
    seat: usize,
    guest: &mut dyn Guest,
) -> Result<(), Stop> {
    check_seat(seat, seats.len())?;
    seats[seat] = Seat::of(Mcts { playouts: HINT_PLAYOUTS, rollout: None });
    let mut visit = Visit { guest, seat, knows_all: true, shown: Vec::new() };
    let mut referee = Referee::new(game, &seats, Monitor::NONE)?;
    let record = referee.play(trial, &mut visit).map_err(|halt| game.stop(halt, trial))?;
    visit.shown.iter().chain([&ending(record)]).for_each(|line| visit.guest.tell(line));
    Ok(())
}

struct Visit<'a> {
    guest: &'a mut dyn Guest,
    seat: usize,
    /// True until an event is hidden from the seat. So far the person could work out the whole state,
    /// and may be shown it.
    knows_all: bool,
    /// The author's picture of the state, as the turn began.
    shown: Vec<String>,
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

    fn take_over(
        &mut self,
        event: &Event<'_>,
        hint: &mut dyn FnMut() -> Option<usize>,
    ) -> Result<Option<usize>, Halt> {
        if event.chooser() != Some(self.seat) {
            return Ok(None);
        }
        let mut lines = std::mem::take(&mut self.shown);
        if let Action::Choice { seen, .. } = event.action
            && seen.len() > 0
        {
            lines.push(format!("you see {}", seen.joined(" ")));
        }
        let options = (0..event.len()).map(|option| event.label(option)).collect();
        Ok(Some(self.guest.ask(Question { scene: None, seen: lines, options, hint })?))
    }

    fn after_turn(&mut self, _turn: u32, engine: &mut dyn Engine) -> Result<(), Halt> {
        let shown = if self.knows_all { engine.show()? } else { None };
        self.shown = shown.iter().flat_map(|text| text.lines()).map(str::to_owned).collect();
        Ok(())
    }
}
