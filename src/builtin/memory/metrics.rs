//! What is measured of a sequence, by sampling or exactly.

use crate::game::{Metric, Scale};

pub const METRICS: [Metric; 7] = [
    Metric::new("has_repeat", Scale::Rate, "two neighbours are equal")
        .titled("sequences with a repeat"),
    Metric::new("has_triple", Scale::Rate, "three neighbours are equal")
        .titled("sequences with a triple"),
    Metric::new("triple_windows", Scale::Whole, "places where three neighbours are equal")
        .titled("triples"),
    Metric::new("longest_run", Scale::Whole, "the longest run of one symbol"),
    Metric::new(
        "entropy_bits",
        Scale::Real,
        "the information in the whole sequence; in a trial, its surprisal",
    )
    .titled("bits of information"),
    Metric::new(
        "guess_rate",
        Scale::Real,
        "the share of symbols foreseen by the best guesser who knows the generator",
    )
    .titled("share of symbols foreseen"),
    Metric::new(
        "in_place",
        Scale::Real,
        "the share of symbols that stand where 1, 2, 3, … over and over would put them",
    )
    .titled("share of symbols left in place"),
];
