//! A second look at the network's best moves, in imagined worlds.
//!
//! A move's hazard is measured in many worlds by the relaxed game, which is cheap. What it leads to
//! is judged by the network in fewer. Every move meets the same worlds.

use rustc_hash::FxHashMap;

use super::{Critic, argmax, mix};
use crate::games::shanghai::deal::Kind;
use crate::games::shanghai::fair::{Choice, Guesser, Heap, Moves, Relaxed, Survivors};
use crate::random::Stream;

/// The most moves that are measured and then judged, and the share of the best chance that they need.
const MEASURED: (usize, f32) = (8, 0.85);
const JUDGED: (usize, f32) = (3, 0.95);

/// Hazards are measured in this many worlds for each in which moves are judged.
const HAZARD_WORLDS: usize = 4;
/// The network's own opinion of a hazard counts as this many worlds, and of a prospect as this many.
const HAZARD_PRIOR: f32 = 50.0;
const PROSPECT_PRIOR: f32 = 8.0;
/// The share of its first opinion of a prospect that it keeps, however many worlds are judged.
const TRUST: f32 = 0.2;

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

impl<'s> Search<'s, '_> {
    /// The place of the best move.
    pub fn run(mut self, stream: &mut Stream) -> usize {
        let pass = self.critic.judge(self.choice);
        let candidate =
            |index| Candidate { index, safety: pass.safety(index), prospect: pass.prospect(index) };
        let mut candidates = Vec::from_iter((0..self.choice.moves.all().len()).map(candidate));
        if shortlist(&mut candidates, MEASURED) {
            let worlds = self.measure_hazards(&mut candidates, stream);
            if shortlist(&mut candidates, JUDGED) {
                self.judge_prospects(&mut candidates, &worlds);
            }
        }
        candidates[argmax(candidates.iter().map(Candidate::chance))].index
    }

    /// Gives the first worlds that were not lost already, each with the moves that survive it.
    fn measure_hazards(
        &mut self,
        candidates: &mut [Candidate],
        stream: &mut Stream,
    ) -> Vec<(Heap<'s>, Survivors)> {
        let mut guesser = Guesser::new(self.choice.sight);
        let (count, prior) = match guesser.is_certain() {
            true => (1, f32::EPSILON),
            false => (HAZARD_WORLDS * self.worlds, HAZARD_PRIOR),
        };
        let (mut kept, mut alive) = (Vec::new(), Vec::new());
        let judged = guesser.whole_turns(self.worlds);
        for number in 0..count {
            let world = guesser.turn(number, stream);
            let survivors = self.relaxed.play(world, self.choice.moves.all());
            if survivors.before() {
                alive.push(survivors);
                kept.extend((number < judged).then(|| (world.clone(), survivors)));
            }
        }
        for Candidate { index, safety, .. } in candidates {
            let lived = alive.iter().filter(|survivors| survivors.after(*index)).count();
            *safety = (prior * *safety + lived as f32) / (prior + alive.len() as f32);
        }
        kept
    }

    fn judge_prospects(&mut self, candidates: &mut [Candidate], worlds: &[(Heap<'s>, Survivors)]) {
        // Worlds that look alike after a move are judged once.
        let mut known = FxHashMap::<Vec<Kind>, f32>::default();
        let mut moves = Moves::default();
        for Candidate { index, prospect, .. } in candidates {
            let (mut sum, mut count) = (0.0, 0.0);
            for (world, _) in worlds.iter().filter(|(_, survivors)| survivors.after(*index)) {
                let mut world = world.clone();
                world.take(self.choice.moves.all()[*index].pair);
                let sight = world.settle(&mut moves);
                sum += *known.entry(sight.faces().to_vec()).or_insert_with(|| {
                    self.relaxed.drop_lost(&sight, &mut moves);
                    if moves.all().is_empty() {
                        return world.is_cleared().into();
                    }
                    let pass = self.critic.judge(Choice { sight: &sight, moves: &moves });
                    mix(pass.worth(), pass.chances().fold(0.0, f32::max), 0.5)
                });
                count += 1.0;
            }
            let judged = (sum + PROSPECT_PRIOR * *prospect) / (count + PROSPECT_PRIOR);
            *prospect = mix(judged, *prospect, TRUST);
        }
    }
}

/// Keeps the best, and says whether there is still a choice.
fn shortlist(candidates: &mut Vec<Candidate>, (most, share): (usize, f32)) -> bool {
    candidates.sort_by(|a, b| b.chance().total_cmp(&a.chance()));
    candidates.truncate(most);
    let least = share * candidates[0].chance();
    candidates.retain(|candidate| candidate.chance() >= least);
    candidates.len() > 1
}
