//! Solves any heap: by its pattern, and with distances too where it is small.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::pattern::Pattern;
use super::rules::{Heap, Takes, stuck};
use crate::duel::solve::{self, MAX_LINE, MAX_MOVES, METRICS, Solution};
use crate::duel::{Rules, SEATS, Value, replay};
use crate::game::{Answer, Computation, Metric, Monitor, Replay, Stop};

/// Primes alone give more than `MAX_MOVES` takes up to here.
const ENOUGH_FOR_MAX_MOVES: u32 = 10_000;
/// With no table, a best line is not followed further.
const MAX_UNTABULATED_LINE: usize = 12;

pub struct Solve {
    pub stones: Arc<BigUint>,
    pub takes: Takes,
    pub misere: bool,
    pub budget: usize,
}

/// The pattern, and the distances too where the heap is small enough to tabulate.
struct Solved<'a> {
    game: &'a Solve,
    pattern: Pattern,
    table: Option<Heap>,
    /// The first takes, and more than `MAX_MOVES` of them if there are so many.
    takes: Vec<u32>,
}

impl<'a> Solved<'a> {
    fn new(game: &'a Solve, monitor: Monitor<'_>) -> Option<Self> {
        let Solve { stones, takes, misere, budget } = game;
        let pattern = Pattern::find(stones, takes, *misere, *budget, monitor)?;
        let fits = **stones <= BigUint::from(*budget);
        let table = if fits { Heap::if_small(stones, takes, *misere) } else { None };
        let largest = match (&table, takes) {
            (Some(table), _) => table.start(),
            (None, Takes::Listed(_)) => u32::MAX,
            (None, Takes::FewPrimes(_)) => ENOUGH_FOR_MAX_MOVES,
        };
        Some(Self { game, pattern, table, takes: takes.up_to(largest) })
    }

    fn takes(&self, stones: &BigUint) -> impl Iterator<Item = BigUint> {
        self.takes.iter().map(|&take| BigUint::from(take)).take_while(move |take| take <= stones)
    }

    fn solution(&self, stones: &BigUint) -> Solution {
        match (&self.table, stones.to_usize()) {
            (Some(table), Some(stones)) => table.solutions()[stones],
            _ => Solution { value: self.pattern.value(stones), remoteness: None },
        }
    }

    fn best_take(&self, stones: &BigUint) -> Option<BigUint> {
        // The pattern's winning take may be far beyond those that are listed.
        if let Pattern::Primorial { product, remainder } = &self.pattern
            && self.solution(stones) == (Solution { value: Value::Win, remoteness: None })
            && !stones.is_zero()
        {
            return Some((stones - *remainder) % product);
        }
        let merit = |take: &BigUint| self.solution(&(stones - take)).earlier().merit();
        // Of equally good takes, this gives the smallest.
        self.takes(stones).min_by_key(|take| Reverse(merit(take)))
    }

    /// The takes of a best line, and whether it reaches the end.
    fn line(&self) -> (Vec<String>, bool) {
        let most = if self.table.is_some() { MAX_LINE } else { MAX_UNTABULATED_LINE };
        let (mut stones, mut line) = (BigUint::clone(&self.game.stones), Vec::new());
        while let Some(take) = self.best_take(&stones) {
            if line.len() == most {
                return (line, false);
            }
            stones -= &take;
            line.push(take.to_string());
        }
        (line, true)
    }
}

impl Computation for Solve {
    fn metrics(&self) -> Vec<Metric> {
        METRICS.into()
    }

    fn compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop> {
        let Some(solved) = Solved::new(self, monitor) else {
            return Ok(Answer::unsolved("No period shows within the budget; raise budget."));
        };
        let mut takes = solved.takes(&self.stones).take(MAX_MOVES + 1).collect_vec();
        if takes.len() > MAX_MOVES {
            takes = solved.best_take(&self.stones).into_iter().collect();
        }
        let first_move = |take: &BigUint| {
            solve::first_move(take.to_string(), Some(solved.solution(&(&*self.stones - take))))
        };
        let moves = takes.iter().map(first_move).collect();
        let (line, _) = solved.line();
        Ok(solve::answer(solved.solution(&self.stones), solved.pattern.rule(), moves, line))
    }

    fn replay(&self) -> Option<Replay> {
        let (takes, is_whole) = Solved::new(self, Monitor::NONE)?.line();
        let value = is_whole.then(|| stuck(self.misere).after(takes.len()));
        Some(replay::in_words(&takes, SEATS, replay::ending(value, SEATS)))
    }
}
