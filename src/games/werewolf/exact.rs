//! Werewolf exactly: probability flows from the full table down to every ending.
//!
//! Every day someone dies, so states are taken in order of how many live, and only three sets of
//! them are held at a time. Fractions share one denominator, which spares nearly every gcd.

use std::ops::{AddAssign, MulAssign};

use indexmap::IndexMap;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};
use rustc_hash::FxBuildHasher;

use super::METRICS;
use super::dice::Dice;
use super::rules::{Rules, Winner};
use super::village::Village;
use crate::game::{Answer, Computation, Metric, Quantity};

/// Larger tables are computed in floating point.
const MAX_PLAYERS_FOR_FRACTIONS: u32 = 100;
/// The budget: states in all, and states held at one time.
const MAX_STATES: usize = 300_000_000;
const MAX_HELD: usize = 1_000_000;

pub struct Exact {
    pub rules: Rules,
    pub village: Village,
}

impl Computation for Exact {
    fn metrics(&self) -> Vec<Metric> {
        METRICS.into()
    }

    fn compute(&self) -> Answer {
        let quantities = if self.village.living() <= MAX_PLAYERS_FOR_FRACTIONS {
            self.flow::<BigUint>()
        } else {
            self.flow::<f64>()
        };
        quantities.map_or_else(
            || Answer::unsolved("This table has too many states to compute; simulate it instead."),
            Answer::new,
        )
    }
}

/// A numerator or a denominator.
pub trait Number:
    Clone + Zero + One + From<u32> + for<'a> AddAssign<&'a Self> + for<'a> MulAssign<&'a Self>
{
    /// The chance that none of `tries` chances of one in `odds` comes up, and that one does, over
    /// their denominator.
    fn misses_and_hits(tries: u32, odds: u32) -> ([Self; 2], Self);

    /// A denominator that serves for both.
    fn common(self, other: &Self) -> Self;

    /// `self` over `denominator`, as a numerator over `common`.
    fn over(self, denominator: &Self, common: &Self) -> Self;

    fn quantity(self, denominator: Self) -> Quantity;
}

impl Number for BigUint {
    fn misses_and_hits(tries: u32, odds: u32) -> ([Self; 2], Self) {
        let (misses, all) = (Self::from(odds - 1).pow(tries), Self::from(odds).pow(tries));
        ([misses.clone(), &all - misses], all)
    }

    fn common(self, other: &Self) -> Self {
        if self.is_multiple_of(other) { self } else { self.lcm(other) }
    }

    fn over(self, denominator: &Self, common: &Self) -> Self {
        self * (common / denominator)
    }

    fn quantity(self, denominator: Self) -> Quantity {
        Quantity::ratio(self, denominator)
    }
}

impl Number for f64 {
    fn misses_and_hits(tries: u32, odds: u32) -> ([Self; 2], Self) {
        let log = Self::from(tries) * libm::log1p(-1.0 / Self::from(odds));
        ([libm::exp(log), -libm::expm1(log)], 1.0)
    }

    fn common(self, _: &Self) -> Self {
        1.0
    }

    fn over(self, denominator: &Self, _: &Self) -> Self {
        self / denominator
    }

    fn quantity(self, _: Self) -> Quantity {
        Quantity::Float(self)
    }
}

/// Insertion order makes float sums the same on every machine.
type States<N> = IndexMap<Village, N, FxBuildHasher>;

/// One way in which a day or a night can go.
struct Branch<N> {
    from: usize,
    to: Village,
    winner: Option<Winner>,
    chance: (N, N),
}

impl Exact {
    pub fn flow<N: Number>(&self) -> Option<[Quantity; 2]> {
        // The states of this half-day, and of the next three.
        let mut ahead: [States<N>; 4] = Default::default();
        ahead[0].insert(self.village, N::one());
        let (mut wins, mut days, mut denominator) = (N::zero(), N::zero(), N::one());
        let (mut visited, mut branches, mut paths) = (0, Vec::new(), Paths::default());
        for is_day in [true, false].into_iter().cycle() {
            let [now, later @ ..] = &mut ahead;
            visited += now.len();
            if visited > MAX_STATES || now.len() > MAX_HELD {
                return None;
            }
            for (from, (village, mass)) in
                now.iter().enumerate().filter(|(_, (_, mass))| !mass.is_zero())
            {
                if is_day {
                    days += mass;
                }
                self.branch(&mut paths, from, village, is_day, &mut branches);
            }
            let common =
                branches.iter().fold(N::one(), |common, branch| common.common(&branch.chance.1));
            later
                .iter_mut()
                .flat_map(States::values_mut)
                .chain([&mut wins, &mut days, &mut denominator])
                .for_each(|mass| *mass *= &common);
            for Branch { from, to, winner, chance } in branches.drain(..) {
                let (village, mass) = now.get_index(from)?;
                let mut share = chance.0.over(&chance.1, &common);
                share *= mass;
                match winner {
                    Some(Winner::Village) => wins += &share,
                    Some(Winner::Wolves) => {}
                    // A death at night passes over the day and the night that a save leads to.
                    None => {
                        *later[if !is_day && to.living() < village.living() { 2 } else { 0 }]
                            .entry(to)
                            .or_insert_with(N::zero) += &share
                    }
                }
            }
            now.clear();
            ahead.rotate_left(1);
            if ahead.iter().all(States::is_empty) {
                break;
            }
        }
        Some([wins.quantity(denominator.clone()), days.quantity(denominator)])
    }

    /// Plays the half-day once for each way that its dice can fall.
    fn branch<N: Number>(
        &self,
        paths: &mut Paths,
        from: usize,
        village: &Village,
        is_day: bool,
        branches: &mut Vec<Branch<N>>,
    ) {
        loop {
            let (mut to, mut dice) =
                (*village, Walk { paths, depth: 0, chance: (N::one(), N::one()) });
            let winner = if is_day {
                self.rules.day(&mut to, &mut dice, &mut |_| {})
            } else {
                self.rules.night(&mut to, &mut dice, &mut |_| {})
            };
            branches.push(Branch { from, to, winner, chance: dice.chance });
            if !paths.advance() {
                return;
            }
        }
    }
}

/// For each roll on the current path, the set of faces still to try. The lowest is the current one.
#[derive(Default)]
struct Paths(Vec<u32>);

impl Paths {
    fn advance(&mut self) -> bool {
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
struct Walk<'a, N> {
    paths: &'a mut Paths,
    depth: usize,
    chance: (N, N),
}

impl<N: Number> Walk<'_, N> {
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
        self.chance.0 *= numerator;
        self.chance.1 *= denominator;
    }
}

impl<N: Number> Dice for Walk<'_, N> {
    fn pick<const FACES: usize>(&mut self, weights: [u32; FACES]) -> usize {
        let face = self.roll(weights.iter().map(|&weight| weight > 0));
        self.weigh(&weights[face].into(), &weights.iter().sum::<u32>().into());
        face
    }

    fn any(&mut self, tries: u32, odds: u32) -> bool {
        if tries == 0 {
            return false;
        }
        let (face, (numerators, denominator)) =
            (self.roll([odds > 1, true].into_iter()), N::misses_and_hits(tries, odds));
        self.weigh(&numerators[face], &denominator);
        face == 1
    }
}
