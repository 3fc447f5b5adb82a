//! A game with its two players, and the terms of their match.

use std::sync::Arc;

use super::matches::Side;
use super::players::{ERROR, MakePlayer, Player, Traits};
use super::rules::Rules;
use super::solve::SharedGame;
use super::terms::{SEATS, Terms};
use crate::game::Settings;
use crate::input::Problem;

pub struct Lineup<R: Rules> {
    pub game: Arc<SharedGame<R>>,
    pub seats: [Seat<R>; 2],
    pub terms: Terms,
}

pub struct Seat<R: Rules> {
    player: Box<dyn Player<R>>,
    error: f64,
}

impl<R: Rules> Lineup<R> {
    pub fn read(
        game: Arc<SharedGame<R>>,
        settings: &Settings<'_>,
        make_player: MakePlayer<R>,
    ) -> Result<Self, Problem> {
        let fill = |seat: &'static str| -> Result<Seat<R>, Problem> {
            let seat = settings.table(seat);
            let player = make_player(&game, &seat).map_err(|problem| seat.blame_kind(problem))?;
            Ok(Seat { player, error: seat.get(&ERROR) })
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

    /// Whether random numbers are sure to have a say in a game, beyond breaking ties.
    pub fn has_luck(&self) -> bool {
        self.terms.opening_plies > 0
            || self.seats.iter().any(|seat| seat.error > 0.0)
            || self.either(|player| player.thinks_at_random || player.is_outside)
    }

    pub fn formulas(&self) -> impl Iterator<Item = &str> {
        self.seats.iter().filter_map(|seat| seat.player.formula())
    }

    /// A fresh agent for each seat.
    pub fn sides(&self) -> [Side<'_, R>; 2] {
        self.seats.each_ref().map(|seat| Side { agent: seat.player.agent(), error: seat.error })
    }
}

impl<R: Rules> Seat<R> {
    pub fn traits(&self) -> Traits {
        let traits = self.player.traits();
        Traits { is_random: traits.is_random && self.error == 0.0, ..traits }
    }
}
