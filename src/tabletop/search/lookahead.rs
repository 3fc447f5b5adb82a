//! Improves on one choice of a trained network, by short imagined games.
//!
//! The network's favourite options race by sequential halving, as in Gumbel MuZero (Danihelka et al.,
//! 2022). An option's merit is its logit plus its lead in those games, and a lead counts for less the
//! noisier it is. So where the search learns nothing, the network's own choice stands.

use std::cell::RefCell;

use itertools::Itertools;

use super::glimpse::Glimpse;
use super::guide::Uniform;
use super::minds::{Imagination, Minds, catch_up};
use super::pairing::Pairing;
use super::tree::Tree;
use crate::random::Stream;
use crate::tabletop::belief::Particle;
use crate::tabletop::engine::{Halt, Simulator};
use crate::tabletop::event::Event;
use crate::tabletop::key::Key;
use crate::tabletop::learning::{Costs, Model};

const MIN_ENTRANTS: usize = 3;
const MAX_ENTRANTS: usize = 16;
/// The playouts that each entrant needs for the first round to mean anything.
const PLAYOUTS_TO_ENTER: u64 = 24;
/// A lead is worth 1 of a logit if it has this size, and so many standard errors besides.
const LEAD_A_LOGIT: f64 = 0.01;
const ERRORS_A_LOGIT: f64 = 0.7;
/// After each so many deals, an entrant leaves unless its lead is within a standard error of this.
const DEALS_BETWEEN_LOOKS: usize = 8;
const WORTHWHILE: f64 = 0.02;
/// The standard error of a lead that rests on a single deal.
const UNKNOWN_ERROR: f64 = 1e9;

/// What a search may spend.
#[derive(Clone, Copy)]
pub enum Effort {
    Playouts(u32),
    Steps(u64),
}

/// An option in the race.
pub struct Entrant {
    pub option: Key,
    /// The network's liking for it.
    pub logit: f64,
    /// By playout, the searcher's standardised payoff.
    payoffs: Vec<f64>,
}

impl Entrant {
    pub fn new(option: Key, logit: f64) -> Self {
        Self { option, logit, payoffs: Vec::new() }
    }
}

pub struct Lookahead<'a, 'm> {
    pub imagination: &'a RefCell<Imagination<'m>>,
    pub seat: usize,
    /// Whether the particles are all the ways in which the game can have gone, and not a sample.
    pub is_complete: bool,
    pub effort: Effort,
}

impl<'m> Lookahead<'_, 'm> {
    /// Puts the best of the `entrants` first, and says whether some other is clearly worse. They come in the
    /// order of their logits.
    pub fn run(
        &self,
        choice: &Event<'_>,
        entrants: &mut Vec<Entrant>,
        mut particles: Vec<Particle<Minds<'m>>>,
        simulator: &mut Simulator<'_>,
        stream: &mut Stream,
    ) -> Result<bool, Halt> {
        let start = self.clock(simulator, 0);
        let minds = catch_up(&mut particles, simulator)?;
        let pairing = Pairing::new(&particles, stream);
        // The race takes the place of the tree's root.
        let mut tree = Tree::new(minds[0].len());
        tree.expand(choice, &[entrants[0].option], &mut Uniform);
        let Model { costs, schema, .. } = self.imagination.borrow().thinker.model;
        let (budget, playouts) = match self.effort {
            Effort::Playouts(playouts) => (playouts.into(), playouts.into()),
            Effort::Steps(steps) => {
                (steps, steps / (4 * schema.players as u64 * costs.choice + costs.snapshot))
            }
        };
        entrants
            .truncate(((playouts / PLAYOUTS_TO_ENTER) as usize).clamp(MIN_ENTRANTS, MAX_ENTRANTS));
        let (mut dealt, mut played, mut matters) = (Vec::new(), 0, false);
        while entrants.len() > 1 {
            let now = self.clock(simulator, played);
            let rounds = entrants.len().next_power_of_two().ilog2();
            let deadline = now + (start + budget).saturating_sub(now) / u64::from(rounds);
            loop {
                simulator.monitor.check()?;
                let (at, luck) = pairing.deal(dealt.len());
                dealt.push(at);
                for entrant in entrants.iter_mut() {
                    let imagination = &mut *self.imagination.borrow_mut();
                    let glimpse = Glimpse::new(imagination, &mut tree, self.seat, &minds[at], luck);
                    entrant.payoffs.push(glimpse.play(
                        entrant.option,
                        &particles[at],
                        simulator,
                    )?);
                    played += 1;
                }
                // Where nothing is hidden the tree grows deep, and its first playouts settle nothing.
                if !schema.is_open && dealt.len().is_multiple_of(DEALS_BETWEEN_LOOKS) {
                    matters |= self.drop_hopeless(entrants, &dealt);
                }
                if entrants.len() == 1 || self.clock(simulator, played) >= deadline {
                    break;
                }
            }
            matters |= self.halve(entrants, &dealt);
        }
        Ok(matters)
    }

    /// The effort spent so far, in the units of the search's own, after so many playouts.
    fn clock(&self, simulator: &Simulator<'_>, played: u64) -> u64 {
        let thinker = &self.imagination.borrow().thinker;
        let Costs { event, snapshot, .. } = thinker.model.costs;
        match self.effort {
            Effort::Playouts(_) => played,
            Effort::Steps(_) => {
                thinker.steps() + simulator.engine.work() * event + played * snapshot
            }
        }
    }

    /// Each entrant's lead over the first, which is the favourite. `dealt` has each playout's particle.
    fn leads(&self, entrants: &[Entrant], dealt: &[usize]) -> Vec<Lead> {
        let clusters = (!self.is_complete).then_some(dealt);
        entrants.iter().map(|entrant| Lead::of(entrant, &entrants[0], clusters)).collect()
    }

    /// Drops those that are unlikely to gain on the favourite. Returns whether one was clearly worse.
    fn drop_hopeless(&self, entrants: &mut Vec<Entrant>, dealt: &[usize]) -> bool {
        let leads = self.leads(entrants, dealt);
        let mut has_hope =
            (0..).zip(&leads).map(|(at, lead)| at == 0 || lead.mean + lead.error > WORTHWHILE);
        entrants.retain(|_| has_hope.next() == Some(true));
        leads.iter().any(|lead| lead.is_clear())
    }

    /// Keeps the better half. Returns whether one clearly differed from the favourite.
    fn halve(&self, entrants: &mut Vec<Entrant>, dealt: &[usize]) -> bool {
        let leads = self.leads(entrants, dealt);
        // An option that goes on must still beat the favourite, so it is ranked hopefully.
        let is_final = entrants.len() <= 2;
        let merit = |at: usize, entrant: &Entrant| {
            let Lead { mean, error } = leads[at];
            let hope = if is_final || at == 0 { 0.0 } else { error };
            entrant.logit + (mean + hope) / (LEAD_A_LOGIT + ERRORS_A_LOGIT * error)
        };
        let mut ranked = Vec::from_iter(
            entrants.drain(..).enumerate().map(|(at, entrant)| (merit(at, &entrant), entrant)),
        );
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        entrants
            .extend(ranked.into_iter().take(leads.len().div_ceil(2)).map(|(_, entrant)| entrant));
        entrants.sort_by(|a, b| b.logit.total_cmp(&a.logit));
        leads.iter().any(|lead| lead.is_clear())
    }
}

/// How far one entrant's payoffs are above another's, on the same deals.
#[derive(Clone, Copy)]
struct Lead {
    mean: f64,
    /// The standard error.
    error: f64,
}

impl Lead {
    /// Where the particles are a sample, `clusters` has each playout's particle, and the playouts of one
    /// particle count as one.
    fn of(one: &Entrant, other: &Entrant, clusters: Option<&[usize]>) -> Self {
        let leads = || one.payoffs.iter().zip(&other.payoffs).map(|(ours, theirs)| ours - theirs);
        let count = one.payoffs.len();
        let mean = leads().sum::<f64>() / count as f64;
        let error = |squares: f64, units: usize| match units {
            0 | 1 => UNKNOWN_ERROR,
            units => (squares * units as f64 / (units - 1) as f64).sqrt() / count as f64,
        };
        let plain = error(leads().map(|lead| (lead - mean) * (lead - mean)).sum(), count);
        let Some(dealt) = clusters else { return Self { mean, error: plain } };
        let mut residuals = vec![0.0; dealt.iter().max().map_or(0, |last| last + 1)];
        dealt.iter().zip(leads()).for_each(|(&at, lead)| residuals[at] += lead - mean);
        let units = dealt.iter().unique().count();
        let clustered = error(residuals.iter().map(|residual| residual * residual).sum(), units);
        // A few particles can agree by accident.
        Self { mean, error: plain.max(clustered).max(mean.abs() / units as f64) }
    }

    fn is_clear(self) -> bool {
        self.mean.abs() > 0.1 + 2.5 * self.error
    }
}
