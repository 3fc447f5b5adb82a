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
    /// The cells that the placeholder picks. They are all of one setup, unless the subject sums up
    /// several or there is a `choice`.
    pub cells: Vec<usize>,
    /// The metric and the goal by which one of the cells is chosen, once the results are known.
    pub choice: Option<(String, Goal)>,
    pub decimals: Option<usize>,
    /// Whether the value is shown without its interval.
    pub is_bare: bool,
}

#[derive(Debug)]
pub enum Subject {
    Estimate(String),
    /// A metric's difference from the baseline.
    Difference(String),
    /// The median of the cells' estimates of a metric.
    Median(String),
    /// A breakdown by its number, and a value of its `by`.
    Group(usize, i64),
    Level(Factor),
    Setup,
    Trials,
    Games,
    Count,
    InBand,
    /// The rating of a tournament's player.
    Elo(usize),
    /// The automatic headline.
    Answer,
}
