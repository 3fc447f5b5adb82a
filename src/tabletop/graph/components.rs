//! Strongly connected components, by Tarjan's algorithm with a stack of its own.

use super::structure::Edge;

const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

struct Visit {
    node: usize,
    next_edge: usize,
    /// Tarjan's low link: the earliest node on the stack that this node leads to.
    low: u32,
}

/// Visits the components in reverse topological order: each after all that it leads to. Within a
/// component, too, a node tends to come after its successors.
pub fn for_each_component<'a, E>(
    nodes: usize,
    edges_of: impl Fn(usize) -> &'a [Edge],
    mut finish: impl FnMut(&[u32]) -> Result<(), E>,
) -> Result<(), E> {
    // By node, its place in the order of first visits.
    let (mut order, mut visited) = (vec![UNSEEN; nodes], 0);
    let (mut path, mut waiting) = (Vec::<Visit>::new(), Vec::<u32>::new());
    for root in 0..nodes {
        let mut next = (order[root] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = next.take() {
                visited += 1;
                order[node] = visited;
                path.push(Visit { node, next_edge: 0, low: visited });
            }
            let Some(visit) = path.last_mut() else { break };
            for edge in &edges_of(visit.node)[visit.next_edge..] {
                visit.next_edge += 1;
                match order[edge.to as usize] {
                    UNSEEN => {
                        next = Some(edge.to as usize);
                        break;
                    }
                    seen => visit.low = visit.low.min(seen),
                }
            }
            if next.is_some() {
                continue;
            }
            let Visit { node, low, .. } = *visit;
            path.pop();
            waiting.push(node as u32);
            if low == order[node] {
                let is_member = |&&member: &&u32| order[member as usize] >= low;
                let first = waiting.len() - waiting.iter().rev().take_while(is_member).count();
                finish(&waiting[first..])?;
                waiting.drain(first..).for_each(|member| order[member as usize] = DONE);
            } else if let Some(parent) = path.last_mut() {
                parent.low = parent.low.min(low);
            }
        }
    }
    Ok(())
}
