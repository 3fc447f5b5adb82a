//! A starting position, as text.

use super::bits::Bits;
use super::board::{Boards, Position};
use crate::input::Problem;

const FORM: &str = "write X, O or - for each square, along the rows from the top, \
    as in `X-O/-X-/--- O`; the last letter is the side to move";

pub fn set_up<const N: usize>(rules: &mut Boards<N>, text: &str) -> Result<(), Problem> {
    let geometry = rules.geometry;
    let letters = letters(text)?;
    let marks = |letter: char| {
        (0..geometry.squares())
            .filter(|&square| letters.get(square) == Some(&letter))
            .collect::<Bits<N>>()
    };
    let (x, o) = (marks('X'), marks('O'));
    let refuse = |fault: String| Err(Problem::new(format!("`position` {fault}")).help(FORM));
    let last_word = text.split_whitespace().next_back().unwrap_or_default();
    rules.x_starts = match letters.get(geometry.squares()..) {
        Some(&[side @ ('X' | 'O')]) if last_word.len() == 1 => side == 'X',
        Some([]) if x.len() == o.len() => true,
        Some([]) if x.len() == o.len() + 1 => false,
        Some([]) => {
            let (x, o) = (x.len(), o.len());
            return refuse(format!("has {x} X and {o} O, so whose turn it is cannot be told"));
        }
        _ => {
            let (found, wanted) = (letters.len(), geometry.squares());
            return refuse(format!("has {found} squares, and the game has {wanted}"));
        }
    };

    let (mine, theirs) = if rules.x_starts { (x, o) } else { (o, x) };
    let mut position = Position { mine, theirs, open: rules.start.open & !(x | o), won: [0; 2] };
    if is_floating(rules, x | o) {
        return Err(Problem::new("`position` has a mark with nothing under it")
            .help("with `gravity`, marks lie on the last row or on one another"));
    }
    for &region in &rules.regions {
        match [mine, theirs].map(|marks| rules.has_line(marks & region)) {
            [true, true] => {
                return Err(Problem::new("`position` has a board with a line for each side")
                    .help("take one of them back"));
            }
            [false, false] => continue,
            [is_mine, _] => position.won[usize::from(is_mine == geometry.misere)] += 1,
        }
        position.open = position.open & !region;
    }
    rules.start = position;
    Ok(())
}

/// Each square as `X`, `O` or `-`, without the separators.
fn letters(text: &str) -> Result<Vec<char>, Problem> {
    let letter = |c: char| match c.to_ascii_uppercase() {
        letter @ ('X' | 'O' | '-') => Ok(letter),
        '.' | '_' => Ok('-'),
        _ => Err(Problem::new(format!("`position` cannot hold `{c}`")).help(FORM)),
    };
    text.chars().filter(|&c| !c.is_whitespace() && !"/|,".contains(c)).map(letter).collect()
}

fn is_floating<const N: usize>(rules: &Boards<N>, marks: Bits<N>) -> bool {
    let geometry = rules.geometry;
    geometry.gravity
        && marks.squares().any(|square| {
            square % geometry.area() + geometry.width < geometry.area()
                && !marks.has(square + geometry.width)
        })
}
