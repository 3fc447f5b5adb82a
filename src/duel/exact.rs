//! Two players, exactly: probability flows down the game a ply at a time.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use super::players::{Lineup, Mind, Turn, kind_of};
use super::{BUDGET, Rules, Value, allowance};
use crate::decimal;
use crate::game::{Answer, Computation, Metric, Quantity, Settings};
use crate::input::Problem;
use crate::random::{Purpose, Trial};

pub struct Exact<R: Rules> {
    lineup: Lineup<R>,
    budget: usize,
}

/// Chances over one denominator: of the ends for the side that moves first, and of going on.
#[derive(Default)]
struct Totals {
    wins: BigUint,
    draws: BigUint,
    losses: BigUint,
    plies: BigUint,
    unfinished: BigUint,
    denominator: BigUint,
}

impl<R: Rules> Exact<R> {
    pub fn read(lineup: Lineup<R>, settings: &Settings<'_>) -> Result<Self, Problem> {
        if let Some(seat) =
            lineup.seats.iter().position(|seat| !seat.player.traits().has_known_odds)
        {
            let problem = Problem::new("the exact method cannot follow this player's choices")
                .help("simulate it, or choose random, first_legal, perfect or search");
            return Err(settings.blame(&kind_of(seat), problem));
        }
        Ok(Self { lineup, budget: settings.get(&BUDGET) })
    }

    /// The game in which the player of seat `leader` moves first. `None` if the budget runs out.
    fn flow(&self, leader: usize) -> Option<Totals> {
        let (rules, terms) = (&self.lineup.game.rules, &self.lineup.terms);
        let is_symmetric = !self.lineup.any(|traits| !traits.is_symmetric);
        let mut minds = self.lineup.seats.each_ref().map(|seat| seat.player.mind());
        let mut totals = Totals { denominator: BigUint::one(), ..Totals::default() };
        let mut layer = FxHashMap::from_iter([(rules.start(), BigUint::one())]);
        let mut room = allowance::<R::Position>(self.budget);
        for ply in 0.. {
            let (mut shares, mut common) = (Vec::new(), BigUint::one());
            for (position, mass) in layer.drain() {
                match rules.outcome(&position).map(|value| value.after(ply)) {
                    Some(Value::Win) => totals.wins += mass,
                    Some(Value::Loss) => totals.losses += mass,
                    Some(Value::Draw) => totals.draws += mass,
                    None if ply == terms.limit() => totals.unfinished += mass,
                    None => {
                        let seat = (ply + leader) % 2;
                        let error = if ply < terms.opening_plies {
                            1.0
                        } else {
                            self.lineup.seats[seat].error
                        };
                        for (moves, share, of) in
                            self.choices(&mut *minds[seat], &position, error)?
                        {
                            let parts = of * moves.len();
                            common = if common.is_multiple_of(&parts) {
                                common
                            } else {
                                common.lcm(&parts)
                            };
                            shares.push((position, moves, &mass * share, parts));
                        }
                        totals.plies += mass;
                    }
                }
            }
            if shares.is_empty() {
                break;
            }
            let Totals { wins, draws, losses, plies, unfinished, denominator } = &mut totals;
            [wins, draws, losses, plies, unfinished, denominator]
                .into_iter()
                .for_each(|total| *total *= &common);
            // Long games have long fractions, which cost as much as several positions.
            let cost = 1 + totals.denominator.bits() as usize / 2048;
            for (position, moves, mass, parts) in shares {
                let (mass, before) = (mass * (&common / parts), layer.len());
                for next in moves.into_iter().map(|turn| rules.play(&position, turn)) {
                    *layer
                        .entry(if is_symmetric { rules.canonical(&next) } else { next })
                        .or_default() += &mass;
                }
                room = room.checked_sub(cost * (layer.len() - before))?;
            }
        }
        Some(totals)
    }

    /// Sets of moves, each with the fraction of the time that one of them is chosen at random.
    fn choices(
        &self,
        mind: &mut dyn Mind<R>,
        position: &R::Position,
        error: f64,
    ) -> Option<Vec<Choice<R>>> {
        let error = decimal::as_typed(error).unwrap_or_default().normalize();
        let (slips, all) = (
            BigUint::from(error.mantissa().unsigned_abs()),
            BigUint::from(10u8).pow(error.scale()),
        );
        let mut choices = Vec::new();
        if slips < all {
            let (mut favourites, mut unused) =
                (Vec::new(), Trial { seed: 0, number: 0 }.stream(Purpose::Chance));
            mind.favourites(Turn { position, history: &[] }, &mut unused, &mut favourites).ok()?;
            choices.push((favourites, &all - &slips, all.clone()));
        }
        choices.extend(
            (!slips.is_zero())
                .then(|| (super::rules::legal(&self.lineup.game.rules, position), slips, all)),
        );
        Some(choices)
    }
}

type Choice<R> = (Vec<<R as Rules>::Move>, BigUint, BigUint);

impl<R: Rules> Computation for Exact<R> {
    fn metrics(&self) -> Vec<Metric> {
        self.lineup.terms.metrics()
    }

    fn compute(&self) -> Answer {
        let games = 1 + usize::from(self.lineup.terms.swap);
        let mut means: [BigRational; 6] = Default::default();
        for leader in 0..games {
            let Some(Totals { wins, draws, losses, plies, unfinished, denominator }) =
                self.flow(leader)
            else {
                return Answer::unsolved(
                    "The game is too large to follow exactly within the budget; simulate it, or raise budget.",
                );
            };
            let (wins, losses) = if leader == 0 { (wins, losses) } else { (losses, wins) };
            let draws = draws + &unfinished;
            let halves = [
                &wins * 2u8,
                &draws * 2u8,
                losses * 2u8,
                wins * 2u8 + draws,
                plies * 2u8,
                unfinished * 2u8,
            ];
            let denominator = BigInt::from(denominator * 2u8 * games);
            means.iter_mut().zip(halves).for_each(|(mean, halves)| {
                *mean += BigRational::new(halves.into(), denominator.clone())
            });
        }
        Answer::new(means.into_iter().take(self.metrics().len()).map(Quantity::Exact))
    }
}
