//! The state of one call into a script: the host that settles its events, and its limits.
//!
//! To enforce the limits, the script is paused by an interrupt after every so many steps.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::constants::Constants;
use super::fault::at_line;
use super::look::{Inspector, MAX_DEPTH, MAX_VALUES};
use super::program::Program;
use super::raw::{EntryPoint, Frame, Line, Table, Value, is_index};
use super::text::quoted;
use crate::english::counted;
use crate::input::Problem;
use crate::tabletop::{Action, Audience, Event, Halt, Host, Scrutiny};

/// A step is a pass of a loop, a call or a return.
const MAX_STEPS: u64 = 100_000_000;
const STEPS_BETWEEN_PAUSES: u32 = 64;
/// Larger than the later intervals, so that a short turn is never paused.
const STEPS_BEFORE_THE_FIRST_PAUSE: u32 = 256;
/// The audit looks for loops over object keys only in this many first steps of a call.
const MAX_SCANNED_STEPS: u64 = 20_000;
/// A limit on time as well as on steps, since one step can be slow, such as sorting a long list.
/// Passing the limit fails the run, so the clock never changes a result.
const MAX_TIME: Duration = Duration::from_secs(10);
/// A lap is the time between two pauses. After one this slow, the next pause comes after one step.
const SLOW_LAP: Duration = Duration::from_millis(10);
/// A longer lap counts as only this long, since the computer was probably suspended.
const MAX_LAP: Duration = Duration::from_secs(2);
const MAX_EVENTS: u32 = 100_000;

/// The data that all of a machine's calls share while it plays one cell of an experiment.
pub struct CallSetting {
    pub program: Arc<Program>,
    /// The prelude's functions, indexed by `Task`.
    pub entries: Vec<EntryPoint>,
    pub constants: Constants,
    pub players: usize,
    pub metrics: Arc<[String]>,
    pub scrutiny: Scrutiny,
    /// The line of the first loop found to iterate over keys that are tables or functions.
    pub loop_over_objects: Cell<Option<Line>>,
    /// By seat, what it has earned in this game. Empty while nothing has been earned.
    pub earned: RefCell<Vec<f64>>,
    /// The file that `require` has asked for, if the program lacks it.
    pub missing: RefCell<Option<String>>,
}

/// One call into the script, such as a turn.
pub struct Call<'a> {
    pub setting: &'a CallSetting,
    /// `None` outside a game, as when the script is loaded.
    pub host: Option<RefCell<&'a mut dyn Host>>,
    /// The seats from which nothing has been hidden in this game.
    pub informed: Cell<Audience>,
    /// Whether the game still shares a frozen card list. If so, a write to a frozen table is
    /// retried with a copy of the list before it counts as a fault (see `journal`).
    pub may_thaw: bool,
    pub met_frozen_table: Cell<bool>,
    /// The seat whose strategy is running.
    pub adviser: Cell<Option<usize>>,
    /// The index of the option that a strategy has picked, for the `choose` that follows.
    pub advice: Cell<Option<usize>>,
    pub events: Cell<u32>,
    /// The steps that pauses have granted.
    steps: Cell<u64>,
    /// The steps that were granted and not taken, once the call has returned.
    pub steps_left: Cell<u32>,
    /// The instant of the last pause, and the script's running time since the last choice.
    pub stopwatch: Cell<Option<(Instant, Duration)>>,
    /// Why the call must stop. Once this is set, the script's `pcall` catches nothing.
    pub halt: RefCell<Option<Halt>>,
    /// The last line of the script that was noted, to place an error at.
    pub line: Cell<Option<Line>>,
}

pub fn refuse<T>(fault: impl Into<String>, cure: impl Into<String>) -> Result<T, Halt> {
    Err(Problem::new(fault).help(cure).into())
}

impl<'a> Call<'a> {
    #[inline]
    pub fn new(setting: &'a CallSetting, host: Option<&'a mut dyn Host>) -> Self {
        let (met_frozen_table, adviser, advice, events, steps, steps_left, stopwatch, halt, line) =
            Default::default();
        Self {
            setting,
            host: host.map(RefCell::new),
            informed: Cell::new(Audience::EVERYONE),
            may_thaw: false,
            met_frozen_table,
            adviser,
            advice,
            events,
            steps,
            steps_left,
            stopwatch,
            halt,
            line,
        }
    }

    #[inline]
    pub fn inspector(&self) -> Inspector<'a> {
        Inspector::new(&self.setting.constants, MAX_VALUES)
    }

    pub fn halt(&self, halt: Halt, frame: Frame<'_>) {
        let program = &self.setting.program;
        self.halt.borrow_mut().get_or_insert_with(|| match halt {
            Halt::Failed(problem) => at_line(problem, program, frame.line()).into(),
            halt => halt,
        });
    }

    pub fn note_line(&self, frame: Frame<'_>) {
        self.line.set(frame.line().or(self.line.get()));
    }

    pub fn note_loop_over_objects(&self, frame: Frame<'_>) {
        let noted = &self.setting.loop_over_objects;
        noted.set(noted.get().or_else(|| frame.line()));
    }

    pub fn first_pause(&self) -> u32 {
        if self.setting.scrutiny == Scrutiny::None { STEPS_BEFORE_THE_FIRST_PAUSE } else { 0 }
    }

    /// The steps of a call that has returned.
    #[inline]
    pub fn steps_taken(&self) -> u64 {
        (self.steps.get() + u64::from(self.first_pause()))
            .saturating_sub(self.steps_left.get().into())
    }

    /// Checks the limits, and gives the number of steps until the next pause.
    pub fn pause(&self, frame: Frame<'_>) -> Result<u32, Halt> {
        let (scrutiny, done) = (self.setting.scrutiny, self.steps.get());
        let is_scanned = scrutiny == Scrutiny::Loops
            && done < MAX_SCANNED_STEPS
            && self.setting.loop_over_objects.get().is_none();
        if is_scanned && frame.is_looping_over_objects() {
            self.note_loop_over_objects(frame);
        } else if scrutiny == Scrutiny::Lines {
            self.note_line(frame);
        }
        let mut steps =
            if is_scanned || scrutiny == Scrutiny::Lines { 1 } else { STEPS_BETWEEN_PAUSES };
        if is_scanned && !done.is_multiple_of(STEPS_BETWEEN_PAUSES.into()) {
            self.steps.set(done + 1);
            return Ok(0);
        }
        let now = Instant::now();
        let (last, spent) = self.stopwatch.get().unwrap_or((now, Duration::ZERO));
        let spent = spent + (now - last).min(MAX_LAP);
        self.stopwatch.set(Some((now, spent)));
        if now - last > SLOW_LAP {
            steps = 1;
        }
        self.steps.set(done + u64::from(steps));
        if done > MAX_STEPS {
            return endless(&counted(MAX_STEPS, "step"));
        }
        if spent > MAX_TIME {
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

    /// Fails if a strategy is running, since only the game's rules may call the function `name`.
    #[inline]
    pub fn forbid_in_strategy(&self, name: &str) -> Result<(), Halt> {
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
        inspector: &Inspector<'_>,
    ) -> Result<usize, Halt> {
        self.events.set(self.events.get() + 1);
        if self.events.get() > MAX_EVENTS {
            return endless(&format!("{}, rolls and draws", counted(MAX_EVENTS.into(), "choice")));
        }
        let (aside, informed) = (self.adviser.get(), self.informed.get());
        let event = Event { action, audience, informed, aside, state: Some(self.setting) };
        if event.is_secret() {
            self.informed.set(informed.and(audience));
        }
        let outcome = self.host(name)?.borrow_mut().settle(&event)?;
        if inspector.is_spent() {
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
            Value::Number(player) if is_index(player, self.setting.players) => {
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

/// The length of a list. A table with any other key is refused, since that entry would be ignored.
#[inline]
pub fn length(name: &str, list: Table<'_>) -> Result<usize, Halt> {
    let (length, mut stray) = (list.len(), None);
    list.for_each(length, |key, _| match key {
        Value::Number(place) if is_index(place, length) => {}
        key => stray = Some(quoted(key)),
    });
    stray.map_or(Ok(length), |key| {
        let cure = "give it a list with no names and no gaps, such as `table.insert` and `table.remove` keep";
        refuse(format!("`{name}` needs a list, and this table has {key} as a key"), cure)
    })
}
