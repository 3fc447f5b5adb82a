//! A game, its two players and the terms of their match.

use std::sync::Arc;

use super::play::Side;
use super::players::{Player, Recruit, SeatSettings, Traits};
use super::rules::Rules;
use super::solve::Knowledge;
use super::terms::{SEATS, Terms};
use crate::game::Settings;
use crate::input::Problem;

pub struct Lineup<R: Rules> {
    pub game: Arc<Knowledge<R>>,
    pub seats: [Seat<R>; 2],
    pub terms: Terms,
}

pub struct Seat<R: Rules> {
    player: Box<dyn Player<R>>,
    error: f64,
}

impl<R: Rules> Lineup<R> {
    pub fn read(
        game: Arc<Knowledge<R>>,
        settings: &Settings<'_>,
        recruit: Recruit<R>,
    ) -> Result<Self, Problem> {
        let fill = |seat: &'static str| -> Result<Seat<R>, Problem> {
            let seat = SeatSettings { cell: settings, seat };
            let player = recruit(&game, &seat).map_err(|problem| seat.blame_kind(problem))?;
            Ok(Seat { player, error: seat.error() })
        };
        let seats = [fill(SEATS[0])?, fill(SEATS[1])?];
        Ok(Self { seats, terms: Terms::read(&game.rules, settings), game })
    }

    pub fn either(&self, has: impl Fn(Traits) -> bool) -> bool {
        self.seats.iter().map(Seat::traits).any(has)
    }

    pub fn both(&self, have: impl Fn(Traits) -> bool) -> bool {
        self.seats.iter().map(Seat::traits).all(have)
    }

    /// A fresh mind for each seat.
    pub fn sides(&self) -> [Side<'_, R>; 2] {
        self.seats.each_ref().map(|seat| Side { mind: seat.player.mind(), error: seat.error })
    }
}

impl<R: Rules> Seat<R> {
    /// A random player that errs does not count as random, because it draws more numbers.
    pub fn traits(&self) -> Traits {
        let traits = self.player.traits();
        Traits { is_random: traits.is_random && self.error == 0.0, ..traits }
    }
}
