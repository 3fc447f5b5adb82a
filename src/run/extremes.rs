//! The trials with a metric's highest and lowest values, for figures of the best and worst games.

use crate::experiment::MAX_GAMES_SHOWN;
use crate::random::Trial;

/// The trials with the highest and the lowest values, the most extreme first. Ties go to the lowest
/// seed, then to the earliest trial.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Extremes {
    pub highest: Vec<(f64, Trial)>,
    pub lowest: Vec<(f64, Trial)>,
}

impl Extremes {
    /// `values` come from consecutive trials, starting with `first`.
    pub fn of(values: &[f64], first: Trial) -> Self {
        let trials = (first.number..).map(|number| Trial { number, ..first });
        let all: Vec<(f64, Trial)> =
            values.iter().copied().zip(trials).filter(|(value, _)| !value.is_nan()).collect();
        let mut extremes = Self::default();
        extremes.merge(&Self { highest: all.clone(), lowest: all });
        extremes
    }

    pub fn merge(&mut self, other: &Self) {
        for (ours, theirs, sign) in
            [(&mut self.highest, &other.highest, -1.0), (&mut self.lowest, &other.lowest, 1.0)]
        {
            ours.extend(theirs);
            ours.sort_unstable_by(|a, b| {
                f64::total_cmp(&(sign * a.0), &(sign * b.0)).then(a.1.cmp(&b.1))
            });
            ours.truncate(MAX_GAMES_SHOWN);
        }
    }
}
