//! Dice that fall every possible way, one path of rolls after another.

use super::number::{Chance, Number};
use crate::builtin::werewolf::rules::Dice;

/// For each roll on the current path, the set of faces still to try. The lowest is the current one.
#[derive(Default)]
pub struct Paths(Vec<u32>);

impl Paths {
    /// Moves on to the next path, if there is one.
    pub fn advance(&mut self) -> bool {
        while let Some(faces) = self.0.pop() {
            if faces.count_ones() > 1 {
                self.0.push(faces & (faces - 1));
                return true;
            }
        }
        false
    }
}

/// Dice that follow a path, and multiply up its chance.
pub struct PathDice<'a, N> {
    paths: &'a mut Paths,
    depth: usize,
    pub chance: Chance<N>,
}

impl<'a, N: Number> PathDice<'a, N> {
    pub fn new(paths: &'a mut Paths) -> Self {
        Self { paths, depth: 0, chance: Chance { numerator: N::one(), denominator: N::one() } }
    }

    fn roll(&mut self, possible: impl Iterator<Item = bool>) -> usize {
        if self.depth == self.paths.0.len() {
            self.paths.0.push(
                possible.enumerate().map(|(face, possible)| u32::from(possible) << face).sum(),
            );
        }
        self.depth += 1;
        self.paths.0[self.depth - 1].trailing_zeros() as usize
    }

    fn weigh(&mut self, numerator: &N, denominator: &N) {
        self.chance.numerator *= numerator;
        self.chance.denominator *= denominator;
    }
}

impl<N: Number> Dice for PathDice<'_, N> {
    fn pick<const FACES: usize>(&mut self, weights: [u32; FACES]) -> usize {
        let face = self.roll(weights.iter().map(|&weight| weight > 0));
        self.weigh(&weights[face].into(), &weights.iter().sum::<u32>().into());
        face
    }

    fn below(&mut self, count: u32) -> usize {
        self.weigh(&N::one(), &count.into());
        self.roll((0..count).map(|_| true))
    }

    fn any(&mut self, tries: u32, odds: u32) -> bool {
        if tries == 0 {
            return false;
        }
        let face = self.roll([odds > 1, true].into_iter());
        let (numerators, denominator) = N::misses_and_hits(tries, odds);
        self.weigh(&numerators[face], &denominator);
        face == 1
    }
}
