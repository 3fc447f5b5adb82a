//! Training by self-play, which gives the same weights on any number of threads.

use std::sync::Arc;

use itertools::{Itertools, izip};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::gradient::Reversed;
use super::model::Model;
use super::network::{Inlet, LAYERS, Network, Vector, WIDTH, random};
use super::perception::Feature;
use super::practice::{Harvest, Regimen};
use super::reward::Reward;
use super::statistics::Moments;
use super::survey::Survey;
use crate::cpu::with_floats;
use crate::game::{Monitor, Stop};
use crate::learn::{Muon, RowOptimiser};
use crate::random::{Purpose, Trial};
use crate::tabletop::game::Tabletop;

/// The effort of a `practice` of 1.
const USUAL_STEPS: f64 = 5.5e9;
/// What a batch costs besides its games.
const BATCH_STEPS: u64 = 30_000;
/// The share of the effort that goes into imitating a teacher.
const IMITATION: f64 = 0.125;
/// A feature gets a row when it has been met this often.
const MEETINGS: usize = 3;
const MAX_ROWS: usize = 1 << 17;
const MAX_STRANGERS: usize = 1 << 20;
const FIRST_WEIGHTS: Purpose = Purpose::Aside(201);

/// All that decides a trained player.
#[derive(Clone)]
pub struct TrainingPlan {
    /// Its rulebook has no strategies but the teacher, so that every cell trains alike.
    pub game: Tabletop,
    /// The effort, where 1 is the usual.
    pub practice: f64,
    /// The number of the rulebook's strategy to start from.
    pub teacher: Option<usize>,
}

/// A network in training. It can be stored between two calls of [`Self::practise`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Learner {
    /// The games of self-play so far.
    pub games: u64,
    progress: f64,
    average: Vec<Vector>,
    averaged: f32,
    pub batches: u64,
    pub choices: u64,
    model: Model,
    optimiser: RowOptimiser,
    /// Of the matrices' gradients.
    momenta: Vec<Vector>,
    whiteners: [crate::learn::Whitener<WIDTH>; 3],
    advantages: Moments,
    /// Of the games that ended.
    turns: Moments,
    /// Of 1 for a game that ended, and 0 for one that did not.
    endings: Moments,
    choices_a_seat: Moments,
}

impl Learner {
    pub fn new(plan: &TrainingPlan, monitor: Monitor<'_>) -> Result<Self, Stop> {
        let Survey { schema, endings, costs } = Survey::of(&plan.game, monitor)?;
        let stream = &mut Trial { seed: tune!("SEED", 0.0) as u64, number: 0 }.stream(FIRST_WEIGHTS);
        let model = Model {
            network: Network::new(schema.players, stream),
            schema,
            reward: Reward::new(plan.game.aim()),
            choices: 1.0,
            costs,
        };
        let (optimiser, advantages, turns, finished, choices_a_seat) = Default::default();
        let mut learner = Self {
            games: 0,
            progress: 0.0,
            average: Vec::new(),
            averaged: 0.0,
            batches: 0,
            choices: 0,
            model,
            optimiser,
            momenta: vec![Vector::ZERO; LAYERS * WIDTH],
            whiteners: Default::default(),
            advantages,
            turns,
            endings: finished,
            choices_a_seat,
        };
        learner.note_endings(endings.iter(), 0.0);
        Ok(learner)
    }

    /// Trains, on every thread of rayon's pool, until this `share` of the plan's effort is spent.
    pub fn practise(
        &mut self,
        plan: &TrainingPlan,
        share: f64,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        let mut harvests = Vec::from_iter((0..tune!("LANES", 8.0) as usize).map(|_| Harvest::default()));
        let mut meetings = FxHashMap::default();
        loop {
            let progress = self.progress;
            if progress >= share {
                return Ok(());
            }
            monitor.report(progress)?;
            let regimen = self.regimen(plan, progress);
            let first = self.batches * harvests.len() as u64;
            let gather = |(lane, harvest): (usize, &mut Harvest)| {
                harvest.gather(&regimen, Trial { seed: tune!("SEED", 0.0) as u64, number: first + lane as u64 }, tune!("QUOTA", 48.0) as usize)
            };
            // Collected first, so that of several faults the same one is reported on any threads.
            let gathered: Vec<_> = harvests.par_iter_mut().with_max_len(1).enumerate().map(gather).collect();
            gathered.into_iter().try_collect::<_, (), _>()?;
            self.update(&harvests, progress);
            self.admit(&harvests, &mut meetings);
            self.take_stock(&harvests, progress);
            let steps = BATCH_STEPS + harvests.iter().map(|harvest| harvest.steps).sum::<u64>();
            let size = (self.rows() as f64 / 400.0).clamp(0.1, 1.0);
            self.progress += steps as f64 / (plan.practice * size * USUAL_STEPS);
            if progress as f32 > tune!("AVG", 2.0) && self.batches % 8 == 0 {
                let network = &self.model.network;
                self.averaged += 1.0;
                let all = network.matrices().iter().flatten().chain(&network.rows);
                for (at, row) in all.enumerate() {
                    if at == self.average.len() { self.average.push(*row) }
                    for (mean, x) in self.average[at].0.iter_mut().zip(row.0) { *mean += (x - *mean) / self.averaged }
                }
            }
        }
    }

    /// The player as it is now.
    pub fn model(&self) -> Arc<Model> {
        let mut model = self.model.clone();
        let mut average = self.average.iter();
        model.network.matrices_mut().iter_mut().flatten().zip(&mut average).for_each(|(row, mean)| *row = *mean);
        model.network.rows.iter_mut().zip(&mut average).for_each(|(row, mean)| *row = *mean);
        Arc::new(model)
    }

    pub fn rows(&self) -> usize { self.model.network.rows.len() }

    fn regimen<'a>(&'a self, plan: &'a TrainingPlan, progress: f64) -> Regimen<'a> {
        let longest = 2.0 * self.turns.mean + 6.0 * self.turns.deviation() + 50.0;
        let is_stuck = self.turns.is_empty() || (self.endings.mean < 0.5 && !self.endings.is_empty());
        let curiosity = tune!("ENTROPY", 0.12) * if plan.teacher.is_some() { 0.3 } else { 1.0 };
        let left = 1.0 - progress as f32;
        Regimen {
            game: &plan.game,
            model: &self.model,
            reversed: Reversed::new(&self.model.network),
            whiteners: &self.whiteners,
            teacher: plan.teacher.filter(|_| progress < IMITATION),
            max_turns: (!is_stuck).then_some(longest as u32),
            whim: if is_stuck { 5.0 } else { tune!("WHIM", 0.0) * left },
            entropy: curiosity * libm::powf(left, tune!("EPOWER", 1.0)) + tune!("EFLOOR", 0.0),
            spread: if self.advantages.is_empty() { 1.0 } else { self.advantages.deviation().max(0.02) as f32 },
        }
    }

    fn update(&mut self, harvests: &[Harvest], progress: f64) {
        let choices: usize = harvests.iter().map(|harvest| harvest.advantages.len()).sum();
        let warmth = ((self.batches + 1) as f32 / 20.0).min(1.0);
        let pace = tune!("PACE", 1.0) * warmth * (1.0 + tune!("LFLOOR", 0.02) - progress as f32);
        let network = &mut self.model.network;
        let gradients = harvests.iter().flat_map(|harvest| harvest.gradient.sorts.iter().chain([&harvest.gradient.rows])).collect_vec();
        let sort = self.batches as usize % 8;
        if let Some(whitener) = self.whiteners.get_mut(sort) {
            whitener.refresh(harvests.iter().map(|harvest| &harvest.gradient.sorts[sort].slopes[..]), tune!("DAMP", 0.1));
        }
        let inlets = &network.inlets;
        let rate = |row: usize| pace * match inlets[row] {
            Inlet::Position => tune!("RPOS", 0.015),
            Inlet::Past => tune!("RPAST", 0.015),
            Inlet::Option => tune!("ROPT", 0.007),
            Inlet::Secret => tune!("RSEC", 0.004),
            Inlet::None => tune!("RBIAS", 0.004),
        };
        self.optimiser.step(&mut network.rows, &gradients, rate, tune!("FLOOR", 2e-4) * choices.max(1) as f32);
        let muon = Muon { rate: pace * tune!("RMUON", 0.008), momentum: tune!("MOM", 0.9), decay: tune!("DECAY", 0.02) };
        let layers = network.matrices_mut().par_iter_mut().zip(self.momenta.as_chunks_mut().0);
        layers.enumerate().for_each(|(layer, (weights, means))| {
            with_floats(
                #[inline(always)]
                |floats| {
                    let mut total = [Vector::ZERO; WIDTH];
                    for harvest in harvests {
                        for (total, row) in izip!(&mut total, &harvest.gradient.matrices[layer]) {
                            total.add(floats, row);
                        }
                    }
                    muon.step(floats, weights, means, &total);
                },
            );
        });
    }

    /// Gives rows to the features that keep coming up.
    fn admit(&mut self, harvests: &[Harvest], meetings: &mut FxHashMap<Feature, u8>) {
        let network = &mut self.model.network;
        let stream = &mut Trial { seed: tune!("SEED", 0.0) as u64, number: 1 + self.batches }.stream(FIRST_WEIGHTS);
        // Random rows make the first features tell positions apart. A late one would only be noise.
        let spread = tune!("INIT", 0.2) * (3.0 / (1 + self.batches) as f32).min(1.0);
        for &(sign, inlet) in harvests.iter().flat_map(|harvest| &harvest.strangers) {
            if network.rows.len() == MAX_ROWS {
                break;
            }
            let met = meetings.entry(sign.feature).or_default();
            *met = met.saturating_add(1);
            if usize::from(*met) >= MEETINGS + network.rows.len() / 2048 && !network.vocabulary.has(sign.feature) {
                let row = match inlet {
                    Inlet::Position => random(spread, stream),
                    Inlet::Option => random(tune!("OINIT", 0.0) * spread, stream),
                    Inlet::Secret => random(tune!("SINIT", 0.0) * spread, stream),
                    _ => Vector::ZERO,
                };
                network.add(Some(sign), inlet, row);
            }
        }
        if meetings.len() > MAX_STRANGERS {
            meetings.clear();
        }
        for &amount in harvests.iter().flat_map(|harvest| &harvest.amounts) {
            network.vocabulary.note_amount(amount);
        }
    }

    fn take_stock(&mut self, harvests: &[Harvest], progress: f64) {
        let endings = harvests.iter().flat_map(|harvest| &harvest.endings);
        let advantages = harvests.iter().flat_map(|harvest| harvest.advantages.iter().copied());
        let games: u64 = harvests.iter().map(|harvest| harvest.games).sum();
        let choices = advantages.clone().count();
        self.endings.note([endings.clone().count() as f64 / games as f64].into_iter());
        self.choices_a_seat.note([choices as f64 / (games as f64 * self.model.schema.players as f64)].into_iter());
        self.model.choices = self.choices_a_seat.mean;
        self.advantages.note(advantages);
        self.note_endings(endings, progress);
        self.model.costs.choice = 1 + harvests.iter().map(|harvest| harvest.steps).sum::<u64>() / (2 * choices.max(1) as u64);
        self.games += games;
        self.choices += choices as u64;
        self.batches += 1;
    }

    fn note_endings<'a>(&mut self, endings: impl Iterator<Item = &'a (Vec<f64>, u32)> + Clone, progress: f64) {
        self.model.reward.leniency = (1.0 - progress / f64::from(tune!("LENIENT", 0.9))).max(0.0);
        self.model.reward.note(endings.clone().map(|(scores, _)| &scores[..]));
        self.turns.note(endings.map(|&(_, turns)| turns.into()));
    }
}
