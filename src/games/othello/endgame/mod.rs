//! The exact score of a position.
//!
//! Every search has a window of one: it only asks whether the score is above a number. A table of
//! bounds makes asking again cheap, and a few such questions pin the score down.

mod last;
mod order;
mod table;

use self::order::Candidates;
use self::table::{Bounds, Table};
use super::board::Board;
use super::players::strong;
use super::rules::{self, Move, PASS};
use crate::cpu::{Isa, ones, with_isa};

/// With more empty squares, no budget is enough.
pub const MAX_EMPTIES: u32 = 36;
/// From this many empty squares up, each refinement pays for itself.
const SORTED: u32 = 6;
const STORED: u32 = 8;
const PROBED_AHEAD: u32 = 12;

/// The budget ran out.
#[derive(Debug)]
pub struct Exhausted;

pub struct Endgame {
    table: Table,
    pub nodes: u64,
    max_nodes: u64,
}

impl Endgame {
    /// A solver for positions with up to about this many empty squares.
    pub fn new(empties: u32, max_nodes: u64) -> Self {
        Self { table: Table::new(empties), nodes: 0, max_nodes }
    }

    /// Forgets all that it has learnt.
    pub fn reset(&mut self) {
        self.table.clear();
        self.nodes = 0;
    }

    pub fn score(&mut self, board: Board) -> Result<i32, Exhausted> {
        // Scores are even, so the bounds are too.
        let (mut low, mut high, mut guess) = (-64, 64, 0);
        while low < high {
            let alpha = if guess == low { guess + 1 } else { guess - 1 };
            guess = self.bound(board, alpha)?;
            if guess > alpha { low = guess } else { high = guess }
        }
        Ok(low)
    }

    /// The moves that achieve the score, in order. `all` says whether to go on after the first.
    pub fn best_moves(&mut self, board: Board, all: bool) -> Result<Vec<Move>, Exhausted> {
        let (score, mut best) = (self.score(board)?, Vec::new());
        let mut moves: Vec<Move> = with_isa!(|isa| match board.moves(isa) {
            0 => Vec::from_iter((board.passed().moves(isa) != 0).then_some(PASS)),
            moves => ones(moves).map(|square| square as Move).collect(),
        });
        if !all {
            let likeliest = self.table.get(board).map(|bounds| bounds.best);
            moves.sort_by_key(|&turn| Some(turn) != likeliest);
        }
        for turn in moves {
            if (all || best.is_empty())
                && -self.bound(with_isa!(|isa| rules::play(isa, board, turn)), 1 - score)? >= score
            {
                best.push(turn);
            }
        }
        Ok(best)
    }

    /// A lower bound if it is above `alpha`, and otherwise an upper bound.
    pub fn bound(&mut self, board: Board, alpha: i32) -> Result<i32, Exhausted> {
        if board.empties() > MAX_EMPTIES {
            let is_over = with_isa!(|isa| board.moves(isa) | board.passed().moves(isa) == 0);
            return if is_over { Ok(board.final_score()) } else { Err(Exhausted) };
        }
        let bound = with_isa!(|isa| self.search(isa, board, alpha, board.empties()));
        if self.nodes > self.max_nodes { Err(Exhausted) } else { Ok(bound) }
    }

    /// Once the budget is spent, the answers are nonsense and nothing more is stored.
    #[inline(always)]
    fn search(&mut self, isa: impl Isa, board: Board, alpha: i32, empties: u32) -> i32 {
        if empties < SORTED {
            return last::search(isa, board, alpha, &mut self.nodes);
        }
        isa.call(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let moves = board.moves(isa);
                if moves == 0 {
                    return if board.passed().moves(isa) == 0 {
                        board.final_score()
                    } else {
                        -self.search(isa, board.passed(), -alpha - 1, empties)
                    };
                }
                if let Some(ceiling) = stability_cut(board, alpha, empties) {
                    return ceiling;
                }
                let known = if empties >= STORED {
                    self.table.get(board).unwrap_or(Bounds::ANY)
                } else {
                    Bounds::ANY
                };
                if let Some(bound) = known.settle(alpha) {
                    return bound;
                }
                let (best, turn) = self.try_moves(isa, board, moves, known.best, alpha, empties);
                if empties >= STORED && self.nodes <= self.max_nodes {
                    self.table.put(board, empties, known.narrowed(alpha, best, turn));
                }
                best
            },
        )
    }

    #[inline(always)]
    fn try_moves(
        &mut self,
        isa: impl Isa,
        board: Board,
        mut moves: u64,
        first: Move,
        alpha: i32,
        empties: u32,
    ) -> (i32, Move) {
        let mut best = (-65, PASS);
        if first != PASS {
            best =
                (-self.search(isa, board.after(isa, first.into()), -alpha - 1, empties - 1), first);
            moves &= !(1 << first);
        }
        if best.0 > alpha || moves == 0 || self.nodes > self.max_nodes {
            return best;
        }
        let mut candidates = Candidates::new(isa, board, moves, |next| {
            if empties > STORED {
                self.table.prefetch(isa, next)
            }
        });
        if empties >= PROBED_AHEAD {
            for (turn, next) in candidates.all() {
                if let Some(bound) = self
                    .table
                    .get(next)
                    .and_then(|bounds| bounds.settle(-alpha - 1))
                    .filter(|&bound| -bound > alpha)
                {
                    return (-bound, turn);
                }
            }
        }
        if let Some(depth) = order::look_ahead(empties).filter(|_| moves & (moves - 1) != 0) {
            candidates.refine(
                #[inline(always)]
                |next| {
                    strong::search(
                        isa,
                        next,
                        depth,
                        -strong::INFINITY,
                        strong::INFINITY,
                        &mut self.nodes,
                    )
                },
            );
        }
        while let Some((turn, next)) = candidates.pop() {
            let bound = -self.search(isa, next, -alpha - 1, empties - 1);
            if bound > best.0 {
                best = (bound, turn);
                if bound > alpha {
                    break;
                }
            }
        }
        best
    }
}

/// The most that can be scored given their stable discs, if that is no more than `alpha`. Early on
/// so few are stable that only a high `alpha` is worth the count.
#[inline(always)]
fn stability_cut(board: Board, alpha: i32, empties: u32) -> Option<i32> {
    let ceiling = |discs: u64| 64 - 2 * discs.count_ones() as i32;
    if alpha < 2 * empties as i32 - 4 || ceiling(board.theirs) > alpha {
        return None;
    }
    Some(ceiling(board.their_stable())).filter(|&ceiling| ceiling <= alpha)
}

#[cfg(test)]
mod tests {
    use super::super::board::tests::{plain_flips, random_game};
    use super::*;

    fn minimax(board: Board, passed: bool) -> i32 {
        let children = ones(board.empty())
            .map(|square| (square, plain_flips(board, square)))
            .filter(|&(_, flips)| flips != 0);
        let best =
            children.map(|(square, flips)| -minimax(board.flipped(square, flips), false)).max();
        best.unwrap_or_else(|| {
            if passed { board.final_score() } else { -minimax(board.passed(), true) }
        })
    }

    #[test]
    fn scores_and_best_moves_are_those_of_plain_minimax() {
        let mut endgame = Endgame::new(9, u64::MAX);
        for (number, game) in (0..150).map(random_game).enumerate() {
            for board in
                game.into_iter().filter(|board| board.empties() <= if number < 12 { 9 } else { 7 })
            {
                let score = minimax(board, false);
                assert_eq!(endgame.score(board).unwrap(), score, "{board:?}");
                let best = endgame.best_moves(board, false).unwrap();
                assert!(
                    best.iter().all(|&turn| -minimax(
                        rules::play(crate::cpu::Portable, board, turn),
                        false
                    ) == score)
                );
            }
        }
    }

    /// Beyond the reach of minimax, a score must still be the best of its children's.
    #[test]
    fn deep_scores_are_consistent() {
        for board in (0..6).flat_map(random_game).filter(|board| board.empties() == 16) {
            let score = |board: Board| Endgame::new(16, u64::MAX).score(board).unwrap();
            let children = ones(board.moves(crate::cpu::Portable))
                .map(|square| -score(board.after(crate::cpu::Portable, square)));
            assert_eq!(
                children.max().unwrap_or_else(|| -score(board.passed())),
                score(board.canonical())
            );
            assert!(Endgame::new(16, 100).score(board).is_err());
        }
    }
}
