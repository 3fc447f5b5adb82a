//! The values behind the marks: as a table, as labels, and as hints for a pointer.

use itertools::Itertools;

use super::marks::Viewport;
use super::{Axis, Chart, FONT, GAP, Ink, Mark, Numbers, Panel};
use crate::canvas::{Anchor, Canvas, Label, Point};
use crate::digits::Digits;
use crate::report::data;
use crate::stats::Estimate;

const VALUE_FONT: f64 = FONT - 1.0;
/// How near a mark a pointer must come, in points.
const REACH: f64 = 4.0;
/// A chart with more marks gets no hints: they would swell the page, and be too small to point at.
const MAX_HINTS: usize = 12_000;

type Datum = (Point, Estimate, Ink);

impl Panel {
    fn data(&self) -> impl Iterator<Item = Datum> + Clone {
        self.marks.iter().filter_map(|mark| match *mark {
            Mark::Datum(at, estimate, ink) => Some((at, estimate, ink)),
            _ => None,
        })
    }
}

impl Axis {
    fn name_at(&self, place: f64) -> Option<&str> {
        Some(self.names()?.get(place.round() as usize)?)
    }

    fn column(
        &self,
        frame: data::Frame,
        heading: &str,
        places: impl Iterator<Item = f64>,
    ) -> data::Frame {
        match self.names() {
            Some(_) => frame.texts(heading, places.map(|place| self.name_at(place))),
            None => frame.numbers(heading, places.map(Some)),
        }
    }

    fn words(&self, place: f64) -> String {
        let number =
            || Digits::of(self.numbers().percent, [Estimate::certain(place)]).number(place);
        format!("{} {}", self.title, self.name_at(place).map_or_else(number, str::to_owned))
            .trim()
            .to_owned()
    }
}

impl Chart {
    /// Whether the estimates run across, with a row for each name.
    pub(super) fn lies_flat(&self) -> bool {
        self.shades.is_none() && self.y.names().is_some()
    }

    fn series(&self, ink: Ink) -> Option<&str> {
        self.legend.iter().find(|key| key.ink == ink).map(|key| &*key.text)
    }

    pub fn table(&self) -> data::Frame {
        let rows =
            || self.panels.iter().flat_map(|panel| panel.data().map(move |datum| (panel, datum)));
        let estimates = || rows().map(|(_, (_, estimate, _))| estimate);
        let frame = data::Frame::default()
            .texts("panel", rows().map(|(panel, _)| Some(&*panel.title)))
            .texts("series", rows().map(|(_, (.., ink))| self.series(ink)));
        let frame = self.x.column(frame, "x", rows().map(|(_, ((x, _), ..))| x));
        self.y
            .column(frame, "y", rows().map(|(_, ((_, y), ..))| y))
            .numbers("estimate", estimates().map(|estimate| Some(estimate.value)))
            .numbers("ci_low", estimates().map(|estimate| Some(estimate.interval?.low)))
            .numbers("ci_high", estimates().map(|estimate| Some(estimate.interval?.high)))
    }

    fn value_numbers(&self) -> Numbers {
        let along = if self.lies_flat() { &self.x } else { &self.y };
        self.shades.as_ref().map_or(along.numbers(), |shades| shades.numbers)
    }

    pub(super) fn draw_hints(&self, canvas: &mut Canvas, viewport: &Viewport<'_>, panel: &Panel) {
        if panel.data().count() * self.panels.len() > MAX_HINTS {
            return;
        }
        let Numbers { percent, points, .. } = self.value_numbers();
        for ((x, y), estimate, ink) in panel.data() {
            let digits = Digits::of(percent, [estimate]);
            let value = if points { digits.gain(estimate) } else { digits.estimate(estimate) };
            let place = [
                self.series(ink).map(str::to_owned),
                (!self.lies_flat()).then(|| self.x.words(x)),
                self.y.names().map(|_| self.y.words(y)),
            ];
            let place = place.into_iter().flatten().filter(|words| !words.is_empty()).join(", ");
            let (from, to) = match (&self.shades, viewport.place((x, y))) {
                (Some(_), _) => viewport.tile((x, y)),
                (None, (x, y)) => ((x - REACH, y - REACH), (x + REACH, y + REACH)),
            };
            canvas.hint(from, to, format!("{place}: {value}").trim_start_matches(": "));
        }
    }

    /// Writes each value beyond the high end of its interval, or else beyond the low end. A value with
    /// no room at either end is left out.
    pub(super) fn draw_values(&self, canvas: &mut Canvas, viewport: &Viewport<'_>, panel: &Panel) {
        let Numbers { percent, points, .. } = self.value_numbers();
        let own = panel.data().filter(|&(.., ink)| ink != Ink::Published);
        let digits = Digits::of(percent, own.clone().map(|(_, estimate, _)| estimate)).brief();
        let mut taken: Vec<[Point; 2]> = Vec::new();
        for ((x, y), estimate, _) in own {
            let text = if points { digits.bare(estimate.value) } else { digits.value(estimate) };
            let (low, high) = estimate.bounds();
            let label = |(end, side): (f64, f64)| match self.lies_flat() {
                true => {
                    let anchor = if side > 0.0 { Anchor::Start } else { Anchor::End };
                    Label::new(
                        &text,
                        (viewport.place_x(end) + side * GAP, viewport.place_y(y)),
                        VALUE_FONT,
                        anchor,
                    )
                }
                false => {
                    let at = (
                        viewport.place_x(x),
                        viewport.place_y(end) - side * (GAP / 2.0 + VALUE_FONT / 2.0 + 1.0),
                    );
                    Label::new(&text, at, VALUE_FONT, Anchor::Middle)
                }
            };
            let has_room = |label: &Label| viewport.has_room(label, &taken);
            let mut ends = [(high, 1.0), (low, -1.0)];
            // A bar that hangs down has its free end at the bottom.
            if high < 0.0 && !self.lies_flat() {
                ends.reverse();
            }
            if let Some(label) = ends.map(label).into_iter().find(has_room) {
                taken.push(label.bounds(viewport.font));
                canvas.label(label);
            }
        }
    }
}
