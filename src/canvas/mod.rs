//! Drawings: shapes and text on a page measured in points, with y running down.

pub mod letter;
mod svg;
pub mod text;

use std::fmt;

pub use self::svg::{Lettering, escape};
use self::text::Font;

pub type Point = (f64, f64);

#[derive(Clone, Debug)]
pub struct Canvas {
    pub width: f64,
    pub height: f64,
    /// The printed size, as a multiple of `width` and `height`.
    pub scale: f64,
    pub font: Font,
    items: Vec<Item>,
}

#[derive(Clone, Debug)]
enum Item {
    Path {
        points: Vec<Point>,
        closed: bool,
        paint: Paint,
    },
    Circle {
        centre: Point,
        radius: f64,
        paint: Paint,
    },
    Label(Label),
    /// A tooltip over a rectangle. Only web pages show it.
    Hint {
        from: Point,
        to: Point,
        text: String,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Paint {
    fill: Option<Colour>,
    /// The colour and the width.
    stroke: Option<(Colour, f64)>,
    dashes: &'static str,
    opacity: Option<f64>,
}

impl Paint {
    pub fn fill(colour: Colour) -> Self {
        Self { fill: Some(colour), ..Self::default() }
    }

    pub fn line(colour: Colour, width: f64) -> Self {
        Self::default().edged(colour, width)
    }

    pub fn edged(self, colour: Colour, width: f64) -> Self {
        Self { stroke: Some((colour, width)), ..self }
    }

    /// `dashes` is SVG's `stroke-dasharray`: the lengths of dashes and gaps, alternating.
    pub fn dashed(self, dashes: &'static str) -> Self {
        Self { dashes, ..self }
    }

    pub fn faded(self, opacity: f64) -> Self {
        Self { opacity: Some(opacity), ..self }
    }
}

/// One line of text, centred vertically on the point `at`.
#[derive(Clone, Debug)]
pub struct Label {
    pub text: String,
    pub at: Point,
    pub size: f64,
    pub anchor: Anchor,
    pub colour: Colour,
    /// Whether the text is rotated to read from bottom to top.
    pub upright: bool,
}

/// The part of a label that is at its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl Label {
    pub fn new(text: impl AsRef<str>, at: Point, size: f64, anchor: Anchor) -> Self {
        Self {
            text: text::printable(text.as_ref()),
            at,
            size,
            anchor,
            colour: Colour::INK,
            upright: false,
        }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn upright(self) -> Self {
        Self { upright: true, ..self }
    }

    /// How far the text starts before its point.
    fn lead(&self, font: &Font) -> f64 {
        let share = match self.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => 0.5,
            Anchor::End => 1.0,
        };
        share * font.width(&self.text, self.size)
    }

    /// The corners of the space that the text takes: top left, then bottom right.
    pub fn bounds(&self, font: &Font) -> [Point; 2] {
        let (x, y) = self.at;
        let (lead, half) = (self.lead(font), self.size / 2.0);
        let width = font.width(&self.text, self.size);
        match self.upright {
            true => [(x - half, y + lead - width), (x + half, y + lead)],
            false => [(x - lead, y - half), (x - lead + width, y + half)],
        }
    }
}

impl Canvas {
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, scale: 1.0, font: Font::default(), items: Vec::new() }
    }

    /// The printed width and height, in points.
    pub fn size(&self) -> Point {
        (self.scale * self.width, self.scale * self.height)
    }

    pub fn hint(&mut self, from: Point, to: Point, text: &str) {
        self.items.push(Item::Hint { from, to, text: text::printable(text) });
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, paint: Paint) {
        self.items.push(Item::Path { points: points.into_iter().collect(), closed: false, paint });
    }

    pub fn polygon(&mut self, points: impl IntoIterator<Item = Point>, paint: Paint) {
        self.items.push(Item::Path { points: points.into_iter().collect(), closed: true, paint });
    }

    /// A rectangle between two opposite corners.
    pub fn rectangle(&mut self, (left, top): Point, (right, bottom): Point, paint: Paint) {
        self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], paint);
    }

    pub fn circle(&mut self, centre: Point, radius: f64, paint: Paint) {
        self.items.push(Item::Circle { centre, radius, paint });
    }

    pub fn label(&mut self, label: Label) {
        if !label.text.is_empty() {
            self.items.push(Item::Label(label));
        }
    }

    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        self.items.iter().filter_map(|item| match item {
            Item::Label(label) => Some(label),
            _ => None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u32);

/// Okabe and Ito's palette, with grey for its yellow, which is faint on white.
const SERIES: [u32; 8] =
    [0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x222222, 0x999999];
/// Evenly spaced colours of viridis, by van der Walt and Smith.
const RAMP: [u32; 9] =
    [0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725];

impl Colour {
    pub const INK: Self = Self(0x222222);
    pub const GREY: Self = Self(0x777777);
    pub const FAINT: Self = Self(0xE4E4E4);
    pub const WHITE: Self = Self(0xFFFFFF);

    pub fn series(index: usize) -> Self {
        Self(SERIES[index % SERIES.len()])
    }

    /// From dark at 0 to light at 1.
    pub fn ramp(share: f64) -> Self {
        let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
        let index = (place as usize).min(RAMP.len() - 2);
        Self(RAMP[index]).towards(Self(RAMP[index + 1]), place - index as f64)
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        let (from, to) = (self.0.to_be_bytes(), other.0.to_be_bytes());
        let mix = |channel: usize| {
            (f64::from(from[channel]) * (1.0 - share) + f64::from(to[channel]) * share).round()
                as u8
        };
        Self(u32::from_be_bytes(std::array::from_fn(mix)))
    }

    /// Dark or white, whichever reads better on this colour.
    pub fn contrast(self) -> Self {
        let [_, red, green, blue] = self.0.to_be_bytes().map(u32::from);
        // From 0 to 2,550, with each channel weighted as the eye weighs it.
        let brightness = 2 * red + 7 * green + blue;
        // Not `INK`, which a web page's dark theme turns light.
        if brightness > 1250 { Self(0x111111) } else { Self::WHITE }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}
