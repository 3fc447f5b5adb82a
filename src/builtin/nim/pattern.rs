//! Which heaps lose, as a pattern that is proved to go on for ever.
//!
//! With listed takes, whether a heap wins depends only on the heaps within the largest take below
//! it. So once a stretch of that length comes twice, all that follows repeats.
//!
//! With at most k distinct prime factors, let P be the product of the first k + 1 primes. Every
//! number below P may be taken, and no multiple of P may. So from a multiple of P every move leaves
//! a non-multiple, and from a non-multiple, taking the remainder leaves a multiple.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::rules::{Takes, primorial};
use crate::duel::Value;
use crate::game::Monitor;

/// A rule lists no more remainders than this, and writes out no longer number.
const MAX_LISTED: usize = 12;
const MAX_DIGITS: usize = 40;

/// The moves that are tried between two reports of progress.
const REPORTED_MOVES: usize = 1 << 24;

pub enum Pattern {
    /// With no `cycle`, only the `outcomes` themselves are known.
    Periodic { outcomes: WinsAndLosses, cycle: Option<Cycle> },
    /// The heaps that leave this remainder lose.
    Primorial { product: BigUint, remainder: u8 },
}

/// From the heap `start` up, the outcomes repeat with this `period`.
#[derive(Clone, Copy)]
pub struct Cycle {
    start: usize,
    period: usize,
}

impl Pattern {
    /// `None` if neither a period nor the heap itself is reached within the budget.
    pub fn find(
        stones: &BigUint,
        takes: &Takes,
        misere: bool,
        budget: usize,
        monitor: Monitor<'_>,
    ) -> Option<Self> {
        let takes = match takes {
            Takes::Listed(takes) => takes,
            Takes::FewPrimes(most) => {
                let product = primorial(most + 1);
                return Some(Self::Primorial { product, remainder: misere.into() });
            }
        };
        let window = *takes.last()? as usize;
        let mut outcomes = WinsAndLosses(String::new());
        loop {
            let length = (2 * outcomes.0.len()).max(4 * window).min(budget);
            while outcomes.0.len() < length {
                monitor.report(outcomes.0.len() as f64 / budget as f64).ok()?;
                outcomes.extend_to(
                    length.min(outcomes.0.len() + REPORTED_MOVES / takes.len()),
                    takes,
                    misere,
                );
            }
            let cycle = outcomes.cycle(window);
            if cycle.is_some() || length == budget {
                let is_settled = cycle.is_some() || *stones < length.into();
                return is_settled.then_some(Self::Periodic { outcomes, cycle });
            }
        }
    }

    pub fn value(&self, stones: &BigUint) -> Value {
        let loses = match self {
            Self::Primorial { product, remainder } => stones % product == (*remainder).into(),
            Self::Periodic { outcomes, cycle } => {
                let alike = match *cycle {
                    Some(Cycle { start, period }) if *stones >= start.into() => {
                        (stones - start) % period + start
                    }
                    _ => stones.clone(),
                };
                alike.to_usize().is_some_and(|heap| outcomes.loses(heap))
            }
        };
        if loses { Value::Loss } else { Value::Win }
    }

    /// The pattern and its proof in words, if it goes on for ever.
    pub fn rule(&self) -> Option<String> {
        match self {
            Self::Primorial { product, remainder } => Some(primorial_rule(product, *remainder)),
            Self::Periodic { outcomes, cycle } => cycle.map(|cycle| periodic_rule(outcomes, cycle)),
        }
    }
}

/// `W` or `L` for each heap from 0. It is text, which the standard library searches in linear time.
pub struct WinsAndLosses(String);

impl WinsAndLosses {
    fn loses(&self, heap: usize) -> bool {
        self.0.as_bytes()[heap] == b'L'
    }

    fn extend_to(&mut self, length: usize, takes: &[u32], misere: bool) {
        for heap in self.0.len()..length {
            let mut left =
                takes.iter().filter_map(|&take| heap.checked_sub(take as usize)).peekable();
            let wins =
                if left.peek().is_none() { misere } else { left.any(|left| self.loses(left)) };
            self.0.push(if wins { 'W' } else { 'L' });
        }
    }

    /// The cycle that is proved if the last `window` outcomes have come before.
    fn cycle(&self, window: usize) -> Option<Cycle> {
        let length = self.0.len();
        let last = length.checked_sub(window)?;
        let period = last - self.0[..length - 1].rfind(&self.0[last..])?;
        let differs = |&heap: &usize| self.loses(heap) != self.loses(heap + period);
        let start = (0..length - period).rfind(differs).map_or(0, |heap| heap + 1);
        Some(Cycle { start, period })
    }
}

fn primorial_rule(product: &BigUint, remainder: u8) -> String {
    let digits = product.to_string();
    let product = if digits.len() <= MAX_DIGITS { format!(", {digits}") } else { String::new() };
    let heaps = if remainder == 0 { "the multiples" } else { "one more than the multiples" };
    format!(
        "The losing heaps are {heaps} of the least number with too many prime factors{product}: \
         any smaller number may be taken, and no multiple of it may."
    )
}

fn periodic_rule(outcomes: &WinsAndLosses, Cycle { start, period }: Cycle) -> String {
    let losing = (start..start + period).filter(|&heap| outcomes.loses(heap));
    let remainders = losing.map(|heap| heap % period).sorted().collect_vec();
    let from = if start == 0 { String::new() } else { format!(" from {start} stones up") };
    let listed = if remainders.len() <= MAX_LISTED {
        remainders.iter().join(", ")
    } else {
        format!("one of {} remainders", remainders.len())
    };
    format!(
        "The losing heaps{from} are those that leave {listed} when divided by {period}. \
         The pattern repeats over a stretch as long as the largest take, which proves it."
    )
}
