//! The method `simulate`: trials of a lineup, and their rows.

use std::ops::Range;
use std::sync::OnceLock;

use itertools::{Itertools, iproduct};

use super::audit::audit;
use super::lineup::{AddStrategy, Lineup, MAX_TURNS, Player};
use super::referee::{Record, Referee, Witness};
use super::transcript::Transcript;
use super::{Engine, Halt, Rulebook};
use crate::game::{Columns, Metric, Monitor, Replay, Sampler, Settings, Stop};
use crate::input::Problem;
use crate::random::Trial;

/// The games that are played twice before any counts.
const AUDITED_GAMES: u64 = 4;
/// A rehearsal ends after this many games, or once they have had this many turns.
const REHEARSED_GAMES: u64 = 1000;
const REHEARSED_TURNS: u32 = 20_000;

pub struct Simulation<R> {
    rules: R,
    lineup: Lineup,
    /// The rulebook's own.
    metrics: Vec<Metric>,
    max_turns: u32,
    audit: OnceLock<Result<(), Stop>>,
}

/// The part of a simulation that is read before its rules are whole, since it picks their strategies.
pub struct Terms {
    lineup: Lineup,
    max_turns: u32,
}

impl Terms {
    pub fn read(
        settings: &Settings<'_>,
        players: usize,
        most: usize,
        add_strategy: &mut AddStrategy<'_>,
    ) -> Result<Self, Problem> {
        let lineup = Lineup::read(settings, players, most, add_strategy)?;
        Ok(Self { lineup, max_turns: settings.get(&MAX_TURNS) })
    }
}

impl<R: Rulebook> Simulation<R> {
    pub fn new(rules: R, metrics: Vec<Metric>, Terms { lineup, max_turns }: Terms) -> Self {
        Self { rules, lineup, metrics, max_turns, audit: OnceLock::new() }
    }

    /// An engine for each of a trial's games.
    fn engines(&self) -> Result<Vec<R::Engine>, Problem> {
        self.lineup.games().iter().map(|players| self.engine(players)).collect()
    }

    fn engine(&self, players: &[Player]) -> Result<R::Engine, Problem> {
        let mut engine = self.rules.engine()?;
        engine.seat(&players.iter().map(Player::strategy).collect_vec())?;
        Ok(engine)
    }

    /// One for searching players to think with, if there are any.
    fn spare(&self) -> Result<Option<R::Engine>, Problem> {
        self.lineup.has_search().then(|| self.rules.engine()).transpose()
    }

    fn referee<'a, W: Witness>(
        &self,
        spare: Option<&'a mut R::Engine>,
        monitor: Monitor<'a>,
        witness: W,
    ) -> Referee<'a, R::Engine, W> {
        Referee::new(spare, self.metrics.len(), self.max_turns, monitor, witness)
    }

    fn audited(&self, seed: u64) -> Result<(), Stop> {
        let audit_all = || {
            for (players, number) in iproduct!(self.lineup.games(), 0..AUDITED_GAMES) {
                let (mut one, mut other) = (self.engine(players)?, self.engine(players)?);
                let trial = Trial { seed, number };
                // A game that has an ordinary fault would only have it again.
                if !audit(
                    [&mut one, &mut other],
                    players,
                    self.metrics.len(),
                    self.max_turns,
                    trial,
                )
                .map_err(|halt| self.stop(halt, trial))?
                {
                    break;
                }
            }
            Ok(())
        };
        self.audit.get_or_init(audit_all).clone()
    }

    /// A fault that shows only once a function has returned has no line, until it is traced.
    fn locate(&self, halt: Halt, trial: Trial) -> Stop {
        let traced = match &halt {
            Halt::Failed(problem) if problem.place().is_none() => {
                self.tell(trial, None, true).ok().and_then(|replay| replay.failure)
            }
            _ => None,
        };
        self.stop(traced.map_or(halt, Halt::Failed), trial)
    }

    fn stop(&self, halt: Halt, trial: Trial) -> Stop {
        match halt {
            Halt::Failed(problem) => Stop::FailedIn(trial, problem.at(&self.rules.place())),
            Halt::Enough | Halt::Cancelled => Stop::Cancelled,
        }
    }

    fn tell(
        &self,
        trial: Trial,
        viewer: Option<usize>,
        is_traced: bool,
    ) -> Result<Replay, Problem> {
        let (mut engines, mut spare) = (self.engines()?, self.spare()?);
        if is_traced {
            engines.iter_mut().chain(&mut spare).for_each(Engine::trace);
        }
        let transcript = Transcript::new(viewer, self.rules.players(), &self.metrics);
        let mut referee = self.referee(spare.as_mut(), Monitor::NONE, transcript);
        let mut records = Vec::new();
        for (engine, players) in engines.iter_mut().zip(self.lineup.games()) {
            if !records.is_empty() {
                referee.witness.say(|| "the entrants change places".to_owned());
            }
            if let Err(Halt::Failed(problem)) = referee.play(engine, players, trial) {
                return Ok(referee.witness.replay.with_failure(problem));
            }
            referee.witness.end(&referee.record);
            records.push(referee.record.clone());
        }
        let mut row = Vec::new();
        self.fill(&mut row, &records);
        Ok(referee.witness.replay.with_row(row))
    }

    /// Makes `row` that of a trial whose games ended so.
    fn fill(&self, row: &mut Vec<f64>, records: &[Record]) {
        let players = self.rules.players();
        row.clear();
        if let [Record { scores, turns, counts, .. }] = records {
            let top = scores.iter().copied().fold(f64::MIN, f64::max);
            let is_drawn = !scores.is_empty() && scores.iter().all(|&score| score == top);
            if players > 1 {
                let wins = (0..players).map(|seat| !is_drawn && scores.get(seat) == Some(&top));
                row.extend(wins.chain([is_drawn]).map(f64::from));
            }
            row.extend((0..players).map(|seat| scores.get(seat).copied().unwrap_or(f64::NAN)));
            row.push(f64::from(*turns));
            row.extend(counts);
        } else {
            row.push(match_points(records, players));
        }
        row.push(records.iter().any(|record| record.scores.is_empty()).into());
        // A cell without a searching player has no column for this, which is then dropped.
        row.push(records.iter().map(|record| f64::from(record.blind_moves)).sum());
    }
}

/// The first entrant's share of the comparisons between its scores and the other's at the same
/// table. A lone player's is compared across the two games. An unfinished game is a tie.
fn match_points(games: &[Record], players: usize) -> f64 {
    let points = |ours: Option<&f64>, theirs: Option<&f64>| match ours.zip(theirs) {
        Some((ours, theirs)) if ours != theirs => f64::from(ours > theirs),
        _ => 0.5,
    };
    if players == 1 {
        return points(games[0].scores.first(), games[1].scores.first());
    }
    let pairs = iproduct!((0..players).step_by(2), (1..players).step_by(2));
    let both_games = |(even, odd): (usize, usize)| {
        points(games[0].scores.get(even), games[0].scores.get(odd))
            + points(games[1].scores.get(odd), games[1].scores.get(even))
    };
    pairs.clone().map(both_games).sum::<f64>() / (2 * pairs.count()) as f64
}

impl<R: Rulebook> Sampler for Simulation<R> {
    fn metrics(&self) -> Vec<Metric> {
        self.lineup.metrics(&self.metrics)
    }

    /// It stops at a trial that fails, without a row for it.
    fn sample(&self, seed: u64, trials: Range<u64>, rows: &mut Columns) {
        let _ = self.try_sample(seed, trials, rows, Monitor::NONE);
    }

    fn try_sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        self.audited(seed)?;
        let (mut engines, mut spare) = (self.engines()?, self.spare()?);
        let mut referee = self.referee(spare.as_mut(), monitor, ());
        let (mut records, mut row) = (vec![referee.record.clone(); engines.len()], Vec::new());
        for trial in trials.map(|number| Trial { seed, number }) {
            for (game, players) in self.lineup.games().iter().enumerate() {
                let played = referee.play(&mut engines[game], players, trial);
                played.map_err(|halt| self.locate(halt, trial))?;
                std::mem::swap(&mut records[game], &mut referee.record);
            }
            self.fill(&mut row, &records);
            rows.push(row.iter().copied());
        }
        Ok(())
    }

    /// Searching players would be slow, and play at random here.
    fn rehearse(&self, seed: u64) -> Result<(), Stop> {
        self.audited(seed)?;
        let (mut engines, mut turns) = (self.engines()?, 0);
        let max_turns = self.max_turns.min(REHEARSED_TURNS);
        let mut referee = Referee::new(None, self.metrics.len(), max_turns, Monitor::NONE, ());
        for trial in (0..REHEARSED_GAMES).map(|number| Trial { seed, number }) {
            for (engine, players) in engines.iter_mut().zip(self.lineup.games()) {
                referee.play(engine, players, trial).map_err(|halt| match halt {
                    Halt::Failed(problem) if self.lineup.has_search() => Stop::Failed(
                        problem
                            .help("this was in a game with random players in place of `mcts`")
                            .at(&self.rules.place()),
                    ),
                    halt => self.locate(halt, trial),
                })?;
                turns += referee.record.turns;
            }
            if turns >= REHEARSED_TURNS {
                break;
            }
        }
        Ok(())
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let replay = self.tell(trial, None, false).ok()?;
        let is_unplaced = replay.failure.as_ref().is_some_and(|problem| problem.place().is_none());
        if is_unplaced { self.tell(trial, None, true).ok() } else { Some(replay) }
    }

    fn replay_as(&self, trial: Trial, seat: usize) -> Result<Replay, Problem> {
        let players = self.rules.players();
        if seat >= players {
            let problem = Problem::new(format!("this cell has no player {}", seat + 1));
            return Err(problem.help(format!("give `--as` a number from 1 to {players}")));
        }
        self.tell(trial, Some(seat), false)
    }
}
