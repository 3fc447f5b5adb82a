use itertools::iproduct;
use proptest::prelude::*;

use super::bits::Bits;
use super::*;
use crate::duel::testing::{assert_solvers_agree, brute_force};
use crate::duel::{Rules, Value};

fn shape(width: usize, height: usize, line: usize, boards: usize, to_win: u8) -> Shape {
    Shape { width, height, line, boards, to_win, gravity: false, misere: false }
}

#[test]
fn the_solvers_agree_with_brute_force() {
    let shapes = [
        shape(3, 3, 3, 1, 1),
        shape(4, 2, 3, 1, 1),
        shape(2, 2, 2, 2, 2),
        shape(3, 1, 2, 3, 2),
        shape(1, 4, 2, 2, 1),
    ];
    for (shape, gravity, misere) in iproduct!(shapes, [false, true], [false, true]) {
        assert_solvers_agree(Boards::<1>::new(Shape { gravity, misere, ..shape }));
        assert_solvers_agree(Boards::<WIDE>::new(Shape { gravity, misere, ..shape }));
    }
}

#[test]
fn the_pairing_argument_is_never_wrong_and_fails_where_there_is_a_win() {
    let shapes = [
        shape(3, 2, 3, 2, 1),
        shape(3, 1, 3, 3, 2),
        shape(4, 1, 3, 3, 1),
        shape(2, 2, 2, 3, 2),
        shape(3, 1, 2, 3, 2),
    ];
    for (shape, gravity, misere) in iproduct!(shapes, [false, true], [false, true]) {
        let rules = Boards::<1>::new(Shape { gravity, misere, ..shape });
        let (values, mut theory) = (brute_force(&rules), pairing::theory(&rules, 0));
        for (position, solution) in
            values.iter().filter(|(position, _)| rules.outcome(position).is_none())
        {
            assert!(
                theory.solve(position).is_none_or(|found| found == *solution),
                "{shape:?} {position:?}"
            );
        }
        if !gravity && !misere {
            let (proved, value) =
                (theory.solve(&rules.start()).is_some(), values[&rules.start()].value);
            assert_eq!(
                (proved, value),
                if shape.line == 3 { (true, Value::Draw) } else { (false, Value::Win) },
                "{shape:?}"
            );
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn lines_are_those_found_square_by_square(width in 1..11usize, height in 1..11usize, line in 1..5usize, marks in prop::collection::vec(prop::bool::weighted(0.3), 300)) {
        let rules = Boards::<WIDE>::new(shape(width, height, line, 3, 1));
        let is_marked = |board: usize, x: i32, y: i32| (0..width as i32).contains(&x) && (0..height as i32).contains(&y) && marks[(board * height + y as usize) * width + x as usize];
        let mut lines = iproduct!(0..3, 0..width as i32, 0..height as i32, [(1, 0), (0, 1), (1, 1), (1, -1)]);
        let expected = lines.any(|(board, x, y, (dx, dy))| (0..line as i32).all(|step| is_marked(board, x + step * dx, y + step * dy)));
        prop_assert_eq!(rules.has_line((0..3 * width * height).filter(|&square| marks[square]).collect::<Bits<WIDE>>()), expected);
    }
}
