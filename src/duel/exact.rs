//! The method `exact` for a two-player game: probability flows down the game a ply at a time.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use super::budget::{BUDGET, allowance};
use super::lineup::Lineup;
use super::matches::Side;
use super::players::Situation;
use super::rules::{Rules, Value, legal};
use super::terms::{self, SEATS};
use crate::decimal;
use crate::game::{Answer, Computation, Metric, Monitor, Quantity, Settings, Stop};
use crate::input::Problem;
use crate::random::{Purpose, Stream, Trial};

/// Long games have long fractions. This many bits of a fraction count as one position of the budget.
const BITS_PER_ENTRY: usize = 2048;

const TOO_LARGE: &str =
    "The game is too large to follow exactly within the budget; simulate it, or raise budget.";

pub struct Exact<R: Rules> {
    lineup: Lineup<R>,
    budget: usize,
}

impl<R: Rules> Exact<R> {
    pub fn read(lineup: Lineup<R>, settings: &Settings<'_>) -> Result<Self, Problem> {
        if let Some(seat) = lineup.seats.iter().position(|seat| !seat.traits().has_known_odds) {
            let problem = Problem::new("the exact method cannot follow this player's choices")
                .help("simulate it, or choose random, first_legal, perfect or search");
            return Err(settings.table(SEATS[seat]).blame_kind(problem));
        }
        Ok(Self { lineup, budget: settings.get(&BUDGET) })
    }

    /// The game in which the player of seat `leader` moves first. `None` if the budget runs out.
    fn flow(&self, leader: usize, monitor: Monitor<'_>) -> Option<Totals> {
        let (rules, terms) = (&self.lineup.game.rules, &self.lineup.terms);
        let mut chooser = Chooser::new(&self.lineup, leader);
        let mut totals = Totals { denominator: BigUint::one(), ..Totals::default() };
        let mut layer = Layer::<R>::from_iter([(rules.start(), BigUint::one())]);
        let (room, mut used) = (allowance::<R::Position>(self.budget), 0);
        for ply in 0.. {
            let mut branches = Vec::new();
            monitor.report(used as f64 / room as f64).ok()?;
            for (position, mass) in layer.drain() {
                monitor.check().ok()?;
                match rules.outcome(&position).map(|value| value.after(ply)) {
                    Some(Value::Win) => totals.wins += mass,
                    Some(Value::Loss) => totals.losses += mass,
                    Some(Value::Draw) => totals.draws += mass,
                    None if ply == terms.limit() => totals.unfinished += mass,
                    None => {
                        chooser.branch(ply, position, &mass, &mut branches)?;
                        totals.plies += mass;
                    }
                }
            }
            if branches.is_empty() {
                break;
            }
            let common = common_multiple(&branches);
            totals.refine(&common);
            let cost = 1 + totals.denominator.bits() as usize / BITS_PER_ENTRY;
            for branch in branches {
                used += cost * self.spread(branch, &common, &mut layer);
                if used > room {
                    return None;
                }
            }
        }
        Some(totals)
    }

    /// Adds a branch to the next layer, whose denominator is `common` times this one's. Gives the
    /// number of positions that are new there.
    fn spread(&self, branch: Branch<R>, common: &BigUint, layer: &mut Layer<R>) -> usize {
        let rules = &self.lineup.game.rules;
        let is_symmetric = self.lineup.both(|player| player.is_symmetric);
        let mass = branch.mass * (common / branch.parts);
        let before = layer.len();
        for mv in branch.moves {
            let next = rules.play(&branch.position, mv);
            let next = if is_symmetric { rules.canonical(&next) } else { next };
            *layer.entry(next).or_default() += &mass;
        }
        layer.len() - before
    }
}

impl<R: Rules> Computation for Exact<R> {
    fn metrics(&self) -> Vec<Metric> {
        self.lineup.terms.metrics()
    }

    fn compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop> {
        let games = self.lineup.terms.games();
        let mut means: Means = Default::default();
        for leader in 0..games {
            let Some(totals) = self.flow(leader, monitor) else {
                return Ok(Answer::unsolved(TOO_LARGE));
            };
            for (mean, share) in means.iter_mut().zip(totals.shares(leader, games)) {
                *mean += share;
            }
        }
        Ok(Answer::new(means.into_iter().take(self.metrics().len()).map(Quantity::Exact)))
    }
}

/// The positions at one ply, each with its chance over the denominator of the [`Totals`].
type Layer<R> = FxHashMap<<R as Rules>::Position, BigUint>;

/// One for each of [`terms::METRICS`].
type Means = [BigRational; terms::METRICS.len()];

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

impl Totals {
    /// Restates the chances over a denominator that is `factor` times larger.
    fn refine(&mut self, factor: &BigUint) {
        let Self { wins, draws, losses, plies, unfinished, denominator } = self;
        for total in [wins, draws, losses, plies, unfinished, denominator] {
            *total *= factor;
        }
    }

    /// What one of a trial's `games` adds to its means, as the player named first sees them.
    fn shares(self, leader: usize, games: usize) -> Means {
        let Self { wins, draws, losses, plies, unfinished, denominator } = self;
        let (wins, losses) = if leader == 0 { (wins, losses) } else { (losses, wins) };
        let draws = draws + &unfinished;
        let half_points = &wins * 2u8 + &draws;
        let halves =
            [wins * 2u8, draws * 2u8, losses * 2u8, half_points, plies * 2u8, unfinished * 2u8];
        let denominator = BigInt::from(denominator * 2u8 * games);
        halves.map(|halves| BigRational::new(halves.into(), denominator.clone()))
    }
}

/// Moves from a position, each of which has the chance `mass / parts` in its layer's units.
struct Branch<R: Rules> {
    position: R::Position,
    moves: Vec<R::Move>,
    mass: BigUint,
    parts: BigUint,
}

/// The least number that the `parts` of every branch divide.
fn common_multiple<R: Rules>(branches: &[Branch<R>]) -> BigUint {
    let mut common = BigUint::one();
    for Branch { parts, .. } in branches {
        if !common.is_multiple_of(parts) {
            common = common.lcm(parts);
        }
    }
    common
}

/// Asks the two agents of one game what they might play.
struct Chooser<'a, R: Rules> {
    lineup: &'a Lineup<R>,
    leader: usize,
    sides: [Side<'a, R>; 2],
    /// Required by [`Situation`], though an agent whose odds are known draws no random numbers.
    stream: Stream,
}

impl<'a, R: Rules> Chooser<'a, R> {
    fn new(lineup: &'a Lineup<R>, leader: usize) -> Self {
        let stream = Trial { seed: 0, number: 0 }.stream(Purpose::Chance);
        Self { lineup, leader, sides: lineup.sides(), stream }
    }

    /// Shares a position's probability between the mover's best moves and its errors. `None` if the
    /// mover cannot decide.
    fn branch(
        &mut self,
        ply: usize,
        position: R::Position,
        mass: &BigUint,
        branches: &mut Vec<Branch<R>>,
    ) -> Option<()> {
        let side = &mut self.sides[(ply + self.leader) % 2];
        let error = if ply < self.lineup.terms.opening_plies { 1.0 } else { side.error };
        let error = decimal::as_typed(error).unwrap_or_default().normalize();
        // The mover errs `slips` times out of `all`.
        let slips = BigUint::from(error.mantissa().unsigned_abs());
        let all = BigUint::from(10u8).pow(error.scale());
        let mut add = |moves: Vec<R::Move>, times: &BigUint| {
            let parts = &all * moves.len();
            branches.push(Branch { position, moves, mass: mass * times, parts });
        };
        if slips < all {
            let rules = &self.lineup.game.rules;
            let decision =
                Situation { rules, position: &position, history: &[], stream: &mut self.stream };
            let mut best_moves = Vec::new();
            side.agent.best_moves(decision, &mut best_moves).ok()?;
            add(best_moves, &(&all - &slips));
        }
        if !slips.is_zero() {
            add(legal(&self.lineup.game.rules, &position), &slips);
        }
        Some(())
    }
}
