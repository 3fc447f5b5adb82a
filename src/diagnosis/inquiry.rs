//! What every part of a diagnosis starts from: the skilled games, and what the scores are like.

use itertools::{Itertools, chain};

use super::lab::{Lab, within};
use super::notes::Notes;
use super::scoreboard::{Scoreboard, is_drawn, share_of_win};
use crate::digits::Digits;
use crate::game::{Fault, Stop};
use crate::stats::{Evidence, Strictness};
use crate::tabletop::Record;
use crate::tabletop::agent::{Random, Seat};

/// The least gain that counts, in standard deviations of a score. For two players who win or lose, that
/// is five percentage points.
const MARGIN: f64 = 0.1;
const MAX_RANDOM_GAMES: usize = 1000;

/// Makes the skilled game with this index a fault's example.
pub type Tell<'a> = dyn FnMut(&mut Fault, usize) + 'a;

/// Sums of scores count as one if they differ by this share of the largest score.
const TOLERANCE: f64 = 1e-9;

/// What the players of a game play for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Objective {
    /// Having the top score. A lone player's game counts here, since it has no seats to compare.
    Wins,
    /// Scores with a constant sum, as in poker.
    Points,
    /// One score, which everyone gets: the game is cooperative.
    Shared,
}

impl Objective {
    /// Skilled players may tie every game, or win every one together, so `games` must include random ones.
    pub fn of<'a>(games: impl Iterator<Item = &'a Record>) -> Self {
        let games =
            games.map(|record| &record.scores[..]).filter(|scores| scores.len() > 1).collect_vec();
        if games.iter().all(|scores| is_drawn(scores)) {
            return if games.iter().all_equal() { Self::Wins } else { Self::Shared };
        }
        let is_only_a_win = |scores: &&[f64]| {
            (0..scores.len()).all(|seat| scores[seat] == share_of_win(scores, seat))
        };
        let largest = games
            .iter()
            .copied()
            .flatten()
            .fold(0.0, |largest: f64, score| largest.max(score.abs()));
        let sums = games.iter().map(|scores| scores.iter().sum::<f64>()).minmax();
        let has_constant_sum =
            sums.into_option().is_some_and(|(least, most)| most - least <= TOLERANCE * largest);
        if has_constant_sum && !games.iter().all(is_only_a_win) { Self::Points } else { Self::Wins }
    }

    /// The number of faults that are looked for in the games' results.
    pub fn tests(self, players: usize) -> usize {
        let in_scores = if self == Self::Points { players } else { 0 };
        Scoreboard::tests(players) + in_scores
    }
}

/// What scores are like in a game, in random and in skilled play.
#[derive(Clone, Copy)]
pub struct ScoreScale {
    pub has_shares: bool,
    mean: f64,
    pub deviation: f64,
}

impl ScoreScale {
    fn of(scores: &[f64]) -> Self {
        let count = scores.len().max(1) as f64;
        let mean = scores.iter().sum::<f64>() / count;
        let variance =
            scores.iter().map(|score| (score - mean) * (score - mean)).sum::<f64>() / count;
        Self {
            has_shares: scores.iter().all(|score| (0.0..=1.0).contains(score)),
            mean,
            deviation: variance.sqrt(),
        }
    }

    /// The least gain that counts.
    pub fn margin(self) -> f64 {
        MARGIN * self.deviation
    }

    /// An unfinished game counts as an average one.
    pub fn score(self, record: &Record, seat: usize) -> f64 {
        record.scores.get(seat).copied().unwrap_or(self.mean)
    }

    pub fn digits(self) -> Digits {
        Digits::showing_gap(self.has_shares, self.margin() / 2.0)
    }
}

/// The skilled games, and the means to try others on the same deals.
pub struct Inquiry<'a> {
    pub lab: Lab<'a>,
    pub games: &'a [Notes],
    pub strictness: Strictness,
    pub objective: Objective,
    pub scale: ScoreScale,
}

impl<'a> Inquiry<'a> {
    /// `tests` is the number of faults that are looked for, besides those in the games' results.
    pub fn open(lab: Lab<'a>, games: &'a [Notes], tests: usize) -> Result<Self, Stop> {
        let random = Seat::of(Random);
        let at_random = |game: usize| {
            let played = lab.probe(games[game].trial, 0, &random, &random)?;
            Ok::<_, Stop>((played.record, played.steps))
        };
        let random = within(0.01 * lab.plan.effort, games.len().min(MAX_RANDOM_GAMES), at_random)?;
        let skilled =
            games.iter().take(random.len().max(MAX_RANDOM_GAMES)).map(|game| &game.record);
        let scores =
            chain(&random, skilled).flat_map(|record| &record.scores).copied().collect_vec();
        let objective = Objective::of(chain(&random, games.iter().map(|game| &game.record)));
        let strictness = Strictness::for_tests(objective.tests(lab.game.players()) + tests);
        Ok(Self { lab, games, strictness, objective, scale: ScoreScale::of(&scores) })
    }

    /// The mean paired difference of two lists of scores, over the games that both have.
    pub fn gain(&self, ours: &[f64], theirs: &[f64]) -> Option<Evidence> {
        let differences = ours.iter().zip(theirs).map(|(ours, theirs)| ours - theirs).collect_vec();
        self.strictness.difference(&differences, 2.0 * self.scale.deviation)
    }

    /// On the deal of a skilled game, the score of a `subject` in `seat`, and the steps that it took.
    pub fn score(
        &self,
        game: usize,
        seat: usize,
        subject: &Seat,
        others: &Seat,
    ) -> Result<(f64, u64), Stop> {
        let played = self.lab.probe(self.games[game].trial, seat, subject, others)?;
        Ok((self.scale.score(&played.record, seat), played.steps))
    }
}
