//! Best play with nothing hidden: backward induction, with strategy iteration inside each strongly connected
//! component.
//!
//! Payoffs are the first player's, less what endless play is worth, so that endless play is 0.

use std::collections::VecDeque;
use std::slice::from_ref;

use crate::game::Monitor;
use crate::tabletop::graph::{END, Edge, Graph, Setback, expectations, for_each_component};

/// Values that differ by less than this share of the largest payoff are equal.
const TIE: f64 = 1e-12;
const MAX_WARM_UP_SWEEPS: usize = 1000;
const MAX_EVALUATIONS: usize = 10_000;
const OUTSIDE: u32 = u32::MAX;

pub struct BestPlay {
    /// By node.
    pub values: Vec<f64>,
    /// By edge, whether it is an option that best play may take.
    pub is_best: Vec<bool>,
}

/// Best play where nothing is hidden, in the first player's scores.
pub struct OpenSolution {
    pub value: f64,
    /// The chance that the game ends, for a lone player or a team.
    pub ends: f64,
    /// By edge, the score with best play after it, and whether best play may take it.
    pub scores: Vec<f64>,
    pub is_best: Vec<bool>,
}

/// +1 for the seat that wants the payoff high.
pub fn sign(seat: u8) -> f64 {
    if seat == 0 { 1.0 } else { -1.0 }
}

/// What becomes of play that goes on for ever.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Endless {
    /// It adds nothing to the payoff.
    Neutral,
    /// It is no way to play. All decisions must be the first seat's, and an end within reach of each.
    Forbidden,
}

/// `payoffs` has one for each of the graph's rewards.
pub fn solve(
    graph: &Graph,
    payoffs: &[f64],
    endless: Endless,
    monitor: Monitor<'_>,
) -> Result<BestPlay, Setback> {
    let tie = TIE * payoffs.iter().fold(0.0, |most, payoff| payoff.abs().max(most));
    let (mut values, mut is_best) = (vec![0.0; graph.nodes.len()], vec![false; graph.edges.len()]);
    let mut places = vec![OUTSIDE; graph.nodes.len()];
    for_each_component(
        graph.nodes.len(),
        |node| graph.edges_of(node),
        |component| {
            let worth = |edge: &Edge| payoffs[edge.reward as usize] + values[edge.to as usize];
            let (node, edges) = (component[0] as usize, graph.edges_of(component[0] as usize));
            if component.len() == 1 && edges.iter().all(|edge| edge.to as usize != node) {
                values[node] = match graph.decision_at(node).map(|decision| sign(decision.seat)) {
                    None => edges.iter().map(|edge| edge.weight * worth(edge)).sum(),
                    Some(sign) => {
                        let top =
                            edges.iter().map(|edge| sign * worth(edge)).fold(f64::MIN, f64::max);
                        for (number, edge) in graph.nodes[node].edges.clone().zip(edges) {
                            is_best[number as usize] = sign * worth(edge) >= top - tie;
                        }
                        sign * top
                    }
                };
                return Ok(());
            }
            monitor.check()?;
            component.iter().zip(1..).for_each(|(&node, place)| places[node as usize] = place);
            let mut circle = Circle::new(graph, component, &places, payoffs, worth, tie);
            let mut best = circle.solve(endless, monitor)?.into_iter();
            for (&node, totals) in component.iter().zip(circle.totals.chunks(2).skip(1)) {
                let node = node as usize;
                (values[node], places[node]) = (totals[0], OUTSIDE);
                for (edge, best) in graph.nodes[node].edges.clone().zip(&mut best) {
                    is_best[edge as usize] = best;
                }
            }
            Ok::<_, Setback>(())
        },
    )?;
    Ok(BestPlay { values, is_best })
}

/// A strongly connected component as a game of its own, which ends where play leaves it. Its nodes
/// are called spots.
struct Circle {
    /// The first is [`END`].
    spots: Vec<Spot>,
    edges: Vec<Edge>,
    /// By reward, and then by spot: a payoff and a number of steps.
    rewards: Vec<f64>,
    totals: Vec<f64>,
    /// Whether any edge within the component has a payoff.
    has_earnings: bool,
    tie: f64,
    evaluations: usize,
}

#[derive(Clone, Default)]
struct Spot {
    edges: std::ops::Range<usize>,
    seat: Option<u8>,
    /// The edge that the current strategy takes.
    choice: usize,
}

impl Circle {
    fn new(
        graph: &Graph,
        component: &[u32],
        places: &[u32],
        payoffs: &[f64],
        worth: impl Fn(&Edge) -> f64,
        tie: f64,
    ) -> Self {
        let (mut spots, mut edges, mut rewards) =
            (vec![Spot::default()], Vec::new(), vec![0.0, 1.0]);
        let mut has_earnings = false;
        for &node in component {
            let first = edges.len();
            edges.extend(graph.edges_of(node as usize).iter().map(|edge| {
                let (to, payoff) = match (places[edge.to as usize], payoffs[edge.reward as usize]) {
                    (OUTSIDE, _) => (END as u32, worth(edge)),
                    (to, 0.0) => return Edge { to, reward: 0, ..*edge },
                    earning => {
                        has_earnings = true;
                        earning
                    }
                };
                rewards.extend([payoff, 1.0]);
                Edge { to, reward: rewards.len() as u32 / 2 - 1, ..*edge }
            }));
            let seat = graph.decision_at(node as usize).map(|decision| decision.seat);
            spots.push(Spot { edges: first..edges.len(), seat, choice: first });
        }
        let totals = vec![0.0; 2 * spots.len()];
        Self { totals, spots, edges, rewards, has_earnings, tie, evaluations: 0 }
    }

    /// By edge, whether best play may take it.
    fn solve(&mut self, endless: Endless, monitor: Monitor<'_>) -> Result<Vec<bool>, Setback> {
        let first_seats = match endless {
            Endless::Neutral => self.optimise_both(monitor)?,
            Endless::Forbidden => self.optimise_to_an_end(monitor)?,
        };
        let mut is_best = Vec::with_capacity(self.edges.len());
        for (place, spot) in self.spots.iter().enumerate() {
            let choice = if spot.seat == Some(0) { first_seats[place].choice } else { spot.choice };
            let steps = |edge: usize| self.totals[2 * self.edges[edge].to as usize + 1];
            // Whoever gains by an end must not wander among options that merely keep the value.
            let must_hurry = endless == Endless::Forbidden
                || spot.seat.is_some_and(|seat| sign(seat) * self.value(place) > self.tie);
            is_best.extend(spot.edges.clone().map(|edge| {
                let is_prompt = !must_hurry || steps(edge) <= steps(choice) * (1.0 + TIE);
                edge == choice || (self.keeps_value(place, edge) && is_prompt)
            }));
        }
        Ok(is_best)
    }

    /// Leaves the second seat's best strategy in the spots, and returns them with the first seat's.
    fn optimise_both(&mut self, monitor: Monitor<'_>) -> Result<Vec<Spot>, Setback> {
        self.warm_up(monitor)?;
        self.evaluate(monitor)?;
        // A best reply need not be a best strategy, so each seat's is found in its own turn.
        self.optimise(0, monitor)?;
        let first_seats = self.spots.clone();
        self.optimise(1, monitor)?;
        Ok(first_seats)
    }

    /// Policy iteration from a strategy that ends. A switch that gains can lead to endless play only
    /// round a circle that earns for ever (Bertsekas and Tsitsiklis 1991).
    fn optimise_to_an_end(&mut self, monitor: Monitor<'_>) -> Result<Vec<Spot>, Setback> {
        self.head_for_the_end();
        self.evaluate(monitor)?;
        while self.switch_all(0) {
            self.evaluate(monitor)?;
        }
        Ok(self.spots.clone())
    }

    /// Makes each choice the first edge of a shortest way out.
    fn head_for_the_end(&mut self) {
        let mut entries = vec![Vec::new(); self.spots.len()];
        for (place, spot) in self.spots.iter().enumerate() {
            for edge in spot.edges.clone().filter(|&edge| self.edges[edge].weight > 0.0) {
                entries[self.edges[edge].to as usize].push((place, edge));
            }
        }
        let mut is_reached = vec![false; self.spots.len()];
        let mut waiting = VecDeque::from([END]);
        while let Some(next) = waiting.pop_front() {
            for &(place, edge) in &entries[next] {
                if !std::mem::replace(&mut is_reached[place], true) {
                    self.spots[place].choice = edge;
                    waiting.push_back(place);
                }
            }
        }
    }

    fn value(&self, place: usize) -> f64 {
        self.totals[2 * place]
    }

    fn worth(&self, edge: usize) -> f64 {
        let Edge { to, reward, .. } = self.edges[edge];
        self.rewards[2 * reward as usize] + self.value(to as usize)
    }

    fn keeps_value(&self, place: usize, edge: usize) -> bool {
        (self.worth(edge) - self.value(place)).abs() <= self.tie
    }

    /// Takes a spot's best edge, if that is clearly better than its choice.
    fn switch(&mut self, place: usize, seat: u8) -> bool {
        let Spot { ref edges, choice, .. } = self.spots[place];
        let gain = |edge: usize| sign(seat) * (self.worth(edge) - self.worth(choice));
        let best = edges.clone().max_by(|&a, &b| gain(a).total_cmp(&gain(b)));
        let better = best.filter(|&best| gain(best) > self.tie);
        self.spots[place].choice = better.unwrap_or(choice);
        better.is_some()
    }

    /// Value iteration. It can settle on wrong values, so it only gives strategy iteration a good start.
    fn warm_up(&mut self, monitor: Monitor<'_>) -> Result<(), Setback> {
        for _ in 0..MAX_WARM_UP_SWEEPS {
            monitor.check()?;
            let mut change: f64 = 0.0;
            for place in 1..self.spots.len() {
                let value = match self.spots[place].seat {
                    Some(seat) => {
                        self.switch(place, seat);
                        self.worth(self.spots[place].choice)
                    }
                    None => {
                        let edges = self.spots[place].edges.clone();
                        edges.map(|edge| self.edges[edge].weight * self.worth(edge)).sum()
                    }
                };
                change = change.max((value - self.value(place)).abs());
                self.totals[2 * place] = value;
            }
            if change <= 1e7 * self.tie {
                break;
            }
        }
        Ok(())
    }

    fn evaluate(&mut self, monitor: Monitor<'_>) -> Result<(), Setback> {
        self.evaluations += 1;
        if self.evaluations > MAX_EVALUATIONS {
            let why = "Play goes round in circles that could not be settled; try a shorter game.";
            return Err(Setback::Unsolved(why.to_owned()));
        }
        let taken = |place: usize| match &self.spots[place] {
            &Spot { seat: Some(_), choice, .. } => from_ref(&self.edges[choice]),
            Spot { edges, .. } => &self.edges[edges.clone()],
        };
        self.totals = expectations(self.spots.len(), taken, &self.rewards, 2, monitor)?;
        if self.has_earnings {
            let sizes = self.totals.iter().step_by(2).map(|value| value.abs());
            if !sizes.clone().all(f64::is_finite) {
                let why = "Play can go round in circles and earn points for ever, so no score is the best. Give the game a sure end.";
                return Err(Setback::Unsolved(why.to_owned()));
            }
            // Values can now be far larger than any one payoff, and so can their rounding errors.
            self.tie = self.tie.max(TIE * sizes.fold(0.0, f64::max));
        }
        Ok(())
    }

    /// Improves a seat's strategy against the best reply, until no switch helps (Hoffman and Karp 1966).
    fn optimise(&mut self, seat: u8, monitor: Monitor<'_>) -> Result<(), Setback> {
        while self.improve(1 - seat, false) || self.improve(seat, true) {
            self.evaluate(monitor)?;
        }
        Ok(())
    }

    fn improve(&mut self, seat: u8, other_may_reply: bool) -> bool {
        self.switch_all(seat) || self.stall(seat, other_may_reply)
    }

    fn switch_all(&mut self, seat: u8) -> bool {
        let mut is_improved = false;
        for place in 1..self.spots.len() {
            is_improved |= self.spots[place].seat == Some(seat) && self.switch(place, seat);
        }
        is_improved
    }

    /// Where a seat is behind, endless play is a gain that no single switch shows. This finds where
    /// it can keep play going for ever, short of the other seat's giving something up.
    fn stall(&mut self, seat: u8, other_may_reply: bool) -> bool {
        let is_behind = |place| sign(seat) * self.value(place) < -self.tie;
        let mut is_trap = Vec::from_iter((0..self.spots.len()).map(is_behind));
        let way_round = |is_trap: &[bool], place: usize| {
            let stays = |edge: &usize| is_trap[self.edges[*edge].to as usize];
            let Spot { ref edges, seat: chooser, choice } = self.spots[place];
            let mut keeping = edges.clone().filter(|&edge| self.keeps_value(place, edge));
            match chooser {
                Some(chooser) if chooser == seat => [choice].into_iter().chain(keeping).find(stays),
                Some(_) => Some(choice)
                    .filter(stays)
                    .filter(|_| !other_may_reply || keeping.all(|edge| stays(&edge))),
                None => edges.clone().all(|edge| stays(&edge)).then_some(choice),
            }
        };
        let mut is_shrinking = true;
        while std::mem::take(&mut is_shrinking) {
            for place in 1..self.spots.len() {
                if is_trap[place] && way_round(&is_trap, place).is_none() {
                    (is_trap[place], is_shrinking) = (false, true);
                }
            }
        }
        let trapped = (0..self.spots.len()).filter(|&place| is_trap[place]);
        let ways =
            Vec::from_iter(trapped.filter_map(|place| Some((place, way_round(&is_trap, place)?))));
        let mut is_changed = false;
        for (place, way) in ways {
            is_changed |= std::mem::replace(&mut self.spots[place].choice, way) != way;
        }
        is_changed
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::tabletop::Key;
    use crate::tabletop::graph::{Decision, Node};
    use crate::testing::seeded;

    const SPOTS: usize = 7;
    const PAYOFFS: [f64; 5] = [0.0, -2.0, -1.0, 1.0, 3.0];

    /// Each spot is a seat's or, as 2, chance's, and has two edges. A target past the spots is an end.
    fn graph_of(spots: &[(u8, [usize; 2])]) -> Graph {
        let mut graph = Graph { nodes: vec![Node::default()], ..Graph::default() };
        for &(seat, targets) in spots {
            let first = graph.edges.len() as u32;
            graph.edges.extend(targets.map(|target| Edge {
                to: if target < SPOTS { target as u32 + 1 } else { 0 },
                reward: (target + 1).saturating_sub(SPOTS) as u32,
                weight: if seat == 2 { 0.5 } else { 1.0 },
            }));
            let decision = (seat < 2).then_some(graph.decisions.len() as u32);
            graph.decisions.push(Decision { situation: Key::NOTHING, first_option: 0, seat });
            graph.nodes.push(Node { edges: first..first + 2, decision });
        }
        graph
    }

    /// The first spot's value, by many plain steps, where each takes its first edge with this chance.
    fn value_of(graph: &Graph, chances: &[f64]) -> f64 {
        let mut values = [0.0; SPOTS + 1];
        for _ in 0..3000 {
            for node in 1..=SPOTS {
                let worth = |edge: Edge| PAYOFFS[edge.reward as usize] + values[edge.to as usize];
                let (edges, chance) = (graph.edges_of(node), chances[node - 1]);
                values[node] = chance * worth(edges[0]) + (1.0 - chance) * worth(edges[1]);
            }
        }
        values[1]
    }

    proptest! {
        #![proptest_config(seeded(400))]

        /// Neither seat can do better against what is found, with any strategy at all.
        #[test]
        fn no_reply_beats_the_solution(spots in prop::collection::vec((0..3u8, [0..SPOTS + 4, 0..SPOTS + 4]), SPOTS)) {
            let graph = graph_of(&spots);
            let BestPlay { values, is_best } = solve(&graph, &PAYOFFS, Endless::Neutral, Monitor::NONE).unwrap();
            for replier in 0..2 {
                let chances = spots.iter().zip(is_best.chunks(2)).map(|(&(seat, _), best)| match (seat, best) {
                    _ if seat == replier => vec![0.0, 1.0],
                    (2, _) | (_, [true, true]) => vec![0.5],
                    _ => vec![f64::from(best[0])],
                });
                let replies = chances.multi_cartesian_product().map(|chances| sign(replier) * value_of(&graph, &chances));
                let best = sign(replier) * replies.fold(f64::MIN, f64::max);
                prop_assert!((best - values[1]).abs() < 1e-6, "{best} against {}", values[1]);
            }
        }
    }
}
