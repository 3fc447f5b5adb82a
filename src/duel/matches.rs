//! Games between two agents.

use super::players::{Agent, Failure, Situation};
use super::rules::{Rules, Value, opened};
use super::terms::Terms;
use crate::game::{Monitor, Stop};
use crate::random::{Purpose, Stream, Trial};

/// How a game ended, for the side that moved first in it.
#[derive(Clone, Copy, Debug)]
pub enum End {
    Played(Value),
    Unfinished,
    /// One side could not go on: 0 for the side that moved first, and 1 for the other.
    Failed(usize, Failure),
}

impl End {
    #[inline]
    pub fn of<R: Rules>(rules: &R, last: &R::Position, plies: usize) -> Self {
        rules.outcome(last).map_or(Self::Unfinished, |value| Self::Played(value.after(plies)))
    }

    /// `None` if a perfect player ran out of budget, which says nothing of who is the better.
    #[inline]
    pub fn value(self) -> Option<Value> {
        match self {
            Self::Played(value) => Some(value),
            Self::Unfinished => Some(Value::Draw),
            Self::Failed(_, Failure::Undecided) => None,
            Self::Failed(side, _) => Some(Value::Loss.after(side)),
        }
    }
}

#[inline]
pub fn seat_streams(trial: Trial) -> [Stream; 2] {
    [0, 1].map(|seat| trial.stream(Purpose::Seat(seat)))
}

/// An agent in its seat.
pub struct Side<'a, R: Rules> {
    pub agent: Box<dyn Agent<R> + 'a>,
    /// The chance of a move at random instead of its own.
    pub error: f64,
}

/// Two sides that play one trial after another, reusing their memory.
pub struct Match<'a, R: Rules> {
    rules: &'a R,
    terms: &'a Terms,
    monitor: Monitor<'a>,
    /// By seat.
    pub sides: [Side<'a, R>; 2],
    /// The latest game.
    pub record: Record<R>,
}

impl<'a, R: Rules> Match<'a, R> {
    pub fn new(
        rules: &'a R,
        terms: &'a Terms,
        sides: [Side<'a, R>; 2],
        monitor: Monitor<'a>,
    ) -> Self {
        Self { rules, terms, monitor, sides, record: Record::new() }
    }

    /// Plays a trial's one or two games. `see` is told each one's end, and which seat moved first.
    pub fn play(
        &mut self,
        trial: Trial,
        mut see: impl FnMut(&Self, End, usize),
    ) -> Result<(), Stop> {
        let mut streams = seat_streams(trial);
        for leader in 0..self.terms.games() {
            let rules = opened(self.rules, trial);
            self.record.open(rules, self.terms.opening_plies, trial);
            let end = self.finish(rules, leader, &mut streams)?;
            see(self, end, leader);
        }
        Ok(())
    }

    /// Plays on from the opening. The side in seat `leader` has the even plies.
    fn finish(&mut self, rules: &R, leader: usize, streams: &mut [Stream; 2]) -> Result<End, Stop> {
        let record = &mut self.record;
        for side in &mut self.sides {
            side.agent.begin()?;
        }
        while record.goes_on(rules, self.terms.limit()) {
            let ply = record.moves.len();
            self.terms.check_length(ply)?;
            self.monitor.check()?;
            let seat = (ply + leader) % 2;
            let (side, stream) = (&mut self.sides[seat], &mut streams[seat]);
            let position = &record.positions[ply];
            record.choices.clear();
            if side.error > 0.0 && stream.unit() < side.error {
                rules.moves(position, &mut record.choices);
            } else {
                let decision = Situation { rules, position, history: &record.moves, stream };
                if let Err(failure) = side.agent.best_moves(decision, &mut record.choices) {
                    return Ok(End::Failed(ply % 2, failure));
                }
            }
            record.choose(rules, stream);
        }
        Ok(record.end(rules))
    }
}

/// A game's moves and positions.
pub struct Record<R: Rules> {
    pub moves: Vec<R::Move>,
    /// The position before each move, and then the last.
    pub positions: Vec<R::Position>,
    /// Whether some move was drawn from several.
    pub had_luck: bool,
    /// The moves that the next one is drawn from.
    choices: Vec<R::Move>,
}

impl<R: Rules> Record<R> {
    pub fn new() -> Self {
        Self { moves: Vec::new(), positions: Vec::new(), had_luck: false, choices: Vec::new() }
    }

    /// Starts again with up to `plies` moves at random, the same each time for one trial.
    pub fn open(&mut self, rules: &R, plies: usize, trial: Trial) {
        self.had_luck = false;
        self.moves.clear();
        self.positions.clear();
        self.positions.push(rules.start());
        // Most games have no opening, and need not seed a stream for it.
        if plies == 0 {
            return;
        }
        let mut chance = trial.stream(Purpose::Chance);
        while self.goes_on(rules, plies) {
            self.choices.clear();
            rules.moves(&self.positions[self.moves.len()], &mut self.choices);
            self.choose(rules, &mut chance);
        }
    }

    pub fn end(&self, rules: &R) -> End {
        End::of(rules, self.last(), self.moves.len())
    }

    fn goes_on(&self, rules: &R, limit: usize) -> bool {
        self.moves.len() < limit && rules.outcome(self.last()).is_none()
    }

    fn choose(&mut self, rules: &R, stream: &mut Stream) {
        self.had_luck |= self.choices.len() > 1;
        let mv = self.choices[stream.below(self.choices.len())];
        self.positions.push(rules.play(self.last(), mv));
        self.moves.push(mv);
    }

    fn last(&self) -> &R::Position {
        &self.positions[self.moves.len()]
    }
}
