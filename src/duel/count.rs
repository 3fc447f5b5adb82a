//! The size of a game's tree.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{BUDGET, REPORTED_POSITIONS, allowance};
use super::rules::{Rules, legal};
use super::solve::SharedGame;
use crate::game::{
    Answer, Computation, Field, Method, Metric, Monitor, Parameter, Quantity, Scale, Settings, Stop,
};

const DEPTH: Parameter<u32> = Parameter::whole(
    "depth",
    0..=10_000,
    None,
    "count the games of this many plies, not the positions",
)
.for_methods(&[Method::Count]);

/// Paths that meet are merged until a ply has this many positions. Below that, the tree is walked.
const MAX_MERGED: usize = 100_000;
/// A walk goes no deeper than this without a look at the budget.
const UNWATCHED_PLIES: u32 = 4;
/// A walk holds nothing, so it may visit this many positions for each one of the budget.
const VISITS_PER_ENTRY: u64 = 200;
/// Merging a move costs as much as this many visits.
const VISITS_PER_MERGE: u64 = 20;

const TOO_LARGE: &str =
    "The tree is too large to count within the budget; raise budget, or set a smaller depth.";

pub fn parameters() -> Vec<Field> {
    vec![DEPTH.field()]
}

const POSITIONS: Metric = Metric::new(
    "positions",
    Scale::Whole,
    "count: distinct reachable positions, with the side to move",
);
const LEAVES: Metric = Metric::new(
    "leaves",
    Scale::Whole,
    "count with a depth: games of that many plies, or fewer if they end",
)
.titled("move sequences");
pub const METRICS: &[Metric] = &[POSITIONS, LEAVES];

pub struct Count<R: Rules> {
    game: Arc<SharedGame<R>>,
    depth: Option<u32>,
    budget: usize,
}

impl<R: Rules> Count<R> {
    pub fn read(game: Arc<SharedGame<R>>, settings: &Settings<'_>) -> Self {
        Self { game, depth: settings.optional(&DEPTH), budget: settings.get(&BUDGET) }
    }

    fn positions(&self, monitor: Monitor<'_>) -> Option<usize> {
        let rules = &self.game.rules;
        let room = allowance::<R::Position>(self.budget);
        // By the side to move, which a position need not say.
        let mut seen = [FxHashSet::from_iter([rules.start()]), FxHashSet::default()];
        let (mut layer, mut side) = (vec![rules.start()], 0);
        while !layer.is_empty() {
            side = 1 - side;
            for (index, position) in std::mem::take(&mut layer).into_iter().enumerate() {
                if index % REPORTED_POSITIONS == 0 {
                    monitor.report((seen[0].len() + seen[1].len()) as f64 / room as f64).ok()?;
                }
                let moves = legal(rules, &position);
                seen[side].try_reserve(moves.len()).ok()?;
                for mv in moves {
                    let next = rules.play(&position, mv);
                    if seen[side].insert(next) {
                        layer.push(next);
                    }
                }
                if seen[0].len() + seen[1].len() > room {
                    return None;
                }
            }
        }
        Some(seen[0].len() + seen[1].len())
    }

    fn leaves(&self, mut depth: u32, monitor: Monitor<'_>) -> Option<BigUint> {
        let rules = &self.game.rules;
        // The positions at one ply, each with the paths that lead to it.
        let mut layer = FxHashMap::from_iter([(rules.start(), BigUint::from(1u8))]);
        let mut ended = BigUint::ZERO;
        let visits = Visits {
            spent: AtomicU64::new(0),
            most: VISITS_PER_ENTRY * self.budget as u64,
            monitor,
        };
        while depth > 1 && (1..MAX_MERGED).contains(&layer.len()) {
            for (position, paths) in std::mem::take(&mut layer) {
                let moves = legal(rules, &position);
                visits.spend(VISITS_PER_MERGE * moves.len() as u64)?;
                if moves.is_empty() {
                    ended += &paths;
                }
                for mv in moves {
                    let next = rules.canonical(&rules.play(&position, mv));
                    *layer.entry(next).or_default() += &paths;
                }
            }
            depth -= 1;
        }
        let below = layer.par_iter().map_init(Vec::new, |scratch, (position, paths)| {
            Some(paths * self.walk(position, depth, scratch, &visits)?)
        });
        Some(ended + below.sum::<Option<BigUint>>()?)
    }

    fn walk(
        &self,
        start: &R::Position,
        depth: u32,
        scratch: &mut Vec<R::Move>,
        visits: &Visits<'_>,
    ) -> Option<u64> {
        let rules = &self.game.rules;
        let mut open = vec![(*start, depth)];
        let mut found = 0;
        while let Some((position, depth)) = open.pop() {
            if depth > UNWATCHED_PLIES && rules.outcome(&position).is_none() {
                for mv in legal(rules, &position) {
                    open.push((rules.play(&position, mv), depth - 1));
                }
            } else {
                let leaves = rules.leaves(&position, depth, scratch);
                visits.spend(leaves.visited)?;
                found += leaves.found;
            }
        }
        Some(found)
    }
}

struct Visits<'a> {
    spent: AtomicU64,
    most: u64,
    monitor: Monitor<'a>,
}

impl Visits<'_> {
    /// The total does not depend on the order of the work, so neither does running out of budget.
    fn spend(&self, more: u64) -> Option<()> {
        let before = self.spent.fetch_add(more, Ordering::Relaxed);
        let (spent, reports) = (before + more, |visits: u64| visits / REPORTED_POSITIONS as u64);
        if reports(spent) > reports(before) {
            self.monitor.report(spent as f64 / self.most as f64).ok()?;
        }
        (spent <= self.most).then_some(())
    }
}

impl<R: Rules> Computation for Count<R> {
    fn metrics(&self) -> Vec<Metric> {
        vec![if self.depth.is_some() { LEAVES } else { POSITIONS }]
    }

    fn compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop> {
        let count = match self.depth {
            Some(depth) => self.leaves(depth, monitor),
            None => self.positions(monitor).map(BigUint::from),
        };
        Ok(count.map_or_else(
            || Answer::unsolved(TOO_LARGE),
            |count| Answer::new([Quantity::whole(count)]),
        ))
    }
}
