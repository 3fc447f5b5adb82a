//! `[[claims]]`: published figures to test.

use crate::experiment::document::Node;
use crate::experiment::grid::{Cell, MAX_TRIALS};
use crate::experiment::schema::{Selector, require_metric};
use crate::game::Scale;
use crate::input::Problem;

pub const CLAIM_KEYS: [&str; 7] = ["source", "at", "metric", "value", "rounded_to", "trials", "se"];

#[derive(Debug, serde::Serialize)]
pub struct Claim {
    pub source: String,
    pub cell: usize,
    pub metric: String,
    pub value: f64,
    pub rounded_to: Option<f64>,
    /// The source's sample size.
    pub trials: Option<u64>,
    /// The source's standard error, where it gives one.
    pub se: Option<f64>,
}

impl Claim {
    pub fn read(node: &Node, cells: &[Cell]) -> Result<Self, Problem> {
        let fields = node.fields(&CLAIM_KEYS)?;
        let number = Selector::pick_one(node, fields.get("at"), cells, "this claim")?;
        let cell = &cells[number];
        let value = fields.require("value", "0.052")?;
        let claim = Self {
            source: fields.require("source", "\"Author 2015, table 1\"")?.string()?,
            cell: number,
            metric: require_metric(&fields, "metric", [cell])?,
            value: value.number()?,
            rounded_to: fields.optional("rounded_to", Node::positive)?,
            trials: fields.optional("trials", |trials| trials.whole_in(1..=MAX_TRIALS))?,
            se: fields.optional("se", Node::positive)?,
        };
        let is_rate = cell.scale(&claim.metric) == Some(Scale::Rate);
        if is_rate && !(0.0..=1.0).contains(&claim.value) {
            return Err(value.expected("a rate from 0 to 1, such as 0.052 for 5.2%"));
        }
        match (fields.get("trials"), claim.se) {
            (Some(trials), Some(_)) => Err(trials
                .key_place
                .problem("a claim takes `trials` or `se`, not both")
                .help("keep the one that the source gives")),
            (Some(trials), None) if !is_rate && !cell.is_sampled() => {
                let problem = trials.key_place.problem(
                    "the source's error cannot be worked out from `trials`: \
                     a computed mean has no spread",
                );
                Err(problem.help("give the source's `se`, or point `at` to a simulated cell"))
            }
            _ => Ok(claim),
        }
    }
}
