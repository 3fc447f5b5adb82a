//! What an option does for a player, shown by playing the same deals again with that player made to
//! take it, or denied it.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::inquiry::Inquiry;
use super::lab::within;
use super::notes::Offer;
use super::usage::Usage;
use crate::game::Stop;
use crate::stats::Evidence;
use crate::tabletop::agent::{Bias, Random, Seat};
use crate::tabletop::{Event, Halt, OptionSet, Witness};

/// A game with a bias is unfinished once it has so many times the events of the skilled one, and so many
/// more. A player who may not stop, or must always undo, would never end it.
const PATIENCE: (u32, u32) = (10, 1000);

/// How one seat is made to treat a subject.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Always,
    Never,
    /// Always takes it, and otherwise plays at random.
    Mindless,
}

/// By game, from the first on: what each rule gained over skilled play. A game has a gain for each seat
/// that was offered the subject, and here they are summed.
///
/// Up to its first offer a game is the same under any rule, so leaving out the other seats is fair.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Effects {
    seats: Vec<f64>,
    /// By rule. A rule may have been tried in fewer games than another.
    gains: [Vec<f64>; 3],
}

impl Effects {
    /// Tries each of the `rules` on further deals, for `effort` in all.
    pub fn extended(
        mut self,
        inquiry: &Inquiry<'_>,
        usage: &Usage<'_>,
        rules: &[Rule],
        effort: f64,
    ) -> Result<Self, Stop> {
        let options = &usage.options();
        for &rule in rules {
            let in_game = |game: usize| {
                let mut gains =
                    usage.in_game(game).map(|offer| gain(inquiry, game, offer, rule, options));
                gains.try_fold((0.0, 0), |sum, gain| {
                    gain.map(|gain| (sum.0 + gain.0, sum.1 + gain.1))
                })
            };
            let gains = &mut self.gains[rule as usize];
            gains.extend(within(
                effort / rules.len() as f64,
                gains.len()..inquiry.games.len(),
                in_game,
            )?);
        }
        let games = self.gains.iter().map(Vec::len).max().unwrap_or(0);
        self.seats = (0..games).map(|game| usage.in_game(game).count() as f64).collect();
        Ok(self)
    }

    pub fn gains(&self, rule: Rule) -> &[f64] {
        &self.gains[rule as usize]
    }

    /// What a seat gains by a rule, in the games that offer it the subject.
    pub fn of(&self, inquiry: &Inquiry<'_>, rule: Rule) -> Option<Evidence> {
        self.mean(inquiry, self.gains(rule).iter().copied())
    }

    /// What a seat gains by one rule over another. `None` stands for skilled play.
    pub fn lead(
        &self,
        inquiry: &Inquiry<'_>,
        ours: Option<Rule>,
        theirs: Rule,
    ) -> Option<Evidence> {
        let theirs = self.gains(theirs).iter();
        match ours {
            Some(ours) => {
                self.mean(inquiry, self.gains(ours).iter().zip(theirs).map(|(a, b)| a - b))
            }
            None => self.mean(inquiry, theirs.map(|gain| 0.0 - gain)),
        }
    }

    fn mean(&self, inquiry: &Inquiry<'_>, sums: impl Iterator<Item = f64>) -> Option<Evidence> {
        inquiry.yardstick.ratio(&sums.zip(self.seats.iter().copied()).collect_vec())
    }
}

/// What one seat gains by a rule on the deal of a skilled game, and the steps that it took to find out.
fn gain(
    inquiry: &Inquiry<'_>,
    game: usize,
    offer: &Offer,
    rule: Rule,
    options: &OptionSet,
) -> Result<(f64, u64), Stop> {
    let skilled = &inquiry.skilled.seats(inquiry.games[game].story.trial)[offer.seat];
    let player = match rule {
        // Where the rule would change no choice, the game is the skilled game again.
        Rule::Always if offer.times() == offer.offered => return Ok((0.0, 0)),
        Rule::Never if offer.times() == 0 => return Ok((0.0, 0)),
        Rule::Always => skilled.biased(Bias::Always(options.clone())),
        Rule::Never => skilled.biased(Bias::Never(options.clone())),
        Rule::Mindless => Seat::of(Random).biased(Bias::Always(options.clone())),
    };
    gain_of(inquiry, game, offer.seat, player)
}

/// What a seat gains on the deal of a skilled game if this `player` takes it over, and the steps.
pub fn gain_of(
    inquiry: &Inquiry<'_>,
    game: usize,
    seat: usize,
    player: Seat,
) -> Result<(f64, u64), Stop> {
    let notes = &inquiry.games[game];
    let mut seats = inquiry.skilled.seats(notes.story.trial).to_vec();
    seats[seat] = player;
    let mut leash = Leash(notes.events.saturating_mul(PATIENCE.0).saturating_add(PATIENCE.1));
    let played = inquiry.lab.probe(&seats, notes.story.trial, &mut leash)?;
    Ok((inquiry.scale.result(&played.record, seat) - inquiry.result(game, seat), played.steps))
}

/// Ends a game after so many more events.
struct Leash(u32);

impl Witness for Leash {
    fn event(&mut self, _: &Event<'_>, _: usize) -> Result<(), Halt> {
        self.0 = self.0.checked_sub(1).ok_or(Halt::Enough)?;
        Ok(())
    }
}
