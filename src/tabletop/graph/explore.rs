//! Builds a game's graph, one state at a time.
//!
//! States with equal contents are merged, though a loop may go through them in different orders. So
//! each other layout of a known state is played too, only to see that its turn goes the same way.

use std::collections::hash_map::Entry;

use itertools::{Itertools, chain};
use rustc_hash::{FxHashMap, FxHashSet};

use super::exploration::{Control, Exploration};
use super::size::is_vast;
use super::structure::{Decision, END, Edge, Graph, Node, Reward, START, Setback, Words};
use super::variety::most_varied_field;
use super::walk::{Cursor, Walk};
use crate::game::Monitor;
use crate::tabletop::agent::{Random, Seat};
use crate::tabletop::audit::audit;
use crate::tabletop::engine::{Engine, Halt, Scrutiny, Snapshot};
use crate::tabletop::game::Tabletop;
use crate::tabletop::key::{Key, Layouts};
use crate::tabletop::narration::Narrative;
use crate::tabletop::recall::Recall;
use crate::tabletop::referee::Referee;

/// The chance that one turn may lose to lines that are too unlikely to follow.
const MAX_LOST: f64 = 1e-11;
/// A game that passes either of these is not put into words.
const MAX_NARRATED_POSITIONS: usize = 200_000;
const MAX_NARRATED_SITUATIONS: usize = 20_000;
/// Once a game has this many positions, its size is estimated.
const POSITIONS_TO_ESTIMATE: usize = 50_000;
/// With fewer states than this, a game is too large for the ways in which one turn can go.
const STATES_TO_BLAME: usize = 3;
/// The runs of a turn that may be spent on other layouts, plus as many as the graph itself takes. Beyond
/// that, only the cross-check against played games can catch a layout that matters.
const RUNS_FOR_LAYOUTS: usize = 200_000;
/// Two signatures are equal if they differ by less than this share.
const SIGNATURE_TOLERANCE: f64 = 1e-11;

/// Audits the game, and builds its graph.
pub fn explore(
    game: &Tabletop,
    mut exploration: Exploration<'_>,
    monitor: Monitor<'_>,
) -> Result<Graph, Setback> {
    let seat = |control: &Control| match control {
        Control::Solver => Seat::of(Random),
        Control::Seat(seat) => seat.clone(),
    };
    let seats = exploration.controls.iter().map(seat).collect_vec();
    audit(game, &seats, 0)?;
    let attempt = |exploration, scrutiny| {
        let mut engine = Referee::new(game, &seats, monitor)?.engine;
        engine.scrutinise(scrutiny);
        build(&mut *engine, exploration, monitor)
    };
    let mut explored = attempt(exploration, Scrutiny::None);
    if matches!(explored, Err(Setback::Layout)) {
        exploration.layouts = Layouts::Heeded;
        explored = attempt(exploration, Scrutiny::None);
    }
    // A fault that shows only once a function has returned has no line, until it is traced.
    if matches!(&explored, Err(Setback::Halted(Halt::Failed(problem))) if problem.place().is_none())
    {
        explored = attempt(exploration, Scrutiny::Lines);
    }
    explored.map_err(|setback| match setback {
        Setback::Halted(Halt::Failed(problem)) => {
            let cause = "this was met while trying every way that the game can go";
            game.rulebook.blame(problem.help(cause)).into()
        }
        setback => setback,
    })
}

fn build(
    engine: &mut dyn Engine,
    exploration: Exploration<'_>,
    monitor: Monitor<'_>,
) -> Result<Graph, Setback> {
    let graph = Graph {
        nodes: vec![Node::default(); START + 1],
        rewards: vec![Reward::default()],
        layouts: exploration.layouts,
        ..Graph::default()
    };
    let narrative = exploration.wants_words.then(|| Narrative::new(exploration.memory));
    let mut walk = Walk::new(exploration);
    walk.narration = narrative.clone().map(|narrative| (narrative, Words::default()));
    let recall = walk.cursor.recall;
    let start = Waiting { state: 0, snapshot: None, is_other_layout: false, recall, narrative };
    let (numbers, other_layouts, rewards, found) = Default::default();
    let mut explorer = Explorer {
        engine,
        exploration,
        monitor,
        walk,
        graph,
        states: vec![State { node: START as u32, layout: Key::NOTHING, signature: None }],
        numbers,
        other_layouts,
        rewards,
        found,
        waiting: vec![start],
        runs: 0,
        runs_for_layouts: 0,
    };
    while let Some(state) = explorer.waiting.pop() {
        explorer.expand(state).map_err(|setback| explorer.explain(setback))?;
    }
    let Explorer { walk, graph, .. } = explorer;
    let words = walk.narration.map(|(_, words)| words);
    let keys = walk.keys.into_iter().collect();
    Ok(Graph { words, keys, has_unknown_twins: walk.has_met_unknown_twins, ..graph })
}

struct State {
    node: u32,
    /// The layout in which the state was first met.
    layout: Key,
    /// A weighted sum over the ways in which its turn can go, which is the same in any order.
    signature: Option<f64>,
}

/// A state whose turn has yet to be played.
struct Waiting {
    state: usize,
    is_other_layout: bool,
    /// `None` before the setup.
    snapshot: Option<Snapshot>,
    recall: Recall,
    narrative: Option<Narrative>,
}

struct Explorer<'a> {
    engine: &'a mut dyn Engine,
    exploration: Exploration<'a>,
    monitor: Monitor<'a>,
    walk: Walk<'a>,
    graph: Graph,
    states: Vec<State>,
    /// By key, a state's index in `states`.
    numbers: FxHashMap<Key, u32>,
    other_layouts: FxHashSet<Key>,
    rewards: FxHashMap<Key, u32>,
    /// The edges found so far for the forks that the walk has not finished.
    found: Vec<Edge>,
    waiting: Vec<Waiting>,
    runs: usize,
    runs_for_layouts: usize,
}

impl Explorer<'_> {
    /// Plays a state's turn in every way.
    fn expand(&mut self, state: Waiting) -> Result<(), Setback> {
        let mut told = 0;
        if let (Some((ours, _)), Some(theirs)) = (&mut self.walk.narration, state.narrative) {
            told = theirs.told.len();
            *ours = theirs;
        }
        self.walk.cursor = Cursor { recall: state.recall, chance: 1.0, told };
        let (mut lost, mut signature, made_before) = (0.0, 0.0, self.graph.nodes.len());
        let edge = loop {
            self.check_limits()?;
            let edge = match self.run(state.snapshot.as_ref()) {
                Err(Halt::Enough) => {
                    self.walk.setback.take().map_or(Ok(()), Err)?;
                    lost += self.walk.cursor.chance;
                    Edge::CUT_OFF
                }
                // The script is not to blame for the memory that the waiting states take.
                Err(Halt::Failed(_)) if !self.waiting.is_empty() && self.engine.is_full() => {
                    return Err(out_of_memory());
                }
                edge => edge?,
            };
            if lost > MAX_LOST {
                let why = "One turn, or the setup, can go in too many ways. Try smaller parameters; throw several dice with `rolls`; if it has a loop, return from `turn` inside it, so that equal states are merged; or else use the method simulate.";
                return Err(Setback::Unsolved(why.to_owned()));
            }
            signature += self.signature_of(edge);
            if state.is_other_layout {
                self.runs_for_layouts += 1;
                if !self.walk.advance(|_, _| ()) {
                    return self.compare(state.state, signature);
                }
            } else if let Some(edge) = self.backtrack(edge) {
                break edge;
            }
        };
        // The turn's first fork, if it had one, stands for the state.
        let nodes = &mut self.graph.nodes;
        let is_fork = |node: &mut Node| !node.edges.is_empty();
        let is_last = edge.to as usize + 1 == nodes.len() && nodes.len() > made_before;
        nodes[self.states[state.state].node as usize] =
            nodes.pop_if(|node| is_last && is_fork(node)).unwrap_or_else(|| {
                self.graph.edges.push(edge);
                let end = self.graph.edges.len() as u32;
                Node { edges: end - 1..end, decision: None }
            });
        self.compare(state.state, signature)
    }

    /// The part of a state's signature for the way that has just ended in `edge`.
    fn signature_of(&self, edge: Edge) -> f64 {
        let Cursor { recall, chance, .. } = self.walk.cursor;
        // A solver's choices depend on what came before them, and not only on how the turn ends.
        let is_solved =
            self.exploration.controls.iter().any(|control| matches!(control, Control::Solver));
        let way = if is_solved { recall.key() } else { Key::NOTHING };
        chance * way.then(Key::number(edge.to.into())).then(Key::number(edge.reward.into())).unit()
    }

    fn compare(&mut self, state: usize, signature: f64) -> Result<(), Setback> {
        let first = *self.states[state].signature.get_or_insert(signature);
        let is_same = (first - signature).abs() <= SIGNATURE_TOLERANCE * first.max(1.0);
        if is_same { Ok(()) } else { Err(Setback::Layout) }
    }

    /// Plays the turn once, and gives the edge to where it ends.
    fn run(&mut self, snapshot: Option<&Snapshot>) -> Result<Edge, Halt> {
        let Self { engine, walk, graph, .. } = self;
        walk.events = 0;
        walk.counts.fill(0.0);
        walk.by_key.clear();
        let scores = match snapshot {
            Some(snapshot) => {
                engine.restore(snapshot)?;
                engine.turn(walk)?.unwrap_or_default().to_vec()
            }
            None => engine.set_up(walk).map(|()| Vec::new())?,
        };
        let is_over = !scores.is_empty();
        let takes_earnings = !is_over && walk.exploration.merges_earnings();
        let earned = if takes_earnings { engine.take_earnings() } else { Vec::new() };
        let turns = u32::from(snapshot.is_some());
        let numbers = chain!(&scores, &walk.counts, &earned).map(|&number| Key::number(number));
        let keyed = |&(key, amount)| Key::number(key as f64).then(Key::number(amount));
        let key = Key::of_list(numbers).then(Key::flag(turns > 0)).then(Key::flag(is_over));
        let key = key.then(Key::of_set(walk.by_key.iter().map(keyed)));
        let reward = *self.rewards.entry(key).or_insert_with(|| {
            let (counts, by_key) = (walk.counts.clone(), walk.by_key.clone());
            graph.rewards.push(Reward { turns, scores, earned, counts, by_key });
            graph.rewards.len() as u32 - 1
        });
        let to = if is_over { END as u32 } else { self.state()? };
        Ok(Edge { to, reward, weight: 1.0 })
    }

    /// Adds to the reason why a game is too large which field of its state is the most to blame.
    fn explain(&mut self, setback: Setback) -> Setback {
        let Setback::Unsolved(why) = setback else { return setback };
        let snapshots = self.waiting.iter().flat_map(|state| &state.snapshot).collect_vec();
        let has_many_states = self.states.len() >= STATES_TO_BLAME;
        let field = has_many_states.then(|| most_varied_field(self.engine, &snapshots));
        Setback::Unsolved(chain([why], field.flatten()).join(" "))
    }

    /// The node of the engine's current state, which is queued if it is new.
    fn state(&mut self) -> Result<u32, Halt> {
        let (mut recall, state) = (self.walk.cursor.recall, self.engine.key()?);
        let key = self.exploration.start_turn(&mut recall, state);
        let (number, is_other_layout) = match self.numbers.entry(key) {
            Entry::Occupied(known) => (*known.get() as usize, true),
            Entry::Vacant(room) => {
                let node = self.graph.nodes.len() as u32;
                self.graph.nodes.push(Node::default());
                self.states.push(State { node, layout: state.layout, signature: None });
                (*room.insert(self.states.len() as u32 - 1) as usize, false)
            }
        };
        let State { node, layout, .. } = self.states[number];
        let has_runs = 2 * self.runs_for_layouts < RUNS_FOR_LAYOUTS + self.runs;
        if is_other_layout
            && !(layout != state.layout
                && has_runs
                && self.other_layouts.insert(key.then(state.layout)))
        {
            return Ok(node);
        }
        let mut narrative = self.walk.narration.as_ref().map(|(narrative, _)| narrative.clone());
        if let Some(narrative) = &mut narrative {
            narrative.start_turn(self.engine)?;
        }
        let snapshot = Some(self.engine.save()?);
        self.waiting.push(Waiting { state: number, snapshot, is_other_layout, recall, narrative });
        Ok(node)
    }

    /// Sets the walk to its next way, making a node of each fork that has no more. After the last
    /// way, returns the edge to the whole turn.
    fn backtrack(&mut self, mut edge: Edge) -> Option<Edge> {
        let Self { walk, graph, found, .. } = self;
        let has_more = walk.advance(|fork, branches| {
            if fork.branches.len() == 1 {
                return;
            }
            found.push(Edge { weight: branches[fork.taken].weight, ..edge });
            if fork.taken + 1 < fork.branches.end {
                return;
            }
            let decision = fork.decision.map(|(seat, situation)| {
                let first_option = graph.options.len() as u32;
                graph
                    .options
                    .extend(branches[fork.branches.clone()].iter().map(|branch| branch.key));
                graph.decisions.push(Decision { situation, first_option, seat: seat as u8 });
                graph.decisions.len() as u32 - 1
            });
            let first = graph.edges.len() as u32;
            graph.edges.extend(found.drain(found.len() - fork.branches.len()..));
            edge = Edge { to: graph.nodes.len() as u32, reward: 0, weight: 1.0 };
            graph.nodes.push(Node { edges: first..graph.edges.len() as u32, decision });
        });
        (!has_more).then_some(edge)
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
            return Err(out_of_memory());
        }
        if self.runs.is_multiple_of(1024) {
            self.monitor.report(held as f64 / budget as f64)?;
        }
        self.walk.narration.take_if(|(_, words)| {
            held > MAX_NARRATED_POSITIONS || words.situations.len() > MAX_NARRATED_SITUATIONS
        });
        if self.runs == POSITIONS_TO_ESTIMATE
            && is_vast(self.engine, self.exploration, self.monitor)?
        {
            return Err(self.exploration.too_large("far more"));
        }
        Ok(())
    }
}

fn out_of_memory() -> Setback {
    let why = "The states that wait to be played fill the script's memory. Try smaller parameters, keep less in the state, or else use the method simulate.";
    Setback::Unsolved(why.to_owned())
}
