//! The numbers of stones that a move may take, and a heap small enough to play.

use std::sync::OnceLock;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::duel::solve::{Solution, Theory};
use crate::duel::{Diagram, Mark, Rules, Value};

const MAX_STONES: u32 = 1_000_000;
const MAX_DRAWN: u32 = 100;
/// The most that the heap times the number of takes may be.
const MAX_MOVES: u64 = 100_000_000;

pub struct Heap {
    stones: u32,
    takes: Vec<u32>,
    misere: bool,
    /// By number of stones.
    solutions: OnceLock<Vec<Solution>>,
}

impl Heap {
    pub fn new(stones: u32, takes: &Takes, misere: bool) -> Self {
        Self { stones, takes: takes.up_to(stones), misere, solutions: OnceLock::new() }
    }

    /// `None` if the heap has too many positions or moves to enumerate.
    pub fn if_small(stones: &BigUint, takes: &Takes, misere: bool) -> Option<Self> {
        let stones = stones.to_u32().filter(|&stones| stones <= MAX_STONES)?;
        let heap = Self::new(stones, takes, misere);
        (u64::from(stones) * heap.takes.len() as u64 <= MAX_MOVES).then_some(heap)
    }

    fn takes(&self, stones: u32) -> &[u32] {
        &self.takes[..self.takes.partition_point(|&take| take <= stones)]
    }

    /// Every heap up to this one, each from the smaller ones.
    pub fn solutions(&self) -> &[Solution] {
        self.solutions.get_or_init(|| {
            let mut solutions: Vec<Solution> = Vec::new();
            for stones in 0..=self.stones {
                let best = self
                    .takes(stones)
                    .iter()
                    .map(|take| solutions[(stones - take) as usize].earlier())
                    .max_by_key(|solution| solution.merit());
                solutions.push(best.unwrap_or(Solution::in_plies(stuck(self.misere), 0)));
            }
            solutions
        })
    }
}

/// The result for a player who cannot move.
pub fn stuck(misere: bool) -> Value {
    if misere { Value::Win } else { Value::Loss }
}

impl Rules for Heap {
    type Position = u32;
    type Move = u32;

    fn start(&self) -> u32 {
        self.stones
    }

    fn outcome(&self, &stones: &u32) -> Option<Value> {
        self.takes.first().is_none_or(|&least| least > stones).then_some(stuck(self.misere))
    }

    fn moves(&self, &stones: &u32, moves: &mut Vec<u32>) {
        moves.extend(self.takes(stones));
    }

    fn play(&self, stones: &u32, take: u32) -> u32 {
        stones - take
    }

    fn name(&self, _: &u32, take: u32) -> String {
        take.to_string()
    }

    /// In rows of ten, for a heap that can be taken in at a glance.
    fn diagram(&self, &stones: &u32, _: usize) -> Option<Diagram> {
        let stone = |place: u32| (place < stones).then_some(Mark::light(0.6));
        (self.stones <= MAX_DRAWN).then(|| {
            Diagram::new(10, self.stones.div_ceil(10) as usize, (0..self.stones).map(stone))
        })
    }
}

pub fn theory(heap: &Heap, _: usize) -> Box<dyn Theory<Heap> + '_> {
    Box::new(heap)
}

impl Theory<Heap> for &Heap {
    fn solve(&mut self, &stones: &u32) -> Option<Solution> {
        self.solutions().get(stones as usize).copied()
    }
}

#[derive(Clone, Debug)]
pub enum Takes {
    /// In ascending order.
    Listed(Vec<u32>),
    /// Any number with at most this many distinct prime factors. 1 has none.
    FewPrimes(usize),
}

impl Takes {
    /// The allowed takes up to `most`, in ascending order.
    pub fn up_to(&self, most: u32) -> Vec<u32> {
        match self {
            Self::Listed(takes) => takes.iter().copied().filter(|&take| take <= most).collect(),
            &Self::FewPrimes(bound) => (0..)
                .zip(distinct_primes(most as usize))
                .skip(1)
                .filter(|&(_, primes)| usize::from(primes) <= bound)
                .map(|(take, _)| take)
                .collect(),
        }
    }
}

/// By number up to `most`, how many distinct primes divide it.
fn distinct_primes(most: usize) -> Vec<u8> {
    let mut counts = vec![0; most + 1];
    for number in 2..=most {
        if counts[number] == 0 {
            counts[number..].iter_mut().step_by(number).for_each(|count| *count += 1);
        }
    }
    counts
}

/// The product of the first `count` primes: the least number that has so many.
pub fn primorial(count: usize) -> BigUint {
    let is_prime =
        |&number: &u32| (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
    (2..).filter(is_prime).take(count).map(BigUint::from).product()
}
