//! The ways in which a game can be studied.

/// A way to answer a question about a game.
///
/// ```
/// use playlab::{Experiment, Overrides, Results, catalog};
///
/// // An experiment file names the methods in lower case. Each makes a cell.
/// let text = "game = 'memory'\nmethod = ['exact', 'simulate']\ntrials = 2000";
/// let mut experiment = Experiment::parse(text, "e.toml".as_ref(), &catalog(), &Overrides::default())?;
/// let results = Results::compute(&mut experiment)?;
/// let [exact, sampled] = [0, 1].map(|cell| results.estimate(cell, "has_repeat").unwrap().value);
/// assert!((exact - sampled).abs() < 0.05);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// Play many trials.
    Simulate,
    /// Compute the same metrics with no sampling.
    Exact,
    /// Assume perfect play with everything visible.
    Solve,
    /// Count the game tree.
    Count,
    /// Look for faults in the rules, such as a seat that wins too often.
    Diagnose,
}

impl Method {
    /// The name that experiment files use.
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn names(methods: &[Self]) -> Vec<&'static str> {
        methods.iter().map(|method| method.name()).collect()
    }
}
