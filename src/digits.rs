//! Numbers with as many digits as they deserve.

use itertools::Itertools;

use crate::decimal;
use crate::english::group;
use crate::game::Metric;
use crate::reading::Reading;
use crate::stats::Estimate;

/// Significant digits of a value with no sampling error.
const CERTAIN_DIGITS: i32 = 4;
const MAX_DECIMALS: i32 = 8;
/// A half-width whose leading digits are below these is shown with two digits, others with one.
const TWO_DIGITS_BELOW: f64 = 3.5;
/// A longer count is rounded.
const MAX_COUNT_DIGITS: usize = 30;

/// How to write one metric's values, so that a column of them lines up.
#[derive(Clone, Copy, Debug)]
pub struct Digits {
    percent: bool,
    decimals: usize,
}

impl Digits {
    /// Shows one or two digits of the typical interval's half-width. Rates near 0 or 1 have narrow
    /// intervals, so among rates the widest is typical.
    pub fn new(metric: &Metric, estimates: impl IntoIterator<Item = Estimate>) -> Self {
        Self::of(metric.is_percent(), estimates)
    }

    pub fn of(percent: bool, estimates: impl IntoIterator<Item = Estimate>) -> Self {
        let unit = if percent { 100.0 } else { 1.0 };
        let estimates = estimates.into_iter().collect_vec();
        let widths = estimates
            .iter()
            .filter_map(Estimate::half_width)
            .filter(|&width| width > 0.0)
            .sorted_by(f64::total_cmp)
            .collect_vec();
        let largest = estimates.iter().map(|estimate| estimate.value.abs()).fold(0.0, f64::max);
        let typical = if percent { widths.last() } else { widths.get(widths.len() / 2) };
        let decimals = match typical {
            Some(width) => -magnitude(width * unit / TWO_DIGITS_BELOW),
            None if estimates.iter().all(|estimate| estimate.value.fract() == 0.0) => 0,
            None if percent => 2,
            None => (CERTAIN_DIGITS - 1 - magnitude(largest)).max(1),
        };
        Self { percent, decimals: decimals.clamp(0, MAX_DECIMALS) as usize }
    }

    /// Whole percentages, and one decimal otherwise, as suits a sentence.
    pub fn rough(metric: &Metric) -> Self {
        let percent = metric.is_percent();
        Self { percent, decimals: usize::from(!percent) }
    }

    pub fn fixed(percent: bool, decimals: usize) -> Self {
        Self { percent, decimals }
    }

    /// Enough decimals to show a gap of this size.
    pub fn showing_gap(percent: bool, gap: f64) -> Self {
        let decimals = -magnitude(if percent { 100.0 * gap } else { gap });
        Self { percent, decimals: decimals.clamp(0, MAX_DECIMALS) as usize }
    }

    /// These digits, and then each with one decimal more, up to all that a float has.
    pub fn and_finer(self) -> impl Iterator<Item = Self> {
        (self.decimals..=f64::DIGITS as usize).map(move |decimals| Self { decimals, ..self })
    }

    /// The step from one number that can be written to the next.
    pub fn step(self) -> f64 {
        libm::exp10(-(self.decimals as f64) - if self.percent { 2.0 } else { 0.0 })
    }

    /// The number that a reader sees for `value`.
    pub fn as_read(self, value: f64) -> f64 {
        let read: f64 =
            self.bare(value).replace('−', "-").replace(',', "").parse().unwrap_or(value);
        if self.percent { read / 100.0 } else { read }
    }

    /// One decimal fewer, where room is short.
    pub fn brief(self) -> Self {
        Self { decimals: self.decimals.saturating_sub(1).max(self.decimals.min(1)), ..self }
    }

    /// Such as `5.79%`.
    pub fn value(self, estimate: Estimate) -> String {
        self.number(estimate.value)
    }

    pub fn number(self, value: f64) -> String {
        self.bare(value) + if self.percent { "%" } else { "" }
    }

    /// Such as `5.79% (5.65–5.94)`.
    pub fn estimate(self, estimate: Estimate) -> String {
        self.showing(estimate).range(estimate)
    }

    /// The same with just these decimals.
    pub fn range(self, estimate: Estimate) -> String {
        self.value(estimate) + &self.interval(estimate, |bound| self.bare(bound))
    }

    /// With more decimals if an interval is so much narrower than its column's that it would vanish.
    pub fn showing(self, estimate: Estimate) -> Self {
        let width = estimate
            .half_width()
            .filter(|&width| width > 0.0)
            .map(|width| width * if self.percent { 100.0 } else { 1.0 });
        let needed = width.map_or(0, |width| -magnitude(2.0 * width)).clamp(0, MAX_DECIMALS);
        Self { decimals: self.decimals.max(needed as usize), ..self }
    }

    /// Such as `+1.20 (+0.85 to +1.55)`, in the unit that [`Self::gap_unit`] names.
    pub fn difference(self, estimate: Estimate) -> String {
        let signed =
            |value: f64| format!("{}{}", if value > 0.0 { "+" } else { "" }, self.bare(value));
        signed(estimate.value) + &self.interval(estimate, signed)
    }

    /// Such as `+1.20 points (+0.85 to +1.55)`.
    pub fn gain(self, estimate: Estimate) -> String {
        let difference = self.difference(estimate);
        let (value, interval) =
            difference.split_at(difference.find(' ').unwrap_or(difference.len()));
        format!("{value}{}{interval}", self.gap_unit())
    }

    /// The size of a difference, such as `0.35 points`.
    pub fn gap(self, gap: f64) -> String {
        self.bare(gap) + self.gap_unit()
    }

    /// The same, rounded up, for a sentence that says that nothing is larger.
    pub fn gap_at_most(self, gap: f64) -> String {
        let step = self.step().min(libm::exp10(magnitude(gap).into()));
        self.gap((gap / step).ceil() * step)
    }

    pub fn gap_unit(self) -> &'static str {
        if self.percent { " points" } else { "" }
    }

    /// A reading with its fraction, if that takes at most `room` characters.
    pub fn reading(self, reading: &Reading, room: usize) -> String {
        let Some(estimate) = reading.estimate else {
            let between =
                |(low, high)| format!("between {} and {}", self.number(low), self.number(high));
            return reading.only_bounds.map_or("–".to_owned(), between);
        };
        match reading.exact.as_deref() {
            Some(fraction) if fraction.contains('/') && estimate.value.fract() == 0.0 => {
                format!("nearly {}", self.value(estimate))
            }
            Some(fraction) if fraction.contains('/') && fraction.len() <= room => {
                format!("{} = {}", self.value(estimate), fraction.replace('-', "−"))
            }
            // A count past 2⁵³ is whole only in its exact form.
            Some(whole)
                if !self.percent && !whole.contains('/') && whole.len() <= MAX_COUNT_DIGITS =>
            {
                group(whole)
            }
            _ => self.estimate(estimate),
        }
    }

    fn interval(self, estimate: Estimate, write: impl Fn(f64) -> String) -> String {
        let (low, high) = estimate.bounds();
        if low == high {
            return String::new();
        }
        let (low, high) = (write(low), write(high));
        let is_plain = |text: &str| !text.contains(['+', '−']);
        format!(" ({low}{}{high})", if is_plain(&low) && is_plain(&high) { "–" } else { " to " })
    }

    /// A number with no unit.
    pub fn bare(self, value: f64) -> String {
        let value = if self.percent { 100.0 * value } else { value };
        let text = format!("{value:.*}", self.decimals);
        // Rounding must not turn "seldom" into "never", nor "nearly always" into "always".
        let gap = match text.parse::<f64>() {
            Ok(0.0) => value.abs(),
            Ok(100.0) if self.percent => (100.0 - value).abs(),
            _ => 0.0,
        };
        match -magnitude(gap) {
            _ if value.abs() >= 1e15 => format!("{value:.3e}").replace('-', "−"),
            _ if gap == 0.0 => group(&text),
            decimals @ ..=6 => group(&format!("{value:.*}", decimals as usize)),
            _ if value.abs() < 1.0 => format!("{value:.1e}").replace('-', "−"),
            _ => "99.999999".to_owned(),
        }
    }
}

/// A number that the user wrote, to the digit that it was rounded to, and in percent if it is a rate.
pub fn as_printed(metric: &Metric, value: f64, rounded_to: Option<f64>) -> String {
    let (factor, unit) = if metric.is_percent() { (100, "%") } else { (1, "") };
    let scaled =
        |value: f64| Some(decimal::as_typed(value)?.checked_mul(factor.into())?.normalize());
    let Some(mut printed) = scaled(value) else { return format!("{value:e}") };
    let decimals = rounded_to.and_then(scaled).map_or(0, |step| step.scale());
    printed.rescale(printed.scale().max(decimals));
    group(&printed.to_string()) + unit
}

/// The power of ten of the leading digit.
fn magnitude(value: f64) -> i32 {
    if value > 0.0 { libm::log10(value).floor() as i32 } else { 0 }
}

pub fn p_value(p: Option<f64>) -> String {
    match p {
        None => String::new(),
        Some(..0.001) => "< 0.001".to_owned(),
        Some(p) => format!("{p:.3}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Scale;

    fn written(scale: Scale, estimates: &[Estimate]) -> Vec<String> {
        let digits = Digits::new(&Metric::new("m", scale, ""), estimates.iter().copied());
        estimates.iter().map(|&estimate| digits.estimate(estimate)).collect()
    }

    #[test]
    fn digits_follow_the_interval() {
        assert_eq!(
            written(Scale::Rate, &[Estimate::rate(5793, 100_000).unwrap()]),
            ["5.79% (5.65–5.94)"]
        );
        assert_eq!(written(Scale::Rate, &[Estimate::rate(3, 100).unwrap()]), ["3% (1–8)"]);
        assert_eq!(written(Scale::Whole, &[-1.0, 5478.0].map(Estimate::certain)), ["−1", "5,478"]);
        assert_eq!(
            written(Scale::Real, &[0.375, 12.754_887].map(Estimate::certain)),
            ["0.38", "12.75"]
        );
    }

    #[test]
    fn rare_is_not_never() {
        let rates = [0.0, 3e-6, 2e-40, 0.5, 0.999_997, 1.0].map(Estimate::certain);
        assert_eq!(
            written(Scale::Rate, &rates),
            ["0.00%", "0.0003%", "2.0e−38%", "50.00%", "99.9997%", "100.00%"]
        );
    }
}
