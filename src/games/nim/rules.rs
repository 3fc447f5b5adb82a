//! A heap small enough to play.

use std::sync::OnceLock;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::takes::Takes;
use crate::duel::solve::{Solution, Theory};
use crate::duel::{Rules, Value};

const MAX_STONES: u32 = 1_000_000;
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

    /// `None` if it has too many positions or moves to go through.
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
}

pub fn theory(heap: &Heap, _: usize) -> Box<dyn Theory<Heap> + '_> {
    Box::new(heap)
}

impl Theory<Heap> for &Heap {
    fn solve(&mut self, &stones: &u32) -> Option<Solution> {
        self.solutions().get(stones as usize).copied()
    }
}
