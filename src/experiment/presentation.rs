//! The keys that shape the report and change no number.

use super::cell::Cell;
use super::document::Node;
use super::read::Fields;
use super::schema::{read_metric, require_metric};
use crate::game::Metric;
use crate::game::digits::as_printed;
use crate::input::Problem;

pub const BAND_KEYS: [&str; 3] = ["metric", "from", "to"];

#[derive(Debug)]
pub struct Presentation {
    pub title: Option<String>,
    pub description: Option<String>,
    /// The metrics to report, the headline first; `None` for all.
    pub show: Option<Vec<String>>,
    pub band: Option<Band>,
    /// Formats in which the report's tables are also written.
    pub tables: Vec<TableFormat>,
}

/// A range of one metric; the report marks the estimates inside it.
#[derive(Debug)]
pub struct Band {
    pub metric: String,
    pub from: f64,
    pub to: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum TableFormat {
    Latex,
    Csv,
}

impl Presentation {
    pub(super) fn read(top: &Fields<'_>, cells: &[Cell]) -> Result<Self, Problem> {
        Ok(Self {
            title: top.optional("title", Node::string)?,
            description: top.optional("description", Node::string)?,
            show: top
                .optional("show", |show| show.distinct(|metric| read_metric(metric, cells)))?,
            band: top.optional("band", |band| Band::read(band, cells))?,
            tables: top
                .optional("tables", |tables| tables.distinct(Node::choice))?
                .unwrap_or_default(),
        })
    }
}

impl Band {
    fn read(node: &Node, cells: &[Cell]) -> Result<Self, Problem> {
        let fields = node.fields(&BAND_KEYS)?;
        let (from, to) = (fields.require("from", "0.2")?.number()?, fields.require("to", "0.5")?);
        if to.number()? < from {
            return Err(to.expected(&format!("at least `from`, which is {from}")));
        }
        Ok(Self { metric: require_metric(&fields, "metric", cells)?, from, to: to.number()? })
    }

    /// Such as `20% to 50%`, or `38% or more`.
    pub fn describe(&self, metric: &Metric) -> String {
        let [from, to] = [self.from, self.to].map(|end| as_printed(metric, end, None));
        match (metric.is_percent(), self.from > 0.0, self.to < 1.0) {
            (true, true, false) => format!("{from} or more"),
            (true, false, true) => format!("{to} or less"),
            _ => format!("{from} to {to}"),
        }
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.from..=self.to).contains(&value)
    }
}
