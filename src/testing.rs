//! What the unit tests share.

use proptest::prelude::*;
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

/// One of the samples, with a few stretches replaced by troublesome text.
pub fn damaged(samples: Vec<String>) -> impl Strategy<Value = String> {
    let patch = prop_oneof![
        r#"[-0-9.e,;:=#?"'<>/(){}\[\] \n\\a-zX_é上\x00]{0,3}"#,
        "-?[19]{1,22}",
        Just("nan".to_owned())
    ];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, patch), 1..4);
    (prop::sample::select(samples), edits).prop_map(|(mut text, edits)| {
        for (place, length, patch) in edits {
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            text.replace_range(start..text.ceil_char_boundary(start + length), &patch);
        }
        text
    })
}
