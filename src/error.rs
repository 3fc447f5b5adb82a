//! Why a run failed.

use std::fmt;

/// Why a run failed. Where the input is to blame, it displays as a [`Problem`](crate::Problem) does.
///
/// ```
/// # use playlab::game::*;
/// # use playlab::{Experiment, Overrides, Problem, Results};
/// # const SCORE: Metric = Metric::new("score", Scale::Whole, "the points banked");
/// # struct Broken;
/// # impl Game for Broken {
/// #     fn definition(&self) -> Definition { Definition::new("broken", "It fails.", [Method::Exact], [SCORE]) }
/// #     fn prepare(&self, _: Method, _: &Settings<'_>) -> Result<Work, Problem> { Ok(Work::Compute(Box::new(Broken))) }
/// # }
/// # impl Computation for Broken {
/// #     fn metrics(&self) -> Vec<Metric> { vec![SCORE] }
/// #     fn compute(&self, _: Monitor<'_>) -> Result<Answer, Stop> { Err(Problem::new("the deck ran out").into()) }
/// # }
/// # let (text, catalog) = ("game = 'broken'\nmethod = 'exact'", Catalog::default().with(Broken));
/// # let mut experiment = Experiment::parse(text, "e.toml".as_ref(), &catalog, &Overrides::default())?;
/// // This experiment's game fails with `Problem::new("the deck ran out")`.
/// let error = Results::compute(&mut experiment).err().unwrap();
/// assert!(error.to_string().contains("the deck ran out"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
