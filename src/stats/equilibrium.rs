//! The mix of players that nobody can exploit: the maximin strategy of a symmetric zero-sum game.

use itertools::Itertools;

use super::{Estimate, Interval};
use crate::random::{Purpose, Stream, Trial};

/// Smaller entries of the tableau are rounding errors.
const EPSILON: f64 = 1e-12;
const RESAMPLES: usize = 400;

/// How often to field each player. `shares[a][b]` is `a`'s share of the points against `b`.
///
/// Each interval holds the middle 95% of the mixes of tables drawn from the shares' own errors (a
/// parametric bootstrap). It is wide where players are so alike that either would do.
pub fn unexploitable_mix(shares: &[Vec<Estimate>]) -> Vec<Estimate> {
    let mut stream = Trial { seed: 0, number: 0 }.stream(Purpose::Chance);
    let mut mix_with = |noise: f64| {
        let mut table = vec![vec![0.5; shares.len()]; shares.len()];
        for (one, other) in (0..shares.len()).tuple_combinations() {
            let Estimate { value, interval } = shares[one][other];
            let error = noise * interval.map_or(0.5, |interval| interval.se) * normal(&mut stream);
            table[one][other] = (value + error).clamp(0.0, 1.0);
            table[other][one] = 1.0 - table[one][other];
        }
        maximin(&table)
    };
    let mix = mix_with(0.0);
    let resamples = Vec::from_iter((0..RESAMPLES).map(|_| mix_with(1.0)));
    let estimate = |(player, value): (usize, f64)| {
        let mut weights = Vec::from_iter(resamples.iter().map(|mix| mix[player]));
        weights.sort_by(f64::total_cmp);
        let (low, high) = (weights[RESAMPLES / 40], weights[RESAMPLES - 1 - RESAMPLES / 40]);
        Estimate { value, interval: Some(Interval::between(low.min(value), high.max(value))) }
    };
    mix.into_iter().enumerate().map(estimate).collect()
}

/// Box and Muller (1958).
fn normal(stream: &mut Stream) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - stream.unit())).sqrt();
    radius * libm::cos(std::f64::consts::TAU * stream.unit())
}

/// Maximises Σy subject to (table + 1) y ≤ 1, by the simplex method with Bland's rule (1977). Scaled to a
/// sum of 1, y is the column player's best strategy, and by symmetry the row player's too.
fn maximin(table: &[Vec<f64>]) -> Vec<f64> {
    let size = table.len();
    let constraint = |(row, shares): (usize, &Vec<f64>)| {
        let slacks = (0..size).map(|slack| f64::from(slack == row));
        Vec::from_iter(shares.iter().map(|share| share + 1.0).chain(slacks).chain([1.0]))
    };
    let mut rows = Vec::from_iter(table.iter().enumerate().map(constraint));
    let mut gains = [vec![1.0; size], vec![0.0; size + 1]].concat();
    let mut basis = Vec::from_iter(size..2 * size);
    while let Some(entering) = gains[..2 * size].iter().position(|&gain| gain > EPSILON) {
        let ratio = |row: usize| rows[row][2 * size] / rows[row][entering];
        let limiting = (0..size).filter(|&row| rows[row][entering] > EPSILON);
        let leaving =
            limiting.min_by(|&a, &b| ratio(a).total_cmp(&ratio(b)).then(basis[a].cmp(&basis[b])));
        let Some(leaving) = leaving else { break };
        let pivot =
            Vec::from_iter(rows[leaving].iter().map(|entry| entry / rows[leaving][entering]));
        for row in rows.iter_mut().chain([&mut gains]) {
            let factor = row[entering];
            row.iter_mut().zip(&pivot).for_each(|(entry, unit)| *entry -= factor * unit);
        }
        (rows[leaving], basis[leaving]) = (pivot, entering);
    }
    let mut mix = vec![0.0; size];
    for (&variable, row) in basis.iter().zip(&rows).filter(|&(&variable, _)| variable < size) {
        mix[variable] = row[2 * size].max(0.0);
    }
    let total: f64 = mix.iter().sum();
    mix.into_iter().map(|weight| weight / total).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn table(size: usize, upper: impl IntoIterator<Item = f64>) -> Vec<Vec<f64>> {
        let mut table = vec![vec![0.5; size]; size];
        for ((one, other), share) in (0..size).tuple_combinations().zip(upper) {
            (table[one][other], table[other][one]) = (share, 1.0 - share);
        }
        table
    }

    /// In a circle of three, each is fielded in proportion to the margin between the other two.
    #[test]
    fn a_circle_has_its_textbook_mix() {
        let shares = table(3, [0.6, 0.3, 0.8]);
        let certain = |row: Vec<f64>| row.into_iter().map(Estimate::certain).collect_vec();
        let mix = unexploitable_mix(&shares.into_iter().map(certain).collect_vec());
        for (found, expected) in mix.iter().zip([3.0 / 6.0, 2.0 / 6.0, 1.0 / 6.0]) {
            assert!((found.value - expected).abs() < 1e-12 && found.half_width() < Some(1e-12));
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        /// Coarse shares make many ties, on which a careless simplex goes round in circles.
        #[test]
        fn no_player_beats_the_mix(size in 2..20usize, quarters in prop::collection::vec(0..=4u8, 190)) {
            let shares = table(size, quarters.into_iter().map(|quarters| f64::from(quarters) / 4.0));
            let mix = maximin(&shares);
            prop_assert!((mix.iter().sum::<f64>() - 1.0).abs() < 1e-9);
            for row in &shares {
                prop_assert!(row.iter().zip(&mix).map(|(share, weight)| share * weight).sum::<f64>() < 0.5 + 1e-9);
            }
        }
    }
}
