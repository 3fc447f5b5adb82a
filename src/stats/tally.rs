//! All that is kept of one metric's trials.

use serde::{Deserialize, Serialize};

use super::estimate::effective_trials;
use super::mean::Mean;
use super::moments::{Moments, distinct};
use super::{Estimate, Histogram, Interval};

/// Student's interval holds its level on a skewed metric once about this many trials have left
/// the usual value.
const ENOUGH_EVENTS: u64 = 50;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Tally {
    Rate(Histogram),
    Whole(Histogram),
    Share(Moments),
    Real(Moments, Ties),
    /// A rate or a share, with the number of trials that could have gone either way.
    Undecidable(Box<Tally>, u64),
    /// A finished tally, with the number of times that it holds each distinct trial.
    Repeated(Box<Tally>, f64),
}

impl Tally {
    /// Tallies zeros and ones, or their differences.
    pub fn rate(values: &[f64]) -> Self {
        Self::Rate(Histogram::of_signs(values))
    }

    pub fn whole(values: &[f64]) -> Self {
        Self::Whole(Histogram::of(values))
    }

    pub fn share(values: &[f64]) -> Self {
        Self::Share(Moments::of(values))
    }

    pub fn real(values: &[f64]) -> Self {
        Self::Real(Moments::of(values), Ties::of(values))
    }

    /// A real metric that was 0 in all of these trials.
    pub fn zeros(trials: u64) -> Self {
        match trials {
            0 => Self::real(&[]),
            _ => Self::Real(Moments::of_counts([(0, trials)]), Ties([(0.0, trials); 3])),
        }
    }

    /// Counts as undecided those of the `trials` in which the metric had no value.
    pub fn undecidable(self, trials: u64) -> Self {
        let undecided = trials - self.count();
        Self::Undecidable(Box::new(self), undecided)
    }

    /// Says that each distinct trial was played `copies` times. The estimate stays, and its
    /// interval is that of the distinct trials. Nothing can be merged into it afterwards.
    pub fn repeated(self, copies: f64) -> Self {
        if copies > 1.0 { Self::Repeated(Box::new(self), copies) } else { self }
    }

    /// Adds a tally of the same metric.
    pub fn merge(&mut self, other: &Self) {
        match (self, other) {
            (Self::Rate(ours), Self::Rate(theirs)) | (Self::Whole(ours), Self::Whole(theirs)) => {
                ours.merge(theirs)
            }
            (Self::Share(ours), Self::Share(theirs)) => ours.merge(theirs),
            (Self::Real(ours, our_ties), Self::Real(theirs, their_ties)) => {
                ours.merge(theirs);
                our_ties.merge(their_ties);
            }
            (Self::Undecidable(ours, undecided), Self::Undecidable(theirs, more)) => {
                ours.merge(theirs);
                *undecided += more;
            }
            _ => unreachable!("a metric has one scale"),
        }
    }

    /// The number of trials in which the metric had a value.
    pub fn count(&self) -> u64 {
        match self {
            Self::Rate(histogram) | Self::Whole(histogram) => histogram.total(),
            Self::Share(moments) | Self::Real(moments, _) => moments.count(),
            Self::Undecidable(inner, _) | Self::Repeated(inner, _) => inner.count(),
        }
    }

    /// The effective sample size: repeated trials count once.
    pub fn distinct(&self) -> f64 {
        distinct(self.count(), self.split().1)
    }

    /// The tally as it was played, and the copies that it has of each distinct trial.
    fn split(&self) -> (&Self, f64) {
        match self {
            Self::Repeated(played, copies) => (played, *copies),
            _ => (self, 1.0),
        }
    }

    /// How often the metric was −1 and how often 1, if it had values and all the others were 0.
    pub fn signs(&self) -> Option<[u64; 2]> {
        let [lost, level, gained] = match self {
            Self::Rate(histogram) | Self::Whole(histogram) => {
                [-1, 0, 1].map(|value| histogram.count_of(value))
            }
            Self::Real(_, ties) => [-1.0, 0.0, 1.0].map(|value| ties.count_of(value)),
            Self::Share(_) => return None,
            Self::Undecidable(inner, _) | Self::Repeated(inner, _) => return inner.signs(),
        };
        (self.count() > 0 && lost + level + gained == self.count()).then_some([lost, gained])
    }

    /// Whether the metric has only ever been 0 or 1, whatever its declared scale.
    pub fn is_rate(&self) -> bool {
        matches!(self.signs(), Some([0, _]))
    }

    /// What a whole or real metric shows of its mean.
    pub(super) fn mean(&self) -> Option<Mean> {
        let (played, copies) = self.split();
        let counted;
        let (moments, least, greatest) = match played {
            Self::Whole(histogram) => {
                let counts = histogram.counts();
                counted = Moments::of_counts(counts.iter().copied());
                (&counted, counts.first()?.0 as f64, counts.last()?.0 as f64)
            }
            Self::Real(moments, Ties([least, _, greatest])) => (moments, least.0, greatest.0),
            _ => return None,
        };
        let usual = self.rare_events().map(|(usual, _)| usual);
        Some(Mean {
            value: moments.mean()?,
            se: moments.error_with(copies),
            trials: self.distinct(),
            least,
            greatest,
            usual: usual.or((least == greatest).then_some(least)),
        })
    }

    /// The range of the metric's values, or a guess at it if they never varied.
    pub fn reach(&self) -> f64 {
        self.mean().map_or(1.0, |mean| mean.departure(mean.least))
    }

    /// `None` with no trials, or with so many undecided that there are only [bounds](Self::bounds).
    pub fn estimate(&self) -> Option<Estimate> {
        let (played, copies) = self.split();
        match (played, played.signs()) {
            (Self::Undecidable(decided, undecided), _) => {
                let estimate = decided.clone().repeated(copies).estimate()?;
                let (low, high) = self.bounds()?;
                // Undecided trials are not missing at random, so leaving them out can bias the
                // estimate by their whole share. That is allowed only while the bias is small
                // beside the sampling error.
                let bias = *undecided as f64 / (decided.count() + undecided) as f64;
                let interval = Some(Interval { low, high, ..estimate.interval? });
                (*undecided == 0 || bias <= estimate.half_width()? / 2.0)
                    .then_some(Estimate { interval, ..estimate })
            }
            (Self::Share(moments), _) => Estimate::repeated_share(moments, copies),
            (_, Some([0, ones])) => Estimate::repeated_rate(ones, self.count(), copies),
            _ => Some(self.mean()?.estimate()),
        }
    }

    /// The 95% interval. Undecided trials count as 0 at its low end and as 1 at its high end: the
    /// worst-case bounds of Manski (1989).
    pub fn bounds(&self) -> Option<(f64, f64)> {
        let (Self::Undecidable(decided, undecided), copies) = self.split() else {
            return self.estimate()?.interval.map(|interval| (interval.low, interval.high));
        };
        let taken_as = |value: i64| {
            let mut all = match **decided {
                Self::Rate(_) => Self::Rate(Histogram::repeating(value, *undecided)),
                _ => Self::Share(Moments::of_counts([(value, *undecided)])),
            };
            all.merge(decided);
            all.repeated(copies).bounds()
        };
        Some((taken_as(0)?.0, taken_as(1)?.1))
    }

    /// The metric's usual value and the number of distinct trials that departed from it, if those
    /// are too few for Student's interval.
    pub fn rare_events(&self) -> Option<(f64, u64)> {
        let (played, copies) = self.split();
        let (usual, times) = match played {
            Self::Whole(histogram) => {
                histogram.mode().map(|(value, times)| (value as f64, times))?
            }
            Self::Real(_, ties) => ties.commonest(),
            _ => return None,
        };
        let events = distinct(self.count() - times, copies).round() as u64;
        (events < ENOUGH_EVENTS.min(self.distinct() as u64 / 4)).then_some((usual, events))
    }

    /// The variance that one trial would have if `mean` were the true mean.
    pub fn variance_at(&self, mean: f64) -> Option<f64> {
        let spread = |share: f64| (share * (1.0 - share)).max(0.0);
        let (played, copies) = self.split();
        let estimate = self.estimate()?;
        let (seen, se, n) = (estimate.value, estimate.interval?.se, self.distinct());
        match played {
            Self::Undecidable(decided, _) => {
                return decided.clone().repeated(copies).variance_at(mean);
            }
            Self::Share(_) => return Some(spread(mean) * n / effective_trials(seen, se, n)),
            Self::Rate(_) => return Some(spread(mean)),
            _ if self.is_rate() && (0.0..=1.0).contains(&mean) => return Some(spread(mean)),
            _ => {}
        }
        let sample = self.mean()?;
        let variance = match sample.usual {
            // Only departures, of which none has been seen, could move the mean there.
            Some(usual) if se == 0.0 => {
                let size = sample.departure(usual);
                size * size * spread((mean - usual).abs() / size)
            }
            // The variance of rare events is in proportion to their mean, as a Poisson count's is.
            Some(usual) if seen != usual => {
                ((mean - usual) / (seen - usual)).abs().max(1.0) * n * se * se
            }
            _ => n * se * se,
        };
        // Whole numbers whose mean has the fractional part f have a variance of at least f (1 − f).
        let least = if let Self::Whole(_) = played { spread(mean - mean.floor()) } else { 0.0 };
        Some(variance.max(least))
    }

    /// The distribution of a whole-number metric.
    pub fn into_distribution(self) -> Option<Histogram> {
        match self {
            Self::Whole(histogram) => Some(histogram),
            Self::Repeated(played, _) => played.into_distribution(),
            _ => None,
        }
    }
}

/// The least value, zero and the greatest value, each with how often it came. The usual value of a
/// metric of rare events is one of the three.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ties([(f64, u64); 3]);

impl Ties {
    fn of(values: &[f64]) -> Self {
        let (least, greatest) = values.iter().fold((f64::MAX, f64::MIN), |(low, high), &value| {
            (if value < low { value } else { low }, if value > high { value } else { high })
        });
        let counted = |tie: f64| (tie, values.iter().filter(|&&value| value == tie).count() as u64);
        Self([least, 0.0, greatest].map(counted))
    }

    fn merge(&mut self, other: &Self) {
        for ((ours, &theirs), outwards) in self.0.iter_mut().zip(&other.0).zip([-1.0, 0.0, 1.0]) {
            if ours.0 == theirs.0 {
                ours.1 += theirs.1;
            } else if outwards * theirs.0 > outwards * ours.0 {
                *ours = theirs;
            }
        }
    }

    /// How often `value` came, if it is one of the three.
    fn count_of(&self, value: f64) -> u64 {
        self.0.iter().find(|tie| tie.0 == value).map_or(0, |&(_, times)| times)
    }

    fn commonest(&self) -> (f64, u64) {
        self.0.into_iter().max_by_key(|&(_, times)| times).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deals(yes: usize, no: usize, undecided: usize) -> Tally {
        let values = [vec![1.0; yes], vec![0.0; no], vec![f64::NAN; undecided]].concat();
        Tally::rate(&values).undecidable(values.len() as u64)
    }

    #[test]
    fn many_undecided_trials_leave_only_bounds() {
        let wilson = |yes| Estimate::rate(yes, 1000).unwrap().bounds();
        assert_eq!(deals(400, 300, 300).estimate(), None);
        assert_eq!(deals(400, 300, 300).bounds(), Some((wilson(400).0, wilson(700).1)));
        assert_eq!(deals(0, 0, 1000).bounds(), Some((0.0, 1.0)));
        assert_eq!(deals(333, 666, 1).estimate().unwrap().value, 1.0 / 3.0);
        assert_eq!(deals(400, 600, 0).estimate(), Estimate::rate(400, 1000));
    }

    #[test]
    fn rare_events_are_found_however_the_trials_are_cut() {
        for (usual, rare) in [(0.0, [-1.0, 2.0]), (5.0, [6.0, 9.0]), (5.0, [1.0, 2.0])] {
            for tally in [Tally::whole, Tally::real] {
                let mut merged = tally(&[usual; 60]);
                for part in [&rare[..], &[usual; 40], &[f64::NAN]] {
                    merged.merge(&tally(part));
                }
                assert_eq!(merged.rare_events(), Some((usual, 2)));
                merged.merge(&tally(&[rare[0]; 48]));
                assert_eq!(merged.rare_events(), None);
            }
        }
    }

    #[test]
    fn zeros_and_ones_get_a_rates_interval_on_any_scale() {
        for ones in [0, 1, 30, 300] {
            let values = Vec::from_iter((0..300).map(|trial| f64::from(trial < ones)));
            for tally in [Tally::whole, Tally::real] {
                assert_eq!(tally(&values).estimate(), Estimate::rate(ones, 300));
            }
        }
    }

    #[test]
    fn a_count_has_no_negative_bound_and_a_constant_has_an_interval() {
        for zeros in [1, 5, 500] {
            let values = [vec![0.0; zeros], vec![2.0, 7.0]].concat();
            assert!(Tally::real(&values).bounds().unwrap().0 >= 0.0);
        }
        // One trial in 100 could be 0 or 10, and none be seen in 100.
        let (low, high) = Tally::real(&[5.0; 100]).bounds().unwrap();
        assert!((4.6..4.95).contains(&low) && (5.05..5.4).contains(&high));
    }

    #[test]
    fn copies_of_a_sample_tell_what_it_does() {
        let rare = [vec![0.0; 30], vec![2.0, 3.0]].concat();
        for (tally, values) in [
            (Tally::rate as fn(&[f64]) -> Tally, &[1.0, 0.0, 1.0][..]),
            (|values| Tally::rate(values).undecidable(values.len() as u64), &[1.0, f64::NAN, 0.0]),
            (Tally::share, &[0.5, 1.0, 0.25]),
            (Tally::whole, &[4.0, 9.0, 7.0]),
            (Tally::real, &rare),
        ] {
            let (once, often) = (tally(values), tally(&values.repeat(10)).repeated(10.0));
            let [(low, high), (same_low, same_high)] = [once, often].map(|t| t.bounds().unwrap());
            assert!((low - same_low).abs() < 1e-12 && (high - same_high).abs() < 1e-12);
        }
    }

    #[test]
    fn no_events_is_not_no_variance() {
        assert_eq!(Tally::whole(&[0.0; 100]).variance_at(0.25), Some(0.1875));
        assert_eq!(Tally::share(&[0.0; 100]).variance_at(0.25), Some(0.1875));
    }
}
