//! Drawings: shapes and text on a page measured in points, with y running down.

mod colour;
mod svg;
pub mod text;

pub use self::colour::Colour;
pub use self::svg::Lettering;

pub type Point = (f64, f64);

#[derive(Clone, Debug, Default)]
pub struct Canvas {
    pub width: f64,
    pub height: f64,
    items: Vec<Item>,
}

#[derive(Clone, Debug)]
enum Item {
    Path { points: Vec<Point>, closed: bool, paint: Paint },
    Circle { centre: Point, radius: f64, paint: Paint },
    Label(Label),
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

    /// `dashes` are lengths of ink and of gaps, by turns.
    pub fn dashed(self, dashes: &'static str) -> Self {
        Self { dashes, ..self }
    }

    pub fn faded(self, opacity: f64) -> Self {
        Self { opacity: Some(opacity), ..self }
    }
}

/// One line of text, centred on its point from top to bottom.
#[derive(Clone, Debug)]
pub struct Label {
    pub text: String,
    pub at: Point,
    pub size: f64,
    pub anchor: Anchor,
    pub colour: Colour,
    /// Whether it reads from bottom to top.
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
    fn lead(&self) -> f64 {
        let share = match self.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => 0.5,
            Anchor::End => 1.0,
        };
        share * text::width(&self.text, self.size)
    }

    /// The corners of the space that the text takes: top left, then bottom right.
    #[cfg(test)]
    pub fn bounds(&self) -> [Point; 2] {
        let (x, y) = self.at;
        let (lead, half) = (self.lead(), self.size / 2.0);
        let width = text::width(&self.text, self.size);
        match self.upright {
            true => [(x - half, y + lead - width), (x + half, y + lead)],
            false => [(x - lead, y - half), (x - lead + width, y + half)],
        }
    }
}

impl Canvas {
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, items: Vec::new() }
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
