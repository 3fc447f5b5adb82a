//! A game of Shanghai that a person plays.

use itertools::Itertools;

use super::Playout;
use super::game::Game;
use crate::builtin::shanghai::policy::{PairChooser, Weighted, Weights};
use crate::builtin::shanghai::replay::{ending, from_above, name};
use crate::builtin::shanghai::view::View;
use crate::game::{Guest, Picture, Question, Stop, check_seat};
use crate::random::{Purpose, Trial};

pub fn host(
    playout: &Playout,
    trial: Trial,
    seat: usize,
    guest: &mut dyn Guest,
) -> Result<(), Stop> {
    check_seat(seat, 1)?;
    let board = &*playout.board;
    let (mut expert, mut luck) =
        (Weighted::new(board, &Weights::expert()), trial.stream(Purpose::Seat(0)));
    let mut game = Game::new(playout, trial);
    loop {
        let pairs = View::of(&game.tableau).pairs().map(|(_, pair)| pair).collect_vec();
        if pairs.is_empty() && game.reshuffle() {
            guest.tell("stuck, so the tiles are shuffled");
            continue;
        }
        let table = Picture::Scene(from_above(&game.tableau, &[]));
        if pairs.is_empty() {
            guest.show(&table);
            guest.tell(&ending(board, game.record.moves.len()));
            return Ok(());
        }
        let options = pairs.iter().map(|&pair| name(&game.tableau, pair)).collect();
        let mut hint = || {
            let best = expert.choose(View::of(&game.tableau), &mut luck);
            pairs.iter().position(|&pair| pair == best)
        };
        let pair = pairs[guest.ask(Question { table: Some(table), options, hint: &mut hint })?];
        game.take(pair);
    }
}
