//! The rules, for boards whose squares fit in `N` words.

use itertools::iproduct;

use super::bits::Bits;
use super::geometry::Geometry;
use crate::cpu::{ones, with_isa};
use crate::duel::{Diagram, Mark, Playout, Rules, Value, square_name};

/// One board with at most this many squares has its lines looked up, not sought.
const MAX_TABULATED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position<const N: usize> {
    pub mine: Bits<N>,
    pub theirs: Bits<N>,
    /// The empty squares of the boards that nobody has won.
    pub open: Bits<N>,
    /// The boards won by the side to move, and by the other.
    pub won: [u8; 2],
}

/// One way that a line can run.
struct Direction<const N: usize> {
    /// From each square of a line to the next.
    step: usize,
    /// The squares where a line can start.
    starts: Bits<N>,
}

pub struct Boards<const N: usize> {
    pub geometry: Geometry,
    pub start: Position<N>,
    pub x_starts: bool,
    /// By board, its squares.
    pub regions: Vec<Bits<N>>,
    /// The directions in which a line fits on a board.
    directions: Vec<Direction<N>>,
    /// The bottom row, or every square if there is no gravity.
    floor: Bits<N>,
    /// Each rotation or mirror image other than the identity, as the square that each square goes to.
    symmetries: Vec<Vec<u16>>,
    /// By set of squares, whether it holds a line; empty unless the game is that small.
    lined: Vec<bool>,
}

impl<const N: usize> Boards<N> {
    pub fn new(geometry: Geometry) -> Self {
        let Geometry { width, height, line, gravity, .. } = geometry;
        let fits_across = |x: usize| x + line <= width;
        let fits_down = |y: usize| y + line <= height;
        let mut directions = vec![
            Direction { step: 1, starts: geometry.select(|x, _| fits_across(x)) },
            Direction { step: width, starts: geometry.select(|_, y| fits_down(y)) },
            Direction {
                step: width + 1,
                starts: geometry.select(|x, y| fits_across(x) && fits_down(y)),
            },
            Direction {
                step: width - 1,
                starts: geometry.select(|x, y| x + 1 >= line && fits_down(y)),
            },
        ];
        directions.retain(|direction| direction.starts != Bits::NONE);
        let open = (0..geometry.squares()).collect();
        let region =
            |board: usize| (board * geometry.area()..(board + 1) * geometry.area()).collect();
        let mut boards = Self {
            geometry,
            start: Position { mine: Bits::NONE, theirs: Bits::NONE, open, won: [0; 2] },
            x_starts: true,
            regions: (0..geometry.boards).map(region).collect(),
            directions,
            floor: geometry.select(|_, y| !gravity || y + 1 == height),
            symmetries: geometry.symmetries(),
            lined: Vec::new(),
        };
        if geometry.boards == 1 && geometry.area() <= MAX_TABULATED {
            boards.lined =
                (0..1 << geometry.area()).map(|set| boards.has_line(ones(set).collect())).collect();
        }
        boards
    }

    #[inline(always)]
    pub fn has_line(&self, marks: Bits<N>) -> bool {
        if let Some(&lined) = self.lined.get(marks.0[0] as usize) {
            return lined;
        }
        let starts = |&Direction { step, starts }: &Direction<N>| {
            (0..self.geometry.line).fold(starts, |starts, index| starts & marks >> (index * step))
        };
        self.directions.iter().fold(Bits::NONE, |any, direction| any | starts(direction))
            != Bits::NONE
    }

    /// The open squares that are not above another.
    #[inline(always)]
    pub fn playable(&self, open: Bits<N>) -> Bits<N> {
        if self.geometry.gravity {
            open & (self.floor | !(open >> self.geometry.width))
        } else {
            open
        }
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
        match position.won.map(|won| won >= self.geometry.to_win) {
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
        let mark = Bits::one(square.into());
        let [ours, others] = position.won;
        let mut next = Position {
            mine: position.theirs,
            theirs: position.mine | mark,
            open: position.open & !mark,
            won: [others, ours],
        };
        let board =
            if self.geometry.boards == 1 { 0 } else { usize::from(square) / self.geometry.area() };
        let region = self.regions[board];
        if self.has_line(next.theirs & region) {
            next.open = next.open & !region;
            next.won[usize::from(!self.geometry.misere)] += 1;
        }
        next
    }

    fn name(&self, _: &Position<N>, square: u16) -> String {
        let (square, area) = (usize::from(square), self.geometry.area());
        let name = square_name(square % area, self.geometry.width);
        if self.geometry.boards == 1 { name } else { format!("{}:{name}", square / area + 1) }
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
                .then(|| Mark::new(position.mine.has(square) == x_moves, 0.8))
        };
        let Geometry { width, height, line, .. } = self.geometry;
        let runs = iproduct!(&self.directions, 0..self.geometry.squares())
            .filter(|(way, first)| way.starts.has(*first));
        let runs = runs.map(|(way, first)| (0..line).map(move |place| first + place * way.step));
        let sides = [position.mine, position.theirs];
        let lines =
            runs.filter(|run| sides.iter().any(|side| run.clone().all(|square| side.has(square))));
        let diagram = Diagram::new(width, height, (0..self.geometry.squares()).map(mark));
        let sides = ["X, in black", "O, in white"].map(String::from);
        Some(diagram.with_sides(sides, self.x_starts).with_line(lines.flatten()))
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
    ) -> Playout<Position<N>> {
        with_isa!(|isa| {
            let (mut position, mut ply) = (*start, 0);
            while ply < limit && self.outcome(&position).is_none() {
                let playable = self.playable(position.open);
                let square = playable.nth(isa, pick(ply, playable.len()));
                position = self.play(&position, square as u16);
                ply += 1;
            }
            Playout { last: position, plies: ply }
        })
    }
}
