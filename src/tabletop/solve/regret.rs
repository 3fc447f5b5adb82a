//! An equilibrium of a game with secrets, by counterfactual regret minimisation.
//!
//! The variant is predictive and discounted (PDCFR+, Xu and others 2024): regrets stay above 0 and
//! fade, each strategy expects the last regrets again, and late iterations count most.

use super::sequences::{SequenceForm, Situation, Situations};
use crate::game::{Monitor, Stop};

/// The powers of the iteration's number by which regrets, and the average strategy, are weighted.
const REGRET_POWER: f64 = 2.3;
const AVERAGE_POWER: f64 = 5.0;
const ITERATIONS_BETWEEN_CHECKS: usize = 16;

pub struct Equilibrium {
    /// By seat, the probability of each sequence.
    pub plans: [Vec<f64>; 2],
    /// By seat, what each sequence is worth against the other's plan.
    pub values: [Vec<f64>; 2],
    pub iterations: usize,
}

impl Equilibrium {
    /// The mean of what best responses gain.
    pub fn exploitability(&self) -> f64 {
        self.values[0][0].midpoint(self.values[1][0]).max(0.0)
    }

    /// The first player's expected payoff. The true value is within the exploitability of it.
    pub fn value(&self) -> f64 {
        self.values[0][0].midpoint(-self.values[1][0])
    }
}

/// Stops at `tolerance`, or once `max_work` payoffs and sequences have been visited.
pub fn solve(
    form: &SequenceForm,
    tolerance: f64,
    max_work: usize,
    monitor: Monitor<'_>,
) -> Result<Equilibrium, Stop> {
    if form.players.iter().any(|player| player.list.is_empty()) {
        return Ok(alone(form));
    }
    let size =
        form.payoffs.len() + form.players.iter().map(|player| player.sequences).sum::<usize>();
    let mut learners = form.players.each_ref().map(Learner::new);
    let mut iteration = 0;
    loop {
        iteration += 1;
        let time = iteration as f64;
        let weight = libm::pow(time - 1.0, REGRET_POWER);
        let fading = [weight / (weight + 1.0), libm::pow(1.0 - 1.0 / time, AVERAGE_POWER)];
        for seat in 0..2 {
            let [learner, other] =
                learners.get_disjoint_mut([seat, 1 - seat]).expect("seats differ");
            form.earnings(seat, &other.plan, &mut learner.values);
            learner.learn(fading);
        }
        if iteration % ITERATIONS_BETWEEN_CHECKS == 0 {
            monitor.report((iteration * size) as f64 / max_work as f64)?;
            let found = judged(form, learners.each_ref().map(Learner::average), iteration);
            if found.exploitability() <= tolerance || iteration * size > max_work {
                return Ok(found);
            }
        }
    }
}

fn judged(form: &SequenceForm, plans: [Vec<f64>; 2], iterations: usize) -> Equilibrium {
    let values = [0, 1].map(|seat| form.best_response(seat, &plans[1 - seat]));
    Equilibrium { plans, values, iterations }
}

/// Where only one seat has choices, its best response is the solution.
fn alone(form: &SequenceForm) -> Equilibrium {
    let seat = usize::from(form.players[0].list.is_empty());
    let values = form.best_response(seat, &[1.0]);
    let mut plans = [vec![1.0], vec![1.0]];
    let plan = &mut plans[seat];
    plan.resize(values.len(), 0.0);
    for Situation { parent, sequences, .. } in &form.players[seat].list {
        let top = values[sequences.clone()].iter().copied().fold(f64::MIN, f64::max);
        let best =
            sequences.clone().filter(|&sequence| top - values[sequence] <= 1e-12 * top.abs());
        let share = plan[*parent] / best.clone().count() as f64;
        best.for_each(|sequence| plan[sequence] = share);
    }
    judged(form, plans, 0)
}

/// One player's state. Each list is by sequence.
struct Learner<'a> {
    situations: &'a [Situation],
    regrets: Vec<f64>,
    /// The probability of the sequence's last option, and of the whole sequence.
    strategy: Vec<f64>,
    plan: Vec<f64>,
    total_plan: Vec<f64>,
    values: Vec<f64>,
}

impl<'a> Learner<'a> {
    fn new(Situations { list, sequences }: &'a Situations) -> Self {
        let [regrets, mut strategy, plan, total_plan, values] =
            [(); 5].map(|()| vec![0.0; *sequences]);
        for Situation { sequences, .. } in list {
            strategy[sequences.clone()].fill(1.0 / sequences.len() as f64);
        }
        let mut learner = Self { situations: list, regrets, strategy, plan, total_plan, values };
        learner.follow_strategy();
        learner
    }

    fn follow_strategy(&mut self) {
        self.plan[0] = 1.0;
        for Situation { parent, sequences, .. } in self.situations {
            let reach = self.plan[*parent];
            let options =
                self.plan[sequences.clone()].iter_mut().zip(&self.strategy[sequences.clone()]);
            options.for_each(|(plan, probability)| *plan = reach * probability);
        }
    }

    /// Updates the regrets. `values` has what each sequence earned directly, without its continuations.
    fn learn(&mut self, [regret_fading, average_fading]: [f64; 2]) {
        for Situation { parent, sequences, .. } in self.situations.iter().rev() {
            let values = &self.values[sequences.clone()];
            let strategy = &mut self.strategy[sequences.clone()];
            let mean: f64 = values.iter().zip(&*strategy).map(|(value, share)| value * share).sum();
            let mut total = 0.0;
            for (regret, value, share) in
                itertools::izip!(&mut self.regrets[sequences.clone()], values, &mut *strategy)
            {
                *regret = (*regret * regret_fading + value - mean).max(0.0);
                *share = (*regret * regret_fading + value - mean).max(0.0);
                total += *share;
            }
            if total > 0.0 {
                strategy.iter_mut().for_each(|share| *share /= total);
            } else {
                strategy.fill(1.0 / sequences.len() as f64);
            }
            self.values[*parent] += mean;
        }
        self.follow_strategy();
        for (total, plan) in self.total_plan.iter_mut().zip(&self.plan) {
            *total = *total * average_fading + plan;
        }
    }

    fn average(&self) -> Vec<f64> {
        self.total_plan.iter().map(|total| total / self.total_plan[0]).collect()
    }
}
