//! A machine as the engine of one cell.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::Function;

use super::call::Call;
use super::fault;
use super::functions::MAX_NUMBER;
use super::journal::Journal;
use super::machine::{Machine, explain};
use super::raw::Value;
use super::setup::Setup;
use super::state::StateGraph;
use super::task::Task;
use super::text::{self, quoted};
use super::thing;
use crate::english::counted;
use crate::input::{Place, Problem};
use crate::random::{Purpose, Trial};
use crate::tabletop::{
    Audience, Engine, Fact, Halt, Host, Key, Luck, Scrutiny, Snapshot, StateKey, Thing,
};

/// A thread keeps this many idle machines, since a new one costs as much as hundreds of games.
const MAX_IDLE: usize = 6;
const TURNS_TO_FIND_CHANGES: u32 = 200;

thread_local! {
    static IDLE: RefCell<Vec<Machine>> = const { RefCell::new(Vec::new()) };
}

/// A machine set to one cell's setup. When the lease is dropped, the machine joins its thread's
/// idle ones.
pub struct Lease {
    machine: Option<Machine>,
    /// After a fault the machine may hold anything, and is not used again.
    has_failed: bool,
    /// The calls and events so far.
    work: u64,
    instructions: u64,
    extras: Extras,
    /// The extras at the snapshot where the journal starts. `None` if it starts before the setup.
    origin: Option<Extras>,
    /// What had been earned there.
    earned_at_origin: Vec<f64>,
    /// The turns that the journal covers.
    turns: u32,
    journal: Journal,
    /// The number of card lists that are copied from the start, since a typical game changes them.
    always_thawed: usize,
    scores: Vec<f64>,
    slots: u32,
    free_slots: Rc<RefCell<Vec<u32>>>,
    graph: StateGraph,
}

/// What a game has besides the script's state.
#[derive(Clone, Copy)]
struct Extras {
    /// The seats from which nothing has been hidden.
    informed: Audience,
    /// The number of card lists, from the shortest up, of which the game has its own copies.
    thawed: usize,
}

/// A snapshot: an index into the prelude's list of saved states.
struct Saved {
    slot: u32,
    free_slots: Rc<RefCell<Vec<u32>>>,
    extras: Extras,
    earned: Vec<f64>,
}

impl Drop for Saved {
    fn drop(&mut self) {
        self.free_slots.borrow_mut().push(self.slot);
    }
}

impl Lease {
    pub(super) fn new(setup: &Setup) -> Result<Self, Problem> {
        let mut lease = Self::frozen(setup)?;
        if !lease.machine().lists.is_empty() {
            lease.always_thawed = *setup.changed_lists.get_or_init(|| changed_lists(setup));
        }
        Ok(lease)
    }

    fn frozen(setup: &Setup) -> Result<Self, Problem> {
        let is_advised = !setup.strategies.is_empty();
        let fits = |machine: &Machine| {
            Arc::ptr_eq(&machine.setting.program, &setup.program)
                && machine.is_advised == is_advised
        };
        let idle = IDLE.with_borrow_mut(|idle| Some(idle.remove(idle.iter().rposition(fits)?)));
        let mut machine = idle.map_or_else(|| Machine::new(&setup.program, is_advised), Ok)?;
        machine.configure(setup)?;
        let (journal, scores, free_slots, graph) = Default::default();
        let mut lease = Self {
            machine: Some(machine),
            has_failed: false,
            work: 0,
            instructions: 0,
            extras: Extras { informed: Audience::EVERYONE, thawed: 0 },
            origin: None,
            earned_at_origin: Vec::new(),
            turns: 0,
            journal,
            always_thawed: 0,
            scores,
            slots: 0,
            free_slots,
            graph,
        };
        lease.forget()?;
        Ok(lease)
    }

    fn machine(&mut self) -> &mut Machine {
        leased(&mut self.machine)
    }

    /// Runs a task in which no event takes place.
    fn run<R>(
        &mut self,
        task: Task,
        argument: usize,
        read: impl FnOnce(&Call<'_>, Value<'_>) -> Result<R, Problem>,
    ) -> Result<R, Halt> {
        let call = Call::new(&leased(&mut self.machine).setting, None);
        let result = call.run(task, Value::Number(argument as f64), |value| read(&call, value));
        self.has_failed |= matches!(result, Err(Halt::Failed(_)));
        self.work += 1;
        result
    }

    /// Plays the setup or a turn. If that changes a card list, the game so far is played again with
    /// a copy of the list.
    #[inline]
    fn play<R>(
        &mut self,
        task: Task,
        host: &mut dyn Host,
        mut read: impl FnMut(Value<'_>) -> Result<R, Problem>,
    ) -> Result<R, Halt> {
        loop {
            if let Some(result) = self.try_to_play(task, host, &mut read)? {
                return Ok(result);
            }
            self.thaw(matches!(task, Task::Turn), host)?;
        }
    }

    /// `None` if the script met a frozen table that may be a card list.
    #[inline]
    fn try_to_play<R>(
        &mut self,
        task: Task,
        host: &mut dyn Host,
        read: impl FnOnce(Value<'_>) -> Result<R, Problem>,
    ) -> Result<Option<R>, Halt> {
        let Machine { lua, setting, collector, lists, .. } = leased(&mut self.machine);
        let mut journaled;
        let host: &mut dyn Host =
            match lists.len() > self.origin.map_or(self.always_thawed, |origin| origin.thawed) {
                true => {
                    journaled = self.journal.before(host);
                    &mut journaled
                }
                false => host,
            };
        let mut call = Call::new(setting, Some(host));
        call.informed.set(self.extras.informed);
        call.may_thaw = self.extras.thawed < lists.len();
        let result = call.run(task, Value::Number(self.extras.thawed as f64), read);
        if result.is_err() && call.may_thaw && call.met_frozen_table.get() {
            return Ok(None);
        }
        let work = 1 + u64::from(call.events.get());
        self.work += work;
        self.instructions += call.steps_taken();
        self.extras.informed = call.informed.get();
        self.has_failed |= matches!(result, Err(Halt::Failed(_)));
        let snapshots = self.slots as usize - self.free_slots.borrow().len();
        collector
            .after_work(lua, work, snapshots)
            .map_err(|error| explain(&error, &setting.program))?;
        result.map(Some)
    }

    /// Gives the game a copy of one more list, and brings it back to where the last call began.
    #[cold]
    fn thaw(&mut self, is_set_up: bool, host: &mut dyn Host) -> Result<(), Halt> {
        let thawed = self.extras.thawed + 1;
        let informed = self.origin.map_or(Audience::EVERYONE, |origin| origin.informed);
        self.extras = Extras { informed, thawed };
        self.journal.rewind();
        self.reset_earnings();
        if self.origin.is_some() {
            self.run(Task::Rewind, thawed, |_, _| Ok(()))?;
        } else if is_set_up {
            self.try_to_play(Task::SetUp, host, |_| Ok(()))?;
        }
        (0..self.turns).try_for_each(|_| self.try_to_play(Task::Turn, host, |_| Ok(())).map(drop))
    }

    fn start_from(&mut self, saved: Option<&Saved>) {
        let origin = saved.map(|saved| saved.extras);
        let beginning = Extras { informed: Audience::EVERYONE, thawed: self.always_thawed };
        (self.origin, self.extras, self.turns) = (origin, origin.unwrap_or(beginning), 0);
        self.journal.clear();
        self.earned_at_origin.clear();
        self.earned_at_origin.extend(saved.into_iter().flat_map(|saved| &saved.earned));
        self.reset_earnings();
    }

    fn reset_earnings(&mut self) {
        leased(&mut self.machine).setting.earned.get_mut().clone_from(&self.earned_at_origin);
    }

    fn earned(&mut self) -> &mut Vec<f64> {
        self.machine().setting.earned.get_mut()
    }
}

/// How many card lists one game of random play needs copies of. Finding that out in each game would
/// be slow.
fn changed_lists(setup: &Setup) -> usize {
    let Ok(mut lease) = Lease::frozen(setup) else { return 0 };
    let mut luck = Luck(Trial { seed: 0, number: 0 }.stream(Purpose::Chance));
    // A fault is left for the trials to report.
    if lease.set_up(&mut luck).is_ok() {
        _ = (0..TURNS_TO_FIND_CHANGES).find(|_| !matches!(lease.turn(&mut luck), Ok(None)));
    }
    lease.extras.thawed
}

fn leased(machine: &mut Option<Machine>) -> &mut Machine {
    machine.as_mut().expect("it is taken only when the lease ends")
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(machine) = self.machine.take().filter(|_| !self.has_failed) {
            IDLE.with_borrow_mut(|idle| {
                idle.drain(..idle.len().saturating_sub(MAX_IDLE - 1));
                idle.push(machine);
            });
        }
    }
}

impl Engine for Lease {
    fn seat(&mut self, strategies: &[Option<usize>]) -> Result<(), Problem> {
        let machine = self.machine();
        let seated =
            (1..).zip(strategies).map(|(player, strategy)| (player, strategy.map(|at| at + 1)));
        let seat = || {
            let seat: Function = machine.prelude.raw_get("seat")?;
            seated
                .into_iter()
                .try_for_each(|arguments: (u32, Option<usize>)| seat.call::<()>(arguments))
        };
        seat().map_err(|error| explain(&error, &machine.setting.program))
    }

    fn forget(&mut self) -> Result<(), Problem> {
        let Machine { lua, setting, collector, .. } = self.machine();
        collector.start_game(lua).map_err(|error| explain(&error, &setting.program))
    }

    fn set_up(&mut self, host: &mut dyn Host) -> Result<(), Halt> {
        self.start_from(None);
        self.play(Task::SetUp, host, |state| match state {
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
        let (mut scores, players) =
            (std::mem::take(&mut self.scores), self.machine().setting.players);
        let is_over = self.play(Task::Turn, host, |result| match result {
            Value::Nil | Value::Flag(false) => Ok(false),
            result => read_scores(result, players, &mut scores).map(|()| true),
        });
        if matches!(is_over, Ok(true)) {
            scores.iter_mut().zip(self.earned()).for_each(|(score, earned)| *score += *earned);
        }
        self.scores = scores;
        self.turns += 1;
        Ok(is_over?.then_some(&self.scores))
    }

    fn save(&mut self) -> Result<Snapshot, Halt> {
        let free = self.free_slots.borrow_mut().pop();
        self.slots += u32::from(free.is_none());
        let (slot, free_slots) = (free.unwrap_or(self.slots), Rc::clone(&self.free_slots));
        let saved = Saved { slot, free_slots, extras: self.extras, earned: self.earned().clone() };
        self.run(Task::Save, slot as usize, |_, _| Ok(Rc::new(saved) as Snapshot))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Halt> {
        let saved: &Saved = snapshot.downcast_ref().expect("this engine saved it");
        self.start_from(Some(saved));
        self.run(Task::Restore, saved.slot as usize, |_, _| Ok(()))
    }

    fn thing(&mut self) -> Result<Thing, Halt> {
        self.run(Task::State, 0, |call, state| Ok(thing::of(state, call)))
    }

    fn show(&mut self, viewer: Option<usize>) -> Result<Option<String>, Halt> {
        self.run(Task::Show, viewer.map_or(0, |seat| seat + 1), |call, shown| {
            Ok(match shown {
                Value::Nil => None,
                Value::Text(text) => {
                    Some(String::from_utf8_lossy(&text[..text.len().min(1 << 16)]).into())
                }
                other => Some(call.text(other)),
            })
        })
    }

    fn key(&mut self) -> Result<StateKey, Halt> {
        let mut graph = std::mem::take(&mut self.graph);
        let key = self.run(Task::Changeable, 0, |call, state| graph.key(state, call.setting));
        self.graph = graph;
        let earnings = Key::of_list(self.earned().iter().map(|&earned| Key::number(earned)));
        Ok(StateKey { earnings, ..key? })
    }

    fn take_earnings(&mut self) -> Vec<f64> {
        std::mem::take(self.earned())
    }

    fn fields(&mut self) -> Result<Vec<(String, Key)>, Halt> {
        self.run(Task::State, 0, |call, state| Ok(text::fields(state, &call.inspector())))
    }

    fn text(&mut self) -> Result<Option<String>, Halt> {
        self.run(Task::State, 0, |call, state| {
            Ok(Some(call.text(state)).filter(|text| text != "{}"))
        })
    }

    fn facts(&mut self) -> Result<Vec<(String, Fact)>, Halt> {
        self.run(Task::State, 0, |_, state| Ok(text::facts(state)))
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn instructions(&self) -> u64 {
        self.instructions
    }

    fn is_full(&mut self) -> bool {
        let Machine { lua, collector, .. } = self.machine();
        collector.is_full(lua)
    }

    fn scrutinise(&mut self, scrutiny: Scrutiny) {
        self.machine().setting.scrutiny = scrutiny;
    }

    fn may_be_unrepeatable(&mut self) -> bool {
        self.graph.has_met_object_keys || self.unordered_loop().is_some()
    }

    fn unordered_loop(&mut self) -> Option<Place> {
        let setting = &self.machine().setting;
        let line = setting.loop_over_objects.get()?;
        Some(fault::line_place(setting.program.source_of(line), line.number))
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
