//! Plays a diagnosis's games, as many as each share of its effort pays for.

use itertools::{Itertools, chain};
use rayon::prelude::*;

use super::notes::{Clerk, Notes};
use super::plan::{Plan, in_an_experiment};
use super::results::Stakes;
use crate::digits::Digits;
use crate::game::{Fault, Monitor, Stop};
use crate::random::Trial;
use crate::stats::{Evidence, Strictness};
use crate::tabletop::lineup::{Kind, Player};
use crate::tabletop::referee::{Record, Referee, Witness};
use crate::tabletop::ruleset::Ruleset;
use crate::tabletop::solve::Solution;
use crate::tabletop::{Engine, Halt, Rulebook};

/// A smaller gain is next to nothing, in standard deviations of a score. For two players who win or
/// lose, it is five points.
const MARGIN: f64 = 0.1;
/// Effort is checked after this many games, and then after each quarter more.
const FIRST_BATCH: usize = 8;
const MAX_RANDOM_GAMES: usize = 1000;

/// Gives a fault the skilled game at this place as its example.
pub type Tell<'a> = dyn FnMut(&mut Fault, usize) + 'a;

pub struct Played<W> {
    pub record: Record,
    pub witness: W,
    pub steps: u64,
}

pub fn play<R: Rulebook, W: Witness>(
    ruleset: &Ruleset<R>,
    solution: Option<&Solution>,
    players: &[Player],
    trial: Trial,
    monitor: Monitor<'_>,
    witness: W,
) -> Result<Played<W>, Halt> {
    monitor.check()?;
    let mut engine = ruleset.engine(players)?;
    let mut spare =
        players.iter().any(Player::searches).then(|| ruleset.rules.engine()).transpose()?;
    let mut referee =
        Referee::new(spare.as_mut(), ruleset.metrics.len(), ruleset.max_turns, monitor, witness);
    let has_perfect = players.iter().any(|player| player.kind == Kind::Perfect);
    referee.follow(solution.filter(|_| has_perfect).map(|solution| &solution.policy));
    referee.play(&mut engine, players, trial)?;
    let Referee { record, witness, .. } = referee;
    Ok(Played { record, witness, steps: engine.work() + spare.map_or(0, |spare| spare.work()) })
}

/// The results of the first of `count` jobs, each of which also gives its steps, until `effort` is spent.
pub fn within<T: Send, E: Send>(
    effort: f64,
    count: usize,
    job: impl Fn(usize) -> Result<(T, u64), E> + Sync,
) -> Result<Vec<T>, E> {
    let (mut results, mut steps) = (Vec::new(), 0);
    while results.len() < count && (steps as f64) < effort {
        let batch = results.len()..count.min(results.len() + FIRST_BATCH.max(results.len() / 4));
        for done in batch.into_par_iter().map(&job).collect::<Vec<_>>() {
            let (result, spent) = done?;
            results.push(result);
            steps += spent;
        }
    }
    Ok(results)
}

pub struct Lab<'a, R> {
    pub ruleset: &'a Ruleset<R>,
    pub plan: &'a Plan,
    pub monitor: Monitor<'a>,
}

impl<'a, R: Rulebook> Lab<'a, R> {
    pub fn new(ruleset: &'a Ruleset<R>, plan: &'a Plan, monitor: Monitor<'a>) -> Self {
        Self { ruleset, plan, monitor }
    }

    pub fn players(&self) -> usize {
        self.ruleset.rules.players()
    }

    /// A game of skilled play.
    pub fn noted(&self, trial: Trial) -> Result<Notes, Halt> {
        let players = vec![Player::of(self.plan.skilled); self.players()];
        let played = play(
            self.ruleset,
            self.plan.solution.as_deref(),
            &players,
            trial,
            self.monitor,
            Clerk::default(),
        )?;
        Ok(played.witness.finish(trial, played.record))
    }

    /// A game in which one seat plays otherwise than the rest.
    pub fn probe(
        &self,
        trial: Trial,
        seat: usize,
        subject: Player,
        others: Kind,
    ) -> Result<Played<()>, Stop> {
        let mut players = vec![Player::of(others); self.players()];
        players[seat] = subject;
        let played =
            play(self.ruleset, self.plan.solution.as_deref(), &players, trial, self.monitor, ());
        played.map_err(|halt| in_an_experiment(self.ruleset, halt))
    }

    /// `tests` is the number of faults that are looked for, besides those in the games' results.
    pub fn inquiry(self, games: &'a [Notes], tests: usize) -> Result<Inquiry<'a, R>, Stop> {
        let at_random = |game: usize| {
            let played = self.probe(games[game].trial, 0, Player::RANDOM, Kind::Random)?;
            Ok::<_, Stop>((played.record, played.steps))
        };
        let random = within(0.01 * self.plan.effort, games.len().min(MAX_RANDOM_GAMES), at_random)?;
        let skilled =
            games.iter().take(random.len().max(MAX_RANDOM_GAMES)).map(|game| &game.record);
        let scores =
            chain(&random, skilled).flat_map(|record| &record.scores).copied().collect_vec();
        let stakes = Stakes::of(chain(&random, games.iter().map(|game| &game.record)));
        let strictness = Strictness::for_tests(stakes.tests(self.players()) + tests);
        Ok(Inquiry { lab: self, games, strictness, stakes, scale: Scale::of(&scores) })
    }
}

/// What scores are like in a game, in random and in skilled play.
#[derive(Clone, Copy)]
pub struct Scale {
    pub has_shares: bool,
    mean: f64,
    pub deviation: f64,
}

impl Scale {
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
pub struct Inquiry<'a, R> {
    pub lab: Lab<'a, R>,
    pub games: &'a [Notes],
    pub strictness: Strictness,
    pub stakes: Stakes,
    pub scale: Scale,
}

impl<R: Rulebook> Inquiry<'_, R> {
    /// The mean of one list of scores less another, over the games that both have.
    pub fn gain(&self, ours: &[f64], theirs: &[f64]) -> Option<Evidence> {
        let differences = ours.iter().zip(theirs).map(|(ours, theirs)| ours - theirs).collect_vec();
        self.strictness.difference(&differences, 2.0 * self.scale.deviation)
    }

    /// On the deal of a skilled game, the score of a `subject` in `seat`, and the steps that it took.
    pub fn score(
        &self,
        game: usize,
        seat: usize,
        subject: Player,
        others: Kind,
    ) -> Result<(f64, u64), Stop> {
        let played = self.lab.probe(self.games[game].trial, seat, subject, others)?;
        Ok((self.scale.score(&played.record, seat), played.steps))
    }
}
