//! `precision`: when a cell has run enough trials.

use super::cell::Cell;
use super::document::Node;
use super::schema::require_metric;
use crate::input::Problem;

pub const KEYS: [&str; 3] = ["metric", "half_width", "of"];

#[derive(Debug, serde::Serialize)]
pub struct Precision {
    pub metric: String,
    pub half_width: f64,
    pub of: Aim,
}

/// Which interval has to be narrow enough.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    serde::Serialize,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Aim {
    #[default]
    Estimate,
    Difference,
}

impl Aim {
    pub(super) fn read(node: &Node, cells: &[Cell]) -> Result<Self, Problem> {
        let aim = node.choice()?;
        if aim == Self::Difference && cells.iter().all(|cell| cell.baseline.is_none()) {
            return Err(node
                .place
                .problem("a difference needs a `baseline`")
                .help("add one at the top of the file, or remove `of`"));
        }
        Ok(aim)
    }
}

impl Precision {
    pub(super) fn read(node: &Node, cells: &[Cell]) -> Result<Self, Problem> {
        let fields = node.fields(&KEYS)?;
        if !cells.iter().any(Cell::is_sampled) {
            return Err(node
                .key_place
                .problem("`precision` needs trials, and no cell has any")
                .help("add \"simulate\" to `method`, or remove it"));
        }
        Ok(Self {
            metric: require_metric(
                &fields,
                "metric",
                cells.iter().filter(|cell| cell.is_sampled()),
            )?,
            half_width: fields.require("half_width", "0.002")?.positive()?,
            of: fields.optional("of", |of| Aim::read(of, cells))?.unwrap_or_default(),
        })
    }

    /// The trial counts at which the interval is tested: 100, then 10% more each time.
    pub fn checkpoint_after(trials: u64) -> u64 {
        let mut checkpoint = 100u64;
        while checkpoint <= trials {
            checkpoint += checkpoint.div_ceil(10);
        }
        checkpoint
    }
}
