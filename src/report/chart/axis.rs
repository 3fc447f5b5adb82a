//! Axes: from values to places, and which values get a label.

use std::collections::HashSet;
use std::mem;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Chart, FONT, GAP, LINE, Mark};
use crate::canvas::{Point, text};
use crate::game::digits;
use crate::game::digits::counted;

/// The room left beyond the outermost marks, as a share of their span.
const PADDING: f64 = 0.04;
const MAX_TICKS: usize = 8;
/// A logarithmic axis that spans fewer powers of ten is labelled in even steps.
const MIN_DECADES: f64 = 0.7;
/// The powers of ten that are written out in full.
const PLAIN_POWERS: RangeInclusive<i32> = -5..=7;

#[derive(Debug)]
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

#[derive(Clone, Copy, Debug, Default)]
pub struct Numbers {
    pub percent: bool,
    /// Whether the percentages are differences, whose labels have no sign of percent.
    pub points: bool,
    pub whole: bool,
    pub log: bool,
    /// Whether the axis starts at 0, as that of bars must.
    pub from_zero: bool,
}

impl Numbers {
    pub const WHOLE: Self =
        Self { percent: false, points: false, whole: true, log: false, from_zero: false };
}

impl Axis {
    pub fn of_numbers(title: impl Into<String>, numbers: Numbers) -> Self {
        Self { title: title.into(), ticks: Ticks::Numbers(numbers) }
    }

    pub fn of_names(title: impl Into<String>, names: impl IntoIterator<Item = String>) -> Self {
        Self { title: title.into(), ticks: Ticks::Names(names.into_iter().collect()) }
    }

    pub(super) fn names(&self) -> Option<&[String]> {
        match &self.ticks {
            Ticks::Names(names) => Some(names),
            Ticks::Numbers(_) => None,
        }
    }

    /// The range that has room for every name, or for all of `values`.
    pub(super) fn span(&self, values: impl Iterator<Item = f64>) -> Span {
        match &self.ticks {
            Ticks::Numbers(numbers) => {
                Span::padded(*numbers, values.filter(|value| !value.is_nan()))
            }
            Ticks::Names(names) => Span::of_names(names.len()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Direction {
    Across,
    Up,
}

/// An axis's numbers with the range that they have to cover.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    numbers: Numbers,
    /// The ends, after any logarithm.
    low: f64,
    high: f64,
}

impl Span {
    /// Exactly the range of `values`, or some room about them if they are all one.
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

    fn padded(numbers: Numbers, values: impl Iterator<Item = f64>) -> Self {
        let span = Self::tight(numbers, values);
        let room = PADDING * (span.high - span.low);
        Self {
            low: if numbers.from_zero { 0.0 } else { span.low - room },
            high: span.high + room,
            numbers,
        }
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
    pub fn ticks(&self, length: f64, direction: Direction) -> Vec<(f64, String)> {
        let extent = |label: &str| match direction {
            Direction::Across => text::width(label, FONT) + 3.0 * GAP,
            Direction::Up => 2.0 * LINE,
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

    /// Evenly spaced sets, from fine to coarse.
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

    /// Sets for a logarithmic axis, from fine to coarse.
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

    /// `power` is that of the last digit that matters. A label that is not plain has an exponent.
    fn label(&self, value: f64, power: i32, is_plain: bool) -> String {
        let Numbers { percent, points, .. } = self.numbers;
        let (value, power) = if percent { (100.0 * value, power + 2) } else { (value, power) };
        let text = if value == 0.0 {
            "0".to_owned()
        } else if is_plain {
            digits::count(format!("{value:.*}", (-power).max(0) as usize))
        } else {
            let leading = libm::log10(value.abs() * 1.000_001).floor() as i32;
            format!("{value:.*e}", (leading - power).clamp(0, 9) as usize).replace('-', "−")
        };
        text + if percent && !points { "%" } else { "" }
    }
}

impl Chart {
    /// Removes what its logarithmic axes cannot show, and says what it did, in clauses.
    pub fn fit_log_axes(&mut self) -> Vec<String> {
        let is_log = |axis: &Axis| matches!(axis.ticks, Ticks::Numbers(Numbers { log: true, .. }));
        let (log_x, log_y) = (is_log(&self.x), is_log(&self.y));
        let fits = |&(x, y): &Point| !((log_x && x <= 0.0) || (log_y && y <= 0.0));
        let (mut left_out, mut is_cut) = (0, false);
        for panel in &mut self.panels {
            // A point may be both a dot and a corner of a line.
            let mut lost = HashSet::new();
            for mark in mem::take(&mut panel.marks) {
                let points = mark.points();
                match mark {
                    _ if points.iter().all(fits) => panel.marks.push(mark),
                    Mark::Dot(_, ink) | Mark::Line(_, ink) => {
                        let unfit = points.iter().filter(|point| !fits(point));
                        lost.extend(unfit.map(|(x, y)| (x.to_bits(), y.to_bits(), ink)));
                        let pieces =
                            points.split(|point| !fits(point)).filter(|piece| !piece.is_empty());
                        panel.marks.extend(pieces.map(|piece| match *piece {
                            [alone] => Mark::Dot(alone, ink),
                            _ => Mark::Line(piece.to_vec(), ink),
                        }));
                    }
                    Mark::Whisker(..) if points.iter().any(fits) => {
                        is_cut = true;
                        panel.marks.push(mark);
                    }
                    Mark::Band(mut outline, ink) => {
                        outline.retain(|&(x, _)| fits(&(x, 1.0)));
                        is_cut |= !outline.iter().all(fits) && outline.iter().any(fits);
                        panel.marks.push(Mark::Band(outline, ink));
                    }
                    _ => {}
                }
            }
            left_out += lost.len() as u64;
        }
        let points = (left_out > 0).then(|| {
            format!("the logarithmic axis leaves out {} at 0 or below", counted(left_out, "point"))
        });
        let intervals = is_cut.then(|| {
            "an interval that reaches 0 runs to the edge of the logarithmic axis".to_owned()
        });
        points.into_iter().chain(intervals).collect()
    }
}
