//! Records the host's answers, so that a game can be replayed without asking the host again.
//!
//! Card lists are frozen and shared until a game changes one. Luau cannot resume after a write to a
//! frozen table, so the game is then replayed with a copy of the list and the recorded answers.

use crate::tabletop::{Event, Halt, Host, LazyKey, Values};

/// The host's answers since the setup began, or since a snapshot was restored.
#[derive(Default)]
pub struct Journal {
    /// One answer for each call of the host; 0 for those that return nothing, such as `count`.
    answers: Vec<u32>,
    /// How many of the answers the game has consumed since the last rewind.
    replayed: usize,
}

impl Journal {
    pub fn clear(&mut self) {
        self.answers.clear();
        self.rewind();
    }

    pub fn rewind(&mut self) {
        self.replayed = 0;
    }

    /// Wraps `host`: recorded answers come from the journal, and only later events reach `host`.
    pub fn before<'a>(&'a mut self, host: &'a mut dyn Host) -> impl Host {
        Journaled { journal: self, host }
    }

    #[inline]
    fn answer(&mut self, ask: impl FnOnce() -> Result<usize, Halt>) -> Result<usize, Halt> {
        if self.replayed == self.answers.len() {
            self.answers.push(ask()? as u32);
        }
        self.replayed += 1;
        Ok(self.answers[self.replayed - 1] as usize)
    }

    fn note(&mut self, tell: impl FnOnce()) {
        _ = self.answer(|| {
            tell();
            Ok(0)
        });
    }
}

struct Journaled<'a> {
    journal: &'a mut Journal,
    host: &'a mut dyn Host,
}

impl Host for Journaled<'_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        Ok(self.journal.answer(|| self.host.settle(event))?.min(event.len() - 1))
    }

    fn wants_advice(&mut self, seat: usize) -> bool {
        matches!(self.journal.answer(|| Ok(self.host.wants_advice(seat).into())), Ok(1))
    }

    fn count(&mut self, metric: usize, amount: f64, key: Option<LazyKey<'_>>) -> Result<(), Halt> {
        self.journal.answer(|| self.host.count(metric, amount, key).map(|()| 0)).map(drop)
    }

    fn earn(&mut self, seat: usize, amount: f64) {
        self.journal.note(|| self.host.earn(seat, amount));
    }

    fn print(&mut self, values: &dyn Values) {
        self.journal.note(|| self.host.print(values));
    }
}
