//! A game of Shanghai that a person plays.

use itertools::Itertools;

use super::Playout;
use super::game::Lane;
use crate::builtin::shanghai::deal::MAX_KINDS;
use crate::builtin::shanghai::policy::{PairChooser, Weighted, Weights};
use crate::builtin::shanghai::replay::{ending, from_above, name};
use crate::builtin::shanghai::tableau::Pair;
use crate::cpu::Portable;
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
    let mut game = Lane::new(board, trial);
    game.start::<MAX_KINDS>(Portable, playout, trial);
    loop {
        let free = board.slots().filter(|&slot| game.tableau.blockers(slot).is_free());
        let by_kind = free.sorted_by_key(|&slot| game.tableau.kind(slot)).collect_vec();
        let pairs = by_kind.into_iter().tuple_combinations().map(|(a, b)| [a, b]);
        let pairs: Vec<Pair> =
            pairs.filter(|&[a, b]| game.tableau.kind(a) == game.tableau.kind(b)).collect();
        if pairs.is_empty() && game.may_reshuffle(playout) {
            guest.tell("stuck, so the tiles are shuffled");
            game.reshuffle();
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
            let best = expert.choose(Portable, &game.look::<MAX_KINDS>(Portable), &mut luck);
            pairs.iter().position(|pair| best.iter().all(|slot| pair.contains(slot)))
        };
        let pair = pairs[guest.ask(Question { table: Some(table), options, hint: &mut hint })?];
        game.tableau.take(pair);
        game.record.moves.push(pair);
    }
}
