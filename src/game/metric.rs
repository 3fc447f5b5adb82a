//! What a game measures.

use std::borrow::Cow;
use std::sync::Arc;

/// One measurement, taken in every trial or computed exactly.
///
/// ```
/// use playlab::game::{Metric, Scale};
///
/// const TURNS: Metric = Metric::new("turns", Scale::Whole, "the length of the game");
/// let wins = |seat: u8| Metric::named(format!("wins_{seat}"), Scale::Rate, "the seat won".into());
/// assert_eq!([TURNS.name, wins(2).name], ["turns", "wins_2"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Metric {
    /// The name of the metric's column.
    pub name: Cow<'static, str>,
    /// The kind of number.
    pub(crate) scale: Scale,
    /// Which way is better for the player, if either is.
    pub(crate) better: Option<Better>,
    /// What the metric means, in a phrase.
    pub(crate) help: Cow<'static, str>,
    /// What reports call the metric; empty to use its name.
    pub(crate) title: Cow<'static, str>,
    pub(crate) role: Role,
    pub(crate) is_incidental: bool,
    pub(crate) is_undecidable: bool,
    pub(crate) advice: Option<Arc<str>>,
    /// In a game with several sides, the parameter or table of the player whose view `better`
    /// takes. Empty otherwise.
    pub(crate) side: Cow<'static, str>,
    /// Whether play showed the metric to be a rate, so that reports use percent whatever its scale.
    pub(crate) is_seen_as_rate: bool,
    /// Whether play may count the metric by key too.
    pub(crate) may_have_keys: bool,
}

/// What a metric means to the runner and its reports, which know no metric by name.
///
/// ```
#[doc = include_str!("run.doctest")]
/// # let pig = Definition::new("pig", "Roll until you bank or bust.", [Method::Simulate], [SCORE]);
/// const SCORE: Metric = Metric::new("score", Scale::Share, "north's points").in_role(Role::Points);
/// # let kinds = ["bold", "timid"].map(|kind| TableKind::new(kind, []));
/// # let player = |seat| ParameterTable::of_kinds(seat, "how to play", kinds.clone());
/// # let pig = pig.table(player("north")).table(player("south")).seats(Seats::new(["north", "south"]));
///
/// // A tournament needs a metric in this role, whatever its name.
/// assert!(run(&pig, "tournament.players = ['bold', 'timid']", |_| 0.5).is_ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// No special meaning.
    Plain,
    /// The first seat's share of a match, from 0 to 1, by which tournaments rate their players.
    Points,
    /// One of the ways in which a match can end, which tournaments show beside the points.
    Ending,
    /// In a match whose entrants change places, how often one seat outscored another.
    SeatPoints,
    /// Whether one seat won. A game with exactly two such metrics can be treated as a match.
    Wins,
    /// Whether all seats had the same score.
    Draws,
    /// One seat's score. The first in this role is the first seat's.
    Score,
    /// The result of perfect play.
    Value,
    /// How much a best response gains against a solution. A cell with this metric also gives a
    /// strategy.
    Exploitability,
    /// The points that a search of this depth scores against a search one ply shallower.
    SearchDepth(u32),
    /// A number that identifies the game played, so that repeated games can be counted. It is never
    /// averaged.
    Identity,
    /// A value above 0 means that something went wrong in the trial, and the report warns of it.
    Warning,
}

/// The kind of number that a metric is. It decides the column's type and the interval.
///
/// ```
#[doc = include_str!("run.doctest")]
/// # let pig = Definition::new("pig", "Roll until you bank or bust.", [Method::Simulate], [SCORE]);
/// const SCORE: Metric = Metric::new("score", Scale::Rate, "the player won");
///
/// // A rate lies from 0 to 1, so a claim of 50 must be a slip.
/// let claim = |value| format!("claims = [{{ source = 'me', metric = 'score', value = {value} }}]");
/// assert!(run(&pig, &claim(0.5), |_| 1.0).is_ok());
/// assert!(run(&pig, &claim(50.0), |_| 1.0).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scale {
    /// 0 or 1 in a trial, so that its mean is a rate.
    Rate,
    /// A whole number in a trial.
    Whole,
    /// Any number from 0 to 1, such as the points from a game. It is shown in percent.
    Share,
    /// Any number.
    Real,
}

impl Scale {
    /// The narrowest scale that holds the values of both.
    pub(crate) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Rate, wider) | (wider, Self::Rate) => wider,
            _ if self == other => self,
            _ => Self::Real,
        }
    }
}

/// The direction in which a metric improves.
///
/// ```
#[doc = include_str!("run.doctest")]
/// # let pig = Definition::new("pig", "Roll until you bank or bust.", [Method::Simulate], [SCORE]);
/// const SCORE: Metric = Metric::new("score", Scale::Whole, "turns taken").better(Better::Lower);
/// const TURNS: Parameter<u32> = Parameter::whole("turns", 1..=9, Some(5), "turns to take");
///
/// // With no `goal`, tuning looks for the better end.
/// let tune = "tune = { metric = 'score', budget = 1000, ranges.turns = [2, 4] }";
/// assert_eq!(run(&pig.fields([TURNS.field()]), tune, |cell| cell.get(&TURNS).into()), Ok(2.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Better {
    /// More is better.
    Higher,
    /// Less is better.
    Lower,
}

impl Metric {
    /// A metric that is neither good nor bad.
    pub const fn new(name: &'static str, scale: Scale, help: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            scale,
            better: None,
            help: Cow::Borrowed(help),
            title: Cow::Borrowed(""),
            role: Role::Plain,
            is_incidental: false,
            is_undecidable: false,
            advice: None,
            side: Cow::Borrowed(""),
            is_seen_as_rate: false,
            may_have_keys: false,
        }
    }

    /// A metric whose name is known only at run time.
    pub fn named(name: String, scale: Scale, help: String) -> Self {
        Self { name: name.into(), help: help.into(), ..Self::new("", scale, "") }
    }

    /// Gives the metric a plain name for reports, such as `deals cleared`.
    #[must_use]
    pub const fn titled(mut self, title: &'static str) -> Self {
        // A `const fn` cannot run a destructor, so the old title is forgotten. It is an empty
        // borrow.
        std::mem::forget(std::mem::replace(&mut self.title, Cow::Borrowed(title)));
        self
    }

    /// Lets reports leave the metric out if it is always 0, as draws are in many games.
    #[must_use]
    pub(crate) const fn incidental(mut self) -> Self {
        self.is_incidental = true;
        self
    }

    /// Says which way is better, so that reports can say so too.
    #[must_use]
    pub const fn better(mut self, direction: Better) -> Self {
        self.better = Some(direction);
        self
    }

    /// Says that the metric is the result of the player whom this parameter or table describes.
    pub(crate) const fn of_side(mut self, side: &'static str) -> Self {
        // As in `titled`, the old value cannot be dropped.
        std::mem::forget(std::mem::replace(&mut self.side, Cow::Borrowed(side)));
        self
    }

    /// Says what the metric means to the runner and its reports.
    #[must_use]
    pub const fn in_role(mut self, role: Role) -> Self {
        self.role = role;
        self
    }

    /// Says that a missing value of this rate or share could have been either 0 or 1. The interval
    /// then allows for both.
    #[must_use]
    pub(crate) const fn undecidable(mut self) -> Self {
        self.is_undecidable = true;
        self
    }

    /// Adds advice for the report to give when it warns of this metric.
    #[must_use]
    pub(crate) fn with_advice(self, advice: &str) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    /// The help, without a leading condition such as `solve: `.
    pub(crate) fn meaning(&self) -> &str {
        self.help.split_once(": ").map_or(&*self.help, |(_, rest)| rest)
    }

    pub(crate) fn is_identity(&self) -> bool {
        self.role == Role::Identity
    }

    pub(crate) fn is_percent(&self) -> bool {
        matches!(self.scale, Scale::Rate | Scale::Share) || self.is_seen_as_rate
    }
}
