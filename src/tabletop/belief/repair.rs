//! Changes a line that does not fit the observations until it does.
//!
//! This is a local search over the hidden outcomes. A change that mends one thing often breaks
//! another, as when a card is taken from a hand that needed it. So changes come in ejection chains
//! (Glover 1996): each answers the mismatch that the last one left, and the chain is kept only if it
//! ends with a better fit.

use super::blame::Failures;
use super::change::Change;
use super::line::Line;
use super::mismatch::Fault;
use super::proposal::Proposal;
use super::rerun::{Draft, Rerunner, Scenario, Verdict};
use crate::tabletop::engine::Halt;

const MAX_CHAIN: usize = 6;
/// The chance that a chain goes on after a change that left no obvious next one.
const PERSISTENCE: f64 = 0.4;
/// A repair makes way for others after each so many fruitless chains.
const CHAINS_TO_STALL: usize = 8;
/// The fruitless chains before the least patient repair restarts, and the hidden outcomes that it then
/// gives up. Both double with each restart, since a few repairs take far longer than most.
const FIRST_PATIENCE: usize = 12;
const FIRST_RESTART: usize = 16;
/// A draft is given new anchors once each rerun would replay this many steps.
const MAX_LAG: usize = 24;

/// A repair in progress. It can be put aside, and taken up again after more observations.
pub struct Repair {
    best: Draft,
    /// The chains since the fit last improved.
    failures: Failures,
    patience: usize,
    /// The hidden outcomes that the next restart gives up.
    to_give_up: usize,
}

impl Repair {
    /// A repair of a higher `rank` holds on for longer before it restarts.
    pub fn new(draft: Draft, rank: usize) -> Self {
        let (failures, patience) = (Failures::default(), FIRST_PATIENCE << rank);
        Self { best: draft, failures, patience, to_give_up: FIRST_RESTART }
    }

    /// The number of observations that fit so far.
    pub fn matched(&self) -> usize {
        self.best.line.end.matched
    }

    /// The repaired line. `None` if the repair stalls, or the `deadline` passes.
    pub fn run(
        &mut self,
        deadline: u64,
        rerunner: &mut Rerunner<'_, '_>,
    ) -> Result<Option<Line>, Halt> {
        while rerunner.now() < deadline {
            let line = &mut self.best.line;
            if self.failures.chains == 1 && line.lag(line.last_anchor()) > MAX_LAG {
                line.advance(&mut *rerunner.simulator.engine)?;
            }
            let is_stuck = self.failures.chains >= self.patience || line.supposed.len() == 0;
            match if is_stuck { Some(self.restart(rerunner)?) } else { self.chain(rerunner)? } {
                Some(Ok(line)) => return Ok(Some(line)),
                Some(Err(draft)) => (self.best, self.failures) = (*draft, Failures::default()),
                None => {
                    self.failures.chains += 1;
                    if self.failures.chains.is_multiple_of(CHAINS_TO_STALL) {
                        break;
                    }
                }
            }
        }
        Ok(None)
    }

    /// The end of one chain of changes, if it fits better.
    fn chain(&mut self, rerunner: &mut Rerunner<'_, '_>) -> Result<Option<Verdict>, Halt> {
        // A random number tells the demands of this chain from those of earlier ones.
        let chain = rerunner.stream.word() as u32;
        let (mut latest, mut displaced) = (None, Vec::new());
        for link in 0..MAX_CHAIN {
            let Draft { line, rest, mismatch } = latest.as_ref().unwrap_or(&self.best);
            let mut change = Change::new(line, &self.failures, &mut displaced, rerunner);
            change.towards(mismatch, chain, link == 0);
            let Some((from, mut plan)) = change.finish() else { break };
            plan.extend(rest);
            let (chain, proposal) = (Some(chain), Proposal::Prior);
            let scenario = Scenario { plan: &plan, displaced: &displaced, chain, proposal };
            let draft = match rerunner.rerun(&from, scenario)? {
                Err(draft) if draft.fit() <= self.best.fit() => draft,
                better => return Ok(Some(better)),
            };
            if link == 0 {
                self.failures.note(&plan[0], &self.best, &draft);
            }
            let has_clear_cure =
                draft.mismatch.is_refusal || draft.mismatch.fault == Fault::Exhausted;
            if !has_clear_cure && rerunner.stream.unit() > PERSISTENCE {
                break;
            }
            latest = Some(*draft);
        }
        Ok(None)
    }

    fn restart(&mut self, rerunner: &mut Rerunner<'_, '_>) -> Result<Verdict, Halt> {
        let line = &self.best.line;
        let kept = line.supposed.len().saturating_sub(self.to_give_up);
        self.to_give_up = self.to_give_up.saturating_mul(2);
        self.patience = self.patience.saturating_mul(2);
        let end = if kept == 0 { Line::beginning().end } else { line.supposed.since(kept)[0].at };
        rerunner.rerun(&line.cut(end, kept), Scenario::unplanned(Proposal::Prior))
    }
}

/// One Metropolis step, which makes copies of a line differ (the resample-move algorithm of Gilks and
/// Berzuini 2001). `None` if the line stays as it is.
pub fn rejuvenate(line: &Line, rerunner: &mut Rerunner<'_, '_>) -> Result<Option<Line>, Halt> {
    let (failures, mut displaced) = (Failures::default(), Vec::new());
    let mut change = Change::new(line, &failures, &mut displaced, rerunner);
    change.at_random();
    let Some((from, plan)) = change.finish() else { return Ok(None) };
    let scenario =
        Scenario { plan: &plan, displaced: &displaced, chain: None, proposal: Proposal::Prior };
    Ok(rerunner.rerun(&from, scenario)?.ok().filter(|other| {
        let odds = libm::exp(other.end.log_likelihood - line.end.log_likelihood);
        other.end.history != line.end.history && rerunner.stream.unit() < odds
    }))
}
