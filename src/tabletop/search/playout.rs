//! The search itself: one imagined game after another.

use super::guide::{Evaluation, Prior, Rollout};
use super::pairing::{PLAYOUTS_TO_JUDGE, Pairing, Visits};
use super::payoff::Payoffs;
use super::secrets::Secrets;
use super::tree::{Edge, Tree};
use crate::random::{Purpose, Stream};
use crate::tabletop::belief::{Follower, Particle};
use crate::tabletop::engine::{Halt, Host, Simulator, Trail};
use crate::tabletop::event::{Action, Audience, Event};
use crate::tabletop::key::Key;

pub struct Search<'a> {
    pub playouts: u32,
    pub prior: &'a mut dyn Prior,
    pub evaluation: &'a mut dyn Evaluation,
    pub rollout: &'a mut dyn Rollout,
}

impl Search<'_> {
    /// The visits of each of the distinct `options` of `choice`, which every one of the `particles`
    /// leads to. `None` if imagined games do not end.
    pub fn run(
        &mut self,
        choice: &Event<'_>,
        options: &[Key],
        particles: &[Particle<Secrets>],
        simulator: &mut Simulator<'_>,
        stream: &mut Stream,
    ) -> Result<Option<Vec<Visits>>, Halt> {
        let Some(seat) = choice.chooser() else { return Ok(None) };
        let mut secrets = Secrets::clone(&particles[0].follower);
        let mut tree = Tree::new(secrets.0.len());
        let root = tree.expand(choice, options, self.prior);
        let (pairing, mut payoffs) = (Pairing::new(particles, stream), Payoffs::new(simulator.aim));
        let (mut at_choice, mut keys) = (vec![None; particles.len()], Vec::new());
        let edges = &tree.edges[root.clone()];
        let mut visits = Vec::from_iter(edges.iter().map(|edge| Visits::new(edge.option)));
        for playout in 0..self.playouts {
            simulator.monitor.check()?;
            let edge = tree.select(root.clone(), seat);
            let Edge { option, total, .. } = tree.edges[edge];
            let (at, luck) = pairing.deal(visits[edge].count());
            secrets.0.clone_from(&at_choice[at].as_ref().unwrap_or(&*particles[at].follower).0);
            let playout_host = Playout {
                trail: Trail::new(&particles[at].trail),
                first: Some(option),
                tree: &mut tree,
                prior: self.prior,
                rollout: self.rollout,
                is_in_tree: true,
                public: Key::NOTHING,
                secrets: &mut secrets,
                at_choice: &mut at_choice[at],
                keys: &mut keys,
                chance: luck.stream(Purpose::Chance),
                choices: luck.stream(Purpose::Seat(0)),
            };
            playout_host.play(&particles[at], self.evaluation, &mut payoffs, simulator)?;
            visits[edge].payoffs.push(tree.edges[edge].total - total);
            if playout + 1 == self.playouts.min(PLAYOUTS_TO_JUDGE) && tree.finished == 0 {
                return Ok(None);
            }
        }
        Ok(Some(visits))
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
    secrets: &'a mut Secrets,
    /// The secrets at the end of the trail, which the particle's first playout works out.
    at_choice: &'a mut Option<Secrets>,
    keys: &'a mut Vec<Key>,
    chance: Stream,
    choices: Stream,
}

impl Playout<'_> {
    /// Plays the game, and credits the tree with its scores.
    fn play(
        mut self,
        particle: &Particle<Secrets>,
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
            let known =
                self.public.then(self.secrets.0[seat]).then(event.category()).then(question);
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
            if self.at_choice.is_none() {
                self.secrets.observe(event, outcome);
            }
            return Ok(outcome);
        }
        if let (None, Some(searcher)) = (&self.at_choice, event.chooser()) {
            // The searcher has seen the same in every particle.
            self.secrets.0[searcher] = Key::NOTHING;
            *self.at_choice = Some(self.secrets.clone());
        }
        let outcome = self.descend(event);
        let is_public = event.audience == Audience::EVERYONE;
        if is_public {
            self.public = self.public.then(event.category()).then(event.look(outcome));
        }
        let shows_a_twin = || {
            (0..self.secrets.0.len()).any(|seat| event.shows_twins_to(seat))
                && event.key(outcome) != event.look(outcome)
        };
        if !is_public || shows_a_twin() {
            self.secrets.note(event, outcome);
        }
        Ok(outcome)
    }
}
