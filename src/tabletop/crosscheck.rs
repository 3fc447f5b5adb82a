//! Holds a computed answer to games that are really played.
//!
//! The graph merges states and branches from copies of them. The referee does neither, so whatever
//! a script keeps that the graph cannot see shows here.

use itertools::Itertools;

use super::agent::Seat;
use super::engine::Halt;
use super::game::Tabletop;
use super::metrics::{game_metrics, record_row};
use super::referee::Referee;
use crate::digits::Digits;
use crate::english::count;
use crate::game::Monitor;
use crate::input::Problem;
use crate::random::Trial;

const GAMES: u64 = 4000;
/// Fewer games are played if they take more than this much of the engine's work.
const MAX_WORK: u64 = 2_000_000;
const MAX_TURNS: u32 = 5000;
/// ln(2/δ), where δ, about 2 in 10 million, is the chance of refusing a right answer.
const CONFIDENCE: f64 = 16.0;

/// What was computed for one column of a game's row.
pub struct Expectation {
    pub column: usize,
    pub mean: f64,
    /// The most by which the computed mean may be off.
    pub error: f64,
    /// The most that one event, however rare, can change the metric.
    pub reach: f64,
}

pub fn crosscheck(
    game: &Tabletop,
    seats: &[Seat],
    expected: impl IntoIterator<Item = Expectation>,
    monitor: Monitor<'_>,
) -> Result<(), Halt> {
    let metrics = game_metrics(seats.len(), &game.metrics);
    let mut referee = Referee::new(game, seats, monitor)?;
    referee.max_turns = MAX_TURNS;
    let (mut rows, mut games, mut unfinished) = (Vec::new(), 0, 0);
    while games < GAMES && referee.work() < MAX_WORK {
        let record = referee.play(Trial { seed: 0, number: games }, &mut ())?;
        record_row(&mut rows, seats.len(), record);
        (games, unfinished) = (games + 1, unfinished + u32::from(record.scores.is_empty()));
    }
    // A game that was cut off could have added any amount to the turns and the counts.
    let comparable = metrics.len() - if unfinished > 0 { 1 + game.metrics.len() } else { 0 };
    for expected in expected.into_iter().filter(|expected| expected.column < comparable) {
        let sample = rows[expected.column..].iter().step_by(metrics.len());
        let sample = sample.copied().filter(|value| !value.is_nan()).collect_vec();
        if let Some(played) = expected.contradicted_by(&sample, unfinished) {
            let digits = Digits::showing_gap(false, (played - expected.mean).abs());
            let [computed, played] = [expected.mean, played].map(|mean| digits.number(mean));
            let (name, games) = (&metrics[expected.column].name, count(games));
            let fault = format!(
                "`{name}` is computed as {computed}, but is {played} in {games} games that were played"
            );
            let problem = Problem::new(fault)
                .help("the game depends on more than what its state holds, such as the order of a loop over named keys: loop over a list, or sort the keys")
                .help("or else use the method `simulate`");
            return Err(game.rulebook.blame(problem).into());
        }
    }
    Ok(())
}

impl Expectation {
    /// The sample's mean, if it is too far off by the empirical Bernstein bound (Maurer and Pontil
    /// 2009), which allows for rare events that the sample lacks.
    fn contradicted_by(&self, sample: &[f64], unfinished: u32) -> Option<f64> {
        let size = sample.len() as f64;
        let mean = sample.iter().sum::<f64>() / size;
        let variance =
            sample.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / (size - 1.0);
        let by_chance = (2.0 * variance * CONFIDENCE / size).sqrt()
            + 7.0 * self.reach * CONFIDENCE / (3.0 * (size - 1.0));
        let unknown = self.reach * f64::from(unfinished) / size;
        let allowed = by_chance + unknown + self.error + 1e-9 * mean.abs().max(self.reach);
        (sample.len() > 1 && self.mean.is_finite() && (mean - self.mean).abs() > allowed)
            .then_some(mean)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Purpose;

    fn dice(seed: u64) -> Vec<f64> {
        let mut stream = Trial { seed, number: 0 }.stream(Purpose::Chance);
        (0..GAMES).map(|_| (stream.below(6) + 1) as f64).collect()
    }

    fn is_refused(mean: f64, reach: f64, sample: &[f64]) -> bool {
        Expectation { column: 0, mean, error: 0.0, reach }.contradicted_by(sample, 0).is_some()
    }

    #[test]
    fn a_right_mean_passes_and_one_that_is_a_tenth_off_does_not() {
        assert!((0..200).all(|seed| !is_refused(3.5, 5.0, &dice(seed))));
        assert!((0..200).all(|seed| is_refused(3.85, 5.0, &dice(seed))));
    }

    #[test]
    fn a_jackpot_that_nobody_won_is_allowed_for() {
        assert!(!is_refused(1e9 / 1e4, 1e9, &[0.0; GAMES as usize]));
    }
}
