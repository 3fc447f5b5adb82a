//! Estimates as marks, with their intervals.

use crate::canvas::Point;
use crate::report::chart::{Ink, Mark};
use crate::stats::Estimate;

/// A line with more points than this shows no dots.
const MAX_DOTS: usize = 30;

/// A line through the estimates, in the band of their intervals.
pub fn curve(mut points: Vec<(f64, Estimate)>, ink: Ink, dotted: bool) -> Vec<Mark> {
    match points[..] {
        [] => return Vec::new(),
        [(x, estimate)] => return upright_point(x, estimate, ink).into(),
        _ => points.sort_by(|a, b| a.0.total_cmp(&b.0)),
    }
    let middle: Vec<Point> = points.iter().map(|&(x, estimate)| (x, estimate.value)).collect();
    let mut marks = Vec::new();
    if dotted && middle.len() <= MAX_DOTS {
        marks.extend(middle.iter().map(|&point| Mark::Dot(point, ink)));
    }
    if points.iter().any(|(_, estimate)| estimate.half_width() > Some(0.0)) {
        let lows = points.iter().map(|(x, estimate)| (*x, estimate.bounds().0));
        let highs = points.iter().rev().map(|(x, estimate)| (*x, estimate.bounds().1));
        marks.push(Mark::Band(lows.chain(highs).collect(), ink));
    }
    marks.push(Mark::Line(middle, ink));
    marks
}

pub fn upright_point(x: f64, estimate: Estimate, ink: Ink) -> [Mark; 2] {
    let (low, high) = estimate.bounds();
    [Mark::Whisker((x, low), (x, high), ink), Mark::Dot((x, estimate.value), ink)]
}

pub fn level_whisker(estimate: Estimate, y: f64, ink: Ink) -> Mark {
    let (low, high) = estimate.bounds();
    Mark::Whisker((low, y), (high, y), ink)
}
