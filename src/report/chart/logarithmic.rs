//! A logarithmic axis has no place for 0 or less, so such marks are taken out before drawing.

use std::collections::HashSet;
use std::mem;

use super::axis::{Axis, Numbers, Ticks};
use super::{Chart, Mark};
use crate::canvas::Point;
use crate::report::digits::counted;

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
