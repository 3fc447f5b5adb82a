//! What a game measures.

use std::borrow::Cow;

/// One measurement, taken in every trial or computed exactly.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Metric {
    /// The name of its column.
    pub name: Cow<'static, str>,
    /// What kind of number it is.
    pub scale: Scale,
    /// Which way is better for the player, if either is.
    pub better: Option<Better>,
    /// What it means, in a phrase.
    pub help: Cow<'static, str>,
    pub(crate) role: Role,
}

/// The trials in which an identity has a value.
pub const IDENTIFIED_TRIALS: u64 = 250;

/// What reports make of a metric, besides its estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Plain,
    /// It names a trial's game. It is counted, and never averaged.
    Identity,
    /// Where it is above 0, something went wrong in the trial, and the reader is warned.
    Warning,
    /// The points of a search of this depth against a shallower one.
    Rung(u32),
    /// Where it is missing it could have been either 0 or 1, which widens the interval both ways.
    Undecidable,
}

/// The kind of number that a metric is. It decides the column's type and the interval.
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
            role: Role::Plain,
        }
    }

    /// A metric whose name is known only at run time.
    pub fn named(name: String, scale: Scale, help: String) -> Self {
        Self { name: name.into(), scale, better: None, help: help.into(), role: Role::Plain }
    }

    /// Says which way is better, so that reports can say so too.
    #[must_use]
    pub const fn better(mut self, direction: Better) -> Self {
        self.better = Some(direction);
        self
    }

    pub(crate) const fn identity(name: &'static str, help: &'static str) -> Self {
        Self::new(name, Scale::Whole, help).in_role(Role::Identity)
    }

    pub(crate) const fn warning(self) -> Self {
        self.in_role(Role::Warning)
    }

    pub(crate) const fn in_role(mut self, role: Role) -> Self {
        self.role = role;
        self
    }

    /// Its help, less a leading condition such as `solve: `.
    pub(crate) fn meaning(&self) -> &str {
        self.help.split_once(": ").map_or(&*self.help, |(_, rest)| rest)
    }

    pub(crate) fn is_identity(&self) -> bool {
        self.role == Role::Identity
    }

    pub(crate) fn is_percent(&self) -> bool {
        matches!(self.scale, Scale::Rate | Scale::Share)
    }
}
