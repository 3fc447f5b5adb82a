//! The method `simulate`: trials of a lineup, and their rows.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use itertools::{Itertools, chain, iproduct};
use rustc_hash::FxHashMap;

use super::audit::{Assurance, Auditor};
use super::definition::{OPTION_TAKEN, game_row};
use super::lineup::{Kind, Lineup, Player};
use super::referee::{Record, Referee, Witness};
use super::rehearsal::{RULES, first_fault};
use super::ruleset::Ruleset;
use super::solve::{self, Solution};
use super::transcript::{Transcript, ending};
use super::visit::Visit;
use super::{Engine, Event, Halt, Key, Rulebook, Scrutiny};
use crate::game::{
    Columns, Extras, Guest, Metric, Monitor, Repeats, Replay, Sampler, Stop, check_seat,
};
use crate::input::Problem;
use crate::random::Trial;

const HINT_PLAYOUTS: u32 = 2000;

pub struct Simulation<R> {
    ruleset: Arc<Ruleset<R>>,
    lineup: Lineup,
    /// The option whose offers are counted, as text.
    watched: Option<String>,
    audit: OnceLock<Result<Assurance, Stop>>,
    solution: OnceLock<Result<Arc<Solution>, Stop>>,
}

impl<R: Rulebook> Simulation<R> {
    pub fn new(ruleset: Arc<Ruleset<R>>, lineup: Lineup, watched: Option<String>) -> Self {
        Self { ruleset, lineup, watched, audit: OnceLock::new(), solution: OnceLock::new() }
    }

    /// An engine for each of a trial's games.
    fn engines(&self) -> Result<Vec<R::Engine>, Problem> {
        self.lineup.games().iter().map(|players| self.ruleset.engine(players)).collect()
    }

    /// One for searching players to think with, if there are any.
    fn spare(&self) -> Result<Option<R::Engine>, Problem> {
        self.lineup.has_search().then(|| self.ruleset.rules.engine()).transpose()
    }

    fn referee<'a, W: Witness>(
        &'a self,
        spare: Option<&'a mut R::Engine>,
        monitor: Monitor<'a>,
        witness: W,
    ) -> Result<Referee<'a, R::Engine, W>, Stop> {
        let Ruleset { metrics, max_turns, .. } = &*self.ruleset;
        let mut referee = Referee::new(spare, metrics.len(), *max_turns, monitor, witness);
        if self.lineup.has_perfect() {
            let solved = self.solution.get_or_init(|| self.ruleset.solution_to_play(monitor));
            referee.follow(Some(&solved.as_ref().map_err(Stop::clone)?.policy));
        }
        Ok(referee)
    }

    fn audited(&self, seed: u64) -> Result<Assurance, Stop> {
        let audit = || {
            let games = self.lineup.games().iter();
            let mut assurances =
                games.map(|players| Auditor::new(&self.ruleset, players)?.audit(seed));
            assurances.fold_ok(Assurance::Repeatable, Assurance::max)
        };
        self.audit.get_or_init(audit).clone()
    }

    /// A fault that shows only once a function has returned has no line, until it is traced.
    pub fn locate(&self, halt: Halt, trial: Trial) -> Stop {
        let traced = match &halt {
            Halt::Failed(problem) if problem.place().is_none() => {
                self.tell(trial, None, true).ok().and_then(|replay| replay.failure)
            }
            _ => None,
        };
        self.ruleset.stop(traced.map_or(halt, Halt::Failed), trial)
    }

    /// The author's view of a trial, up to any fault in it.
    pub fn told(&self, trial: Trial) -> Replay {
        let tell = |is_traced| {
            self.tell(trial, None, is_traced)
                .unwrap_or_else(|problem| Replay::default().with_failure(problem))
        };
        let replay = tell(false);
        let is_unplaced = replay.failure.as_ref().is_some_and(|problem| problem.place().is_none());
        if is_unplaced { tell(true) } else { replay }
    }

    fn tell(
        &self,
        trial: Trial,
        viewer: Option<usize>,
        is_traced: bool,
    ) -> Result<Replay, Problem> {
        let (mut engines, mut spare) = (self.engines()?, self.spare()?);
        if is_traced {
            engines
                .iter_mut()
                .chain(&mut spare)
                .for_each(|engine| engine.scrutinise(Scrutiny::Lines));
        }
        let transcript =
            Transcript::new(viewer, self.ruleset.rules.players(), &self.ruleset.metrics);
        let mut referee =
            self.referee(spare.as_mut(), Monitor::NONE, transcript).map_err(|stop| match stop {
                Stop::Failed(problem) | Stop::FailedIn(_, problem) => problem,
                Stop::Cancelled => Problem::new(stop.to_string()),
            })?;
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
        let replay = referee.witness.replay;
        // A watched option's share needs the trial to be played again.
        Ok(if self.watched.is_some() { replay } else { replay.with_row(row) })
    }

    /// Makes `row` that of a trial whose games ended so.
    pub fn fill(&self, row: &mut Vec<f64>, records: &[Record]) {
        let players = self.ruleset.rules.players();
        row.clear();
        if let [Record { scores, turns, counts, .. }] = records {
            game_row(row, players, scores, f64::NAN, *turns, counts);
        } else {
            row.push(match_points(records, players));
        }
        row.push(records.iter().any(|record| record.scores.is_empty()).into());
        // A cell without a thinking player has no column for this, which is then dropped.
        row.push(records.iter().map(|record| f64::from(record.blind_moves)).sum());
    }
}

/// Ends a game at its first use of random numbers.
struct StopAtLuck;

impl Witness for StopAtLuck {
    const MINDS_LUCK: bool = true;

    fn luck(&mut self, event: &Event<'_>) -> Result<(), Halt> {
        if event.is_uncertain() { Err(Halt::Enough) } else { Ok(()) }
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
        let watched = self.watched.as_ref().map(|_| OPTION_TAKEN);
        chain(watched, self.lineup.metrics(&self.ruleset.metrics)).collect()
    }

    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        let trials = trials.map(|number| Trial { seed, number });
        if self.audited(seed)? == Assurance::Doubtful {
            for players in self.lineup.games() {
                Auditor::new(&self.ruleset, players)?.audit_each(trials.clone())?;
            }
        }
        let (mut engines, mut spare) = (self.engines()?, self.spare()?);
        let mut referee =
            self.referee(spare.as_mut(), monitor, self.watched.as_deref().map(Watch::new))?;
        let (mut records, mut row) = (vec![referee.record.clone(); engines.len()], Vec::new());
        for trial in trials {
            for (game, players) in self.lineup.games().iter().enumerate() {
                let played = referee.play(&mut engines[game], players, trial);
                played.map_err(|halt| self.locate(halt, trial))?;
                std::mem::swap(&mut records[game], &mut referee.record);
            }
            self.fill(&mut row, &records);
            rows.push(chain(referee.witness.as_mut().map(Watch::take_share), row.iter().copied()));
        }
        Ok(())
    }

    /// Thinking players would be slow, and play at random here.
    fn rehearse(&self, seed: u64) -> Result<(), Stop> {
        self.audited(seed)?;
        let has_thinkers = self.lineup.has_search() || self.lineup.has_perfect();
        for players in self.lineup.games() {
            match first_fault(&self.ruleset, players, seed, RULES)? {
                Some((_, problem)) if has_thinkers => {
                    let cause =
                        "this was in a game with random players in place of the thinking ones";
                    return Err(problem.help(cause).at(&self.ruleset.rules.place()).into());
                }
                Some((trial, problem)) => return Err(self.locate(problem.into(), trial)),
                None => {}
            }
        }
        match self.lineup.has_perfect() {
            true => solve::rehearse(&self.ruleset),
            false => Ok(()),
        }
    }

    /// A script has no deal apart from its play, so its trials differ only by luck.
    fn repeats(&self) -> Repeats {
        Repeats::Always
    }

    fn is_settled(&self, trial: Trial, monitor: Monitor<'_>) -> Result<bool, Stop> {
        let mut referee = self.referee(None, monitor, StopAtLuck)?;
        for (engine, players) in self.engines()?.iter_mut().zip(self.lineup.games()) {
            match referee.play(engine, players, trial) {
                Err(Halt::Enough) => return Ok(false),
                played => played.map_err(|halt| self.locate(halt, trial))?,
            }
        }
        Ok(true)
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        Some(self.told(trial))
    }

    fn extras(&self) -> &dyn Extras {
        self
    }
}

impl<R: Rulebook> Extras for Simulation<R> {
    fn games_per_trial(&self) -> u64 {
        if matches!(self.lineup, Lineup::Match(_)) { 2 } else { 1 }
    }

    fn may_grow_stronger(&self) -> bool {
        self.lineup.has_search()
    }

    fn host(&self, trial: Trial, seat: usize, guest: &mut dyn Guest) -> Result<(), Stop> {
        let mut players = self.lineup.games()[0].clone();
        check_seat(seat, players.len())?;
        players[seat] = Player::of(Kind::Search { playouts: HINT_PLAYOUTS });
        let (mut engine, mut spare) =
            (self.ruleset.engine(&players)?, self.ruleset.rules.engine()?);
        let mut referee = self.referee(Some(&mut spare), Monitor::NONE, Visit::new(guest, seat))?;
        referee
            .play(&mut engine, &players, trial)
            .map_err(|halt| self.ruleset.stop(halt, trial))?;
        let Visit { guest, shown, .. } = referee.witness;
        shown.iter().chain([&ending(&referee.record)]).for_each(|line| guest.tell(line));
        Ok(())
    }

    fn replay_as(&self, trial: Trial, seat: usize) -> Result<Replay, Problem> {
        let players = self.ruleset.rules.players();
        if seat >= players {
            let problem = Problem::new(format!("this cell has no player {}", seat + 1));
            return Err(problem.help(format!("give `--as` a number from 1 to {players}")));
        }
        self.tell(trial, Some(seat), false)
    }
}

/// Counts the choices in which one option is offered, and taken.
struct Watch<'a> {
    option: &'a str,
    /// By look, whether an option's text is the one's. `None` where only its label can tell.
    known: FxHashMap<Key, Option<bool>>,
    offered: u32,
    taken: u32,
}

impl<'a> Watch<'a> {
    fn new(option: &'a str) -> Self {
        Self { option, known: FxHashMap::default(), offered: 0, taken: 0 }
    }

    /// The share since the last call, which is NaN if there was no offer.
    fn take_share(&mut self) -> f64 {
        f64::from(std::mem::take(&mut self.taken)) / f64::from(std::mem::take(&mut self.offered))
    }
}

impl Witness for Option<Watch<'_>> {
    #[inline]
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        let Some(watch) = self.as_mut().filter(|_| event.chooser().is_some()) else {
            return Ok(());
        };
        let mut is_it = |option: usize| {
            let by_text = *watch.known.entry(event.look(option)).or_insert_with(|| {
                match watch.option.strip_prefix(&event.text(option)) {
                    Some(number) if number.starts_with(" #") => None,
                    rest => Some(rest == Some("")),
                }
            });
            by_text.unwrap_or_else(|| event.label(option) == watch.option)
        };
        if (1..event.len()).contains(&(0..event.len()).filter(|&option| is_it(option)).count()) {
            watch.taken += u32::from(is_it(outcome));
            watch.offered += 1;
        }
        Ok(())
    }
}
