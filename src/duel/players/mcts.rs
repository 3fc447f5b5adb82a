//! Monte Carlo tree search, by Kocsis and Szepesvári's UCT.

use std::ops::Range;
use std::sync::Arc;

use super::player::{Agent, Failure, Player, Situation, Traits};
use crate::duel::rules::{Playout, Rules, Value};
use crate::duel::solve::SharedGame;
use crate::duel::terms::usual_limit;
use crate::input::Problem;
use crate::random::Stream;

/// A tree this large grows no more.
const MAX_NODES: usize = 5_000_000;
const ROOT: usize = 0;

pub struct Mcts<R: Rules> {
    pub game: Arc<SharedGame<R>>,
    pub playouts: u32,
    pub exploration: f64,
}

struct Node<M> {
    /// The move that leads here, and the points that it has earned for its maker.
    mv: Option<M>,
    points: f64,
    visits: u32,
    children: Range<usize>,
}

struct Tree<'a, R: Rules> {
    player: &'a Mcts<R>,
    nodes: Vec<Node<R::Move>>,
    path: Vec<usize>,
    scratch: Vec<R::Move>,
    visited: u64,
}

impl<R: Rules> Player<R> for Mcts<R> {
    fn traits(&self) -> Traits {
        Traits { thinks_at_random: true, ..Traits::default() }
    }

    fn agent(&self) -> Box<dyn Agent<R> + '_> {
        Box::new(Tree {
            player: self,
            nodes: Vec::new(),
            path: Vec::new(),
            scratch: Vec::new(),
            visited: 0,
        })
    }
}

impl<M> Node<M> {
    fn new(mv: Option<M>) -> Self {
        Self { mv, points: 0.0, visits: 0, children: 0..0 }
    }
}

impl<R: Rules> Tree<'_, R> {
    /// Walks down to a position not yet visited, plays on at random, and credits the path.
    fn grow(&mut self, mut position: R::Position, stream: &mut Stream) {
        let rules = &self.player.game.rules;
        let mut here = ROOT;
        self.path.clear();
        self.path.push(here);
        while (here == ROOT || self.nodes[here].visits > 0) && rules.outcome(&position).is_none() {
            if self.nodes[here].children.is_empty() && self.nodes.len() < MAX_NODES {
                self.expand(here, &position, stream);
            }
            let Some(child) = self.select(here) else { break };
            let Some(mv) = self.nodes[child].mv else { break };
            position = rules.play(&position, mv);
            here = child;
            self.path.push(here);
        }
        let limit = usual_limit(rules).unwrap_or(usize::MAX);
        let Playout { last, plies } =
            rules.playout(&position, limit, &mut self.scratch, |_, count| stream.below(count));
        self.visited += (self.path.len() + plies) as u64;
        let mut value = rules.outcome(&last).map_or(Value::Draw, |value| value.after(plies));
        for &index in self.path.iter().rev() {
            value = -value;
            self.nodes[index].visits += 1;
            self.nodes[index].points += value.points();
        }
    }

    /// The children are shuffled, so that ties favour no move.
    fn expand(&mut self, index: usize, position: &R::Position, stream: &mut Stream) {
        self.scratch.clear();
        self.player.game.rules.moves(position, &mut self.scratch);
        stream.shuffle(&mut self.scratch);
        self.nodes[index].children = self.nodes.len()..self.nodes.len() + self.scratch.len();
        self.nodes.extend(self.scratch.iter().map(|&mv| Node::new(Some(mv))));
    }

    fn select(&self, parent: usize) -> Option<usize> {
        let Node { children, visits, .. } = &self.nodes[parent];
        let bonus = self.player.exploration * libm::log(f64::from(*visits).max(1.0)).sqrt();
        let promise = |child: usize| match &self.nodes[child] {
            Node { visits: 0, .. } => f64::INFINITY,
            Node { points, visits, .. } => {
                points / f64::from(*visits) + bonus / f64::from(*visits).sqrt()
            }
        };
        children
            .clone()
            .map(|child| (promise(child), child))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, child)| child)
    }
}

impl<R: Rules> Agent<R> for Tree<'_, R> {
    fn begin(&mut self) -> Result<(), Problem> {
        self.visited = 0;
        Ok(())
    }

    fn best_moves(
        &mut self,
        decision: Situation<'_, R>,
        moves: &mut Vec<R::Move>,
    ) -> Result<(), Failure> {
        self.nodes.clear();
        self.nodes.push(Node::new(None));
        for _ in 0..self.player.playouts {
            self.grow(*decision.position, decision.stream);
        }
        let best = self.nodes[self.nodes[ROOT].children.clone()]
            .iter()
            .max_by(|a, b| a.visits.cmp(&b.visits).then(a.points.total_cmp(&b.points)));
        moves.extend(best.and_then(|node| node.mv));
        Ok(())
    }

    fn nodes(&self) -> u64 {
        self.visited
    }
}
