use std::sync::Arc;

use itertools::{Itertools, iproduct};
use strum::VariantArray;

use super::generator::{DrawRule, GeneratorKind};
use super::observer::Observer;
use super::sequence::Symbol;
use super::sorting::{Orders, Sort};
use super::*;
use crate::game::{Columns, Computation, Monitor, Sampler};

fn generators(symbols: usize) -> Vec<Generator> {
    let limited = (1..=4).map(|max_run| Generator::fair(GeneratorKind::LimitRun, symbols, max_run));
    let sorted = Sort::VARIANTS.iter().map(|&sort| Generator {
        name: GeneratorKind::SortedBag,
        symbols,
        rule: DrawRule::Sorted(Arc::new(Orders::new(sort, symbols))),
    });
    [GeneratorKind::Plain, GeneratorKind::NoRepeat, GeneratorKind::Bag]
        .map(|name| Generator::fair(name, symbols, 2))
        .into_iter()
        .chain(limited)
        .chain(sorted)
        .collect()
}

fn exact(generator: &Generator, length: usize) -> Vec<f64> {
    Exact { generator: generator.clone(), length }
        .compute(Monitor::NONE)
        .unwrap()
        .quantities
        .into_iter()
        .map(|quantity| quantity.unwrap().to_f64())
        .collect()
}

#[test]
fn the_recurrences_agree_with_listing_every_sequence() {
    for (symbols, length) in iproduct!(2..=4, 1..=7) {
        for generator in generators(symbols) {
            let (mut observer, mut means, mut total) = (Observer::new(&generator), [0.0; 7], 0.0);
            for sequence in (0..length).map(|_| 0..symbols as Symbol).multi_cartesian_product() {
                let chance = libm::exp2(-observer.surprisal(&sequence));
                total += chance;
                let values = simulate::measure(&sequence, symbols, &mut observer);
                means
                    .iter_mut()
                    .zip(values)
                    .filter(|_| chance > 0.0)
                    .for_each(|(mean, value)| *mean += chance * value);
            }
            let found = exact(&generator, length);
            assert!((total - 1.0).abs() < 1e-10);
            assert!(
                found.iter().zip(means).all(|(found, mean)| (found - mean).abs() < 1e-9),
                "{:?} {symbols} {length}: {found:?}, not {means:?}",
                generator.name
            );
        }
    }
}

#[test]
fn sampling_agrees_with_the_recurrences() {
    for generator in generators(3) {
        let mut rows = Columns::new(7, 0);
        Simulation { generator: generator.clone(), length: 11 }
            .sample(2, 0..50_000, &mut rows, Monitor::NONE)
            .unwrap();
        for (metric, expected) in exact(&generator, 11).into_iter().enumerate() {
            crate::testing::assert_mean(
                rows.column(metric),
                expected,
                &format!("{:?} {}", generator.name, METRICS[metric].name),
            );
        }
    }
}

#[test]
fn known_fractions() {
    for (name, metric, expected) in [
        (GeneratorKind::Plain, 1, "92935/262144"),
        (GeneratorKind::LimitRun, 5, "2073559/7864320"),
        (GeneratorKind::Bag, 0, "7/16"),
        (GeneratorKind::NoRepeat, 5, "13/40"),
    ] {
        let answer = Exact { generator: Generator::fair(name, 4, 2), length: 10 }
            .compute(Monitor::NONE)
            .unwrap();
        assert_eq!(
            answer.quantity(metric),
            Some(&crate::game::Quantity::Exact(expected.parse().unwrap()))
        );
    }
}
