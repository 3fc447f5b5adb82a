//! The one trait that a two-player game implements.

use std::hash::Hash;
use std::ops::Neg;

use super::diagram::Diagram;
use crate::random::Trial;

/// How a game ends for the side to move. Negation gives the same end for the other side.
///
/// ```
/// use playlab::duel::Value;
///
/// // A position is worth the best of its moves, each as the opponent's loss or gain.
/// let for_opponent = [Value::Win, Value::Draw];
/// assert_eq!(for_opponent.map(|value| -value).into_iter().max(), Some(Value::Draw));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// It loses.
    Loss = -1,
    /// Nobody wins.
    Draw = 0,
    /// It wins.
    Win = 1,
}

impl Value {
    /// The same result for the side that moves `plies` earlier or later.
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
///
/// ```
/// use playlab::duel::{Rules, Value};
///
/// /// Take one counter or two. Whoever takes the last wins.
/// struct Heap(u32);
///
/// impl Rules for Heap {
///     type Position = u32;
///     type Move = u32;
///
///     fn start(&self) -> u32 {
///         self.0
///     }
///
///     fn outcome(&self, &left: &u32) -> Option<Value> {
///         (left == 0).then_some(Value::Loss)
///     }
///
///     fn moves(&self, &left: &u32, moves: &mut Vec<u32>) {
///         moves.extend(1..=left.min(2));
///     }
///
///     fn play(&self, left: &u32, taken: u32) -> u32 {
///         left - taken
///     }
///
///     fn name(&self, _: &u32, taken: u32) -> String {
///         format!("take {taken}")
///     }
/// }
///
/// // The first player takes both counters, so the second, who is then to move, has lost.
/// let heap = Heap(2);
/// assert_eq!(heap.outcome(&heap.play(&heap.start(), 2)), Some(Value::Loss));
/// ```
pub trait Rules: Send + Sync + Sized + 'static {
    /// All that the rest of the game depends on. Small positions make for large solvable games.
    type Position: Copy + Eq + Hash + Send + Sync;
    /// One player's move.
    type Move: Copy + Eq + Send + Sync;

    /// Where play begins.
    fn start(&self) -> Self::Position;

    /// The result for the side to move, if the game is over.
    fn outcome(&self, position: &Self::Position) -> Option<Value>;

    /// Appends the legal moves, in a fixed order. It is asked only of a game that is not over,
    /// which has at least one.
    fn moves(&self, position: &Self::Position, moves: &mut Vec<Self::Move>);

    /// The position after a legal move, as the opponent sees it.
    fn play(&self, position: &Self::Position, mv: Self::Move) -> Self::Position;

    /// A move as people would write it.
    fn name(&self, position: &Self::Position, mv: Self::Move) -> String;

    /// Whether a position can come again; by default, none can. Endless play is a draw.
    fn can_repeat(&self) -> bool {
        false
    }

    /// One position that stands for all those with the same future, such as mirror images. It
    /// saves work, and by default is the position itself.
    fn canonical(&self, position: &Self::Position) -> Self::Position {
        *position
    }

    /// A guess, within a million of 0, at how well the side to move stands. It guides the `search`
    /// player and the solver's order of moves, and never changes a solution.
    fn estimate(&self, _position: &Self::Position) -> i32 {
        0
    }

    /// The board, if replays are to have a picture. `ply` counts the moves since the start.
    fn diagram(&self, _position: &Self::Position, _ply: usize) -> Option<Diagram> {
        None
    }

    /// The square that a move ends on, counted from 0 in the diagram's order. A picture writes the
    /// move's number there.
    fn square(&self, _turn: Self::Move) -> Option<usize> {
        None
    }

    /// The board after a move. `ply` counts the moves with that one.
    #[doc(hidden)]
    fn diagram_after(
        &self,
        position: &Self::Position,
        mv: Self::Move,
        ply: usize,
    ) -> Option<Diagram> {
        self.diagram(&self.play(position, mv), ply)
    }

    /// The opening book, if there is one: the same rules from each start. Trials take the starts in turn.
    #[doc(hidden)]
    fn book(&self) -> &[Self] {
        &[]
    }

    /// A game from the start in one line, as other programs read it. By default, the moves' names.
    #[doc(hidden)]
    fn transcript(&self, moves: &[Self::Move]) -> String {
        names(self, moves).join(" ")
    }

    // The built-in games override the next two for speed. No other crate can, since it cannot name
    // what they return, so they stay free to change.

    /// Plays up to `limit` moves. `pick` is told the ply and the number of moves, and chooses one.
    #[doc(hidden)]
    fn playout(
        &self,
        start: &Self::Position,
        limit: usize,
        scratch: &mut Vec<Self::Move>,
        mut pick: impl FnMut(usize, usize) -> usize,
    ) -> Playout<Self::Position> {
        let (mut position, mut ply) = (*start, 0);
        while ply < limit && self.outcome(&position).is_none() {
            scratch.clear();
            self.moves(&position, scratch);
            position = self.play(&position, scratch[pick(ply, scratch.len())]);
            ply += 1;
        }
        Playout { last: position, plies: ply }
    }

    /// Counts the games of `depth` plies, or fewer if they end.
    #[doc(hidden)]
    fn leaves(
        &self,
        position: &Self::Position,
        depth: u32,
        scratch: &mut Vec<Self::Move>,
    ) -> Leaves {
        if depth == 0 || self.outcome(position).is_some() {
            return Leaves { found: 1, visited: 1 };
        }
        let first = scratch.len();
        self.moves(position, scratch);
        let mut total = Leaves { found: 0, visited: 1 };
        for index in first..scratch.len() {
            let below = if depth == 1 {
                Leaves { found: 1, visited: 0 }
            } else {
                self.leaves(&self.play(position, scratch[index]), depth - 1, scratch)
            };
            total.found += below.found;
            total.visited += below.visited;
        }
        scratch.truncate(first);
        total
    }
}

/// Where a playout stopped, and after how many moves.
#[derive(Debug, PartialEq, Eq)]
pub struct Playout<P> {
    pub(crate) last: P,
    pub(crate) plies: usize,
}

/// A count of games, and the positions visited to make it.
pub struct Leaves {
    pub(crate) found: u64,
    pub(crate) visited: u64,
}

/// The legal moves of a position that may be over.
pub(crate) fn legal<R: Rules>(rules: &R, position: &R::Position) -> Vec<R::Move> {
    let mut moves = Vec::new();
    if rules.outcome(position).is_none() {
        rules.moves(position, &mut moves);
    }
    moves
}

/// The rules with this trial's start from the opening book, if there is a book.
pub(crate) fn opened<R: Rules>(rules: &R, trial: Trial) -> &R {
    trial
        .number
        .checked_rem(rules.book().len() as u64)
        .map_or(rules, |line| &rules.book()[line as usize])
}

/// The names of moves played from the start.
pub(crate) fn names<R: Rules>(rules: &R, moves: &[R::Move]) -> Vec<String> {
    let mut position = rules.start();
    let mut names = Vec::new();
    for &mv in moves {
        names.push(rules.name(&position, mv));
        position = rules.play(&position, mv);
    }
    names
}
