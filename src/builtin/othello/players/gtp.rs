//! An outside engine as a player, over the Go Text Protocol.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::engine::{self, GtpEngine, GtpReply};
use crate::builtin::othello::board::{Move, PASS};
use crate::builtin::othello::notation;
use crate::builtin::othello::rules::Reversi;
use crate::duel::legal;
use crate::duel::players::{Agent, Failure, Player, Situation, Traits};
use crate::duel::solve::SharedGame;
use crate::game::{Field, Parameter, Settings};
use crate::input::Problem;

const ENGINE: Parameter<Arc<str>> =
    Parameter::text("engine", "rhino", "a name, which `--engine NAME=COMMAND` gives a program");
const TIMEOUT: Parameter<f64> = Parameter::number(
    "timeout",
    0.01..=86_400.0,
    10.0,
    "seconds to wait for an answer before the engine forfeits",
);

const STARTUP: Parameter<f64> = Parameter::number(
    "startup",
    0.01..=86_400.0,
    60.0,
    "seconds that the engine may take to start, or `timeout` if that is longer",
);

pub fn parameters() -> [Field; 3] {
    [ENGINE.field(), TIMEOUT.field(), STARTUP.field()]
}

/// The running engines of one name that no game is using. Every cell draws on them, so one is
/// started only when a thread finds none.
#[derive(Default)]
struct Pool(Mutex<Vec<GtpEngine>>);

impl Pool {
    fn idle(&self) -> MutexGuard<'_, Vec<GtpEngine>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Gtp {
    game: Arc<SharedGame<Reversi>>,
    /// Absent when the experiment is only being checked or verified.
    command: Option<Vec<String>>,
    timeout: Duration,
    startup: Duration,
    pool: Arc<Pool>,
    /// The problem to report if the engine does not start.
    no_start: Problem,
}

impl Gtp {
    pub fn read(game: &Arc<SharedGame<Reversi>>, seat: &Settings<'_>) -> Result<Self, Problem> {
        let name = seat.optional(&ENGINE).ok_or_else(|| {
            Problem::new("a `gtp` player needs an `engine`")
                .help("add `engine = \"rhino\"`, and run with `--engine rhino=gtp-rhino`")
        })?;
        if game.rules.book.iter().chain([&game.rules]).any(|rules| rules.start.history.is_none()) {
            return Err(Problem::new("GTP cannot set up a board square by square")
                .help("give `position` as a list of moves"));
        }
        let command = engine::command(&seat.files.programs, &name)
            .map_err(|problem| seat.blame(&ENGINE, problem))?;
        let timeout = Duration::from_secs_f64(seat.get(&TIMEOUT));
        Ok(Self {
            game: Arc::clone(game),
            command,
            timeout,
            startup: Duration::from_secs_f64(seat.get(&STARTUP)).max(timeout),
            pool: seat.once(&name, || Ok(Pool::default()))?,
            no_start: seat
                .blame(&ENGINE, Problem::new(format!("the engine `{name}` did not start"))),
        })
    }

    /// A new engine, with an empty board.
    fn start(&self, command: &[String]) -> Result<GtpEngine, Problem> {
        let refuse = |cause: String| self.no_start.clone().help(cause);
        let mut engine = GtpEngine::start(command)
            .map_err(|error| refuse(format!("`{}` cannot be run: {error}", command[0])))?;
        // These commands have empty answers, which tells them from a banner that starts with `=`.
        let is_answer = |reply: &GtpReply| !reply.as_ref().is_ok_and(|text| text.contains(' '));
        for step in ["boardsize 8", "clear_board"] {
            let cause = match engine.send(step, self.startup, is_answer) {
                Ok(Ok(_)) => continue,
                Ok(Err(why)) => format!("it refused `{step}` ({why}); check that it plays Othello"),
                Err(Failure::Timeout) => format!(
                    "it did not answer `{step}` in {} seconds; check that it speaks GTP, or raise `startup`",
                    self.startup.as_secs_f64()
                ),
                Err(_) => {
                    format!("it ended before it answered `{step}`; check its command in `--engine`")
                }
            };
            let said = engine.last_words();
            let heading = if said.is_empty() {
                "its standard error is empty"
            } else {
                "its standard error says:"
            };
            return Err(said.into_iter().fold(refuse(cause).help(heading), |problem, line| {
                problem.help(format!("  {line}"))
            }));
        }
        Ok(engine)
    }
}

impl Player<Reversi> for Gtp {
    fn traits(&self) -> Traits {
        Traits { is_outside: true, ..Traits::default() }
    }

    fn agent(&self) -> Box<dyn Agent<Reversi> + '_> {
        Box::new(Session { player: self, engine: None, told: 0 })
    }
}

struct Session<'a> {
    player: &'a Gtp,
    /// An engine that has forfeited is not returned to the pool, and so is stopped.
    engine: Option<GtpEngine>,
    /// How many plies of this game the engine knows.
    told: usize,
}

impl Session<'_> {
    fn ask(&mut self, decision: &Situation<'_, Reversi>) -> Result<Move, Failure> {
        let rules = &self.player.game.rules;
        // With no command there is no engine, and the game has no result.
        let mut engine = self.engine.take().ok_or(Failure::Undecided)?;
        let mut send = |command: String| engine.send(&command, self.player.timeout, |_| true);
        let moves: Vec<Move> = decision
            .rules
            .start
            .history
            .iter()
            .flatten()
            .chain(decision.history)
            .copied()
            .collect();
        let colour = |ply: usize| ["black", "white"][ply % 2];
        for (ply, &played) in moves.iter().enumerate().skip(self.told) {
            // Some engines pass by themselves, and refuse to be told.
            if send(format!("play {} {}", colour(ply), notation::name(played)))?.is_err()
                && played != PASS
            {
                return Err(Failure::Crash);
            }
        }
        let reply =
            send(format!("genmove {}", colour(moves.len())))?.map_err(|_| Failure::Crash)?;
        let chosen = match notation::square(&reply) {
            Some(square) if legal(rules, decision.position).contains(&square) => Ok(square),
            None if reply.eq_ignore_ascii_case("resign") => Err(Failure::Resignation),
            _ => return Err(Failure::IllegalMove),
        };
        (self.engine, self.told) = (Some(engine), moves.len() + 1);
        chosen
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.player.pool.idle().extend(self.engine.take());
    }
}

impl Agent<Reversi> for Session<'_> {
    fn begin(&mut self) -> Result<(), Problem> {
        let Gtp { command: Some(command), timeout, pool, .. } = self.player else { return Ok(()) };
        let mut running = self.engine.take().or_else(|| pool.idle().pop());
        running
            .take_if(|engine| !matches!(engine.send("clear_board", *timeout, |_| true), Ok(Ok(_))));
        self.engine = Some(running.map_or_else(|| self.player.start(command), Ok)?);
        self.told = 0;
        Ok(())
    }

    fn best_moves(
        &mut self,
        decision: Situation<'_, Reversi>,
        moves: &mut Vec<Move>,
    ) -> Result<(), Failure> {
        let must_pass = legal(&self.player.game.rules, decision.position) == [PASS];
        moves.push(if must_pass { PASS } else { self.ask(&decision)? });
        Ok(())
    }
}
