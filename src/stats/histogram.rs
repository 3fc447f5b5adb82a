//! How often each whole number came.

/// Values this close together are counted in an array; others are sorted.
const DENSE_SPAN: f64 = 4096.0;

/// Pairs of value and count, in ascending order of value.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Histogram(Vec<(i64, u64)>);

impl Histogram {
    /// Counts whole numbers, passing over NaN.
    pub fn of(values: &[f64]) -> Self {
        let present = || values.iter().filter(|value| !value.is_nan()).map(|&value| value as i64);
        let (min, max) = present()
            .fold((i64::MAX, i64::MIN), |(min, max), value| (min.min(value), max.max(value)));
        if !(0.0..DENSE_SPAN).contains(&(max as f64 - min as f64)) {
            return Self::sorted(present().map(|value| (value, 1)).collect());
        }
        let mut counts = vec![0; (max - min) as usize + 1];
        present().for_each(|value| counts[(value - min) as usize] += 1);
        Self((min..=max).zip(counts).filter(|&(_, count)| count > 0).collect())
    }

    /// A quicker [`Self::of`] for values that are all −1, 0 or 1.
    pub fn of_signs(values: &[f64]) -> Self {
        let count = |sign: i64| values.iter().filter(|&&value| value == sign as f64).count() as u64;
        Self((-1..=1).map(|sign| (sign, count(sign))).filter(|&(_, count)| count > 0).collect())
    }

    pub fn repeating(value: i64, times: u64) -> Self {
        Self(Vec::from_iter((times > 0).then_some((value, times))))
    }

    pub fn merge(&mut self, other: &Self) {
        *self = Self::sorted([&self.0[..], &other.0[..]].concat());
    }

    fn sorted(mut counts: Vec<(i64, u64)>) -> Self {
        // The stable sort merges two sorted runs in linear time.
        counts.sort_by_key(|&(value, _)| value);
        let runs = counts.chunk_by(|a, b| a.0 == b.0);
        Self(runs.map(|run| (run[0].0, run.iter().map(|&(_, count)| count).sum())).collect())
    }

    pub fn counts(&self) -> &[(i64, u64)] {
        &self.0
    }

    pub fn count_of(&self, value: i64) -> u64 {
        self.0.binary_search_by_key(&value, |&(value, _)| value).map_or(0, |index| self.0[index].1)
    }

    pub fn total(&self) -> u64 {
        self.0.iter().map(|&(_, count)| count).sum()
    }

    /// The commonest value, and how often it came.
    pub fn mode(&self) -> Option<(i64, u64)> {
        self.0.iter().copied().max_by_key(|&(_, count)| count)
    }

    /// The nearest-rank percentile: the least value with at least `percent` of the sample at or
    /// below it.
    pub fn percentile(&self, percent: u64) -> Option<i64> {
        let wanted = (self.total() * percent).div_ceil(100);
        let mut seen = 0;
        let reached = self.0.iter().find(|&&(_, count)| {
            seen += count;
            seen >= wanted
        });
        reached.map(|&(value, _)| value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_and_far_values_are_counted_and_merged() {
        let mut histogram = Histogram::of(&[3.0, -1.0, f64::NAN, 3.0]);
        histogram.merge(&Histogram::of(&[1e12, 3.0]));
        histogram.merge(&Histogram::of(&[f64::NAN]));
        assert_eq!(histogram.counts(), [(-1, 1), (3, 3), (1_000_000_000_000, 1)]);
        let percentiles =
            [0, 20, 21, 80, 100].map(|percent| histogram.percentile(percent).unwrap());
        assert_eq!(percentiles, [-1, -1, 3, 3, 1_000_000_000_000]);
    }
}
