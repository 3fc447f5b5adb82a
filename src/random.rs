//! Random numbers that depend on (seed, trial, purpose) and on nothing else.
//!
//! Only raw words come from a dependency. Every step from a word to a draw is written here and
//! pinned by tests, so no upgrade can change a result. `docs/randomness.md` is the specification.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// 2⁶⁴ over the golden ratio: the increment of SplitMix64 (Steele, Lea and Flood, 2014).
const GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

/// Three draws with bounds up to this fit in one word, with a bias below 2⁻³⁴.
const SHARED_WORD_BOUND: usize = 1024;

/// One play of a game. Its random numbers depend on its seed and its number, and on nothing else.
///
/// ```
/// use playlab::random::{Purpose, Trial};
///
/// let first_word = |number| Trial { seed: 1, number }.stream(Purpose::Chance).word();
/// assert_eq!(first_word(7), first_word(7));
/// assert_ne!(first_word(7), first_word(8));
/// ```
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Trial {
    /// The experiment's seed.
    pub seed: u64,
    /// The trial's number, from 0.
    pub number: u64,
}

/// What a stream is for. Each purpose has a stream of its own, so a player who draws more numbers
/// does not change the deal.
///
/// ```
/// use playlab::random::{Purpose, Trial};
///
/// let trial = Trial { seed: 1, number: 7 };
/// assert_ne!(trial.stream(Purpose::Chance).word(), trial.stream(Purpose::Seat(0)).word());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// The deal, and whatever else chance decides.
    Chance,
    /// The choices of the player in this seat, counted from 0.
    Seat(u8),
    /// Anything else that a game keeps apart, such as its reshuffles.
    Aside(u8),
}

impl Trial {
    /// This trial's stream for one purpose, from its beginning.
    #[inline(always)]
    pub fn stream(self, purpose: Purpose) -> Stream {
        Stream::new(self.key(purpose))
    }

    #[inline(always)]
    pub(crate) fn key(self, purpose: Purpose) -> Key {
        let purpose = match purpose {
            Purpose::Chance => 0,
            Purpose::Seat(seat) => 1 + u64::from(seat),
            Purpose::Aside(aside) => 257 + u64::from(aside),
        };
        Key(split_mix(split_mix(split_mix(0, self.seed), purpose), self.number))
    }
}

/// What a stream is started from.
#[derive(Clone, Copy)]
pub(crate) struct Key(u64);

/// Output number `index`, from 0, of SplitMix64 started at `state`.
#[inline]
pub(crate) fn split_mix(state: u64, index: u64) -> u64 {
    let z = state.wrapping_add(index.wrapping_add(1).wrapping_mul(GAMMA));
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

/// A sequence of random words, and the draws made from them.
///
/// ```
/// use playlab::random::{Purpose, Trial};
///
/// let mut chance = Trial { seed: 1, number: 7 }.stream(Purpose::Chance);
/// assert!(chance.below(6) < 6);
///
/// let mut cards = ["A", "J", "K", "Q"];
/// chance.shuffle(&mut cards);
/// cards.sort();
/// assert_eq!(cards, ["A", "J", "K", "Q"]);
/// ```
#[derive(Clone, Debug)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    #[inline(always)]
    fn new(Key(key): Key) -> Self {
        let mut state = [0; 32];
        for (index, bytes) in (0..).zip(state.chunks_exact_mut(8)) {
            bytes.copy_from_slice(&split_mix(key, index).to_le_bytes());
        }
        Self(Xoshiro256PlusPlus::from_seed(state))
    }

    /// A new stream, independent of this one. Takes one word.
    #[inline]
    pub(crate) fn fork(&mut self) -> Self {
        Self::new(self.key())
    }

    /// The key of the stream that [`Self::fork`] would give. Takes one word.
    #[inline]
    pub(crate) fn key(&mut self) -> Key {
        Key(self.word())
    }

    /// The next 64 bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A whole number under `bound`, each as likely to within `bound` / 2⁶⁴. Takes one word.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        next_digit(&mut self.word(), bound)
    }

    /// A number from 0 up to but not including 1. Takes one word.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Fresh noise for every item of a set, however large. Takes one word.
    #[inline]
    pub(crate) fn noise(&mut self) -> Noise {
        Noise(self.word())
    }

    /// Puts `items` in an order chosen at random: Fisher–Yates, from the last place down.
    #[inline(always)]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.swaps(
            items.len(),
            #[inline(always)]
            |last, drawn| items.swap(last, drawn),
        );
    }

    /// Calls `swap` with each swap of a Fisher–Yates shuffle of `left` items: every position from
    /// the last down to 1, paired with a random position up to it.
    #[inline(always)]
    pub(crate) fn swaps(&mut self, mut left: usize, mut swap: impl FnMut(usize, usize)) {
        while left > SHARED_WORD_BOUND {
            swap(left - 1, self.below(left));
            left -= 1;
        }
        while left > 3 {
            let word = &mut self.word();
            for bound in [left, left - 1, left - 2] {
                swap(bound - 1, next_digit(word, bound));
            }
            left -= 3;
        }
        if left > 1 {
            let word = &mut self.word();
            (2..=left).rev().for_each(|bound| swap(bound - 1, next_digit(word, bound)));
        }
    }
}

/// Several [`Stream`]s side by side, which vector instructions advance together.
#[repr(align(32))]
pub(crate) struct Streams<const LANES: usize>([[u64; LANES]; 4]);

impl<const LANES: usize> Streams<LANES> {
    pub(crate) const IDLE: Self = Self([[0; LANES]; 4]);

    #[inline(always)]
    pub(crate) fn start(&mut self, lane: usize, Key(key): Key) {
        (0..).zip(&mut self.0).for_each(|(index, words)| words[lane] = split_mix(key, index));
    }

    /// One step of xoshiro256++ (Blackman and Vigna, 2021) in one lane. `rand_xoshiro` cannot
    /// advance several generators at once.
    #[inline(always)]
    fn word(&mut self, lane: usize) -> u64 {
        let [a, b, c, d] = [self.0[0][lane], self.0[1][lane], self.0[2][lane], self.0[3][lane]];
        self.0[0][lane] = a ^ b ^ d;
        self.0[1][lane] = a ^ b ^ c;
        self.0[2][lane] = a ^ c ^ b << 17;
        self.0[3][lane] = (b ^ d).rotate_left(45);
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    /// Replaces each lane's bound by a random number under it. The product is taken in halves,
    /// because vector instructions multiply only 32 bits at a time.
    #[inline(always)]
    pub(crate) fn below(&mut self, bounds: &mut [u16; LANES]) {
        for (lane, bound) in bounds.iter_mut().enumerate() {
            let (word, by) = (self.word(lane), u64::from(*bound));
            *bound = (((word >> 32) * by + (((word & 0xFFFF_FFFF) * by) >> 32)) >> 32) as u16;
        }
    }

    #[inline(always)]
    pub(crate) fn noise(&mut self) -> [Noise; LANES] {
        let mut noises = [Noise(0); LANES];
        for (lane, noise) in noises.iter_mut().enumerate() {
            *noise = Noise(self.word(lane));
        }
        noises
    }
}

/// Reads `word` as a fraction of 2⁶⁴, returns its first digit in base `bound`, and leaves the rest
/// in `word`. This is the multiply-and-shift draw of Lemire (2019), without the rejection step.
#[inline]
fn next_digit(word: &mut u64, bound: usize) -> usize {
    let product = u128::from(*word) * bound as u128;
    *word = product as u64;
    (product >> 64) as usize
}

/// Random numbers looked up by item, so that skipping or reordering items changes no draw.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Noise(u64);

/// The odd number by which [`Noise`] is multiplied for one item. Compute it once for each item.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Multiplier(u64);

impl Multiplier {
    pub(crate) fn of(item: u64) -> Self {
        Self(split_mix(0, item) | 1)
    }
}

impl Noise {
    /// The number of possible values. Dividing a value by it gives a number from 0 up to 1.
    pub(crate) const COUNT: f64 = (1u64 << 32) as f64;

    /// An item's value, by multiply-shift hashing. Over all words, the values of any set of items
    /// form a rank-1 lattice of 2⁶⁴ points with a random generating vector, which covers the cube
    /// about as evenly as that many independent points would.
    #[inline]
    pub(crate) fn of(self, multiplier: Multiplier) -> u32 {
        (self.0.wrapping_mul(multiplier.0) >> 32) as u32
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};
    use std::hash::Hash;

    use statrs::distribution::{ChiSquared, ContinuousCDF};

    use super::*;

    fn stream(seed: u64, number: u64) -> Stream {
        Trial { seed, number }.stream(Purpose::Chance)
    }

    fn assert_uniform<T: Eq + Hash>(outcomes: usize, draw: impl Fn(Stream) -> T) {
        let trials = 200_000;
        let mut counts = HashMap::new();
        for number in 0..trials {
            *counts.entry(draw(stream(3, number))).or_insert(0.0) += 1.0;
        }
        assert_eq!(counts.len(), outcomes);
        let expected = trials as f64 / outcomes as f64;
        let statistic: f64 =
            counts.values().map(|n| (n - expected) * (n - expected) / expected).sum();
        let tail = ChiSquared::new(outcomes as f64 - 1.0).unwrap().sf(statistic);
        assert!(tail > 1e-4, "chi-squared {statistic} for {outcomes} outcomes");
    }

    /// The values come from a separate program written from `docs/randomness.md`.
    #[test]
    fn draws_are_pinned() {
        let mut chance = stream(2015, 7);
        assert_eq!(chance.word(), 9_589_079_661_930_427_268);
        assert_eq!(chance.below(1000), 434);
        assert_eq!(chance.unit(), 0.29692100716913816);
        assert_eq!(chance.noise().of(Multiplier::of(143)), 334_158_046);
        let mut items = [0, 1, 2, 3, 4, 5, 6, 7, 8];
        chance.shuffle(&mut items);
        assert_eq!(items, [7, 3, 2, 4, 8, 1, 0, 6, 5]);
        let trial = Trial { seed: 2015, number: 7 };
        assert_eq!(trial.stream(Purpose::Seat(1)).word(), 4_854_271_204_201_582_899);
    }

    #[test]
    fn streams_side_by_side_draw_as_they_do_alone() {
        let (mut streams, mut alone) = (Streams::<3>::IDLE, [0, 1, 2].map(|lane| stream(5, lane)));
        for lane in 0..3 {
            streams.start(lane, Trial { seed: 5, number: lane as u64 }.key(Purpose::Chance));
        }
        for bound in 1..=u16::MAX {
            let mut drawn = [bound; 3];
            streams.below(&mut drawn);
            assert_eq!(drawn, alone.each_mut().map(|one| one.below(bound.into()) as u16));
            assert_eq!(streams.noise().map(|noise| noise.0), alone.each_mut().map(Stream::word));
        }
    }

    #[test]
    fn neighbouring_seeds_trials_and_purposes_share_no_word() {
        let mut seen = HashSet::new();
        for seed in 0..30 {
            for number in 0..30 {
                for purpose in [Purpose::Chance, Purpose::Seat(0), Purpose::Seat(1)] {
                    let mut stream = Trial { seed, number }.stream(purpose);
                    assert!((0..8).all(|_| seen.insert(stream.word())));
                }
            }
        }
    }

    #[test]
    fn every_order_of_a_shuffle_is_as_likely() {
        assert_uniform(720, |mut stream| {
            let mut items = [0, 1, 2, 3, 4, 5];
            stream.shuffle(&mut items);
            items
        });
    }

    #[test]
    fn every_ranking_of_lots_is_as_likely() {
        for items in [[0, 1, 2, 3, 4], [1, 2, 143, 256, 511]] {
            assert_uniform(120, |mut stream| {
                let (noise, mut ranked) = (stream.noise(), items);
                ranked.sort_by_key(|&item| noise.of(Multiplier::of(item)));
                ranked
            });
        }
    }
}
