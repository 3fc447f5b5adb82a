//! Running statistics, which follow a player as it improves.

use serde::{Deserialize, Serialize};

/// The batches that a running statistic remembers.
const BATCHES: f64 = 100.0;

/// The mean and variance of recent batches of numbers.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Moments {
    pub mean: f64,
    variance: f64,
    batches: f64,
}

impl Moments {
    pub fn note(&mut self, batch: impl IntoIterator<Item = f64, IntoIter: Clone>) {
        let batch = batch.into_iter();
        let count = batch.clone().count() as f64;
        if count == 0.0 {
            return;
        }
        self.batches = (self.batches + 1.0).min(BATCHES);
        let (share, shift) = (1.0 / self.batches, batch.clone().sum::<f64>() / count - self.mean);
        let before = self.variance + (share * shift) * (share * shift);
        self.mean += share * shift;
        let squares: f64 = batch.map(|number| (number - self.mean) * (number - self.mean)).sum();
        self.variance = (1.0 - share) * before + share * squares / count;
    }

    pub fn is_empty(self) -> bool {
        self.batches == 0.0
    }

    pub fn deviation(self) -> f64 {
        self.variance.sqrt()
    }

    /// The standard deviations by which a number exceeds the mean, up to `most` either way.
    pub fn standardise(self, number: f64, most: f64) -> f64 {
        let deviation = self.deviation().max(1e-9 * self.mean.abs()).max(f64::MIN_POSITIVE);
        ((number - self.mean) / deviation).clamp(-most, most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_batches_have_the_moments_of_all_their_numbers() {
        let mut moments = Moments::default();
        for batch in [[2.0, 4.0, 4.0, 4.0], [5.0, 5.0, 7.0, 9.0]] {
            moments.note(batch);
        }
        assert_eq!((moments.mean, moments.deviation()), (5.0, 2.0));
        assert_eq!([9.0, 99.0].map(|number| moments.standardise(number, 3.0)), [2.0, 3.0]);
    }
}
