//! The tables with a few rows for each cell.

use std::ops::Range;
use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::cards;
use super::frame::Frame;
use super::{DataTable, findings, training};
use crate::analysis::Results;
use crate::experiment::{Cell, ParameterColumn};
use crate::game::CardFindings;
use crate::game::{Domain, Method, Metric, Role, Value};
use crate::reading::Reading;
use crate::run::Sample;
use crate::stats::Estimate;

const CELLS_PER_PART: usize = 4096;

pub fn tables<'a>(results: &'a Results<'a>) -> Vec<DataTable<'a>> {
    let experiment = results.experiment;
    let count = experiment.cells.len();
    let by_cells = |name, make: fn(&Results<'_>, Range<usize>) -> Frame| {
        DataTable::new(name, count.div_ceil(CELLS_PER_PART), move |part| {
            let first = count.min(part * CELLS_PER_PART);
            Ok(make(results, first..count.min(first + CELLS_PER_PART)))
        })
    };
    let whole =
        |name, make: fn(&Results<'_>) -> Frame| DataTable::new(name, 1, move |_| Ok(make(results)));
    let sampled = experiment.cells.iter().any(Cell::is_sampled);
    let compared = experiment.cells.iter().any(|cell| cell.baseline.is_some());
    let solved = || {
        experiment.cells.iter().filter(|cell| cell.method == Method::Solve && !cell.is_sampled())
    };
    let has_strategy = |cell: &Cell| cell.metric_in_role(Role::Exploitability).is_some();
    let diagnosed = experiment.cells.iter().any(|cell| cell.method == Method::Diagnose);
    let has_faults = results.judged.iter().any(|judged| !judged.findings.faults.is_empty());
    let has_cards = |rows: fn(&CardFindings) -> usize| {
        (0..count).filter_map(|cell| results.diagnosis(cell)).any(|found| rows(&found.cards) > 0)
    };
    let tables = [
        Some(by_cells("cells", cells)),
        Some(by_cells("summary", summary)),
        sampled.then(|| by_cells("distributions", distributions)),
        (sampled && experiment.seeds.len() > 1).then(|| by_cells("by_seed", by_seed)),
        (!experiment.breakdowns.is_empty()).then(|| by_cells("breakdowns", breakdowns)),
        (0..count).any(|cell| results.has_keys(cell)).then(|| by_cells("by_key", by_key)),
        compared.then(|| by_cells("comparisons", comparisons)),
        (!solved().all(has_strategy)).then(|| by_cells("moves", findings::moves)),
        solved().any(has_strategy).then(|| by_cells("strategy", findings::strategy)),
        (diagnosed || has_faults).then(|| whole("findings", findings::faults)),
        experiment
            .cells
            .iter()
            .any(Cell::is_diagnosed)
            .then(|| by_cells("options", findings::options)),
        has_cards(|found| found.records.len()).then(|| by_cells("cards", cards::cards)),
        has_cards(|found| found.pairs.len()).then(|| by_cells("card_pairs", cards::pairs)),
        has_cards(|found| found.prices.len()).then(|| by_cells("card_prices", cards::prices)),
        experiment.presentation.best.is_some().then(|| whole("best", best)),
        experiment.sprt.is_some().then(|| whole("sprt", sprt)),
        experiment.tune.is_some().then(|| whole("tuning", tuning)),
        experiment.trains().then(|| whole("training", training::curves)),
        (!results.verdicts.is_empty()).then(|| whole("claims", claims)),
        experiment.tournament.is_some().then(|| whole("ratings", ratings)),
    ];
    tables.into_iter().flatten().collect()
}

fn cells(results: &Results<'_>, numbers: Range<usize>) -> Frame {
    let numbers: Vec<usize> = numbers.collect();
    let outcomes = || numbers.iter().map(|&number| &results.outcomes[number]);
    let frame = identities(results, &numbers)
        .texts("status", outcomes().map(|outcome| Some(outcome.status())))
        .wholes("trials", outcomes().map(|outcome| Some(outcome.sample()?.trials)))
        .flags(
            "reproducible",
            numbers.iter().map(|&number| Some(results.experiment.cells[number].is_reproducible())),
        );
    let parameters = results.experiment.schema.parameters.iter();
    parameters.fold(frame, |frame, column| parameter(frame, "", column, results, &numbers))
}

/// One metric's reading in one cell, or in a part of its trials.
struct SummaryRow<'a> {
    cell: usize,
    metric: &'a Metric,
    reading: Reading,
}

fn summary(results: &Results<'_>, numbers: impl Iterator<Item = usize>) -> Frame {
    let of_cell = |cell: usize| {
        let metrics = results.experiment.cells[cell].measured();
        metrics.map(move |(index, metric)| SummaryRow {
            cell,
            metric,
            reading: results.outcomes[cell].reading(index),
        })
    };
    readings(results, &numbers.flat_map(of_cell).collect::<Vec<_>>(), |frame| frame)
}

fn best(results: &Results<'_>) -> Frame {
    summary(results, results.contests.iter().map(|contest| contest.winner))
}

fn sprt(results: &Results<'_>) -> Frame {
    let bounds = || results.tested().map(|_| Some(results.experiment.sprt?.bounds()));
    Frame::default()
        .wholes("cell", results.tested().map(|(cell, ..)| Some(cell)))
        .wholes("trials", results.tested().map(|(cell, ..)| results.trials(cell)))
        .numbers("llr", results.tested().map(|(_, llr, _)| Some(llr)))
        .numbers("lower", bounds().map(|bounds| Some(bounds?.0)))
        .numbers("upper", bounds().map(|bounds| Some(bounds?.1)))
        .texts("verdict", results.tested().map(|(.., decision)| Some(<&str>::from(decision))))
}

fn tuning(results: &Results<'_>) -> Frame {
    let Some(tune) = &results.experiment.tune else { return Frame::default() };
    let generations = || (1u64..).zip(&tune.history);
    let rows = || {
        generations()
            .flat_map(|(generation, tried)| (1u64..).zip(tried).map(move |row| (generation, row)))
    };
    let mut frame = Frame::default()
        .wholes("generation", rows().map(|(generation, _)| Some(generation)))
        .wholes("candidate", rows().map(|(_, (number, _))| Some(number)));
    for (place, span) in tune.ranges.iter().enumerate() {
        let values = rows().map(|(_, (_, candidate))| span.at(candidate.point[place]));
        frame = match span.is_whole {
            true => frame.wholes(&span.path, values.map(|value| value.whole())),
            false => frame.numbers(&span.path, values.map(|value| value.number())),
        };
    }
    let is_sampled = results.experiment.cells[tune.cell].is_sampled();
    let trials = tune.rounds().map(|round| is_sampled.then_some(round.trials)).collect_vec();
    frame
        .texts("metric", rows().map(|_| Some(&*tune.metric)))
        .wholes("n", rows().map(|(generation, _)| trials[generation as usize - 1]))
        .numbers("estimate", rows().map(|(_, (_, candidate))| candidate.score))
}

fn by_seed(results: &Results<'_>, numbers: Range<usize>) -> Frame {
    let (mut seeds, mut rows) = (Vec::new(), Vec::new());
    for (number, cell, sample) in samples(results, numbers) {
        for (&seed, (index, metric)) in iproduct!(&results.experiment.seeds, cell.measured()) {
            seeds.push(seed);
            rows.push(SummaryRow {
                cell: number,
                metric,
                reading: Reading::from(&sample.of_seed(seed, index)),
            });
        }
    }
    readings(results, &rows, |frame| frame.wholes("seed", seeds.into_iter().map(Some)))
}

fn breakdowns(results: &Results<'_>, numbers: Range<usize>) -> Frame {
    let (mut groups, mut rows) = (Vec::new(), Vec::new());
    for (number, cell, sample) in samples(results, numbers) {
        for (index, breakdown) in results.experiment.breakdowns.iter().enumerate() {
            let Some((metric, _)) = breakdown.columns(cell) else { continue };
            for (value, tally) in sample.groups(index) {
                groups.push((&*breakdown.by, value));
                rows.push(SummaryRow {
                    cell: number,
                    metric: &cell.metrics()[metric],
                    reading: Reading::from(&tally),
                });
            }
        }
    }
    readings(results, &rows, |frame| {
        frame
            .texts("by", groups.iter().map(|&(by, _)| Some(by)))
            .wholes("value", groups.iter().map(|&(_, value)| value))
    })
}

fn by_key(results: &Results<'_>, numbers: Range<usize>) -> Frame {
    let of_cell = |cell: usize| results.by_key(cell).into_iter().map(move |found| (cell, found));
    let (cells, keys): (Vec<usize>, Vec<_>) = numbers.flat_map(of_cell).unzip();
    let frame = Frame::default()
        .wholes("cell", cells.iter().copied().map(Some))
        .texts("metric", keys.iter().map(|found| Some(&*found.metric.name)))
        .texts("key", keys.iter().map(|found| Some(found.key)))
        .wholes("n", keys.iter().map(|found| found.reading.n));
    let frame =
        estimates(frame, "estimate", keys.iter().map(|found| (found.reading.estimate, None)))
            .numbers("share", keys.iter().map(|found| found.share))
            .texts("label", cells.iter().map(|&cell| results.experiment.cells[cell].label.clone()))
            .texts(
                "method",
                cells.iter().map(|&cell| Some(results.experiment.cells[cell].method.name())),
            );
    let parameters = results.experiment.schema.telling_parameters();
    parameters.fold(frame, |frame, column| parameter(frame, "", column, results, &cells))
}

fn distributions(results: &Results<'_>, numbers: Range<usize>) -> Frame {
    let mut rows = Vec::new();
    for (number, cell, sample) in samples(results, numbers) {
        for (index, metric) in cell.measured() {
            let Some(histogram) = sample.pooled(index).into_distribution() else { continue };
            let name: Arc<str> = metric.name.as_ref().into();
            let counts = histogram.counts().iter();
            rows.extend(counts.map(|&(value, count)| (number, name.clone(), value, count)));
        }
    }
    Frame::default()
        .wholes("cell", rows.iter().map(|&(cell, ..)| Some(cell)))
        .texts("metric", rows.iter().map(|(_, metric, ..)| Some(metric.clone())))
        .wholes("value", rows.iter().map(|&(.., value, _)| Some(value)))
        .wholes("count", rows.iter().map(|&(.., count)| Some(count)))
}

fn comparisons(results: &Results<'_>, numbers: Range<usize>) -> Frame {
    let rows = || results.comparisons_of(numbers.clone()).iter();
    let frame = Frame::default()
        .wholes("cell", rows().map(|row| Some(row.cell)))
        .wholes("baseline_cell", rows().map(|row| Some(row.baseline)))
        .texts("metric", rows().map(|row| Some(&*row.metric.name)))
        .wholes("n", rows().map(|row| row.pairs));
    let mut frame = estimates(frame, "difference", rows().map(|row| (row.estimate, None)))
        .numbers("p_value", rows().map(|row| row.p_value))
        .numbers("p_holm", rows().map(|row| row.p_holm));
    let sides = [
        ("", rows().map(|row| row.cell).collect_vec()),
        ("baseline_", rows().map(|row| row.baseline).collect()),
    ];
    for (prefix, numbers) in sides {
        let labels = numbers.iter().map(|&number| results.experiment.cells[number].label.clone());
        frame = frame.texts(&format!("{prefix}label"), labels);
        for column in results.experiment.schema.telling_parameters() {
            frame = parameter(frame, prefix, column, results, &numbers);
        }
        let values = numbers
            .iter()
            .zip(rows())
            .map(|(&cell, row)| Some(results.estimate(cell, &row.metric.name)?.value));
        frame = frame.numbers(&format!("{prefix}estimate"), values);
    }
    frame.texts("method", rows().map(|row| Some(results.experiment.cells[row.cell].method.name())))
}

fn ratings(results: &Results<'_>) -> Frame {
    let players = results.experiment.tournament.iter().flat_map(|tournament| &tournament.players);
    let rows = || {
        results.standings.iter().flat_map(|standings| {
            players
                .clone()
                .zip(&standings.ratings)
                .map(move |(player, rating)| (standings, player, rating))
        })
    };
    let frame = Frame::default()
        .texts(
            "group",
            rows().map(|(standings, ..)| Some(&*standings.name).filter(|name| !name.is_empty())),
        )
        .texts("player", rows().map(|(_, player, _)| Some(&**player)))
        .numbers("elo", rows().map(|(.., rating)| rating.elo))
        .numbers("ci_low", rows().map(|(.., rating)| rating.low))
        .numbers("ci_high", rows().map(|(.., rating)| rating.high));
    if results.standings.iter().all(|standings| standings.mix.is_none()) {
        return frame;
    }
    let weights = results.standings.iter().flat_map(|standings| {
        (0..standings.ratings.len()).map(|player| Some(standings.mix.as_ref()?[player]))
    });
    findings::with_interval(frame, "mix", &weights.collect_vec())
}

fn claims(results: &Results<'_>) -> Frame {
    let rows = || results.verdicts.iter();
    Frame::default()
        .texts("source", rows().map(|row| Some(&*row.claim.source)))
        .wholes("cell", rows().map(|row| Some(row.claim.cell)))
        .texts("metric", rows().map(|row| Some(&*row.claim.metric)))
        .numbers("value", rows().map(|row| Some(row.claim.value)))
        .numbers("estimate", rows().map(|row| Some(row.reading.estimate?.value)))
        .numbers("tolerance", rows().map(|row| row.tolerance))
        .texts("verdict", rows().map(|row| row.word()))
        .flags("inconclusive", rows().map(|row| Some(row.is_inconclusive())))
}

fn samples<'a>(
    results: &'a Results<'a>,
    numbers: Range<usize>,
) -> impl Iterator<Item = (usize, &'a Cell, &'a Sample)> {
    numbers.filter_map(|number| {
        Some((number, &results.experiment.cells[number], results.outcomes[number].sample()?))
    })
}

/// The summary's columns. `extra` may add more, which come before the column `metric`.
fn readings(
    results: &Results<'_>,
    rows: &[SummaryRow<'_>],
    extra: impl FnOnce(Frame) -> Frame,
) -> Frame {
    let numbers: Vec<usize> = rows.iter().map(|row| row.cell).collect();
    let mut frame = identities(results, &numbers);
    for column in results.experiment.schema.telling_parameters() {
        frame = parameter(frame, "", column, results, &numbers);
    }
    let frame = extra(frame)
        .texts("metric", rows.iter().map(|row| Some(&*row.metric.name)))
        .wholes("n", rows.iter().map(|row| row.reading.n));
    estimates(
        frame,
        "estimate",
        rows.iter().map(|row| (row.reading.estimate, row.reading.only_bounds)),
    )
    .texts("exact", rows.iter().map(|row| row.reading.exact.as_deref()))
}

fn identities(results: &Results<'_>, numbers: &[usize]) -> Frame {
    let cells = || numbers.iter().map(|&number| &results.experiment.cells[number]);
    Frame::default()
        .wholes("cell", numbers.iter().copied().map(Some))
        .texts("label", cells().map(|cell| cell.label.clone()))
        .texts("game", cells().map(|cell| Some(cell.game())))
        .texts("method", cells().map(|cell| Some(cell.method.name())))
}

fn parameter(
    frame: Frame,
    prefix: &str,
    column: &ParameterColumn,
    results: &Results<'_>,
    numbers: &[usize],
) -> Frame {
    let path = &format!("{prefix}{}", column.path);
    let values = numbers.iter().map(|&number| results.experiment.cells[number].value(&column.path));
    match column.domain {
        Some(Domain::Flag) => frame.flags(path, values.map(|value| value?.flag())),
        Some(Domain::Whole { .. }) => frame.wholes(path, values.map(|value| value?.whole())),
        Some(Domain::Number { .. }) => frame.numbers(path, values.map(|value| value?.number())),
        _ => frame.texts(path, values.map(|value| value.map(Value::to_string))),
    }
}

/// Adds the columns of an estimate and its interval. A row with no estimate may still have bounds.
fn estimates(
    frame: Frame,
    name: &str,
    rows: impl Iterator<Item = (Option<Estimate>, Option<(f64, f64)>)> + Clone,
) -> Frame {
    let interval = |estimate: Option<Estimate>| estimate?.interval;
    let bounds = || {
        rows.clone().map(|(estimate, bounds)| {
            interval(estimate).map(|found| (found.low, found.high)).or(bounds)
        })
    };
    frame
        .numbers(name, rows.clone().map(|(estimate, _)| Some(estimate?.value)))
        .numbers("se", rows.clone().map(|(estimate, _)| Some(interval(estimate)?.se)))
        .numbers("ci_low", bounds().map(|bounds| Some(bounds?.0)))
        .numbers("ci_high", bounds().map(|bounds| Some(bounds?.1)))
}
