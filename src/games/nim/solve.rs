//! Solves any heap, by a pattern that is proved to go on for ever.
//!
//! With listed takes, whether a heap wins depends only on the heaps within the largest take below
//! it. So once a stretch of that length comes twice, all that follows repeats.
//!
//! With at most k distinct prime factors, let P be the product of the first k + 1 primes. Every
//! number below P may be taken, and no multiple of P may. So from a multiple of P every move leaves
//! a non-multiple, and from a non-multiple, taking the remainder leaves a multiple.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::rules::{Heap, stuck};
use super::takes::{Takes, primorial};
use super::{MAX_PLAYED_HEAP, MAX_PLAYED_MOVES};
use crate::duel::Value;
use crate::duel::solve::{self, MAX_LINE, MAX_MOVES, METRICS, Solution};
use crate::game::{Answer, Computation, Metric, Replay};

/// Primes alone give more than `MAX_MOVES` takes up to here.
const ENOUGH_FOR_MAX_MOVES: u32 = 10_000;
/// A note lists no more losing heaps than this.
const MAX_LISTED: usize = 12;

pub struct Solve {
    pub stones: BigUint,
    pub takes: Takes,
    pub misere: bool,
    pub budget: usize,
}

pub enum Pattern {
    /// `W` or `L` for each heap from 0. From `start` on, it repeats with the `period`, if one was found.
    Periodic { outcomes: String, cycle: Option<(usize, usize)> },
    /// The heaps that leave this remainder lose.
    Primorial { product: BigUint, remainder: u8 },
}

impl Pattern {
    /// `None` if neither a period nor the heap itself is reached within the budget.
    pub fn find(game: &Solve) -> Option<Self> {
        let takes = match &game.takes {
            &Takes::FewPrimes(bound) => {
                return Some(Self::Primorial {
                    product: primorial(bound + 1),
                    remainder: game.misere.into(),
                });
            }
            Takes::Listed(takes) => takes,
        };
        let (window, mut outcomes) = (*takes.last()? as usize, String::new());
        loop {
            let length = (2 * outcomes.len()).max(4 * window).min(game.budget);
            for stones in outcomes.len()..length {
                let mut left =
                    takes.iter().filter_map(|&take| stones.checked_sub(take as usize)).peekable();
                let wins = if left.peek().is_none() {
                    game.misere
                } else {
                    left.any(|left| outcomes.as_bytes()[left] == b'L')
                };
                outcomes.push(if wins { 'W' } else { 'L' });
            }
            let last = length.saturating_sub(window);
            let period = outcomes[..length - 1]
                .rfind(&outcomes[last..])
                .map(|earlier| last - earlier)
                .filter(|_| length > window);
            let start = |period: usize| {
                (0..length - period)
                    .rfind(|&heap| outcomes.as_bytes()[heap] != outcomes.as_bytes()[heap + period])
                    .map_or(0, |heap| heap + 1)
            };
            let cycle = period.map(|period| (start(period), period));
            if cycle.is_some() || length == game.budget {
                return (cycle.is_some() || game.stones < length.into())
                    .then_some(Self::Periodic { outcomes, cycle });
            }
        }
    }

    pub fn value(&self, stones: &BigUint) -> Value {
        let loses = match self {
            Self::Primorial { product, remainder } => stones % product == (*remainder).into(),
            Self::Periodic { outcomes, cycle } => {
                let folded = cycle
                    .filter(|&(start, _)| *stones >= start.into())
                    .map_or(stones.clone(), |(start, period)| (stones - start) % period + start);
                folded.to_usize().is_some_and(|heap| outcomes.as_bytes()[heap] == b'L')
            }
        };
        if loses { Value::Loss } else { Value::Win }
    }

    fn rule(&self) -> Option<String> {
        Some(match self {
            Self::Primorial { product, remainder } => {
                let product = Some(product.to_string())
                    .filter(|digits| digits.len() <= 40)
                    .map_or(String::new(), |digits| format!(", {digits}"));
                let heaps =
                    if *remainder == 0 { "the multiples" } else { "one more than the multiples" };
                format!(
                    "The losing heaps are {heaps} of the least number with too many prime factors{product}: any smaller number may be taken, and no multiple of it may."
                )
            }
            Self::Periodic { outcomes, cycle } => {
                let (start, period) = (*cycle)?;
                let losing = (start..start + period)
                    .filter(|&heap| outcomes.as_bytes()[heap] == b'L')
                    .map(|heap| heap % period)
                    .sorted()
                    .collect_vec();
                let from =
                    if start == 0 { String::new() } else { format!(" from {start} stones up") };
                let listed = if losing.len() <= MAX_LISTED {
                    losing.iter().join(", ")
                } else {
                    format!("one of {} remainders", losing.len())
                };
                format!(
                    "The losing heaps{from} are those that leave {listed} when divided by {period}. The pattern repeats over a stretch as long as the largest take, which proves it."
                )
            }
        })
    }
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
    fn new(game: &'a Solve) -> Option<Self> {
        let small = game
            .stones
            .to_u32()
            .filter(|&stones| stones <= MAX_PLAYED_HEAP && stones as usize <= game.budget);
        let table = small
            .map(|stones| Heap::new(stones, &game.takes, game.misere))
            .filter(|heap| heap.size() <= MAX_PLAYED_MOVES);
        let most = if matches!(game.takes, Takes::Listed(_)) || table.is_some() {
            small.unwrap_or(u32::MAX)
        } else {
            ENOUGH_FOR_MAX_MOVES
        };
        Some(Self { game, pattern: Pattern::find(game)?, table, takes: game.takes.up_to(most) })
    }

    fn takes(&self, stones: &BigUint) -> impl Iterator<Item = BigUint> {
        self.takes.iter().map(|&take| BigUint::from(take)).take_while(move |take| take <= stones)
    }

    fn solution(&self, stones: &BigUint) -> Solution {
        let tabulated = self
            .table
            .as_ref()
            .zip(stones.to_usize())
            .map(|(table, stones)| table.solutions()[stones]);
        tabulated
            .unwrap_or_else(|| Solution { value: self.pattern.value(stones), remoteness: None })
    }

    fn best_take(&self, stones: &BigUint) -> Option<BigUint> {
        match (&self.pattern, self.solution(stones)) {
            (
                Pattern::Primorial { product, remainder },
                Solution { value: Value::Win, remoteness: None },
            ) if !stones.is_zero() => Some((stones - *remainder) % product),
            _ => self.takes(stones).min_by_key(|take| {
                std::cmp::Reverse(self.solution(&(stones - take)).earlier().merit())
            }),
        }
    }

    /// The takes of a best line, and whether it reaches the end.
    fn line(&self) -> (Vec<String>, bool) {
        let (mut stones, mut line) = (self.game.stones.clone(), Vec::new());
        while let Some(take) = self.best_take(&stones) {
            if line.len() == if self.table.is_some() { MAX_LINE } else { MAX_LISTED } {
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

    fn compute(&self) -> Answer {
        let Some(solved) = Solved::new(self) else {
            return Answer::unsolved("No period shows within the budget; raise budget.");
        };
        let mut takes = solved.takes(&self.stones).take(MAX_MOVES + 1).collect_vec();
        if takes.len() > MAX_MOVES {
            takes = solved.best_take(&self.stones).into_iter().collect();
        }
        let moves = takes
            .iter()
            .map(|take| {
                solve::first_move(
                    take.to_string(),
                    Some(solved.solution(&(&self.stones - take)).earlier()),
                )
            })
            .collect();
        solve::answer(solved.solution(&self.stones), solved.pattern.rule(), moves, solved.line().0)
    }

    fn replay(&self) -> Option<Replay> {
        let (takes, is_whole) = Solved::new(self)?.line();
        let end = match (is_whole, stuck(self.misere).after(takes.len())) {
            (false, _) => "and so on",
            (true, Value::Win) => "first wins",
            (true, _) => "second wins",
        };
        let lines = takes.iter().enumerate().map(|(ply, take)| {
            format!("{:>3}. {}: {take}", ply + 1, crate::duel::players::SEATS[ply % 2])
        });
        Some(Replay::new(lines.chain([end.to_owned()]).collect()))
    }
}
