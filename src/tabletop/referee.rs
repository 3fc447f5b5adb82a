//! Plays one real game: throws the dice, asks the players, and tells each what it may know.

use itertools::Itertools;

use super::lineup::{Bias, Kind, Player};
use super::policy::{self, Policy};
use super::recall::{Memory, Recall};
use super::search::{Imagination, Searcher, Thought};
use super::{Action, Engine, Event, Halt, Host, Values};
use crate::english::counted;
use crate::game::Monitor;
use crate::input::Problem;
use crate::random::{Purpose, Stream, Trial};

/// Each choice costs a searching player a rerun of the turn so far.
const MAX_SEARCHES_IN_A_TURN: u32 = 1000;

/// Someone who watches a game, and sees everything.
pub trait Witness {
    /// Whether [`Self::luck`] must leave out a perfect player's forced choices, which takes time.
    const MINDS_LUCK: bool = false;

    fn event(&mut self, _event: &Event<'_>, _outcome: usize) -> Result<(), Halt> {
        Ok(())
    }

    /// Whether they also make this seat's choices, as a person does.
    fn plays(&self, _seat: usize) -> bool {
        false
    }

    /// `hint` asks the seat's searcher.
    fn choose(
        &mut self,
        _event: &Event<'_>,
        _hint: &mut dyn FnMut() -> Option<usize>,
    ) -> Result<usize, Halt> {
        Err(Halt::Enough)
    }

    /// Comes before an outcome is picked by random numbers, whether chance's or a player's.
    fn luck(&mut self, _event: &Event<'_>) -> Result<(), Halt> {
        Ok(())
    }

    /// Comes before a choice in which, by the solution, no option is a mistake.
    fn idle_choice(&mut self) {}

    fn count(&mut self, _metric: usize, _amount: f64) {}

    fn print(&mut self, _values: &dyn Values) {}

    /// Follows the setup, as turn 0, and each turn.
    fn after_turn(&mut self, _turn: u32, _engine: &mut impl Engine) -> Result<(), Halt> {
        Ok(())
    }
}

impl Witness for () {}

/// How a game ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// Empty if it was unfinished.
    pub scores: Vec<f64>,
    pub turns: u32,
    /// The rulebook's own metrics.
    pub counts: Vec<f64>,
    pub blind_moves: u32,
}

struct Seat<E: Engine> {
    player: Player,
    stream: Stream,
    searcher: Option<Box<Searcher<E>>>,
}

pub struct Referee<'a, E: Engine, W> {
    seats: Vec<Seat<E>>,
    chance: Stream,
    /// Where searching players think. The real game's engine is never in their reach.
    imagination: Option<Imagination<'a, E>>,
    /// What perfect players follow.
    solution: Option<(&'a Policy, Recall)>,
    max_turns: u32,
    monitor: Monitor<'a>,
    searches_in_turn: u32,
    pub record: Record,
    pub witness: W,
}

impl<'a, E: Engine, W: Witness> Referee<'a, E, W> {
    /// Without a `spare` engine, a searching player moves at random.
    pub fn new(
        spare: Option<&'a mut E>,
        metrics: usize,
        max_turns: u32,
        monitor: Monitor<'a>,
        witness: W,
    ) -> Self {
        Self {
            seats: Vec::new(),
            chance: Trial { seed: 0, number: 0 }.stream(Purpose::Chance),
            imagination: spare.map(|engine| Imagination { engine, max_turns, monitor }),
            solution: None,
            max_turns,
            monitor,
            searches_in_turn: 0,
            record: Record { counts: vec![0.0; metrics], ..Record::default() },
            witness,
        }
    }

    /// Without one, a perfect player moves at random.
    pub fn follow(&mut self, policy: Option<&'a Policy>) {
        self.solution = policy.map(|policy| (policy, policy.recall()));
    }

    /// `engine` has these players' strategies in its seats.
    pub fn play(&mut self, engine: &mut E, players: &[Player], trial: Trial) -> Result<(), Halt> {
        self.begin(players, trial);
        engine.start_game()?;
        if let Some(imagination) = &mut self.imagination {
            imagination.engine.start_game()?;
        }
        engine.set_up(self)?;
        self.witness.after_turn(0, engine)?;
        while self.record.scores.is_empty() && self.record.turns < self.max_turns {
            self.record.turns += 1;
            self.searches_in_turn = 0;
            if self.record.turns.is_multiple_of(1024) {
                self.monitor.check()?;
            }
            if let Some((_, recall @ Recall { memory: Memory::State, .. })) = &mut self.solution {
                recall.start_turn(engine.key()?);
            }
            if let Some(scores) = engine.turn(self)? {
                self.record.scores.extend(scores);
            }
            self.witness.after_turn(self.record.turns, engine)?;
        }
        Ok(())
    }

    fn begin(&mut self, players: &[Player], trial: Trial) {
        let can_search = self.imagination.is_some();
        let seat = |(number, &player): (usize, &Player)| Seat {
            player,
            stream: trial.stream(Purpose::Seat(number as u8)),
            searcher: match player.kind {
                Kind::Search { playouts } if can_search => Some(Box::new(
                    Searcher::new(number, players.len(), playouts).denied(player.denied()),
                )),
                _ => None,
            },
        };
        self.seats.clear();
        self.seats.extend(players.iter().enumerate().map(seat));
        self.chance = trial.stream(Purpose::Chance);
        self.follow(self.solution.map(|(policy, _)| policy));
        self.record.scores.clear();
        self.record.counts.fill(0.0);
        (self.record.turns, self.record.blind_moves, self.searches_in_turn) = (0, 0, 0);
    }

    fn ask(
        &mut self,
        seat: usize,
        advice: Option<usize>,
        event: &Event<'_>,
    ) -> Result<usize, Halt> {
        let Seat { player, stream, searcher } = &mut self.seats[seat];
        if self.witness.plays(seat) {
            let mut hint = || {
                Some(
                    searcher
                        .as_mut()?
                        .choose(event, self.imagination.as_mut()?, stream)
                        .ok()??
                        .option,
                )
            };
            return self.witness.choose(event, &mut hint);
        }
        if let Some(Bias::Always(key)) = player.bias
            && let Some(option) = event.pick(key, &event.keys(), stream)
        {
            return Ok(option);
        }
        let is_foregone = match (player.kind, &self.solution) {
            (Kind::FirstLegal, _) => true,
            (Kind::Perfect, Some((policy, recall))) if W::MINDS_LUCK => {
                policy.at(recall.situation(seat, event)).is_some_and(policy::is_pure)
            }
            _ => advice.is_some(),
        };
        if player.error > 0.0 || !is_foregone {
            self.witness.luck(event)?;
        }
        let errs = player.error > 0.0 && stream.unit() < player.error;
        let thought = match (player.kind, searcher, &mut self.imagination, &self.solution) {
            _ if errs => return Ok(event.at_random(stream)),
            (Kind::FirstLegal, ..) => return Ok(0),
            (Kind::Perfect, .., Some(solution)) => look_up(solution, seat, player, event, stream),
            (_, Some(searcher), Some(imagination), _) => {
                self.searches_in_turn += 1;
                if self.searches_in_turn > MAX_SEARCHES_IN_A_TURN {
                    return Err(endless_search());
                }
                searcher.choose(event, imagination, stream)?
            }
            _ => return Ok(advice.unwrap_or_else(|| event.at_random(stream))),
        };
        self.record.blind_moves += u32::from(thought.is_none());
        if player.kind == Kind::Perfect && thought.is_some_and(|thought| !thought.matters) {
            self.witness.idle_choice();
        }
        Ok(thought.map_or_else(|| event.at_random(stream), |thought| thought.option))
    }
}

impl<E: Engine, W: Witness> Host for Referee<'_, E, W> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        if event.aside.is_some() || event.chooser().is_none() {
            self.witness.luck(event)?;
        }
        let outcome = match (event.aside, event.action) {
            (Some(seat), _) => return Ok(event.at_random(&mut self.seats[seat].stream)),
            (_, Action::Choice { seat, advice, .. }) => self.ask(seat, advice, event)?,
            _ => event.at_random(&mut self.chance),
        };
        if self.imagination.is_some() {
            let searchers = self.seats.iter_mut().filter_map(|seat| seat.searcher.as_mut());
            searchers.for_each(|searcher| searcher.observe(event, outcome));
        }
        if let Some((_, recall)) = &mut self.solution {
            recall.observe(event, outcome);
        }
        self.witness.event(event, outcome)?;
        Ok(outcome)
    }

    fn count(&mut self, metric: usize, amount: f64) {
        self.record.counts[metric] += amount;
        self.witness.count(metric, amount);
    }

    fn print(&mut self, values: &dyn Values) {
        self.witness.print(values);
    }
}

/// The solution's choice, unless it has none for this situation.
fn look_up(
    (policy, recall): &(&Policy, Recall),
    seat: usize,
    player: &Player,
    event: &Event<'_>,
    stream: &mut Stream,
) -> Option<Thought> {
    let keys = event.keys();
    if keys.iter().all_equal() {
        return Some(Thought { option: event.pick(keys[0], &keys, stream)?, matters: false });
    }
    let prospects = policy.at(recall.situation(seat, event))?;
    let mut key = policy::pick(prospects, stream)?;
    if player.denied() == Some(key) {
        key = policy::pick_other(prospects, key, stream)?;
    }
    Some(Thought {
        option: event.pick(key, &keys, stream)?,
        matters: policy.matters(seat, prospects),
    })
}

fn endless_search() -> Halt {
    let choices = counted(MAX_SEARCHES_IN_A_TURN.into(), "choice");
    Problem::new(format!("`mcts` has made over {choices} in one turn"))
        .help(
            "it may have found a loop that it profits from; if not, return from `turn` more often",
        )
        .into()
}
