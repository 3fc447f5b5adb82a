//! A second look at the network's best moves, in imagined worlds.
//!
//! A move's hazard is measured in many worlds by the relaxed game, which is cheap. What it leads to
//! is judged by the network in fewer. All the moves meet the same worlds.

use rustc_hash::FxHashMap;

use super::{Critic, argmax, mix};
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::fair::{Choice, Guesser, Moves, Relaxed, Sight};
use crate::random::Stream;

/// How far the search is believed over the network's first opinion. The shares are the slopes of
/// what its moves went on to earn on the Turtle, regressed on how the two differed.
struct Trust {
    hazard: f32,
    prospect: f32,
    /// The most moves that are judged, and the share of the best chance that they need.
    judged: (usize, f32),
}

/// Early on, a hazard that one move avoids is only put off.
const EARLY: Trust = Trust { hazard: 0.0, prospect: 0.32, judged: (4, 0.98) };
const LATE: Trust = Trust { hazard: 0.75, prospect: 0.58, judged: (4, 0.85) };
/// It is late when fewer tiles than this are hidden.
const FEW_HIDDEN: usize = 25;

/// The most moves whose hazards are measured, and the share of the best chance that they need.
const MEASURED: (usize, f32) = (8, 0.7);
/// Hazards are measured in this many worlds for each in which moves are judged.
const HAZARD_WORLDS: usize = 8;
/// The network's own opinion of a hazard counts as this many worlds, and of a prospect as this many.
const HAZARD_PRIOR: f32 = 30.0;
const PROSPECT_PRIOR: f32 = 4.0;
/// A position's worth errs more than its best move's gain does, so the gain counts this many times.
const GAIN_STRESS: f32 = 2.0;

struct Candidate {
    index: usize,
    safety: f32,
    prospect: f32,
}

impl Candidate {
    fn chance(&self) -> f32 {
        self.safety * self.prospect
    }
}

pub struct Search<'s, 'a> {
    pub critic: &'s mut Critic<'a>,
    pub relaxed: &'s mut Relaxed<'a>,
    pub choice: Choice<'s>,
    pub worlds: usize,
}

impl Search<'_, '_> {
    /// The index of the best move.
    pub fn run(mut self, stream: &mut Stream) -> usize {
        let pass = self.critic.judge(self.choice);
        let candidate =
            |index| Candidate { index, safety: pass.safety(index), prospect: pass.prospect(index) };
        let mut candidates = Vec::from_iter((0..self.choice.moves.all().len()).map(candidate));
        let mut guesser = Guesser::new(self.choice.sight);
        let trust = if guesser.hidden() < FEW_HIDDEN { LATE } else { EARLY };
        if trust.hazard > 0.0 && shortlist(&mut candidates, MEASURED) {
            self.measure_hazards(&mut candidates, trust.hazard, &mut guesser, stream);
        }
        if shortlist(&mut candidates, trust.judged) {
            self.judge_prospects(&mut candidates, trust.prospect, &mut guesser, stream);
        }
        candidates[argmax(candidates.iter().map(Candidate::chance))].index
    }

    fn measure_hazards(
        &mut self,
        candidates: &mut [Candidate],
        trust: f32,
        guesser: &mut Guesser<'_>,
        stream: &mut Stream,
    ) {
        let (count, prior, trust) = match guesser.is_certain() {
            true => (1, f32::EPSILON, 1.0),
            false => (guesser.whole_turns(HAZARD_WORLDS * self.worlds), HAZARD_PRIOR, trust),
        };
        let play =
            |number| self.relaxed.play(guesser.turn(number, stream), self.choice.moves.pairs());
        let alive = Vec::from_iter((0..count).map(play).filter(|survivors| survivors.before()));
        for Candidate { index, safety, .. } in candidates {
            let lived = alive.iter().filter(|survivors| survivors.after(*index)).count();
            let measured = (prior * *safety + lived as f32) / (prior + alive.len() as f32);
            *safety = mix(*safety, measured, trust);
        }
    }

    fn judge_prospects(
        &mut self,
        candidates: &mut [Candidate],
        trust: f32,
        guesser: &mut Guesser<'_>,
        stream: &mut Stream,
    ) {
        // Worlds that look alike after a move are judged once.
        let (mut known, mut moves) = (FxHashMap::<Vec<TileKind>, f32>::default(), Moves::default());
        let prior = |candidate: &Candidate| (PROSPECT_PRIOR * candidate.prospect, PROSPECT_PRIOR);
        let mut tallies = Vec::from_iter(candidates.iter().map(prior));
        for number in 0..guesser.whole_turns(self.worlds) {
            let world = guesser.turn(number, stream);
            let survivors = self.relaxed.play(world, self.choice.moves.pairs());
            for (&Candidate { index, .. }, (sum, count)) in candidates.iter().zip(&mut tallies) {
                if survivors.after(index) {
                    let mut world = world.clone();
                    world.take(self.choice.moves.all()[index].pair);
                    let sight = world.settle(&mut moves);
                    let entry = known.entry(sight.faces().to_vec());
                    *sum += *entry.or_insert_with(|| self.worth(&sight, &mut moves));
                    *count += 1.0;
                }
            }
        }
        for (Candidate { prospect, .. }, (sum, count)) in candidates.iter_mut().zip(tallies) {
            *prospect = mix(*prospect, sum / count, trust);
        }
    }

    /// The chance of winning from a position that has no harmless move, and whose moves are listed.
    fn worth(&mut self, sight: &Sight<'_>, moves: &mut Moves) -> f32 {
        self.relaxed.drop_lost(sight, moves);
        if moves.all().is_empty() {
            return sight.heap().is_cleared().into();
        }
        let pass = self.critic.judge(Choice { sight, moves });
        mix(pass.worth(), pass.chances().fold(0.0, f32::max), GAIN_STRESS).clamp(0.0, 1.0)
    }
}

/// Keeps the best candidates, and says whether there is still a choice.
fn shortlist(candidates: &mut Vec<Candidate>, (most, share): (usize, f32)) -> bool {
    candidates.sort_by(|a, b| b.chance().total_cmp(&a.chance()));
    candidates.truncate(most);
    let least = share * candidates[0].chance();
    candidates.retain(|candidate| candidate.chance() >= least);
    candidates.len() > 1
}
