//! One short imagined game: through the option on trial, down the tree, a few choices by the network, and
//! then the network's opinion of the position.

use super::guide::Prior;
use super::minds::Imagination;
use super::tree::Tree;
use crate::random::{Purpose, Stream, Trial};
use crate::tabletop::belief::Particle;
use crate::tabletop::engine::{Halt, Host, Simulator, Trail};
use crate::tabletop::event::Event;
use crate::tabletop::key::Key;
use crate::tabletop::learning::{Mind, sample, softmax};

/// A glimpse ends after this many choices outside the tree, of the searcher's or of anyone's.
const MAX_OWN_CHOICES: u32 = 3;
const MAX_CHOICES: u32 = 24;
/// A glimpse that meets no choice in this many turns gives no payoffs.
const MAX_TURNS: u32 = 1000;
/// Halting an engine in mid-turn is slow, so a turn that is no longer needed may run this many events more.
const EVENTS_TO_RUN_ON: u32 = 16;
/// The share of a prior that is spread over all options, so that the search can prove the network wrong.
const DOUBT: f64 = 0.15;

struct Odds<'a>(&'a [f32]);

impl Prior for Odds<'_> {
    fn weigh(&mut self, _: &Event<'_>, _: &[Key], weights: &mut [f64]) {
        let even = DOUBT / weights.len() as f64;
        for (weight, &odds) in weights.iter_mut().zip(self.0) {
            *weight = even + (1.0 - DOUBT) * f64::from(odds);
        }
    }
}

pub struct Glimpse<'a, 'm> {
    imagination: &'a mut Imagination<'m>,
    tree: &'a mut Tree,
    searcher: usize,
    minds: Vec<Mind>,
    trail: Trail<'a>,
    /// The option on trial, until it is taken.
    first: Option<Key>,
    /// By seat, a hash of all that it has observed. Empty once the tree is left.
    known: Vec<Key>,
    /// The choices outside the tree: everyone's, and the searcher's.
    choices: u32,
    own_choices: u32,
    /// By seat, once the glimpse has ended.
    payoffs: Vec<f64>,
    run_on: u32,
    chance: Stream,
    picks: Stream,
}

impl<'a, 'm> Glimpse<'a, 'm> {
    /// `minds` have observed the particle's game up to the searcher's choice.
    pub fn new(
        imagination: &'a mut Imagination<'m>,
        tree: &'a mut Tree,
        searcher: usize,
        minds: &[Mind],
        luck: Trial,
    ) -> Self {
        Self {
            imagination,
            tree,
            searcher,
            known: minds.iter().map(Mind::digest).collect(),
            minds: minds.to_vec(),
            trail: Trail::new(&[]),
            first: None,
            choices: 0,
            own_choices: 0,
            payoffs: Vec::new(),
            run_on: 0,
            chance: luck.stream(Purpose::Chance),
            picks: luck.stream(Purpose::Seat(0)),
        }
    }

    /// The searcher's standardised payoff after taking `option`.
    pub fn play<F>(
        mut self,
        option: Key,
        particle: &'a Particle<F>,
        Simulator { engine, max_turns, .. }: &mut Simulator<'_>,
    ) -> Result<f64, Halt> {
        (self.trail, self.first) = (Trail::new(&particle.trail), Some(option));
        let mut play = || {
            let first = particle.resume(&mut **engine, &mut self)?;
            for _ in first..first.saturating_add(MAX_TURNS).min(*max_turns) {
                let scores = engine.turn(&mut self)?;
                if scores.is_some() || !self.payoffs.is_empty() {
                    return Ok(scores.map(<[f64]>::to_vec));
                }
            }
            Ok(None)
        };
        let scores = match play() {
            Err(Halt::Enough) => None,
            scores => scores?,
        };
        if self.payoffs.is_empty() {
            let reward = &self.imagination.thinker.model.reward;
            let payoff = |seat| f64::from(reward.standardised(scores.as_deref(), seat));
            self.payoffs.extend((0..self.minds.len()).map(payoff));
        }
        self.tree.backpropagate(Some(&self.payoffs));
        Ok(self.payoffs[self.searcher])
    }

    fn choose(&mut self, choice: &Event<'_>, seat: usize) -> Option<usize> {
        if let Some(option) = self.first.take() {
            return choice.pick(option, &choice.keys(), &mut self.picks);
        }
        let Some(known) = self.known.get(seat) else { return self.by_network(choice, seat, None) };
        let keys = choice.keys();
        let known = known.then(choice.category()).then(Key::of_set(keys.iter().copied()));
        let Some(node) = self.tree.nodes.get(&known).cloned() else {
            self.known.clear();
            return self.by_network(choice, seat, Some(known));
        };
        let edge = self.tree.select(node, seat);
        choice.pick(self.tree.edges[edge].option, &keys, &mut self.picks)
    }

    /// `new_node` is the key of a node to add to the tree. `None` ends the glimpse.
    fn by_network(
        &mut self,
        choice: &Event<'_>,
        seat: usize,
        new_node: Option<Key>,
    ) -> Option<usize> {
        let Imagination { thinker, pass, odds } = &mut *self.imagination;
        thinker.think(&mut self.minds[seat], choice, pass);
        softmax(&mut pass.logits, odds);
        let node = new_node.map(|known| {
            let options = Vec::from_iter(thinker.percept().options.iter().map(|option| option.0));
            let node = self.tree.expand(choice, &options, &mut Odds(odds));
            self.tree.nodes.insert(known, node.clone());
            node
        });
        self.choices += 1;
        self.own_choices += u32::from(seat == self.searcher);
        if self.own_choices >= MAX_OWN_CHOICES || self.choices >= MAX_CHOICES {
            thinker.judge(&self.minds[seat], choice, pass);
            let players = self.minds.len();
            let value = |other: usize| f64::from(pass.values[(other + players - seat) % players]);
            self.payoffs.extend((0..players).map(value));
            return None;
        }
        let option = if let Some(node) = node {
            let edge = self.tree.select(node, seat);
            self.tree.edges[edge].option
        } else {
            thinker.model.sharpen(&mut pass.logits, odds);
            thinker.percept().options[sample(odds, &mut self.picks)].0
        };
        choice.pick(option, &thinker.percept().keys, &mut self.picks)
    }
}

impl Host for Glimpse<'_, '_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        if let Some(outcome) = self.trail.next(event) {
            return Ok(outcome);
        }
        let outcome = match event.chooser() {
            _ if !self.payoffs.is_empty() => None,
            Some(seat) if event.len() > 1 => self.choose(event, seat),
            _ => Some(event.at_random(&mut self.chance)),
        };
        let Some(outcome) = outcome else {
            self.run_on += 1;
            let is_far = self.run_on > EVENTS_TO_RUN_ON;
            return if is_far { Err(Halt::Enough) } else { Ok(event.at_random(&mut self.chance)) };
        };
        for (seat, known) in
            self.known.iter_mut().enumerate().filter(|&(seat, _)| event.audience.has(seat))
        {
            *known = known.then(event.category().with(event.seen_by(seat, outcome)));
        }
        self.imagination.thinker.observe(&mut self.minds, event, outcome);
        Ok(outcome)
    }
}
