//! The keys that shape the report and change no number.

mod arrange;
mod authorship;
mod figure;
mod look;
mod names;
pub mod table;
pub mod wording;

pub use self::arrange::Selection;
pub use self::authorship::Authorship;
pub use self::figure::{
    Figure, FigureKind, MAX_GAMES_SHOWN, Roles, name_figures, shallowest_search,
};
pub use self::look::{Format, KeyOrder, Look, Sharing};
pub use self::names::Names;
use self::table::OwnTable;
use self::wording::Wording;
use super::document::{Fields, Node, Toml};
use super::grid::Cell;
use super::question::Best;
use super::schema::{read_metric, require_metric};
use crate::digits::as_printed;
use crate::game::Metric;
use crate::input::Problem;

pub const BAND_KEYS: [&str; 3] = ["metric", "from", "to"];

#[derive(Default)]
pub struct Presentation {
    /// The heading under which the index of all experiments lists this one.
    pub study: Option<String>,
    pub title: Option<String>,
    pub description: Option<String>,
    /// The metrics to report, the headline first; `None` for all.
    pub show: Option<Vec<String>>,
    pub band: Option<Band>,
    /// Formats in which the report's tables are also written.
    pub tables: Vec<TableFormat>,
    pub names: Names,
    pub headline: Option<Wording>,
    pub best: Option<Best>,
    pub own_tables: Vec<OwnTable>,
    /// LaTeX commands, each with its name.
    pub macros: Vec<(String, Wording)>,
    pub authorship: Authorship,
    /// In a cooperative game, the metric that is shown in place of the seats' results.
    pub team_score: Option<String>,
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
    pub fn read(top: &Fields<'_>, cells: &[Cell]) -> Result<Self, Problem> {
        Ok(Self {
            study: top.optional("study", Node::string)?,
            title: top.optional("title", Node::string)?,
            description: top.optional("description", Node::string)?,
            show: top
                .optional("show", |show| show.distinct(|metric| read_metric(metric, cells)))?,
            band: top.optional("band", |band| Band::read(band, cells))?,
            tables: top.optional("tables", read_formats)?.unwrap_or_default(),
            ..Self::default()
        })
    }
}

/// Reads the items of `tables` that name a format. The other items define tables.
fn read_formats(list: &Node) -> Result<Vec<TableFormat>, Problem> {
    let formats =
        Vec::from_iter(list.items().iter().filter(|item| item.entries().is_err()).cloned());
    if formats.is_empty() && !list.items().is_empty() {
        return Ok(Vec::new());
    }
    list.with_toml(Toml::List(formats)).distinct(Node::choice)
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
