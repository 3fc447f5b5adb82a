//! The exact score of a position, by MTD(f) (Plaat et al., 1996).
//!
//! Every search has a null window: it only asks whether the score is above a number. A
//! transposition table makes asking again cheap, and a few such searches pin the score down.

mod last;
mod order;
mod transposition;

use self::order::Candidates;
pub use self::order::MAX_EMPTIES;
use self::transposition::{Bounds, TranspositionTable};
use super::board::{Board, MAX_SCORE, Move, NO_SCORE, PASS};
use super::midgame::{self, INFINITY};
use crate::cpu::{Isa, ones, with_isa};
use crate::game::Monitor;

/// The empty squares from which it pays to order the moves, to store the position, and to look its
/// children up before searching any.
const SORTED: u32 = 6;
const STORED: u32 = 8;
const PROBED_AHEAD: u32 = 12;
/// The table has a fixed size, so a budget buys time: this many positions for each entry.
const NODES_PER_ENTRY: u64 = 300;
/// Progress is reported from this many empty squares up, where a search takes milliseconds.
const REPORTED: u32 = 18;

/// The budget ran out.
#[derive(Debug)]
pub struct Exhausted;

pub struct Endgame<'a> {
    table: TranspositionTable,
    pub nodes: u64,
    max_nodes: u64,
    monitor: Monitor<'a>,
}

impl<'a> Endgame<'a> {
    /// A solver for positions with up to about this many empty squares.
    pub fn new(empties: u32, max_nodes: u64) -> Self {
        Self {
            table: TranspositionTable::new(empties),
            nodes: 0,
            max_nodes,
            monitor: Monitor::NONE,
        }
    }

    /// Reports the share of its budget that it has used. A run that is cancelled has none left.
    pub fn monitored(self, monitor: Monitor<'a>) -> Self {
        Self { monitor, ..self }
    }

    pub fn with_budget(empties: u32, budget: usize) -> Self {
        Self::new(empties, NODES_PER_ENTRY * budget as u64)
    }

    /// Forgets all that it has learnt.
    pub fn reset(&mut self) {
        self.table.clear();
        self.nodes = 0;
    }

    pub fn score(&mut self, board: Board) -> Result<i32, Exhausted> {
        // Scores are even, so the bounds are too.
        let (mut low, mut high, mut guess) = (-MAX_SCORE, MAX_SCORE, 0);
        while low < high {
            let alpha = if guess == low { guess + 1 } else { guess - 1 };
            guess = self.bound(board, alpha)?;
            if guess > alpha { low = guess } else { high = guess }
        }
        Ok(low)
    }

    /// The moves that achieve the score, in order.
    pub fn best_moves(&mut self, board: Board) -> Result<Vec<Move>, Exhausted> {
        let score = self.score(board)?;
        let mut best = Vec::new();
        for mv in moves(board) {
            if self.achieves(board, mv, score)? {
                best.push(mv);
            }
        }
        Ok(best)
    }

    /// The best move that is quickest to find, or `None` if the game is over.
    pub fn best_move(&mut self, board: Board) -> Result<Option<Move>, Exhausted> {
        let score = self.score(board)?;
        let likeliest = self.table.get(board).map(|bounds| bounds.best);
        let mut moves = moves(board);
        moves.sort_by_key(|&mv| Some(mv) != likeliest);
        for mv in moves {
            if self.achieves(board, mv, score)? {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    fn achieves(&mut self, board: Board, mv: Move, score: i32) -> Result<bool, Exhausted> {
        let next = with_isa!(|isa| board.play(isa, mv));
        Ok(-self.bound(next, 1 - score)? >= score)
    }

    /// A lower bound if it is above `alpha`, and otherwise an upper bound.
    pub fn bound(&mut self, board: Board, alpha: i32) -> Result<i32, Exhausted> {
        if board.empties() > MAX_EMPTIES {
            let is_over = with_isa!(|isa| board.is_over(isa));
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
                if empties >= REPORTED
                    && self.monitor.report(self.nodes as f64 / self.max_nodes as f64).is_err()
                {
                    self.max_nodes = 0;
                }
                let (best, mv) = self.try_moves(isa, board, moves, known.best, alpha, empties);
                if empties >= STORED && self.nodes <= self.max_nodes {
                    self.table.put(board, empties, known.narrowed(alpha, best, mv));
                }
                best
            },
        )
    }

    /// The best bound and its move. `first` is tried before the others are even put in order.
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
        let mut best = (NO_SCORE, PASS);
        if first != PASS {
            let next = board.after(isa, first.into());
            best = (-self.search(isa, next, -alpha - 1, empties - 1), first);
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
            for (mv, next) in candidates.all() {
                if let Some(bounds) = self.table.get(next)
                    && let Some(bound) = bounds.settle(-alpha - 1)
                    && -bound > alpha
                {
                    return (-bound, mv);
                }
            }
        }
        let has_choice = moves & (moves - 1) != 0;
        if has_choice && let Some(depth) = order::look_ahead(empties) {
            candidates.refine(
                #[inline(always)]
                |next| midgame::search(isa, next, depth, -INFINITY, INFINITY, &mut self.nodes),
            );
        }
        while let Some((mv, next)) = candidates.pop() {
            let bound = -self.search(isa, next, -alpha - 1, empties - 1);
            if bound > best.0 {
                best = (bound, mv);
                if bound > alpha {
                    break;
                }
            }
        }
        best
    }
}

/// The legal moves, of which a finished game has none.
fn moves(board: Board) -> Vec<Move> {
    with_isa!(|isa| match board.moves(isa) {
        0 if board.is_over(isa) => Vec::new(),
        0 => vec![PASS],
        moves => ones(moves).map(|square| square as Move).collect(),
    })
}

/// The most that the mover can score given the opponent's stable discs, if that is at most `alpha`.
/// Early on so few discs are stable that only a high `alpha` is worth the count.
#[inline(always)]
fn stability_cut(board: Board, alpha: i32, empties: u32) -> Option<i32> {
    let ceiling = |discs: u64| MAX_SCORE - 2 * discs.count_ones() as i32;
    if alpha < 2 * empties as i32 - 4 || ceiling(board.theirs) > alpha {
        return None;
    }
    Some(ceiling(board.their_stable())).filter(|&ceiling| ceiling <= alpha)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtin::othello::board::tests::{plain_flips, random_game};
    use crate::cpu::Portable;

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
            let most = if number < 12 { 9 } else { 7 };
            for board in game.into_iter().filter(|board| board.empties() <= most) {
                let score = minimax(board, false);
                assert_eq!(endgame.score(board).unwrap(), score, "{board:?}");
                if let Some(mv) = endgame.best_move(board).unwrap() {
                    assert_eq!(-minimax(board.play(Portable, mv), false), score, "{board:?}");
                }
            }
        }
    }

    /// Beyond the reach of minimax, a score must still be the best of its children's.
    #[test]
    fn deep_scores_are_consistent() {
        for board in (0..6).flat_map(random_game).filter(|board| board.empties() == 16) {
            let score = |board: Board| Endgame::new(16, u64::MAX).score(board).unwrap();
            let children =
                ones(board.moves(Portable)).map(|square| -score(board.after(Portable, square)));
            assert_eq!(
                children.max().unwrap_or_else(|| -score(board.passed())),
                score(board.canonical())
            );
            assert!(Endgame::new(16, 100).score(board).is_err());
        }
    }
}
