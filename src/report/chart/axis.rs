//! Axes: from values to places, and which values get a label.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{FONT, GAP, LINE};
use crate::canvas::text::Font;
use crate::english;

/// The room left beyond the outermost marks, as a share of their span.
const PADDING: f64 = 0.04;
/// An axis is extended to 0 if 0 is within this share of its span.
const NEAR_ZERO: f64 = 0.2;
const MAX_TICKS: usize = 8;
/// A logarithmic axis that spans fewer powers of ten is labelled in even steps.
const MIN_DECADES: f64 = 0.7;
/// The powers of ten that are written out in full.
const PLAIN_POWERS: RangeInclusive<i32> = -5..=7;

#[derive(Debug, Default)]
pub struct Axis {
    pub title: String,
    pub ticks: Ticks,
}

#[derive(Debug)]
pub enum Ticks {
    Numbers(Numbers),
    /// Name `n` is at the value `n`, counted from the left or from the top.
    Names(Vec<String>),
}

impl Default for Ticks {
    fn default() -> Self {
        Self::Numbers(Numbers::default())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Numbers {
    pub percent: bool,
    /// Whether the percentages are differences, whose labels have no sign of percent.
    pub points: bool,
    pub whole: bool,
    pub log: bool,
    /// Whether the axis must include 0, as it must under bars.
    pub from_zero: bool,
    /// The ends that the file asks for.
    pub range: Option<(f64, f64)>,
}

impl Numbers {
    pub const WHOLE: Self = Self {
        percent: false,
        points: false,
        whole: true,
        log: false,
        from_zero: false,
        range: None,
    };
}

impl Axis {
    pub fn of_numbers(title: impl Into<String>, numbers: Numbers) -> Self {
        Self { title: title.into(), ticks: Ticks::Numbers(numbers) }
    }

    pub fn of_names(title: impl Into<String>, names: impl IntoIterator<Item = String>) -> Self {
        Self { title: title.into(), ticks: Ticks::Names(names.into_iter().collect()) }
    }

    pub(super) fn numbers(&self) -> Numbers {
        if let Ticks::Numbers(numbers) = self.ticks { numbers } else { Numbers::default() }
    }

    /// Gives an axis of numbers these ends.
    #[must_use]
    pub fn within(self, range: Option<(f64, f64)>) -> Self {
        match self.ticks {
            Ticks::Numbers(numbers) => Self::of_numbers(self.title, Numbers { range, ..numbers }),
            Ticks::Names(_) => self,
        }
    }

    pub fn names(&self) -> Option<&[String]> {
        match &self.ticks {
            Ticks::Names(names) => Some(names),
            Ticks::Numbers(_) => None,
        }
    }

    /// The range that has room for every name, or for all of `values`.
    /// `headroom` is a further share of that range, for labels beyond the highest value.
    pub(super) fn span(&self, values: impl Iterator<Item = f64>, headroom: f64) -> AxisRange {
        match &self.ticks {
            Ticks::Numbers(numbers) => {
                AxisRange::padded(*numbers, values.filter(|value| !value.is_nan()), headroom)
            }
            Ticks::Names(names) => AxisRange::of_names(names.len()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Orientation {
    Across,
    Up,
}

/// An axis's numbers with the range that they have to cover.
#[derive(Clone, Copy, Debug)]
pub struct AxisRange {
    numbers: Numbers,
    /// The ends, after any logarithm.
    low: f64,
    high: f64,
}

impl AxisRange {
    /// Exactly the range of `values`, or some room around them if they are all equal.
    pub fn tight(numbers: Numbers, values: impl Iterator<Item = f64>) -> Self {
        let mut span = Self { numbers, low: 0.0, high: 1.0 };
        let values = values
            .chain(numbers.from_zero.then_some(0.0))
            .map(|value| span.warp(value))
            .filter(|value| value.is_finite());
        let (low, high) = values.minmax().into_option().unwrap_or((0.0, 1.0));
        let room = match (low.abs().max(high.abs()), high - low) {
            (size, width) if width > (1e-9 * size).max(1e-200) => 0.0,
            (size, _) if numbers.log || (numbers.whole && size < 1e9) => 1.0,
            (size, _) if size > 1e-200 => 0.05 * size,
            _ => 0.05,
        };
        // The limits keep the span's own width finite.
        span.low = (low - room).max(-1e300);
        span.high = (high + room).min(1e300);
        span
    }

    fn padded(numbers: Numbers, values: impl Iterator<Item = f64>, headroom: f64) -> Self {
        if let Some((low, high)) = numbers.range {
            return Self::tight(Numbers { from_zero: false, ..numbers }, [low, high].into_iter());
        }
        let Self { low, high, .. } = Self::tight(numbers, values);
        let (width, room) = (high - low, PADDING * (high - low));
        let is_near_zero =
            !numbers.log && !numbers.whole && (0.0..NEAR_ZERO * width).contains(&low);
        let low = match low {
            0.0 if numbers.from_zero => 0.0,
            _ if is_near_zero => f64::min(0.0, low - room),
            _ => low - room,
        };
        Self { low, high: high + room + headroom * width, numbers }
    }

    fn of_names(count: usize) -> Self {
        Self { numbers: Numbers::default(), low: -0.5, high: count.max(1) as f64 - 0.5 }
    }

    fn warp(&self, value: f64) -> f64 {
        if self.numbers.log { libm::log10(value.max(0.0)) } else { value }
    }

    /// From 0 at the low end to 1 at the high. A value beyond them stays at the end.
    pub fn share(&self, value: f64) -> f64 {
        ((self.warp(value) - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Round values with their labels: as many as fit in `length` with room to breathe.
    pub fn ticks(&self, font: &Font, length: f64, direction: Orientation) -> Vec<(f64, String)> {
        let extent = |label: &str| match direction {
            Orientation::Across => font.width(label, FONT) + 3.0 * GAP,
            Orientation::Up => 2.0 * LINE,
        };
        let fits = |ticks: &Vec<(f64, String)>| {
            let apart = |(a, b): (&(f64, String), &(f64, String))| {
                (self.share(b.0) - self.share(a.0)) * length >= (extent(&a.1) + extent(&b.1)) / 2.0
            };
            ticks.iter().tuple_windows().all(apart)
        };
        self.candidates().find(fits).unwrap_or_default()
    }

    /// Every set of ticks that some length could get, from fine to coarse.
    pub fn candidates(&self) -> impl Iterator<Item = Vec<(f64, String)>> + use<> {
        let sets = if self.numbers.log && self.high - self.low > MIN_DECADES {
            self.decades()
        } else {
            self.steps()
        };
        sets.into_iter().filter(|ticks| ticks.len() <= MAX_TICKS)
    }

    /// Sets of evenly spaced ticks, from fine to coarse.
    fn steps(&self) -> Vec<Vec<(f64, String)>> {
        let (low, high) = if self.numbers.log {
            (libm::exp10(self.low), libm::exp10(self.high))
        } else {
            (self.low, self.high)
        };
        let finest = libm::log10(high - low).floor() as i32 - 1;
        let finest = if self.numbers.whole { finest.max(0) } else { finest };
        let set = |(power, digit): (i32, f64)| {
            let step = digit * libm::exp10(power.into());
            let multiples = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
            let values = multiples.map(|multiple| multiple as f64 * step);
            values.map(|value| (value, self.label(value, power, self.is_plain(power)))).collect()
        };
        (finest..finest + 3).cartesian_product([1.0, 2.0, 5.0]).map(set).collect()
    }

    /// Sets of ticks for a logarithmic axis, from fine to coarse.
    fn decades(&self) -> Vec<Vec<(f64, String)>> {
        let is_plain =
            self.is_plain(self.low.floor() as i32) && self.is_plain(self.high.floor() as i32);
        let set = |(digits, every): (&[f64], i32)| {
            let powers = (self.low.floor() as i32..=self.high.ceil() as i32)
                .filter(|power| power % every == 0);
            let values = powers
                .cartesian_product(digits)
                .map(|(power, digit)| (digit * libm::exp10(power.into()), power));
            values
                .filter(|&(value, _)| (self.low..=self.high).contains(&self.warp(value)))
                .map(|(value, power)| (value, self.label(value, power, is_plain)))
                .collect()
        };
        let coarse = [1, 2, 3, 5, 10, 20, 50, 100].map(|every| (&[1.0][..], every));
        [(&[1.0, 2.0, 5.0][..], 1), (&[1.0, 3.0][..], 1)]
            .into_iter()
            .chain(coarse)
            .map(set)
            .collect()
    }

    fn is_plain(&self, power: i32) -> bool {
        PLAIN_POWERS.contains(&(power + if self.numbers.percent { 2 } else { 0 }))
    }

    /// `power` is the power of ten of the last digit to show. A label that is not plain has an exponent.
    fn label(&self, value: f64, power: i32, is_plain: bool) -> String {
        let Numbers { percent, points, .. } = self.numbers;
        let (value, power) = if percent { (100.0 * value, power + 2) } else { (value, power) };
        let text = if value == 0.0 {
            "0".to_owned()
        } else if is_plain {
            english::count(format!("{value:.*}", (-power).max(0) as usize))
        } else {
            let leading = libm::log10(value.abs() * 1.000_001).floor() as i32;
            format!("{value:.*e}", (leading - power).clamp(0, 9) as usize).replace('-', "−")
        };
        text + if percent && !points { "%" } else { "" }
    }
}
