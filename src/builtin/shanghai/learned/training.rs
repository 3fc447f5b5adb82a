//! Training by self-play, which gives the same weights on any number of threads.

use std::sync::Mutex;

use rayon::prelude::*;

use super::algebra::Vector;
use super::gradient::Reversed;
use super::network::Network;
use super::optimiser::Optimiser;
use super::practice::Practice;
use crate::builtin::shanghai::board::Board;
use crate::random::{Purpose, Trial};

/// The games behind each step of the weights.
pub const BATCH: u64 = 16;
/// The steps over which the rate rises at the start.
const WARM_UP: f32 = 100.0;

/// No experiment draws from this stream, so none meets a deal that was trained on.
const PRACTICE: Purpose = Purpose::Aside(200);
const FIRST_WEIGHTS: Purpose = Purpose::Aside(201);

pub struct TrainingPlan {
    /// Each board, with its share of the games.
    pub boards: Vec<(Board, u32)>,
    pub games: u64,
    pub seed: u64,
    /// The learning rate, which falls evenly to nothing by the last game.
    pub rate: f32,
    pub start: Network,
}

impl TrainingPlan {
    /// Random weights to start from.
    pub fn first_weights(seed: u64) -> Network {
        Network::random(&mut Trial { seed, number: 0 }.stream(FIRST_WEIGHTS))
    }

    /// The board for a number under the sum of the shares.
    fn board_of(&self, ticket: usize) -> usize {
        let ends = self.boards.iter().scan(0, |end, &(_, share)| {
            *end += share as usize;
            Some(*end)
        });
        ends.take_while(|&end| end <= ticket).count()
    }
}

/// All that training needs to go on from where it stopped.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    pub games: u64,
    pub network: Network,
    pub optimiser: Optimiser,
}

impl Checkpoint {
    pub fn new(plan: &TrainingPlan) -> Self {
        Self { games: 0, network: plan.start.clone(), optimiser: Optimiser::new() }
    }
}

pub struct Training<'a> {
    plan: &'a TrainingPlan,
    pub state: Checkpoint,
    /// For each board, the workspaces that no thread is using.
    idle: Vec<Mutex<Vec<Practice<'a>>>>,
    /// By game of a batch. Adding them in order keeps the threads out of the result.
    gradients: Vec<Network>,
}

impl<'a> Training<'a> {
    pub fn new(plan: &'a TrainingPlan, state: Checkpoint) -> Self {
        let idle = plan.boards.iter().map(|_| Mutex::default()).collect();
        Self { plan, state, idle, gradients: vec![Network::zero(); BATCH as usize] }
    }

    pub fn is_done(&self) -> bool {
        self.state.games >= self.plan.games
    }

    /// Learns from one more batch. Gives each game's board, and its chance of being won.
    pub fn step(&mut self) -> Vec<(usize, f32)> {
        let Self { plan, state, idle, gradients } = self;
        let reversed = Reversed::new(&state.network);
        let tickets = plan.boards.iter().map(|&(_, share)| share as usize).sum();
        let play = |(index, gradient): (usize, &mut Network)| {
            let number = state.games + index as u64;
            let mut stream = Trial { seed: plan.seed, number }.stream(PRACTICE);
            let board = plan.board_of(stream.below(tickets));
            let idle = || idle[board].lock().expect("no thread panics while it holds the lock");
            let spare = idle().pop();
            let mut practice = spare.unwrap_or_else(|| Practice::new(&plan.boards[board].0));
            gradient.vectors_mut().for_each(|slopes| *slopes = Vector::ZERO);
            let chance = practice.play(&reversed, &mut stream, gradient);
            idle().push(practice);
            (board, chance)
        };
        let results = gradients.par_iter_mut().with_max_len(1).enumerate().map(play).collect();

        let (total, others) = gradients.split_at_mut(1);
        others.iter().for_each(|other| total[0].add(other));
        let remaining = 1.0 - state.games as f32 / plan.games as f32;
        state.games += BATCH;
        let number = state.games / BATCH;
        let rate = plan.rate * remaining * (number as f32 / WARM_UP).min(1.0);
        state.optimiser.step(&mut state.network, &total[0], rate, number);
        results
    }
}
