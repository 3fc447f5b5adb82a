//! `precision` and `sprt`: when a cell has run enough trials.

use crate::experiment::document::{Fields, Node};
use crate::experiment::grid::Cell;
use crate::experiment::schema::require_metric;
use crate::input::Problem;
use crate::stats::Sprt;

pub const PRECISION_KEYS: [&str; 3] = ["metric", "half_width", "of"];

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
    pub fn read(node: &Node, cells: &[Cell]) -> Result<Self, Problem> {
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
    pub fn read(node: &Node, cells: &[Cell]) -> Result<Self, Problem> {
        let fields = node.fields(&PRECISION_KEYS)?;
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

pub const SPRT_KEYS: [&str; 4] = ["elo0", "elo1", "alpha", "beta"];
const MAX_ELO: f64 = 2000.0;
const USUAL_ERROR: f64 = 0.05;

pub fn read_sprt(node: &Node, top: &Fields<'_>, cells: &[Cell]) -> Result<Sprt, Problem> {
    let fields = node.fields(&SPRT_KEYS)?;
    if let Some(precision) = top.get("precision") {
        return Err(precision
            .key_place
            .problem("`precision` and `sprt` cannot both stop the trials")
            .help("keep one of the two"));
    }
    if !cells.iter().any(Cell::is_match) {
        let problem = node
            .key_place
            .problem("`sprt` needs a simulated match of two sides, and no cell is one");
        return Err(problem.help("use a game for two, or a [tournament] of two `players`"));
    }
    let elo = |key: &str, example: &str| {
        let node = fields.require(key, example)?;
        Some(node.number()?)
            .filter(|elo| elo.abs() <= MAX_ELO)
            .ok_or_else(|| node.expected(&format!("from -{MAX_ELO} to {MAX_ELO}")))
    };
    let error = |node: &Node| {
        Some(node.number()?)
            .filter(|&error| 0.0 < error && error < 0.5)
            .ok_or_else(|| node.expected("above 0 and below 0.5, such as 0.05"))
    };
    let (elo0, elo1) = (elo("elo0", "0")?, elo("elo1", "20")?);
    if elo1 <= elo0 {
        return Err(fields
            .require("elo1", "20")?
            .expected(&format!("above `elo0`, which is {elo0}")));
    }
    Ok(Sprt {
        elo0,
        elo1,
        alpha: fields.optional("alpha", error)?.unwrap_or(USUAL_ERROR),
        beta: fields.optional("beta", error)?.unwrap_or(USUAL_ERROR),
    })
}
