//! Changes a line that does not fit the observations until it does.
//!
//! This is a local search over the hidden outcomes. A change that mends one thing often breaks
//! another, as when a card is taken from a hand that needed it. So changes come in ejection chains
//! (Glover 1996): each answers the mismatch that the last one left, and the chain is kept only if it
//! ends with a better fit.

use super::change::Change;
use super::line::Line;
use super::mismatch::Fault;
use super::proposal::Proposal;
use super::rerun::{Draft, Rerunner, Scenario, Verdict};
use crate::tabletop::engine::Halt;

const MAX_CHAIN: usize = 8;
/// A repair makes way for others after each so many fruitless chains.
const CHAINS_TO_STALL: usize = 32;
/// After this many it gives up the end of its line: this many hidden outcomes at first, and twice as
/// many each time.
const CHAINS_TO_RESTART: usize = 256;
const FIRST_RESTART: usize = 16;
/// A draft is given new anchors once each rerun would replay this many steps.
const MAX_LAG: usize = 64;

/// A repair in progress. It can be put aside, and taken up again after more observations.
pub struct Repair {
    best: Box<Draft>,
    /// The chains since the fit last improved.
    fruitless: usize,
    /// The hidden outcomes that the next restart gives up.
    to_give_up: usize,
}

impl Repair {
    pub fn new(draft: Box<Draft>) -> Self {
        Self { best: draft, fruitless: 0, to_give_up: FIRST_RESTART }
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
            let is_stuck =
                self.fruitless >= CHAINS_TO_RESTART || self.best.line.supposed.len() == 0;
            match if is_stuck { Some(self.restart(rerunner)?) } else { self.chain(rerunner)? } {
                Some(Ok(line)) => return Ok(Some(line)),
                Some(Err(mut draft)) => {
                    if draft.line.lag(draft.line.last_anchor()) > MAX_LAG {
                        draft.line.advance(&mut *rerunner.simulator.engine)?;
                    }
                    (self.best, self.fruitless) = (draft, 0);
                }
                None => self.fruitless += 1,
            }
            if is_stuck || self.fruitless % CHAINS_TO_STALL == CHAINS_TO_STALL - 1 {
                break;
            }
        }
        Ok(None)
    }

    /// The end of one chain of changes, if it fits better.
    fn chain(&self, rerunner: &mut Rerunner<'_, '_>) -> Result<Option<Verdict>, Halt> {
        // A random number tells the demands of this chain from those of earlier ones.
        let chain = rerunner.stream.word() as u32;
        let (mut latest, mut displaced) = (None, Vec::new());
        for _ in 0..MAX_CHAIN {
            let Draft { line, rest, mismatch } = &**latest.as_ref().unwrap_or(&self.best);
            let mut change = Change::new(line, self.fruitless, &mut displaced, rerunner);
            change.towards(mismatch, chain);
            let Some((from, mut plan)) = change.finish() else { break };
            plan.extend(rest);
            let (chain, proposal) = (Some(chain), Proposal::Prior);
            let scenario = Scenario { plan: &plan, displaced: &displaced, chain, proposal };
            let draft = match rerunner.rerun(&from, scenario)? {
                Err(draft) if draft.fit() <= self.best.fit() => draft,
                better => return Ok(Some(better)),
            };
            let has_clear_cure =
                draft.mismatch.is_refusal || draft.mismatch.fault == Fault::Exhausted;
            let persistence = if self.fruitless < 4 { 0.3 } else { 0.6 };
            if !has_clear_cure && rerunner.stream.unit() > persistence {
                break;
            }
            latest = Some(draft);
        }
        Ok(None)
    }

    fn restart(&mut self, rerunner: &mut Rerunner<'_, '_>) -> Result<Verdict, Halt> {
        let line = &self.best.line;
        let kept = line.supposed.len().saturating_sub(self.to_give_up);
        self.to_give_up = self.to_give_up.saturating_mul(2);
        let end = if kept == 0 { Line::beginning().end } else { line.supposed.since(kept)[0].at };
        rerunner.rerun(&line.cut(end, kept), Scenario::unplanned(Proposal::Prior))
    }
}

/// One Metropolis step, which makes copies of a line differ (the resample-move algorithm of Gilks and
/// Berzuini 2001). `None` if the line stays as it is.
pub fn rejuvenate(line: &Line, rerunner: &mut Rerunner<'_, '_>) -> Result<Option<Line>, Halt> {
    let mut displaced = Vec::new();
    let mut change = Change::new(line, 0, &mut displaced, rerunner);
    change.at_random();
    let Some((from, plan)) = change.finish() else { return Ok(None) };
    let scenario =
        Scenario { plan: &plan, displaced: &displaced, chain: None, proposal: Proposal::Prior };
    Ok(rerunner.rerun(&from, scenario)?.ok().filter(|other| {
        let odds = libm::exp(other.end.log_likelihood - line.end.log_likelihood);
        other.end.history != line.end.history && rerunner.stream.unit() < odds
    }))
}
