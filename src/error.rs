//! Why a run failed.

use std::fmt;

/// Why a run failed. Where the input is to blame, it displays as a [`Problem`](crate::Problem) does.
#[derive(Debug)]
pub struct Error(pub(crate) anyhow::Error);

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
