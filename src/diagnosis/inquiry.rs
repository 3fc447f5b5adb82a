//! What every part of a diagnosis starts from: the skilled games, and what their results are like.

use std::ops::Range;

use itertools::{Itertools, chain};

use super::lab::{Lab, within};
use super::notes::Notes;
use super::plan::Cast;
use super::scoreboard::Scoreboard;
use super::sides::{Objective, Scale, Sides};
use super::usage::Usage;
use super::yardstick::Yardstick;
use crate::game::{Fault, Stop};
use crate::stats::{Estimate, Strictness};

const MAX_RANDOM_GAMES: usize = 1000;
const FOR_RANDOM_GAMES: f64 = 0.003;

/// Makes the skilled game with this index a fault's example. The usage is that of the option or
/// the card at fault.
pub type Tell<'a> = dyn FnMut(&mut Fault, usize, Option<&Usage<'_>>) + 'a;

/// The skilled games, and the means to try others on the same deals.
#[derive(Clone)]
pub struct Inquiry<'a> {
    pub lab: Lab<'a>,
    /// Who played the games.
    pub skilled: &'a Cast,
    pub games: &'a [Notes<'a>],
    pub yardstick: Yardstick,
    pub objective: Objective,
    pub sides: Sides,
    pub scale: Scale,
    /// That of the first seat in skilled play.
    pub mean_result: f64,
}

impl<'a> Inquiry<'a> {
    /// `tests` is the number of faults that are looked for, besides those in the games' results.
    pub fn open(lab: Lab<'a>, games: &'a [Notes<'a>], tests: usize) -> Result<Self, Stop> {
        let (players, skilled) = (lab.game.players(), &lab.plan.skilled);
        let random = Cast::random(players);
        let at_random = |game: usize| {
            let trial = games[game].story.trial;
            lab.probe(random.seats(trial), trial, &mut ())
                .map(|played| (played.record, played.steps))
        };
        let effort = FOR_RANDOM_GAMES * lab.plan.effort;
        let random = within(effort, 0..games.len().min(MAX_RANDOM_GAMES), at_random)?;
        let records = chain(&random, games.iter().map(|game| &game.record));
        let scores = records.map(|record| &record.scores[..]).filter(|scores| !scores.is_empty());
        let scores = scores.collect_vec();

        let objective = Objective::of(&scores);
        let sides = Sides::of(&scores, players, objective);
        let scale =
            Scale::of(&scores[..scores.len().min(2 * MAX_RANDOM_GAMES)], lab.game.aim(), &sides);
        let in_scores = if objective == Objective::Points { sides.0.len() } else { 0 };
        let yardstick = Yardstick {
            strictness: Strictness::for_tests(Scoreboard::tests(sides.0.len()) + in_scores + tests),
            camps: games.iter().map(|game| skilled.camp(game.story.trial)).collect(),
            large: 2.0 * scale.deviation,
        };
        let total: f64 = games.iter().map(|game| scale.result(&game.record, 0)).sum();
        let mean_result = total / games.len() as f64;
        Ok(Self { lab, skilled, games, yardstick, objective, sides, scale, mean_result })
    }

    /// A seat's result in a skilled game.
    pub fn result(&self, game: usize, seat: usize) -> f64 {
        self.scale.result(&self.games[game].record, seat)
    }

    /// By game, the result of the side that is [tried](Sides::on) on its deal.
    pub fn skilled_results(&self) -> Vec<f64> {
        let tried = |notes: &Notes<'_>| self.sides.on(notes.story.trial)[0];
        self.games.iter().map(|notes| self.scale.result(&notes.record, tried(notes))).collect()
    }

    /// By game, the result of a side of `subject` among `others`, as far as `effort` goes.
    pub fn results(
        &self,
        subject: &Cast,
        others: &Cast,
        games: Range<usize>,
        effort: f64,
    ) -> Result<Vec<f64>, Stop> {
        within(effort, games, |game| {
            let trial = self.games[game].story.trial;
            let (side, mut seats) = (self.sides.on(trial), others.seats(trial).to_vec());
            for &seat in side {
                // An opening is the table's rule, and no part of a player.
                let opening = std::mem::take(&mut seats[seat].opening);
                seats[seat] = subject.seats(trial)[seat].clone();
                seats[seat].opening = opening;
            }
            let played = self.lab.probe(&seats, trial, &mut ())?;
            Ok((self.scale.result(&played.record, side[0]), played.steps))
        })
    }

    /// The mean of results by game, with its usual interval.
    pub fn mean(&self, results: &[f64]) -> Option<Estimate> {
        self.yardstick.mean(results, self.scale.has_shares)
    }
}
