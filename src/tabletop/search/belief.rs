//! A seat's weighted guesses at what is hidden, kept from one of its choices to the next.
//!
//! It takes the first of four ways that yields enough of them.
//!
//! 1. While there are few ways in which the game can have gone, it keeps them all, each weighed by
//!    Bayes's rule.
//! 2. It samples games from the beginning, and weighs them by the likelihood of what was seen.
//! 3. It carries on the last choice's guesses, as a particle filter does.
//! 4. It mends guesses until they fit, as it must for a hand of cards. That is only roughly fair.

use super::Imagination;
use super::guess::Guess;
use super::mend::Mender;
use super::proposal::{Odometer, Proposal};
use super::rerun::{Evidence, Observation, Plan};
use crate::random::Stream;
use crate::tabletop::{Engine, Halt};

/// Sampling is given up if fewer than two of this many games fit.
const TRIES_TO_JUDGE: usize = 24;
/// A longer game is too slow to sample from its beginning at every move.
const MAX_EVENTS_AFRESH: usize = 200;
const MAX_GUESSES: usize = 256;
/// All ways are kept while there are no more than this many for each sampled guess.
const WAYS_PER_GUESS: usize = 6;
/// A snapshot costs about as much as playing through this many events.
const SNAPSHOT_COST: usize = 32;

pub struct Belief<E: Engine> {
    evidence: Evidence,
    beginning: Guess<E>,
    guesses: Vec<Guess<E>>,
    playouts: usize,
    /// Whether the guesses are all the ways in which the game can have gone.
    is_complete: bool,
    /// Evidence only grows, so once sampling from the beginning has failed it is not tried again.
    can_start_afresh: bool,
    mender: Mender,
}

impl<E: Engine> Belief<E> {
    pub fn new(seat: usize, players: usize, playouts: usize) -> Self {
        let (observations, revealed, wholes) = Default::default();
        Self {
            evidence: Evidence { seat, observations, revealed, wholes },
            beginning: Guess::beginning(players),
            guesses: Vec::new(),
            playouts,
            is_complete: true,
            can_start_afresh: true,
            mender: Mender::default(),
        }
    }

    pub fn observe(&mut self, observation: Observation) {
        self.evidence.revealed.extend(observation.outcome);
        self.evidence.observations.push(observation);
    }

    /// Guesses that lead to the choice that the seat is `asked`. There are none if none was found.
    pub fn update(
        &mut self,
        asked: Observation,
        imagination: &mut Imagination<'_, E>,
        stream: &mut Stream,
    ) -> Result<&[Guess<E>], Halt> {
        self.evidence.observations.push(asked);
        let mut found = self.find(imagination, stream)?;
        self.evidence.observations.pop();
        if found.is_empty() {
            return Ok(&[]);
        }
        let uses = self.playouts.div_ceil(found.len());
        for guess in found.iter_mut().filter(|guess| guess.lag() * uses > SNAPSHOT_COST) {
            if imagination.engine.is_full() {
                break;
            }
            guess.catch_up(imagination.engine)?;
        }
        self.guesses = found;
        Ok(&self.guesses)
    }

    fn find(
        &mut self,
        imagination: &mut Imagination<'_, E>,
        stream: &mut Stream,
    ) -> Result<Vec<Guess<E>>, Halt> {
        let (evidence, beginning) = (&mut self.evidence, std::slice::from_ref(&self.beginning));
        let last = if self.guesses.is_empty() { beginning } else { &self.guesses };
        let few = (self.playouts / 20).clamp(10, 50);
        let many = self.playouts.clamp(2 * TRIES_TO_JUDGE, MAX_GUESSES);
        if self.is_complete {
            match enumerate(evidence, last, WAYS_PER_GUESS * many, imagination, stream)? {
                Some(guesses) if !guesses.is_empty() => return Ok(guesses),
                _ => self.is_complete = false,
            }
        }
        // Where nothing was hidden, the last guess is as good as the beginning, and nearer.
        let is_exact = last.iter().all(|guess| guess.hidden.is_empty());
        let is_short = last[0].hidden.len() + evidence.observations.len() < MAX_EVENTS_AFRESH;
        let afresh = (self.can_start_afresh && is_short && !is_exact).then_some(beginning);
        let mut fitting = Vec::new();
        for parents in afresh.into_iter().chain([last]) {
            let (guesses, worth) = sample(evidence, parents, many, imagination, stream)?;
            if worth >= few as f64 / 2.0 {
                return Ok(guesses);
            }
            self.can_start_afresh = false;
            if guesses.len() >= few {
                fitting = guesses;
            }
        }
        // Guesses that fit have been weighed by the new evidence, which mending would ignore.
        let last = if fitting.is_empty() { last } else { &fitting };
        let parents =
            Weights::of(last).systematic(few, stream).map(|at| &last[at]).collect::<Vec<_>>();
        self.mender.mend_all(evidence, &self.beginning, &parents, imagination, stream)
    }
}

/// Every way in which the parents can be carried on, unless that takes more than `reruns`.
fn enumerate<E: Engine>(
    evidence: &mut Evidence,
    parents: &[Guess<E>],
    reruns: usize,
    imagination: &mut Imagination<'_, E>,
    stream: &mut Stream,
) -> Result<Option<Vec<Guess<E>>>, Halt> {
    let (mut guesses, mut done) = (Vec::new(), 0);
    for parent in parents {
        let mut odometer = Odometer::new();
        loop {
            let plan = Plan::after(parent, Proposal::Exhaustive(&mut odometer));
            guesses.extend(evidence.rerun(parent, plan, imagination, stream)?);
            done += 1;
            if done.max(odometer.estimate().saturating_mul(parents.len())) > reruns {
                return Ok(None);
            }
            if !odometer.advance() {
                break;
            }
        }
    }
    Ok(Some(guesses))
}

/// Carries on up to `tries` of the parents. Also gives the number of independent guesses that those
/// which fit are worth.
fn sample<E: Engine>(
    evidence: &mut Evidence,
    parents: &[Guess<E>],
    tries: usize,
    imagination: &mut Imagination<'_, E>,
    stream: &mut Stream,
) -> Result<(Vec<Guess<E>>, f64), Halt> {
    let (mut guesses, mut parent_of) = (Vec::new(), Vec::new());
    let mut visit = Vec::from_iter(0..parents.len());
    stream.shuffle(&mut visit);
    let children = (tries / parents.len()).max(1);
    let (mut tried, mut is_forced) = (0, vec![false; parents.len()]);
    // Child by child, so that the first few tries are of many parents.
    for (child, &at) in itertools::iproduct!(0..children, &visit) {
        if is_forced[at] {
            continue;
        }
        if tried == TRIES_TO_JUDGE && guesses.len() < 2 && !is_forced.contains(&true) {
            return Ok((guesses, 0.0));
        }
        tried += 1;
        let parent = &parents[at];
        let plan = Plan::after(parent, Proposal::defensive(stream));
        let found = evidence.rerun(parent, plan, imagination, stream)?;
        let supposed = |guess: &Guess<E>| guess.hidden.len() + guess.twins.len();
        let so_far = found.as_ref().map_or_else(|wrong| wrong.hidden.len() + wrong.twins, supposed);
        // With nothing new to suppose, every child would be the same.
        is_forced[at] = child == 0 && so_far == supposed(parent);
        if let Ok(mut guess) = found {
            if !is_forced[at] {
                guess.log_weight -= libm::log(children as f64);
            }
            guesses.push(guess);
            parent_of.push(at);
        }
    }
    if guesses.first().is_none_or(|guess| guess.hidden.is_empty()) {
        let worth = if guesses.is_empty() { 0.0 } else { f64::INFINITY };
        return Ok((guesses, worth));
    }
    // Children of one parent share its old guesses, unless it had none.
    let mut families = vec![0.0; parents.len()];
    for (weight, at) in Weights::of(&guesses).0.into_iter().zip(parent_of) {
        if parents[at].hidden.is_empty() { families.push(weight) } else { families[at] += weight }
    }
    Ok((guesses, 1.0 / families.iter().map(|weight| weight * weight).sum::<f64>()))
}

/// The probabilities of some guesses.
pub struct Weights(Vec<f64>);

impl Weights {
    pub fn of<E: Engine>(guesses: &[Guess<E>]) -> Self {
        let most = guesses.iter().map(|guess| guess.log_weight).fold(f64::MIN, f64::max);
        let weights =
            Vec::from_iter(guesses.iter().map(|guess| libm::exp(guess.log_weight - most)));
        let total: f64 = weights.iter().sum();
        Self(weights.into_iter().map(|weight| weight / total).collect())
    }

    /// The guess that lies this far, from 0 to 1, through all the probability.
    pub fn at(&self, mut point: f64) -> usize {
        let is_past = |weight: &f64| {
            point -= weight;
            point < 0.0
        };
        self.0.iter().position(is_past).unwrap_or(self.0.len() - 1)
    }

    /// `count` guesses, each as often as its weight deserves to within one.
    fn systematic(self, count: usize, stream: &mut Stream) -> impl Iterator<Item = usize> + use<> {
        let offset = stream.unit();
        (0..count).map(move |step| self.at((step as f64 + offset) / count as f64))
    }
}
