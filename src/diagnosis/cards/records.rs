//! The figures that card players know from their trackers, beside those that show cause.

use itertools::{Itertools, chain};

use super::gauge::Gauge;
use super::uses::{Cards, Use};
use crate::diagnosis::inquiry::Inquiry;
use crate::diagnosis::scoreboard::share_of_win;
use crate::game::{CardRecord, Standing};

/// The fewest games from which a tracker's mean is given.
const MIN_CASES: f64 = 30.0;

/// A record for each action of each card. `judged` has the cards in the order of their ranking.
pub fn all(
    inquiry: &Inquiry<'_>,
    cards: &Cards<'_>,
    judged: &[(Standing, Gauge)],
) -> Vec<CardRecord> {
    let named = |card: usize, action: &str, record: CardRecord| {
        let card = &cards.catalogue.cards[card];
        CardRecord {
            card: card.name.clone(),
            action: action.to_owned(),
            cost: card.cost(),
            ..record
        }
    };
    let of_use = |it: &Use<'_>| named(it.card, it.action, used(inquiry, it));
    let of_draws = |gauge: &Gauge| {
        let draws = Some(cards.draws.of_card(gauge.card)).filter(|draws| !draws.is_empty())?;
        let drawn =
            tracked(inquiry, draws.iter().map(|(game, draw)| (*game, draw.seat, draw.times)));
        let lift = gauge.lift.map(|lift| lift.estimate);
        Some(named(gauge.card, CardRecord::DRAWN, CardRecord { lift, ..drawn }))
    };
    let ranked = judged.iter().flat_map(|(standing, gauge)| {
        let mut records =
            chain(cards.main_use(gauge.card).map(of_use), of_draws(gauge)).collect_vec();
        records[0].standing = Some(*standing);
        records
    });
    let others = cards.uses.iter().filter(|it| Some(it.action) != cards.main_action);
    chain(ranked, others.sorted_by_key(|it| (it.action, it.card)).map(of_use)).collect()
}

fn used(inquiry: &Inquiry<'_>, it: &Use<'_>) -> CardRecord {
    let offers = it.usage.offers.iter();
    let record =
        tracked(inquiry, offers.clone().map(|&(game, offer)| (game, offer.seat, offer.times())));
    let seats = (0..inquiry.games.len()).cartesian_product(it.usage.seats());
    let winners = seats.clone().filter(|&(game, seat)| has_won(inquiry, game, seat)).count() as f64;
    let losers = seats.count() as f64 - winners;
    let (won, lost): (Vec<_>, Vec<_>) =
        offers.partition(|&&(game, offer)| has_won(inquiry, game, offer.seat));
    let in_third =
        |third: usize| won.iter().map(|(_, offer)| f64::from(offer.taken[third])).sum::<f64>();
    let by_losers: f64 = lost.iter().map(|(_, offer)| f64::from(offer.times())).sum();
    CardRecord {
        worth: it.worth(inquiry).map(|worth| worth.estimate),
        by_winners: (winners > 0.0).then(|| [0, 1, 2].map(|third| in_third(third) / winners)),
        by_losers: (losers > 0.0).then_some(by_losers / losers),
        ..record
    }
}

/// With no rival, a win is a result above the mean.
fn has_won(inquiry: &Inquiry<'_>, game: usize, seat: usize) -> bool {
    match inquiry.sides.has_rivals() {
        true => share_of_win(&inquiry.games[game].record.scores, seat) > 0.0,
        false => inquiry.result(game, seat) > inquiry.mean_result,
    }
}

/// How often something happens to the seats that it can happen to, and how they fare with it and without.
/// `times` has each game and seat in which it could, with how often it did.
fn tracked(
    inquiry: &Inquiry<'_>,
    times: impl Iterator<Item = (usize, usize, u32)> + Clone,
) -> CardRecord {
    let seats = times.clone().map(|(_, seat, _)| seat).sorted().dedup().collect_vec();
    let all = (0..inquiry.games.len()).cartesian_product(&seats);
    let total: f64 = all.map(|(game, &seat)| inquiry.result(game, seat)).sum();
    let happened = times.filter(|&(.., times)| times > 0);
    let with: f64 = happened.clone().map(|(game, seat, _)| inquiry.result(game, seat)).sum();
    let (count, cases) =
        (happened.clone().count() as f64, (inquiry.games.len() * seats.len()) as f64);
    CardRecord {
        games: count / cases,
        times: happened.map(|(.., times)| f64::from(times)).sum::<f64>() / cases,
        wins_with: (count >= MIN_CASES).then_some(with / count),
        wins_without: (cases - count >= MIN_CASES).then_some((total - with) / (cases - count)),
        ..CardRecord::default()
    }
}
