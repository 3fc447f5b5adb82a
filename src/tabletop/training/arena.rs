//! The matches by which a player in training is measured.

use std::iter::zip;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::{Monitor, Stop};
use crate::random::Trial;
use crate::tabletop::agent::{Random, Seat, Strategy};
use crate::tabletop::aim::Aim;
use crate::tabletop::engine::Halt;
use crate::tabletop::game::Tabletop;
use crate::tabletop::referee::Referee;

/// Whatever the experiment allows, a game of a match is unfinished after this many turns.
const MAX_TURNS: u32 = 10_000;
/// The most seats that a player takes on one deal. At a larger table, it takes the next seats on the
/// next deal.
const MAX_SEATS: usize = 4;
/// The games of all the matches together, as a share of the games of self-play. A game of a match is
/// the cheaper, since nothing is learned from it.
const SHARE_OF_GAMES: f64 = 0.1;
/// The steps of all the matches together, for each unit of practice. This limit binds only where
/// matches last far longer than self-play, as when random play never ends.
const STEPS: f64 = 6e6;
const MIN_STEPS: f64 = 20_000.0;
const MIN_DEALS: usize = 16;
const MAX_DEALS: usize = 4000;
/// Steps are counted after this many deals, and then after each half more.
const FIRST_BATCH: usize = 4;

/// What matches may spend.
#[derive(Clone, Copy)]
pub struct Effort {
    pub games: f64,
    steps: f64,
}

impl Effort {
    /// For all the matches of a training that has so many games of self-play.
    pub fn of_training(games: f64, practice: f64) -> Self {
        Self { games: SHARE_OF_GAMES * games, steps: STEPS * practice }
    }

    pub fn share(self, share: f64) -> Self {
        Self { games: share * self.games, steps: share * self.steps }
    }
}

/// One player's payoffs in a match: by deal, in each seat that it took. An unfinished game has none.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Payoffs {
    pub deals: Vec<Vec<Option<f64>>>,
    /// Whether some game ended with unequal scores.
    pub has_rivals: bool,
}

impl Payoffs {
    pub fn finished(&self) -> impl Iterator<Item = f64> {
        self.deals.iter().flatten().flatten().copied()
    }

    /// The share of the games that did not end.
    pub fn unfinished(&self) -> f64 {
        let games = self.deals.iter().flatten().count();
        (games - self.finished().count()) as f64 / games.max(1) as f64
    }

    /// Each deal's mean payoff, if an `unfinished` game is worth so much. Deals are independent, and
    /// the games of one deal are not.
    pub fn by_deal(&self, unfinished: f64) -> Vec<f64> {
        let mean = |seats: &Vec<Option<f64>>| {
            seats.iter().map(|payoff| payoff.unwrap_or(unfinished)).sum::<f64>()
                / seats.len() as f64
        };
        self.deals.iter().map(mean).collect()
    }
}

/// A game, with the deals on which its matches are played.
#[derive(Clone)]
pub struct Arena<'a> {
    pub game: Tabletop,
    pub aim: Aim,
    pub seed: u64,
    pub monitor: Monitor<'a>,
}

/// The end of one game.
struct Ending {
    /// Empty if the game is unfinished.
    scores: Vec<f64>,
    steps: u64,
}

impl<'a> Arena<'a> {
    pub fn new(game: &Tabletop, seed: u64, monitor: Monitor<'a>) -> Self {
        let game = Tabletop { max_turns: game.max_turns.min(MAX_TURNS), ..game.clone() };
        Self { aim: game.aim(), game, seed, monitor }
    }

    /// Random play, and then each of the game's strategies, with their names.
    pub fn opponents(&self) -> Vec<(&str, Seat)> {
        let strategies = zip(self.game.rulebook.strategies(), (0..).map(Strategy).map(Seat::of));
        [("random", Seat::of(Random))].into_iter().chain(strategies).collect()
    }

    /// The payoffs of `player` in each seat in turn, with `others` in the rest.
    pub fn among(&self, player: &Seat, others: &Seat, effort: Effort) -> Result<Payoffs, Stop> {
        self.play(effort, self.seats_a_deal(), |deal| {
            let game = |seat: usize| {
                let mut seats = vec![others.clone(); self.game.players()];
                seats[seat] = player.clone();
                Ok((vec![seat], self.ending(&seats, deal)?))
            };
            self.seats_on(deal).map(game).collect()
        })
    }

    /// The payoffs of `player` among its own copies, in the seats that [`Self::among`] gives it.
    pub fn alone(&self, player: &Seat, effort: Effort) -> Result<Payoffs, Stop> {
        let seats = vec![player.clone(); self.game.players()];
        self.play(effort, 1, |deal| {
            Ok(vec![(self.seats_on(deal).collect(), self.ending(&seats, deal)?)])
        })
    }

    /// The games that [`Self::among`] plays on each deal.
    pub fn seats_a_deal(&self) -> usize {
        self.game.players().min(MAX_SEATS)
    }

    fn seats_on(&self, deal: usize) -> impl Iterator<Item = usize> {
        let (count, players) = (self.seats_a_deal(), self.game.players());
        (deal * count..(deal + 1) * count).map(move |seat| seat % players)
    }

    /// Plays deals until the effort is spent. `games_of` a deal gives each of its endings with the
    /// seats that count in it. Batches have fixed sizes, so the threads have no say in their number.
    fn play(
        &self,
        effort: Effort,
        games_a_deal: usize,
        games_of: impl Fn(usize) -> Result<Vec<(Vec<usize>, Ending)>, Stop> + Sync,
    ) -> Result<Payoffs, Stop> {
        let wanted = (effort.games as usize / games_a_deal).clamp(MIN_DEALS, MAX_DEALS);
        let (mut payoffs, mut steps) = (Payoffs::default(), 0);
        while payoffs.deals.len() < wanted && (steps as f64) < effort.steps.max(MIN_STEPS) {
            let played = payoffs.deals.len();
            let batch = played..wanted.min(played + FIRST_BATCH.max(played / 2));
            for games in batch.into_par_iter().map(&games_of).collect::<Vec<_>>() {
                let mut deal = Vec::new();
                for (seats, Ending { scores, steps: spent }) in games? {
                    let payoff =
                        |seat| (!scores.is_empty()).then(|| self.aim.payoff(&scores, seat));
                    deal.extend(seats.into_iter().map(payoff));
                    payoffs.has_rivals |= !scores.iter().all_equal();
                    steps += spent;
                }
                payoffs.deals.push(deal);
            }
        }
        Ok(payoffs)
    }

    fn ending(&self, seats: &[Seat], deal: usize) -> Result<Ending, Stop> {
        self.monitor.check()?;
        let mut referee = Referee::new(&self.game, seats, self.monitor)?;
        match referee.play(Trial { seed: self.seed, number: deal as u64 }, &mut ()) {
            Ok(_) => Ok(Ending { steps: referee.engine.work(), scores: referee.record.scores }),
            Err(Halt::Failed(problem)) => {
                let cause = "this was in a game that measured a player in training";
                Err(self.game.rulebook.blame(problem.help(cause)).into())
            }
            Err(Halt::Enough | Halt::Cancelled) => Err(Stop::Cancelled),
        }
    }
}

/// What an unfinished game is worth to a lone player or a team: the worst of the scores seen, or 1
/// less if they are all alike. `None` if no game ended.
pub fn worst<'a>(matches: impl IntoIterator<Item = &'a Payoffs>) -> Option<f64> {
    let (least, most) = matches.into_iter().flat_map(Payoffs::finished).minmax().into_option()?;
    Some(if least < most { least } else { least - 1.0 })
}

/// What an unfinished game is worth to a rival: a draw, which is the mean payoff among `equals`.
pub fn draw(equals: &Payoffs) -> f64 {
    equals.finished().sum::<f64>() / equals.finished().count().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tabletop::agent::FirstLegal;
    use crate::tabletop::testing::toy;

    #[test]
    fn a_player_takes_every_seat_of_a_large_table_alike() {
        let game = toy(6, |_, _| Ok(Some(Vec::from_iter((0..6).map(f64::from)))));
        let arena = Arena { aim: Aim::Score, ..Arena::new(&game, 0, Monitor::NONE) };
        let (player, effort) = (Seat::of(FirstLegal), Effort { games: 24.0 * 4.0, steps: 1e6 });
        let among = arena.among(&player, &Seat::of(Random), effort).unwrap();
        let counts = among.finished().map(|seat| seat as usize).counts();
        assert!(among.has_rivals && (0..6).all(|seat| counts[&seat] == 16), "{counts:?}");
        assert_eq!(arena.alone(&player, effort.share(0.25)).unwrap().deals, among.deals);
    }

    #[test]
    fn games_that_never_end_use_up_the_steps() {
        let endless = Tabletop { max_turns: u32::MAX, ..toy(1, |_, _| Ok(None)) };
        let arena = Arena::new(&endless, 0, Monitor::NONE);
        let payoffs = arena.alone(&Seat::of(Random), Effort { games: 1e6, steps: 0.0 }).unwrap();
        assert_eq!((payoffs.deals.len(), payoffs.unfinished()), (FIRST_BATCH, 1.0));
        assert_eq!(worst([&payoffs]), None);
    }

    #[test]
    fn an_unfinished_game_is_worse_than_the_only_score() {
        let payoffs = Payoffs { deals: vec![vec![Some(1.0)], vec![None]], has_rivals: false };
        assert_eq!(payoffs.by_deal(worst([&payoffs]).unwrap()), [1.0, 0.0]);
    }
}
