//! The search itself: one imagined game after another.

use super::guide::{Evaluation, Prior, Rollout};
use super::payoff::Payoffs;
use super::tree::{Edge, Tree};
use crate::random::{Purpose, Stream, Trial};
use crate::tabletop::belief::{Particle, Weights, note_secret};
use crate::tabletop::engine::{Halt, Host, Simulator, Trail};
use crate::tabletop::event::{Action, Audience, Event};
use crate::tabletop::key::Key;

/// The search gives up if none of this many first playouts gives scores.
const PLAYOUTS_TO_JUDGE: u32 = 4;
/// The golden ratio's multiples spread evenly over the unit interval, however many are taken.
const GOLDEN: f64 = 0.618_033_988_749_895;
/// An option is clearly worse than another if it trails by this many standard errors.
const CLEAR: f64 = 2.5;

pub struct Search<'a> {
    pub playouts: u32,
    pub prior: &'a mut dyn Prior,
    pub evaluation: &'a mut dyn Evaluation,
    pub rollout: &'a mut dyn Rollout,
}

/// The playouts that began with one option.
pub struct Visits {
    pub option: Key,
    /// The searcher's score in each.
    scores: Vec<f64>,
    pub total: f64,
}

impl Visits {
    pub fn count(&self) -> usize {
        self.scores.len()
    }

    /// A paired test, since the nth playouts of two options have the same luck.
    pub fn is_clearly_better_than(&self, other: &Self) -> bool {
        let leads = || self.scores.iter().zip(&other.scores).map(|(ours, theirs)| ours - theirs);
        let (sum, squares): (f64, f64) = (leads().sum(), leads().map(|lead| lead * lead).sum());
        let rounding = 1e-9 * self.scores.iter().map(|score| score.abs()).sum::<f64>();
        sum > CLEAR * squares.sqrt() && sum > rounding
    }
}

impl Search<'_> {
    /// The visits of each of the distinct `options` of `choice`, which every one of the `particles`
    /// leads to. `None` if imagined games do not end.
    pub fn run(
        &mut self,
        choice: &Event<'_>,
        options: &[Key],
        particles: &[Particle],
        simulator: &mut Simulator<'_>,
        stream: &mut Stream,
    ) -> Result<Option<Vec<Visits>>, Halt> {
        let Some(seat) = choice.chooser() else { return Ok(None) };
        let mut tree = Tree::new(particles[0].secrets.len());
        let root = tree.expand(choice, options, self.prior);
        let (weights, offset, seed) = (Weights::of(particles), stream.unit(), stream.word());
        let (mut secrets, mut keys) = (Vec::new(), Vec::new());
        let mut payoffs = Payoffs::new(simulator.aim);
        let mut scores = vec![Vec::new(); options.len()];
        for playout in 0..self.playouts {
            simulator.monitor.check()?;
            let edge = tree.select(root.clone(), seat);
            // Common random numbers: every option's nth playout has the same particle and the same luck.
            let Edge { option, visits, total, .. } = tree.edges[edge];
            let particle = &particles[weights.at((offset + GOLDEN * f64::from(visits)).fract())];
            let luck = Trial { seed, number: visits.into() };
            secrets.clone_from(&particle.secrets);
            let playout_host = Playout {
                trail: Trail::new(&particle.trail),
                first: Some(option),
                tree: &mut tree,
                prior: self.prior,
                rollout: self.rollout,
                is_in_tree: true,
                public: Key::NOTHING,
                secrets: &mut secrets,
                keys: &mut keys,
                chance: luck.stream(Purpose::Chance),
                choices: luck.stream(Purpose::Seat(0)),
            };
            playout_host.play(particle, self.evaluation, &mut payoffs, simulator)?;
            scores[edge].push(tree.edges[edge].total - total);
            if playout + 1 == self.playouts.min(PLAYOUTS_TO_JUDGE) && tree.finished == 0 {
                return Ok(None);
            }
        }
        let visits =
            |(edge, scores): (&Edge, _)| Visits { option: edge.option, scores, total: edge.total };
        Ok(Some(tree.edges[root].iter().zip(scores).map(visits).collect()))
    }
}

/// One imagined game: along a particle's trail, down the tree, and then by the rollout policy.
struct Playout<'a> {
    trail: Trail<'a>,
    /// The searcher's own option, until it is taken.
    first: Option<Key>,
    tree: &'a mut Tree,
    prior: &'a mut dyn Prior,
    rollout: &'a mut dyn Rollout,
    is_in_tree: bool,
    /// What everyone has seen since the searcher's choice.
    public: Key,
    /// By seat, what it has seen and others have not.
    secrets: &'a mut [Key],
    keys: &'a mut Vec<Key>,
    chance: Stream,
    choices: Stream,
}

impl Playout<'_> {
    /// Plays the game, and credits the tree with its scores.
    fn play(
        mut self,
        particle: &Particle,
        evaluation: &mut dyn Evaluation,
        payoffs: &mut Payoffs,
        Simulator { engine, max_turns, .. }: &mut Simulator<'_>,
    ) -> Result<(), Halt> {
        for _ in particle.resume(&mut **engine, &mut self)?..*max_turns {
            if let Some(scores) = engine.turn(&mut self)? {
                self.tree.backpropagate(Some(payoffs.of(scores)));
                return Ok(());
            }
            if !self.is_in_tree
                && let Some(scores) = evaluation.evaluate(&mut **engine)?
            {
                self.tree.backpropagate(Some(scores));
                return Ok(());
            }
        }
        self.tree.backpropagate(None);
        Ok(())
    }

    fn descend(&mut self, event: &Event<'_>) -> usize {
        let Action::Choice { seat, options, seen, .. } = event.action else {
            return event.at_random(&mut self.chance);
        };
        // Asked in any case, so that later choices have the same luck in and out of the tree.
        let by_rollout = self.rollout.choose(event, &mut self.choices);
        if self.first.is_none() && options.len() == 1 {
            return 0;
        }
        self.keys.clear();
        self.keys.extend(options.keys());
        let option = self.first.take().unwrap_or_else(|| {
            let question = Key::of_set(self.keys.iter().copied()).then(Key::of_list(seen.looks()));
            let known = self.public.then(self.secrets[seat]).then(event.category()).then(question);
            let node = self.tree.nodes.get(&known).cloned().unwrap_or_else(|| {
                self.is_in_tree = false;
                let first = self.keys[by_rollout];
                let mut options =
                    Vec::from_iter(self.keys.iter().copied().filter(|&key| key != first));
                options.sort_unstable_by_key(|&key| known.then(key));
                options.dedup();
                options.insert(0, first);
                let node = self.tree.expand(event, &options, self.prior);
                self.tree.nodes.insert(known, node.clone());
                node
            });
            let edge = self.tree.select(node, seat);
            self.tree.edges[edge].option
        });
        event.pick(option, self.keys, &mut self.choices).unwrap_or(by_rollout)
    }
}

impl Host for Playout<'_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        if !self.is_in_tree {
            return Ok(match event.chooser() {
                Some(_) => self.rollout.choose(event, &mut self.choices),
                None => event.at_random(&mut self.chance),
            });
        }
        if let Some(outcome) = self.trail.next(event) {
            return Ok(outcome);
        }
        let outcome = self.descend(event);
        let is_public = event.audience == Audience::EVERYONE;
        if is_public {
            self.public = self.public.then(event.category()).then(event.look(outcome));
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
