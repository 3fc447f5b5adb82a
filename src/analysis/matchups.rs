//! What a tournament's table of matches shows and one rating for each player hides.

use crate::stats::{Estimate, Interval, Strictness, unexploitable_mix};

/// By player and opponent, the player's share of the points, if they met.
pub struct Matchups(Vec<Vec<Option<Estimate>>>);

impl Matchups {
    /// Each match is its two players, with the first one's share.
    pub fn new(players: usize, matches: impl Iterator<Item = ([usize; 2], Estimate)>) -> Self {
        let mut shares = vec![vec![None; players]; players];
        for ([first, second], share) in matches {
            (shares[first][second], shares[second][first]) =
                (Some(share), Some(share.complement()));
        }
        Self(shares)
    }

    pub fn points(&self, player: usize, opponent: usize) -> Option<Estimate> {
        self.0[player][opponent]
    }

    /// A shortest circle of players in which each beats the next, and the last the first; empty if there
    /// is none. A win counts only if it is clear, allowing for the number of matches.
    pub fn circle(&self) -> Vec<usize> {
        let players = self.0.len();
        let strictness = Strictness::for_tests(players * (players - 1));
        let beats = |player: usize, other: usize| {
            self.points(player, other).is_some_and(|share| {
                strictness.shows(share.value - 0.5, share.value - share.bounds().0)
                    && share.interval.is_some()
            })
        };
        let circle_from = |first: usize| {
            // Breadth first, with one path to each player.
            let (mut paths, mut done) = (vec![vec![first]], 0);
            while let Some(path) = paths.get(done).cloned() {
                let last = *path.last()?;
                if beats(last, first) {
                    return Some(path);
                }
                for next in (0..players).filter(|&next| beats(last, next)) {
                    if paths.iter().all(|known| known.last() != Some(&next)) {
                        paths.push([&path[..], &[next]].concat());
                    }
                }
                done += 1;
            }
            None
        };
        (0..players).filter_map(circle_from).min_by_key(Vec::len).unwrap_or_default()
    }

    /// By player, how often to field it so that no one player takes more than half of the points. `None`
    /// unless every two players met.
    pub fn mix(&self) -> Option<Vec<Estimate>> {
        let row = |(player, shares): (usize, &Vec<Option<Estimate>>)| {
            let mirror = |opponent| (opponent == player).then_some(Estimate::certain(0.5));
            shares.iter().enumerate().map(|(opponent, share)| share.or(mirror(opponent))).collect()
        };
        let shares: Option<Vec<_>> = self.0.iter().enumerate().map(row).collect();
        Some(unexploitable_mix(&shares?))
    }
}

/// The mean of several matches' shares. The matches share their deals, so the interval is the one that
/// holds however closely they go together: the mean of theirs.
pub fn pooled(shares: &[Estimate]) -> Estimate {
    let mean =
        |part: fn(&Estimate) -> f64| shares.iter().map(part).sum::<f64>() / shares.len() as f64;
    let interval =
        Interval::between(mean(|share| share.bounds().0), mean(|share| share.bounds().1));
    let has_intervals = shares.iter().all(|share| share.interval.is_some());
    Estimate { value: mean(|share| share.value), interval: has_intervals.then_some(interval) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn circle(wins: &[([usize; 2], u64)]) -> Vec<usize> {
        let share = |&(pair, wins): &([usize; 2], u64)| (pair, Estimate::rate(wins, 100).unwrap());
        Matchups::new(5, wins.iter().map(share)).circle()
    }

    #[test]
    fn only_clear_wins_make_a_circle() {
        assert_eq!(circle(&[([0, 1], 90), ([1, 2], 90), ([0, 2], 90)]), [0; 0]);
        assert_eq!(circle(&[([0, 1], 90), ([1, 2], 90), ([0, 2], 42)]), [0; 0]);
        assert_eq!(circle(&[([0, 1], 90), ([1, 2], 90), ([0, 2], 10)]), [0, 1, 2]);
        assert_eq!(circle(&[([1, 2], 90), ([2, 3], 90), ([3, 4], 90), ([1, 4], 10)]), [1, 2, 3, 4]);
    }
}
