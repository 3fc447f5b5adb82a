//! A drawing as SVG.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use itertools::Itertools;
use ttf_parser::{GlyphId, OutlineBuilder};

use super::text::{self, FACE, FAMILY};
use super::{Anchor, Canvas, Item, Label, Paint};

/// From the middle of a line of text down to its baseline, in ems.
const BASELINE: f64 = 0.35;
/// What a viewer may use for text that the built-in font cannot set.
const FALLBACKS: &str =
    "'Noto Sans CJK JP','Hiragino Sans','Yu Gothic','Microsoft YaHei',sans-serif";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lettering {
    /// Shapes that need no font, wherever the built-in one can supply them.
    Outlines,
    /// Text, for a renderer that is given the fonts.
    Text,
}

impl Canvas {
    pub fn svg(&self, lettering: Lettering) -> String {
        let mut svg = String::new();
        self.write_svg(&mut svg, lettering).expect("a string takes any text");
        svg
    }

    fn write_svg(&self, svg: &mut String, lettering: Lettering) -> fmt::Result {
        let (width, height) = (Short(self.width), Short(self.height));
        let spaces =
            r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;
        writeln!(
            svg,
            r#"<svg {spaces} width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" stroke-linejoin="round">"#
        )?;
        writeln!(svg, r##"<rect width="{width}" height="{height}" fill="#fff"/>"##)?;
        let glyphs = |label: &Label| match lettering {
            Lettering::Outlines => {
                label.text.chars().map(text::plain_glyph).collect::<Option<Vec<_>>>()
            }
            Lettering::Text => None,
        };
        write_definitions(svg, self.labels().filter_map(glyphs).flatten().collect())?;
        for item in &self.items {
            match item {
                Item::Path { points, closed, paint } => {
                    let points = points.iter().format_with(" ", |&(x, y), f| {
                        f(&format_args!("{} {}", Short(x), Short(y)))
                    });
                    let end = if *closed { "Z" } else { "" };
                    writeln!(svg, r#"<path d="M{points}{end}"{paint}/>"#)?;
                }
                Item::Circle { centre: (x, y), radius, paint } => {
                    let [x, y, radius] = [*x, *y, *radius].map(Short);
                    writeln!(svg, r#"<circle cx="{x}" cy="{y}" r="{radius}"{paint}/>"#)?;
                }
                Item::Label(label) => match glyphs(label) {
                    Some(glyphs) => write_outlines(svg, label, &glyphs)?,
                    None => write_text(svg, label)?,
                },
            }
        }
        writeln!(svg, "</svg>")
    }
}

/// Each glyph's outline, once, for the labels to refer to.
fn write_definitions(svg: &mut String, glyphs: BTreeSet<GlyphId>) -> fmt::Result {
    writeln!(svg, "<defs>")?;
    for glyph in glyphs {
        let mut outline = Outline(String::new());
        FACE.outline_glyph(glyph, &mut outline);
        writeln!(svg, r#"<path id="g{}" d="{}"/>"#, glyph.0, outline.0)?;
    }
    writeln!(svg, "</defs>")
}

fn placement(label: &Label) -> String {
    format!(
        "translate({} {}){}",
        Short(label.at.0),
        Short(label.at.1),
        if label.upright { " rotate(-90)" } else { "" }
    )
}

/// The title keeps the words for searches and screen readers.
fn write_outlines(svg: &mut String, label: &Label, glyphs: &[GlyphId]) -> fmt::Result {
    let start = format!("translate({} {})", Short(-label.lead()), Short(BASELINE * label.size));
    let scale = label.size / f64::from(FACE.units_per_em());
    write!(
        svg,
        r#"<g fill="{}" transform="{} {start} scale({scale:.6} -{scale:.6})">"#,
        label.colour,
        placement(label)
    )?;
    write!(svg, "<title>{}</title>", escape(&label.text))?;
    let mut x = 0;
    for &glyph in glyphs {
        write!(svg, r##"<use xlink:href="#g{}" x="{x}"/>"##, glyph.0)?;
        x += u32::from(FACE.glyph_hor_advance(glyph).unwrap_or(0));
    }
    writeln!(svg, "</g>")
}

fn write_text(svg: &mut String, label: &Label) -> fmt::Result {
    let anchor = match label.anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    let font = format!(
        r#"font-family="'{FAMILY}',{FALLBACKS}" font-size="{}" text-anchor="{anchor}""#,
        Short(label.size)
    );
    let place = format!(r#"y="{}" transform="{}""#, Short(BASELINE * label.size), placement(label));
    writeln!(svg, r#"<text {place} {font} fill="{}">{}</text>"#, label.colour, escape(&label.text))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl fmt::Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fill {
            Some(colour) => write!(f, r#" fill="{colour}""#)?,
            None => write!(f, r#" fill="none""#)?,
        }
        if let Some((colour, width)) = self.stroke {
            write!(f, r#" stroke="{colour}" stroke-width="{}""#, Short(width))?;
        }
        if !self.dashes.is_empty() {
            write!(f, r#" stroke-dasharray="{}""#, self.dashes)?;
        }
        self.opacity.map_or(Ok(()), |opacity| write!(f, r#" fill-opacity="{opacity}""#))
    }
}

/// A length to a hundredth of a point.
struct Short(f64);

impl fmt::Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        ((self.0 * 100.0).round() / 100.0 + 0.0).fmt(f)
    }
}

/// A glyph as path data.
struct Outline(String);

impl Outline {
    fn push(&mut self, command: char, numbers: &[f32]) {
        self.0.push(command);
        self.0.push_str(&numbers.iter().join(" "));
    }
}

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.push('M', &[x, y]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.push('L', &[x, y]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.push('Q', &[x1, y1, x, y]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.push('C', &[x1, y1, x2, y2, x, y]);
    }

    fn close(&mut self) {
        self.push('Z', &[]);
    }
}
