//! A finished figure, and its bytes as an SVG, PNG or PDF file.

use std::sync::{Arc, LazyLock};

use anyhow::{Context, anyhow};
use itertools::Itertools;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source, Style, Weight};
use resvg::usvg::{Options, Tree};

use crate::canvas::text::{self, Font, SANS, SERIF};
use crate::canvas::{Canvas, Lettering};
use crate::experiment::{Figure, Format};
use crate::report::page::Image;

const PIXELS_PER_POINT: f64 = 300.0 / 72.0;
/// A very large drawing gets fewer pixels to the inch.
const MAX_PIXELS_ACROSS: f64 = 8000.0;

static BUILT_IN_FONT: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_font_source(Source::Binary(Arc::clone(&SANS.data)));
    Arc::new(fonts)
});

/// Loaded only for characters that the built-in font lacks.
static ALL_FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::clone(&BUILT_IN_FONT);
    fonts.load_system_fonts();
    Arc::new(fonts)
});

/// A built-in font, or the regular face of an installed family.
pub fn font(name: &str) -> Option<Font> {
    match &*name.to_ascii_lowercase() {
        "sans" => return Some(SANS.clone()),
        "serif" => return Some(SERIF.clone()),
        _ => {}
    }
    let regular = ALL_FONTS
        .faces()
        .filter(|face| face.style == Style::Normal && face.weight == Weight::NORMAL);
    let mut families =
        regular.flat_map(|face| face.families.iter().map(move |(family, _)| (face.id, family)));
    let (id, family) = families.find(|(_, family)| family.eq_ignore_ascii_case(name))?;
    ALL_FONTS.with_face_data(id, |data, index| Font::new(family, data.to_vec(), index))?
}

pub fn export(canvas: &Canvas, format: Format) -> anyhow::Result<Vec<u8>> {
    match format {
        Format::Svg => Ok(canvas.svg(Lettering::Outlines).into_bytes()),
        Format::Png => png(canvas, &parse(canvas)?),
        Format::Pdf => pdf(canvas, &parse(canvas)?),
    }
}

/// What to tell the user if no font on this machine has some of the drawing's characters.
pub fn missing_font(canvas: &Canvas) -> Option<String> {
    let missing: String =
        foreign_characters(canvas).filter(|&c| !is_installed(c)).take(8).collect();
    let cure = "install Noto Sans CJK for Chinese, Japanese and Korean (on Debian, fonts-noto-cjk), or the Noto font of another script, and run again";
    (!missing.is_empty()).then(|| format!("no font here has `{missing}`, so it shows as boxes in PNG and PDF files and when an SVG is viewed here; {cure}"))
}

fn is_installed(c: char) -> bool {
    let has_glyph = |data: &[u8], index: u32| {
        ttf_parser::Face::parse(data, index).is_ok_and(|face| face.glyph_index(c).is_some())
    };
    ALL_FONTS.faces().any(|face| ALL_FONTS.with_face_data(face.id, has_glyph) == Some(true))
}

fn foreign_characters(canvas: &Canvas) -> impl Iterator<Item = char> {
    canvas.labels().flat_map(|label| label.text.chars()).filter(|&c| !text::is_built_in(c)).unique()
}

fn parse(canvas: &Canvas) -> anyhow::Result<Tree> {
    let fonts =
        if foreign_characters(canvas).next().is_some() { &ALL_FONTS } else { &BUILT_IN_FONT };
    let mut fonts = Arc::clone(fonts);
    if canvas.font.family != SANS.family {
        Arc::make_mut(&mut fonts).load_font_source(Source::Binary(Arc::clone(&canvas.font.data)));
    }
    let options = Options { fontdb: fonts, dpi: 72.0, ..Options::default() };
    Ok(Tree::from_str(&canvas.svg(Lettering::Text), &options)?)
}

fn png(canvas: &Canvas, tree: &Tree) -> anyhow::Result<Vec<u8>> {
    let (width, height) = canvas.size();
    let scale = PIXELS_PER_POINT.min(MAX_PIXELS_ACROSS / width.max(height));
    let mut pixels = Pixmap::new((scale * width) as u32, (scale * height) as u32)
        .context("the figure is empty")?;
    resvg::render(tree, Transform::from_scale(scale as f32, scale as f32), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}

fn pdf(canvas: &Canvas, tree: &Tree) -> anyhow::Result<Vec<u8>> {
    let size = krilla::geom::Size::from_wh(canvas.size().0 as f32, canvas.size().1 as f32)
        .context("the figure is empty")?;
    let mut document = krilla::Document::new();
    let mut page = document.start_page_with(krilla::page::PageSettings::new(size));
    let mut surface = page.surface();
    surface.draw_svg(tree, size, SvgSettings::default());
    surface.finish();
    page.finish();
    document.finish().map_err(|error| anyhow!("{error:?}"))
}

pub struct Picture<'a> {
    /// The stem of the picture's file names.
    pub name: String,
    pub caption: String,
    pub canvas: Canvas,
    /// The same, laid out for a phone.
    pub narrow: Option<Canvas>,
    /// What a chart shows, as CSV with a row for each mark.
    pub data: Option<String>,
    /// How the picture departs from what the experiment asked for, each as a clause.
    pub warnings: Vec<String>,
    pub figure: &'a Figure,
}

impl Picture<'_> {
    /// The formats asked for. PDF alone also gets an SVG, since a report cannot show a PDF.
    pub fn formats(&self) -> Vec<Format> {
        let asked = &self.figure.look.formats;
        asked.iter().copied().chain((asked == &[Format::Pdf]).then_some(Format::Svg)).collect()
    }

    pub fn path(&self, format: Format) -> String {
        format!("figures/{}.{}", self.name, <&str>::from(format))
    }

    pub fn data_path(&self) -> String {
        format!("figures/{}.csv", self.name)
    }

    /// The picture as an element of the report.
    pub fn image(&self) -> Image {
        Image {
            path: self.path(if self.formats().contains(&Format::Svg) {
                Format::Svg
            } else {
                Format::Png
            }),
            caption: self.caption.clone(),
            drawing: self.canvas.clone(),
            narrow: self.narrow.clone(),
            data: self.data.clone().map(|data| (self.data_path(), data)),
        }
    }
}
