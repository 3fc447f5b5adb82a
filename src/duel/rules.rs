//! The one trait that a two-player game implements.

use std::hash::Hash;
use std::ops::Neg;

use super::Diagram;

/// How a game ends for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// −1
    Loss = -1,
    /// 0
    Draw = 0,
    /// +1
    Win = 1,
}

impl Value {
    /// The same end for the side that moves `plies` earlier or later.
    #[inline]
    pub(crate) fn after(self, plies: usize) -> Self {
        if plies.is_multiple_of(2) { self } else { -self }
    }

    pub(crate) fn points(self) -> f64 {
        f64::from(self as i8 + 1) / 2.0
    }

    pub(crate) fn of_sign(number: i32) -> Self {
        [Self::Loss, Self::Draw, Self::Win][(number.signum() + 1) as usize]
    }
}

impl Neg for Value {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::of_sign(-(self as i32))
    }
}

/// The rules of a game in which two players move by turns, with nothing hidden and no chance.
///
/// A position is as the side to move sees it, so it need not say whose turn it is. Turns always
/// alternate: a player who must pass has one move, which passes.
pub trait Rules: Send + Sync + Sized + 'static {
    /// All that the rest of the game depends on. Small positions make for large solvable games.
    type Position: Copy + Eq + Hash + Send + Sync;
    /// One turn.
    type Move: Copy + Eq + Send + Sync;

    /// Where play begins.
    fn start(&self) -> Self::Position;

    /// The result for the side to move, if the game is over.
    fn outcome(&self, position: &Self::Position) -> Option<Value>;

    /// Appends the legal moves, in a fixed order. A game that is not over has at least one.
    fn moves(&self, position: &Self::Position, moves: &mut Vec<Self::Move>);

    /// The position after a legal move, as the opponent sees it.
    fn play(&self, position: &Self::Position, turn: Self::Move) -> Self::Position;

    /// A move as people would write it.
    fn name(&self, position: &Self::Position, turn: Self::Move) -> String;

    /// Whether a position can come again. Endless play is a draw.
    fn can_repeat(&self) -> bool {
        false
    }

    /// One position that stands for all those with the same future, such as mirror images.
    fn canonical(&self, position: &Self::Position) -> Self::Position {
        *position
    }

    /// A guess, within a million of 0, at how well the side to move stands. It guides the `search`
    /// player and the solver's order of moves, and never changes a solution.
    fn estimate(&self, _position: &Self::Position) -> i32 {
        0
    }

    /// The board, for pictures. `ply` counts the moves since the start.
    fn diagram(&self, _position: &Self::Position, _ply: usize) -> Option<Diagram> {
        None
    }

    /// The square of the diagram that a move ends on.
    fn square(&self, _turn: Self::Move) -> Option<usize> {
        None
    }

    /// Plays up to `limit` moves, and gives the last position and the number played. `pick` is
    /// told the ply and the number of moves, and chooses one. Override it only to be faster.
    fn playout(
        &self,
        start: &Self::Position,
        limit: usize,
        scratch: &mut Vec<Self::Move>,
        mut pick: impl FnMut(usize, usize) -> usize,
    ) -> (Self::Position, usize) {
        let (mut position, mut ply) = (*start, 0);
        while ply < limit && self.outcome(&position).is_none() {
            scratch.clear();
            self.moves(&position, scratch);
            position = self.play(&position, scratch[pick(ply, scratch.len())]);
            ply += 1;
        }
        (position, ply)
    }

    /// The games of `depth` plies, or fewer if they end, and the positions visited to count them.
    /// Override it only to be faster.
    fn leaves(
        &self,
        position: &Self::Position,
        depth: u32,
        scratch: &mut Vec<Self::Move>,
    ) -> (u64, u64) {
        if depth == 0 || self.outcome(position).is_some() {
            return (1, 1);
        }
        let first = scratch.len();
        self.moves(position, scratch);
        let (mut leaves, mut visited) = (0, 1);
        for index in first..scratch.len() {
            let below = if depth == 1 {
                (1, 0)
            } else {
                self.leaves(&self.play(position, scratch[index]), depth - 1, scratch)
            };
            (leaves, visited) = (leaves + below.0, visited + below.1);
        }
        scratch.truncate(first);
        (leaves, visited)
    }
}

/// The legal moves of a position that may be over.
pub(crate) fn legal<R: Rules>(rules: &R, position: &R::Position) -> Vec<R::Move> {
    let mut moves = Vec::new();
    if rules.outcome(position).is_none() {
        rules.moves(position, &mut moves);
    }
    moves
}
