//! A player that reads the last moves to the end, and leaves the rest to another.

use crate::builtin::othello::board::{Board, Move, PASS};
use crate::builtin::othello::endgame::Endgame;
use crate::builtin::othello::rules::Reversi;
use crate::cpu::{Isa, ones, with_isa};
use crate::duel::players::{Agent, Failure, Player, Situation, Traits};
use crate::input::Problem;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::VariantArray,
    strum::VariantNames,
    strum::IntoStaticStr,
)]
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

struct FinisherAgent<'a> {
    player: &'a Finisher,
    middle: Box<dyn Agent<Reversi> + 'a>,
    endgame: Endgame<'static>,
}

impl Player<Reversi> for Finisher {
    fn traits(&self) -> Traits {
        self.middle.traits()
    }

    fn formula(&self) -> Option<&str> {
        self.middle.formula()
    }

    fn agent(&self) -> Box<dyn Agent<Reversi> + '_> {
        Box::new(FinisherAgent {
            player: self,
            middle: self.middle.agent(),
            endgame: Endgame::new(self.empties, u64::MAX),
        })
    }
}

impl Agent<Reversi> for FinisherAgent<'_> {
    fn begin(&mut self) -> Result<(), Problem> {
        self.endgame.reset();
        self.middle.begin()
    }

    fn best_moves(
        &mut self,
        decision: Situation<'_, Reversi>,
        moves: &mut Vec<Move>,
    ) -> Result<(), Failure> {
        let board = *decision.position;
        if board.empties() > self.player.empties {
            return self.middle.best_moves(decision, moves);
        }
        if self.player.finish == Finish::WinRatio {
            with_isa!(|isa| by_win_ratio(isa, board, moves, &mut self.endgame.nodes));
        } else {
            moves.extend(self.endgame.best_moves(board).map_err(|_| Failure::Undecided)?);
        }
        Ok(())
    }

    fn undefined(&self) -> u64 {
        self.middle.undefined()
    }

    fn nodes(&self) -> u64 {
        self.middle.nodes() + self.endgame.nodes
    }
}

#[inline(always)]
fn by_win_ratio(isa: impl Isa, board: Board, moves: &mut Vec<Move>, nodes: &mut u64) {
    let (mut best_won, mut best_all) = (0, 1);
    for square in ones(board.moves(isa)) {
        let Endings { lost: won, all, .. } = endings(isa, board.after(isa, square));
        *nodes += all;
        // The two ratios, over one denominator.
        let ratio = u128::from(won) * u128::from(best_all);
        let best = u128::from(best_won) * u128::from(all);
        if ratio > best {
            (best_won, best_all) = (won, all);
            moves.clear();
        }
        moves.extend((ratio >= best).then_some(square as Move));
    }
    moves.extend(moves.is_empty().then_some(PASS));
}

/// The ways for the game to end, for the side to move.
#[derive(Default)]
struct Endings {
    won: u64,
    lost: u64,
    all: u64,
}

impl Endings {
    /// Adds the endings after a move, which were counted from the opponent's side.
    #[inline(always)]
    fn include(&mut self, next: Self) {
        self.won += next.lost;
        self.lost += next.won;
        self.all += next.all;
    }
}

#[inline(always)]
fn endings(isa: impl Isa, board: Board) -> Endings {
    isa.call(
        #[inline(always)]
        move || {
            let (moves, mut totals) = (board.moves(isa), Endings::default());
            if moves == 0 && board.passed().moves(isa) == 0 {
                let score = board.final_score();
                return Endings { won: (score > 0).into(), lost: (score < 0).into(), all: 1 };
            } else if moves == 0 {
                totals.include(endings(isa, board.passed()));
            }
            for square in ones(moves) {
                totals.include(endings(isa, board.after(isa, square)));
            }
            totals
        },
    )
}
