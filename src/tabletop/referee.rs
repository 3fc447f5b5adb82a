//! Plays real games: throws the dice, asks the agents, and tells each only what its seat may know.

use itertools::Itertools;

use super::agent::{Agent, Choice, Decision, Relevance, Seat};
use super::engine::{Engine, Halt, Host, LazyKey, Scrutiny, Simulator, Trail};
use super::event::{Event, Values};
use super::game::Tabletop;
use crate::game::{ByKey, MetricKey, Monitor, check_keys};
use crate::input::Problem;
use crate::random::{Purpose, Stream, Trial};

const MAX_KEYS_PER_GAME: usize = 1000;

/// Watches a game, and sees everything in it. `()` is the witness that does nothing.
pub trait Witness {
    fn event(&mut self, _event: &Event<'_>, _outcome: usize) -> Result<(), Halt> {
        Ok(())
    }

    /// Gives an event's outcome, so that a game is played again without asking anyone.
    fn dictate(&mut self, _event: &Event<'_>) -> Option<usize> {
        None
    }

    /// Makes a choice in place of the seat's agent, as a person does. `hint` asks that agent.
    fn take_over(
        &mut self,
        _choice: &Event<'_>,
        _hint: &mut dyn FnMut() -> Option<usize>,
    ) -> Result<Option<usize>, Halt> {
        Ok(None)
    }

    /// Called when random numbers, of chance or of a player, have a say in an event's outcome.
    fn luck(&mut self, _event: &Event<'_>) -> Result<(), Halt> {
        Ok(())
    }

    /// Called before [`Self::event`] for a choice that an agent made, with the agent's view of it.
    fn decision(&mut self, _relevance: Relevance) {}

    fn count(&mut self, _metric: usize, _amount: f64, _key: Option<&str>) {}

    fn earn(&mut self, _seat: usize, _amount: f64) {}

    fn print(&mut self, _values: &dyn Values) {}

    /// Called after the setup, which is turn 0, and after each turn.
    fn after_turn(&mut self, _turn: u32, _engine: &mut dyn Engine) -> Result<(), Halt> {
        Ok(())
    }
}

impl Witness for () {}

/// Plays the recorded outcomes again, and then leaves the game to its players.
impl Witness for Trail<'_> {
    fn dictate(&mut self, event: &Event<'_>) -> Option<usize> {
        self.next(event)
    }
}

/// How a game ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// By seat. Empty if the game is unfinished.
    pub scores: Vec<f64>,
    pub turns: u32,
    /// The rulebook's own metrics.
    pub counts: Vec<f64>,
    pub by_key: ByKey<f64>,
    /// Moves made at random because an agent could form no opinion.
    pub blind_moves: u32,
}

/// Plays one game after another between the same seats.
pub struct Referee<'a> {
    pub engine: Box<dyn Engine>,
    /// The latest game's.
    pub record: Record,
    pub max_turns: u32,
    seats: &'a [Seat],
    chairs: Vec<Chair<'a>>,
    /// The seats whose agents follow the game.
    observers: Vec<usize>,
    /// The seats whose agents are shown each turn's state.
    state_readers: Vec<usize>,
    simulator: Option<Simulator<'a>>,
    monitor: Monitor<'a>,
}

/// One seat during one game.
struct Chair<'a> {
    agent: Box<dyn Agent + 'a>,
    stream: Stream,
    /// The choices that are still to be made at random.
    opening: u32,
}

impl<'a> Referee<'a> {
    pub fn new(game: &Tabletop, seats: &'a [Seat], monitor: Monitor<'a>) -> Result<Self, Problem> {
        let needs = || seats.iter().map(|seat| seat.player.needs());
        let mut engine = game.rulebook.engine()?;
        engine.seat(&needs().map(|needs| needs.strategy).collect_vec())?;
        let simulator = needs().any(|needs| needs.simulator).then(|| game.simulator(monitor));
        Ok(Self {
            engine,
            record: Record { counts: vec![0.0; game.metrics.len()], ..Record::default() },
            seats,
            chairs: Vec::new(),
            observers: needs().positions(|needs| needs.observations).collect(),
            state_readers: needs().positions(|needs| needs.states).collect(),
            simulator: simulator.transpose()?,
            max_turns: game.max_turns,
            monitor,
        })
    }

    pub fn scrutinise(&mut self, scrutiny: Scrutiny) {
        self.engine.scrutinise(scrutiny);
        self.simulator.iter_mut().for_each(|simulator| simulator.engine.scrutinise(scrutiny));
    }

    /// The steps that both engines have taken, and that the latest game's agents took.
    pub fn work(&self) -> u64 {
        let imagined = self.simulator.as_ref().map_or(0, |simulator| simulator.engine.work());
        let thought: u64 = self.chairs.iter().map(|chair| chair.agent.work()).sum();
        self.engine.work() + imagined + thought
    }

    pub fn play(&mut self, trial: Trial, witness: &mut impl Witness) -> Result<&Record, Halt> {
        self.reset(trial)?;
        let Self { engine, record, seats, chairs, observers, simulator, .. } = self;
        let chance = trial.stream(Purpose::Chance);
        let mut host = RealGame { record, seats, chairs, observers, simulator, chance, witness };
        engine.set_up(&mut host)?;
        host.witness.after_turn(0, &mut **engine)?;
        while host.record.scores.is_empty() && host.record.turns < self.max_turns {
            host.record.turns += 1;
            host.simulator.iter_mut().for_each(|simulator| simulator.searches_in_turn = 0);
            if host.record.turns.is_multiple_of(1024) {
                self.monitor.check()?;
            }
            if !self.state_readers.is_empty() {
                let state = engine.key()?;
                self.state_readers
                    .iter()
                    .for_each(|&seat| host.chairs[seat].agent.start_turn(state));
            }
            if let Some(scores) = engine.turn(&mut host)? {
                host.record.scores.extend(scores);
            }
            host.witness.after_turn(host.record.turns, &mut **engine)?;
        }
        Ok(&self.record)
    }

    fn reset(&mut self, trial: Trial) -> Result<(), Problem> {
        let seats = self.seats;
        self.chairs.clear();
        self.chairs.extend(seats.iter().enumerate().map(|(number, seat)| Chair {
            agent: seat.player.agent(number, seats.len()),
            stream: trial.stream(Purpose::Seat(number as u8)),
            opening: seat.opening,
        }));
        self.record.scores.clear();
        self.record.counts.fill(0.0);
        self.record.by_key.clear();
        (self.record.turns, self.record.blind_moves) = (0, 0);
        self.engine.forget()?;
        if let Some(simulator) = &mut self.simulator {
            simulator.searches_in_turn = 0;
            simulator.engine.forget()?;
        }
        Ok(())
    }
}

/// The parts of a referee that settle events while its engine runs.
struct RealGame<'r, 'a, W> {
    record: &'r mut Record,
    seats: &'a [Seat],
    chairs: &'r mut [Chair<'a>],
    observers: &'r [usize],
    simulator: &'r mut Option<Simulator<'a>>,
    chance: Stream,
    witness: &'r mut W,
}

impl<W: Witness> RealGame<'_, '_, W> {
    fn ask(&mut self, seat: usize, event: &Event<'_>) -> Result<usize, Halt> {
        let Seat { error, ref bias, .. } = self.seats[seat];
        let Chair { agent, stream, opening } = &mut self.chairs[seat];
        let mut hint = || {
            let simulator = self.simulator.as_mut();
            Some(agent.choose(Choice { event, denied: &[], stream, simulator }).ok()??.option)
        };
        if let Some(option) = self.witness.take_over(event, &mut hint)? {
            return Ok(option);
        }
        let denied = &bias.as_ref().map_or_else(Vec::new, |bias| bias.denied_in(event));
        let mut decision = if *opening > 0 && event.len() > 1 {
            *opening -= 1;
            Decision { relevance: Relevance::Idle, ..Decision::at_random(event, stream) }
        } else if error > 0.0 && stream.unit() < error {
            Decision::at_random(event, stream)
        } else {
            let simulator = self.simulator.as_mut();
            agent.choose(Choice { event, denied, stream, simulator })?.unwrap_or_else(|| {
                self.record.blind_moves += 1;
                Decision::at_random(event, stream)
            })
        };
        // A player who follows a rule has no second choice.
        while !denied.is_empty() && denied.contains(&event.key(decision.option)) {
            decision = Decision::at_random(event, stream);
        }
        if decision.is_random || error > 0.0 {
            self.witness.luck(event)?;
        }
        self.witness.decision(decision.relevance);
        Ok(decision.option)
    }
}

impl<W: Witness> Host for RealGame<'_, '_, W> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        if let Some(seat) = event.aside {
            self.witness.luck(event)?;
            return Ok(event.at_random(&mut self.chairs[seat].stream));
        }
        let outcome = match (self.witness.dictate(event), event.chooser()) {
            (Some(outcome), _) => outcome,
            (None, Some(seat)) => self.ask(seat, &event.shown_to(seat))?,
            (None, None) => {
                self.witness.luck(event)?;
                event.at_random(&mut self.chance)
            }
        };
        for &seat in self.observers.iter().filter(|&&seat| event.audience.has(seat)) {
            self.chairs[seat].agent.observe(&event.shown_to(seat), outcome);
        }
        self.witness.event(event, outcome)?;
        Ok(outcome)
    }

    fn count(&mut self, metric: usize, amount: f64, key: Option<LazyKey<'_>>) -> Result<(), Halt> {
        let key = key.map(|key| key());
        self.record.counts[metric] += amount;
        self.witness.count(metric, amount, key.as_deref());
        if let Some(key) = key {
            *self.record.by_key.entry(MetricKey { metric, key }).or_default() += amount;
        }
        Ok(check_keys(self.record.by_key.len(), MAX_KEYS_PER_GAME, "in one game")?)
    }

    fn earn(&mut self, seat: usize, amount: f64) {
        self.witness.earn(seat, amount);
    }

    fn print(&mut self, values: &dyn Values) {
        self.witness.print(values);
    }
}
