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
}

/// The kind of number that a metric is. It decides the column's type and the interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Scale {
    /// 0 or 1 in a trial, so that its mean is a rate.
    Rate,
    /// A whole number in a trial.
    Whole,
    /// Any number.
    Real,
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
        Self { name: Cow::Borrowed(name), scale, better: None, help: Cow::Borrowed(help) }
    }

    /// A metric whose name is known only at run time.
    pub fn named(name: String, scale: Scale, help: String) -> Self {
        Self { name: name.into(), scale, better: None, help: help.into() }
    }

    /// Says which way is better, so that reports can say so too.
    #[must_use]
    pub const fn better(mut self, direction: Better) -> Self {
        self.better = Some(direction);
        self
    }
}
