//! Text with placeholders that the results fill, such as `{village_wins at players = 7 | 0}`.

use crate::experiment::question::Goal;
use crate::experiment::schema::Factor;

pub const MAX_DECIMALS: usize = 12;

#[derive(Debug)]
pub struct Wording(pub Vec<Part>);

#[derive(Debug)]
pub enum Part {
    Text(String),
    Value(Placeholder),
}

#[derive(Debug)]
pub struct Placeholder {
    pub subject: Subject,
    /// All of one setup, unless the subject is of many or there is a `choice`.
    pub cells: Vec<usize>,
    /// The metric by which one of them is chosen, once it is known.
    pub choice: Option<(String, Goal)>,
    pub decimals: Option<usize>,
    /// Whether its interval is left out.
    pub is_bare: bool,
}

#[derive(Debug)]
pub enum Subject {
    Estimate(String),
    /// From the baseline.
    Difference(String),
    /// Of the cells' estimates.
    Median(String),
    /// A breakdown by its number, and a value of its `by`.
    Group(usize, i64),
    Level(Factor),
    Setup,
    Trials,
    Games,
    Count,
    InBand,
    /// A tournament's player.
    Elo(usize),
    /// The automatic headline.
    Answer,
}
