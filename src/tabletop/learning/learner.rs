//! Training by self-play, which gives the same weights on any number of threads.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::average::Average;
use super::gradient::Reversed;
use super::model::Model;
use super::network::{Inlet, Network, Vector, random};
use super::optimiser::Optimiser;
use super::perception::Feature;
use super::practice::{Ending, Harvest, Regimen};
use super::reward::Reward;
use super::running_score::ScoreFinder;
use super::statistics::Moments;
use super::survey::Survey;
use crate::game::{Monitor, Stop};
use crate::random::{Purpose, Trial};
use crate::tabletop::game::Tabletop;
use crate::tabletop::options::OptionSet;

/// The effort of a `practice` of 1.
pub const USUAL_STEPS: f64 = 6e9;
/// What a batch costs besides its games.
const BATCH_STEPS: u64 = 30_000;
/// A batch is played in this many lanes, however many threads there are.
const LANES: u64 = 8;
const CHOICES_A_LANE: usize = 48;
/// The share of the effort that goes into imitating a teacher.
const IMITATION: f64 = 0.125;
/// The weight of the bonus for entropy at the start, and the share of it that a teacher's pupil gets.
const CURIOSITY: f32 = 0.12;
const PUPILS_CURIOSITY: f32 = 0.3;
/// The weight that stays to the end in the smallest games of bluff. Self-play would otherwise settle on
/// one way to play such a game, which a rival could learn. In a large game it only weakens the player.
const LASTING_CURIOSITY: f32 = 0.1;
/// The size of the players' whims while most games fail to end.
const WHIM: f32 = 5.0;
/// The share of rivals that play by whims of their own, in a game of real size. Among its own copies
/// alone, a player learns only to answer its own habits.
const ECCENTRICS: f64 = 0.25;
/// The share of the effort after which only the win counts, and no longer its margin.
const LENIENT_UNTIL: f64 = 0.9;
/// From this share of the effort on, the weights are sampled for their average once in so many batches.
const AVERAGED_FROM: f64 = 0.7;
const AVERAGING_PERIOD: u64 = 8;
/// A player that starts from another takes up the schedule of training at this share of it.
const RESUMED_AT: f64 = 0.6;
/// Its batches are counted from here, so that it meets new deals.
const RESUMED_BATCHES: u64 = 1 << 40;
/// The share of the effort after which the drills stop, and the player follows its own judgement.
const DRILLED_UNTIL: f64 = 0.7;
/// A feature gets a row when it has been met this often, and once more for every so many rows.
const MEETINGS: usize = 3;
const ROWS_A_MEETING: usize = 2048;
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
    pub seed: u64,
    /// A player of these or similar rules to start from.
    pub origin: Option<Arc<Model>>,
    /// The options that the player is made to try.
    pub drills: Vec<OptionSet>,
}

impl TrainingPlan {
    pub fn new(game: Tabletop, practice: f64) -> Self {
        Self { game, practice, teacher: None, seed: 0, origin: None, drills: Vec::new() }
    }

    /// How far the schedule of rates and bonuses has got, when this share of the effort is spent.
    fn stage(&self, progress: f64) -> f64 {
        if self.origin.is_some() { RESUMED_AT + (1.0 - RESUMED_AT) * progress } else { progress }
    }
}

/// A network in training. It can be stored between two calls of [`Self::practise`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Learner {
    model: Model,
    optimiser: Optimiser,
    average: Average,
    score_finder: ScoreFinder,
    games: u64,
    batches: u64,
    /// The share of the plan's effort that is spent.
    progress: f64,
    advantages: Moments,
    /// Of the games that ended.
    turns: Moments,
    /// Of the share of a batch's games that ended.
    ended: Moments,
    choices_a_seat: Moments,
}

impl Learner {
    pub fn new(plan: &TrainingPlan, monitor: Monitor<'_>) -> Result<Self, Stop> {
        if let Some(origin) = &plan.origin {
            return Ok(Self { batches: RESUMED_BATCHES, ..Self::of(Model::clone(origin)) });
        }
        let Survey { schema, endings, costs, is_repetitive, .. } = Survey::of(&plan.game, monitor)?;
        let stream = &mut Trial { seed: plan.seed, number: 0 }.stream(FIRST_WEIGHTS);
        let mut learner = Self::of(Model {
            network: Network::new(schema.players, stream),
            schema,
            reward: Reward::new(plan.game.aim()),
            running_score: None,
            choices: 1.0,
            costs,
            is_repetitive,
        });
        learner.note_endings(plan, endings.iter());
        Ok(learner)
    }

    fn of(model: Model) -> Self {
        Self {
            model,
            optimiser: Optimiser::default(),
            average: Average::default(),
            score_finder: ScoreFinder::default(),
            games: 0,
            batches: 0,
            progress: 0.0,
            advantages: Moments::default(),
            turns: Moments::default(),
            ended: Moments::default(),
            choices_a_seat: Moments::default(),
        }
    }

    /// Trains, on every thread of rayon's pool, until this `share` of the plan's effort is spent.
    pub fn practise(
        &mut self,
        plan: &TrainingPlan,
        share: f64,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        let mut harvests = Vec::from_iter((0..LANES).map(|_| Harvest::default()));
        let mut meetings = FxHashMap::default();
        while self.progress < share {
            monitor.report(self.progress)?;
            self.play(plan, &mut harvests)?;
            let gradients = harvests.iter().map(|harvest| &harvest.gradient).collect_vec();
            let choices = harvests.iter().map(|harvest| harvest.advantages.len()).sum();
            let stage = plan.stage(self.progress);
            self.optimiser.step(&mut self.model.network, &gradients, choices, stage as f32);
            if self.progress > AVERAGED_FROM && self.batches.is_multiple_of(AVERAGING_PERIOD) {
                self.average.note(&self.model.network);
            }
            self.admit(plan.seed, &harvests, &mut meetings);
            self.take_stock(plan, &harvests, choices);
        }
        Ok(())
    }

    /// The player as it is now.
    pub fn model(&self) -> Arc<Model> {
        let mut model = self.model.clone();
        self.average.replace(&mut model.network);
        Arc::new(model)
    }

    /// The games of self-play so far.
    pub fn games(&self) -> u64 {
        self.games
    }

    fn play(&self, plan: &TrainingPlan, harvests: &mut [Harvest]) -> Result<(), Stop> {
        let regimen = self.regimen(plan);
        let gather = |(lane, harvest): (usize, &mut Harvest)| {
            let trial = Trial { seed: plan.seed, number: self.batches * LANES + lane as u64 };
            harvest.gather(&regimen, trial, CHOICES_A_LANE)
        };
        // Collected first, so that of several faults the same one is reported on any threads.
        let gathered: Vec<_> =
            harvests.par_iter_mut().with_max_len(1).enumerate().map(gather).collect();
        gathered.into_iter().collect()
    }

    fn regimen<'a>(&'a self, plan: &'a TrainingPlan) -> Regimen<'a> {
        let stage = plan.stage(self.progress);
        let longest = 2.0 * self.turns.mean + 6.0 * self.turns.deviation() + 50.0;
        let is_stuck = self.turns.is_empty() || (self.ended.mean < 0.5 && !self.ended.is_empty());
        let curiosity = CURIOSITY * if plan.teacher.is_some() { PUPILS_CURIOSITY } else { 1.0 };
        let least_curiosity = if self.model.must_mix() {
            LASTING_CURIOSITY * (1.0 - self.model.size() as f32)
        } else {
            0.0
        };
        let teacher = plan.teacher.filter(|_| stage < IMITATION);
        let has_eccentrics = self.model.reward.has_rivals && teacher.is_none() && !is_stuck;
        Regimen {
            game: &plan.game,
            model: &self.model,
            reversed: Reversed::new(&self.model.network),
            whiteners: &self.optimiser.whiteners,
            teacher,
            drills: if self.progress < DRILLED_UNTIL { &plan.drills } else { &[] },
            max_turns: (!is_stuck).then_some(longest as u32),
            eccentrics: if has_eccentrics { ECCENTRICS * self.model.size() } else { 0.0 },
            whim: if is_stuck { WHIM } else { 0.0 },
            entropy: (curiosity * (1.0 - stage as f32)).max(least_curiosity),
            spread: if self.advantages.is_empty() {
                1.0
            } else {
                self.advantages.deviation().max(0.02) as f32
            },
        }
    }

    /// Gives rows to the features that keep coming up.
    fn admit(&mut self, seed: u64, harvests: &[Harvest], meetings: &mut FxHashMap<Feature, u8>) {
        let network = &mut self.model.network;
        let stream = &mut Trial { seed, number: 1 + self.batches }.stream(FIRST_WEIGHTS);
        // Random rows make the first features tell positions apart. A late one would only be noise.
        let spread = 0.2 * (3.0 / (1 + self.batches) as f32).min(1.0);
        for &(sign, inlet) in harvests.iter().flat_map(|harvest| &harvest.strangers) {
            if network.rows.len() == MAX_ROWS {
                break;
            }
            let met = meetings.entry(sign.feature).or_default();
            *met = met.saturating_add(1);
            let is_familiar = usize::from(*met) >= MEETINGS + network.rows.len() / ROWS_A_MEETING;
            if is_familiar && !network.vocabulary.has(sign.feature) {
                let row =
                    if inlet == Inlet::Position { random(spread, stream) } else { Vector::ZERO };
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

    /// Brings the counts and the running statistics up to date, after a batch with so many `choices`.
    fn take_stock(&mut self, plan: &TrainingPlan, harvests: &[Harvest], choices: usize) {
        let endings = harvests.iter().flat_map(|harvest| &harvest.endings);
        let games: u64 = harvests.iter().map(|harvest| harvest.games).sum();
        let steps: u64 = harvests.iter().map(|harvest| harvest.steps).sum();
        let seats = games as f64 * self.model.schema.players as f64;
        self.ended.note([endings.clone().count() as f64 / games as f64]);
        self.choices_a_seat.note([choices as f64 / seats]);
        self.advantages
            .note(harvests.iter().flat_map(|harvest| harvest.advantages.iter().copied()));
        self.note_endings(plan, endings);
        self.model.running_score =
            self.score_finder.note(harvests.iter().flat_map(|harvest| &harvest.courses));
        self.model.choices = self.choices_a_seat.mean;
        // A choice in play costs half of one in practice, which is also judged and learned from.
        self.model.costs.choice = 1 + steps / (2 * choices.max(1) as u64);
        self.games += games;
        self.batches += 1;
        self.progress +=
            (BATCH_STEPS + steps) as f64 / (plan.practice * self.model.size() * USUAL_STEPS);
    }

    fn note_endings<'a>(
        &mut self,
        plan: &TrainingPlan,
        endings: impl Iterator<Item = &'a Ending> + Clone,
    ) {
        self.model.reward.leniency = (1.0 - plan.stage(self.progress) / LENIENT_UNTIL).max(0.0);
        self.model.reward.note(endings.clone().map(|ending| &ending.scores[..]));
        self.turns.note(endings.map(|ending| ending.turns.into()));
    }
}
