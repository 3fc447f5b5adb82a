//! An outside engine as a player, over the Go Text Protocol.

use std::sync::Arc;
use std::time::Duration;

use super::engine::Engine;
use crate::duel::legal;
use crate::duel::players::{Failure, Mind, Player, SeatSettings, Traits, Turn};
use crate::duel::solve::Knowledge;
use crate::game::{Declaration, Parameter};
use crate::games::othello::board::{Move, PASS};
use crate::games::othello::notation;
use crate::games::othello::rules::Reversi;
use crate::input::Problem;

const ENGINE: Parameter<Arc<str>> =
    Parameter::text("engine", "rhino", "a name, which `--engine NAME=COMMAND` gives a program")
        .for_kinds(&["gtp"]);
const TIMEOUT: Parameter<f64> = Parameter::number(
    "timeout",
    0.01..=86_400.0,
    10.0,
    "seconds to wait for an answer before the engine forfeits",
)
.for_kinds(&["gtp"]);

pub fn parameters() -> [Declaration; 2] {
    [ENGINE.declare(), TIMEOUT.declare()]
}

pub struct Gtp {
    game: Arc<Knowledge<Reversi>>,
    /// Absent when the experiment is only being checked or verified.
    command: Option<Vec<String>>,
    timeout: Duration,
}

impl Gtp {
    pub fn read(game: &Arc<Knowledge<Reversi>>, seat: &SeatSettings<'_>) -> Result<Self, Problem> {
        let name = seat.optional(ENGINE).ok_or_else(|| {
            Problem::new("a `gtp` player needs an `engine`")
                .help("add `engine = \"rhino\"`, and run with `--engine rhino=gtp-rhino`")
        })?;
        if game.rules.start.history.is_none() {
            return Err(Problem::new("GTP cannot set up a board square by square")
                .help("give `position` as a list of moves"));
        }
        let command = seat.cell.engine(&name).map_err(|problem| seat.blame(ENGINE, problem))?;
        let timeout = Duration::from_secs_f64(seat.get(TIMEOUT));
        Ok(Self { game: Arc::clone(game), command, timeout })
    }
}

impl Player<Reversi> for Gtp {
    fn traits(&self) -> Traits {
        Traits { is_outside: true, ..Traits::default() }
    }

    fn mind(&self) -> Box<dyn Mind<Reversi> + '_> {
        Box::new(Session { player: self, engine: None, told: None })
    }
}

struct Session<'a> {
    player: &'a Gtp,
    /// Started when it is first needed, and again after a forfeit.
    engine: Option<Engine>,
    /// How many plies of this game the engine knows.
    told: Option<usize>,
}

impl Session<'_> {
    fn ask(&mut self, turn: &Turn<'_, Reversi>, command: &[String]) -> Result<Move, Failure> {
        let rules = &self.player.game.rules;
        let mut engine =
            self.engine.take().map_or_else(|| Engine::start(command, self.player.timeout), Ok)?;
        let accepted = |reply: Option<String>| reply.ok_or(Failure::Crash);
        if self.told.is_none() {
            accepted(engine.send("boardsize 8")?)?;
            accepted(engine.send("clear_board")?)?;
        }
        let moves: Vec<Move> =
            rules.start.history.iter().flatten().chain(turn.history).copied().collect();
        let colour = |ply: usize| ["black", "white"][ply % 2];
        for (ply, &played) in moves.iter().enumerate().skip(self.told.unwrap_or(0)) {
            let reply = engine.send(&format!("play {} {}", colour(ply), notation::name(played)))?;
            // Some engines pass by themselves, and refuse to be told.
            if played != PASS {
                accepted(reply)?;
            }
        }
        let reply = accepted(engine.send(&format!("genmove {}", colour(moves.len())))?)?;
        let chosen = notation::square(&reply)
            .filter(|square| legal(rules, turn.position).contains(square))
            .ok_or(Failure::IllegalMove)?;
        // An engine that has failed is not put back, and so ends.
        self.engine = Some(engine);
        self.told = Some(moves.len() + 1);
        Ok(chosen)
    }
}

impl Mind<Reversi> for Session<'_> {
    fn begin(&mut self) {
        self.told = None;
    }

    fn favourites(
        &mut self,
        turn: Turn<'_, Reversi>,
        moves: &mut Vec<Move>,
    ) -> Result<(), Failure> {
        let command = self.player.command.as_deref().ok_or(Failure::Undecided)?;
        let must_pass = legal(&self.player.game.rules, turn.position) == [PASS];
        moves.push(if must_pass { PASS } else { self.ask(&turn, command)? });
        Ok(())
    }
}
