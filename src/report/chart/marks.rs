//! What is drawn inside a panel.

use super::axis::AxisRange;
use super::{FONT, GAP};
use crate::canvas::text::Font;
use crate::canvas::{Anchor, Canvas, Colour, Label, Paint, Point};
use crate::stats::Estimate;

/// Series differ in shape and dashes as well as in colour, so that they survive a grey printer.
const SHAPES: [&[Point]; 4] = [
    &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    &[(0.0, -1.25), (1.15, 0.85), (-1.15, 0.85)],
    &[(0.0, 1.25), (1.15, -0.85), (-1.15, -0.85)],
    DIAMOND,
];
const DIAMOND: &[Point] = &[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)];
const DASHES: [&str; 3] = ["", "5 2", "1.5 1.5"];
/// The radius of a dot, and the unit of the shapes.
const DOT: f64 = 2.0;
/// The distance from the edge of a tile to its outline.
const INSET: f64 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ink {
    Series(usize),
    /// A series of bars, in the colour of the series with that number.
    Fill(usize),
    Published,
    /// A line that the file asks for, by its number.
    Reference(usize),
    /// A line to judge others by, such as that of no difference.
    Guide,
}

/// Points are values on the two axes.
#[derive(Clone, Debug)]
pub enum Mark {
    Dot(Point, Ink),
    Line(Vec<Point>, Ink),
    Datum(Datum),
    /// A rectangle between two opposite corners.
    Bar(Point, Point, Ink),
    /// An interval.
    Whisker(Point, Point, Ink),
    /// The inside of an outline, faintly.
    Band(Vec<Point>, Ink),
    /// A line across the panel at this y.
    Level(f64, Ink),
    /// A line up the panel at this x.
    Post(f64, Ink),
    /// A square of a heat map, with its value and how to write it.
    Tile(Point, f64, String),
    /// An outline just inside the tile at this place.
    Outline(Point),
    /// A name beside a point. Those that are first get the room before the others.
    Tag {
        at: Point,
        text: String,
        is_first: bool,
    },
}

/// The estimate behind the marks at one place. It is not drawn itself.
#[derive(Clone, Debug)]
pub struct Datum {
    pub at: Point,
    pub estimate: Estimate,
    pub ink: Ink,
    /// The corners of its bar, all of which answers a pointer.
    pub bar: Option<(Point, Point)>,
    pub subject: Option<Subject>,
}

/// What a mark stands for.
#[derive(Clone, Debug)]
pub struct Subject {
    pub name: String,
    /// The number of the setup, if it is one.
    pub cell: Option<usize>,
    /// Whether the name says where the mark is on its axes.
    pub gives_place: bool,
}

/// A panel's place on the page.
pub struct Viewport<'a> {
    pub font: &'a Font,
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
    pub x: AxisRange,
    pub y: AxisRange,
    /// Names run down the page, and numbers up.
    pub y_runs_down: bool,
    pub shades: AxisRange,
}

impl Viewport<'_> {
    /// The top left and bottom right corners of a heat map's square.
    pub fn tile(&self, (x, y): Point) -> (Point, Point) {
        (self.place((x - 0.5, y - 0.5)), self.place((x + 0.5, y + 0.5)))
    }

    pub fn place(&self, (x, y): Point) -> Point {
        (self.place_x(x), self.place_y(y))
    }

    pub fn place_x(&self, x: f64) -> f64 {
        self.left + self.width * self.x.share(x)
    }

    pub fn place_y(&self, y: f64) -> f64 {
        let down = if self.y_runs_down { self.y.share(y) } else { 1.0 - self.y.share(y) };
        self.top + self.height * down
    }

    /// Whether a label lies within the panel, and clear of the rectangles that are `taken`.
    pub fn has_room(&self, label: &Label, taken: &[[Point; 2]]) -> bool {
        let [from, to] = label.bounds(self.font);
        let is_apart = |[start, end]: &[Point; 2]| {
            to.0 <= start.0 || end.0 <= from.0 || to.1 <= start.1 || end.1 <= from.1
        };
        self.left <= from.0
            && to.0 <= self.right() + GAP
            && self.top - GAP <= from.1
            && to.1 <= self.bottom()
            && taken.iter().all(is_apart)
    }

    pub fn right(&self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(&self) -> f64 {
        self.top + self.height
    }
}

impl Ink {
    fn colour(self) -> Colour {
        match self {
            Self::Series(index) | Self::Fill(index) => Colour::series(index),
            Self::Published | Self::Reference(_) => Colour::INK,
            Self::Guide => Colour::GREY,
        }
    }

    pub(super) fn line(self) -> Paint {
        match self {
            Self::Series(index) => {
                Paint::line(self.colour(), 1.1).dashed(DASHES[index % DASHES.len()])
            }
            Self::Reference(index) => {
                Paint::line(self.colour(), 0.7).dashed(DASHES[(index + 1) % DASHES.len()])
            }
            _ => Paint::line(self.colour(), 0.7).dashed("3 2"),
        }
    }

    pub(super) fn fill(self) -> Paint {
        Paint::fill(self.colour()).edged(Colour::INK, 0.4)
    }

    pub(super) fn dot(self, canvas: &mut Canvas, (x, y): Point) {
        let (shape, paint) = match self {
            Self::Series(index) if index % (SHAPES.len() + 1) == 0 => {
                return canvas.circle((x, y), DOT, Paint::fill(self.colour()));
            }
            Self::Series(index) => {
                (SHAPES[index % (SHAPES.len() + 1) - 1], Paint::fill(self.colour()))
            }
            _ => (DIAMOND, Paint::fill(Colour::WHITE).edged(self.colour(), 0.7)),
        };
        canvas.polygon(shape.iter().map(|(dx, dy)| (x + DOT * dx, y + DOT * dy)), paint);
    }
}

impl Mark {
    pub fn datum(at: Point, estimate: Estimate, ink: Ink) -> Self {
        Self::Datum(Datum { at, estimate, ink, bar: None, subject: None })
    }

    pub fn datum_of_bar(at: Point, estimate: Estimate, ink: Ink, bar: (Point, Point)) -> Self {
        Self::Datum(Datum { at, estimate, ink, bar: Some(bar), subject: None })
    }

    /// Gives a datum its subject, and leaves any other mark as it is.
    #[must_use]
    pub fn of(self, subject: &Subject) -> Self {
        match self {
            Self::Datum(datum) => Self::Datum(Datum { subject: Some(subject.clone()), ..datum }),
            other => other,
        }
    }

    /// The values that the axes must cover. A NaN coordinate asks nothing of its axis.
    pub(super) fn points(&self) -> Vec<Point> {
        match self {
            Self::Dot(point, _)
            | Self::Datum(Datum { at: point, .. })
            | Self::Tile(point, ..)
            | Self::Tag { at: point, .. }
            | Self::Outline(point) => vec![*point],
            Self::Line(points, _) | Self::Band(points, _) => points.clone(),
            Self::Whisker(from, to, _) | Self::Bar(from, to, _) => vec![*from, *to],
            Self::Level(y, _) => vec![(f64::NAN, *y)],
            Self::Post(x, _) => vec![(*x, f64::NAN)],
        }
    }

    /// Lower layers are drawn first.
    pub(super) fn layer(&self) -> u8 {
        match self {
            Self::Band(..) | Self::Tile(..) | Self::Bar(..) | Self::Datum(..) => 0,
            Self::Level(..) | Self::Post(..) | Self::Line(..) | Self::Outline(..) => 1,
            Self::Whisker(..) => 2,
            Self::Dot(..) | Self::Tag { .. } => 3,
        }
    }

    /// The size at which the text of a tile fits in it.
    pub(super) fn text_size(&self, viewport: &Viewport<'_>) -> f64 {
        let Self::Tile(place, _, label) = self else { return FONT };
        let (from, to) = viewport.tile(*place);
        FONT.min((to.0 - from.0 - 2.0) / viewport.font.width(label, 1.0)).min((to.1 - from.1) / 1.2)
    }

    /// Tiles get text only if there is a `text_size`.
    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        viewport: &Viewport<'_>,
        text_size: Option<f64>,
    ) {
        let place = |point: &Point| viewport.place(*point);
        match self {
            Self::Datum(..) | Self::Tag { .. } => {}
            Self::Bar(from, to, ink) => canvas.rectangle(place(from), place(to), ink.fill()),
            Self::Dot(point, ink) => ink.dot(canvas, place(point)),
            Self::Line(points, ink) => canvas.line(points.iter().map(place), ink.line()),
            Self::Whisker(from, to, ink) => {
                let colour = if matches!(ink, Ink::Fill(..)) { Colour::INK } else { ink.colour() };
                canvas.line([from, to].map(place), Paint::line(colour, 0.9))
            }
            Self::Band(outline, ink) => {
                canvas.polygon(outline.iter().map(place), Paint::fill(ink.colour()).faded(0.2))
            }
            Self::Level(y, ink) => canvas.line(
                [viewport.left, viewport.right()].map(|x| (x, viewport.place_y(*y))),
                ink.line(),
            ),
            Self::Post(x, ink) => canvas.line(
                [viewport.top, viewport.bottom()].map(|y| (viewport.place_x(*x), y)),
                ink.line(),
            ),
            Self::Outline(place) => {
                let (from, to) = viewport.tile(*place);
                let (left, top) = (from.0 + INSET, from.1 + INSET);
                let (right, bottom) = (to.0 - INSET, to.1 - INSET);

                let corners =
                    [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
                // A dark line on a wider white one shows equally well on a tile of any colour.
                canvas.line(corners, Paint::line(Colour::WHITE, 1.8));
                canvas.line(corners, Paint::line(Colour::INK, 0.7));
            }
            Self::Tile((x, y), value, label) => {
                let colour = Colour::ramp(viewport.shades.share(*value));
                // The edge hides the hairlines that viewers leave between touching shapes.
                let (from, to) = viewport.tile((*x, *y));
                canvas.rectangle(from, to, Paint::fill(colour).edged(colour, 0.3));
                if let Some(size) = text_size {
                    canvas.label(
                        Label::new(label, place(&(*x, *y)), size, Anchor::Middle)
                            .coloured(colour.contrast()),
                    );
                }
            }
        }
    }
}
