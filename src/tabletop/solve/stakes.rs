//! What a game is played for.

use itertools::Itertools;

use crate::digits::Digits;
use crate::input::Problem;
use crate::tabletop::graph::{Graph, Reward, Setback};

#[derive(Clone, Copy)]
pub struct Stakes {
    /// Whether everyone gets one score, as a lone player or a team does.
    pub is_shared: bool,
    /// The constant sum of two rivals' scores, or 0 for a team. To rivals, endless play is worth half of it.
    pub sum: f64,
    /// Whether every score lies from 0 to 1.
    pub are_shares: bool,
}

fn endings(graph: &Graph) -> impl Iterator<Item = &[f64]> {
    graph.rewards.iter().map(|reward| &reward.scores[..]).filter(|scores| !scores.is_empty())
}

impl Stakes {
    pub fn of(graph: &Graph, players: usize) -> Result<Self, Setback> {
        match graph.has_earnings() {
            true => Self::of_earnings(graph, players),
            false => Self::of_endings(|| endings(graph), players),
        }
        .map_err(Setback::Unfit)
    }

    fn of_earnings(graph: &Graph, players: usize) -> Result<Self, Problem> {
        let is_level = |seat| graph.constant_total(|points| points[seat] - points[0]) == Some(0.0);
        let sum = graph.constant_total(|points| points.iter().sum()).filter(|_| players == 2);
        if sum.is_none() && !(1..players).all(is_level) {
            let fault = "`solve` needs scores that are all equal or have a constant sum, and with what is earned on the way these are neither";
            let cure = "take from the rival what a player earns, as in `earn(3 - player, -points)`, or keep the points in the state and return `win(player)`";
            return Err(Problem::new(fault).help(cure));
        }
        Ok(Self { is_shared: sum.is_none(), sum: sum.unwrap_or(0.0), are_shares: false })
    }

    /// `endings` gives the scores of finished games. Fails if the game has no one best way to play.
    pub fn of_endings<'a, I: Iterator<Item = &'a [f64]>>(
        endings: impl Fn() -> I,
        players: usize,
    ) -> Result<Self, Problem> {
        let are_shares = endings().flatten().all(|score| (0.0..=1.0).contains(score));
        // Where no game ends, two share the stake of `tie`.
        let first = endings().next().unwrap_or(&[0.5, 0.5]);
        let changes_the_sum = |scores: &&[f64]| {
            let size = scores.iter().chain(first).fold(0.0, |most, score| score.abs().max(most));
            (scores.iter().sum::<f64>() - first.iter().sum::<f64>()).abs() > 1e-9 * size
        };
        let rivalry = endings().find(|scores| !scores.iter().all_equal());
        let (fault, cure) = match (players, endings().find(changes_the_sum), rivalry) {
            (2, None, _) => {
                return Ok(Self { is_shared: false, sum: first[0] + first[1], are_shares });
            }
            (.., None) => return Ok(Self { is_shared: true, sum: 0.0, are_shares }),
            (2, Some(other), _) => {
                let [one, other] = [first, other].map(|scores| scores.iter().join(" and "));
                (
                    format!(
                        "`solve` needs scores with a constant sum, and this game can end with {one}, or with {other}"
                    ),
                    "where both can gain, no one way to play is best; return `win(player)` and `tie()`, or each score less the other's, or use the method `diagnose`",
                )
            }
            (.., Some(scores)) => (
                format!(
                    "`solve` is for one or two players or for a team, and this game can end with the scores {}",
                    scores.iter().join(", ")
                ),
                "use the method `diagnose` or `exact`",
            ),
        };
        Err(Problem::new(fault).help(cure))
    }

    /// A seat's score, from the first player's.
    pub fn score(self, seat: usize, first: f64) -> f64 {
        if seat == 0 || self.is_shared { first } else { self.sum - first }
    }

    /// The least and the most that any last turn gives a seat.
    pub fn score_range(self, graph: &Graph, seat: usize) -> (f64, f64) {
        let range = endings(graph).map(|scores| scores[seat]).minmax().into_option();
        range.unwrap_or((self.sum / 2.0, self.sum / 2.0))
    }

    /// For each of the graph's rewards, what it adds to the first player's score less half of the sum.
    pub fn payoffs(self, graph: &Graph) -> Vec<f64> {
        let is_piecemeal = graph.has_earnings() && !self.is_shared;
        let payoff = |reward: &Reward| match *reward.points() {
            [] => 0.0,
            [first, second] if is_piecemeal => (first - second) / 2.0,
            [first, ..] => first - self.sum / 2.0,
        };
        graph.rewards.iter().map(payoff).collect()
    }

    pub fn digits(self) -> Digits {
        Digits::fixed(self.are_shares, if self.are_shares { 2 } else { 4 })
    }
}

pub fn team_with_secrets() -> Problem {
    let fault = "`solve` takes a cooperative game only if nothing is hidden";
    let cure = "leave out the audiences to find the best that the team could do, or use the method `simulate`";
    Problem::new(fault).help(cure)
}
