//! The player `master`: a trained network, whose choices a search checks.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::learned::LearnedAgent;
use super::player::{Agent, Choice, Decision, Needs, Player, Relevance};
use crate::random::Stream;
use crate::tabletop::belief::{Belief, Quota};
use crate::tabletop::engine::{Halt, Simulator};
use crate::tabletop::event::Event;
use crate::tabletop::key::Key;
use crate::tabletop::learning::{Model, Thinker, softmax};
use crate::tabletop::search::{Effort, Entrant, Imagination, Lookahead, Minds};

/// The steps of search in a game, unless `playouts` is given. A team shares them.
const STEPS_A_GAME: f64 = 3e7;
/// Where there is no luck and no secret, a deeper search always pays.
const STEPS_A_REPETITIVE_GAME: f64 = 6e7;
const STEPS_A_CHOICE: (f64, f64) = (1e5, 2e6);
/// The search has a particle for each time that its effort would pay for this many choices.
const CHOICES_A_PARTICLE: u64 = 25;
/// The logit that the network's own pick starts with. It is greater where the search must guess.
const HEAD_START: f64 = 2.0;
const HEAD_START_IN_THE_OPEN: f64 = 0.3;
/// The most by which the network's dislike of an option counts against it, so that the search can
/// overrule a network that is sure and wrong.
const MAX_DISLIKE: f64 = 6.0;
/// Each search replays the turn so far. After this many in one turn, the network plays alone.
const MAX_SEARCHES_IN_A_TURN: u32 = 100;

pub struct Master {
    pub model: Arc<Model>,
    /// For each choice. `None` shares a fixed effort among a game's choices.
    pub playouts: Option<u32>,
}

impl Master {
    fn effort(&self) -> (Effort, Quota) {
        let Model { choices, reward, schema, costs, is_repetitive, .. } = &*self.model;
        let total = if *is_repetitive { STEPS_A_REPETITIVE_GAME } else { STEPS_A_GAME };
        let seats = if reward.has_rivals { 1 } else { schema.players };
        let steps =
            (total / (choices * seats as f64).max(1.0)).clamp(STEPS_A_CHOICE.0, STEPS_A_CHOICE.1);
        let (effort, steps) = match self.playouts {
            Some(playouts) => (Effort::Playouts(playouts), u64::from(playouts) * 4 * costs.choice),
            None => (Effort::Steps(steps as u64), steps as u64),
        };
        // A step of guessing is an event, replayed for each mind, and its share of a snapshot.
        let guessing = steps / (3 * costs.event + costs.snapshot / 2);
        let few = (steps / (CHOICES_A_PARTICLE * costs.choice)).clamp(8, 64) as usize;
        (effort, Quota { particles: few..=2 * few, steps: guessing })
    }
}

impl Player for Master {
    fn agent(&self, seat: usize, players: usize) -> Box<dyn Agent + '_> {
        let (thinker, (pass, odds)) = (Thinker::new(&self.model), Default::default());
        let imagination = Rc::new(RefCell::new(Imagination { thinker, pass, odds }));
        let belief = Belief::new(seat, Minds::new(&imagination, seat, players));
        let network = LearnedAgent::new(&self.model, seat);
        Box::new(MasterAgent { player: self, seat, network, belief, imagination })
    }

    fn needs(&self) -> Needs {
        Needs { observations: true, simulator: true, ..Needs::default() }
    }
}

struct MasterAgent<'a> {
    player: &'a Master,
    seat: usize,
    network: LearnedAgent<'a>,
    belief: Belief<Minds<'a>>,
    imagination: Rc<RefCell<Imagination<'a>>>,
}

impl MasterAgent<'_> {
    /// The options in the network's order, but for the one that it takes, which leads. The search starts
    /// from that one, and so keeps the network's mix of options.
    fn entrants(&mut self, denied: &[Key], stream: &mut Stream) -> Vec<Entrant> {
        let head_start =
            if self.player.model.schema.is_open { HEAD_START_IN_THE_OPEN } else { HEAD_START };
        let network = &mut self.network;
        softmax(&mut network.pass.logits, &mut network.odds);
        let logits = network.pass.logits.clone();
        let top = logits.iter().copied().fold(f32::MIN, f32::max);
        let taken = network.pick(stream);
        let options = network.thinker.percept().options.iter().map(|option| option.0).zip(logits);
        let options = options.filter(|(option, _)| !denied.contains(option));
        let options = options.map(|(option, logit)| {
            (option, if option == taken { head_start } else { f64::from(logit - top) })
        });
        let entrant = |(option, logit): (Key, f64)| Entrant::new(option, logit.max(-MAX_DISLIKE));
        options.sorted_by(|a, b| b.1.total_cmp(&a.1)).map(entrant).collect()
    }

    /// Puts the best entrant first, and says whether the choice clearly matters.
    fn search(
        &mut self,
        choice: &Event<'_>,
        entrants: &mut Vec<Entrant>,
        simulator: &mut Simulator<'_>,
        stream: &mut Stream,
    ) -> Result<bool, Halt> {
        simulator.searches_in_turn += 1;
        if entrants.len() == 1 || simulator.searches_in_turn > MAX_SEARCHES_IN_A_TURN {
            return Ok(false);
        }
        let (effort, quota) = self.player.effort();
        let particles = self.belief.update(choice, &quota, simulator, stream)?;
        if particles.is_empty() {
            return Ok(false);
        }
        let (imagination, is_complete) = (&*self.imagination, self.belief.is_complete());
        Lookahead { imagination, seat: self.seat, is_complete, effort }
            .run(choice, entrants, particles, simulator, stream)
    }
}

impl Agent for MasterAgent<'_> {
    fn choose(&mut self, choice: Choice<'_, '_>) -> Result<Option<Decision>, Halt> {
        let Choice { event, denied, stream, simulator } = choice;
        let Some(simulator) = simulator.filter(|_| event.len() > 1) else {
            return self.network.choose(Choice { event, denied, stream, simulator: None });
        };
        self.network.think(event, denied);
        let mut entrants = self.entrants(denied, stream);
        let matters = self
            .search(event, &mut entrants, simulator, stream)
            .map_err(|halt| halt.imagined_by(self.seat))?;
        let relevance = if matters { Relevance::Matters } else { Relevance::Unknown };
        Ok(self.network.decide(event, entrants[0].option, relevance, stream))
    }

    fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        self.network.observe(event, outcome);
        self.belief.observe(event, outcome);
    }

    fn work(&self) -> u64 {
        self.network.work()
            + self.imagination.borrow().thinker.steps() / self.player.model.costs.event
    }
}
