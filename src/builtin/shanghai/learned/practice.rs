//! One game of self-play, and what it teaches.
//!
//! At each choice the relaxed game is played in a few worlds, which labels the hazard of every move.
//! Play goes on in a world that the chosen move survives, and its worth is multiplied by the share
//! that survived. So a game is seldom cut short, and little of its result is luck. Values are
//! learned by TD(λ) (Sutton, 1988).

use libm::logf;

use super::gradient::{Errors, Reversed};
use super::graph::Grapher;
use super::network::{Network, Pass, sigmoid};
use super::{argmax, mix};
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::deal::Deal;
use crate::builtin::shanghai::fair::{Choice, Guesser, Heap, HolderMap, Moves, Relaxed, Sight};
use crate::random::Stream;

/// The worlds that label each choice.
const WORLDS: usize = 8;
/// How freely moves other than the best are tried.
const TEMPERATURE: f32 = 0.015;
/// The λ of the value and of the gain.
const VALUE_LAMBDA: f32 = 0.7;
const GAIN_LAMBDA: f32 = 0.3;
/// The weights of these losses, where the value's has 1.
const HAZARD_WEIGHT: f32 = 0.5;
const GAIN_WEIGHT: f32 = 3.0;

#[derive(Default)]
struct Experience {
    pass: Pass,
    chosen: usize,
    /// By move, the share of the worlds in which it lost.
    deaths: Vec<f32>,
}

pub struct Practice<'a> {
    board: &'a Board,
    grapher: Grapher<'a>,
    relaxed: Relaxed<'a>,
    moves: Moves,
    /// Kept from game to game, to reuse the allocations.
    steps: Vec<Experience>,
}

impl<'a> Practice<'a> {
    pub fn new(board: &'a Board) -> Self {
        let (grapher, relaxed) = (Grapher::new(board), Relaxed::new(HolderMap::new(board)));
        Self { board, grapher, relaxed, moves: Moves::default(), steps: Vec::new() }
    }

    /// Adds to `gradient`, and gives an estimate of the chance that such a game is won.
    pub fn play(
        &mut self,
        reversed: &Reversed<'_>,
        stream: &mut Stream,
        gradient: &mut Network,
    ) -> f32 {
        let mut deal = Deal::new(self.board.tiles());
        deal.shuffle(stream);
        let (mut world, mut count) = (Heap::new(self.board, &deal.by_slot()), 0);
        let mut survival = f32::from(self.relaxed.play(&world, []).before());
        while survival > 0.0 {
            let sight = world.settle(&mut self.moves);
            self.relaxed.drop_lost(&sight, &mut self.moves);
            if self.moves.all().is_empty() {
                break;
            }
            if self.steps.len() == count {
                self.steps.push(Experience::default());
            }
            self.choose(reversed.network, &sight, count, stream);
            survival *= self.advance(&sight, &mut world, count, stream);
            count += 1;
        }
        let result = f32::from(survival > 0.0 && world.is_cleared());
        learn(&self.steps[..count], result, reversed, gradient);
        survival * result
    }

    fn choose(&mut self, network: &Network, sight: &Sight<'_>, step: usize, stream: &mut Stream) {
        let Experience { pass, chosen, .. } = &mut self.steps[step];
        self.grapher.build(Choice { sight, moves: &self.moves }, &mut pass.graph);
        network.forward(pass);
        let mut gumbel = || -logf(-logf((stream.unit() as f32).clamp(1e-7, 1.0 - 1e-7)));
        *chosen = argmax(pass.chances().map(|chance| logf(chance) + TEMPERATURE * gumbel()));
    }

    /// Makes the chosen move in a world that survives it, and gives the share of those that do. The
    /// present world is one of them, so some world is alive before the move.
    fn advance(
        &mut self,
        sight: &Sight<'a>,
        world: &mut Heap<'a>,
        step: usize,
        stream: &mut Stream,
    ) -> f32 {
        let (Experience { chosen, deaths, .. }, moves) = (&mut self.steps[step], self.moves.all());
        let (mut guesser, mut alive, mut survivors) = (Guesser::new(sight), 0.0, 0);
        deaths.clear();
        deaths.resize(moves.len(), 0.0);
        for number in 0..if guesser.is_certain() { 1 } else { WORLDS } {
            let guess = (number > 0).then(|| guesser.guess(stream));
            let fates = self.relaxed.play(guess.unwrap_or(world), moves.iter().map(|one| one.pair));
            if !fates.before() {
                continue;
            }
            alive += 1.0;
            for (index, deaths) in deaths.iter_mut().enumerate() {
                *deaths += f32::from(!fates.after(index));
            }
            survivors += usize::from(fates.after(*chosen));
            if let Some(guess) =
                guess.filter(|_| fates.after(*chosen) && stream.below(survivors) == 0)
            {
                world.clone_from(guess);
            }
        }
        deaths.iter_mut().for_each(|deaths| *deaths /= alive);
        world.take(moves[*chosen].pair);
        survivors as f32 / alive
    }
}

fn learn(steps: &[Experience], result: f32, reversed: &Reversed<'_>, gradient: &mut Network) {
    let (mut next_value, mut next_return, mut errors) = (result, result, Errors::default());
    for &Experience { ref pass, chosen, ref deaths } in steps.iter().rev() {
        let (lived, value) = (1.0 - deaths[chosen], pass.worth());
        // What trying another move than the best is thought to have cost.
        let regret =
            pass.chances().fold(0.0, f32::max) - pass.safety(chosen) * pass.prospect(chosen);
        let target = (lived * mix(next_value, next_return, VALUE_LAMBDA) + regret).min(1.0);
        errors.value = value - target;
        errors.hazards.clear();
        let hazards = pass.hazards.iter().zip(deaths);
        errors
            .hazards
            .extend(hazards.map(|(&logit, died)| HAZARD_WEIGHT * (sigmoid(logit) - died)));
        errors.gains.clear();
        errors.gains.resize(deaths.len(), 0.0);
        errors.gains[chosen] = GAIN_WEIGHT
            * lived
            * (pass.prospect(chosen) - mix(next_value, next_return, GAIN_LAMBDA));
        reversed.backward(pass, &errors, gradient);
        (next_value, next_return) = (value, target);
    }
}
