//! The values behind the marks: as labels, and as hints for a pointer.

use itertools::{Itertools, chain};

use super::marks::Viewport;
use super::{Axis, Chart, Datum, FONT, GAP, Ink, Mark, Numbers, Panel};
use crate::canvas::{Anchor, Canvas, Label, Point};
use crate::digits::Digits;
use crate::stats::Estimate;

const VALUE_FONT: f64 = FONT - 1.0;
/// How near a mark a pointer must come, in points.
const REACH: f64 = 4.0;
/// A chart with more marks gets no hints: they would swell the page, and be too small to point at.
const MAX_HINTS: usize = 12_000;

impl Panel {
    pub fn data(&self) -> impl Iterator<Item = &Datum> + Clone {
        self.marks
            .iter()
            .filter_map(|mark| if let Mark::Datum(datum) = mark { Some(datum) } else { None })
    }
}

impl Axis {
    pub fn name_at(&self, place: f64) -> Option<&str> {
        Some(self.names()?.get(place.round() as usize)?)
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
    pub fn lies_flat(&self) -> bool {
        self.shades.is_none() && self.y.names().is_some()
    }

    pub fn series(&self, ink: Ink) -> Option<&str> {
        self.legend.iter().find(|key| key.ink == ink).map(|key| &*key.text)
    }

    /// Which mark a datum is, in words.
    fn subject(&self, panel: &Panel, Datum { at: (x, y), ink, subject, .. }: &Datum) -> String {
        let is_setup = subject.as_ref().is_some_and(|subject| subject.cell.is_some());
        let group = [
            (!is_setup).then_some(&*panel.title),
            self.series(*ink).filter(|_| !is_setup),
            subject.as_ref().map(|subject| &*subject.name),
            (is_setup && *ink == Ink::Published).then_some("as published"),
        ];
        let place = [
            (!self.lies_flat()).then(|| self.x.words(*x)),
            self.y.names().map(|_| self.y.words(*y)),
        ];
        let is_placed = subject.as_ref().is_some_and(|subject| subject.gives_place);
        let place = place.iter().flatten().filter(|_| !is_placed).map(String::as_str);
        chain(group.into_iter().flatten(), place).filter(|words| !words.is_empty()).join(", ")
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
        for datum @ &Datum { at, estimate, bar, .. } in panel.data() {
            let digits = Digits::of(percent, [estimate]);
            let value = if points { digits.gain(estimate) } else { digits.estimate(estimate) };
            let (x, y) = viewport.place(at);
            let (from, to) = match (&self.shades, bar) {
                (Some(_), _) => viewport.tile(at),
                (None, None) => ((x - REACH, y - REACH), (x + REACH, y + REACH)),
                (None, Some((from, to))) => {
                    // A bar of no length can still be pointed at.
                    let slack = if self.lies_flat() { (REACH, 0.0) } else { (0.0, REACH) };
                    let (from, to) = (viewport.place(from), viewport.place(to));
                    (
                        (from.0.min(to.0) - slack.0, from.1.min(to.1) - slack.1),
                        (from.0.max(to.0) + slack.0, from.1.max(to.1) + slack.1),
                    )
                }
            };
            canvas.hint(
                from,
                to,
                format!("{}: {value}", self.subject(panel, datum)).trim_start_matches(": "),
            );
        }
    }

    /// Writes each value beyond the high end of its interval, or else beyond the low end. A value with
    /// no room at either end is left out.
    pub(super) fn draw_values(&self, canvas: &mut Canvas, viewport: &Viewport<'_>, panel: &Panel) {
        let Numbers { percent, points, .. } = self.value_numbers();
        let own = panel.data().filter(|datum| datum.ink != Ink::Published);
        let digits = Digits::of(percent, own.clone().map(|datum| datum.estimate)).brief();
        let mut taken: Vec<[Point; 2]> = Vec::new();
        for &Datum { at: (x, y), estimate, .. } in own {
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
