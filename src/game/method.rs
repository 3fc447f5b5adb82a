//! The ways in which a game can be studied.

/// A way to answer a question about a game.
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
