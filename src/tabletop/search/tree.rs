//! Monte Carlo tree search over information sets (Cowling, Powley and Whitehouse 2012).
//!
//! A node is all that one player would know at one choice, so no imagined player acts on a secret
//! either. Each plays for their own score.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Imagination;
use super::belief::Weights;
use super::guess::{Guess, Trail, note_secret};
use crate::random::{Purpose, Stream, Trial};
use crate::tabletop::{Action, Audience, Engine, Event, Halt, Host, Key};

/// In standard deviations of a player's scores, so that their scale does not matter. The root
/// explores to find its best option, and the nodes below it play well so that it can tell.
const ROOT_EXPLORATION: f64 = 2.0;
const EXPLORATION: f64 = 0.7;
/// The search is given up if none of its first playouts ends.
const PLAYOUTS_TO_JUDGE: u32 = 4;
/// Its multiples spread evenly over the unit interval, however many are taken.
const GOLDEN: f64 = 0.618_033_988_749_895;

/// An option is clearly worse if it trails by this many standard errors.
const CLEAR: f64 = 2.5;

pub struct Ranking {
    /// From the best down.
    pub options: Vec<Key>,
    /// Whether one is clearly worse than the best.
    pub matters: bool,
}

/// `None` if imagined games do not end.
pub fn search<E: Engine>(
    seat: usize,
    options: &[Key],
    guesses: &[Guess<E>],
    playouts: u32,
    imagination: &mut Imagination<'_, E>,
    stream: &mut Stream,
) -> Result<Option<Ranking>, Halt> {
    let mut tree = Tree::new(guesses[0].secrets.len());
    let root = tree.add(options);
    let (weights, offset, seed) = (Weights::of(guesses), stream.unit(), stream.word());
    let (mut secrets, mut keys) = (Vec::new(), Vec::new());
    // By option, the score of each of its playouts.
    let mut results = vec![Vec::new(); options.len()];
    for playout in 0..playouts {
        imagination.monitor.check()?;
        tree.path.clear();
        let edge = tree.select(root.clone(), seat);
        // Every option's nth playout has the same guess and the same luck, which sharpens their comparison.
        let Edge { option, visits, total } = tree.edges[edge];
        let guess = &guesses[weights.at((offset + GOLDEN * f64::from(visits)).fract())];
        let luck = Trial { seed, number: visits.into() };
        secrets.clone_from(&guess.secrets);
        let mut host = Playout {
            trail: Trail(guess.trail.iter()),
            first: Some(option),
            tree: &mut tree,
            is_in_tree: true,
            public: Key::NOTHING,
            secrets: &mut secrets,
            keys: &mut keys,
            chance: luck.stream(Purpose::Chance),
            choices: luck.stream(Purpose::Seat(0)),
        };
        let mut is_finished = false;
        for _ in guess.resume(imagination.engine, &mut host)?..imagination.max_turns {
            if let Some(scores) = imagination.engine.turn(&mut host)? {
                host.tree.learn(Some(scores));
                is_finished = true;
                break;
            }
        }
        if !is_finished {
            tree.learn(None);
        }
        results[edge].push(tree.edges[edge].total - total);
        if playout + 1 == playouts.min(PLAYOUTS_TO_JUDGE) && tree.finished == 0.0 {
            return Ok(None);
        }
    }
    let ranked = root.sorted_by(|&a, &b| {
        let (a, b) = (tree.edges[a], tree.edges[b]);
        b.visits.cmp(&a.visits).then(b.total.total_cmp(&a.total))
    });
    let ranked = ranked.collect_vec();
    let matters =
        ranked[1..].iter().any(|&other| is_clearly_better(&results[ranked[0]], &results[other]));
    Ok(Some(Ranking {
        options: ranked.iter().map(|&edge| tree.edges[edge].option).collect(),
        matters,
    }))
}

/// By a paired test, since the nth playouts of two options have the same luck.
fn is_clearly_better(ours: &[f64], theirs: &[f64]) -> bool {
    let leads = || ours.iter().zip(theirs).map(|(ours, theirs)| ours - theirs);
    let (sum, squares): (f64, f64) = (leads().sum(), leads().map(|lead| lead * lead).sum());
    sum > CLEAR * squares.sqrt() && sum > 1e-9 * ours.iter().map(|score| score.abs()).sum::<f64>()
}

#[derive(Clone, Copy)]
struct Edge {
    option: Key,
    visits: u32,
    /// Of the chooser's scores.
    total: f64,
}

/// One player's scores in the finished playouts, by Welford's method.
#[derive(Clone, Copy, Default)]
struct Scores {
    mean: f64,
    squared_deviations: f64,
}

struct Tree {
    /// By what the chooser knows.
    nodes: FxHashMap<Key, Range<usize>>,
    edges: Vec<Edge>,
    /// The edges of the playout under way, each with its chooser.
    path: Vec<(usize, usize)>,
    scores: Vec<Scores>,
    finished: f64,
}

impl Tree {
    fn new(players: usize) -> Self {
        let (nodes, edges, path) = Default::default();
        Self { nodes, edges, path, scores: vec![Scores::default(); players], finished: 0.0 }
    }

    /// Options are first tried in the order given.
    fn add(&mut self, options: &[Key]) -> Range<usize> {
        let start = self.edges.len();
        self.edges.extend(options.iter().map(|&option| Edge { option, visits: 0, total: 0.0 }));
        start..self.edges.len()
    }

    /// The edge with the highest upper confidence bound (UCB1), which joins the path.
    fn select(&mut self, node: Range<usize>, seat: usize) -> usize {
        let edges = &self.edges[node.clone()];
        let is_root = node.start == 0;
        let visits: u32 = edges.iter().map(|edge| edge.visits).sum();
        let untried =
            edges.iter().position(|edge| edge.visits == 0).filter(|_| is_root || visits == 0);
        let best = untried.unwrap_or_else(|| {
            let variance = self.scores[seat].squared_deviations / self.finished;
            // While all scores are equal any scale serves that rounding cannot swallow.
            let scale =
                if variance > 0.0 { variance.sqrt() } else { 1.0 + self.scores[seat].mean.abs() };
            let exploration = if is_root { ROOT_EXPLORATION } else { EXPLORATION };
            let bonus = exploration * scale * libm::log(f64::from(visits + 1)).sqrt();
            // Each edge starts with one visit at the node's mean, so a good one need not wait for all the others.
            let mean = edges.iter().map(|edge| edge.total).sum::<f64>() / f64::from(visits);
            let bound = |edge: &Edge| {
                let visits = f64::from(edge.visits + 1);
                (edge.total + mean) / visits + bonus / visits.sqrt()
            };
            let bounds = edges.iter().map(bound).enumerate().rev();
            bounds.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(best, _)| best)
        });
        self.path.push((node.start + best, seat));
        node.start + best
    }

    /// An unfinished playout counts as an average one.
    fn learn(&mut self, scores: Option<&[f64]>) {
        if let Some(scores) = scores {
            self.finished += 1.0;
            for (seen, score) in self.scores.iter_mut().zip(scores) {
                let deviation = score - seen.mean;
                seen.mean += deviation / self.finished;
                seen.squared_deviations += deviation * (score - seen.mean);
            }
        }
        for &(edge, seat) in &self.path {
            self.edges[edge].visits += 1;
            self.edges[edge].total += scores.map_or(self.scores[seat].mean, |scores| scores[seat]);
        }
    }
}

/// One imagined game: along a guess's trail, down the tree, and then at random.
struct Playout<'a> {
    trail: Trail<'a>,
    /// The searcher's own option, until it is taken.
    first: Option<Key>,
    tree: &'a mut Tree,
    is_in_tree: bool,
    /// What everyone has seen since the search's choice.
    public: Key,
    secrets: &'a mut [Key],
    keys: &'a mut Vec<Key>,
    chance: Stream,
    choices: Stream,
}

impl Playout<'_> {
    fn descend(&mut self, event: &Event<'_>) -> usize {
        let Action::Choice { seat, options, seen, .. } = event.action else {
            return event.at_random(&mut self.chance);
        };
        // Drawn in any case, so that later choices have the same luck in and out of the tree.
        let at_random = event.at_random(&mut self.choices);
        if self.first.is_none() && options.len() == 1 {
            return 0;
        }
        self.keys.clear();
        self.keys.extend(options.keys());
        let option = self.first.take().unwrap_or_else(|| {
            let question = Key::of_set(self.keys.iter().copied()).then(Key::of_list(seen.looks()));
            let known = self.public.then(self.secrets[seat]).then(event.sort()).then(question);
            let node = self.tree.nodes.get(&known).cloned().unwrap_or_else(|| {
                self.is_in_tree = false;
                let first = self.keys[at_random];
                let mut others =
                    Vec::from_iter(self.keys.iter().copied().filter(|&key| key != first));
                others.sort_unstable_by_key(|&key| known.then(key));
                others.dedup();
                others.insert(0, first);
                let node = self.tree.add(&others);
                self.tree.nodes.insert(known, node.clone());
                node
            });
            let edge = self.tree.select(node, seat);
            self.tree.edges[edge].option
        });
        event.pick(option, self.keys, &mut self.choices).unwrap_or(at_random)
    }
}

impl Host for Playout<'_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        if !self.is_in_tree {
            let stream =
                if event.chooser().is_some() { &mut self.choices } else { &mut self.chance };
            return Ok(event.at_random(stream));
        }
        if let Some(outcome) = self.trail.next(event) {
            return Ok(outcome);
        }
        let outcome = self.descend(event);
        let is_public = event.audience == Audience::EVERYONE;
        if is_public {
            self.public = self.public.then(event.sort()).then(event.look(outcome));
        }
        let shows_a_twin = || {
            (0..self.secrets.len()).any(|seat| event.shows_twins_to(seat))
                && event.key(outcome) != event.look(outcome)
        };
        if !is_public || shows_a_twin() {
            note_secret(self.secrets, event, outcome);
        }
        Ok(outcome)
    }
}
