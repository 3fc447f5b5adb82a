//! Pairs of cards that are worth more together than apart.
//!
//! Where cards are dealt, chance has run the experiment for every pair. Where they are chosen, having
//! both may only mark a player who was ahead. So the pairs that look best in the later games are then
//! denied, singly and together, on the deals of the earlier ones.

use std::iter::repeat_n;
use std::ops::Range;

use itertools::{Itertools, chain, izip};

use super::uses::{Cards, Use};
use super::verdict::Ranking;
use crate::diagnosis::effect::gain_of;
use crate::diagnosis::inquiry::Inquiry;
use crate::diagnosis::lab::{each, within};
use crate::diagnosis::shares::FOR_PAIRS;
use crate::diagnosis::yardstick::{Fraction, Yardstick};
use crate::game::{PairRecord, Stop};
use crate::stats::{Evidence, Strictness};
use crate::tabletop::agent::Bias;

/// The most cards whose pairs are looked at, and the most pairs that are reported.
const MAX_CARDS: usize = 40;
const MAX_PAIRS: usize = 5;
/// A pair is looked at if this share of the games give one seat the chance of both.
const TOGETHER: f64 = 0.1;
/// The model of the cards' own effects is fitted by Newton's method, a term at a time, so many times over.
const SWEEPS: usize = 5;
const LEAST_SLOPE: f64 = 0.01;

/// How much more than usual each seat had of one card, by game and then by seat.
struct Column {
    card: usize,
    values: Vec<f64>,
}

pub fn find(
    inquiry: &Inquiry<'_>,
    cards: &Cards<'_>,
    Ranking { par, rows }: &Ranking,
) -> Result<Vec<PairRecord>, Stop> {
    // A seat that lacks a staple loses whatever else it has.
    let gauges = rows.iter().map(|(_, gauge)| gauge);
    let gauges =
        gauges.filter(|gauge| par.is_dealt || !(par.is_staple(gauge) || gauge.is_neglected()));
    let columns = gauges.filter_map(|gauge| column(inquiry, cards, gauge.card, par.is_dealt));
    let columns = columns.take(MAX_CARDS).collect_vec();
    let (games, pairs) = (inquiry.games.len(), columns.len() * columns.len().saturating_sub(1) / 2);
    let screened = if par.is_dealt { 0..games } else { games / 2..games };
    let tests = if par.is_dealt { pairs } else { MAX_PAIRS };
    let yardstick =
        &Yardstick { strictness: Strictness::for_tests(tests), ..inquiry.yardstick.clone() };

    let residuals = residuals(inquiry, &columns);
    let interaction = |(one, other): (&Column, &Column)| {
        let fractions = products(inquiry, [one, other], &residuals, screened.clone());
        let met = fractions.iter().filter(|fraction| fraction.1 > 0.0).count();
        let found = yardstick
            .ratio(&fractions)
            .filter(|_| met as f64 >= TOGETHER * screened.len() as f64)?;
        Some(([one.card, other.card], found))
    };
    let by_least = |a: &(_, Evidence), b: &(_, Evidence)| b.1.low.total_cmp(&a.1.low);
    let best = columns.iter().tuple_combinations().filter_map(interaction).sorted_by(by_least);
    let mut best = best.take(MAX_PAIRS).collect_vec();
    if par.is_dealt || !par.has_second_choice {
        inquiry.lab.spare(FOR_PAIRS);
        best.retain(|_| par.is_dealt);
    } else {
        let share = FOR_PAIRS / best.len() as f64;
        let denied = each(&best, |&(pair, _)| {
            let Some(uses) = pair.iter().filter_map(|&card| cards.main_use(card)).collect_array()
            else {
                return Ok(None);
            };
            let fractions =
                inquiry.lab.task(("pair", pair), share, |effort| deny(inquiry, uses, effort))?;
            Ok(yardstick.ratio(&fractions).map(|found| (pair, found)))
        })?;
        best = denied.into_iter().flatten().sorted_by(by_least).collect();
    }
    let record = |(pair, found): ([usize; 2], Evidence)| PairRecord {
        cards: pair.map(|card| cards.catalogue.cards[card].name.clone()),
        synergy: found.estimate,
        is_shown: found.low > 0.0,
    };
    Ok(best.into_iter().map(record).collect())
}

/// A dealt card's surplus of draws. For any other, how much more often than usual it was taken.
fn column(inquiry: &Inquiry<'_>, cards: &Cards<'_>, card: usize, is_dealt: bool) -> Option<Column> {
    let players = inquiry.lab.game.players();
    let mut values = vec![0.0; inquiry.games.len() * players];
    if is_dealt {
        for (game, draw) in cards.draws.of_card(card) {
            values[game * players + draw.seat] = draw.surplus;
        }
    } else {
        let usage = cards.main_use(card)?.usage;
        let mean = usage.total(|offer| offer.times()) as f64 / usage.offers.len() as f64;
        for (game, offer) in &usage.offers {
            values[game * players + offer.seat] = f64::from(offer.times()) - mean;
        }
    }
    values.iter().any(|&value| value != 0.0).then_some(Column { card, values })
}

/// The results, less what each seat and each card explain by themselves. Effects on a chance shrink as a
/// win becomes sure, which would make any card seem to bear on any other, so wins get a logistic model.
fn residuals(inquiry: &Inquiry<'_>, columns: &[Column]) -> Vec<f64> {
    let players = inquiry.lab.game.players();
    let seats = (0..inquiry.games.len()).cartesian_product(0..players);
    let results = seats.map(|(game, seat)| inquiry.result(game, seat)).collect_vec();
    // The fitted result, and its slope.
    let link = |sum: f64| match 1.0 / (1.0 + libm::exp(-sum)) {
        chance if inquiry.scale.has_shares => (chance, (chance * (1.0 - chance)).max(LEAST_SLOPE)),
        _ => (sum, 1.0),
    };
    let of_seat = |seat: usize| {
        (0..results.len()).map(|place| f64::from(place % players == seat)).collect_vec()
    };
    let intercepts = (0..players).map(of_seat).collect_vec();
    let terms = chain(&intercepts, columns.iter().map(|column| &column.values));
    let mut sums = vec![0.0; results.len()];
    for values in repeat_n(terms, SWEEPS).flatten() {
        let add = |(above, below): Fraction, (value, sum, result): (&f64, &f64, &f64)| {
            let (fitted, slope) = link(*sum);
            (above + value * (result - fitted), below + value * value * slope)
        };
        let (above, below) = izip!(values, &sums, &results).fold((0.0, 0.0), add);
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * above / below);
    }
    results.iter().zip(sums).map(|(result, sum)| result - link(sum).0).collect()
}

/// By game, its part of the slope of the residuals on the product of two columns.
fn products(
    inquiry: &Inquiry<'_>,
    [one, other]: [&Column; 2],
    residuals: &[f64],
    games: Range<usize>,
) -> Vec<Fraction> {
    let players = inquiry.lab.game.players();
    let add = |(above, below): Fraction, place: usize| {
        let product = one.values[place] * other.values[place];
        (above + product * residuals[place], below + product * product)
    };
    let of_game = |game: usize| (game * players..(game + 1) * players).fold((0.0, 0.0), add);
    (0..games.end)
        .map(|game| if games.contains(&game) { of_game(game) } else { (0.0, 0.0) })
        .collect()
}

/// By game, what one card is worth beside the other, less what it is worth without it.
fn deny(
    inquiry: &Inquiry<'_>,
    [one, other]: [&Use<'_>; 2],
    effort: f64,
) -> Result<Vec<Fraction>, Stop> {
    let (first, second) = (one.usage.options(), other.usage.options());
    let denials = [(first.union(&second), 1.0), (first, -1.0), (second, -1.0)];
    within(effort, 0..inquiry.games.len() / 2, |game| {
        let trial = inquiry.games[game].story.trial;
        let seat = inquiry.sides.on(trial)[0];
        let times = |it: &Use<'_>| {
            it.usage.in_game(game).find(|offer| offer.seat == seat).map(|offer| offer.times())
        };
        let (mut total, mut steps) = (0.0, 0);
        // A seat that takes neither card plays the same game however it is denied them.
        for (options, sign) in denials.iter().filter(|_| times(one).max(times(other)) > Some(0)) {
            let player = inquiry.skilled.seats(trial)[seat].biased(Bias::Never(options.clone()));
            let (gain, spent) = gain_of(inquiry, game, seat, player)?;
            (total, steps) = (total + sign * gain, steps + spent);
        }
        Ok(((total, f64::from(times(one).or(times(other)).is_some())), steps))
    })
}
