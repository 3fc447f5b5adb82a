//! The expected totals of a Markov chain's rewards, also where it goes round in circles.
//!
//! Each strongly connected component is a linear system. Elimination is exact, and quick while rows stay short; sweeps
//! are quick while play soon leaves. The two take turns, with ever more effort, until one is done.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::components::for_each_component;
use super::structure::{Edge, Setback};
use crate::game::Monitor;

/// The first attempt's effort, in passes over a component's links, and the factor by which it grows.
const FIRST_EFFORT: usize = 32;
const EFFORT_GROWTH: usize = 8;
/// The most effort for one component, in links visited.
const MAX_WORK: usize = 30_000_000_000;
/// The most links that elimination may add.
const MAX_FILL: usize = 10_000_000;
/// Convergence tolerance, relative to the largest expected total.
const TOLERANCE: f64 = 1e-13;
const OUTSIDE: u32 = u32::MAX;

/// For each node, a row of `width` totals. `rewards` has such a row for each reward. A total that
/// grows for ever is not finite.
pub fn expectations<'a>(
    nodes: usize,
    edges_of: impl Fn(usize) -> &'a [Edge] + Copy,
    rewards: &[f64],
    width: usize,
    monitor: Monitor<'_>,
) -> Result<Vec<f64>, Setback> {
    let (mut totals, mut places) = (vec![0.0; nodes * width], vec![OUTSIDE; nodes]);
    let mut system = System { width, ..System::default() };
    for_each_component(nodes, edges_of, |component| {
        component.iter().zip(0..).for_each(|(&node, place)| places[node as usize] = place);
        system.clear();
        for &node in component {
            let (first_link, first_gain) = (system.links.len(), system.gains.len());
            system.gains.resize(first_gain + width, 0.0);
            let mut exit = 0.0;
            for &Edge { to, reward, weight } in edges_of(node as usize) {
                let gains = &mut system.gains[first_gain..];
                add(gains, weight, &rewards[reward as usize * width..]);
                match places[to as usize] {
                    OUTSIDE => {
                        exit += weight;
                        add(gains, weight, &totals[to as usize * width..]);
                    }
                    place => system.links.push((place, weight)),
                }
            }
            system.rows.push(Row { links: first_link..system.links.len(), exit });
        }
        if !system.links.is_empty() {
            system.gains = system.solve(monitor)?;
        }
        for (&node, found) in component.iter().zip(system.gains.chunks(width)) {
            totals[node as usize * width..][..width].copy_from_slice(found);
            places[node as usize] = OUTSIDE;
        }
        Ok::<_, Setback>(())
    })?;
    Ok(totals)
}

#[inline]
fn add(sums: &mut [f64], weight: f64, terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += weight * term);
}

/// One component: each total is its gain, plus the weighted totals that it links to.
#[derive(Default)]
struct System {
    width: usize,
    rows: Vec<Row>,
    links: Vec<(u32, f64)>,
    gains: Vec<f64>,
}

struct Row {
    links: Range<usize>,
    /// The chance of leaving the component.
    exit: f64,
}

impl System {
    fn clear(&mut self) {
        self.rows.clear();
        self.links.clear();
        self.gains.clear();
    }

    fn solve(&self, monitor: Monitor<'_>) -> Result<Vec<f64>, Setback> {
        if self.rows.iter().all(|row| row.exit == 0.0) {
            return Ok(self.endless());
        }
        let mut effort = FIRST_EFFORT;
        while effort * self.links.len() <= MAX_WORK {
            if let Some(totals) = self.eliminate(effort * self.links.len(), monitor)? {
                return Ok(totals);
            }
            if let Some(totals) = self.sweep(effort, monitor)? {
                return Ok(totals);
            }
            effort *= EFFORT_GROWTH;
        }
        let why = "Play goes round in circles for too long to compute; try a shorter game.";
        Err(Setback::Unsolved(why.to_owned()))
    }

    /// The totals of a component that is never left.
    fn endless(&self) -> Vec<f64> {
        let grows =
            |column| self.gains[column..].iter().step_by(self.width).any(|&gain| gain != 0.0);
        let totals = (0..self.width).map(|column| if grows(column) { f64::INFINITY } else { 0.0 });
        Vec::from_iter(totals).repeat(self.rows.len())
    }

    /// Gauss's method with no subtraction, and so no loss of digits (Grassmann, Taksar and Heyman
    /// 1985). Each row is left with links to later rows only.
    fn eliminate(
        &self,
        mut work: usize,
        monitor: Monitor<'_>,
    ) -> Result<Option<Vec<f64>>, Setback> {
        let width = self.width;
        let mut reduced = Self { gains: self.gains.clone(), ..Self::default() };
        let mut weights = vec![None::<f64>; self.rows.len()];
        let mut linked = BinaryHeap::new();
        for (number, row) in self.rows.iter().enumerate() {
            if number % 1024 == 1023 {
                monitor.check()?;
            }
            let (earlier, gains) = reduced.gains.split_at_mut(number * width);
            let (gains, mut exit) = (&mut gains[..width], row.exit);
            let (mut links, mut factor) = (&self.links[row.links.clone()], 1.0);
            loop {
                let Some(left) = work.checked_sub(links.len()) else { return Ok(None) };
                work = left;
                for &(to, weight) in links {
                    *weights[to as usize].get_or_insert_with(|| {
                        linked.push(Reverse(to as usize));
                        0.0
                    }) += factor * weight;
                }
                let Some(&Reverse(to)) = linked.peek().filter(|next| next.0 < number) else {
                    break;
                };
                linked.pop();
                factor = weights[to].take().unwrap_or(0.0);
                exit += factor * reduced.rows[to].exit;
                add(gains, factor, &earlier[to * width..]);
                links = &reduced.links[reduced.rows[to].links.clone()];
            }
            let first = reduced.links.len();
            for Reverse(to) in linked.drain() {
                let weight = weights[to].take().filter(|_| to != number);
                reduced.links.extend(weight.map(|weight| (to as u32, weight)));
            }
            let links = &mut reduced.links[first..];
            links.sort_unstable_by_key(|&(to, _)| to);
            let onwards = exit + links.iter().map(|&(_, weight)| weight).sum::<f64>();
            links.iter_mut().for_each(|(_, weight)| *weight /= onwards);
            gains.iter_mut().for_each(|gain| *gain /= onwards);
            reduced.rows.push(Row { links: first..reduced.links.len(), exit: exit / onwards });
            if reduced.links.len() > self.links.len() + MAX_FILL {
                return Ok(None);
            }
        }
        let mut totals = reduced.gains;
        for (number, row) in reduced.rows.iter().enumerate().rev() {
            let (ours, later) = totals[number * width..].split_at_mut(width);
            for &(to, weight) in &reduced.links[row.links.clone()] {
                add(ours, weight, &later[(to as usize - number - 1) * width..]);
            }
        }
        Ok(Some(totals))
    }

    /// Gauss–Seidel sweeps that know their error (Quatmann and Katoen 2018). After each row's totals
    /// so far come the chance that play has left, and the chance that it has not.
    fn sweep(&self, sweeps: usize, monitor: Monitor<'_>) -> Result<Option<Vec<f64>>, Setback> {
        let (width, stride) = (self.width, self.width + 2);
        let mut so_far = [vec![0.0; width + 1], vec![1.0]].concat().repeat(self.rows.len());
        let mut sums = Vec::with_capacity(stride);
        for sweep in 1..=sweeps {
            for (number, row) in self.rows.iter().enumerate() {
                sums.clear();
                sums.extend(self.gains[number * width..][..width].iter().chain(&[row.exit, 0.0]));
                for &(to, weight) in &self.links[row.links.clone()] {
                    add(&mut sums, weight, &so_far[to as usize * stride..]);
                }
                so_far[number * stride..][..stride].copy_from_slice(&sums);
            }
            if sweep % 8 == 0 {
                monitor.check()?;
                if let Some(totals) = settled(&so_far, width) {
                    return Ok(Some(totals));
                }
            }
        }
        Ok(None)
    }
}

/// The totals, or `None` while the bound on what further play can add is still too wide.
fn settled(so_far: &[f64], width: usize) -> Option<Vec<f64>> {
    let rows = || so_far.chunks(width + 2);
    if rows().any(|row| row[width] == 0.0) {
        return None;
    }
    let unfinished = rows().map(|row| row[width + 1]).fold(0.0, f64::max);
    let rest = |column: usize| {
        let (low, high) = rows()
            .map(|row| row[column] / row[width])
            .fold((f64::MAX, f64::MIN), |(low, high), total| (low.min(total), high.max(total)));
        match high - low {
            gap if gap.is_finite() && gap >= 0.0 => {
                (unfinished * gap <= TOLERANCE * high.max(-low)).then_some(low.midpoint(high))
            }
            _ => Some(f64::INFINITY),
        }
    };
    let rests: Vec<f64> = (0..width).map(rest).collect::<Option<_>>()?;
    let totals = rows().flat_map(|row| {
        row.iter().zip(&rests).map(move |(total, rest)| total + row[width + 1] * rest)
    });
    Some(totals.collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// A fair walk from k to 0 or n takes k(n − k) steps, and ends at n with chance k/n.
    #[test]
    fn a_slow_walk_has_its_textbook_length() {
        const N: u32 = 5000;
        let step = |to| Edge { to, reward: u32::from(to == N), weight: 0.5 };
        let edges = Vec::from_iter((1..N).map(|node| [step(node - 1), step(node + 1)]));
        let edges_of = |node: usize| edges.get(node.wrapping_sub(1)).map_or(&[][..], |pair| pair);
        let totals =
            expectations(N as usize + 1, edges_of, &[1.0, 0.0, 1.0, 1.0], 2, Monitor::NONE)
                .unwrap();
        assert!((totals[2000] / 4e6 - 1.0).abs() < 1e-12 && (totals[2001] - 0.2).abs() < 1e-12);
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn elimination_and_sweeps_agree(rows in prop::collection::vec((0..30u32, 0..30u32, 0.0..0.3, -1.0..1.0), 30)) {
            let mut system = System { width: 1, ..System::default() };
            for (number, &(one, other, exit, gain)) in rows.iter().enumerate() {
                let onwards = [one, other, (number as u32 + 1) % 30].map(|to| (to, (1.0 - exit) / 3.0));
                system.links.extend(onwards);
                system.rows.push(Row { links: 3 * number..3 * number + 3, exit });
                system.gains.push(gain);
            }
            let exact = system.eliminate(usize::MAX, Monitor::NONE).unwrap().unwrap();
            let swept = system.sweep(100_000, Monitor::NONE).unwrap().unwrap();
            prop_assert!(exact.iter().zip(swept).all(|(a, b)| (a - b).abs() < 1e-11));
        }
    }
}
