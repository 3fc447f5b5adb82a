//! Plays lines on without changing them, and weighs those that fit by Bayes's rule.

use std::cmp::Reverse;

use itertools::iproduct;

use super::line::Line;
use super::particle::Weights;
use super::proposal::{Odometer, Proposal};
use super::rerun::{Draft, Rerunner, Scenario};
use crate::tabletop::engine::Halt;

/// Sampling is given up if fewer than two of this many games fit.
const TRIES_TO_JUDGE: usize = 24;

/// Every way in which the parents can be played on. `None` if that takes more than so many `reruns`,
/// or goes on past the `deadline`.
pub fn enumerate(
    parents: &[Line],
    reruns: usize,
    deadline: u64,
    rerunner: &mut Rerunner<'_, '_>,
) -> Result<Option<Vec<Line>>, Halt> {
    let (mut lines, mut done) = (Vec::new(), 0);
    for parent in parents {
        let mut odometer = Odometer::new();
        loop {
            if rerunner.now() > deadline {
                return Ok(None);
            }
            let scenario = Scenario::unplanned(Proposal::Exhaustive(&mut odometer));
            lines.extend(rerunner.rerun(parent, scenario)?);
            done += 1;
            if done.max(odometer.estimate().saturating_mul(parents.len())) > reruns {
                return Ok(None);
            }
            if !odometer.advance() {
                break;
            }
        }
    }
    Ok(Some(lines))
}

/// The lines that some parents were played on to.
#[derive(Default)]
pub struct Sample {
    pub fitting: Vec<Line>,
    /// The number of independent lines of equal weight that those are worth.
    pub effective_size: f64,
    /// The rest. Each parent's first comes before any parent's second, and then the nearer before the further.
    pub drafts: Vec<Draft>,
}

/// Plays the parents on at random, about `tries` times in all, or until the `deadline`.
pub fn sample(
    parents: &[Line],
    tries: usize,
    deadline: u64,
    rerunner: &mut Rerunner<'_, '_>,
) -> Result<Sample, Halt> {
    let (mut fitting, mut parent_of, mut drafts) = (Vec::new(), Vec::new(), Vec::new());
    let mut visit = Vec::from_iter(0..parents.len());
    rerunner.stream.shuffle(&mut visit);
    let children = (tries / parents.len()).max(1);
    let mut is_forced = vec![false; parents.len()];
    // Child by child, so that the first few tries are of many parents.
    for (child, &at) in iproduct!(0..children, &visit) {
        if is_forced[at] {
            continue;
        }
        let tried = fitting.len() + drafts.len();
        let is_hopeless =
            tried == TRIES_TO_JUDGE && fitting.len() < 2 && !is_forced.contains(&true);
        if is_hopeless || (tried > 0 && rerunner.now() > deadline) {
            break;
        }
        let scenario = Scenario::unplanned(Proposal::defensive(rerunner.stream));
        let verdict = rerunner.rerun(&parents[at], scenario)?;
        let supposed = verdict.as_ref().unwrap_or_else(|draft| &draft.line).supposed.len();
        // With nothing new to suppose, every child would be the same.
        is_forced[at] = child == 0 && supposed == parents[at].supposed.len();
        match verdict {
            Ok(mut line) => {
                if !is_forced[at] {
                    line.log_weight -= libm::log(children as f64);
                }
                fitting.push(line);
                parent_of.push(at);
            }
            Err(draft) => drafts.push((child, draft)),
        }
    }
    drafts.sort_by_key(|(child, draft)| (*child, Reverse(draft.fit())));
    Ok(Sample {
        effective_size: effective_size(&fitting, &parent_of, parents),
        fitting,
        drafts: drafts.into_iter().map(|(_, draft)| *draft).collect(),
    })
}

/// Kish's formula. Children of one parent share its hidden outcomes, so they count as one, unless it
/// had none.
fn effective_size(children: &[Line], parent_of: &[usize], parents: &[Line]) -> f64 {
    if children.is_empty() {
        return 0.0;
    }
    let mut families = vec![0.0; parents.len()];
    for (weight, &at) in Weights::of_lines(children).0.into_iter().zip(parent_of) {
        if parents[at].supposed.len() == 0 { families.push(weight) } else { families[at] += weight }
    }
    1.0 / families.iter().map(|weight| weight * weight).sum::<f64>()
}
