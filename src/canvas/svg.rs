//! A drawing as SVG.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use itertools::Itertools;
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::letter::{Letter, Level};
use super::text::{self, Font};
use super::{Anchor, Canvas, Item, Label, Paint};

/// From the middle of a line of text down to its baseline, in ems.
const BASELINE: f64 = 0.35;
/// What a viewer may use for text that the built-in font cannot set.
const FALLBACKS: &str =
    "'DejaVu Sans','Noto Sans CJK JP','Hiragino Sans','Yu Gothic','Microsoft YaHei',sans-serif";

/// How labels are written in the SVG.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lettering {
    /// Glyph outlines, so that a viewer needs no font. A label that needs shaping or a fallback
    /// font stays text.
    Outlines,
    /// Text, for a renderer that is given the fonts.
    Text,
    /// Text and tooltips, for a web page.
    Page,
}

impl Canvas {
    pub fn svg(&self, lettering: Lettering) -> String {
        let mut svg = String::new();
        self.write_svg(&mut svg, lettering).expect("a string takes any text");
        svg
    }

    fn write_svg(&self, svg: &mut String, lettering: Lettering) -> fmt::Result {
        let [width, height, printed_width, printed_height] =
            [self.width, self.height, self.size().0, self.size().1].map(Short);
        let face = self.font.face();
        let spaces =
            r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;
        writeln!(
            svg,
            r#"<svg {spaces} width="{printed_width}pt" height="{printed_height}pt" viewBox="0 0 {width} {height}" stroke-linejoin="round">"#
        )?;
        writeln!(svg, r##"<rect width="{width}" height="{height}" fill="#fff"/>"##)?;
        let glyphs = |label: &Label| match lettering {
            Lettering::Outlines => {
                let glyph = |c| text::plain_glyph(&face, Letter::of(c).character);
                label.text.chars().map(glyph).collect::<Option<Vec<_>>>()
            }
            Lettering::Text | Lettering::Page => None,
        };
        write_definitions(svg, &face, self.labels().filter_map(glyphs).flatten().collect())?;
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
                    Some(glyphs) => write_outlines(svg, &self.font, label, &glyphs)?,
                    None => write_text(svg, &self.font, label)?,
                },
                Item::Hint { from, to, text } if lettering == Lettering::Page => {
                    let [x, y, width, height] =
                        [from.0, from.1, to.0 - from.0, to.1 - from.1].map(Short);
                    let place = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#);
                    writeln!(
                        svg,
                        r#"<rect class="hint" {place}><title>{}</title></rect>"#,
                        escape(text)
                    )?;
                }
                Item::Hint { .. } => {}
            }
        }
        writeln!(svg, "</svg>")
    }
}

/// Each glyph's outline, once, for the labels to refer to.
fn write_definitions(svg: &mut String, face: &Face<'_>, glyphs: BTreeSet<GlyphId>) -> fmt::Result {
    writeln!(svg, "<defs>")?;
    for glyph in glyphs {
        let mut outline = Outline(String::new());
        face.outline_glyph(glyph, &mut outline);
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

/// A `<title>` keeps the label's words, for searches and screen readers.
fn write_outlines(svg: &mut String, font: &Font, label: &Label, glyphs: &[GlyphId]) -> fmt::Result {
    let face = font.face();
    let em = f64::from(face.units_per_em());
    let start = format!("translate({} {})", Short(-label.lead(font)), Short(BASELINE * label.size));
    let scale = label.size / em;
    write!(
        svg,
        r#"<g fill="{}" transform="{} {start} scale({scale:.6} -{scale:.6})">"#,
        label.colour,
        placement(label)
    )?;
    let words = String::from_iter(label.text.chars().map(|c| Letter::of(c).character));
    write!(svg, "<title>{}</title>", escape(&words))?;
    let mut x = 0.0;
    for (c, glyph) in label.text.chars().zip(glyphs) {
        write!(svg, r##"<use xlink:href="#g{}" "##, glyph.0)?;
        match Letter::of(c).level {
            Level::Plain => write!(svg, r#"x="{}"/>"#, Short(x))?,
            level => write!(
                svg,
                r#"transform="translate({} {}) scale({})"/>"#,
                Short(x),
                Short(em * level.rise()),
                level.scale()
            )?,
        }
        x += em * text::advance(&face, c);
    }
    writeln!(svg, "</g>")
}

fn write_text(svg: &mut String, font: &Font, label: &Label) -> fmt::Result {
    let anchor = match label.anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    let font = format!(
        r#"font-family="'{}',{FALLBACKS}" font-size="{}" text-anchor="{anchor}""#,
        escape(&font.family),
        Short(label.size)
    );
    let place = format!(r#"y="{}" transform="{}""#, Short(BASELINE * label.size), placement(label));
    write!(svg, r#"<text {place} {font} fill="{}">"#, label.colour)?;
    for (level, letters) in &label.text.chars().map(Letter::of).chunk_by(|letter| letter.level) {
        let words = escape(&String::from_iter(letters.map(|letter| letter.character)));
        let [size, rise] = [level.scale(), level.rise()].map(|ems| Short(ems * label.size));
        match level {
            Level::Plain => svg.push_str(&words),
            _ => {
                write!(svg, r#"<tspan font-size="{size}" baseline-shift="{rise}">{words}</tspan>"#)?
            }
        }
    }
    writeln!(svg, "</text>")
}

/// Text for an element or an attribute, of XML or of HTML.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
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
        // Integers format several times as fast as floats, and a replay has many coordinates.
        let hundredths = (self.0 * 100.0).round() as i64;
        let (sign, size) = (if hundredths < 0 { "-" } else { "" }, hundredths.unsigned_abs());
        match (size / 100, size % 100) {
            (whole, 0) => write!(f, "{sign}{whole}"),
            (whole, part) if part % 10 == 0 => write!(f, "{sign}{whole}.{}", part / 10),
            (whole, part) => write!(f, "{sign}{whole}.{part:02}"),
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_number_is_written_as_its_rounded_float_is() {
        for number in (-20_000..20_000).map(|step| f64::from(step) * 0.0037) {
            let rounded = (number * 100.0).round() / 100.0 + 0.0;
            assert_eq!(Short(number).to_string(), rounded.to_string());
        }
    }
}
