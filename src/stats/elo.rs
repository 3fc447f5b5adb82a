//! Elo ratings by maximum likelihood, with profile intervals.
//!
//! A rating has no finite estimate when its player won or lost everything against the rest. Its
//! profile still has one finite end, which is the bound that the data give.

use super::Z_95;

/// Elo points in one unit of log odds.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;
/// In log odds. An interval that reaches this far has no end on that side.
const FAR: f64 = 60.0;
/// A pull towards 0, too faint to move a finite rating, that keeps the others from running off.
const RIDGE: f64 = 1e-9;

/// What two players scored against each other.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub players: [usize; 2],
    /// The first one's share of the points.
    pub share: f64,
    /// The number of independent games that would tell as much.
    pub weight: f64,
}

/// Elo points above the anchor. Each part is absent where it is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub elo: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

/// The anchor, and each player's rating. The anchor is the first player of the largest group in
/// which everyone took points off the others, directly or not.
pub fn ratings(players: usize, matches: &[Match]) -> (usize, Vec<Rating>) {
    let scored_on = reach(players, matches);
    let is_level = |a: usize, b: usize| scored_on[a][b] && scored_on[b][a];
    let anchor = (0..players)
        .rev()
        .max_by_key(|&a| (0..players).filter(|&b| is_level(a, b)).count())
        .unwrap_or(0);
    let mut best = vec![0.0; players];
    let peak = fit(matches, &mut best, &[anchor]);
    let rate = |player: usize| {
        if player == anchor {
            return Rating { elo: Some(0.0), low: Some(0.0), high: Some(0.0) };
        }
        let end = |direction: f64| {
            let mut strengths = best.clone();
            let allows = |strength: f64| {
                strengths[player] = strength;
                peak - fit(matches, &mut strengths, &[anchor, player]) <= Z_95 * Z_95 / 2.0
            };
            Some(ELO * furthest_allowed(best[player], direction, allows)?)
        };
        Rating {
            elo: is_level(player, anchor).then_some(ELO * best[player]),
            low: if scored_on[player][anchor] { end(-1.0) } else { None },
            high: if scored_on[anchor][player] { end(1.0) } else { None },
        }
    };
    (anchor, (0..players).map(rate).collect())
}

/// Walks from an allowed strength to the last one in a direction, if there is a last. Small steps
/// keep each fit near the one before, and halving then finds the edge.
fn furthest_allowed(
    mut inside: f64,
    direction: f64,
    mut allows: impl FnMut(f64) -> bool,
) -> Option<f64> {
    let mut step = direction / 2.0;
    while allows(inside + step) {
        inside = Some(inside + step).filter(|inside| direction * inside < FAR)?;
    }
    for _ in 0..16 {
        step /= 2.0;
        if allows(inside + step) {
            inside += step;
        }
    }
    Some(inside)
}

/// Whether one player scored against another, or against one who did, and so on.
fn reach(players: usize, matches: &[Match]) -> Vec<Vec<bool>> {
    let mut reach: Vec<Vec<bool>> =
        (0..players).map(|a| (0..players).map(|b| a == b).collect()).collect();
    for &Match { players: [a, b], share, .. } in matches {
        reach[a][b] |= share > 0.0;
        reach[b][a] |= share < 1.0;
    }
    for (via, from, to) in itertools::iproduct!(0..players, 0..players, 0..players) {
        reach[from][to] |= reach[from][via] && reach[via][to];
    }
    reach
}

fn log_likelihood(matches: &[Match], strengths: &[f64]) -> f64 {
    let log_chance = |lead: f64| lead.min(0.0) - libm::log1p(libm::exp(-lead.abs()));
    let of = |&Match { players: [a, b], share, weight }: &Match| {
        weight
            * (share * log_chance(strengths[a] - strengths[b])
                + (1.0 - share) * log_chance(strengths[b] - strengths[a]))
    };
    matches.iter().map(of).sum::<f64>()
        - RIDGE / 2.0 * strengths.iter().map(|strength| strength * strength).sum::<f64>()
}

/// Maximises the likelihood over the strengths that are not `fixed`, by Newton's method.
fn fit(matches: &[Match], strengths: &mut Vec<f64>, fixed: &[usize]) -> f64 {
    let mut height = log_likelihood(matches, strengths);
    for _ in 0..200 {
        let step = newton_step(matches, strengths, fixed);
        // No strength moves by more than 2, and the step is halved until it climbs.
        let mut scale = 2.0 / step.iter().fold(2.0, |longest: f64, part| longest.max(part.abs()));
        let better = (0..20).find_map(|_| {
            let tried: Vec<f64> = strengths
                .iter()
                .zip(&step)
                .map(|(strength, part)| strength + scale * part)
                .collect();
            scale /= 2.0;
            Some((log_likelihood(matches, &tried), tried)).filter(|(found, _)| *found > height)
        });
        let Some((found, tried)) = better else { break };
        let gain = found - height;
        height = found;
        *strengths = tried;
        if gain < 1e-8 {
            break;
        }
    }
    height
}

fn newton_step(matches: &[Match], strengths: &[f64], fixed: &[usize]) -> Vec<f64> {
    let count = strengths.len();
    // Each row is the curvature, then the slope.
    let mut rows = vec![vec![0.0; count + 1]; count];
    for (player, row) in rows.iter_mut().enumerate() {
        row[player] = RIDGE;
        row[count] = -RIDGE * strengths[player];
    }
    for &Match { players: [a, b], share, weight } in matches {
        let expected = 1.0 / (1.0 + libm::exp(strengths[b] - strengths[a]));
        for (one, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
            rows[one][one] += weight * expected * (1.0 - expected);
            rows[one][other] -= weight * expected * (1.0 - expected);
            rows[one][count] += sign * weight * (share - expected);
        }
    }
    for &player in fixed {
        rows[player].fill(0.0);
        rows[player][player] = 1.0;
    }
    solve(rows)
}

/// Gauss–Jordan elimination. The diagonal dominates, so no pivoting is needed.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for pivot in 0..rows.len() {
        let unit: Vec<f64> = rows[pivot].iter().map(|value| value / rows[pivot][pivot]).collect();
        for row in &mut rows {
            let factor = row[pivot];
            row.iter_mut().zip(&unit).for_each(|(value, unit)| *value -= factor * unit);
        }
        rows[pivot] = unit;
    }
    rows.iter().filter_map(|row| row.last().copied()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn near(found: Option<f64>, expected: f64) -> bool {
        found.is_some_and(|found| (found - expected).abs() < 0.5)
    }

    #[test]
    fn consistent_results_give_back_their_ratings() {
        let elos = [0.0, 150.0, -80.0, 600.0];
        let game = |(a, b): (usize, usize)| Match {
            players: [a, b],
            share: 1.0 / (1.0 + libm::exp10((elos[b] - elos[a]) / 400.0)),
            weight: 100.0,
        };
        let (anchor, found) = ratings(4, &[(0, 1), (0, 2), (1, 2), (3, 1)].map(game));
        assert!(
            anchor == 0 && found.iter().zip(elos).all(|(rating, elo)| near(rating.elo, elo)),
            "{found:?}"
        );
    }

    /// With many games the interval is the normal one: 1.96 / √(n p q) in log odds.
    #[test]
    fn one_long_match_has_the_textbook_interval() {
        let rating = ratings(2, &[Match { players: [1, 0], share: 0.5, weight: 10_000.0 }]).1[1];
        assert!(near(rating.low, -6.81) && near(rating.high, 6.81), "{rating:?}");
    }

    /// Fifty wins in fifty allow any chance p with p⁵⁰ ≥ e^−1.92.
    #[test]
    fn a_whitewash_gets_a_bound() {
        let matches = [
            Match { players: [1, 2], share: 0.5, weight: 1e9 },
            Match { players: [1, 0], share: 1.0, weight: 50.0 },
            Match { players: [3, 2], share: 1.0, weight: 50.0 },
        ];
        let ((anchor, found), p) = (ratings(4, &matches), libm::exp(-Z_95 * Z_95 / 100.0));
        let bound = 400.0 * libm::log10(p / (1.0 - p));
        assert!(
            anchor == 1 && near(found[3].low, bound) && near(found[0].high, -bound),
            "{found:?}"
        );
        assert_eq!([found[3].elo, found[3].high, found[0].elo, found[0].low], [None; 4]);
    }
}
