//! Why a run failed.

use std::{fmt, io};

use crate::game::Stop;
use crate::input::Problem;

/// Why a run failed: a [`Problem`] with its input, or a fault such as a full disk.
#[derive(Debug)]
pub struct Error(pub(crate) anyhow::Error);

impl Error {
    /// What the user has to mend, if the input is to blame.
    pub fn problem(&self) -> Option<&Problem> {
        self.0.downcast_ref()
    }

    /// Whether the run stopped because its [`Progress`](crate::Progress) cancelled it.
    pub fn is_cancelled(&self) -> bool {
        matches!(self.0.downcast_ref(), Some(Stop::Cancelled))
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self(problem.into())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self(error.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source()
    }
}
