//! The strategy that holds many boards to a draw: answer on the board where the opponent played.
//!
//! It is checked on one board. Call a board *held* by a player if whatever the opponent plays
//! there has an answer that leaves it held, if a spare move there can leave it held too, and if
//! the opponent never wins it. A player who holds every board can keep it so: answer where there is
//! something to answer, and otherwise make a spare move. If both players can, nobody wins another
//! board.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bits::Bits;
use super::board::{Boards, Position};
use super::geometry::Geometry;
use crate::duel::Rules;
use crate::duel::players::{Agent, Failure, Player, Situation, Traits};
use crate::duel::solve::{SharedGame, Solution, Theory};
use crate::input::Problem;

/// Larger boards have too many positions to check.
const MAX_AREA: usize = 16;

const RULE: &str = "Either player can answer on the board where the other has just played, and \
    make a spare move when there is nothing to answer. Every line of that strategy was checked on \
    one board, for both seats: the opponent never wins a board.";

pub fn suits(geometry: &Geometry) -> bool {
    geometry.area() <= MAX_AREA
}

/// One board, as its holder sees it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Marks {
    ours: u16,
    theirs: u16,
}

impl Marks {
    fn with_ours(self, square: usize) -> Self {
        Self { ours: self.ours | 1 << square, ..self }
    }

    fn with_theirs(self, square: usize) -> Self {
        Self { theirs: self.theirs | 1 << square, ..self }
    }

    /// As the opponent sees it.
    fn turned(self) -> Self {
        Self { ours: self.theirs, theirs: self.ours }
    }
}

struct Pairing<'a, const N: usize> {
    rules: &'a Boards<N>,
    /// The same game on one board.
    one: Boards<1>,
    held: FxHashMap<Marks, bool>,
}

impl<'a, const N: usize> Pairing<'a, N> {
    fn new(rules: &'a Boards<N>) -> Self {
        Self {
            rules,
            one: Boards::new(Geometry { boards: 1, to_win: 1, ..rules.geometry }),
            held: FxHashMap::default(),
        }
    }

    fn free(&self, Marks { ours, theirs }: Marks) -> impl Iterator<Item = usize> + use<N> {
        self.one.playable(self.one.start.open & !Bits([(ours | theirs).into()])).squares()
    }

    /// Whether the board is won, and if so whether by the holder.
    fn winner(&self, marks: Marks) -> Option<bool> {
        let has_line = |marks: u16| self.one.has_line(Bits([marks.into()]));
        let misere = self.one.geometry.misere;
        if has_line(marks.ours) { Some(!misere) } else { has_line(marks.theirs).then_some(misere) }
    }

    fn holds(&mut self, marks: Marks) -> bool {
        if let Some(known) = self.winner(marks).or_else(|| self.held.get(&marks).copied()) {
            return known;
        }
        let holds = self.can_mend(marks)
            && self.free(marks).all(|square| self.can_mend(marks.with_theirs(square)));
        self.held.insert(marks, holds);
        holds
    }

    /// Whether the board is over and not lost, or the holder has a move there that holds it.
    fn can_mend(&mut self, marks: Marks) -> bool {
        self.winner(marks).unwrap_or_else(|| {
            self.free(marks).next().is_none()
                || self.free(marks).any(|square| self.holds(marks.with_ours(square)))
        })
    }

    /// The boards still in play, as the side to move sees them.
    fn boards(&self, position: &Position<N>) -> Vec<(usize, Marks)> {
        let area = self.rules.geometry.area();
        let part = |marks: Bits<N>, board: usize| {
            ((marks >> (board * area)).0[0] & ((1 << area) - 1)) as u16
        };
        let open = (0..self.rules.geometry.boards).filter(|&board| part(position.open, board) != 0);
        let marks = |board| Marks {
            ours: part(position.mine, board),
            theirs: part(position.theirs, board),
        };
        open.map(|board| (board, marks(board))).collect()
    }
}

pub fn theory<const N: usize>(rules: &Boards<N>, _: usize) -> Box<dyn Theory<Boards<N>> + '_> {
    Box::new(Pairing::new(rules))
}

impl<const N: usize> Theory<Boards<N>> for Pairing<'_, N> {
    /// The side to move may have one board to mend first; the other side may have none.
    fn solve(&mut self, position: &Position<N>) -> Option<Solution> {
        let boards = self.boards(position);
        let loose: Vec<Marks> =
            boards.iter().map(|&(_, marks)| marks).filter(|&marks| !self.holds(marks)).collect();
        let mover_holds = loose.len() <= 1 && loose.into_iter().all(|marks| self.can_mend(marks));
        (mover_holds && boards.iter().all(|&(_, marks)| self.holds(marks.turned())))
            .then_some(Solution::DRAW)
    }

    fn rule(&self) -> Option<String> {
        Some(RULE.to_owned())
    }
}

struct PairingPlayer<const N: usize>(Arc<SharedGame<Boards<N>>>);

pub fn player<const N: usize>(
    game: &Arc<SharedGame<Boards<N>>>,
) -> Result<Box<dyn Player<Boards<N>>>, Problem> {
    if !suits(&game.rules.geometry) {
        let fault = format!("the `pairing` player needs boards of at most {MAX_AREA} squares");
        return Err(Problem::new(fault).help("take smaller boards, or another kind"));
    }
    Ok(Box::new(PairingPlayer(Arc::clone(game))))
}

impl<const N: usize> Player<Boards<N>> for PairingPlayer<N> {
    fn traits(&self) -> Traits {
        Traits::default()
    }

    fn agent(&self) -> Box<dyn Agent<Boards<N>> + '_> {
        Box::new(Pairing::new(&self.0.rules))
    }
}

impl<const N: usize> Agent<Boards<N>> for Pairing<'_, N> {
    /// Mends a board that needs it, else answers the last move, else makes a spare one. Where the
    /// strategy fails, any move will do.
    fn best_moves(
        &mut self,
        decision: Situation<'_, Boards<N>>,
        moves: &mut Vec<u16>,
    ) -> Result<(), Failure> {
        let area = self.rules.geometry.area();
        let boards = self.boards(decision.position);
        let loose = boards.iter().find(|&&(_, marks)| !self.holds(marks) && self.can_mend(marks));
        let answered = boards.iter().find(|&&(board, _)| {
            decision.history.last().is_some_and(|&last| usize::from(last) / area == board)
        });
        for &(board, marks) in loose.or(answered).map_or(&boards[..], std::slice::from_ref) {
            for square in self.free(marks) {
                if self.holds(marks.with_ours(square)) {
                    moves.push((board * area + square) as u16);
                }
            }
        }
        if moves.is_empty() {
            self.rules.moves(decision.position, moves);
        }
        Ok(())
    }
}
