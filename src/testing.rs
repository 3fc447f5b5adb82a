//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2015), failure_persistence: None, ..Config::default() }
}

/// The mean of a sample is within four standard errors of `expected`.
#[track_caller]
pub fn assert_mean(sample: &[f64], expected: f64, context: &str) {
    let estimate = crate::stats::Tally::real(sample).estimate().unwrap();
    let allowed = 4.0 * estimate.interval.unwrap().se + 1e-9;
    assert!(
        (estimate.value - expected).abs() <= allowed,
        "{context}: {estimate:?} is far from {expected}"
    );
}
