//! Best play for a lone player or a team, who gain nothing by never finishing.
//!
//! First come the options that make an end likeliest. Among those, the scores are raised until every
//! end is worth more than endless play, which the solver takes to be worth 0. Points that are earned on
//! the way have no bound to raise them by, so there endless play is forbidden instead.

use super::minimax::{self, BestPlay, Endless, OpenSolution};
use super::stakes::Stakes;
use crate::game::Monitor;
use crate::tabletop::graph::{Edge, Graph, START, Setback, for_each_component};

/// Chances of an end that differ by less than this are equal. The margin is more than the graph loses to
/// lines that are too unlikely to follow.
pub const TOLERANCE: f64 = 1e-9;

/// Whether play can come back to a position.
pub fn can_stall(graph: &Graph) -> bool {
    let refuse_circle = |component: &[u32]| match *component {
        [node] if graph.edges_of(node as usize).iter().all(|edge| edge.to != node) => Ok(()),
        _ => Err(()),
    };
    for_each_component(graph.nodes.len(), |node| graph.edges_of(node), refuse_circle).is_err()
}

/// All of the graph's decisions must be the first seat's. Options that make an end less likely are
/// replaced in the graph by dead ends.
pub fn solve(
    graph: &mut Graph,
    stakes: Stakes,
    monitor: Monitor<'_>,
) -> Result<OpenSolution, Setback> {
    let is_end = graph.endings();
    let ends = minimax::solve(graph, &is_end, Endless::Neutral, monitor)?.values;
    let chance_to_end = |edge: &Edge| is_end[edge.reward as usize] + ends[edge.to as usize];
    for (node, &best) in graph.nodes.iter().zip(&ends).filter(|(node, _)| node.decision.is_some()) {
        let options = &mut graph.edges[node.edges.start as usize..node.edges.end as usize];
        for option in
            options.iter_mut().filter(|option| chance_to_end(option) < best * (1.0 - TOLERANCE))
        {
            *option = Edge::CUT_OFF;
        }
    }
    if graph.has_earnings() {
        return solve_with_earnings(graph, stakes, &ends, monitor);
    }
    let (least, most) = stakes.score_range(graph, 0);
    let raise = match least {
        _ if least == most => 1.0 - least,
        _ => (most - least) - least,
    };
    let payoffs = stakes
        .payoffs(graph)
        .into_iter()
        .zip(&is_end)
        .map(|(score, is_end)| is_end * (score + raise));
    let payoffs = Vec::from_iter(payoffs);
    let BestPlay { values, is_best } = minimax::solve(graph, &payoffs, Endless::Neutral, monitor)?;
    let score = |raised: f64, chance: f64| {
        if chance > 0.0 { (raised / chance - raise).clamp(least, most) } else { least }
    };
    let scores = graph.edges.iter().map(|edge| {
        score(payoffs[edge.reward as usize] + values[edge.to as usize], chance_to_end(edge))
    });
    Ok(OpenSolution {
        value: score(values[START], ends[START]),
        ends: certain(ends[START]),
        scores: scores.collect(),
        is_best,
    })
}

fn certain(chance: f64) -> f64 {
    if chance > 1.0 - TOLERANCE { 1.0 } else { chance }
}

/// `ends` is by node the best chance of an end, and the options that fall short of it are cut off.
fn solve_with_earnings(
    graph: &mut Graph,
    stakes: Stakes,
    ends: &[f64],
    monitor: Monitor<'_>,
) -> Result<OpenSolution, Setback> {
    graph.condition_on_ending(ends);
    let is_cut_off = Vec::from_iter(graph.edges.iter().map(|edge| edge.is_cut_off()));
    // An option that is cut off must not pass for a way out, so it leads back to its own choice.
    for (node, number) in graph.nodes.iter().zip(0..) {
        let is_live = node.decision.is_some() && ends[number as usize] > 0.0;
        let options = &mut graph.edges[node.edges.start as usize..node.edges.end as usize];
        for option in options.iter_mut().filter(|option| is_live && option.is_cut_off()) {
            option.to = number;
        }
    }
    let payoffs = stakes.payoffs(graph);
    let BestPlay { values, is_best } =
        minimax::solve(graph, &payoffs, Endless::Forbidden, monitor)?;
    let score = |edge: &Edge| payoffs[edge.reward as usize] + values[edge.to as usize];
    let least = graph.edges.iter().map(score).fold(f64::MAX, f64::min);
    let scores = graph.edges.iter().zip(is_cut_off);
    let scores = scores.map(|(edge, is_cut_off)| if is_cut_off { least } else { score(edge) });
    Ok(OpenSolution {
        value: values[START],
        ends: certain(ends[START]),
        scores: scores.collect(),
        is_best,
    })
}
