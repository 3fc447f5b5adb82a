//! Lets a game be played again without its host's knowing.
//!
//! Card lists are shared until a game changes one. Luau cannot go on from a write to a frozen
//! table, so the game is then played again with a copy of the list, and is given the answers that
//! the host gave the first time.

use crate::tabletop::{Event, Halt, Host, Values};

/// What has happened since the setup began, or a snapshot was restored.
#[derive(Default)]
pub struct Journal {
    /// The answer to each call of the host. One that needs none has 0.
    answers: Vec<u32>,
    /// How many of those the game has had again.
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

    /// A host that answers from the journal, and asks `host` only what is new.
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

    fn once(&mut self, tell: impl FnOnce()) {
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

    fn count(&mut self, metric: usize, amount: f64) {
        self.journal.once(|| self.host.count(metric, amount));
    }

    fn print(&mut self, values: &dyn Values) {
        self.journal.once(|| self.host.print(values));
    }
}
