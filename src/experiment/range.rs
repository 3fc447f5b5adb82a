//! Axes written as `{ from, to, step }` or `{ from, to, count, log }`.

use num_traits::ToPrimitive;
use rust_decimal::Decimal;

use super::MAX_CELLS;
use super::document::{Item, Node};
use crate::decimal;
use crate::input::Problem;

pub const KEYS: [&str; 5] = ["from", "to", "step", "count", "log"];

#[derive(Debug)]
pub enum Range {
    Stepped { from: Decimal, step: Decimal, count: u64 },
    Spread { from: f64, to: f64, count: u64, log: bool },
}

impl Range {
    pub fn read(node: &Node) -> Result<Self, Problem> {
        let fields = node.fields(&KEYS)?;
        let (from, to) = (fields.require("from", "0")?, fields.require("to", "1")?);
        let log = fields.optional("log", Node::flag)?.unwrap_or(false);
        let refuse = |fault: &str, cure: &str| {
            Err(node.place.problem(format!("the range of `{}` {fault}", node.key)).help(cure))
        };
        match (fields.get("step"), fields.get("count")) {
            (Some(_), Some(_)) => refuse("has both `step` and `count`", "keep one of the two"),
            (_, None) if log => refuse(
                "has `log` without `count`",
                "write `{ from = 1, to = 1000, count = 4, log = true }`",
            ),
            (None, Some(count)) => {
                let end = if log { Node::positive } else { Node::number };
                Ok(Self::Spread {
                    from: end(from)?,
                    to: end(to)?,
                    count: count.whole_in(2..=MAX_CELLS)?,
                    log,
                })
            }
            (Some(step), None) => Self::stepped(from, to, step),
            (None, None) => {
                refuse("has no `step`", "add one, as in `{ from = 0, to = 1, step = 0.1 }`")
            }
        }
    }

    fn stepped(from: &Node, to: &Node, step_node: &Node) -> Result<Self, Problem> {
        let (from, to, step) = (exact(from)?, exact(to)?, exact(step_node)?);
        if step.is_zero() {
            return Err(step_node
                .place
                .problem("`step` cannot be 0")
                .help("write the distance between two values, such as 0.1"));
        }
        if to != from && (to > from) != step.is_sign_positive() {
            let message = format!("a `step` of {step} never gets from {from} to {to}");
            return Err(step_node
                .place
                .problem(message)
                .help("swap `from` and `to`, or change the step's sign"));
        }
        // A count that overflows is far past the limit on cells, which then refuses it.
        let steps = to.checked_sub(from).and_then(|span| {
            span.checked_sub(span.checked_rem(step)?)?.checked_div(step)?.round().to_u64()
        });
        Ok(Self::Stepped {
            from,
            step,
            count: steps.map_or(u64::MAX, |steps| steps.saturating_add(1)),
        })
    }

    pub fn count(&self) -> u64 {
        let (Self::Stepped { count, .. } | Self::Spread { count, .. }) = *self;
        count
    }

    /// The values. Those spread by `count` are rounded for a `whole` parameter, and repeats dropped.
    pub fn values(&self, whole: bool) -> Vec<Item> {
        match *self {
            Self::Stepped { from, step, count } => {
                (0..count).map(|index| item(from + step * Decimal::from(index))).collect()
            }
            Self::Spread { from, to, count, log } => {
                let mut values: Vec<f64> = (0..count)
                    .map(|index| spread(from, to, index as f64, (count - 1) as f64, log))
                    .collect();
                if whole {
                    values.iter_mut().for_each(|value| *value = value.round());
                    values.dedup();
                }
                values.into_iter().map(|value| Item::Number(value + 0.0)).collect()
            }
        }
    }
}

fn exact(node: &Node) -> Result<Decimal, Problem> {
    match node.item {
        Item::Whole(whole) => Ok(whole.into()),
        _ => decimal::as_typed(node.number()?)
            .ok_or_else(|| node.expected("a number of at most 28 digits")),
    }
}

fn item(value: Decimal) -> Item {
    match value.to_i64() {
        Some(whole) if value.is_integer() => Item::Whole(whole),
        _ => Item::Number(decimal::nearest(value)),
    }
}

/// Twelve digits are kept, so that a value which should be 0.01 is 0.01.
fn spread(from: f64, to: f64, index: f64, last: f64, log: bool) -> f64 {
    let between = |from: f64, to: f64| (from * (last - index) + to * index) / last;
    let value =
        if log { libm::exp(between(libm::log(from), libm::log(to))) } else { between(from, to) };
    let noise = if log { 0.0 } else { 1e-13 * from.abs().max(to.abs()) };
    if value.abs() < noise { 0.0 } else { format!("{value:.11e}").parse().unwrap_or(value) }
}
