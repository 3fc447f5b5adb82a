//! Builds a game's graph, one state at a time.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::walk::{Control, Place, Walk};
use super::{Decision, END, Edge, Graph, Node, Reward, START, Setback, Words};
use crate::game::Monitor;
use crate::game::digits::counted;
use crate::play::policy::Policy;
use crate::play::recall::{Memory, Narrative, Recall};
use crate::play::{Engine, Halt, Key};
use crate::random::{Purpose, Trial};

/// The chance that one turn may lose to lines that are too unlikely to follow.
const MAX_LOST: f64 = 1e-11;
/// A larger game is not put into words.
const MAX_NARRATED_POSITIONS: usize = 200_000;
const MAX_NARRATED_SITUATIONS: usize = 20_000;
/// Once a game has this many positions, its size is estimated.
const POSITIONS_TO_ESTIMATE: usize = 50_000;
const SAMPLED_PER_GAME: usize = 16;
const MAX_SAMPLED_TURNS: usize = 500_000;
const MAX_TURNS_PER_SAMPLED_GAME: usize = 1000;

/// What to build.
#[derive(Clone, Copy)]
pub struct Exploration<'a> {
    pub seats: &'a [Control],
    /// For the seats that play perfectly.
    pub policy: Option<&'a Policy>,
    pub memory: Memory,
    pub refuses_secrets: bool,
    /// How many of the rulebook's own metrics to keep.
    pub metrics: usize,
    pub wants_words: bool,
    /// The most positions: states, each with the outcomes so far in its turn.
    pub budget: usize,
}

/// `engine` has the players' strategies in their seats.
pub fn explore<E: Engine>(
    engine: &mut E,
    exploration: Exploration<'_>,
    monitor: Monitor<'_>,
) -> Result<Graph, Setback> {
    let graph = Graph {
        nodes: vec![Node::default(); START + 1],
        rewards: vec![Reward::default()],
        ..Graph::default()
    };
    let narrative = exploration.wants_words.then(|| Narrative::new(exploration.memory));
    let mut walk = exploration.walk();
    walk.narration = narrative.clone().map(|narrative| (narrative, Words::default()));
    let start = Waiting { node: START, snapshot: None, recall: walk.place.recall, narrative };
    let (states, rewards, found) = Default::default();
    let mut explorer = Explorer {
        engine,
        exploration,
        monitor,
        walk,
        graph,
        states,
        rewards,
        found,
        waiting: vec![start],
        runs: 0,
    };
    while let Some(state) = explorer.waiting.pop() {
        explorer.expand(state)?;
    }
    explorer.engine.check()?;
    Ok(Graph { words: explorer.walk.narration.map(|(_, words)| words), ..explorer.graph })
}

impl<'a> Exploration<'a> {
    fn walk(self) -> Walk<'a> {
        Walk {
            seats: self.seats,
            policy: self.policy,
            refuses_secrets: self.refuses_secrets,
            max_branches: self.budget,
            forks: Vec::new(),
            branches: Vec::new(),
            luck: None,
            events: 0,
            place: Place { recall: Recall::new(self.memory), chance: 1.0, told: 0 },
            counts: vec![0.0; self.metrics],
            narration: None,
            setback: None,
        }
    }

    fn too_large(self, how: &str) -> Setback {
        let cure = match self.memory {
            Memory::State => "keep less in the state, or return from `turn` more often",
            Memory::History => "see that it ends, since with secrets every history counts",
        };
        Setback::Unsolved(format!(
            "The game has {how} than the budget of {}. Raise budget, try smaller parameters, {cure}; or else use the method simulate.",
            counted(self.budget as u64, "position")
        ))
    }
}

/// A state whose turn has yet to be played.
struct Waiting<E: Engine> {
    node: usize,
    /// `None` before the setup.
    snapshot: Option<E::Snapshot>,
    recall: Recall,
    narrative: Option<Narrative>,
}

struct Explorer<'a, E: Engine> {
    engine: &'a mut E,
    exploration: Exploration<'a>,
    monitor: Monitor<'a>,
    walk: Walk<'a>,
    graph: Graph,
    states: FxHashMap<Key, u32>,
    rewards: FxHashMap<Key, u32>,
    /// The edges so far of the walk's forks.
    found: Vec<Edge>,
    waiting: Vec<Waiting<E>>,
    runs: usize,
}

impl<E: Engine> Explorer<'_, E> {
    /// Plays a state's turn in every way.
    fn expand(&mut self, state: Waiting<E>) -> Result<(), Setback> {
        let mut told = 0;
        if let (Some((ours, _)), Some(theirs)) = (&mut self.walk.narration, state.narrative) {
            told = theirs.told.len();
            *ours = theirs;
        }
        self.walk.place = Place { recall: state.recall, chance: 1.0, told };
        let (mut lost, made_before) = (0.0, self.graph.nodes.len());
        let edge = loop {
            self.check_limits()?;
            let edge = match self.run(state.snapshot.as_ref()) {
                Err(Halt::Enough) => {
                    self.walk.setback.take().map_or(Ok(()), Err)?;
                    lost += self.walk.place.chance;
                    Edge { to: END as u32, reward: 0, weight: 1.0 }
                }
                edge => edge?,
            };
            if lost > MAX_LOST {
                let why = "One turn, or the setup, can go in too many ways. Try smaller parameters; if it has a loop, return from `turn` inside it, so that equal states are merged; or else use the method simulate.";
                return Err(Setback::Unsolved(why.to_owned()));
            }
            if let Some(edge) = self.backtrack(edge) {
                break edge;
            }
        };
        // The turn's first fork, if it had one, stands for the state.
        let nodes = &mut self.graph.nodes;
        let is_fork = |node: &mut Node| !node.edges.is_empty();
        let is_last = edge.to as usize + 1 == nodes.len() && nodes.len() > made_before;
        nodes[state.node] = nodes.pop_if(|node| is_last && is_fork(node)).unwrap_or_else(|| {
            self.graph.edges.push(edge);
            let end = self.graph.edges.len() as u32;
            Node { edges: end - 1..end, decision: None }
        });
        Ok(())
    }

    /// Plays the turn once, and gives the edge to where it ends.
    fn run(&mut self, snapshot: Option<&E::Snapshot>) -> Result<Edge, Halt> {
        let Self { engine, walk, graph, .. } = self;
        walk.events = 0;
        walk.counts.fill(0.0);
        let scores = match snapshot {
            Some(snapshot) => {
                engine.restore(snapshot)?;
                engine.turn(walk)?.unwrap_or_default()
            }
            None => engine.set_up(walk).map(|()| &[][..])?,
        };
        let turns = u32::from(snapshot.is_some());
        let numbers = scores.iter().chain(&walk.counts).map(|&number| Key::number(number));
        let key = Key::of_list(numbers).then(Key::flag(turns > 0));
        let reward = *self.rewards.entry(key).or_insert_with(|| {
            graph.rewards.push(Reward {
                turns,
                scores: scores.into(),
                counts: walk.counts.clone(),
            });
            graph.rewards.len() as u32 - 1
        });
        let to = if scores.is_empty() { self.state()? } else { END as u32 };
        Ok(Edge { to, reward, weight: 1.0 })
    }

    /// The node of the state on the table.
    fn state(&mut self) -> Result<u32, Halt> {
        let mut recall = self.walk.place.recall;
        let room = match self.states.entry(recall.start_turn(self.engine.key()?)) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(room) => room,
        };
        let node = self.graph.nodes.len();
        self.graph.nodes.push(Node::default());
        let mut narrative = self.walk.narration.as_ref().map(|(narrative, _)| narrative.clone());
        if let Some(narrative) = &mut narrative {
            narrative.start_turn(self.engine)?;
        }
        self.waiting.push(Waiting { node, snapshot: Some(self.engine.save()?), recall, narrative });
        Ok(*room.insert(node as u32))
    }

    /// Sets the walk to its next way, making a node of each fork that has no more. After the last
    /// way, it gives the edge to the whole turn.
    fn backtrack(&mut self, mut edge: Edge) -> Option<Edge> {
        let Self { walk, graph, found, .. } = self;
        while let Some(fork) = walk.forks.last_mut() {
            if fork.branches.len() > 1 {
                found.push(Edge { weight: walk.branches[fork.taken].weight, ..edge });
                fork.taken += 1;
                if fork.taken < fork.branches.end {
                    return None;
                }
                let decision = fork.decision.map(|(seat, situation)| {
                    let first_option = graph.options.len() as u32;
                    let branches = &walk.branches[fork.branches.clone()];
                    graph.options.extend(branches.iter().map(|branch| branch.key));
                    graph.decisions.push(Decision { situation, first_option, seat: seat as u8 });
                    graph.decisions.len() as u32 - 1
                });
                let first = graph.edges.len() as u32;
                graph.edges.extend(found.drain(found.len() - fork.branches.len()..));
                edge = Edge { to: graph.nodes.len() as u32, reward: 0, weight: 1.0 };
                graph.nodes.push(Node { edges: first..graph.edges.len() as u32, decision });
            }
            walk.branches.truncate(fork.branches.start);
            walk.forks.pop();
        }
        Some(edge)
    }

    fn check_limits(&mut self) -> Result<(), Setback> {
        let Exploration { budget, .. } = self.exploration;
        self.runs += 1;
        // A reward takes as much room as several edges.
        let held = self.graph.edges.len() + self.found.len() + 4 * self.graph.rewards.len();
        if held > budget {
            return Err(self.exploration.too_large("more"));
        }
        if self.runs.is_multiple_of(64) && self.engine.is_full() {
            let why = "The states that wait to be played fill the script's memory. Try smaller parameters, keep less in the state, or else use the method simulate.";
            return Err(Setback::Unsolved(why.to_owned()));
        }
        if self.runs.is_multiple_of(1024) {
            self.monitor.report(held as f64 / budget as f64)?;
        }
        self.walk.narration.take_if(|(_, words)| {
            held > MAX_NARRATED_POSITIONS || words.situations.len() > MAX_NARRATED_SITUATIONS
        });
        if self.runs == POSITIONS_TO_ESTIMATE && self.is_vast()? {
            return Err(self.exploration.too_large("far more"));
        }
        Ok(())
    }

    /// Whether random games seldom meet. Among n positions, two that are drawn in any one way are
    /// the same with a chance of at least 1/n, as in the birthday problem.
    fn is_vast(&mut self) -> Result<bool, Setback> {
        let budget = self.exploration.budget as f64;
        let mut times_met = FxHashMap::<Key, usize>::default();
        let (mut sampled, mut meetings, mut turns) = (0, 0, 0);
        for number in 0.. {
            self.monitor.check()?;
            let game = self.random_game(number)?;
            turns += game.len().max(1);
            // Games have most of their variety late.
            let late = &game[game.len() / 2..];
            for &key in late.iter().step_by(late.len().div_ceil(SAMPLED_PER_GAME).max(1)).unique() {
                let times = times_met.entry(key).or_default();
                (sampled, meetings, *times) = (sampled + 1, meetings + *times, *times + 1);
            }
            let least_expected = f64::from(sampled) * f64::from(sampled) / (2.0 * budget);
            if least_expected > 20.0 + 2.0 * meetings as f64 {
                return Ok(true);
            }
            if meetings > 200 || turns > MAX_SAMPLED_TURNS {
                break;
            }
        }
        Ok(false)
    }

    /// The position at the end of each turn.
    fn random_game(&mut self, number: u64) -> Result<Vec<Key>, Setback> {
        let luck = Some(Trial { seed: 0, number }.stream(Purpose::Chance));
        let mut walk = Walk { luck, ..self.exploration.walk() };
        let mut positions = Vec::new();
        let mut play = || {
            self.engine.set_up(&mut walk)?;
            while positions.len() < MAX_TURNS_PER_SAMPLED_GAME {
                let state = walk.place.recall.start_turn(self.engine.key()?);
                (walk.events, walk.place.chance) = (0, 1.0);
                walk.forks.clear();
                walk.branches.clear();
                let is_over = self.engine.turn(&mut walk)?.is_some();
                let taken = walk.forks.iter().map(|fork| Key::number(fork.taken as f64));
                positions.push(taken.fold(state, Key::then));
                if is_over {
                    break;
                }
            }
            Ok(())
        };
        match play() {
            Ok(()) | Err(Halt::Enough) => walk.setback.map_or(Ok(positions), Err),
            Err(halt) => Err(halt.into()),
        }
    }
}
