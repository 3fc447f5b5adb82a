//! The rules as the manual states them, with the whole board rescanned at every move.
//!
//! Tests demand the same games from the engine, and benchmarks time the two side by side. It
//! shares nothing with the engine but the random numbers.

use crate::random::Stream;

/// (x, y, layer)
pub type Spot = (i32, i32, i32);

/// The kind in each slot of a uniform deal.
pub fn deal(tiles: usize, chance: &mut Stream) -> Vec<u8> {
    let mut slots: Vec<usize> = (0..tiles).collect();
    chance.shuffle(&mut slots);
    let rounds = [tiles.div_ceil(4), tiles.div_ceil(4), tiles / 4, tiles / 4];
    let mut deal = vec![0; tiles];
    for (slot, kind) in slots.into_iter().zip(rounds.into_iter().flat_map(|kinds| 0..kinds)) {
        deal[slot] = kind as u8;
    }
    deal
}

/// A slot's noise, in units of 2⁻³², as `docs/randomness.md` gives it.
fn noise(word: u64, slot: usize) -> i64 {
    let z = (slot as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    (word.wrapping_mul(z ^ (z >> 31) | 1) >> 32) as i64
}

pub struct Plain {
    /// In slot order.
    pub spots: Vec<Spot>,
    pub centre: Vec<Spot>,
    pub covers_across_gaps: bool,
}

impl Plain {
    /// The pairs of slots taken, in order. `weights` are for centre, overlap and length; without
    /// them play is random.
    pub fn play(
        &self,
        deal: &[u8],
        weights: Option<[f64; 3]>,
        stream: &mut Stream,
    ) -> Vec<[usize; 2]> {
        let mut left: Vec<usize> = (0..deal.len()).collect();
        let mut moves = Vec::new();
        loop {
            let free: Vec<usize> =
                left.iter().copied().filter(|&slot| self.is_free(slot, &left)).collect();
            let mates = |a: usize| {
                free.iter().filter(move |&&b| a < b && deal[a] == deal[b]).map(move |&b| [a, b])
            };
            let mut pairs: Vec<[usize; 2]> = free.iter().flat_map(|&a| mates(a)).collect();
            if pairs.is_empty() {
                return moves;
            }
            let chosen = if let Some(weights) = weights {
                let word = stream.word();
                let score = |slot: usize| noise(word, slot) + self.bonus(slot, &left, weights);
                pairs.sort_by_cached_key(|&[a, b]| -(score(a) + score(b)));
                0
            } else {
                let earlier_mates = |b: usize| {
                    free.iter().filter(|&&other| other < b && deal[other] == deal[b]).count()
                };
                pairs.sort_by_cached_key(|&[a, b]| (earlier_mates(b), deal[a], a));
                stream.below(pairs.len())
            };
            let pair = pairs[chosen];
            left.retain(|slot| !pair.contains(slot));
            moves.push(pair);
        }
    }

    pub fn is_free(&self, slot: usize, left: &[usize]) -> bool {
        let touched = |dx: i32| left.iter().any(|&other| self.touches(slot, other, dx));
        !(self.is_covered(slot, left) || touched(-2) && touched(2))
    }

    pub fn is_covered(&self, slot: usize, left: &[usize]) -> bool {
        let (x, y, layer) = self.spots[slot];
        left.iter().map(|&other| self.spots[other]).any(|(other_x, other_y, other_layer)| {
            let above =
                other_layer == layer + 1 || (self.covers_across_gaps && other_layer > layer);
            above && (other_x - x).abs() < 2 && (other_y - y).abs() < 2
        })
    }

    fn touches(&self, slot: usize, other: usize, dx: i32) -> bool {
        let ((x, y, layer), (other_x, other_y, other_layer)) =
            (self.spots[slot], self.spots[other]);
        other_layer == layer && other_x == x + dx && (other_y - y).abs() < 2
    }

    fn bonus(&self, slot: usize, left: &[usize], weights: [f64; 3]) -> i64 {
        let same_row = |a: Spot, b: Spot| (a.1, a.2) == (b.1, b.2);
        let longest = self
            .spots
            .iter()
            .map(|&a| self.spots.iter().filter(|&&b| same_row(a, b)).count())
            .max()
            .unwrap_or(1);
        let beside = |other: usize| self.touches(slot, other, -2) || self.touches(slot, other, 2);
        let centre = self.centre.contains(&self.spots[slot]);
        let overlap = left.iter().any(|&other| beside(other) && !self.is_covered(other, left));
        let length =
            left.iter().filter(|&&other| same_row(self.spots[slot], self.spots[other])).count();
        let units =
            |weight: f64, scale: usize| (weight * 4_294_967_296.0 / scale as f64).round() as i64;
        units(weights[0], 1) * i64::from(centre)
            + units(weights[1], 1) * i64::from(overlap)
            + units(weights[2], longest) * length as i64
    }
}
