//! Which cell comes closest to a goal, and which others cannot be told from it.

use indexmap::IndexMap;
use itertools::Itertools;

use super::comparison::is_rounding;
use super::results::{Contest, Results};
use crate::experiment::{Factor, Goal};
use crate::stats::{Estimate, Strictness};

/// A cell with its estimate.
pub type Contender = (usize, Estimate);

impl Results<'_> {
    /// One cell for each setup among `cells` that has an estimate. A computed cell is preferred to
    /// a sampled one.
    pub(crate) fn contenders(
        &self,
        metric: &str,
        cells: impl IntoIterator<Item = usize>,
    ) -> Vec<Contender> {
        let experiment = self.experiment;
        let known = cells.into_iter().filter_map(|cell| Some((cell, self.estimate(cell, metric)?)));
        if !experiment.schema.factors.contains(&Factor::Method) {
            return known.collect();
        }
        let setup = |&(cell, _): &Contender| {
            experiment
                .setup_factors()
                .map(|factor| factor.level(&experiment.cells[cell]))
                .collect_vec()
        };
        let surest_first = known.sorted_by_key(|&(cell, _)| experiment.cells[cell].is_sampled());
        surest_first.unique_by(setup).sorted_by_key(|&(cell, _)| cell).collect()
    }

    /// Finds the best contender and its rivals. The true best is among them at least 95 times in
    /// 100.
    pub(crate) fn contest(
        &self,
        metric: &str,
        goal: Goal,
        contenders: &[Contender],
    ) -> Option<Contest> {
        let cost = |contender: &Contender| goal.cost(contender.1.value);
        let mut ranked = contenders.iter().sorted_by(|a, b| cost(a).total_cmp(&cost(b)));
        let best = ranked.next()?;
        let strictness = Strictness::for_tests(2 * ranked.len());
        let is_rival = |other: &&Contender| {
            !self.shows_gap(metric, cost(other) - cost(best), [best, other], goal, strictness)
        };
        Some(Contest {
            winner: best.0,
            estimate: best.1,
            rivals: ranked.filter(is_rival).map(|&(cell, _)| cell).collect(),
        })
    }

    /// Whether a gap between two cells is more than luck. Only a cell and its baseline are paired.
    pub(crate) fn shows_gap(
        &self,
        metric: &str,
        gap: f64,
        [a, b]: [&Contender; 2],
        goal: Goal,
        strictness: Strictness,
    ) -> bool {
        let paired = |cell: usize, other: usize| {
            let comparison = self
                .comparison(cell, metric)
                .filter(|found| found.baseline == other && goal.target().is_none());
            let difference = comparison?.estimate?;
            Some(difference.margins()?[usize::from(difference.value < 0.0)])
        };
        // An interval may be asymmetric, so take the margin on the side that faces the other cell.
        let margin = |ours: &Estimate, theirs: &Estimate| {
            let [below, above] = ours.margins()?;
            Some(match goal {
                Goal::Near(_) => below.max(above),
                _ if ours.value < theirs.value => above,
                _ => below,
            })
        };
        let apart = || Some(libm::hypot(margin(&a.1, &b.1)?, margin(&b.1, &a.1)?));
        let margin = paired(a.0, b.0).or_else(|| paired(b.0, a.0)).or_else(apart);
        !is_rounding(gap, [a.1.value, b.1.value])
            && margin.is_some_and(|margin| strictness.shows(gap, margin))
    }

    /// A contest for each group that the file's `best` names.
    pub(super) fn hold_contests(&self) -> Vec<Contest> {
        let Some(best) = &self.experiment.presentation.best else { return Vec::new() };
        let mut groups: IndexMap<_, Vec<usize>> = IndexMap::new();
        for &cell in &best.cells {
            let levels = best.per.iter().map(|factor| factor.level(&self.experiment.cells[cell]));
            groups.entry(levels.collect_vec()).or_default().push(cell);
        }
        let hold = |cells: Vec<usize>| {
            self.contest(&best.metric, best.goal, &self.contenders(&best.metric, cells))
        };
        groups.into_values().filter_map(hold).collect()
    }
}
