//! One call of a script: its way to the host, and the limits on it.

use super::fault::at_line;
use super::raw::{Frame, Table, Value};
use super::value::{Allowance, MAX_DEPTH, MAX_VALUES, is_place, quoted};
use crate::game::digits::counted;
use crate::input::{self, Problem};
use crate::play::{Action, Audience, Event, Halt, Host};
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A step is a pass of a loop, a call or a return.
const MAX_STEPS: u64 = 100_000_000;
const STEPS_BETWEEN_PAUSES: u32 = 64;
/// A short turn is never paused.
const STEPS_BEFORE_THE_FIRST_PAUSE: u32 = 256;
/// One step can be slow, such as sorting a long list. Time only ever ends a run, and changes no result.
const MAX_TIME: Duration = Duration::from_secs(10);
/// Any longer between two pauses, and the machine was more likely asleep than at work.
const MAX_LAP: Duration = Duration::from_secs(2);
const MAX_EVENTS: u32 = 100_000;

/// What is the same for every call in one cell.
pub struct Setting {
    pub source: Arc<input::Source>,
    pub players: usize,
    pub metrics: Arc<[String]>,
    /// Whether to note the line at every step.
    pub is_traced: bool,
}

/// One call of the script, such as a turn.
pub struct Call<'a> {
    pub setting: &'a Setting,
    /// `None` outside a game, as when the script is loaded.
    pub host: Option<RefCell<&'a mut dyn Host>>,
    /// The seat whose strategy is running.
    pub adviser: Cell<Option<usize>>,
    /// The option that a strategy wants in the choice that follows.
    pub advice: Cell<Option<usize>>,
    pub events: Cell<u32>,
    steps: Cell<u64>,
    /// When the last pause was, and the time spent since a player last had the floor.
    pub stopwatch: Cell<Option<(Instant, Duration)>>,
    /// Once it is set, `pcall` catches nothing.
    pub halt: RefCell<Option<Halt>>,
    pub line: Cell<Option<usize>>,
}

pub fn refuse<T>(fault: impl Into<String>, cure: impl Into<String>) -> Result<T, Halt> {
    Err(Problem::new(fault).help(cure).into())
}

impl<'a> Call<'a> {
    #[inline]
    pub fn new(setting: &'a Setting, host: Option<&'a mut dyn Host>) -> Self {
        let (adviser, advice, events, steps, stopwatch, halt, line) = Default::default();
        Self {
            setting,
            host: host.map(RefCell::new),
            adviser,
            advice,
            events,
            steps,
            stopwatch,
            halt,
            line,
        }
    }

    pub fn halt(&self, halt: Halt, frame: Frame<'_>) {
        self.halt.borrow_mut().get_or_insert_with(|| match halt {
            Halt::Failed(problem) => at_line(problem, &self.setting.source, frame.line()).into(),
            halt => halt,
        });
    }

    pub fn note_line(&self, frame: Frame<'_>) {
        self.line.set(frame.line().or(self.line.get()));
    }

    pub fn first_pause(&self) -> u32 {
        if self.setting.is_traced { 0 } else { STEPS_BEFORE_THE_FIRST_PAUSE }
    }

    /// Checks the limits, and gives the number of steps until the next pause.
    pub fn pause(&self, frame: Frame<'_>) -> Result<u32, Halt> {
        let steps = if self.setting.is_traced { 1 } else { STEPS_BETWEEN_PAUSES };
        if self.setting.is_traced {
            self.note_line(frame);
        }
        self.steps.set(self.steps.get() + u64::from(steps));
        let now = Instant::now();
        let spent = self.stopwatch.get().map(|(last, spent)| spent + (now - last).min(MAX_LAP));
        self.stopwatch.set(Some((now, spent.unwrap_or_default())));
        if self.steps.get() > MAX_STEPS {
            return endless(&counted(MAX_STEPS, "step"));
        }
        if spent > Some(MAX_TIME) {
            return endless(&counted(MAX_TIME.as_secs(), "second"));
        }
        Ok(steps - 1)
    }

    pub fn host(&self, name: &str) -> Result<&RefCell<&'a mut dyn Host>, Halt> {
        self.host.as_ref().map_or_else(
            || {
                refuse(
                    format!("`{name}` is called outside a game"),
                    "move it into `setup` or `turn`",
                )
            },
            Ok,
        )
    }

    /// Refuses what a strategy may not do.
    #[inline]
    pub fn in_rules(&self, name: &str) -> Result<(), Halt> {
        if self.adviser.get().is_some() {
            let cure = "a strategy only returns one of its options, and may use `roll`, `chance` and `draw`";
            return refuse(format!("a strategy cannot call `{name}`"), cure);
        }
        Ok(())
    }

    #[inline]
    pub fn settle(
        &self,
        name: &str,
        action: Action<'_>,
        audience: Audience,
        allowance: &Allowance,
    ) -> Result<usize, Halt> {
        self.events.set(self.events.get() + 1);
        if self.events.get() > MAX_EVENTS {
            return endless(&format!("{}, rolls and draws", counted(MAX_EVENTS.into(), "choice")));
        }
        let event = Event { action, audience, aside: self.adviser.get() };
        let outcome = self.host(name)?.borrow_mut().settle(&event)?;
        if allowance.is_spent() {
            let most = counted(MAX_VALUES.into(), "value");
            let fault =
                format!("`{name}` is given more than {most}, or tables over {MAX_DEPTH} deep");
            return refuse(
                fault,
                "give it plain values, such as a square's name and not the square with its neighbours",
            );
        }
        Ok(outcome)
    }

    #[inline(always)]
    pub fn seat(&self, name: &str, player: Value<'_>) -> Result<usize, Halt> {
        match player {
            Value::Number(player) if is_place(player, self.setting.players) => {
                Ok(player as usize - 1)
            }
            _ => refuse(
                format!("`{name}` needs a player, and was given {}", quoted(player)),
                match self.setting.players {
                    1 => "this game has only player 1".to_owned(),
                    players => format!("the players are 1 to {players}"),
                },
            ),
        }
    }

    #[inline]
    pub fn audience(&self, name: &str, audience: Value<'_>) -> Result<Audience, Halt> {
        match audience {
            Value::Nil => Ok(Audience::EVERYONE),
            Value::Table(list) => {
                (0..length(name, list)?).try_fold(Audience::NOBODY, |audience, item| {
                    Ok(audience.with(list.item(item, |player| self.seat(name, player))?))
                })
            }
            player => Ok(Audience::NOBODY.with(self.seat(name, player)?)),
        }
    }
}

fn endless<T>(limit: &str) -> Result<T, Halt> {
    let cure = "see that this loop can end; a long game should return from `turn` now and then";
    refuse(format!("this seems to be a loop without end: one turn has taken over {limit}"), cure)
}

/// Refuses a table that has more than its list, since the rest would be passed over in silence.
#[inline]
pub fn length(name: &str, list: Table<'_>) -> Result<usize, Halt> {
    let (length, mut stray) = (list.len(), None);
    list.for_each(length, |key, _| match key {
        Value::Number(place) if is_place(place, length) => {}
        key => stray = Some(quoted(key)),
    });
    stray.map_or(Ok(length), |key| {
        let cure = "give it a list with no names and no gaps, such as `table.insert` and `table.remove` keep";
        refuse(format!("`{name}` needs a list, and this table has {key} as a key"), cure)
    })
}
