//! Chance, as the rules ask for it. Sampling rolls these dice, and the exact method tries every face.

use crate::random::Stream;

pub trait Dice {
    /// An index, in proportion to its weight. The weights are not all 0.
    fn pick<const N: usize>(&mut self, weights: [u32; N]) -> usize;

    /// Whether any of `tries` independent chances of one in `odds` comes up.
    fn any(&mut self, tries: u32, odds: u32) -> bool;
}

impl Dice for Stream {
    #[inline]
    fn pick<const N: usize>(&mut self, weights: [u32; N]) -> usize {
        let drawn = self.below(weights.iter().sum::<u32>() as usize) as u32;
        let ends = weights.iter().scan(0, |end, weight| {
            *end += weight;
            Some(*end)
        });
        ends.filter(|&end| end <= drawn).count()
    }

    #[inline]
    fn any(&mut self, tries: u32, odds: u32) -> bool {
        (0..tries).any(|_| self.below(odds as usize) == 0)
    }
}
