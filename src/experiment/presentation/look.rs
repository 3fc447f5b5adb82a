//! The keys that style a figure, and do not change what it shows.

use std::ops::RangeInclusive;

use crate::experiment::document::{Fields, Node};
use crate::input::Problem;

const FONT_SIZES: RangeInclusive<f64> = 4.0..=36.0;
const MAX_REFERENCES: usize = 8;

#[derive(Clone, Debug)]
pub struct Look {
    pub title: Option<String>,
    pub x_label: Option<String>,
    pub y_label: Option<String>,
    pub legend_title: Option<String>,
    /// In millimetres. The height grows if the labels need it.
    pub width: f64,
    pub height: Option<f64>,
    pub font: Option<String>,
    /// In points.
    pub font_size: Option<f64>,
    pub formats: Vec<Format>,
    pub claims: bool,
    /// If absent, the spacing of the values decides.
    pub log_x: Option<bool>,
    pub log_y: bool,
    pub x_range: Option<(f64, f64)>,
    pub y_range: Option<(f64, f64)>,
    pub colour_scale: Sharing,
    pub axes: Sharing,
    pub sort: KeyOrder,
    /// Whether each mark is labelled with its value. If absent, only a heat map's marks are.
    pub values: Option<bool>,
    /// Lines at these values of the metric, each with a label that may be empty.
    pub references: Vec<(f64, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum KeyOrder {
    /// The largest first.
    #[default]
    Value,
    Key,
}

/// Whether a figure's panels have one scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Sharing {
    #[default]
    Shared,
    Separate,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::VariantArray,
    strum::VariantNames,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Svg,
    Pdf,
    Png,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            title: None,
            x_label: None,
            y_label: None,
            legend_title: None,
            width: 105.0,
            height: None,
            font: None,
            font_size: None,
            formats: vec![Format::Svg],
            claims: false,
            log_x: None,
            log_y: false,
            x_range: None,
            y_range: None,
            colour_scale: Sharing::Shared,
            axes: Sharing::Shared,
            sort: KeyOrder::Value,
            values: None,
            references: Vec::new(),
        }
    }
}

impl Look {
    pub fn read(fields: &Fields<'_>) -> Result<Self, Problem> {
        let size = fields.optional("size", |size| match size.items() {
            [width] => Ok((width.millimetres()?, None)),
            [width, height] => Ok((width.millimetres()?, Some(height.millimetres()?))),
            _ => Err(size.expected("[width, height] in millimetres")),
        })?;
        let usual = Self::default();
        let (width, height) = size.unwrap_or((usual.width, usual.height));
        let (log_x, log_y) =
            (fields.optional("log_x", Node::flag)?, fields.optional("log_y", Node::flag)?);
        fields
            .optional("reference", |list| list.check_count(list.items().len(), MAX_REFERENCES))?;
        Ok(Self {
            title: fields.optional("title", Node::string)?,
            x_label: fields.optional("x_label", Node::string)?,
            y_label: fields.optional("y_label", Node::string)?,
            legend_title: fields.optional("legend_title", Node::string)?,
            width,
            height,
            sort: fields.optional("sort", Node::choice)?.unwrap_or_default(),
            font: fields.optional("font", Node::string)?,
            font_size: fields.optional("font_size", |size| read_font_size(size, width))?,
            formats: fields
                .optional("formats", |formats| formats.distinct(Node::choice))?
                .unwrap_or(usual.formats),
            claims: fields.optional("claims", Node::flag)?.unwrap_or(usual.claims),
            log_x,
            log_y: log_y.unwrap_or(usual.log_y),
            x_range: fields.optional("x_range", |range| read_range(range, log_x))?,
            y_range: fields.optional("y_range", |range| read_range(range, log_y))?,
            colour_scale: fields.optional("colour_scale", Node::choice)?.unwrap_or_default(),
            axes: fields.optional("axes", Node::choice)?.unwrap_or_default(),
            values: fields.optional("values", Node::flag)?,
            references: fields.each("reference", read_reference)?,
        })
    }
}

/// The font must leave the figure at least about 18 ems wide, which is the width of the smallest
/// figure at the default font size.
fn read_font_size(node: &Node, width: f64) -> Result<f64, Problem> {
    let (least, most) = (*FONT_SIZES.start(), FONT_SIZES.end().min((0.16 * width).floor()));
    let size = Some(node.number()?).filter(|size| (least..=most).contains(size));
    size.ok_or_else(|| {
        node.expected(&format!("from {least} to {most} points, in a figure of this `size`"))
    })
}

fn read_range(node: &Node, is_log: Option<bool>) -> Result<(f64, f64), Problem> {
    match node.items() {
        [low, _] if is_log == Some(true) && low.number()? <= 0.0 => {
            Err(low.expected("above 0 on a logarithmic axis"))
        }
        [low, high] if low.number()? < high.number()? => Ok((low.number()?, high.number()?)),
        _ => Err(node.expected("a lower and a higher end, like [0, 1]")),
    }
}

/// A number, or a table of `value` and `label`.
fn read_reference(node: &Node) -> Result<(f64, String), Problem> {
    if node.entries().is_err() {
        return Ok((node.number()?, String::new()));
    }
    let fields = node.fields(&["value", "label"])?;
    Ok((
        fields.require("value", "0.5")?.number()?,
        fields.optional("label", Node::string)?.unwrap_or_default(),
    ))
}
