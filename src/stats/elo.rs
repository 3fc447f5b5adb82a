//! Elo ratings: the model of Bradley and Terry (1952), fitted by maximum likelihood, with
//! profile-likelihood intervals (Venzon and Moolgavkar, 1988). A strength is a rating in log odds,
//! and P(a beats b) = 1 / (1 + exp(strength b − strength a)).
//!
//! A player who won or lost everything against the rest has no finite estimate (Ford, 1957). The
//! profile interval still has one finite end, which is reported as a bound.

use super::{Blocks, Estimate, Z_95};

/// Elo points in one unit of log odds.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;
/// A strength, in log odds, beyond which an interval is taken to have no end.
const FAR: f64 = 60.0;
/// A ridge penalty that keeps infinite strengths finite, and is too small to move the others.
const RIDGE: f64 = 1e-9;

/// A design effect from few blocks is noisy, so it is shrunk towards 1 with the weight of this many
/// blocks.
const PRIOR_BLOCKS: f64 = 10.0;

/// What two players scored against each other.
#[derive(Clone, Debug)]
pub struct MatchResult {
    pub players: [usize; 2],
    /// The first player's share of the points.
    pub share: f64,
    /// The effective sample size, in independent games.
    pub weight: f64,
    /// What each of the [`Blocks`] of openings adds to the error of `share`.
    pub residuals: Vec<f64>,
}

/// Elo points above the anchor. Each part is absent where it is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub elo: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Rating {
    /// The rating, or its one finite bound if every game was won or every game lost.
    pub fn nearest_known(self) -> Option<f64> {
        self.elo.or(self.low).or(self.high)
    }

    /// Against one opponent, from a share of the points.
    pub fn of_share(share: Estimate) -> Self {
        let elo =
            |share: f64| Some(ELO * libm::log(share / (1.0 - share))).filter(|elo| elo.is_finite());
        Self { elo: elo(share.value), low: elo(share.bounds().0), high: elo(share.bounds().1) }
    }
}

pub struct Ratings {
    /// Relative to an anchor at 0. The anchor is the first player of the largest strongly connected
    /// group: one in which everyone took points off everyone else, directly or through others.
    pub by_player: Vec<Rating>,
    /// The players, from the strongest down.
    pub order: Vec<usize>,
}

impl Ratings {
    pub fn fit(players: usize, matches: &[MatchResult]) -> Self {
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
            let design_effect = if is_level(player, anchor) {
                design_effect(matches, &best, anchor, player)
            } else {
                worst_design_effect(matches, &best, player)
            };
            let end = |direction: f64| {
                let mut strengths = best.clone();
                let allows = |strength: f64| {
                    strengths[player] = strength;
                    let loss = peak - fit(matches, &mut strengths, &[anchor, player]);
                    loss <= design_effect * Z_95 * Z_95 / 2.0
                };
                Some(ELO * furthest_allowed(best[player], direction, allows)?)
            };
            Rating {
                elo: is_level(player, anchor).then_some(ELO * best[player]),
                low: if scored_on[player][anchor] { end(-1.0) } else { None },
                high: if scored_on[anchor][player] { end(1.0) } else { None },
            }
        };
        let by_player: Vec<Rating> = (0..players).map(rate).collect();
        Self { order: order(&by_player, &scored_on), by_player }
    }
}

/// The players from the strongest down. A bound cannot be compared with a rating, so the first key
/// is the number of players whom each took points off, directly or through others.
fn order(ratings: &[Rating], scored_on: &[Vec<bool>]) -> Vec<usize> {
    let victims = |player: usize| scored_on[player].iter().filter(|&&scored| scored).count();
    let number = |player: usize| {
        let Rating { elo, low, high } = ratings[player];
        elo.or(low).or(high).unwrap_or(0.0)
    };
    let mut order: Vec<usize> = (0..ratings.len()).collect();
    order.sort_by(|&a, &b| victims(b).cmp(&victims(a)).then(number(b).total_cmp(&number(a))));
    order
}

/// The design effect (Kish, 1965) of shared openings: a rating's variance over what it would be if
/// matches were independent. It is a cluster-robust sandwich estimate (Liang and Zeger, 1986), with
/// the blocks of openings as clusters.
fn design_effect(matches: &[MatchResult], strengths: &[f64], anchor: usize, player: usize) -> f64 {
    let mut unit = vec![0.0; strengths.len()];
    unit[player] = 1.0;
    let influence = solve_curvature(matches, strengths, &[anchor], &unit);
    let (mut shared, mut apart, mut blocks) = (0.0, 0.0, 0.0);
    for block in 0..Blocks::COUNT {
        let pulls =
            matches.iter().map(|MatchResult { players: [a, b], weight, residuals, .. }| {
                (influence[*a] - influence[*b]) * weight * residuals[block]
            });
        let (sum, squares) =
            pulls.fold((0.0, 0.0), |(sum, squares), pull| (sum + pull, squares + pull * pull));
        (shared, apart, blocks) =
            (shared + sum * sum, apart + squares, blocks + f64::from(squares > 0.0));
    }
    if apart > 0.0 {
        (blocks * shared / apart + PRIOR_BLOCKS) / (blocks + PRIOR_BLOCKS)
    } else {
        1.0
    }
}

/// The design effect for a player who won or lost everything. Such results show no covariance, so
/// the player's matches are taken to be perfectly correlated: (Σσ)² / Σσ².
fn worst_design_effect(matches: &[MatchResult], strengths: &[f64], player: usize) -> f64 {
    let own = matches.iter().filter(|played| played.players.contains(&player));
    let variances: Vec<f64> = own.map(|played| played.information(strengths)).collect();
    let together: f64 = variances.iter().map(|variance| variance.sqrt()).sum();
    (together * together / variances.iter().sum::<f64>()).max(1.0)
}

impl MatchResult {
    fn expected(&self, strengths: &[f64]) -> f64 {
        1.0 / (1.0 + libm::exp(strengths[self.players[1]] - strengths[self.players[0]]))
    }

    fn information(&self, strengths: &[f64]) -> f64 {
        let expected = self.expected(strengths);
        self.weight * expected * (1.0 - expected)
    }
}

/// The last strength that `allows` accepts in one direction from `inside`, if there is a last.
/// Small steps keep each fit near the one before, and bisection then finds the edge.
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

/// The transitive closure (Warshall, 1962) of "a took points off b".
fn reach(players: usize, matches: &[MatchResult]) -> Vec<Vec<bool>> {
    let mut reach: Vec<Vec<bool>> =
        (0..players).map(|a| (0..players).map(|b| a == b).collect()).collect();
    for &MatchResult { players: [a, b], share, .. } in matches {
        reach[a][b] |= share > 0.0;
        reach[b][a] |= share < 1.0;
    }
    for (via, from, to) in itertools::iproduct!(0..players, 0..players, 0..players) {
        reach[from][to] |= reach[from][via] && reach[via][to];
    }
    reach
}

fn log_likelihood(matches: &[MatchResult], strengths: &[f64]) -> f64 {
    let log_chance = |lead: f64| lead.min(0.0) - libm::log1p(libm::exp(-lead.abs()));
    let of = |&MatchResult { players: [a, b], share, weight, .. }: &MatchResult| {
        weight
            * (share * log_chance(strengths[a] - strengths[b])
                + (1.0 - share) * log_chance(strengths[b] - strengths[a]))
    };
    matches.iter().map(of).sum::<f64>()
        - RIDGE / 2.0 * strengths.iter().map(|strength| strength * strength).sum::<f64>()
}

/// Maximises the likelihood over the strengths that are not `fixed`, by Newton's method.
fn fit(matches: &[MatchResult], strengths: &mut Vec<f64>, fixed: &[usize]) -> f64 {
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

fn newton_step(matches: &[MatchResult], strengths: &[f64], fixed: &[usize]) -> Vec<f64> {
    let mut slope: Vec<f64> = strengths.iter().map(|strength| -RIDGE * strength).collect();
    for played in matches {
        let surprise = played.weight * (played.share - played.expected(strengths));
        slope[played.players[0]] += surprise;
        slope[played.players[1]] -= surprise;
    }
    solve_curvature(matches, strengths, fixed, &slope)
}

/// Solves I x = `vector`, where I is the Fisher information matrix of the strengths that are not
/// `fixed`.
fn solve_curvature(
    matches: &[MatchResult],
    strengths: &[f64],
    fixed: &[usize],
    vector: &[f64],
) -> Vec<f64> {
    let count = strengths.len();
    let mut rows = vec![vec![0.0; count + 1]; count];
    for (player, row) in rows.iter_mut().enumerate() {
        row[player] = RIDGE;
        row[count] = vector[player];
    }
    for played in matches {
        let ([a, b], information) = (played.players, played.information(strengths));
        for (one, other) in [(a, b), (b, a)] {
            rows[one][one] += information;
            rows[one][other] -= information;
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
    use itertools::Itertools;

    use super::*;
    use crate::random::{Purpose, Trial};

    fn near(found: Option<f64>, expected: f64) -> bool {
        found.is_some_and(|found| (found - expected).abs() < 0.5)
    }

    fn played(players: [usize; 2], share: f64, weight: f64) -> MatchResult {
        MatchResult { players, share, weight, residuals: vec![0.0; Blocks::COUNT] }
    }

    #[test]
    fn consistent_results_give_back_their_ratings() {
        let elos = [0.0, 150.0, -80.0, 600.0];
        let game = |[a, b]: [usize; 2]| {
            played([a, b], 1.0 / (1.0 + libm::exp10((elos[b] - elos[a]) / 400.0)), 100.0)
        };
        let found = Ratings::fit(4, &[[0, 1], [0, 2], [1, 2], [3, 1]].map(game));
        assert_eq!((found.by_player[0].elo, found.order), (Some(0.0), vec![3, 1, 0, 2]));
        assert!(found.by_player.iter().zip(elos).all(|(rating, elo)| near(rating.elo, elo)));
    }

    /// With many games the interval is the normal one: 1.96 / √(n p q) in log odds.
    #[test]
    fn one_long_match_has_the_textbook_interval() {
        let rating = Ratings::fit(2, &[played([1, 0], 0.5, 10_000.0)]).by_player[1];
        assert!(near(rating.low, -6.81) && near(rating.high, 6.81), "{rating:?}");
    }

    /// Fifty wins in fifty allow any chance p with p⁵⁰ ≥ e^−1.92.
    #[test]
    fn a_whitewash_gets_a_bound() {
        let matches =
            [played([1, 2], 0.5, 1e9), played([1, 0], 1.0, 50.0), played([3, 2], 1.0, 50.0)];
        let Ratings { by_player: found, .. } = Ratings::fit(4, &matches);
        let p = libm::exp(-Z_95 * Z_95 / 100.0);
        let bound = 400.0 * libm::log10(p / (1.0 - p));
        assert!(
            found[1].elo == Some(0.0) && near(found[3].low, bound) && near(found[0].high, -bound),
            "{found:?}"
        );
        assert_eq!([found[3].elo, found[3].high, found[0].elo, found[0].low], [None; 4]);
    }

    #[test]
    fn a_perfect_score_ranks_above_any_other_and_none_below() {
        let gauntlet = [
            played([0, 1], 0.002, 400.0),
            played([0, 2], 0.0, 2.0),
            played([0, 3], 1.0, 2.0),
            played([0, 4], 0.998, 400.0),
        ];
        assert_eq!(Ratings::fit(5, &gauntlet).order, [2, 1, 0, 4, 3]);
        let chain = [[0, 1], [0, 2], [1, 2]].map(|pair| played(pair, 0.0, 1.0));
        assert_eq!(Ratings::fit(3, &chain).order, [2, 1, 0]);
    }

    /// Six equal players, of whom the luckier on an opening wins it. Intervals that took the
    /// matches for independent would cover 0 about 80% of the time.
    #[test]
    fn intervals_cover_when_matches_share_their_openings() {
        let covers = |&number: &u64| {
            let mut chance = Trial { seed: 1, number }.stream(Purpose::Chance);
            let luck = (0..200).map(|_| [0; 6].map(|_| chance.unit())).collect_vec();
            let matches = (0..6).tuple_combinations().map(|(a, b)| {
                let points = luck.iter().map(|luck| f64::from(luck[a] > luck[b])).collect_vec();
                let share = points.iter().sum::<f64>() / 200.0;
                MatchResult {
                    residuals: Blocks::of(&points, 0).residuals(share),
                    ..played([a, b], share, 200.0)
                }
            });
            let rating = Ratings::fit(6, &matches.collect_vec()).by_player[1];
            rating.low.unwrap() <= 0.0 && 0.0 <= rating.high.unwrap()
        };
        let covered = (0..1000).filter(covers).count();
        assert!((925..=975).contains(&covered), "{covered}");
    }
}
