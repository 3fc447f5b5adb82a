//! Names beside points, each placed where it meets no other name and no point.

use itertools::{Itertools, iproduct};

use super::marks::Viewport;
use super::{FONT, GAP, Mark, Panel};
use crate::canvas::{Anchor, Canvas, Label, Point};

const TAG_FONT: f64 = FONT - 1.5;
/// The room that a point keeps clear about it.
const CLEARANCE: f64 = 2.5;

/// A name that fits nowhere beside its point is left out.
pub fn draw(canvas: &mut Canvas, viewport: &Viewport<'_>, panel: &Panel) {
    let tags = panel.marks.iter().filter_map(|mark| match mark {
        Mark::Tag { at, text, is_first } => Some((viewport.place(*at), text, *is_first)),
        _ => None,
    });
    let about = |(x, y): Point| [(x - CLEARANCE, y - CLEARANCE), (x + CLEARANCE, y + CLEARANCE)];
    let mut taken = tags.clone().map(|(at, ..)| about(at)).collect_vec();
    for ((x, y), text, _) in tags.sorted_by_key(|&(.., is_first)| !is_first) {
        let sides = [(GAP, Anchor::Start), (-GAP, Anchor::End)];
        let places = iproduct!([0.0, -0.6, 0.6, -1.3, 1.3], sides);
        let mut labels = places.map(|(lines, (gap, anchor))| {
            Label::new(text, (x + gap, y + lines * TAG_FONT), TAG_FONT, anchor)
        });
        if let Some(label) = labels.find(|label| viewport.has_room(label, &taken)) {
            taken.push(label.bounds(viewport.font));
            canvas.label(label);
        }
    }
}
