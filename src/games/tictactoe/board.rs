//! The rules. Squares are numbered board by board, and along the rows from the top.

use itertools::{Itertools, iproduct};

use super::bits::Bits;
use crate::cpu::{self, with_isa};
use crate::duel::{Diagram, Mark, Rules, Value, square_name};

/// One board with at most this many squares has its lines looked up, not sought.
const MAX_TABULATED: usize = 12;

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub width: usize,
    pub height: usize,
    pub line: usize,
    pub boards: usize,
    pub to_win: u8,
    pub gravity: bool,
    pub misere: bool,
}

impl Shape {
    /// The squares of one board.
    pub fn area(&self) -> usize {
        self.width * self.height
    }

    pub fn squares(&self) -> usize {
        self.boards * self.area()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position<const N: usize> {
    pub mine: Bits<N>,
    pub theirs: Bits<N>,
    /// The empty squares of the boards that nobody has won.
    pub open: Bits<N>,
    /// The boards won by the side to move, and by the other.
    pub won: [u8; 2],
}

pub struct Boards<const N: usize> {
    pub shape: Shape,
    pub start: Position<N>,
    pub x_starts: bool,
    /// By board, its squares.
    pub regions: Vec<Bits<N>>,
    /// For each direction, the step between squares and the squares where a line can start.
    directions: Vec<(usize, Bits<N>)>,
    /// The bottom row, or every square if there is no gravity.
    floor: Bits<N>,
    /// Each turn or mirror image other than the identity, as the square that each square goes to.
    symmetries: Vec<Vec<u16>>,
    /// By set of squares, whether it holds a line; empty unless the game is that small.
    lined: Vec<bool>,
}

impl<const N: usize> Boards<N> {
    pub fn new(shape: Shape) -> Self {
        let Shape { width, height, line, .. } = shape;
        let place = |square: usize| (square % width, square / width % height);
        let all = |test: &dyn Fn(usize, usize) -> bool| {
            (0..shape.squares())
                .filter(|&square| test(place(square).0, place(square).1))
                .collect::<Bits<N>>()
        };
        let (across, down) = (|x: usize| x + line <= width, |y: usize| y + line <= height);
        let directions = [
            (1, all(&|x, _| across(x))),
            (width, all(&|_, y| down(y))),
            (width + 1, all(&|x, y| across(x) && down(y))),
            (width - 1, all(&|x, y| x + 1 >= line && down(y))),
        ];
        let flips = iproduct!([false, true], [false, true], [false, true]).skip(1);
        let allowed = flips.filter(|&(_, flip_y, turn)| {
            !(shape.gravity && (flip_y || turn)) && (!turn || width == height)
        });
        let image = |(flip_x, flip_y, turn): (bool, bool, bool), square: usize| {
            let (x, y) = place(square);
            let (x, y) =
                (if flip_x { width - 1 - x } else { x }, if flip_y { height - 1 - y } else { y });
            (square / shape.area() * shape.area()
                + if turn { x * width + y } else { y * width + x }) as u16
        };
        let mut boards = Self {
            shape,
            start: Position {
                mine: Bits::NONE,
                theirs: Bits::NONE,
                open: all(&|_, _| true),
                won: [0; 2],
            },
            x_starts: true,
            regions: (0..shape.boards)
                .map(|board| (board * shape.area()..(board + 1) * shape.area()).collect())
                .collect(),
            directions: directions
                .into_iter()
                .filter(|&(_, starts)| starts != Bits::NONE)
                .collect(),
            floor: all(&|_, y| !shape.gravity || y + 1 == height),
            symmetries: allowed
                .map(|flips| (0..shape.squares()).map(|square| image(flips, square)).collect())
                .collect(),
            lined: Vec::new(),
        };
        if shape.boards == 1 && shape.area() <= MAX_TABULATED {
            boards.lined = (0..1 << shape.area())
                .map(|set| boards.has_line(cpu::ones(set).collect()))
                .collect();
        }
        boards
    }

    #[inline(always)]
    pub fn has_line(&self, marks: Bits<N>) -> bool {
        if let Some(&lined) = self.lined.get(marks.0[0] as usize) {
            return lined;
        }
        let starts = |&(step, starts): &(usize, Bits<N>)| {
            (0..self.shape.line).fold(starts, |starts, index| starts & marks >> (index * step))
        };
        self.directions.iter().fold(Bits::NONE, |any, direction| any | starts(direction))
            != Bits::NONE
    }

    /// The open squares that are not above another.
    #[inline(always)]
    pub fn playable(&self, open: Bits<N>) -> Bits<N> {
        if self.shape.gravity { open & (self.floor | !(open >> self.shape.width)) } else { open }
    }
}

impl<const N: usize> Rules for Boards<N> {
    type Position = Position<N>;
    type Move = u16;

    fn start(&self) -> Position<N> {
        self.start
    }

    #[inline(always)]
    fn outcome(&self, position: &Position<N>) -> Option<Value> {
        match position.won.map(|won| won >= self.shape.to_win) {
            [true, _] => Some(Value::Win),
            [_, true] => Some(Value::Loss),
            _ => (position.open == Bits::NONE).then_some(Value::Draw),
        }
    }

    fn moves(&self, position: &Position<N>, moves: &mut Vec<u16>) {
        moves.extend(self.playable(position.open).squares().map(|square| square as u16));
    }

    #[inline(always)]
    fn play(&self, position: &Position<N>, square: u16) -> Position<N> {
        let (mark, [ours, others]) = (Bits::one(square.into()), position.won);
        let mut next = Position {
            mine: position.theirs,
            theirs: position.mine | mark,
            open: position.open & !mark,
            won: [others, ours],
        };
        let region = self.regions
            [if self.shape.boards == 1 { 0 } else { usize::from(square) / self.shape.area() }];
        if self.has_line(next.theirs & region) {
            next.open = next.open & !region;
            next.won[usize::from(!self.shape.misere)] += 1;
        }
        next
    }

    fn name(&self, _: &Position<N>, square: u16) -> String {
        let (board, square) =
            (usize::from(square) / self.shape.area(), usize::from(square) % self.shape.area());
        let name = square_name(square, self.shape.width);
        if self.shape.boards == 1 { name } else { format!("{}:{name}", board + 1) }
    }

    /// Marks on a board that is won or full no longer matter.
    fn canonical(&self, position: &Position<N>) -> Position<N> {
        let live = self
            .regions
            .iter()
            .filter(|&&region| region & position.open != Bits::NONE)
            .fold(Bits::NONE, |live, &region| live | region);
        let (mine, theirs) = (position.mine & live, position.theirs & live);
        let images = self.symmetries.iter().map(|to| {
            [mine, theirs].map(|marks| {
                marks.squares().map(|square| usize::from(to[square])).collect::<Bits<N>>()
            })
        });
        let [mine, theirs] = images.fold([mine, theirs], Ord::min);
        Position { mine, theirs, open: live & !(mine | theirs), won: position.won }
    }

    fn diagram(&self, position: &Position<N>, ply: usize) -> Option<Diagram> {
        let x_moves = self.x_starts == ply.is_multiple_of(2);
        let mark = |square: usize| {
            (position.mine | position.theirs)
                .has(square)
                .then(|| Mark { is_dark: position.mine.has(square) == x_moves, size: 0.8 })
        };
        Some(Diagram {
            width: self.shape.width,
            height: self.shape.height,
            squares: (0..self.shape.squares()).map(mark).collect_vec(),
        })
    }

    fn square(&self, square: u16) -> Option<usize> {
        Some(square.into())
    }

    #[inline]
    fn playout(
        &self,
        start: &Position<N>,
        limit: usize,
        _: &mut Vec<u16>,
        mut pick: impl FnMut(usize, usize) -> usize,
    ) -> (Position<N>, usize) {
        with_isa!(|isa| {
            let (mut position, mut ply) = (*start, 0);
            while ply < limit && self.outcome(&position).is_none() {
                let playable = self.playable(position.open);
                position =
                    self.play(&position, playable.nth(isa, pick(ply, playable.len())) as u16);
                ply += 1;
            }
            (position, ply)
        })
    }
}
