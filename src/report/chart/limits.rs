//! What an axis has no place for is left out, and never misplaced.

use std::collections::HashSet;
use std::mem;

use super::{Chart, Mark, Numbers};
use crate::canvas::Point;
use crate::english::counted;

impl Numbers {
    fn has_place_for(&self, value: f64) -> bool {
        !(self.log && value <= 0.0)
            && self.range.is_none_or(|(low, high)| !(value < low || value > high))
    }
}

impl Chart {
    /// Removes the marks that the axes cannot show, and returns clauses that tell the reader so.
    pub fn fit_axes(&mut self) -> Vec<String> {
        let (across, up) = (self.x.numbers(), self.y.numbers());
        let fits = |&(x, y): &Point| across.has_place_for(x) && up.has_place_for(y);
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
                    Mark::Whisker(..) | Mark::Bar(..) if points.iter().any(fits) => {
                        is_cut = true;
                        panel.marks.push(mark);
                    }
                    Mark::Bar(_, (x, y), ink) => drop(lost.insert((x.to_bits(), y.to_bits(), ink))),
                    Mark::Band(mut outline, ink) => {
                        let shown: HashSet<u64> = outline
                            .iter()
                            .filter(|point| fits(point))
                            .map(|(x, _)| x.to_bits())
                            .collect();
                        outline.retain(|(x, _)| shown.contains(&x.to_bits()));
                        is_cut |= !outline.iter().all(fits) && outline.iter().any(fits);
                        panel.marks.push(Mark::Band(outline, ink));
                    }
                    _ => {}
                }
            }
            left_out += lost.len() as u64;
        }
        let lost = counted(left_out, "point");
        let [points, cut] = if across.range.or(up.range).is_some() {
            [
                format!("the axes have no place for {lost}"),
                "a bar or an interval is cut at the end of its axis".to_owned(),
            ]
        } else {
            [
                format!("the logarithmic axis leaves out {lost} at 0 or below"),
                "an interval that reaches 0 runs to the edge of the logarithmic axis".to_owned(),
            ]
        };
        [(left_out > 0).then_some(points), is_cut.then_some(cut)].into_iter().flatten().collect()
    }
}
