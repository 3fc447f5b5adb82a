//! How a recorded game stands at some point, judged by playing on from there many times.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use crate::english::{counted, listed};
use crate::game::{Forecast, Frame, Monitor};
use crate::random::Trial;
use crate::tabletop::agent::{Learned, Seat};
use crate::tabletop::aim::Aim;
use crate::tabletop::engine::{Halt, Trail};
use crate::tabletop::game::Tabletop;
use crate::tabletop::learning::Model;
use crate::tabletop::referee::{Record, Referee};

/// No experiment has this seed.
const SEED: u64 = 0xF04E_CA57_0000_0003;
const PILOT_GAMES: u64 = 3;
/// Fewer games from a point tell nothing.
pub const MIN_PLAYOUTS: usize = 20;
const MAX_PLAYOUTS: usize = 400;
/// Effort goes to more points once each has this many games.
const ENOUGH_PLAYOUTS: usize = 60;
const POINTS: (usize, usize) = (8, 80);
/// A turning point is a gain of this many standard errors, and of this share of the results' standard
/// deviation at the start.
const BEYOND_NOISE: f64 = 3.0;
const LARGE: f64 = 0.3;
const MAX_TURNING_POINTS: usize = 3;

/// The players who play on.
#[derive(Clone)]
pub struct Judge {
    pub seats: Vec<Seat>,
    /// Such as `perfect players`.
    pub name: &'static str,
    /// In steps.
    pub effort: f64,
}

/// The mean of one seat's results from one point, and their variance.
#[derive(Clone, Copy, PartialEq)]
struct Prospect {
    mean: f64,
    variance: f64,
}

impl Judge {
    pub fn perfect(seat: Seat, players: usize, effort: f64) -> Self {
        Self { seats: vec![seat; players], name: "perfect players", effort }
    }

    pub fn trained(model: Arc<Model>, effort: f64) -> Self {
        Self {
            seats: vec![Learned::slipping(Arc::clone(&model)); model.schema.players],
            name: "trained players",
            effort,
        }
    }

    /// How many games the effort pays for.
    pub fn playouts(&self, game: &Tabletop) -> Result<usize, Halt> {
        let mut steps = 0;
        for number in 0..PILOT_GAMES {
            let mut referee = Referee::new(game, &self.seats, Monitor::NONE)?;
            referee.play(Trial { seed: SEED, number }, &mut ())?;
            steps += referee.work();
        }
        Ok((self.effort * PILOT_GAMES as f64 / steps as f64) as usize)
    }

    /// Plays so many games that begin with these `outcomes`. Every call has the same luck.
    pub fn play_on(
        &self,
        game: &Tabletop,
        outcomes: &[u32],
        playouts: usize,
    ) -> Result<Vec<Record>, Halt> {
        let mut referee = Referee::new(game, &self.seats, Monitor::NONE)?;
        let play =
            |number| referee.play(Trial { seed: SEED, number }, &mut Trail::new(outcomes)).cloned();
        (0..playouts as u64).map(play).collect()
    }

    /// `None` if the effort is too little, or the games fail or do not end.
    pub fn forecast(
        &self,
        game: &Tabletop,
        outcomes: &[u32],
        frames: &[Frame],
    ) -> Option<Forecast> {
        let all = Some(self.effort)
            .filter(|&effort| effort > 0.0)
            .and_then(|_| self.playouts(game).ok())?;
        let frames = spaced(frames, (all / ENOUGH_PLAYOUTS).clamp(POINTS.0, POINTS.1));
        let playouts =
            Some(MAX_PLAYOUTS.min(all / frames.len())).filter(|&each| each >= MIN_PLAYOUTS)?;
        let finished = |&(_, events): &(usize, usize)| {
            let records = self.play_on(game, &outcomes[..events], playouts).ok()?.into_iter();
            let scores = records.map(|record| record.scores).filter(|scores| !scores.is_empty());
            Some(scores.collect_vec()).filter(|scores| 2 * scores.len() > playouts)
        };
        let points: Vec<_> =
            frames.par_iter().with_max_len(1).map(finished).collect::<Option<_>>()?;

        let has_rivals = points.iter().flatten().any(|scores| !scores.iter().all_equal());
        let aim = if has_rivals { game.aim() } else { Aim::Score };
        let curve = |seat: usize| {
            points
                .iter()
                .map(|games| Prospect::of(games.iter().map(|scores| aim.payoff(scores, seat))))
                .collect_vec()
        };
        let mut sides: Vec<(Vec<usize>, Vec<Prospect>)> = Vec::new();
        for (player, curve) in (0..game.players()).map(|seat| (seat + 1, curve(seat))) {
            match sides.iter_mut().find(|(_, other)| *other == curve) {
                Some((partners, _)) => partners.push(player),
                None => sides.push((vec![player], curve)),
            }
        }
        let is_share = |scores: &Vec<f64>| scores.iter().all(|score| (0.0..=1.0).contains(score));
        let are_chances = aim == Aim::Win || points.iter().flatten().all(is_share);
        let caption = format!(
            "The {}. At each of {}, {} played on {} from the position as it really was.",
            if are_chances { "chance of winning" } else { "score to expect" },
            counted(frames.len() as u64, "point"),
            self.name,
            counted(playouts as u64, "time"),
        );
        let turning_points = turning_points(sides.iter().map(|(_, curve)| &curve[..]), playouts);
        let curve = |(players, curve): (Vec<usize>, Vec<Prospect>)| {
            let noun = if players.len() > 1 { "players" } else { "player" };
            (
                format!("{noun} {}", listed(&players, "and")),
                curve.iter().map(|at| at.mean).collect(),
            )
        };
        let (frames, curves) =
            (frames.iter().map(|at| at.0).collect(), sides.into_iter().map(curve).collect());
        Some(Forecast { caption, are_chances, frames, curves, turning_points })
    }
}

impl Prospect {
    fn of(results: impl ExactSizeIterator<Item = f64> + Clone) -> Self {
        let count = results.len() as f64;
        let mean = results.clone().sum::<f64>() / count;
        Self {
            mean,
            variance: results.map(|result| (result - mean) * (result - mean)).sum::<f64>() / count,
        }
    }
}

/// At most so many frames from the first to the last, each with its events so far.
fn spaced(frames: &[Frame], most: usize) -> Vec<(usize, usize)> {
    let all = frames.iter().map(|frame| frame.events).enumerate();
    let all = all.dedup_by(|a, b| a.1 == b.1).collect_vec();
    (0..most).map(|point| all[point * (all.len() - 1) / (most - 1)]).dedup().collect()
}

/// The largest clear gains from one point to the next, in order of time.
fn turning_points<'a>(
    curves: impl Iterator<Item = &'a [Prospect]> + Clone,
    playouts: usize,
) -> Vec<(usize, usize)> {
    let is_alone = curves.clone().count() == 1;
    let gains = curves.enumerate().flat_map(|(side, curve)| {
        curve.iter().tuple_windows().enumerate().filter_map(move |(point, (from, to))| {
            let gain = if is_alone { (to.mean - from.mean).abs() } else { to.mean - from.mean };
            let error = ((from.variance + to.variance) / playouts as f64).sqrt();
            let least = f64::max(BEYOND_NOISE * error, LARGE * curve[0].variance.sqrt());
            (gain > least).then_some((gain, side, point))
        })
    });
    let largest = gains.sorted_by(|a, b| b.0.total_cmp(&a.0)).unique_by(|&(.., point)| point);
    let largest = largest.take(MAX_TURNING_POINTS).map(|(_, side, point)| (side, point));
    largest.sorted_by_key(|&(_, point)| point).collect()
}
