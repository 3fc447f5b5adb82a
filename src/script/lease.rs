//! A machine as the engine of one cell.

use super::Rules;
use super::functions::MAX_NUMBER;
use super::machine::{Machine, Task, explain};
use super::raw::{self, Value};
use super::state::{self, StateKeys};
use super::value::{self, quoted};
use crate::game::digits::counted;
use crate::input::Problem;
use crate::play::{Engine, Fact, Halt, Host, Key};
use mlua::Function;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// A thread keeps this many idle machines, since a new one costs as much as hundreds of games.
const MAX_IDLE: usize = 6;
/// Several batches' time, and less than the steps that a turn is allowed.
const PATIENCE: Duration = Duration::from_millis(40);

thread_local! {
    static IDLE: RefCell<Vec<Machine>> = const { RefCell::new(Vec::new()) };
}

/// A machine set to one cell's rules. It goes back to its thread's store when dropped.
pub struct Lease {
    machine: Option<Machine>,
    scores: Vec<f64>,
    slots: u32,
    free_slots: Rc<RefCell<Vec<u32>>>,
    /// Made when first needed.
    keys: Option<StateKeys>,
}

/// A place in the prelude's list of snapshots.
pub struct Snapshot {
    slot: u32,
    free_slots: Rc<RefCell<Vec<u32>>>,
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        self.free_slots.borrow_mut().push(self.slot);
    }
}

impl Lease {
    pub(super) fn new(rules: &Rules) -> Result<Self, Problem> {
        let is_advised = !rules.strategies.is_empty();
        let fits = |machine: &Machine| {
            Arc::ptr_eq(&machine.program, &rules.program) && machine.is_advised == is_advised
        };
        let idle = IDLE.with_borrow_mut(|idle| Some(idle.remove(idle.iter().rposition(fits)?)));
        let mut machine = idle.map_or_else(|| Machine::new(&rules.program, is_advised), Ok)?;
        machine.configure(rules).map_err(|error| explain(&error, &rules.program.source))?;
        if let Err(Halt::Failed(problem)) = machine.run(Task::Configure, 0, None, |_| Ok(())) {
            return Err(problem);
        }
        machine.work = 0;
        let (scores, slots, free_slots, keys) = Default::default();
        Ok(Self { machine: Some(machine), scores, slots, free_slots, keys })
    }

    fn machine(&mut self) -> &mut Machine {
        self.machine.as_mut().expect("it is taken only when the lease ends")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(machine) = self.machine.take().filter(|machine| !machine.has_failed) {
            IDLE.with_borrow_mut(|idle| {
                idle.drain(..idle.len().saturating_sub(MAX_IDLE - 1));
                idle.push(machine);
            });
        }
    }
}

impl Engine for Lease {
    type Snapshot = Snapshot;

    fn seat(&mut self, strategies: &[Option<usize>]) -> Result<(), Problem> {
        let machine = self.machine();
        let seated =
            (1..).zip(strategies).filter_map(|(player, strategy)| Some((player, (*strategy)? + 1)));
        let seat = || {
            let seat: Function = machine.prelude.raw_get("seat")?;
            seated.into_iter().try_for_each(|arguments: (u32, usize)| seat.call::<()>(arguments))
        };
        seat().map_err(|error| explain(&error, &machine.setting.source))
    }

    fn set_up(&mut self, host: &mut dyn Host) -> Result<(), Halt> {
        self.machine().run(Task::SetUp, 0, Some(host), |state| match state {
            Value::Table(_) => Ok(()),
            other => Err(Problem::new(format!(
                "`setup` must return the state, and returned {}",
                quoted(other)
            ))
            .help("end it with a table, as in `return { round = 1 }`")),
        })
    }

    #[inline]
    fn turn(&mut self, host: &mut dyn Host) -> Result<Option<&[f64]>, Halt> {
        let mut scores = std::mem::take(&mut self.scores);
        let machine = self.machine();
        let players = machine.setting.players;
        let is_over = machine.run(Task::Turn, 0, Some(host), |result| match result {
            Value::Nil | Value::Flag(false) => Ok(false),
            result => read_scores(result, players, &mut scores).map(|()| true),
        });
        self.scores = scores;
        Ok(is_over?.then_some(&self.scores))
    }

    fn save(&mut self) -> Result<Snapshot, Halt> {
        let free = self.free_slots.borrow_mut().pop();
        self.slots += u32::from(free.is_none());
        let snapshot =
            Snapshot { slot: free.unwrap_or(self.slots), free_slots: Rc::clone(&self.free_slots) };
        self.machine().run(Task::Save, snapshot.slot, None, |_| Ok(()))?;
        Ok(snapshot)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Halt> {
        self.machine().run(Task::Restore, snapshot.slot, None, |_| Ok(()))
    }

    fn check(&mut self) -> Result<(), Halt> {
        self.machine().run(Task::Check, 0, None, |_| Ok(()))
    }

    fn show(&mut self) -> Result<Option<String>, Halt> {
        self.machine().run(Task::Show, 0, None, |shown| {
            Ok(match shown {
                Value::Nil => None,
                Value::Text(text) => {
                    Some(String::from_utf8_lossy(&text[..text.len().min(1 << 16)]).into())
                }
                other => Some(value::text(other)),
            })
        })
    }

    fn key(&mut self) -> Result<Key, Halt> {
        let machine = self.machine.as_mut().expect("it is taken only when the lease ends");
        let keys = self.keys.get_or_insert_with(|| StateKeys::new(machine.constants()));
        machine.run(Task::Changeable, 0, None, |state| keys.key(state))
    }

    fn text(&mut self) -> Result<String, Halt> {
        self.machine().run(Task::State, 0, None, |state| Ok(value::text(state)))
    }

    fn facts(&mut self) -> Result<Vec<(String, Fact)>, Halt> {
        self.machine().run(Task::State, 0, None, |state| Ok(state::facts(state)))
    }

    fn work(&self) -> u64 {
        self.machine.as_ref().map_or(0, |machine| machine.work)
    }

    fn is_full(&mut self) -> bool {
        self.machine().is_full()
    }

    fn in_haste<R>(engines: &mut [Self], work: impl FnOnce(&mut [Self]) -> R) -> R {
        let hooks = Vec::from_iter(engines.iter_mut().map(|lease| lease.machine().hook.clone()));
        raw::uncounted(&hooks, PATIENCE, || work(engines))
    }

    fn trace(&mut self) {
        self.machine().setting.is_traced = true;
    }
}

fn read_scores(result: Value<'_>, players: usize, scores: &mut Vec<f64>) -> Result<(), Problem> {
    let refuse = || {
        let wanted = counted(players as u64, "score");
        Problem::new(format!("`turn` must end the game with a list of {wanted}, and returned {}", quoted(result)))
            .help("return a number for each player in braces, or `win(player)` or `tie()`; return nothing to play on")
    };
    let Value::Table(list) = result else { return Err(refuse()) };
    scores.clear();
    for player in 0..list.len().min(players + 1) {
        scores.push(list.item(player, |score| {
            match score {
                Value::Number(score) if score.abs() <= MAX_NUMBER => Ok(score + 0.0),
                Value::Number(score) => {
                    Err(Problem::new(format!("player {}'s score is {score:e}", player + 1))
                        .help("a score must be an ordinary number; look for a division by zero"))
                }
                _ => Err(refuse()),
            }
        })?);
    }
    if scores.len() == players { Ok(()) } else { Err(refuse()) }
}
