//! The account of a finished training: its curve, and how the kept player fares on fresh deals.

use std::sync::Arc;

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::arena::{Arena, Effort, Payoffs, draw, worst};
use crate::game::{Benchmark, Checkpoint, Measure, Stop, Training, unless_failed};
use crate::stats::{Estimate, Tally};
use crate::tabletop::agent::{Learned, Seat};
use crate::tabletop::aim::Aim;
use crate::tabletop::appraisal::{exploitability, habits};
use crate::tabletop::learning::Model;

/// The share of the account's effort that goes to watching the player's habits.
const FOR_HABITS: f64 = 0.3;
const MIN_HABIT_GAMES: u64 = 16;
const MAX_HABIT_GAMES: u64 = 2000;

/// A checkpoint's matches: one against each opponent, or without rivals one by itself. A match that
/// failed is `None`.
#[derive(Serialize, Deserialize)]
pub struct Measured {
    /// The games of self-play so far.
    pub games: u64,
    pub matches: Vec<Option<Payoffs>>,
}

/// All that the legs of a training found.
pub struct History {
    pub has_rivals: bool,
    pub curve: Vec<Measured>,
    /// Without rivals, each opponent's match by itself on the curve's deals.
    pub levels: Vec<Option<Payoffs>>,
    /// The position of the checkpoint that was kept.
    pub kept: usize,
    pub late_gain: Estimate,
}

/// An opponent's payoffs among its own copies, and the trained player's in its place.
struct Comparison<'a> {
    opponent: &'a str,
    theirs: Option<Payoffs>,
    ours: Option<Payoffs>,
}

/// What a player with this aim does, to follow its name in a sentence.
pub fn aim_in_words(aim: Aim) -> &'static str {
    match aim {
        Aim::Win => "plays to win",
        Aim::Score => "plays for its own score",
    }
}

/// `model` is the checkpoint that was kept.
pub fn account(
    arena: &Arena<'_>,
    model: Arc<Model>,
    History { has_rivals, curve, levels, kept, late_gain }: History,
    effort: Effort,
) -> Result<Training, Stop> {
    let player = Seat::of(Learned(model));
    let compared = compare(arena, &player, has_rivals, effort.share(1.0 - FOR_HABITS))?;
    let all = || {
        let fresh = compared.iter().flat_map(|both| [&both.ours, &both.theirs]);
        chain!(fresh, &levels, curve.iter().flat_map(|point| &point.matches)).flatten()
    };
    let worst = worst(all());
    // Rivals who score 1 for a win, and share it in a draw, play for wins whatever their aim.
    let is_share = |payoff: f64| {
        payoff == 0.0 || (1..=arena.game.players()).any(|winners| payoff == 1.0 / winners as f64)
    };
    let are_shares = all().flat_map(Payoffs::finished).all(is_share);
    let measure = if has_rivals && are_shares { Measure::Wins } else { Measure::Score };
    let result = |opponent: usize, payoffs: &Option<Payoffs>| {
        let payoffs = payoffs.as_ref().filter(|payoffs| payoffs.unfinished() < 1.0)?;
        let unfinished =
            if has_rivals { compared[opponent].theirs.as_ref().map(draw) } else { worst };
        let tally = if measure == Measure::Wins { Tally::share } else { Tally::real };
        tally(&payoffs.by_deal(unfinished?)).estimate()
    };
    let checkpoint = |point: &Measured| Checkpoint {
        games: point.games,
        results: (0..).zip(&point.matches).map(|(opponent, ours)| result(opponent, ours)).collect(),
    };
    let benchmark = |(number, both): (usize, &Comparison<'_>)| Benchmark {
        opponent: both.opponent.to_owned(),
        theirs: result(number, &both.theirs),
        ours: result(number, &both.ours),
        unfinished: both.ours.as_ref().map_or(0.0, Payoffs::unfinished),
        has_failed: both.ours.is_none() || both.theirs.is_none(),
    };
    let watched = (effort.share(FOR_HABITS).games as u64).clamp(MIN_HABIT_GAMES, MAX_HABIT_GAMES);
    Ok(Training {
        measure,
        has_rivals,
        aim: aim_in_words(if measure == Measure::Wins { Aim::Win } else { arena.aim }).to_owned(),
        checkpoints: curve.iter().map(checkpoint).collect(),
        kept,
        late_gain: worst.map(|_| late_gain),
        benchmarks: compared.iter().enumerate().map(benchmark).collect(),
        levels: (0..).zip(&levels).map(|(number, own)| Some(result(number, own)?.value)).collect(),
        habits: habits(&arena.game, &player, watched, arena.monitor)?,
        exploitability: exploitability(&arena.game, &*player.player, arena.monitor)?,
    })
}

fn compare<'a>(
    arena: &'a Arena<'_>,
    player: &Seat,
    has_rivals: bool,
    effort: Effort,
) -> Result<Vec<Comparison<'a>>, Stop> {
    let opponents = arena.opponents();
    let each = effort.share(1.0 / (opponents.len() + usize::from(!has_rivals)) as f64);
    let by_itself = (!has_rivals).then(|| arena.alone(player, each)).transpose()?;
    // A match in several seats takes that many games for each deal.
    let for_theirs = if has_rivals { 1.0 / (1 + arena.seats_a_deal()) as f64 } else { 1.0 };
    let compare = |(opponent, seat): (&'a str, Seat)| {
        let theirs = unless_failed(arena.alone(&seat, each.share(for_theirs)))?;
        let ours = match &by_itself {
            Some(ours) => Some(ours.clone()),
            None => unless_failed(arena.among(player, &seat, each.share(1.0 - for_theirs)))?,
        };
        Ok(Comparison { opponent, theirs, ours })
    };
    opponents.into_iter().map(compare).try_collect()
}
