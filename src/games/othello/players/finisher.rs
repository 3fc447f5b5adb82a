//! A player that reads the last moves to the end, and leaves the rest to another.

use super::super::board::Board;
use super::super::endgame::Endgame;
use super::super::rules::{Move, PASS, Reversi};
use crate::cpu::{Isa, ones, with_isa};
use crate::duel::players::{Failure, Mind, Player, Traits, Turn};
use crate::random::Stream;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Finish {
    None,
    /// The study's bug: the move with the largest share of won endings, good or bad.
    WinRatio,
    Exact,
}

pub struct Finisher {
    pub middle: Box<dyn Player<Reversi>>,
    pub finish: Finish,
    pub empties: u32,
}

struct FinisherMind<'a> {
    player: &'a Finisher,
    middle: Box<dyn Mind<Reversi> + 'a>,
    endgame: Endgame,
}

impl Player<Reversi> for Finisher {
    fn traits(&self) -> Traits {
        self.middle.traits()
    }

    fn mind(&self) -> Box<dyn Mind<Reversi> + '_> {
        Box::new(FinisherMind {
            player: self,
            middle: self.middle.mind(),
            endgame: Endgame::new(self.empties, u64::MAX),
        })
    }
}

impl Mind<Reversi> for FinisherMind<'_> {
    fn begin(&mut self) {
        self.middle.begin();
        self.endgame.reset();
    }

    fn favourites(
        &mut self,
        turn: Turn<'_, Reversi>,
        stream: &mut Stream,
        moves: &mut Vec<Move>,
    ) -> Result<(), Failure> {
        let board = *turn.position;
        match self.player.finish {
            _ if board.empties() > self.player.empties => {
                return self.middle.favourites(turn, stream, moves);
            }
            Finish::WinRatio => {
                with_isa!(|isa| by_win_ratio(isa, board, moves, &mut self.endgame.nodes))
            }
            _ => {
                moves.extend(self.endgame.best_moves(board, true).map_err(|_| Failure::Undecided)?)
            }
        }
        Ok(())
    }

    fn nodes(&self) -> u64 {
        self.middle.nodes() + self.endgame.nodes
    }
}

#[inline(always)]
fn by_win_ratio(isa: impl Isa, board: Board, moves: &mut Vec<Move>, nodes: &mut u64) {
    let mut best = (0, 1);
    for square in ones(board.moves(isa)) {
        let [_, won, all] = endings(isa, board.after(isa, square));
        *nodes += all;
        let (ours, theirs) =
            (u128::from(won) * u128::from(best.1), u128::from(best.0) * u128::from(all));
        if ours > theirs {
            best = (won, all);
            moves.clear();
        }
        moves.extend((ours >= theirs).then_some(square as Move));
    }
    moves.extend(moves.is_empty().then_some(PASS));
}

/// The ways for the game to end that the side to move wins, that it loses, and in all.
#[inline(always)]
fn endings(isa: impl Isa, board: Board) -> [u64; 3] {
    isa.call(
        #[inline(always)]
        move || {
            let (moves, mut totals) = (board.moves(isa), [0; 3]);
            let mut add = |[won, lost, all]: [u64; 3]| {
                totals = [totals[0] + lost, totals[1] + won, totals[2] + all]
            };
            if moves == 0 && board.passed().moves(isa) == 0 {
                return [(board.final_score() > 0).into(), (board.final_score() < 0).into(), 1];
            } else if moves == 0 {
                add(endings(isa, board.passed()));
            }
            for square in ones(moves) {
                add(endings(isa, board.after(isa, square)));
            }
            totals
        },
    )
}
