//! A pool of dice that are thrown together, so that their order is never seen.
//!
//! Each outcome is a multiset of faces, numbered by the combinatorial number system (Knuth, The Art of
//! Computer Programming, 7.2.1.3): the sorted faces d₁ ≤ … ≤ dₙ, counted from 0, are number
//! Σ C(dᵢ + i − 1, i). That number does not depend on how many sides the dice have.

use arrayvec::ArrayVec;

use crate::random::Stream;

/// With more dice than this, the chance of an outcome could be too small for a float.
const MAX_DICE: usize = 100;
/// Numbering a throw takes a step for each side.
const MAX_SIDES: usize = 1000;
/// As for a single die, so that an outcome fits in 32 bits.
const MAX_OUTCOMES: usize = 1_000_000_000;

/// From the lowest to the highest, each counted from 1.
pub type Faces = ArrayVec<u16, MAX_DICE>;

#[derive(Clone, Copy)]
pub struct Pool {
    pub dice: usize,
    pub sides: usize,
    pub outcomes: usize,
}

impl Pool {
    /// A pool of as many of these dice as one event can hold. `None` if they have too many sides.
    pub fn of_up_to(dice: usize, sides: usize) -> Option<Self> {
        let one_more = |pool: &Self| {
            let outcomes = pool.outcomes * (sides + pool.dice) / (pool.dice + 1);
            (outcomes <= MAX_OUTCOMES).then_some(Self { dice: pool.dice + 1, sides, outcomes })
        };
        let empty = (sides <= MAX_SIDES).then_some(Self { dice: 0, sides, outcomes: 1 });
        std::iter::successors(empty, one_more).take(1 + dice.min(MAX_DICE)).last()
    }

    pub fn throw(self, stream: &mut Stream) -> usize {
        let mut faces =
            Faces::from_iter((0..self.dice).map(|_| 1 + stream.below(self.sides) as u16));
        faces.sort_unstable();
        // `below` is the number of multisets of this many dice whose faces are all below `face`.
        let (mut outcome, mut face, mut below) = (0, 1, 0);
        for (dice, &wanted) in (1..).zip(&faces) {
            below = below * (face + dice - 2).max(1) / dice;
            while face < usize::from(wanted) {
                below = if face == 1 { 1 } else { below * (face + dice - 1) / (face - 1) };
                face += 1;
            }
            outcome += below;
        }
        outcome
    }

    pub fn faces(self, mut outcome: usize) -> Faces {
        let mut faces = Faces::new();
        let (mut face, mut below) = (self.sides + 1, self.outcomes);
        for dice in (1..=self.dice).rev() {
            while below > outcome {
                face -= 1;
                below = below * (face - 1) / (face + dice - 1);
            }
            faces.push(face as u16);
            outcome -= below;
            below = below * dice / (face + dice - 2).max(1);
        }
        faces.reverse();
        faces
    }

    /// The multinomial probability of an outcome.
    pub fn chance_of(self, outcome: usize) -> f64 {
        let faces = self.faces(outcome);
        let repeats = faces.chunk_by(PartialEq::eq).flat_map(|run| 1..=run.len());
        repeats
            .zip(1u32..)
            .map(|(repeat, dice)| f64::from(dice) / (repeat * self.sides) as f64)
            .product()
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::tabletop::testing;

    #[test]
    fn each_outcome_has_the_chance_that_listing_every_throw_gives_it() {
        for (dice, sides) in [(1, 1), (3, 1), (1, 6), (2, 6), (5, 3), (4, 7)] {
            let pool = Pool::of_up_to(dice, sides).unwrap();
            let throws = (0..dice).map(|_| 1..=sides as u16).multi_cartesian_product();
            let counts = throws.map(|throw| throw.into_iter().sorted().collect_vec()).counts();
            assert_eq!(pool.outcomes, counts.len());
            assert!((0..pool.outcomes).map(|outcome| pool.faces(outcome)).all_unique());
            for outcome in 0..pool.outcomes {
                let ways = pool.chance_of(outcome) * sides.pow(dice as u32) as f64;
                assert!((ways - counts[&pool.faces(outcome)[..]] as f64).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn a_throw_has_the_faces_that_its_dice_fell_on() {
        for (wanted, sides) in [(1, 1000), (8, 10), (100, 2), (100, 6), (500, 20), (4, 1000)] {
            let pool = Pool::of_up_to(wanted, sides).unwrap();
            let (mut ours, mut plain) = (testing::stream(1), testing::stream(1));
            for _ in 0..200 {
                let faces = (0..pool.dice).map(|_| 1 + plain.below(sides) as u16).sorted();
                assert_eq!(pool.faces(pool.throw(&mut ours))[..], faces.collect_vec());
            }
        }
    }
}
