//! The features of an option that names a square of a board: the patterns around that square.
//!
//! These are n-tuples (Lucas, 2008), shared by all squares and all directions.

use super::feature::{Feature, Sign, Tag};
use super::sites::{Site, Sites};

const REACH: i32 = 3;
const AXES: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// A list of fixed length, read as a board.
struct Board<'a> {
    sites: &'a Sites,
    items: &'a [Site],
    /// `None` if the items are the board's lines, and not its squares.
    width: Option<i32>,
}

impl Board<'_> {
    /// What is on a square, counted from 0.
    fn at(&self, x: i32, y: i32) -> Feature {
        let (edge, empty) = (Feature::of(Tag::Last), Feature::of(Tag::Item));
        let item = |index: i32| self.items.get(usize::try_from(index).ok()?);
        match self.width {
            Some(width) => item(x + y * width)
                .filter(|_| (0..width).contains(&x))
                .map_or(edge, |square| square.value),
            None => {
                let Some(line) = item(x).filter(|_| y >= 0) else { return edge };
                let mut squares = self.sites.children(line).iter();
                let square = squares.find(|square| i32::from(square.part.place) == y + 1);
                square.map_or(if line.shape.is_fixed { edge } else { empty }, |square| square.value)
            }
        }
    }

    fn patterns(&self, (x, y): (i32, i32), of: Feature, signs: &mut Vec<Sign>) {
        let is_track = self.width == Some(self.items.len() as i32);
        for (dx, dy) in AXES.into_iter().take(if is_track { 1 } else { 4 }) {
            let [back, forth] = [-1, 1].map(|sign| {
                std::array::from_fn::<_, { REACH as usize }, _>(|step| {
                    let step = sign * (step as i32 + 1);
                    self.at(x + step * dx, y + step * dy)
                })
            });
            if is_track {
                signs.extend([of.and(-1).and(back[0]).at(1.0), of.and(1).and(forth[0]).at(1.0)]);
                continue;
            }
            let [one, other] = [back, forth].map(|ray| of.and(ray[0]).and(ray[1]));
            signs.extend([one.and(back[2]).at(1.0), other.and(forth[2]).at(1.0)]);
            let (one, other) = if one.bits() < other.bits() { (one, other) } else { (other, one) };
            signs.push(one.and(other).and(usize::from(dx == 0)).at(1.0));
        }
    }
}

/// `item` is the item of a list that a number of the option names, and `next` is the option's next number.
pub fn describe(
    sites: &Sites,
    item: &Site,
    next: Option<f32>,
    role: Feature,
    signs: &mut Vec<Sign>,
) {
    let list = sites.holder(item);
    if !list.shape.is_fixed || list.shape.is_per_seat || item.part.place == 0 || item.is_record() {
        return;
    }
    let (items, index) = (&sites.children(list)[..list.length()], i32::from(item.part.place) - 1);
    let (of, length) = (role.and(Tag::Neighbour).and(list.group), items.len() as i32);
    if !item.is_table() {
        let width = Some(length.isqrt())
            .filter(|&side| side > 2 && side * side == length)
            .unwrap_or(length);
        return Board { sites, items, width: Some(width) }.patterns(
            (index % width, index / width),
            of,
            signs,
        );
    }
    let board = Board { sites, items, width: None };
    match next {
        Some(y) => board.patterns((index, y.clamp(0.0, 1e4) as i32 - 1), of, signs),
        // A line that grows is a stack. A piece lands on top, and opens the square above.
        None if !item.shape.is_fixed => {
            for above in 0..2 {
                board.patterns((index, item.length() as i32 + above), of.and(above), signs);
            }
        }
        None => {}
    }
}
