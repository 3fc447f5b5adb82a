//! The rules. Those on which printed versions disagree are parameters.

use std::iter::repeat_n;

use super::position::{ALL, MOVER, OPPONENT, Position, Squares, Start};
use crate::cpu::ones;
use crate::duel::{Diagram, Mark, Rules, Value, square_name};

const LINES: [Squares; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const SIZE_NAMES: [&[&str]; 3] = [&["piece"], &["small", "large"], &["small", "medium", "large"]];
const SIZE_LETTERS: [&[&str]; 3] = [&[""], &["S", "L"], &["S", "M", "L"]];

/// For each set of squares: the squares that would complete a line, and in the tenth bit whether
/// the set holds a line already.
const THREATS: [u16; 512] = {
    let (mut table, mut entry) = ([0; 512], 0);
    while entry < 512 * 8 {
        let (set, line) = (entry / 8, LINES[entry % 8]);
        let lacking = line & !(set as Squares);
        table[set] |= match lacking.count_ones() {
            0 => 1 << 9,
            1 => lacking as u16,
            _ => 0,
        };
        entry += 1;
    }
    table
};

#[inline]
fn has_line(squares: Squares) -> bool {
    THREATS[squares as usize % 512] >> 9 == 1
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Uncovering {
    MayCover,
    Loses,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum BothLines {
    Opponent,
    Mover,
    Draw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    size: u8,
    to: u8,
    /// The square that the piece leaves, or none if it comes from the hand.
    from: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct Gobblers {
    pub sizes: usize,
    pub moving: bool,
    pub cover_own: bool,
    pub uncovering: Uncovering,
    pub both_lines: BothLines,
    pub start: Start,
}

impl Gobblers {
    /// The squares that a piece of this size may go to.
    #[inline]
    fn targets(&self, position: Position, size: usize) -> Squares {
        ALL & !position.at_least(size) & if self.cover_own { ALL } else { !position.tops(MOVER) }
    }

    /// Whether the mover has placed fewer than both pieces of this size.
    #[inline]
    fn in_hand(position: Position, size: usize) -> bool {
        let placed = position.pieces(MOVER, size);
        placed & placed.wrapping_sub(1) == 0
    }

    #[inline]
    fn movable(&self, position: Position, size: usize) -> Squares {
        if self.moving { position.pieces(MOVER, size) & !position.at_least(size + 1) } else { 0 }
    }
}

impl Rules for Gobblers {
    type Position = Position;
    type Move = Move;

    fn start(&self) -> Position {
        self.start.position
    }

    #[inline]
    fn outcome(&self, &position: &Position) -> Option<Value> {
        let can_move = |size: usize| {
            (Self::in_hand(position, size) || self.movable(position, size) != 0)
                && self.targets(position, size) != 0
        };
        match (has_line(position.tops(MOVER)), has_line(position.tops(OPPONENT)), self.both_lines) {
            _ if position == Position::FORFEITED => Some(Value::Win),
            (true, false, _) | (true, true, BothLines::Opponent) => Some(Value::Win),
            (false, true, _) | (true, true, BothLines::Mover) => Some(Value::Loss),
            (false, false, _) if (0..self.sizes).rev().any(can_move) => None,
            _ => Some(Value::Draw),
        }
    }

    /// The largest pieces come first; within a size, those in the hand come before those on the
    /// board.
    fn moves(&self, &position: &Position, moves: &mut Vec<Move>) {
        for size in (0..self.sizes).rev() {
            let targets = self.targets(position, size);
            let sources = ones(self.movable(position, size).into()).map(|square| 1 << square);
            for from in Self::in_hand(position, size).then_some(0).into_iter().chain(sources) {
                ones(targets.into())
                    .for_each(|to| moves.push(Move { size: size as u8, to: to as u8, from }));
            }
        }
    }

    #[inline]
    fn play(&self, position: &Position, Move { size, to, from }: Move) -> Position {
        let lifted = position.toggled(size.into(), from.into());
        if self.uncovering == Uncovering::Loses && has_line(lifted.tops(OPPONENT)) {
            return Position::FORFEITED;
        }
        lifted.toggled(size.into(), 1 << to).turned()
    }

    fn name(&self, _: &Position, Move { size, to, from }: Move) -> String {
        let from =
            ones(from.into()).next().map_or(String::new(), |from| square_name(from, 3) + "-");
        let piece = SIZE_NAMES[self.sizes - 1][usize::from(size)];
        format!("{piece} {from}{}", square_name(to.into(), 3))
    }

    fn can_repeat(&self) -> bool {
        self.moving
    }

    #[inline]
    fn canonical(&self, position: &Position) -> Position {
        position.canonical()
    }

    /// Counts the squares held, the centre most, and those that a large piece could take to make a
    /// line.
    #[inline]
    fn estimate(&self, &position: &Position) -> i32 {
        let worth = |side: usize| {
            let tops = position.tops(side);
            let threats = Squares::from(THREATS[tops as usize % 512]) & ALL & !position.at_least(2);
            (2 * tops.count_ones() + (tops >> 4 & 1) + 4 * threats.count_ones()) as i32
        };
        worth(MOVER) - worth(OPPONENT)
    }

    fn diagram(&self, &position: &Position, ply: usize) -> Option<Diagram> {
        let x_moves = self.start.x_moves == ply.is_multiple_of(2);
        let mark = |side: usize, size: usize| Mark {
            is_dark: (side == MOVER) == x_moves,
            size: 0.9 - 0.2 * (self.sizes - 1 - size) as f64,
            letter: SIZE_LETTERS[self.sizes - 1][size],
        };
        let top = |square: usize| {
            let size = (0..3).rfind(|&size| position.at_least(size) >> square & 1 == 1)?;
            Some(mark(if position.tops(MOVER) >> square & 1 == 1 { MOVER } else { OPPONENT }, size))
        };
        let reserve = |side: usize| {
            let left = |size| {
                repeat_n(mark(side, size), 2 - position.pieces(side, size).count_ones() as usize)
            };
            (0..self.sizes).rev().flat_map(left).collect()
        };
        let is_held =
            |line: &Squares| [MOVER, OPPONENT].iter().any(|&side| line & !position.tops(side) == 0);
        let lines = LINES.into_iter().filter(is_held).flat_map(|line| ones(line.into()));
        let diagram = Diagram::new(3, 3, (0..9).map(top)).with_line(lines);
        let sides = ["X, in black", "O, in white"].map(String::from);
        Some(
            diagram
                .with_sides(sides, self.start.x_moves)
                .with_reserves([ply % 2, 1 - ply % 2].map(reserve)),
        )
    }

    /// A piece that loses the game by being lifted is never put down.
    fn diagram_after(&self, position: &Position, mv: Move, ply: usize) -> Option<Diagram> {
        match self.play(position, mv) {
            Position::FORFEITED => {
                self.diagram(&position.toggled(mv.size.into(), mv.from.into()).turned(), ply)
            }
            after => self.diagram(&after, ply),
        }
    }

    fn square(&self, mv: Move) -> Option<usize> {
        Some(mv.to.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtin::gobblet::position::read;
    use crate::duel::testing::assert_solvers_agree;

    const USUAL: Gobblers = Gobblers {
        sizes: 3,
        moving: true,
        cover_own: true,
        uncovering: Uncovering::MayCover,
        both_lines: BothLines::Opponent,
        start: Start::EMPTY,
    };

    #[test]
    fn the_solvers_agree_with_brute_force_despite_cycles() {
        assert_solvers_agree(Gobblers { sizes: 1, ..USUAL });
        assert_solvers_agree(Gobblers { sizes: 2, moving: false, ..USUAL });
        assert_solvers_agree(Gobblers {
            sizes: 2,
            uncovering: Uncovering::Loses,
            cover_own: false,
            ..USUAL
        });
    }

    #[test]
    fn uncovering_a_line_is_judged_by_the_chosen_rules() {
        let start = read("O1,O1X3,O2/-,-,-/X1,X1,- X", 3).unwrap().position;
        let result = |rules: Gobblers, name: &str| {
            let mut moves = Vec::new();
            rules.moves(&start, &mut moves);
            let mv = moves.into_iter().find(|&mv| rules.name(&start, mv) == name).unwrap();
            rules.outcome(&rules.play(&start, mv)).map(|value| -value)
        };
        assert_eq!(
            ["large b1-b2", "large b1-c1", "large b1-c3"].map(|name| result(USUAL, name)),
            [Some(Value::Loss), None, Some(Value::Loss)]
        );
        assert_eq!(
            result(Gobblers { uncovering: Uncovering::Loses, ..USUAL }, "large b1-c1"),
            Some(Value::Loss)
        );
        assert_eq!(
            result(Gobblers { both_lines: BothLines::Mover, ..USUAL }, "large b1-c3"),
            Some(Value::Win)
        );
    }
}
