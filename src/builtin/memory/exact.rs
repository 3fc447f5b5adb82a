//! Sequences exactly, by recurrences over whole numbers.

use std::ops::Range;

use itertools::iproduct;
use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use super::generator::{DrawRule, Generator};
use super::metrics::METRICS;
use super::sorting::{MAX_TOSSES, Orders};
use crate::game::{Answer, Computation, Metric, Monitor, Quantity, Stop};

/// Below this, counting by places is quicker than a series.
const SHORT_RUNS: usize = 24;

pub struct Exact {
    pub generator: Generator,
    pub length: usize,
}

/// Expected values over a whole sequence.
struct ExpectedTotals {
    has_repeat: BigRational,
    has_triple: BigRational,
    triple_windows: BigRational,
    longest_run: BigRational,
    bits: f64,
    foreseen: BigRational,
    in_place: BigRational,
}

impl Computation for Exact {
    fn metrics(&self) -> Vec<Metric> {
        METRICS.into()
    }

    fn compute(&self, _: Monitor<'_>) -> Result<Answer, Stop> {
        let (symbols, length) = (self.generator.symbols, self.length);
        let totals = match &self.generator.rule {
            &DrawRule::Runs(limit) => runs(symbols, length, limit.min(length)),
            DrawRule::Bag => bag(symbols, length),
            DrawRule::Sorted(orders) => sorted_bag(orders, symbols, length),
        };
        let fractions =
            [totals.has_repeat, totals.has_triple, totals.triple_windows, totals.longest_run]
                .map(Quantity::Exact);
        let shares = [totals.foreseen, totals.in_place]
            .map(|count| Quantity::Exact(count / BigInt::from(length)));
        Ok(Answer::new(fractions.into_iter().chain([Quantity::Float(totals.bits)]).chain(shares)))
    }
}

fn ratio(numerator: impl Into<BigInt>, denominator: impl Into<BigInt>) -> BigRational {
    BigRational::new(numerator.into(), denominator.into())
}

fn runs(symbols: usize, length: usize, limit: usize) -> ExpectedTotals {
    // Until a run reaches the limit, draws are plain, so plain counts tell how long the longest is.
    let all = BigUint::from(symbols).pow(length as u32 - 1);
    let longer_than = |run: usize| {
        if run < limit { &all - with_runs_up_to(run, symbols, length) } else { BigUint::zero() }
    };
    let short = limit.min(SHORT_RUNS);
    let longest_runs =
        BigInt::from((0..short).map(longer_than).sum::<BigUint>() + &all * (limit - short))
            - total_with_runs_up_to(short..limit, symbols, length);

    // `starts[i]` / symbols^i is the chance that a run starts at place i. One that has just
    // reached the limit ends for certain, not only when the draw differs.
    let (mut starts, mut power) = (vec![BigUint::one()], BigUint::one());
    for place in 1..length {
        starts.push(
            &power * (symbols - 1)
                + place.checked_sub(limit).map_or(&BigUint::ZERO, |start| &starts[start]),
        );
        power *= symbols;
    }
    // The expected number of the first `places` places at which the run is exactly `run` long.
    let count = |run: usize, places: usize| {
        let terms = starts[..(places + 1).saturating_sub(run)].iter().filter(|_| run <= limit);
        ratio(
            terms.fold(BigUint::zero(), |sum, start| sum * symbols + start),
            BigUint::from(symbols).pow(places.saturating_sub(1) as u32),
        )
    };
    let forced = count(limit, length - 1);
    let free = ratio(length, 1) - &forced;
    let bits = |draws: &BigRational, choices: usize| {
        draws.to_f64().unwrap_or(f64::NAN) * libm::log2(choices as f64)
    };
    ExpectedTotals {
        has_repeat: ratio(longer_than(1), all.clone()),
        has_triple: ratio(longer_than(2), all.clone()),
        triple_windows: ratio(length, 1) - count(1, length) - count(2, length),
        longest_run: ratio(longest_runs, all.clone()),
        bits: bits(&free, symbols) + bits(&forced, symbols - 1),
        foreseen: free / BigInt::from(symbols) + forced / BigInt::from(symbols - 1),
        in_place: ratio(length, symbols),
    }
}

/// The sequences with a given first symbol and no run longer than `longest`.
fn with_runs_up_to(longest: usize, symbols: usize, length: usize) -> BigUint {
    // By place, the ways to start a run there; `open` sums those that may still be running.
    let (mut starts, mut open) = (Vec::with_capacity(length), BigUint::zero());
    for place in 0..length {
        starts.push(if place == 0 { BigUint::one() } else { &open * (symbols - 1) });
        open += &starts[place];
        if let Some(ended) = place.checked_sub(longest) {
            open -= &starts[ended];
        }
    }
    open
}

/// The sum of [`with_runs_up_to`] over long runs, by inclusion and exclusion.
///
/// With q symbols and runs up to r, the count's generating function is
/// (x − x^(r+1)) / (1 − qx + (q − 1)x^(r+1)). Its series has only `length` / r terms, each a small
/// number times a power of q, so the terms are gathered by power and multiplied out once.
fn total_with_runs_up_to(longest: Range<usize>, symbols: usize, length: usize) -> BigInt {
    let mut by_power = vec![BigInt::zero(); length];
    for run in longest {
        for (places, sign) in [(length - 1, 1), (length - 1 - run, -1)] {
            let mut factor = BigInt::from(sign);
            for overruns in 0..=places / (run + 1) {
                let power = places - (run + 1) * overruns;
                // Times the binomial coefficient of `power + overruns` over `overruns`.
                by_power[power] +=
                    (1..=overruns).fold(factor.clone(), |term, step| term * (power + step) / step);
                factor *= 1 - symbols as i64;
            }
        }
    }
    by_power.into_iter().rev().fold(BigInt::zero(), |total, term| total * symbols + term)
}

/// Within a bag nothing repeats, so a run is at most the end of one bag and the start of the next.
fn of_bags(
    no_repeat: BigRational,
    bits: f64,
    foreseen: BigRational,
    in_place: BigRational,
) -> ExpectedTotals {
    let has_repeat = BigRational::one() - no_repeat;
    let none = BigRational::zero();
    ExpectedTotals {
        longest_run: &has_repeat + BigInt::one(),
        has_repeat,
        has_triple: none.clone(),
        triple_windows: none,
        bits,
        foreseen,
        in_place,
    }
}

/// How many of a sequence's symbols have this place in their bag.
fn times(place: usize, symbols: usize, length: usize) -> usize {
    length.saturating_sub(place).div_ceil(symbols)
}

fn bag(symbols: usize, length: usize) -> ExpectedTotals {
    let places =
        || (0..symbols.min(length)).map(|place| (times(place, symbols, length), symbols - place));
    let bits = places().map(|(times, choices)| times as f64 * libm::log2(choices as f64)).sum();
    let (foreseen, denominator) = places()
        .fold((BigUint::zero(), BigUint::one()), |(sum, product), (times, choices)| {
            (sum * choices + &product * times, product * choices)
        });
    let no_repeat = ratio(symbols - 1, symbols).pow(length.div_ceil(symbols) as i32 - 1);
    of_bags(no_repeat, bits, ratio(foreseen, denominator), ratio(length, symbols))
}

fn sorted_bag(orders: &Orders, symbols: usize, length: usize) -> ExpectedTotals {
    let (mut bits, mut foreseen, mut in_place) = (0.0, 0, 0);
    let mut by_ends = vec![vec![0; symbols]; symbols];
    for beginning in &orders.beginnings {
        let place = beginning.symbols.len();
        if place < symbols {
            foreseen += times(place, symbols, length) as u64
                * orders.beginnings[beginning.next[usize::from(beginning.guess)]].weight;
        }
        let (Some(&first), Some(&last)) = (beginning.symbols.first(), beginning.symbols.last())
        else {
            continue;
        };
        let weight = times(place - 1, symbols, length) as u64 * beginning.weight;
        bits += weight as f64 * beginning.bits;
        in_place += weight * u64::from(usize::from(last) == place - 1);
        by_ends[usize::from(first)][usize::from(last)] +=
            beginning.weight * u64::from(place == symbols);
    }

    let no_repeat = no_repeat_between(&by_ends, length.div_ceil(symbols));
    let unit = 1u64 << MAX_TOSSES;
    of_bags(no_repeat, bits / unit as f64, ratio(foreseen, unit), ratio(in_place, unit))
}

/// The chance that no bag starts as the one before it ended. `by_ends` is the weight of a bag's
/// orders, by first symbol and last.
fn no_repeat_between(by_ends: &[Vec<u64>], bags: usize) -> BigRational {
    let symbols = by_ends.len();
    // By last symbol, the weight of the series of whole bags with no repeat so far.
    let mut ending: Vec<BigUint> = (0..symbols)
        .map(|last| by_ends.iter().map(|by_last| by_last[last]).sum::<u64>().into())
        .collect();
    for _ in 1..bags {
        let all: BigUint = ending.iter().sum();
        let mut next = vec![BigUint::zero(); symbols];
        for (first, last) in iproduct!(0..symbols, 0..symbols) {
            next[last] += (&all - &ending[first]) * by_ends[first][last];
        }
        ending = next;
    }
    ratio(ending.iter().sum::<BigUint>(), BigUint::one() << (MAX_TOSSES * bags))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_agrees_with_the_recurrence() {
        for (symbols, length) in iproduct!([2, 3, 10_000], [2, 7, 60]) {
            for run in 1..length {
                let counted = with_runs_up_to(run, symbols, length);
                assert_eq!(total_with_runs_up_to(run..run + 1, symbols, length), counted.into());
            }
        }
    }
}
