//! Headlines that say who is the stronger.

use itertools::Itertools;

use crate::analysis::{Results, Standings};
use crate::digits::Digits;
use crate::english::{capitalised, count, counted, listed};
use crate::experiment::Tournament;
use crate::game::{Metric, Role, Scale};
use crate::report::phrases::{group_of, list_within, sides, with_distinct};
use crate::report::sections::tournament::{circle, elo, elo_gap};
use crate::stats::{Estimate, Rating};

/// A headline rates at most this many players, or names the winners of this many tournaments.
const MAX_NAMED: usize = 8;

pub fn tournament(results: &Results<'_>) -> Option<String> {
    let tournament = results.experiment.tournament.as_ref()?;
    Some(match &results.standings[..] {
        [standings] if tournament.players.len() == 2 => {
            let players = [0, 1].map(|player| tournament.players[player].clone());
            pair(results, standings.cells[0], &players)?
        }
        [standings] if tournament.is_gauntlet() => gauntlet(tournament, standings),
        [standings] => {
            let rated = |&player: &usize| {
                format!(
                    "{} {}",
                    tournament.players[player],
                    elo(without_interval(standings.ratings[player]))
                )
            };
            let more = (standings.order.len() > MAX_NAMED).then(|| "…".to_owned());
            let ratings = standings.order.iter().take(MAX_NAMED).map(rated).chain(more).join("; ");
            format!("{}. In Elo: {ratings}.", capitalised(&leader(tournament, standings)))
        }
        many if many.len() <= MAX_NAMED => {
            let winner = |standings| {
                format!("With {}, {}.", group_of(results, standings), leader(tournament, standings))
            };
            many.iter().map(winner).join(" ")
        }
        many => {
            let firsts = many.iter().map(|standings| standings.order[0]).counts();
            let (player, times) = firsts
                .into_iter()
                .max_by_key(|&(player, times)| (times, std::cmp::Reverse(player)))?;
            format!(
                "Most often rated first is {}, in {times} of {} tournaments.",
                tournament.players[player],
                count(many.len())
            )
        }
    })
}

fn without_interval(rating: Rating) -> Rating {
    Rating { low: rating.elo.or(rating.low), high: rating.elo.or(rating.high), ..rating }
}

/// Whether a share of the points is clearly more than half.
fn is_lead(share: Estimate) -> bool {
    share.bounds().0 > 0.5
}

/// The first player is called the strongest only if it clearly beat each of the others, or outrates
/// one that did not clearly beat it.
fn leader(tournament: &Tournament, standings: &Standings) -> String {
    let first = standings.order[0];
    let circle = circle(tournament, standings);
    if let Some(wins) = circle.as_ref().filter(|_| standings.circle.contains(&first)) {
        return format!("none is the strongest: {wins}");
    }
    let beats = |player, other| standings.matchups.points(player, other).is_some_and(is_lead);
    let is_beaten = |&other: &usize| {
        let ends = standings.ratings[first].low.zip(standings.ratings[other].high);
        beats(first, other) || (ends.is_some_and(|(low, high)| low > high) && !beats(other, first))
    };
    let close =
        standings.order.iter().copied().filter(|&player| player == first || !is_beaten(&player));
    let leader = match &close.map(|player| tournament.players[player].clone()).collect_vec()[..] {
        [only] => format!("the strongest is {only}"),
        close => format!(
            "no clear leader is shown among {}",
            list_within(close, 120).unwrap_or_else(|| counted(close.len() as u64, "player"))
        ),
    };
    leader + &circle.map_or(String::new(), |wins| format!(", and {wins}"))
}

fn gauntlet(tournament: &Tournament, standings: &Standings) -> String {
    let side =
        |player: usize| match standings.matchups.points(player, 0).map(|share| share.bounds()) {
            Some((low, _)) if low > 0.5 => 0,
            Some((_, high)) if high < 0.5 => 1,
            _ => 2,
        };
    let sides = standings
        .order
        .iter()
        .copied()
        .filter(|&player| player != 0)
        .into_group_map_by(|&player| side(player));
    let sentence = |(side, players): (usize, Vec<usize>)| {
        let names = players.iter().map(|&player| tournament.players[player].clone()).collect_vec();
        let names =
            list_within(&names, 200).unwrap_or_else(|| counted(names.len() as u64, "player"));
        format!(
            "{} {}: {names}.",
            ["Stronger than", "Weaker than", "No difference shown from"][side],
            tournament.players[0]
        )
    };
    sides.into_iter().sorted().map(sentence).join(" ")
}

/// A lone match between two different players.
pub fn duel(results: &Results<'_>, metric: &Metric) -> Option<String> {
    let experiment = results.experiment;
    let is_lone = matches!(metric.role, Role::Points | Role::Ending)
        && experiment.setup_factors().next().is_none();
    let (_, shares) = experiment
        .cells
        .iter()
        .find_map(|cell| cell.metric_in_role(Role::Points))
        .filter(|_| is_lone)?;
    let &(number, _) = results.contenders(&shares.name, 0..results.cells()).first()?;
    let cell = &experiment.cells[number];
    let Some(players) = sides(results, number) else { return endings(results, number) };
    // An ending's metric is a rate for single games, and a share for pairs with the seats swapped.
    let is_swapped =
        cell.metric_in_role(Role::Ending).is_none_or(|(_, ending)| ending.scale != Scale::Rate);
    let caution = if is_swapped {
        ""
    } else {
        " They did not change seats, so this includes the worth of moving first."
    };
    Some(pair(results, number, &players)? + caution)
}

/// How a match between like players ends.
fn endings(results: &Results<'_>, number: usize) -> Option<String> {
    let metrics = results.shown().into_iter().filter(|metric| metric.role == Role::Ending);
    let ending = |metric: &Metric| {
        let share = results.estimate(number, &metric.name)?;
        Some(format!(
            "{} {}",
            results.names().metric(metric),
            Digits::new(metric, [share]).estimate(share)
        ))
    };
    let endings = metrics.filter_map(ending).collect_vec();
    (!endings.is_empty())
        .then(|| format!("{}{}.", capitalised(&listed(&endings, "and")), in_games(results, number)))
}

fn in_games(results: &Results<'_>, number: usize) -> String {
    let games = results.games(number).map(|games| with_distinct(results, number, games, "game"));
    games.map_or(String::new(), |games| format!(" in {games}"))
}

fn pair(results: &Results<'_>, number: usize, [first, second]: &[String; 2]) -> Option<String> {
    let (_, metric) = results.experiment.cells[number].metric_in_role(Role::Points)?;
    let share = results.estimate(number, &metric.name)?;
    let games = in_games(results, number);
    let lead = |stronger: &str, weaker: &str, share: Estimate| {
        let points = Digits::new(metric, [share]).value(share);
        format!(
            "The stronger is {stronger}: {} over {weaker}, with {points} of the points{games}.",
            elo_gap(Rating::of_share(share))
        )
    };
    Some(match share.complement() {
        _ if is_lead(share) => lead(first, second, share),
        theirs if is_lead(theirs) => lead(second, first, theirs),
        // A bound in Elo alone would hide that one side took all the points.
        theirs if share.value == 0.0 || theirs.value == 0.0 => {
            let [all, none] = if share.value == 0.0 { [second, first] } else { [first, second] };
            format!(
                "No difference shown, from so few games: {all} took all the points from {none}{games}."
            )
        }
        _ => format!(
            "No difference shown: {} for {first} over {second}{games}.",
            elo_gap(Rating::of_share(share))
        ),
    })
}
