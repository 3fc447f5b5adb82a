//! Headlines about one metric: alone, across setups, or against a baseline.

use itertools::{Itertools, chain};

use crate::analysis::{Comparison, Contender, Results, Sign};
use crate::digits::Digits;
use crate::english::{capitalised, count, counted};
use crate::experiment::Goal;
use crate::game::{Better, Metric};
use crate::report::phrases::{setup_of, setups_or_count, value, with_distinct};
use crate::report::sections::band::{self, band_described, band_tally, is_random_sample};
use crate::report::sections::best::outcome_of;
use crate::report::sections::{comparisons, overview};
use crate::stats::{Estimate, Strictness, median};

/// With more setups than this in the band, the headline counts them instead of naming them.
const MAX_NAMED: usize = 4;

fn title(results: &Results<'_>, metric: &Metric) -> String {
    capitalised(&results.names().metric(metric))
}

pub fn in_band(results: &Results<'_>, metric: &Metric) -> Option<String> {
    let (_, range) = band_described(results.experiment).filter(|(banded, _)| *banded == metric)?;
    let contenders = results.contenders(&metric.name, 0..results.cells());
    let inside = contenders.iter().filter(|&&(_, found)| band::in_band(results, metric, found));
    let inside = inside.map(|&(cell, _)| cell).collect_vec();
    let name = results.names().metric(metric);
    if contenders.len() > 1
        && (1..=MAX_NAMED).contains(&inside.len())
        && !is_random_sample(results.experiment)
    {
        let (which, all) =
            (setups_or_count(results, &inside), counted(contenders.len() as u64, "setup"));
        return Some(format!("Of {all}, those with {name} at {range}: {which}."));
    }
    let groups = overview::groups(results, metric);
    let phrase = |(name, estimates): &(String, Vec<Estimate>)| {
        let tally = band_tally(results, metric, estimates);
        if name.is_empty() { tally } else { format!("{tally} with {name}") }
    };
    let is_many = groups.iter().all(|(_, estimates)| estimates.len() > 1);
    let tallies = match is_many {
        true => groups.iter().map(phrase).join("; "),
        false => {
            band_tally(results, metric, &contenders.iter().map(|&(_, found)| found).collect_vec())
        }
    };
    (contenders.len() > 1).then(|| format!("Setups with {name} at {range}: {tallies}."))
}

pub fn against_baseline(results: &Results<'_>, metric: &Metric) -> Option<String> {
    let rows = comparisons::telling(results)
        .into_iter()
        .filter(|row| row.metric.name == metric.name)
        .collect_vec();
    let baseline = rows.first()?.baseline;
    let with =
        |sign: Sign| rows.iter().filter(|row| row.sign() == sign).map(|row| row.cell).collect_vec();
    let (gains, losses) = match metric.better {
        Some(Better::Lower) => (with(Sign::Lower), with(Sign::Higher)),
        _ => (with(Sign::Higher), with(Sign::Lower)),
    };
    if gains.is_empty() && losses.is_empty() {
        return Some(no_difference(results, metric, &rows));
    }
    if !rows.iter().all(|row| row.baseline == baseline) {
        return largest_difference(results, metric, &rows, [gains.len(), losses.len()]);
    }
    let contenders =
        results.contenders(&metric.name, chain([baseline], rows.iter().map(|row| row.cell)));
    let goal = Goal::usual(Some(metric));
    let contest = results.contest(&metric.name, goal, &contenders)?;
    let mut sentences = vec![outcome_of(results, metric, goal, &contest)];
    if contest.winner != baseline {
        let theirs = value(metric, results.estimate(baseline, &metric.name)?);
        sentences.push(format!("The baseline, {}, has {theirs}.", setup_of(results, baseline)));
    }
    if !losses.is_empty() {
        let word = if metric.better.is_some() { "Worse" } else { "Lower" };
        let only =
            losses.iter().exactly_one().ok().and_then(|&cell| results.estimate(cell, &metric.name));
        let at = only.map_or(String::new(), |found| format!(", at {}", value(metric, found)));
        sentences
            .push(format!("{word} than the baseline: {}{at}.", setups_or_count(results, &losses)));
    }
    Some(sentences.join(" "))
}

fn no_difference(results: &Results<'_>, metric: &Metric, rows: &[&Comparison<'_>]) -> String {
    let differences = rows.iter().filter_map(|row| row.estimate).collect_vec();
    let digits = Digits::new(metric, differences.iter().copied());
    let allowed = differences
        .iter()
        .map(Estimate::bounds)
        .map(|(low, high)| high.max(-low))
        .fold(0.0, f64::max);
    let is_bounded = rows.iter().all(|row| row.estimate.and_then(|found| found.interval).is_some());
    let size = match (rows, &differences[..]) {
        _ if allowed == 0.0 || rows.iter().all(|row| row.pairs.is_none()) => String::new(),
        ([row], &[only]) => format!(": {} with {}", digits.gain(only), setup_of(results, row.cell)),
        _ if is_bounded => format!("; the results allow up to {}", digits.gap_at_most(allowed)),
        _ => String::new(),
    };
    format!("No difference from the baseline is shown in {}{size}.", results.names().metric(metric))
}

/// The headline where cells have different baselines: a tally, and the largest clear difference.
fn largest_difference(
    results: &Results<'_>,
    metric: &Metric,
    rows: &[&Comparison<'_>],
    [gains, losses]: [usize; 2],
) -> Option<String> {
    let clear = rows.iter().filter(|row| matches!(row.sign(), Sign::Higher | Sign::Lower));
    let (row, _) = clear
        .filter_map(|row| Some((row, row.estimate?.value.abs())))
        .max_by(|a, b| a.1.total_cmp(&b.1))?;
    let (ours, theirs) =
        (results.estimate(row.cell, &metric.name)?, results.estimate(row.baseline, &metric.name)?);
    let [cell, baseline] = [row.cell, row.baseline].map(|cell| &results.experiment.cells[cell]);
    let changed =
        results.experiment.setup_factors().filter(|factor| factor.varies([cell, baseline]));
    let digits = Digits::new(metric, [ours, theirs]);
    let [up, down] =
        if metric.better.is_some() { ["better", "worse"] } else { ["higher", "lower"] };
    let comparisons = counted(rows.len() as u64, "comparison");
    let tally = match [gains, losses].map(count) {
        [_, losses] if gains == 0 => {
            format!("{down} than the baseline in {losses} of {comparisons}")
        }
        [gains, _] if losses == 0 => format!("{up} than the baseline in {gains} of {comparisons}"),
        [gains, losses] => {
            format!("{up} than the baseline in {gains} of {comparisons}, and {down} in {losses}")
        }
    };
    Some(format!(
        "{}: {tally}. The largest difference is with {}: {}, against {} with {}.",
        title(results, metric),
        setup_of(results, row.cell),
        digits.value(ours),
        digits.value(theirs),
        results.names().describe(baseline, changed)
    ))
}

/// The metric at the two ends of its first breakdown, if only one cell is sampled.
pub fn breakdown(results: &Results<'_>, metric: &Metric) -> Option<String> {
    let (_, sample) = results.samples().exactly_one().ok()?;
    let mut breakdowns = results.experiment.breakdowns.iter();
    let (index, found) = breakdowns.find_position(|found| found.metric == metric.name)?;
    let groups =
        sample.groups(index).filter_map(|(value, tally)| Some((value?, tally.estimate()?)));
    let [first, .., last] = groups.collect_vec()[..] else { return None };
    let by = results.experiment.schema.metric(&found.by)?;
    let end = |(level, estimate): (i64, Estimate)| match (by.is_percent(), level) {
        (true, level) => {
            format!("{} for {}", value(metric, estimate), if level == 1 { "yes" } else { "no" })
        }
        (false, level) => format!("{} at {level}", value(metric, estimate)),
    };
    Some(format!(
        "{}, by {}: from {} to {}.",
        title(results, metric),
        results.names().metric(by),
        end(first),
        end(last)
    ))
}

/// The metric's one value, or its best and its worst.
pub fn range(results: &Results<'_>, metric: &Metric) -> String {
    let (contenders, title) =
        (results.contenders(&metric.name, 0..results.cells()), title(results, metric));
    let goal = Goal::usual(Some(metric));
    let opposite = if goal == Goal::Max { Goal::Min } else { Goal::Max };
    let [Some(best), Some(worst)] =
        [goal, opposite].map(|goal| results.contest(&metric.name, goal, &contenders))
    else {
        let only = results
            .reading(0, &metric.name)
            .filter(|only| only.only_bounds.is_some() && results.cells() == 1);
        let is_unsolved = results.outcomes.iter().all(|outcome| outcome.is_unsolved());
        let lack = if is_unsolved { "too large to compute exactly" } else { "no value" };
        return format!(
            "{title}: {}.",
            only.map_or(lack.to_owned(), |only| Digits::new(metric, []).reading(&only, 0))
        );
    };
    let digits = Digits::new(metric, [best.estimate, worst.estimate]);
    let [low, high] = if goal == Goal::Max { [&worst, &best] } else { [&best, &worst] }
        .map(|end| digits.value(end.estimate));
    let setups = counted(contenders.len() as u64, "setup");
    if contenders.len() == 1 {
        let trials = results.reading(best.winner, &metric.name).and_then(|reading| reading.n);
        let how = trials.map_or("with no sampling error".to_owned(), |trials| {
            format!("in {}", with_distinct(results, best.winner, trials, "trial"))
        });
        format!("{title}: {}, {how}.", value(metric, best.estimate))
    } else if best.estimate.value == worst.estimate.value {
        let all = (0..results.cells()).map(|cell| setup_of(results, cell)).unique().count();
        let which = if contenders.len() < all { " that have a value" } else { "" };
        format!("{title}: {low} in all {setups}{which}.")
    } else if best.rivals.contains(&worst.winner) {
        format!(
            "No difference is shown in {}, which runs from {low} to {high} in {setups}.",
            results.names().metric(metric)
        )
    } else if is_random_sample(results.experiment) {
        let middle = median(contenders.iter().map(|(_, found)| found.value)).unwrap_or_default();
        format!(
            "{title}: from {low} to {high} in {setups}, with a median of {}.",
            digits.number(middle)
        )
    } else {
        let last = format!(
            "The {} is {}, at {}.",
            if metric.better.is_some() { "worst" } else { "lowest" },
            setup_of(results, worst.winner),
            value(metric, worst.estimate)
        );
        let last = if worst.rivals.is_empty() {
            last
        } else {
            format!(
                "At the other end is {}, at {}.",
                setup_of(results, worst.winner),
                value(metric, worst.estimate)
            )
        };
        chain!(
            [outcome_of(results, metric, goal, &best)],
            zigzag(results, metric, &contenders).or(Some(last))
        )
        .join(" ")
    }
}

/// The largest step against the trend, where a metric clearly turns more than once along one parameter.
fn zigzag(results: &Results<'_>, metric: &Metric, contenders: &[Contender]) -> Option<String> {
    let factor = results.experiment.setup_factors().exactly_one().ok()?;
    let place = |contender: &Contender| factor.number(&results.experiment.cells[contender.0]);
    let along: Vec<(f64, &Contender)> = contenders
        .iter()
        .map(|contender| Some((place(contender)?, contender)))
        .collect::<Option<_>>()?;
    let along = along
        .into_iter()
        .sorted_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, contender)| contender)
        .collect_vec();
    let strictness = Strictness::for_tests(2 * along.len());
    let change = |[from, to]: [&Contender; 2]| to.1.value - from.1.value;
    let steps =
        along.iter().copied().tuple_windows::<(_, _)>().map(<[_; 2]>::from).filter(|&step| {
            results.shows_gap(&metric.name, change(step).abs(), step, Goal::Max, strictness)
        });
    let steps = steps.collect_vec();
    (steps.iter().map(|&step| change(step) > 0.0).dedup().count() > 2).then_some(())?;
    let trend = change([along[0], along[along.len() - 1]]).signum();
    let step @ [from, to] =
        steps.into_iter().min_by(|&a, &b| (trend * change(a)).total_cmp(&(trend * change(b))))?;
    let digits = Digits::new(metric, [from.1, to.1]).brief();
    Some(format!(
        "It zigzags: going from {} to {} {} it from {} to {}.",
        setup_of(results, from.0),
        setup_of(results, to.0),
        if change(step) > 0.0 { "raises" } else { "lowers" },
        digits.value(from.1),
        digits.value(to.1)
    ))
}
