use itertools::iproduct;
use proptest::prelude::*;

use super::bits::Bits;
use super::*;
use crate::duel::testing::{assert_solvers_agree, brute_force};
use crate::duel::{Rules, Value};

fn geometry(width: usize, height: usize, line: usize, boards: usize, to_win: u8) -> Geometry {
    Geometry { width, height, line, boards, to_win, gravity: false, misere: false }
}

#[test]
fn the_solvers_agree_with_brute_force() {
    let shapes = [
        geometry(3, 3, 3, 1, 1),
        geometry(4, 2, 3, 1, 1),
        geometry(2, 2, 2, 2, 2),
        geometry(3, 1, 2, 3, 2),
        geometry(1, 4, 2, 2, 1),
    ];
    for (geometry, gravity, misere) in iproduct!(shapes, [false, true], [false, true]) {
        assert_solvers_agree(Boards::<1>::new(Geometry { gravity, misere, ..geometry }));
        assert_solvers_agree(Boards::<WIDE>::new(Geometry { gravity, misere, ..geometry }));
    }
}

#[test]
fn the_pairing_argument_is_never_wrong_and_fails_where_there_is_a_win() {
    let shapes = [
        geometry(3, 2, 3, 2, 1),
        geometry(3, 1, 3, 3, 2),
        geometry(4, 1, 3, 3, 1),
        geometry(2, 2, 2, 3, 2),
        geometry(3, 1, 2, 3, 2),
    ];
    for (geometry, gravity, misere) in iproduct!(shapes, [false, true], [false, true]) {
        let rules = Boards::<1>::new(Geometry { gravity, misere, ..geometry });
        let (values, mut theory) = (brute_force(&rules), pairing::theory(&rules, 0));
        for (position, solution) in
            values.iter().filter(|(position, _)| rules.outcome(position).is_none())
        {
            assert!(
                theory.solve(position).is_none_or(|found| found == *solution),
                "{geometry:?} {position:?}"
            );
        }
        if !gravity && !misere {
            let is_drawn = geometry.line == 3;
            let value = if is_drawn { Value::Draw } else { Value::Win };
            assert_eq!(values[&rules.start()].value, value, "{geometry:?}");
            assert_eq!(theory.solve(&rules.start()).is_some(), is_drawn, "{geometry:?}");
        }
    }
}

fn plainly_has_line(geometry: Geometry, marks: &[bool]) -> bool {
    let (columns, rows) = (0..geometry.width as i32, 0..geometry.height as i32);
    let is_marked = |board: usize, x: i32, y: i32| {
        columns.contains(&x)
            && rows.contains(&y)
            && marks[board * geometry.area() + y as usize * geometry.width + x as usize]
    };
    let directions = [(1, 0), (0, 1), (1, 1), (1, -1)];
    let mut lines = iproduct!(0..geometry.boards, columns.clone(), rows.clone(), directions);
    lines.any(|(board, x, y, (dx, dy))| {
        (0..geometry.line as i32).all(|step| is_marked(board, x + step * dx, y + step * dy))
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn lines_are_those_found_square_by_square(
        width in 1..11usize,
        height in 1..11usize,
        line in 1..5usize,
        marks in prop::collection::vec(prop::bool::weighted(0.3), 300),
    ) {
        let geometry = geometry(width, height, line, 3, 1);
        let bits: Bits<WIDE> = (0..geometry.squares()).filter(|&square| marks[square]).collect();
        prop_assert_eq!(Boards::new(geometry).has_line(bits), plainly_has_line(geometry, &marks));
    }
}
