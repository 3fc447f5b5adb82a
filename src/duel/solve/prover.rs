//! Proves wins and losses by search, for games too large to hold whole.
//!
//! Every stored fact has the form "won within n plies" or "not won within n plies". Such a fact is
//! true of a position however it was reached, so cycles cannot poison the table. The price is that
//! a draw by endless play is never proved, only not refuted.

use rustc_hash::FxHashMap;

use super::solution::Solution;
use crate::duel::budget::{REPORTED_POSITIONS, allowance};
use crate::duel::rules::{Rules, Value};
use crate::game::Monitor;

/// No limit on plies. Only a game that cannot repeat is searched so.
const EVER: u16 = u16::MAX;
/// The search gives up on longer lines, and so fits any thread's stack.
const MAX_PLIES: usize = 2000;
/// Shallower facts are quicker to find again than to store.
const MIN_STORED: u16 = 3;
/// Bounds the time, as the entries bound the memory.
const VISITS_PER_ENTRY: usize = 30;

/// The budget ran out.
#[derive(Debug)]
pub struct Exhausted;

/// What is to be proved of the side to move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    Wins,
    Loses,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    /// A claim that holds, and within how many plies.
    proved: Option<(Claim, u16)>,
    /// By claim, the plies within which it does not hold.
    refuted: [u16; 2],
}

impl Facts {
    /// What [`Prover::prove`] would return, if these facts settle that.
    fn settle(self, claim: Claim, plies: u16) -> Option<Option<u16>> {
        match self.proved {
            Some((other, _)) if other != claim => Some(None),
            Some((_, within)) if within <= plies => Some(Some(within)),
            _ => (self.refuted[claim as usize] >= plies).then_some(None),
        }
    }
}

impl Claim {
    fn of_opponent(self) -> Self {
        if self == Self::Wins { Self::Loses } else { Self::Wins }
    }

    fn value(self) -> Value {
        if self == Self::Wins { Value::Win } else { Value::Loss }
    }
}

pub struct Prover<'a, R: Rules> {
    rules: &'a R,
    table: FxHashMap<R::Position, Facts>,
    room: usize,
    visits: usize,
    max_visits: usize,
    monitor: Monitor<'a>,
    moves: Vec<R::Move>,
    /// The positions still to try along the current line, each with its order.
    children: Vec<(i32, R::Position)>,
    /// The length of that line.
    height: usize,
}

impl<'a, R: Rules> Prover<'a, R> {
    pub fn new(rules: &'a R, budget: usize, monitor: Monitor<'a>) -> Self {
        Self {
            rules,
            table: FxHashMap::default(),
            room: allowance::<(R::Position, Facts)>(budget),
            visits: 0,
            max_visits: budget.saturating_mul(VISITS_PER_ENTRY),
            monitor,
            moves: Vec::new(),
            children: Vec::new(),
            height: 0,
        }
    }

    pub fn value(&mut self, position: &R::Position) -> Result<Value, Exhausted> {
        Ok(self.decide(position)?.map_or(Value::Draw, |(claim, _)| claim.value()))
    }

    pub fn solve(&mut self, position: &R::Position) -> Result<Solution, Exhausted> {
        let Some((claim, mut within)) = self.decide(position)? else { return Ok(Solution::DRAW) };
        // Short proofs are cheap to seek, so climb towards the one in hand before stepping down.
        for plies in (within % 2..within).step_by(2) {
            if let Some(found) = self.prove(position, claim, plies)? {
                within = found;
                break;
            }
        }
        while within > 0
            && let Some(found) = self.prove(position, claim, within - 1)?
        {
            within = found;
        }
        Ok(Solution::in_plies(claim.value(), within.into()))
    }

    /// Whether moving to `next` from a position with this solution is as good as any move.
    pub fn keeps(&mut self, solution: Solution, next: &R::Position) -> Result<bool, Exhausted> {
        let plies = solution.remoteness.map_or(EVER, |plies| plies as u16);
        Ok(match solution.value {
            Value::Win => self.prove(next, Claim::Loses, plies - 1)?.is_some(),
            Value::Loss => plies < 2 || self.prove(next, Claim::Wins, plies - 2)?.is_none(),
            Value::Draw => self.prove(next, Claim::Wins, EVER)?.is_none(),
        })
    }

    /// The claim that holds and within how many plies, or `None` for a draw.
    fn decide(&mut self, position: &R::Position) -> Result<Option<(Claim, u16)>, Exhausted> {
        if self.rules.can_repeat() && self.rules.outcome(position).is_none() {
            return self.deepen(position).map(Some);
        }
        for claim in [Claim::Wins, Claim::Loses] {
            if let Some(within) = self.prove(position, claim, EVER)? {
                return Ok(Some((claim, within)));
            }
        }
        Ok(None)
    }

    /// Where play can be endless, every search needs a limit, so this tries ever larger ones.
    fn deepen(&mut self, position: &R::Position) -> Result<(Claim, u16), Exhausted> {
        for plies in 1..=MAX_PLIES as u16 {
            // A win mostly takes an odd number of plies, and a loss an even.
            let claim = if plies % 2 == 1 { Claim::Wins } else { Claim::Loses };
            if let Some(within) = self.prove(position, claim, plies)? {
                return Ok((claim, within));
            }
        }
        Err(Exhausted)
    }

    /// Tests whether the claim holds within `plies`. If so, returns the bound that was proved, which
    /// may be smaller.
    fn prove(
        &mut self,
        position: &R::Position,
        claim: Claim,
        plies: u16,
    ) -> Result<Option<u16>, Exhausted> {
        if let Some(value) = self.rules.outcome(position) {
            return Ok((value == claim.value()).then_some(0));
        }
        if plies == 0 {
            return Ok(None);
        }
        self.visit()?;
        if plies == 1 {
            return Ok(self.holds_at_once(position, claim).then_some(1));
        }
        let key = (plies >= MIN_STORED).then(|| self.rules.canonical(position));
        if let Some(known) = key.and_then(|key| self.table.get(&key)?.settle(claim, plies)) {
            return Ok(known);
        }
        if self.height == MAX_PLIES {
            return Err(Exhausted);
        }
        let first = self.children.len();
        self.height += 1;
        let found = self.search(position, claim, plies, first);
        self.height -= 1;
        self.children.truncate(first);
        let found = found?;
        if let Some(key) = key {
            self.remember(key, claim, plies, found)?;
        }
        Ok(found)
    }

    /// A run that is cancelled has no budget left.
    fn visit(&mut self) -> Result<(), Exhausted> {
        self.visits += 1;
        if self.visits.is_multiple_of(REPORTED_POSITIONS) {
            let used = (self.visits as f64 / self.max_visits as f64)
                .max(self.table.len() as f64 / self.room as f64);
            if self.monitor.report(used).is_err() {
                self.max_visits = 0;
            }
        }
        if self.visits > self.max_visits { Err(Exhausted) } else { Ok(()) }
    }

    fn holds_at_once(&mut self, position: &R::Position, claim: Claim) -> bool {
        self.moves.clear();
        self.rules.moves(position, &mut self.moves);
        let mut ends = self
            .moves
            .iter()
            .map(|&mv| self.rules.outcome(&self.rules.play(position, mv)) == Some(-claim.value()));
        if claim == Claim::Wins { ends.any(|wins| wins) } else { ends.all(|loses| loses) }
    }

    /// A win takes one move that makes the opponent lose; a loss, that every move lets them win.
    fn search(
        &mut self,
        position: &R::Position,
        claim: Claim,
        plies: u16,
        first: usize,
    ) -> Result<Option<u16>, Exhausted> {
        let rules = self.rules;
        self.moves.clear();
        rules.moves(position, &mut self.moves);
        for next in self.moves.iter().map(|&mv| rules.play(position, mv)) {
            match rules.outcome(&next) {
                Some(Value::Loss) => return Ok((claim == Claim::Wins).then_some(1)),
                Some(Value::Draw) if claim == Claim::Loses => return Ok(None),
                Some(_) => {}
                None => self.children.push((rules.estimate(&next), next)),
            }
        }
        self.children[first..].sort_by_key(|&(estimate, _)| estimate);
        let plies_left = if plies == EVER { EVER } else { plies - 1 };
        let mut slowest = 0;
        for index in first..self.children.len() {
            let next = self.children[index].1;
            match (claim, self.prove(&next, claim.of_opponent(), plies_left)?) {
                (Claim::Wins, Some(within)) => return Ok(Some(within + 1)),
                (Claim::Loses, None) => return Ok(None),
                (_, within) => slowest = slowest.max(within.unwrap_or(0)),
            }
        }
        Ok((claim == Claim::Loses).then_some(slowest + 1))
    }

    fn remember(
        &mut self,
        key: R::Position,
        claim: Claim,
        plies: u16,
        found: Option<u16>,
    ) -> Result<(), Exhausted> {
        if self.table.len() >= self.room || self.table.try_reserve(1).is_err() {
            return Err(Exhausted);
        }
        let facts = self.table.entry(key).or_default();
        match found {
            Some(within) => facts.proved = Some((claim, within)),
            None => facts.refuted[claim as usize] = plies,
        }
        Ok(())
    }
}
