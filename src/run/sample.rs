//! All that is kept of a cell's trials.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::extremes::Extremes;
use super::repeats::Copies;
use crate::experiment::{Cell, Experiment};
use crate::game::{Columns, Diagnosis, Metric, MetricKey, Role, Scale};
use crate::random::Trial;
use crate::stats::{Blocks, PointCounts, Tally};

#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Sample {
    /// Trials played with each seed.
    pub trials: u64,
    /// Whether `trials` ran out before `precision` was reached, or `sprt` decided.
    pub capped: bool,
    /// Each seed in order, with a tally for each metric. A map would triple a small cell's memory.
    tallies: Vec<(u64, Vec<Tally>)>,
    /// By breakdown and the value of its `by`.
    groups: BTreeMap<(usize, Option<i64>), Tally>,
    /// For each key of a metric, a tally of the trials that counted it.
    keyed: BTreeMap<MetricKey, Tally>,
    /// By metric, the trial-by-trial differences from the baseline.
    differences: BTreeMap<usize, Tally>,
    /// By metric, the best and worst trials, if a figure shows them.
    extremes: BTreeMap<usize, Extremes>,
    /// By metric, the trials in which its formula was undefined.
    pub undefined: BTreeMap<usize, u64>,
    /// A tournament match's points.
    pub blocks: Blocks,
    /// A match's points under `sprt`, and the trials and the log-likelihood ratio at each look.
    pub outcomes: PointCounts,
    #[serde(skip)]
    pub ratios: Vec<(u64, f64)>,
    /// The design effect among the cell's own trials, and among their pairs with the baseline's
    /// trials.
    #[serde(skip)]
    pub copies: Copies,
    #[serde(skip)]
    pub paired_copies: Copies,
    /// The diagnosis, which is made once all the trials are played.
    #[serde(skip)]
    pub diagnosis: Option<Box<Diagnosis>>,
}

impl Sample {
    /// The sample of a batch of one cell's trials, which starts with `first`.
    pub(super) fn of(
        experiment: &Experiment,
        number: usize,
        first: Trial,
        columns: &Columns,
    ) -> Self {
        let cell = &experiment.cells[number];
        let of_metric = |(index, metric)| tally_metric(metric, columns.column(index));
        let tallies =
            vec![(first.seed, cell.metrics().iter().enumerate().map(of_metric).collect())];
        let undefined = cell.measures.count_undefined(&cell.values, columns).collect();
        let of_key = |(key, amounts): (&MetricKey, &Vec<(u32, f64)>)| {
            (key.clone(), Tally::real(&Vec::from_iter(amounts.iter().map(|&(_, amount)| amount))))
        };
        let keyed = columns.by_key.iter().map(of_key).collect();
        let mut sample = Self { tallies, keyed, undefined, ..Self::default() };
        if let Some((points, _)) =
            cell.metric_in_role(Role::Points).filter(|_| experiment.tournament.is_some())
        {
            sample.blocks = Blocks::of(columns.column(points), first.seed + first.number);
        }
        if let Some(points) = experiment.sprt.and_then(|_| cell.points(columns)) {
            sample.outcomes = PointCounts::of(&points);
        }
        sample.extremes = experiment
            .ranked_metrics(number)
            .map(|metric| (metric, Extremes::of(columns.column(metric), first)))
            .collect();
        for (index, breakdown) in experiment.breakdowns.iter().enumerate() {
            let Some((metric, by)) = breakdown.columns(cell) else { continue };
            let mut groups: BTreeMap<Option<i64>, Vec<f64>> = BTreeMap::new();
            for (&value, &by) in columns.column(metric).iter().zip(columns.column(by)) {
                groups.entry((!by.is_nan()).then_some(by as i64)).or_default().push(value);
            }
            for (by, values) in groups {
                sample.groups.insert((index, by), tally_metric(&cell.metrics()[metric], &values));
            }
        }
        sample
    }

    /// Tallies the differences from the baseline's play of the same trials.
    pub(super) fn compare(
        &mut self,
        (cell, ours): (&Cell, &Columns),
        (baseline, theirs): (&Cell, &Columns),
    ) {
        for (index, metric) in cell.measured() {
            let Some(other) = baseline.metric(&metric.name) else { continue };
            let scale = match metric.scale.or(baseline.metrics()[other].scale) {
                // A difference of shares can be negative.
                Scale::Share => Scale::Real,
                scale => scale,
            };
            let differences: Vec<f64> =
                ours.column(index).iter().zip(theirs.column(other)).map(|(a, b)| a - b).collect();
            self.differences.insert(index, tally(scale, &differences));
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (seed, theirs) in other.tallies {
            match self.place_of(seed) {
                Ok(place) => {
                    let (_, ours) = &mut self.tallies[place];
                    ours.iter_mut().zip(&theirs).for_each(|(ours, theirs)| ours.merge(theirs));
                }
                Err(place) => self.tallies.insert(place, (seed, theirs)),
            }
        }
        self.blocks.merge(&other.blocks);
        self.outcomes.merge(&other.outcomes);
        for (metric, count) in other.undefined {
            *self.undefined.entry(metric).or_default() += count;
        }
        merge(&mut self.groups, other.groups);
        merge(&mut self.keyed, other.keyed);
        merge(&mut self.differences, other.differences);
        for (metric, extremes) in other.extremes {
            self.extremes.entry(metric).or_default().merge(&extremes);
        }
    }

    pub fn of_seed(&self, seed: u64, metric: usize) -> Tally {
        let (_, tallies) = &self.tallies[self.place_of(seed).expect("every seed plays")];
        tallies[metric].clone().repeated(self.copies.in_seed)
    }

    fn place_of(&self, seed: u64) -> Result<usize, usize> {
        self.tallies.binary_search_by_key(&seed, |&(seed, _)| seed)
    }

    pub fn pooled(&self, metric: usize) -> Tally {
        let mut tallies = self.tallies.iter().map(|(_, tallies)| &tallies[metric]);
        let mut pooled = tallies.next().expect("a cell plays at least one trial").clone();
        tallies.for_each(|tally| pooled.merge(tally));
        pooled.repeated(self.copies.pooled)
    }

    /// The tally for each value of a breakdown's `by`; trials without a value come first.
    pub fn groups(&self, breakdown: usize) -> impl Iterator<Item = (Option<i64>, Tally)> {
        self.groups
            .range((breakdown, None)..(breakdown + 1, None))
            .map(|(&(_, by), tally)| (by, tally.clone().repeated(self.copies.pooled)))
    }

    pub fn group(&self, breakdown: usize, value: Option<i64>) -> Option<Tally> {
        Some(self.groups.get(&(breakdown, value))?.clone().repeated(self.copies.pooled))
    }

    /// The tally of each key, in which a trial that did not count the key has 0.
    pub fn by_key(&self) -> impl ExactSizeIterator<Item = (&MetricKey, Tally)> {
        self.keyed.iter().map(|(key, counted)| {
            let mut tally = Tally::zeros(self.trials * self.tallies.len() as u64 - counted.count());
            tally.merge(counted);
            (key, tally.repeated(self.copies.pooled))
        })
    }

    pub fn extremes(&self, metric: usize) -> Option<&Extremes> {
        self.extremes.get(&metric)
    }

    pub fn differences(&self, metric: usize) -> Option<Tally> {
        Some(self.differences.get(&metric)?.clone().repeated(self.paired_copies.pooled))
    }
}

fn tally_metric(metric: &Metric, values: &[f64]) -> Tally {
    let tally = tally(metric.scale, values);
    if metric.is_undecidable { tally.undecidable(values.len() as u64) } else { tally }
}

fn tally(scale: Scale, values: &[f64]) -> Tally {
    match scale {
        Scale::Rate => Tally::rate(values),
        Scale::Whole => Tally::whole(values),
        Scale::Share => Tally::share(values),
        Scale::Real => Tally::real(values),
    }
}

fn merge<K: Ord>(ours: &mut BTreeMap<K, Tally>, theirs: BTreeMap<K, Tally>) {
    for (key, tally) in theirs {
        match ours.entry(key) {
            Entry::Occupied(known) => known.into_mut().merge(&tally),
            Entry::Vacant(room) => {
                room.insert(tally);
            }
        }
    }
}
